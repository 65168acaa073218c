"""Which evaluations a project could have, which are unfinished, and when to try one again."""

from collections.abc import Sequence

from sqbench_pipeline.names import default_batch, evaluation_name
from sqbench_pipeline.operations.schedules import opened_by, schedule_of
from sqbench_pipeline.project import Project
from sqbench_pipeline.store.batches import all_batches
from sqbench_pipeline.store.scope import Scope
from sqbench_pipeline.store.store import Store
from sqbench_pipeline.tasks.loading import shipped_sets

FIRST_WAIT_S = 15 * 60
LONGEST_WAIT_S = 24 * 60 * 60


def possible_evaluations(store: Store, project: Project) -> list[str]:
    """The stored ones, then each configured model in each batch that it may join."""
    batches = [batch.batch for batch in reversed(all_batches(store))]
    if source := project.settings.task_set:
        name = source if source in shipped_sets() else project.task_set(source).name
        batches.append(default_batch(name))
    names = store.column("SELECT evaluation FROM evaluations ORDER BY created_at, model")
    for batch in batches:
        schedule = schedule_of(project, batch)
        models = schedule.selected(project) if schedule else project.settings.models
        names += [evaluation_name(model, batch) for model in models]
    return list(dict.fromkeys(names))


def latest_batch(store: Store, schedule: str) -> str | None:
    names = (batch.batch for batch in all_batches(store))
    return max((name for name in names if opened_by(name) == schedule), default=None)


def unfinished(store: Store, evaluations: Sequence[str]) -> list[str]:
    """Those with a task not run or not graded, or no verdict since their last trial.

    A score that waits for a person is not counted: running again would not settle it.
    """
    finished = Scope(store, evaluations).column(
        """SELECT evaluation FROM results
        JOIN (SELECT evaluation, max(decided_at) AS decided_at FROM gate_verdict GROUP BY ALL)
            USING (evaluation)
        GROUP BY evaluation
        HAVING count(assessed) = count(*) AND max(finished_at) <= max(decided_at)"""
    )
    return [name for name in evaluations if name not in finished]


def wait_s(attempts: int) -> float:
    """How long to leave an evaluation alone after so many attempts left it unfinished."""
    return min(FIRST_WAIT_S << (attempts - 1), LONGEST_WAIT_S) if attempts else 0
