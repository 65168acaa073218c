"""sqbench score"""

from pathlib import Path

import typer

from sqbench_pipeline.cli.options import BatchArgument, BudgetOption, NoJudgeOption


def command(
    batch: BatchArgument = None, no_judge: NoJudgeOption = False, budget: BudgetOption = None
) -> None:
    """Regrade stored trials under today's criteria, judge and policies. No task is sent again."""
    from sqbench_pipeline.cli.regrading import regrade
    from sqbench_pipeline.project import Project
    from sqbench_pipeline.runs.order import Order
    from sqbench_pipeline.store.batches import batch_named
    from sqbench_pipeline.store.evaluations import evaluations_in
    from sqbench_pipeline.store.store import Store

    order = Order(no_judge=no_judge, budgets=budget or [])
    project = Project(Path.cwd())
    store = Store.at(project.root)
    name = batch_named(store, batch).batch
    evaluations = [evaluation.evaluation for evaluation in evaluations_in(store, name)]
    raise typer.Exit(regrade(store, project, name, evaluations, again=True, order=order))
