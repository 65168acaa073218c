"""Paired comparisons as JSON objects and as a flat table."""

from sqbench_pipeline.exchange.tables import Table
from sqbench_pipeline.statistics.reported import PairedReports
from sqbench_pipeline.store.database import Row

_COLUMNS: dict[str, type] = {
    **dict.fromkeys(("first", "second", "leader", "no_verdict_because"), str),
    **dict.fromkeys(("difference", "interval.low", "interval.high"), float),
    **dict.fromkeys(("p", "p_adjusted", "mcnemar_p"), float),
    "p_exact": bool,
    **dict.fromkeys(("only_first", "only_second"), list),
}


def pair_objects(paired: PairedReports) -> list[Row]:
    return [
        vars(pair)
        | {"interval": pair.interval and pair.interval._asdict()}
        | dict(zip(("only_first", "only_second"), paired.flips(pair), strict=True))
        for pair in paired.pairs
    ]


def pair_table(paired: PairedReports) -> Table:
    rows = [
        row | {f"interval.{end}": value for end, value in (row["interval"] or {}).items()}
        for row in pair_objects(paired)
    ]
    return Table("pairs", _COLUMNS, rows)
