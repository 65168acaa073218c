"""The statistics as text for people."""

from collections.abc import Sequence

from sqbench_pipeline.leaderboard import table
from sqbench_pipeline.leaderboard.standing import Standing
from sqbench_pipeline.segments import Industry
from sqbench_pipeline.statistics.intervals import Interval
from sqbench_pipeline.statistics.paired import Pair, RankRange
from sqbench_pipeline.statistics.stored import BoardStatistics

PAIR_HEADER = ("first", "second", "difference", "95% interval", "p", "McNemar p", "lead")
_AFTER_THE_SCORE = 3


def interval_text(interval: Interval | None) -> str:
    return "-".join(map(table.percent, interval)) if interval else "-"


def range_text(ranks: RankRange | None) -> str:
    return "-".join(map(str, dict.fromkeys(ranks))) if ranks else "-"


def points(difference: float | None) -> str:
    return "-" if difference is None else f"{difference * 100:+.1f}"


def p_text(p: float | None) -> str:
    return "-" if p is None else "<0.0001" if p < 0.0001 else f"{p:.4f}"


def pair_cells(pair: Pair) -> list[str]:
    return [
        pair.first,
        pair.second,
        points(pair.difference),
        " to ".join(map(points, pair.interval or ())) or "-",
        p_text(pair.p_adjusted),
        p_text(pair.mcnemar_p),
        "real" if pair.leader else "no verdict" if pair.no_verdict_because else "may be noise",
    ]


def cells(
    board: Sequence[Standing], statistics: BoardStatistics, industry: Industry | None = None
) -> tuple[list[str], list[list[str]]]:
    """The leaderboard's cells, with the interval and the rank range beside the score."""
    header, rows = table.cells(board, industry)
    found = [statistics.of[row.evaluation] for row in board]
    added = {"95% interval": [interval_text(each.score) for each in found]}
    if sum(row.rank is not None for row in board) > 1:
        added["rank range"] = [range_text(each.rank_range) for each in found]
    for line, extra in zip(
        [header, *rows], [added, *zip(*added.values(), strict=True)], strict=True
    ):
        line[_AFTER_THE_SCORE:_AFTER_THE_SCORE] = extra
    return header, rows


def notes(board: Sequence[Standing], statistics: BoardStatistics) -> list[str]:
    """The leaderboard's notes, after whether the top model's lead over the next is real."""
    models = {row.evaluation: row.model for row in board}
    top = [pair for pair in statistics.pairs[:1] if not pair.no_verdict_because]
    return [verdict(p, models[p.first], models[p.second]) for p in top] + table.notes(board)


def verdict(pair: Pair, first: str, second: str) -> str:
    if pair.difference is None or pair.p_adjusted is None:
        return f"No verdict for {pair.no_verdict_because}."
    if not pair.difference:
        return f"{first} and {second} are level."
    ahead, behind = (first, second) if pair.difference > 0 else (second, first)
    gap = abs(pair.difference) * 100
    lead = f"{ahead} leads {behind} by {'under 0.1' if gap < 0.05 else f'{gap:.1f}'} points"
    finding = "The lead is real" if pair.leader else "That could be noise"
    return f"{lead}. {finding} (p {p_text(pair.p_adjusted)})."
