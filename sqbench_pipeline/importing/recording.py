"""Putting a log into the store: a batch for each round, and an evaluation for each model."""

from dataclasses import dataclass
from pathlib import Path

from sqbench_pipeline.criteria.recorded import Recorded
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.importing.log import MAX_PLANNED_TASKS, MAX_ROUNDS, Case, Log
from sqbench_pipeline.importing.reading import read_log
from sqbench_pipeline.importing.secrets import LogKeys
from sqbench_pipeline.importing.task_sets import Scale, criterion_of, task_set_for
from sqbench_pipeline.names import MAX_LENGTH, checked, default_batch
from sqbench_pipeline.project import Project
from sqbench_pipeline.runs.conditions import proposed_batch, proposed_evaluation
from sqbench_pipeline.runs.elsewhere import Work, record_work, recorded_alike
from sqbench_pipeline.store.batches import find_batch, save_batch
from sqbench_pipeline.store.store import Store
from sqbench_pipeline.tasks.task_set import TaskSet
from sqbench_pipeline.wording import some


@dataclass(frozen=True)
class Imported:
    """`batches` gives each batch's evaluations, which are stored and not yet scored."""

    harness: str
    criterion: Recorded
    batches: dict[str, list[str]]
    notes: list[str]


@dataclass(frozen=True)
class _Entry:
    batch: str
    model: str
    work: dict[str, Work]
    fields: dict[str, object]


def import_file(
    store: Store,
    project: Project,
    path: Path,
    name: str | None = None,
    batch: str | None = None,
    scale: Scale | None = None,
) -> Imported:
    """If any part of the file is refused, none of it is stored."""
    log = read_log(path)
    try:
        entries = _entries(log, name, batch)
        with store.db.transaction():
            sets = {
                each: task_set_for(store, log, each, scale or Scale())
                for each in dict.fromkeys(entry.batch for entry in entries)
            }
            _check(store, project, entries, sets)
            batches = _record(store, project, entries, sets)
    except InputError as error:
        raise type(error)(error.cause, file=error.file or path, place=error.place) from None
    criterion = criterion_of(next(iter(sets.values())))
    others = [scorer for scorer in log.scorers if scorer != criterion.scorer]
    # The other formats always give their one result under two names.
    if len(others) > (log.harness != "inspect"):
        log.notes.append(f"graded by {criterion.scorer}; --scorer can choose {some(others)}")
    return Imported(log.harness, criterion, batches, log.notes)


def _entries(log: Log, name: str | None, batch: str | None) -> list[_Entry]:
    """Also takes the log's keys out of all that will be stored."""
    rounds = sorted({number for entrant in log.entrants.values() for number in entrant.rounds})
    planned = len(log.cases) * sum(len(entrant.rounds) for entrant in log.entrants.values())
    if planned > MAX_PLANNED_TASKS or len(rounds) > MAX_ROUNDS:
        limits = f"{MAX_PLANNED_TASKS:,} trials or {MAX_ROUNDS:,} rounds"
        raise InputError(f"plans more than the limit of {limits}")
    if bad := [task_id for task_id in log.cases if not (task_id.strip() and task_id.isprintable())]:
        raise InputError(f"a task's ID is empty or holds a control character: {bad[0][:60]!r}")
    keys = LogKeys(log.secrets)
    for task_id, case in log.cases.items():
        if case:
            expected = case.expected and keys.redact(case.expected)
            log.cases[task_id] = Case(keys.redact(case.prompt), expected)
    stem = default_batch(log.task_set[: MAX_LENGTH - 8]) if batch is None else batch
    entries = []
    for entrant, model in zip(log.entrants.values(), _names(log, name, keys), strict=True):
        config = {"origin": "imported", "harness": log.harness, **entrant.config}
        if isinstance(config["model"], str):
            config["model"] = keys.redact(config["model"])
        fields: dict[str, object] = {"config": config, "params": entrant.params}
        for number, trials in sorted(entrant.rounds.items()):
            each = checked(
                stem if rounds == [1] else f"{checked(stem, 'batch')}-r{number}", "batch"
            )
            work = {task_id: keys.cleaned(trial) for task_id, trial in trials.items()}
            entries.append(_Entry(each, model, work, fields))
    return entries


def _names(log: Log, name: str | None, keys: LogKeys) -> list[str]:
    if name is not None and len(log.entrants) == 1:
        return [checked(name, "model")]
    prefix = "" if name is None else f"{checked(name, 'model')}/"
    names = [default_batch(f"{prefix}{keys.redact(own)}"[-MAX_LENGTH:]) for own in log.entrants]
    if len(set(names)) < len(names):
        raise InputError(f"two of its models would share a name; label them apart: {some(names)}")
    return names


def _check(store: Store, project: Project, entries: list[_Entry], sets: dict[str, TaskSet]) -> None:
    """A journal cannot be rolled back, so everything is checked before anything is written."""
    for entry in entries:
        batch = find_batch(store, entry.batch)
        batch = batch or proposed_batch(store, project, entry.batch, sets[entry.batch])
        evaluation = proposed_evaluation(store, batch, entry.model, "imported", **entry.fields)
        recorded_alike(store, evaluation, entry.work)


def _record(
    store: Store, project: Project, entries: list[_Entry], sets: dict[str, TaskSet]
) -> dict[str, list[str]]:
    batches: dict[str, list[str]] = {name: [] for name in sets}
    for name, task_set in sets.items():
        # This log may state a task that the batch only knew by its ID, and that has no trial.
        if before := find_batch(store, name):
            filled = before.model_copy(update={"manifest_sha256": task_set.manifest_sha256})
            save_batch(store, filled, task_set.tasks)
    for entry in entries:
        name, model, work = entry.batch, entry.model, entry.work
        made = record_work(
            store, project, sets[name], name, model, work, "imported", **entry.fields
        )
        batches[name].append(made.evaluation)
    return batches
