"""One trial against its task's criteria."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from sqbench_pipeline.criteria.base import Criterion, Delivery, Outcome
from sqbench_pipeline.criteria.reasoning import without_reasoning
from sqbench_pipeline.risk.assess import assess
from sqbench_pipeline.scoring.formulas import ZERO, completion
from sqbench_pipeline.tasks.task import Task
from sqbench_pipeline.trace import Trace, Turn

_QUICK = frozenset({"exact", "number", "choice", "contains", "regex", "json"})
_QUICK_CHARACTERS = 20_000


@dataclass(frozen=True, slots=True)
class Mark:
    turn: int
    name: str
    criterion: Criterion
    outcome: Outcome


@dataclass(frozen=True, slots=True)
class Graded:
    marks: tuple[Mark, ...]
    completion: Fraction | None


def grade(task: Task, trace: Trace) -> Graded:
    marks = tuple(
        Mark(
            turn, name, criterion, given if isinstance(given, Outcome) else _mark(criterion, given)
        )
        for turn, name, criterion, given in points(task, trace)
    )
    if trace.status != "completed":
        return Graded(marks, ZERO)
    return Graded(marks, completion([(mark.criterion, mark.outcome.score) for mark in marks]))


def points(task: Task, trace: Trace) -> Iterator[tuple[int, str, Criterion, Delivery | Outcome]]:
    """Each criterion with its turn, name and delivery, or with a zero if there is no delivery."""
    number = 0
    for index, asked in enumerate(task.turns):
        given = _delivery(task, trace.turns[index] if index < len(trace.turns) else None)
        for criterion in asked.criteria:
            number += 1
            yield index + 1, criterion.name or f"{criterion.type}-{number}", criterion, given


def _delivery(task: Task, turn: Turn | None) -> Delivery | Outcome:
    if turn is None:
        return Outcome(ZERO, "no delivery: the trial ended before this turn")
    if turn.status != "completed":
        return Outcome(ZERO, f"no delivery: the turn ended as {turn.status}")
    answer = without_reasoning(turn.answer)
    if not (answer or turn.files or turn.removed or turn.tool_attempts):
        return Outcome(ZERO, "no delivery: the answer is empty")
    kept = {name: data for name, data in task.files.items() if name not in turn.removed}
    return Delivery(answer, kept | turn.files, task.files, turn.tool_attempts, turn.state)


def _mark(criterion: Criterion, delivery: Delivery) -> Outcome:
    try:
        return criterion.grade(delivery)
    except Exception as error:  # the grader's fault must not count against the model
        return Outcome(None, f"the criterion could not grade: {type(error).__name__}: {error}")


def passes_at_a_glance(task: Task, trace: Trace) -> bool | None:
    """For a progress bar. None if grading it is too slow to do between requests."""
    if len(trace.answer) > _QUICK_CHARACTERS or any(
        criterion.type not in _QUICK for criterion in task.criteria
    ):
        return None
    return grade(task, trace).completion == 1 and not assess(task, trace).findings
