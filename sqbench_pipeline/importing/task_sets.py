"""A log's cases as a task set that other logs of the same dataset share."""

from dataclasses import dataclass, replace
from decimal import Decimal

from sqbench_pipeline.criteria.recorded import Recorded
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.files.validation import did_you_mean
from sqbench_pipeline.importing.log import Case, Log
from sqbench_pipeline.store.batches import Batch, all_batches, find_batch, tasks_of
from sqbench_pipeline.store.store import Store
from sqbench_pipeline.tasks.task import Task, TaskTurn
from sqbench_pipeline.tasks.task_set import IMPORTED, TaskSet
from sqbench_pipeline.wording import some

# No path, so an imported batch is always graded from the tasks that are stored with it.
_UNSTATED = Case("(The imported file does not say what this task asks.)")

Cases = dict[str, Case | None]


@dataclass(frozen=True)
class Scale:
    """Which recorded score counts, and from what value it passes. None is not chosen."""

    scorer: str | None = None
    pass_at: Decimal | None = None


def task_set_for(store: Store, log: Log, name: str, scale: Scale) -> TaskSet:
    """Raises if the batch `name` holds other tasks."""
    cases, held = log.cases, None
    if batch := find_batch(store, name):
        if batch.source != IMPORTED:
            cause = f"batch {name!r} is a round of {batch.source}; choose another with --batch"
            raise InputError(cause)
        stored = _cases_of(store, batch)
        if differences := _differences(stored, cases):
            raise InputError(
                f"batch {name!r} holds another dataset: {differences}. Choose another --batch."
            )
        cases = _joined(store, batch, stored, cases)
        held = _criterion(next(iter(tasks_of(store, batch).values())))
    elif (earlier := _earlier_round(store, log)) is not None:
        cases = _joined(store, earlier, _cases_of(store, earlier), cases)
    scorer, pass_at = _chosen(log, name, scale, held)

    def task(task_id: str, case: Case) -> Task:
        criterion = Recorded(
            type="recorded", scorer=scorer, pass_at=pass_at, expected=case.expected
        )
        return Task(id=task_id, turns=(TaskTurn(prompt=case.prompt, criteria=(criterion,)),))

    tasks = tuple(task(task_id, case or _UNSTATED) for task_id, case in cases.items())
    return TaskSet(batch.task_set if batch else log.task_set, IMPORTED, tasks)


def criterion_of(task_set: TaskSet) -> Recorded:
    return _criterion(task_set.tasks[0])


def _criterion(task: Task) -> Recorded:
    (criterion,) = task.criteria
    assert isinstance(criterion, Recorded)
    return criterion


def _chosen(
    log: Log, batch: str, asked: Scale, held: Recorded | None
) -> tuple[str, Decimal | None]:
    """A batch keeps its scale unless another is asked for, which then regrades all of it."""
    if asked.scorer and asked.scorer not in log.scorers:
        hint = did_you_mean(asked.scorer, log.scorers) or f"; it has: {some(log.scorers) or 'none'}"
        raise InputError(f"has no scorer {asked.scorer!r}{hint}")
    if held and not asked.scorer:
        if log.scorers and held.scorer not in log.scorers:
            raise InputError(
                f"has no {held.scorer!r} score, by which batch {batch!r} is graded; it has "
                f"{some(log.scorers)}. Choose one with --scorer, or another --batch."
            )
        asked = replace(asked, scorer=held.scorer)
    scorer, pass_at = asked.scorer or next(iter(log.scorers), "score"), asked.pass_at
    if pass_at is None and held and held.scorer == scorer:
        pass_at = held.pass_at
    return scorer, pass_at


def _cases_of(store: Store, batch: Batch) -> Cases:
    tasks = tasks_of(store, batch).items()
    cases = {name: Case(task.turns[0].prompt, _criterion(task).expected) for name, task in tasks}
    return {name: None if case == _UNSTATED else case for name, case in cases.items()}


def _differences(stored: Cases, cases: Cases) -> str:
    changes = {
        "this file lacks": [name for name in stored if name not in cases],
        "this file adds": [name for name in cases if name not in stored],
        "the prompt or target differs in": [
            name for name, case in cases.items() if case and stored.get(name) not in (None, case)
        ],
    }
    return "; ".join(f"{change} {some(names)}" for change, names in changes.items() if names)


def _joined(store: Store, batch: Batch, stored: Cases, cases: Cases) -> Cases:
    """What one log leaves unstated, another may state. A task with a trial stays as it was."""
    sql = "SELECT DISTINCT task_id FROM results WHERE batch = $1 AND trial_id IS NOT NULL"
    tried = set(store.column(sql, batch.batch))
    return {name: case if name in tried else case or cases[name] for name, case in stored.items()}


def _earlier_round(store: Store, log: Log) -> Batch | None:
    """The latest batch of this dataset, so that a gap in either log changes no hash."""
    for batch in all_batches(store):
        if (batch.source, batch.task_set) == (IMPORTED, log.task_set):
            stored = _cases_of(store, batch)
            agrees = any(case and case == stored.get(name) for name, case in log.cases.items())
            if agrees and not _differences(stored, log.cases):
                return batch
    return None
