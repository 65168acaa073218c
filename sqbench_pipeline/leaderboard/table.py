"""The leaderboard as text cells for people. Unknown and incomplete figures say so."""

from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal

from sqbench_pipeline.leaderboard.standing import Standing
from sqbench_pipeline.money import plain
from sqbench_pipeline.scoring.version import NO_JUDGE, judging_of
from sqbench_pipeline.segments import LAYERS, Industry

_Column = Callable[[Standing], str]


def percent(rate: float | None) -> str:
    """Never 100.0% or 0.0% by rounding."""
    if rate is None:
        return "-"
    return f"{min(max(rate, 0.001), 0.999) if 0 < rate < 1 else rate:.1%}"


def measured(rate: float | None, row: Standing) -> float | None:
    """An unfinished evaluation's rate is a lower bound, and a bound of zero tells nothing."""
    return rate if rate or row.complete else None


def amounts(costs: Mapping[str, Decimal], complete: bool) -> str:
    known = ", ".join(f"{plain(amount)} {code}" for code, amount in sorted(costs.items()))
    return (known or "0") if complete else f"{known} + unknown" if known else "unknown"


def tokens(total: int | None, complete: bool) -> str:
    return "unknown" if total is None else f"{total:,}" if complete else f"{total:,} + unknown"


def label(row: Standing) -> str:
    flags = {"baseline": row.kind == "baseline", "also a judge": row.is_judge}
    flags["no judge"] = judging_of(row.scorer_version) == NO_JUDGE
    return " ".join([row.model, *(f"({flag})" for flag, applies in flags.items() if applies)])


def cells(
    board: Sequence[Standing], industry: Industry | None = None
) -> tuple[list[str], list[list[str]]]:
    """The header and the rows. Columns that this set gives nothing to are left out."""
    columns: dict[str, _Column] = {"rank": lambda row: str(row.rank or "-"), "model": label}
    if industry and any(row.industry[industry] is not None for row in board):
        columns[industry] = lambda row: _score(row.industry[industry], row)
    elif industry:
        columns[f"{industry} pass@1"] = lambda row: _score(row.industry_pass_at_1[industry], row)
    elif any(row.weighted_pass_at_1 is not None for row in board):
        columns["weighted"] = lambda row: _score(row.weighted_pass_at_1, row)
    else:
        columns["pass@1"] = lambda row: _score(row.pass_rate, row)
    layers = [name for name in LAYERS if any(row.pass_at_1[name] is not None for row in board)]
    for name in layers if len(layers) > 1 and not industry else ():
        columns[name] = lambda row, name=name: _score(row.pass_at_1[name], row)  # type: ignore[misc]
    columns["passed"] = lambda row: f"{row.passed:,}/{row.planned:,}"
    columns["errors"] = lambda row: f"{row.status_counts.get('error', 0):,}"
    if any(row.risk_assessed for row in board):
        columns["reliability"] = lambda row: _risk(row.reliability, row.risk_assessed)
        columns["hallucination"] = lambda r: _risk(r.hallucination_rate, r.hallucination_assessed)
    columns["tokens"] = lambda row: tokens(row.total_tokens, row.tokens_complete)
    columns["est. cost"] = lambda row: amounts(row.estimated_costs, row.costs_complete)
    if any(row.billed_costs for row in board):
        columns["billed"] = lambda row: amounts(row.billed_costs, bool(row.billed_costs))
    if any(row.judges or row.judge_costs for row in board):
        columns["judge cost"] = lambda row: amounts(row.judge_costs, row.judge_costs_complete)
    return list(columns), [[cell(row) for cell in columns.values()] for row in board]


def _score(rate: float | None, row: Standing) -> str:
    return percent(measured(rate, row))


def _risk(rate: float | None, assessed: int) -> str:
    return f"{percent(rate)} ({assessed:,} assessed)" if assessed else "not assessed"


def notes(board: Sequence[Standing]) -> list[str]:
    lines = []
    for row in board:
        if row.unranked_because:
            lines.append(f"{row.model} has no rank: {row.unranked_because}.")
        ended = {s: n for s, n in row.status_counts.items() if s not in ("completed", "not_run")}
        if ended:
            counts = ", ".join(f"{count:,} {status}" for status, count in ended.items())
            lines.append(f"{row.model}: {counts}. These count as failed.")
        if row.reused:
            lines.append(f"{row.model}: {row.reused:,} trials were reused from an earlier batch.")
        if row.is_judge:
            lines.append(f"{row.model} is also a judge here, and may favour its own work.")
    for version, judges in {row.scorer_version: row.judges for row in board}.items():
        if judges:
            lines.append(f"Scorer {version}: judged by {', '.join(judges)}.")
        elif judging_of(version) == NO_JUDGE:
            lines.append(f"Scorer {version}: judge criteria are left out.")
    if any(
        row.pending > (0 if row.origin == "live" else row.planned - row.executed) for row in board
    ):
        lines.append("`sqbench review --list` shows what each pending score waits for.")
    if board and not any(row.risk_assessed for row in board):
        lines.append("Risks were not assessed: no detector had anything to go on.")
    return lines
