"""Recording work that was made elsewhere as trials, so that it is graded like any other."""

from collections.abc import Mapping
from dataclasses import dataclass

from sqbench_pipeline.agent.contract import Attempted
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.project import Project
from sqbench_pipeline.providers.metering import Metered
from sqbench_pipeline.runs.conditions import enrol, pin_batch, proposed_evaluation
from sqbench_pipeline.runs.source import source_sha256
from sqbench_pipeline.store.evaluations import Evaluation, Origin
from sqbench_pipeline.store.journal import new_id, now
from sqbench_pipeline.store.ledger import Ledger, Role
from sqbench_pipeline.store.store import Store
from sqbench_pipeline.store.trials import Sitting, traces_of
from sqbench_pipeline.tasks.task import Task
from sqbench_pipeline.tasks.task_set import TaskSet
from sqbench_pipeline.trace import Trace
from sqbench_pipeline.wording import some


@dataclass(frozen=True, slots=True)
class Work:
    """A trial made elsewhere. `metered` is true if `requests` has every call to the model."""

    trace: Trace
    requests: tuple[tuple[Role, Metered], ...] = ()
    metered: bool = False


def record_work(
    store: Store,
    project: Project,
    task_set: TaskSet,
    batch: str,
    model: str,
    work: Mapping[str, Trace | Work],
    origin: Origin = "graded",
    **fields: object,
) -> Evaluation:
    """Work for tasks that had none is added. Work that is already recorded may not differ.

    `fields` give what is known of the model.
    """
    made = {name: Work(w) if isinstance(w, Trace) else w for name, w in work.items()}
    with store.db.transaction():
        pinned = pin_batch(store, project, batch, task_set)
        evaluation = proposed_evaluation(store, pinned, model, origin, **fields)
        recorded = recorded_alike(store, evaluation, made)
        enrol(store, evaluation)
        with store.new_journal() as journal:
            if new := [t for t in task_set.tasks if t.id in made and t.id not in recorded]:
                sitting, source = Sitting(journal, evaluation), source_sha256({})
                sitting.started(source)
                for task in new:
                    _record(sitting, task, made[task.id])
                sitting.ended(source)
        store.catch_up()
    return evaluation


def recorded_alike(store: Store, evaluation: Evaluation, work: Mapping[str, Work]) -> set[str]:
    """The tasks that the evaluation holds work for. Raises if any of it differs from `work`."""
    rows = store.rows(
        """SELECT task_id, journal, trace_offset FROM results
        WHERE evaluation = $1 AND trial_id IS NOT NULL ORDER BY position""",
        evaluation.evaluation,
    )
    pairs = zip((row["task_id"] for row in rows), traces_of(store, rows), strict=True)
    if changed := [name for name, trace in pairs if name in work and work[name].trace != trace]:
        raise InputError(
            f"{evaluation.evaluation} already holds different work for {some(changed)}, and "
            "recorded work never changes. Choose another name with --as, or another --batch."
        )
    return {row["task_id"] for row in rows}


def _record(sitting: Sitting, task: Task, work: Work) -> None:
    trial_id, name = new_id(), sitting.evaluation.evaluation
    ledger = Ledger(sitting.journal, name, task.id, trial_id, sitting.id)
    whose = {"trial_id": trial_id, "evaluation": name, "task_id": task.id, "sitting_id": sitting.id}
    for role, result in work.requests:
        # Nothing is about to be sent, so there is no reservation and no wait for the disk.
        request_id = new_id()
        start = {"request_id": request_id, "turn": 1, "role": role, "started_at": now()}
        sitting.journal.add("request_starts", whose | start)
        ledger.closed(request_id, result)
    sitting.record(trial_id, task, Attempted(work.trace, metered=work.metered))
