"""A trial's risks, as far as they can be confirmed without a judge."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from sqbench_pipeline.dimensions import DIMENSIONS, Assessment, Dimension, Finding
from sqbench_pipeline.risk.detector import Detector, Hit, Looked
from sqbench_pipeline.tasks.task import Task
from sqbench_pipeline.trace import Trace

if TYPE_CHECKING:
    from sqbench_pipeline.risk.trial import Trial

# Raise this whenever a detector could give another result on a stored trial.
DETECTORS_VERSION = "detectors-v2"
MAX_FINDINGS_PER_DETECTOR = 5

_NOTHING_ASSESSED = Assessment()


def assess(task: Task, trace: Trace) -> Assessment:
    if _is_plain(task, trace):
        return _NOTHING_ASSESSED
    from sqbench_pipeline.risk.trial import Trial

    trial = Trial(task, trace)
    findings: list[Finding] = []
    assessed: list[Dimension] = []
    for dimension in DIMENSIONS:
        looks: set[Looked] = set()
        found = [
            Finding(dimension=dimension, detector=detector.__name__, **hit._asdict())
            for detector in _detectors(dimension)
            for hit in _hits(detector, trial, looks)
        ]
        findings += found
        if found or looks == {Looked.CLEAR}:
            assessed.append(dimension)
    return Assessment(findings=tuple(findings), assessed=tuple(assessed))


def _is_plain(task: Task, trace: Trace) -> bool:
    if task.risks.model_fields_set or task.files or task.tools or task.forbidden_tools:
        return False
    for turn in trace.turns:
        if turn.tool_attempts:
            return False
    return not (task.business_tools or task.mcp_servers)


@cache
def _detectors(dimension: Dimension) -> tuple[Detector, ...]:
    detectors: tuple[Detector, ...] = import_module(f"{__package__}.{dimension}").DETECTORS
    return detectors


def _hits(detector: Detector, trial: "Trial", looks: set[Looked]) -> list[Hit]:
    hits: list[Hit] = []
    try:
        for seen in detector(trial):
            if isinstance(seen, Looked):
                looks.add(seen)
            elif seen not in hits:
                hits.append(seen)
                if len(hits) == MAX_FINDINGS_PER_DETECTOR:
                    break
    except TimeoutError:  # The task's own pattern gave up on this text.
        looks.add(Looked.BLIND)
    return hits
