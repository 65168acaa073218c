"""Everything that the store holds on one trial."""

from dataclasses import dataclass
from pathlib import Path

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.store.batches import one_task
from sqbench_pipeline.store.database import Row
from sqbench_pipeline.store.decisions import Decision, decisions
from sqbench_pipeline.store.evaluations import Evaluation, evaluation_named
from sqbench_pipeline.store.store import Store
from sqbench_pipeline.store.trials import traces_of
from sqbench_pipeline.tasks.task import Task
from sqbench_pipeline.trace import Trace


@dataclass(frozen=True)
class TrialRecord:
    """`result` is its row of `results`. `requests` include those of earlier, cut-off attempts."""

    evaluation: Evaluation
    task: Task
    result: Row
    trace: Trace | None
    requests: list[Row]
    decisions: tuple[Decision, ...] = ()


def read_trial(store: Store, name: str, task_id: str) -> TrialRecord:
    with store.snapshot():
        evaluation = evaluation_named(store, name)
        task = one_task(store, evaluation.batch, task_id)
        this = "WHERE evaluation = $1 AND task_id = $2"
        (result,) = store.rows(f"FROM results {this}", name, task_id)
        requests = store.rows(f"FROM requests {this} ORDER BY started_at", name, task_id)
        subjects = [question["subject_sha256"] for question in result["questions"] or ()]
        made = tuple(each for subject in subjects for each in decisions(store).get(subject, ()))
    trace = next(traces_of(store, [result])) if result["trial_id"] else None
    return TrialRecord(evaluation, task, result, trace, requests, made)


def save_delivered(trial: TrialRecord, folder: Path) -> None:
    """The folder must be new, so no link in it can lead a file elsewhere."""
    try:
        folder.mkdir(parents=True)
        for name, data in (trial.trace.turns[-1].files if trial.trace else {}).items():
            path = (folder / name).resolve()
            if not path.is_relative_to(folder.resolve()):
                raise InputError(f"the delivered name {name!r} leads out of it", file=folder)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", file=error.filename) from None
