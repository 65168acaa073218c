"""sqbench leaderboard"""

from pathlib import Path
from typing import Annotated, Literal, get_args

import typer

from sqbench_pipeline.cli.options import BatchArgument
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.segments import Industry

Form = Literal["table", "json", "csv", "md", "xlsx", "parquet"]


def command(
    batch: BatchArgument = None,
    industry: Annotated[Industry | None, typer.Option(help="Rank by this industry.")] = None,
    form: Annotated[
        Form | None, typer.Option("--format", help="Default: by --output's ending, else table.")
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Default: stdout.")] = None,
) -> None:
    """Rank a batch's evaluations, with 95% intervals and the ranks that each could hold."""
    from sqbench_pipeline.cli.board import put_board
    from sqbench_pipeline.cli.terminal import say
    from sqbench_pipeline.exchange import boards
    from sqbench_pipeline.exchange.outputs import form_of, put_table, put_text
    from sqbench_pipeline.statistics.stored import board_with_statistics
    from sqbench_pipeline.store.store import Store

    chosen = form or form_of(output, *get_args(Form)) or "table"
    if output and chosen == "table":
        raise InputError("--output needs --format json, csv, md, xlsx or parquet")
    store = Store.at(Path.cwd())
    if chosen == "table":
        put_board(store, batch, industry)
        return
    board, statistics = board_with_statistics(store, batch, industry)
    match chosen:
        case "json":
            put_text([boards.as_json(board, statistics), "\n"], output)
        case "md":
            put_text([boards.as_markdown(board, statistics, industry), "\n"], output)
        case _:
            for note in put_table(boards.as_table(board, statistics), chosen, output):
                say(note)
