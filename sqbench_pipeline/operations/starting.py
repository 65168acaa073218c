"""Starting evaluations from their names alone, as a click in a UI or a schedule does."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.names import model_and_batch
from sqbench_pipeline.operations.schedules import schedule_of
from sqbench_pipeline.project import FILE_NAME, Project
from sqbench_pipeline.runs.batch_tasks import current_task_set, named_task_set
from sqbench_pipeline.runs.conditions import pin_batch
from sqbench_pipeline.runs.order import Order
from sqbench_pipeline.runs.plan import plan_for
from sqbench_pipeline.runs.running import run_trials
from sqbench_pipeline.runs.watcher import Watcher
from sqbench_pipeline.store.batches import find_batch
from sqbench_pipeline.store.store import Store
from sqbench_pipeline.tasks.task_set import TaskSet

AnOrder = TypeVar("AnOrder", bound=Order)


def task_set_for(
    store: Store,
    project: Project,
    batch: str | None,
    source: str | None = None,
    seed: int | None = None,
) -> TaskSet:
    """The one given, else the batch's, its schedule's or the project's, else the one so named."""
    if source is None and batch:
        if before := find_batch(store, batch):
            return current_task_set(store, project, before)
        if schedule := schedule_of(project, batch):
            source = schedule.task_set
    if not (source := source or project.settings.task_set or batch):
        raise InputError("name a `task_set`, here or in the run's configuration", file=FILE_NAME)
    return named_task_set(store, project, batch, source, seed)


def within_budget(project: Project, batch: str, order: AnOrder) -> AnOrder:
    """A scheduled batch keeps its schedule's budget, unless the order gives another."""
    if not order.budgets and (schedule := schedule_of(project, batch)):
        return order.model_copy(update={"budgets": list(schedule.budget)})
    return order


def run_unchecked(
    store: Store, project: Project, wanted: Mapping[str, Sequence[str]], order: Order, to: Watcher
) -> dict[str, str]:
    """Like `run_trials`, but an evaluation that cannot start does not hold up the others."""
    stopped: dict[str, str] = {}
    for name in sorted({model_and_batch(evaluation)[1] for evaluation in wanted}):
        capped, ready = within_budget(project, name, order), {}
        for evaluation in (e for e in wanted if model_and_batch(e)[1] == name):
            model, segments = model_and_batch(evaluation)[0], wanted[evaluation]
            try:
                project.model(model)
                task_set = task_set_for(store, project, name)
                batch = pin_batch(store, project, name, task_set)
                plan_for(store, project, batch, model, task_set.tasks, capped, segments)
                ready[evaluation] = segments
            except InputError as error:
                stopped[evaluation] = str(error)
                to.note(f"{evaluation} cannot start: {error}")
        stopped |= run_trials(store, project, ready, capped, to)
        if "interrupted" in stopped.values():
            break
    return stopped
