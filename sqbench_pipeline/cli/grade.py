"""sqbench grade"""

from pathlib import Path
from typing import Annotated

import typer

from sqbench_pipeline.cli.options import (
    BatchOption,
    BudgetOption,
    NoJudgeOption,
    SeedOption,
    TaskSetArgument,
)
from sqbench_pipeline.errors import InputError


def command(
    task_set: TaskSetArgument,
    name: Annotated[str, typer.Option("--as", metavar="NAME", help="Who made the work.")],
    answers: Annotated[
        Path | None, typer.Option(help="JSON of task ID to answer, or a table of id and answer.")
    ] = None,
    deliveries: Annotated[
        Path | None, typer.Option(help="A folder that holds a folder for each task.")
    ] = None,
    batch: BatchOption = None,
    seed: SeedOption = None,
    no_judge: NoJudgeOption = False,
    budget: BudgetOption = None,
) -> None:
    """Grade work made elsewhere. A task with none stays pending."""
    from sqbench_pipeline.cli.regrading import regrade
    from sqbench_pipeline.exchange.submissions import read_submission
    from sqbench_pipeline.names import default_batch
    from sqbench_pipeline.project import Project
    from sqbench_pipeline.runs.batch_tasks import named_task_set
    from sqbench_pipeline.runs.elsewhere import record_work
    from sqbench_pipeline.runs.judges import panel_for
    from sqbench_pipeline.runs.order import Order
    from sqbench_pipeline.runs.plan import require_sandbox_for
    from sqbench_pipeline.store.store import Store

    if answers is None and deliveries is None:
        raise InputError("give --answers FILE or --deliveries DIR")
    project = Project(Path.cwd())
    store = Store.at(project.root)
    loaded = named_task_set(store, project, batch, task_set, seed)
    work = read_submission(loaded, answers, deliveries)
    require_sandbox_for(loaded.tasks)
    order = Order(no_judge=no_judge, budgets=budget or [])
    panel_for(project, loaded.tasks, order)
    batch = default_batch(loaded.name) if batch is None else batch
    evaluation = record_work(store, project, loaded, batch, name, work)
    raise typer.Exit(regrade(store, project, batch, [evaluation.evaluation], order=order))
