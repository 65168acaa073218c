"""A leaderboard, with its intervals and rank ranges, as JSON, Markdown or a flat table."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from decimal import Decimal
from typing import Any, get_args

from sqbench_pipeline.exchange.json_text import json_text
from sqbench_pipeline.exchange.tables import Table
from sqbench_pipeline.gate.markdown import escaped, table
from sqbench_pipeline.leaderboard.standing import Standing
from sqbench_pipeline.segments import Industry
from sqbench_pipeline.statistics.intervals import Interval
from sqbench_pipeline.statistics.paired import RankRange
from sqbench_pipeline.statistics.stored import BoardStatistics, Uncertainty
from sqbench_pipeline.statistics.table import cells, notes
from sqbench_pipeline.store.database import Row

_AS_JSON_TEXT = ("params", "served_models", "judges")
_ADDED: dict[str, type] = {"interval": float, "rank_range": int, "intervals": float}


def as_json(board: Sequence[Standing], statistics: BoardStatistics) -> str:
    rows = [
        row.model_dump(mode="json") | _added(statistics.of[row.evaluation], blanks=False)
        for row in board
    ]
    return json_text(rows, indent=2)


def as_markdown(
    board: Sequence[Standing], statistics: BoardStatistics, industry: Industry | None = None
) -> str:
    bullets = [f"- {escaped(note)}" for note in notes(board, statistics)]
    return "\n".join([table(*cells(board, statistics, industry)), *bullets]).rstrip()


def as_table(board: Sequence[Standing], statistics: BoardStatistics) -> Table:
    """A mapping becomes a column for each key, such as `estimated_costs.CNY`."""
    kinds = {name: _kind(field.annotation) for name, field in Standing.model_fields.items()}
    kinds |= dict.fromkeys(_AS_JSON_TEXT, str) | _ADDED
    no_status = {status: 0 for row in board for status in row.status_counts}
    rows = []
    for standing in board:
        fields = dict(standing) | _added(statistics.of[standing.evaluation], blanks=True)
        fields |= {name: json_text(fields[name]) for name in _AS_JSON_TEXT}
        fields["status_counts"] = no_status | standing.status_counts
        rows.append(dict(_flat(fields)))
    names = list(dict.fromkeys(name for row in rows for name in row)) or list(kinds)
    order = {field: at for at, field in enumerate(kinds)}
    names.sort(key=lambda name: order[name.partition(".")[0]])
    return Table("leaderboard", {name: kinds[name.partition(".")[0]] for name in names}, rows)


def _added(found: Uncertainty, *, blanks: bool) -> Row:
    """With `blanks`, an unknown interval keeps its two keys, so that the columns never vary."""

    def ends(value: Interval | RankRange | None, names: Sequence[str] = Interval._fields) -> Any:
        return value._asdict() if value else dict.fromkeys(names) if blanks else None

    return {
        "interval": ends(found.score),
        "rank_range": ends(found.rank_range, RankRange._fields),
        "intervals": {
            "pass_rate": ends(found.pass_rate),
            "pass_at_1": {layer: ends(value) for layer, value in found.pass_at_1.items()},
            "weighted_pass_at_1": ends(found.weighted_pass_at_1),
            "industry": {name: ends(value) for name, value in found.industry.items()},
        },
    }


def _flat(fields: Row, prefix: str = "") -> Iterator[tuple[str, object]]:
    for name, value in fields.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", value


def _kind(annotation: object) -> type:
    """The type at a field's leaves. A column of unknowns has no value to tell it by."""
    for kind in (bool, int, float, Decimal, datetime):
        if annotation is kind:
            return kind
    return next((kind for kind in map(_kind, get_args(annotation)) if kind is not str), str)
