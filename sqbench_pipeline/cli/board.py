"""Printing a leaderboard for a person."""

from collections.abc import Sequence

from sqbench_pipeline.cli.terminal import put, put_table
from sqbench_pipeline.leaderboard.standing import Standing
from sqbench_pipeline.leaderboard.table import cells, notes
from sqbench_pipeline.segments import Industry


def put_board(board: Sequence[Standing], industry: Industry | None = None) -> None:
    put_table(*cells(board, industry), left=2)
    if lines := notes(board):
        put("\n" + "\n".join(lines))
