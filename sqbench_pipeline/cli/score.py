"""sqbench score"""

from pathlib import Path

import typer

from sqbench_pipeline.cli.options import BatchArgument


def command(batch: BatchArgument = None) -> None:
    """Regrade stored trials under today's criteria and policies. No model is called."""
    from sqbench_pipeline.cli.regrading import regrade
    from sqbench_pipeline.project import Project
    from sqbench_pipeline.store.batches import batch_named
    from sqbench_pipeline.store.evaluations import evaluations_in
    from sqbench_pipeline.store.store import Store

    project = Project(Path.cwd())
    store = Store.at(project.root)
    name = batch_named(store, batch).batch
    evaluations = [evaluation.evaluation for evaluation in evaluations_in(store, name)]
    raise typer.Exit(regrade(store, project, name, evaluations, again=True))
