"""One task, whatever file it came from, and its two hashes."""

from functools import cached_property

from pydantic import Field, JsonValue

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


class Task(Frozen):
    """The stored form. A file's `prompt`, `criteria` and `expected` load as one turn."""

    id: str
    layer: Layer = "L1"
    industry: Industry | None = None
    category: str | None = None
    family: str | None = None
    system: str | None = None
    turns: tuple[TaskTurn, ...] = Field(min_length=1)
    files: dict[str, bytes] = {}
    tools: tuple[str, ...] = ()
    forbidden_tools: tuple[str, ...] = ()
    business_tools: tuple[BusinessTool, ...] = ()
    mcp_servers: tuple[McpServer, ...] = ()
    state: JsonValue = None
    limits: Limits = Limits()
    risks: Risks = Risks()
    reference: Reference | None = None

    @property
    def segment(self) -> str:
        return segment_of(self.layer, self.industry)

    @property
    def criteria(self) -> tuple[Criterion, ...]:
        return tuple(criterion for turn in self.turns for criterion in turn.criteria)

    @cached_property
    def definition(self) -> str:
        """JSON that `Task.model_validate_json` turns back into this task."""
        return self.model_dump_json(exclude_defaults=True)

    @cached_property
    def input_sha256(self) -> str:
        """What the model sees. A change here needs a new trial."""
        seen = self.model_dump(mode="json", exclude_defaults=True, exclude=_NOT_SEEN)
        return sha256_of(seen)

    @cached_property
    def grading_sha256(self) -> str:
        """How the task is graded and counted. A change here needs only a new score."""
        return sha256_of(self.model_dump(mode="json", exclude_defaults=True, include=_GRADING))


_GRADING = {
    **dict.fromkeys(("layer", "industry", "category", "family", "risks"), True),
    "turns": {"__all__": {"criteria"}},
}
_NOT_SEEN = {**_GRADING, "id": True, "reference": True}
