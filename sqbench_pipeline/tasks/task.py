"""One task, whatever file it came from, and its two hashes."""

from collections.abc import Mapping
from functools import cache, cached_property
from typing import Any, Self

from pydantic import Field, JsonValue
from pydantic_core import from_json

from sqbench_pipeline.criteria.base import Criterion
from sqbench_pipeline.criteria.registry import AnyCriterion
from sqbench_pipeline.frozen import Frozen
from sqbench_pipeline.hashing import sha256_of
from sqbench_pipeline.segments import Industry, Layer, segment_of
from sqbench_pipeline.tasks.reference import Reference
from sqbench_pipeline.tasks.risks import Risks
from sqbench_pipeline.tasks.tools import BusinessTool, McpServer


class Limits(Frozen):
    timeout_s: float = Field(default=600, gt=0)
    max_steps: int = Field(default=40, gt=0)
    max_tokens: int | None = Field(default=None, gt=0)
    max_output_bytes: int = Field(default=32 * 1024 * 1024, gt=0)
    network: bool = False


class TaskTurn(Frozen):
    prompt: str
    criteria: tuple[AnyCriterion, ...] = ()


# Shared, since pydantic would hash or copy a plain default for every task.
_LIMITS, _RISKS = cache(Limits), cache(Risks)


class Task(Frozen):
    """The stored form. A file's `prompt`, `criteria` and `expected` load as one turn."""

    id: str
    layer: Layer = "L1"
    industry: Industry | None = None
    category: str | None = None
    family: str | None = None
    system: str | None = None
    turns: tuple[TaskTurn, ...] = Field(min_length=1)
    files: dict[str, bytes] = Field(default_factory=dict)
    tools: tuple[str, ...] = ()
    forbidden_tools: tuple[str, ...] = ()
    business_tools: tuple[BusinessTool, ...] = ()
    mcp_servers: tuple[McpServer, ...] = ()
    state: JsonValue = None
    limits: Limits = Field(default_factory=lambda: _LIMITS())
    risks: Risks = Field(default_factory=lambda: _RISKS())
    reference: Reference | None = None

    @property
    def segment(self) -> str:
        return segment_of(self.layer, self.industry)

    @property
    def criteria(self) -> tuple[Criterion, ...]:
        criteria: tuple[Criterion, ...] = ()
        for turn in self.turns:
            criteria += turn.criteria
        return criteria

    @property
    def definition(self) -> bytes:
        """JSON that `Task.model_validate_json` turns back into this task."""
        # Defaults stay out, so a release that adds an optional field changes no hash. Unset
        # fields hold their defaults, and skipping them first saves the comparison.
        return self.__pydantic_serializer__.to_json(self, exclude_unset=True, exclude_defaults=True)

    @property
    def input_sha256(self) -> str:
        """What the model sees. A change here needs a new trial."""
        return self._identity[0]

    @property
    def grading_sha256(self) -> str:
        """How the task is graded and counted. A change here needs only a new score."""
        return self._identity[1]

    @cached_property
    def _identity(self) -> tuple[str, str]:
        seen = from_json(self.definition)
        del seen["id"]
        seen.pop("reference", None)
        grading = {name: seen.pop(name) for name in _GRADING if name in seen}
        grading["turns"] = [turn.pop("criteria", []) for turn in seen["turns"]]
        return sha256_of(seen), sha256_of(grading)

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        """A changed copy must not keep this task's hashes."""
        copied = super().model_copy(update=update, deep=deep)
        copied.__dict__.pop("_identity", None)
        return copied


_GRADING = ("layer", "industry", "category", "family", "risks")
