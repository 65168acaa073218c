"""What a person's decision is bound to: a trial's content, and the question asked of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from sqbench_pipeline.criteria.base import Criterion
from sqbench_pipeline.hashing import sha256_of
from sqbench_pipeline.store.decisions import Decision, Question
from sqbench_pipeline.tasks.task import Task
from sqbench_pipeline.trace import Trace

Decisions = Mapping[str, Sequence[Decision]]
_CONTENT = {"status", "answer", "files", "removed", "tool_attempts", "state"}


@dataclass
class Subjects:
    task: Task
    trace: Trace
    decisions: Decisions

    def key(self, *about: object) -> str:
        return sha256_of([self._content, *about])

    def question(self, key: str, **fields: object) -> Question:
        made = self.decisions.get(key)
        decided = made[-1].holds if made else None
        return Question.model_validate({"subject_sha256": key, "decided": decided, **fields})

    @cached_property
    def _content(self) -> str:
        turns = [turn.model_dump(mode="json", include=_CONTENT) for turn in self.trace.turns]
        return sha256_of([self.task.input_sha256, turns])


def definition(criterion: Criterion) -> object:
    """What it asks. Its name and weight do not change the answer."""
    aside = {"name", "weight", "required"}
    return criterion.model_dump(mode="json", exclude_defaults=True, exclude=aside)
