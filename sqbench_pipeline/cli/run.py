"""sqbench run"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from sqbench_pipeline.cli.options import (
    BatchOption,
    BudgetOption,
    IndustryChoice,
    LayerChoice,
    NoJudgeOption,
    SeedOption,
    TaskSetArgument,
)


def command(
    task_set: TaskSetArgument,
    model: Annotated[
        list[str], Option("--model", "-m", help="A name from sqbench.yaml. Repeat it.")
    ],
    batch: BatchOption = None,
    layer: Annotated[
        list[LayerChoice] | None, Option(case_sensitive=False, help="Send only this layer.")
    ] = None,
    industry: Annotated[
        list[IndustryChoice] | None, Option(help="Send only this industry.")
    ] = None,
    task: Annotated[list[str] | None, Option(metavar="ID", help="Send only this task.")] = None,
    concurrency: Annotated[int | None, Option(min=1, max=4096, help="For each model.")] = None,
    budget: BudgetOption = None,
    policy: Annotated[str | None, Option(help="A gate policy: a file or a shipped name.")] = None,
    baseline: Annotated[
        str | None, Option(metavar="REF", help="Gate against a report, MODEL@BATCH or a batch.")
    ] = None,
    no_gate: Annotated[bool, Option("--no-gate", help="Need only a complete evaluation.")] = False,
    no_judge: NoJudgeOption = False,
    retry_errors: Annotated[
        bool, Option("--retry-errors", help="Rerun the trials lost to a service fault.")
    ] = False,
    reuse: Annotated[
        str | None, Option(metavar="BATCH", help="Carry over that batch's unchanged trials.")
    ] = None,
    seed: SeedOption = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Show the plan and send nothing.")] = False,
) -> None:
    """Run what is missing, then score, rank and gate. The same command resumes."""
    from sqbench_pipeline.cli.evaluating import evaluate
    from sqbench_pipeline.project import Project
    from sqbench_pipeline.runs.order import GateOrder, Order

    order = Order(
        layers=[*map(str, layer or ())],
        industries=[*map(str, industry or ())],
        tasks=task or [],
        concurrency=concurrency,
        budgets=budget or [],
        retry_errors=retry_errors,
        reuse=reuse,
        no_judge=no_judge,
    )
    gate = GateOrder(policy=policy, baseline=baseline, no_gate=no_gate)
    project = Project(Path.cwd())
    raise typer.Exit(evaluate(project, task_set, seed, batch, model, order, gate, dry_run=dry_run))
