"""Which tasks a batch runs on: today's files, or its stored copy where those cannot serve."""

from sqbench_pipeline.names import default_batch
from sqbench_pipeline.project import Project
from sqbench_pipeline.store.batches import Batch, find_batch, tasks_of
from sqbench_pipeline.store.evaluations import holding_answers
from sqbench_pipeline.store.store import Store
from sqbench_pipeline.tasks.loading import shipped_sets
from sqbench_pipeline.tasks.task_set import IMPORTED, TaskSet


def named_task_set(
    store: Store, project: Project, batch: str | None, reference: str, seed: int | None
) -> TaskSet:
    """A batch that holds answers keeps its edition of a shipped set, which no user can undo."""
    today = project.task_set(reference, seed)
    before = find_batch(store, batch or default_batch(today.name))
    if (
        before
        and before.task_set_version != today.version
        and (before.source, before.seed) == (today.source, today.seed)
        and today.source in shipped_sets()
        and holding_answers(store, before.batch)
    ):
        kept = f"batch {before.batch} stays on version {before.task_set_version} of {today.name}"
        return _stored(store, before, f"{kept}; for version {today.version}, add --batch NEW")
    return today


def current_task_set(store: Store, project: Project, batch: Batch) -> TaskSet:
    if batch.source in shipped_sets() or (project.root / batch.source).exists():
        return named_task_set(store, project, batch.batch, batch.source, batch.seed)
    if batch.source == IMPORTED:
        return _stored(store, batch)
    gone = f"{batch.source} is gone, so the tasks stored with the batch are used"
    return _stored(store, batch, gone)


def _stored(store: Store, batch: Batch, *notes: str) -> TaskSet:
    return TaskSet(
        batch.task_set,
        batch.source,
        tuple(tasks_of(store, batch).values()),
        batch.task_set_version,
        batch.seed,
        batch.rankable,
        batch.gate_policy,
        notes,
    )
