"""Recording work that was made elsewhere as trials, so that it is graded like any other."""

from collections.abc import Mapping

from sqbench_pipeline.agent.contract import Attempted
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.project import Project
from sqbench_pipeline.runs.conditions import enrol, pin_batch, proposed_evaluation
from sqbench_pipeline.runs.source import source_sha256
from sqbench_pipeline.store.evaluations import Evaluation, Origin
from sqbench_pipeline.store.journal import new_id
from sqbench_pipeline.store.store import Store
from sqbench_pipeline.store.trials import Sitting, traces_of
from sqbench_pipeline.tasks.task_set import TaskSet
from sqbench_pipeline.trace import Trace
from sqbench_pipeline.wording import some


def record_work(
    store: Store,
    project: Project,
    task_set: TaskSet,
    batch: str,
    model: str,
    work: Mapping[str, Trace],
    origin: Origin = "graded",
) -> Evaluation:
    """Work for tasks that had none is added. Work that is already recorded may not differ."""
    with store.db.transaction():
        pinned = pin_batch(store, project, batch, task_set)
        evaluation = proposed_evaluation(store, pinned, model, origin)
        recorded = _recorded_alike(store, evaluation, work)
        enrol(store, evaluation)
        with store.new_journal() as journal:
            if new := [t for t in task_set.tasks if t.id in work and t.id not in recorded]:
                sitting, source = Sitting(journal, evaluation), source_sha256({})
                sitting.started(source)
                for task in new:
                    sitting.record(new_id(), task, Attempted(work[task.id], metered=False))
                sitting.ended(source)
        store.catch_up()
    return evaluation


def _recorded_alike(store: Store, evaluation: Evaluation, work: Mapping[str, Trace]) -> set[str]:
    rows = store.rows(
        """SELECT task_id, journal, trace_offset FROM results
        WHERE evaluation = $1 AND trial_id IS NOT NULL ORDER BY position""",
        evaluation.evaluation,
    )
    pairs = zip((row["task_id"] for row in rows), traces_of(store, rows), strict=True)
    if changed := [task_id for task_id, trace in pairs if work.get(task_id, trace) != trace]:
        raise InputError(
            f"{evaluation.evaluation} already holds different work for {some(changed)}, and "
            "recorded work never changes. Choose another name with --as, or another --batch."
        )
    return {row["task_id"] for row in rows}
