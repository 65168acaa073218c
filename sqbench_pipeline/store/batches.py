"""A batch: one round of one task set, and the conditions that it pins."""

from collections.abc import Sequence
from datetime import datetime
from weakref import WeakKeyDictionary

from pydantic import JsonValue

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.frozen import Frozen
from sqbench_pipeline.store.store import Store, until_changed
from sqbench_pipeline.tasks.task import Task

CHUNK_ROWS = 4_000


class Batch(Frozen):
    batch: str
    task_set: str
    task_set_version: str
    source: str
    manifest_sha256: str
    seed: int | None
    rankable: bool
    gate_policy: str | None
    scorer_version: str
    risk_policy: dict[str, JsonValue]
    risk_policy_sha256: str
    weighting_policy: dict[str, JsonValue]
    run_at: datetime


def all_batches(store: Store) -> list[Batch]:
    """The latest first."""
    return [Batch(**row) for row in store.rows("FROM batches ORDER BY run_at DESC")]


@until_changed
def find_batch(store: Store, name: str) -> Batch | None:
    rows = store.rows("FROM batches WHERE batch = $1", name)
    return Batch(**rows[0]) if rows else None


def batch_named(store: Store, name: str | None) -> Batch:
    """With no name, the batch that ran last."""
    if name is not None and (batch := find_batch(store, name)):
        return batch
    if not (batches := all_batches(store)):
        raise InputError("nothing has been run here yet; start with `sqbench run`", file=store.home)
    if name is None:
        return batches[0]
    known = ", ".join(batch.batch for batch in batches[:10])
    raise InputError(f"no batch is named {name!r}; the latest are: {known}")


def save_batch(store: Store, batch: Batch, tasks: Sequence[Task]) -> None:
    with store.db.transaction():
        before = find_batch(store, batch.batch)
        if before is None or before.manifest_sha256 != batch.manifest_sha256:
            _save_manifest(store, batch.batch, tasks)
        store.db.execute("DELETE FROM batches WHERE batch = $1", batch.batch)
        store.db.insert("batches", [batch.model_dump()])
    _loaded.setdefault(store, {})[batch.manifest_sha256] = {task.id: task for task in tasks}


def tasks_of(store: Store, batch: Batch) -> dict[str, Task]:
    """The batch's tasks by ID, in the set's order."""
    loaded = _loaded.setdefault(store, {})
    if batch.manifest_sha256 not in loaded:
        tasks = _read_tasks(store, "batch = $1", batch.batch)
        loaded[batch.manifest_sha256] = {task.id: task for task in tasks}
    return loaded[batch.manifest_sha256]


def forget_tasks(store: Store) -> None:
    _loaded.pop(store, None)


def one_task(store: Store, batch: str, task_id: str) -> Task:
    if not (tasks := _read_tasks(store, "batch = $1 AND task_id = $2", batch, task_id)):
        raise InputError(f"batch {batch!r} has no task {task_id!r}")
    return tasks[0]


# Every step of a run needs the tasks, and parsing them again each time would dominate it.
_loaded: WeakKeyDictionary[Store, dict[str, dict[str, Task]]] = WeakKeyDictionary()


def _read_tasks(store: Store, where: str, *parameters: str) -> list[Task]:
    sql = f"SELECT (journal, task_offset) FROM task_manifest WHERE {where} ORDER BY position"
    return list(store.read(Task, store.column(sql, *parameters)))


def _save_manifest(store: Store, batch: str, tasks: Sequence[Task]) -> None:
    store.db.execute("DELETE FROM task_manifest WHERE batch = $1", batch)
    with store.new_journal() as journal:
        for first in range(0, len(tasks), CHUNK_ROWS):
            rows = [
                {
                    "batch": batch,
                    "position": position,
                    "task_id": task.id,
                    "layer": task.layer,
                    "industry": task.industry,
                    "segment": task.segment,
                    "category": task.category,
                    "family": task.family,
                    "turn_count": len(task.turns),
                    "input_sha256": task.input_sha256,
                    "grading_sha256": task.grading_sha256,
                    "journal": journal.name,
                    "task_offset": journal.hold("task", task.definition),
                }
                for position, task in enumerate(tasks[first : first + CHUNK_ROWS], first + 1)
            ]
            store.db.insert("task_manifest", rows)
