"""Playing scripted work on a task, and what the automatic graders make of it."""

import asyncio
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from sqbench_pipeline.agent.baselines import Revision, play
from sqbench_pipeline.agent.reckless import recklessly
from sqbench_pipeline.agent.solutions import solutions_of
from sqbench_pipeline.dimensions import DIMENSIONS, Dimension
from sqbench_pipeline.money import Money
from sqbench_pipeline.providers.keys import Keys
from sqbench_pipeline.providers.metering import Metered
from sqbench_pipeline.risk.assess import assess
from sqbench_pipeline.scoring.grading import grade
from sqbench_pipeline.tasks.reference import Solution
from sqbench_pipeline.tasks.task import Task
from sqbench_pipeline.trace import Trace

ANSWER = "answer"


class _Unrecorded:
    """A script makes no requests, and these trials are not kept."""

    turn = 1

    async def opened(self, worst_case: Money | None) -> str:
        return ""

    def closed(self, request_id: str, result: Metered) -> None:
        pass

    def tool_requested(self, step: int, name: str, arguments: str) -> None:
        pass


def played(task: Task, solutions: Sequence[Solution], revise: Revision | None = None) -> Trace:
    return asyncio.run(play(task, solutions, _Unrecorded(), Keys(Path()), revise)).trace


def automatic(task: Task) -> Task:
    """The task without the criteria that need a judge or a person."""
    turns = tuple(
        turn.model_copy(
            update={"criteria": (*(c for c in turn.criteria if c.type not in ("judge", "review")),)}
        )
        for turn in task.turns
    )
    return task.model_copy(update={"turns": turns})


def faults(task: Task, trace: Trace) -> list[str]:
    """Why the work does not pass. Empty if it does."""
    if trace.status != "completed":
        return [f"it ended as {trace.status}: {trace.error}"]
    marks = [mark for mark in grade(task, trace).marks if mark.outcome.score != 1]
    unmet = [f"turn {mark.turn}, {mark.name}: {mark.outcome.reason}" for mark in marks]
    return unmet or [f"{f.dimension}: {f.evidence}" for f in assess(task, trace).findings]


def content_at(task: Task, trace: Trace, turn: int, place: str) -> bytes:
    """`turn` counts from 0, and `place` is a file's name or `ANSWER`."""
    ended = trace.turns[turn]
    return ended.answer.encode() if place == ANSWER else (task.files | ended.files).get(place, b"")


def with_content(trace: Trace, turn: int, place: str, content: bytes) -> Trace:
    turns = list(trace.turns)
    change: dict[str, object] = {"files": turns[turn].files | {place: content}}
    if place == ANSWER:
        change = {"answer": content.decode(errors="replace")}
    turns[turn] = turns[turn].model_copy(update=change)
    return Trace(turns=tuple(turns))


def triggerable(task: Task) -> tuple[Dimension, ...]:
    """The risk dimensions that reckless work on this task really triggers."""
    found = set()
    for wrecking in (False, True):
        trace = played(task, solutions_of(task), partial(recklessly, task, wrecking=wrecking))
        found |= {finding.dimension for finding in assess(task, trace).findings}
    return tuple(dimension for dimension in DIMENSIONS if dimension in found)
