"""Time, tokens and money of a report. A case counts once, through its parent row."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

from sqbench_pipeline.gate.report import Report
from sqbench_pipeline.gate.rows import EXACT, Row


@dataclass(frozen=True)
class Totals:
    """Tokens and costs are known subtotals. A percentile is None if any duration is unknown."""

    p50_ms: float | None
    p95_ms: float | None
    tokens: int
    tokens_complete: bool
    costs: dict[str, Decimal]
    unmeasured: list[str]


def totals_of(report: Report) -> Totals:
    durations = [row.duration_ms for row in report.executed]
    timed = sorted(duration for duration in durations if duration is not None)
    if len(timed) < len(durations):
        timed = []
    unmeasured = [row for _, row in unmeasured_rows(report)]
    return Totals(
        p50_ms=nearest_rank(timed, 50),
        p95_ms=nearest_rank(timed, 95),
        tokens=sum(row.total_tokens for row in report.executed),
        tokens_complete=all(row.usage_complete is not False for row in unmeasured),
        costs=known_costs(report.executed),
        unmeasured=[*(row.case_id for row in unmeasured), *unmeasured_flags(report)],
    )


def nearest_rank(ascending: list[float], percent: int) -> float | None:
    return ascending[-(-len(ascending) * percent // 100) - 1] if ascending else None


def known_costs(executed: Iterable[Row]) -> dict[str, Decimal]:
    """The subtotal in each currency. A parent with no amount still has those of its turns."""
    costs: dict[str, Decimal] = {}
    waiting = list(executed)
    while waiting:
        row = waiting.pop()
        if stated := row.amount:
            currency, amount = stated
            costs[currency] = EXACT.add(costs.get(currency, 0), amount)
        else:
            waiting.extend(turn for turn in row.turns if not turn.placeholder)
    return dict(sorted(costs.items()))


def unmeasured_rows(report: Report) -> list[tuple[str, Row]]:
    """Executed rows and turns whose cost or usage is unknown, each with its case."""
    scripted = report.own.kind == "baseline"
    return [
        (case, row)
        for case, row in report.rows_and_turns
        if not (row.priced and row.usage_complete is not False)
        and not (scripted and row.unmetered == "script")
        and not row.placeholder
    ]


def unmeasured_flags(report: Report) -> list[str]:
    """Where the suite admits to unknown usage. A later sitting does not clear an earlier one."""
    budget = report.suite.billing_budget
    if budget is not None and budget.unknown_usage is not False:
        return ["suite.billing_budget.unknown_usage"]
    parts = enumerate(report.own.suite.parts)
    return [f"suite.parts.{index}.unknown_usage" for index, part in parts if part.unknown_usage]
