"""Printing a leaderboard for a person."""

from sqbench_pipeline.cli.terminal import put, put_table
from sqbench_pipeline.leaderboard.standing import Standing
from sqbench_pipeline.segments import Industry
from sqbench_pipeline.statistics.stored import board_with_statistics
from sqbench_pipeline.statistics.table import cells, notes
from sqbench_pipeline.store.store import Store


def put_board(store: Store, batch: str | None, industry: Industry | None = None) -> list[Standing]:
    board, statistics = board_with_statistics(store, batch, industry)
    put_table(*cells(board, statistics, industry), left=2)
    if lines := notes(board, statistics):
        put("\n" + "\n".join(lines))
    return board
