"""Arguments and options that several commands share."""

from enum import StrEnum
from typing import Annotated

import typer

from sqbench_pipeline.segments import INDUSTRIES, LAYERS

LayerChoice = StrEnum("LayerChoice", {name: name for name in LAYERS})  # type: ignore[misc]
IndustryChoice = StrEnum("IndustryChoice", {name: name for name in INDUSTRIES})  # type: ignore[misc]

TaskSetArgument = Annotated[
    str,
    typer.Argument(metavar="SET", help="A shipped name, a folder, or a JSONL, CSV or xlsx file."),
]
BatchArgument = Annotated[
    str | None, typer.Argument(metavar="[BATCH]", help="Default: the batch that ran last.")
]
EvaluationArgument = Annotated[str, typer.Argument(metavar="MODEL@BATCH")]
BatchOption = Annotated[
    str | None, typer.Option("--batch", help="The round's name. Default: the task set's name.")
]
BudgetOption = Annotated[
    list[str] | None, typer.Option(help="A cap on the batch's spend, such as 5CNY. One a currency.")
]
NoJudgeOption = Annotated[
    bool, typer.Option("--no-judge", help="Leave judge criteria out, under another scorer version.")
]
SeedOption = Annotated[int | None, typer.Option(help="A generated set's private variant.")]
