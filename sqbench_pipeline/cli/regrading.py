"""Scoring and ranking trials that are already stored: the work that `score` and `grade` share."""

from collections.abc import Sequence

from sqbench_pipeline.cli.board import put_board
from sqbench_pipeline.cli.progress import Progress
from sqbench_pipeline.cli.terminal import say
from sqbench_pipeline.leaderboard.ranking import standings
from sqbench_pipeline.project import Project
from sqbench_pipeline.runs.conditions import current_task_set, proposed_batch
from sqbench_pipeline.runs.plan import require_sandbox_for
from sqbench_pipeline.store.batches import batch_named
from sqbench_pipeline.store.database import Row
from sqbench_pipeline.store.store import Store


def regrade(
    store: Store, project: Project, batch: str, evaluations: Sequence[str], *, again: bool = False
) -> int:
    """0 if each of these evaluations is then complete, else 1."""
    task_set = current_task_set(store, project, batch_named(store, batch))
    for note in task_set.notes:
        say(f"note: {note}")
    proposed_batch(store, project, batch, task_set)
    require_sandbox_for(task_set.tasks)

    from sqbench_pipeline.launcher.graph import Graph

    config: dict[str, Row] = {"task_manifest": {"batch": batch}, "scored_results": {"again": again}}
    if evaluations:
        Graph(store, project, Progress(), config).score(batch, evaluations)
    board = standings(store, batch)
    put_board(board)
    return 0 if all(row.complete for row in board if row.evaluation in evaluations) else 1
