"""sqbench leaderboard"""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from sqbench_pipeline.cli.options import BatchArgument
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.segments import Industry


def command(
    batch: BatchArgument = None,
    industry: Annotated[Industry | None, typer.Option(help="Rank by this industry.")] = None,
    form: Annotated[Literal["table", "json", "csv", "md"], typer.Option("--format")] = "table",
) -> None:
    """Rank a batch's evaluations."""
    from sqbench_pipeline.cli.board import put_board
    from sqbench_pipeline.exchange import boards
    from sqbench_pipeline.leaderboard.ranking import standings
    from sqbench_pipeline.store.batches import batch_named
    from sqbench_pipeline.store.store import Store

    store = Store.at(Path.cwd())
    name = batch_named(store, batch).batch
    sql = "SELECT 1 FROM task_manifest WHERE batch = $1 AND industry = $2 LIMIT 1"
    if industry and not store.column(sql, name, industry):
        raise InputError(f"batch {name!r} has no {industry} task")
    board = standings(store, name, industry)
    match form:
        case "table":
            put_board(board, industry)
        case "json":
            print(boards.as_json(board))
        case "csv":
            sys.stdout.write(boards.as_csv(board))
        case "md":
            print(boards.as_markdown(board, industry))
