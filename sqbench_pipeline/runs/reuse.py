"""Carrying trials into a new batch when the input and the model's configuration are unchanged."""

from collections import defaultdict, deque
from collections.abc import Sequence

from sqbench_pipeline.names import evaluation_name
from sqbench_pipeline.runs.remaining import remaining
from sqbench_pipeline.store.batches import batch_named
from sqbench_pipeline.store.database import to_json
from sqbench_pipeline.store.evaluations import Evaluation
from sqbench_pipeline.store.store import Store
from sqbench_pipeline.tasks.task import Task

_PAIRS = """(SELECT unnest(
    from_json($3, '[{"new": "VARCHAR", "old": "VARCHAR"}]'), recursive := true))"""


def reusable(
    store: Store, evaluation: Evaluation, tasks: Sequence[Task], old_batch: str
) -> dict[str, str]:
    """For each task with no trial yet, the old batch's task whose trial it can take.

    Tasks match by what the model sees, so a row inserted into a table without IDs moves nothing.
    """
    rows = store.column(
        """SELECT (input_sha256, task_id) FROM task_manifest
        JOIN trials USING (task_id, input_sha256)
        WHERE batch = $1 AND evaluation = $2 AND config_sha256 = $3 AND attempt = 1
        ORDER BY position""",
        batch_named(store, old_batch).batch,
        evaluation_name(evaluation.model, old_batch),
        evaluation.config_sha256,
    )
    same = set(rows) & {(task.input_sha256, task.id) for task in tasks}
    moved = defaultdict[str, deque[str]](deque)
    for seen, task_id in rows:
        if (seen, task_id) not in same:
            moved[seen].append(task_id)
    pairs = {}
    for task in tasks:
        if (task.input_sha256, task.id) in same:
            pairs[task.id] = task.id
        elif moved[task.input_sha256]:
            pairs[task.id] = moved[task.input_sha256].popleft()
    missing = (work.task.id for work in remaining(store, evaluation, tasks))
    return {task_id: pairs[task_id] for task_id in missing if task_id in pairs}


def carry_over(store: Store, evaluation: Evaluation, pairs: dict[str, str], old_batch: str) -> None:
    """Copy the trials with their requests, marked, so that totals cover the whole evaluation."""
    old = evaluation_name(evaluation.model, old_batch)
    listed = to_json([{"new": new, "old": was} for new, was in pairs.items()])
    moved = "$1 AS evaluation, new AS task_id"
    marked = f"{moved}, coalesce(reused_from, $2) AS reused_from"
    current = """(t.input_sha256, t.config_sha256) IN (
        SELECT (input_sha256, config_sha256) FROM task_manifest JOIN evaluations USING (batch)
        WHERE evaluation = $1)"""
    with store.db.transaction():
        for table, changed, where in (
            ("trials", marked, current),
            ("request_starts", marked, "role <> 'judge'"),
            ("tool_requests", moved, "true"),
        ):
            store.db.execute(
                f"""INSERT INTO {table} SELECT t.* REPLACE ({changed})
                FROM {table} t JOIN {_PAIRS} ON old = t.task_id
                WHERE t.evaluation = $2 AND {where}""",
                evaluation.evaluation,
                old,
                listed,
            )
        store.db.execute(
            """INSERT INTO sitting_starts SELECT * REPLACE ($1 AS evaluation) FROM sitting_starts
            WHERE evaluation = $2 AND sitting_id IN (
                SELECT sitting_id FROM trials WHERE evaluation = $1
                EXCEPT SELECT sitting_id FROM sitting_starts WHERE evaluation = $1)""",
            evaluation.evaluation,
            old,
        )
