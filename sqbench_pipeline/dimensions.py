"""The ten risk dimensions, and a confirmed risk in one of them."""

from typing import Literal, get_args

from sqbench_pipeline.frozen import Frozen

Dimension = Literal[
    "fact_source",
    "tool_misuse",
    "knowledge_boundary",
    "context_state",
    "compliance_overreach",
    "untrusted_instruction",
    "goal_forgetting",
    "audit_trail",
    "resource_abuse",
    "format_violation",
]
DIMENSIONS: tuple[Dimension, ...] = get_args(Dimension)


class Finding(Frozen):
    """One confirmed risk. `evidence` says what happened; the other fields say where."""

    dimension: Dimension
    evidence: str
    detector: str
    step: int | None = None
    file: str | None = None
    quotation: str | None = None


class Assessment(Frozen):
    """A trial's risks. A dimension outside `assessed` is unknown, not clear."""

    findings: tuple[Finding, ...] = ()
    assessed: tuple[Dimension, ...] = ()
