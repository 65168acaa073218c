"""Which of an evaluation's tasks are still to be sent."""

from collections.abc import Iterable
from dataclasses import dataclass

from sqbench_pipeline.store.evaluations import Evaluation
from sqbench_pipeline.store.store import Store
from sqbench_pipeline.tasks.task import Task

MAX_ATTEMPTS = 3


@dataclass(frozen=True, slots=True)
class Work:
    task: Task
    attempt: int


def remaining(
    store: Store, evaluation: Evaluation, tasks: Iterable[Task], *, retry_errors: bool = False
) -> list[Work]:
    """The tasks with no trial; with `retry_errors`, also those lost to a service fault."""
    rows = store.column(
        """SELECT (task_id, input_sha256, max(attempt),
            arg_max(status = 'error' AND coalesce(fault IN $3, false), attempt))
        FROM trials WHERE evaluation = $1 AND config_sha256 = $2 GROUP BY task_id, input_sha256""",
        evaluation.evaluation,
        evaluation.config_sha256,
        ["service", "unreachable", "timeout"],
    )
    done = {(task_id, seen): (attempts, lost) for task_id, seen, attempts, lost in rows}
    work = []
    for task in tasks:
        attempts, lost = done.get((task.id, task.input_sha256), (0, False))
        if not attempts or (retry_errors and lost and attempts < MAX_ATTEMPTS):
            work.append(Work(task, attempts + 1))
    return work
