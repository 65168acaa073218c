"""Printing a leaderboard for a person."""

from collections.abc import Sequence
from pathlib import Path

from sqbench_pipeline.cli.terminal import put, put_table
from sqbench_pipeline.leaderboard.standing import Standing
from sqbench_pipeline.segments import Industry
from sqbench_pipeline.statistics.stored import BoardStatistics, board_with_statistics
from sqbench_pipeline.statistics.table import cells, notes
from sqbench_pipeline.store.store import Store


def put_board(board: Sequence[Standing], industry: Industry | None = None) -> None:
    """`board` is a batch of the project in the working folder."""
    statistics = BoardStatistics({}, [])
    if board:
        statistics = board_with_statistics(Store.at(Path.cwd()), board[0].batch, industry)[1]
    put_table(*cells(board, statistics, industry), left=2)
    if lines := notes(board, statistics):
        put("\n" + "\n".join(lines))
