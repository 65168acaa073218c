"""Scoring and ranking trials that are already stored: the work that `score` and `grade` share."""

from collections.abc import Sequence

from sqbench_pipeline.cli.board import put_board
from sqbench_pipeline.cli.plans import say_judges
from sqbench_pipeline.cli.progress import Progress
from sqbench_pipeline.cli.report import put_report
from sqbench_pipeline.cli.terminal import say
from sqbench_pipeline.project import Project
from sqbench_pipeline.runs.batch_tasks import current_task_set
from sqbench_pipeline.runs.conditions import pin_batch
from sqbench_pipeline.runs.judges import panel_for
from sqbench_pipeline.runs.order import Order
from sqbench_pipeline.runs.plan import require_sandbox_for
from sqbench_pipeline.store.batches import batch_named
from sqbench_pipeline.store.database import Row
from sqbench_pipeline.store.store import Store

_DEFAULT = Order()


def regrade(
    store: Store,
    project: Project,
    batch: str,
    evaluations: Sequence[str],
    *,
    again: bool = False,
    order: Order = _DEFAULT,
) -> int:
    """0 if each of these evaluations is then complete, else 1."""
    task_set = current_task_set(store, project, batch_named(store, batch))
    for note in task_set.notes:
        say(f"note: {note}")
    pin_batch(store, project, batch, task_set)
    require_sandbox_for(task_set.tasks)
    say_judges(task_set.tasks, panel_for(project, task_set.tasks, order), order)

    from sqbench_pipeline.launcher.graph import Graph

    config: dict[str, Row] = {"task_manifest": {"batch": batch}, "scored_results": {"again": again}}
    config["trials"] = order.model_dump() | {"evaluations": list(evaluations)}
    if evaluations:
        Graph(store, project, Progress(), config).score(batch, evaluations)
    if board := put_board(store, batch):
        put_report(store, batch)
    return 0 if all(row.complete for row in board if row.evaluation in evaluations) else 1
