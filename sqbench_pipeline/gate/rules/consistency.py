"""Does a report agree with itself?"""

from decimal import Decimal

from sqbench_pipeline.gate.check import Fault, among
from sqbench_pipeline.gate.report import Report
from sqbench_pipeline.gate.rows import EXACT, Row
from sqbench_pipeline.gate.totals import known_costs

_TIME_TOLERANCE_MS = 0.01
_MONEY_TOLERANCE = Decimal("1e-9")


def result_consistency(report: Report) -> list[Fault]:
    claims = (case for case, row in report.rows_and_turns if row.passed and not row.real_pass)
    return among("marked passed despite an error, a failed check or an unfinished turn", claims)


def rollup_consistency(report: Report) -> list[Fault]:
    parents = [
        (case, row, [turn for turn in row.turn_results if not turn.placeholder])
        for case, row in report.rows_and_turns
        if row.turn_results
    ]
    return [
        fault
        for what, differs in (("tokens", _tokens), ("time", _time), ("money", _money))
        for fault in among(
            f"not the sum of its turns' {what}",
            (case for case, row, turns in parents if differs(row, turns)),
        )
    ]


def _tokens(parent: Row, turns: list[Row]) -> bool:
    return parent.total_tokens != sum(turn.total_tokens for turn in turns)


def _time(parent: Row, turns: list[Row]) -> bool:
    if parent.duration_ms is None:
        return False
    known = [turn.duration_ms for turn in turns if turn.duration_ms is not None]
    # Rounded, so that float noise cannot push a difference of exactly 0.01 over the line.
    excess = round(sum(known) - parent.duration_ms, 6)
    return (abs(excess) if len(known) == len(turns) else excess) > _TIME_TOLERANCE_MS


def _money(parent: Row, turns: list[Row]) -> bool:
    """While a turn's amount is unknown, the others may fall short of the parent but not pass it."""
    if parent.amount is None:
        return False
    currency, stated = parent.amount
    excess = known_costs(turns)
    excess[currency] = EXACT.subtract(excess.get(currency, Decimal(0)), stated)
    all_known = all(turn.amount is not None for turn in turns)
    return any((gap.copy_abs() if all_known else gap) > _MONEY_TOLERANCE for gap in excess.values())
