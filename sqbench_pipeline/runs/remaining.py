"""Which of an evaluation's tasks are still to be sent."""

from collections.abc import Iterable
from dataclasses import dataclass

from sqbench_pipeline.store.evaluations import Evaluation
from sqbench_pipeline.store.store import Store
from sqbench_pipeline.tasks.task import Task

MAX_ATTEMPTS = 3
# A trial that had already gone wrong when the fault came would be getting a second chance.
_LOST = f"""
    SELECT task_id FROM results
    WHERE evaluation = $1 AND attempt < {MAX_ATTEMPTS}
        AND fault IN ('service', 'unreachable', 'timeout') AND if(
            assessed IS NULL,
            len(turns) = 1 AND len(turns[1].tool_attempts) = 0,
            triggered = [] AND [c FOR c IN criteria IF c.turn < len(turns) AND c.score < 1] = []
        )"""


@dataclass(frozen=True, slots=True)
class Work:
    task: Task
    attempt: int


def remaining(
    store: Store, evaluation: Evaluation, tasks: Iterable[Task], *, retry_errors: bool = False
) -> list[Work]:
    """The tasks with no trial; with `retry_errors`, also those lost to a service fault."""
    rows = store.column(
        """SELECT ((task_id, input_sha256), max(attempt)) FROM trials
        WHERE evaluation = $1 AND config_sha256 = $2 GROUP BY task_id, input_sha256""",
        evaluation.evaluation,
        evaluation.config_sha256,
    )
    done = dict(rows)
    lost = set(store.column(_LOST, evaluation.evaluation)) if retry_errors else set()
    attempts = ((task, done.get((task.id, task.input_sha256), 0)) for task in tasks)
    return [Work(task, made + 1) for task, made in attempts if not made or task.id in lost]
