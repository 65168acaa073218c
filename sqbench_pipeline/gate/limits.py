"""The floors and ceilings that a policy sets. Equalling a limit passes; an unknown figure fails."""

from collections.abc import Iterator
from decimal import Decimal

from sqbench_pipeline.gate.check import Check, when
from sqbench_pipeline.gate.policy import Policy
from sqbench_pipeline.gate.report import Figures
from sqbench_pipeline.gate.totals import Totals
from sqbench_pipeline.wording import some

# A weighted figure is a sum of floats: 0.7999999999999999 must still equal a floor of 0.8.
_DIGITS = 12


def spending_checks(policy: Policy, totals: Totals) -> Iterator[Check]:
    for currency, limit in policy.cost_limits.items():
        code = f"cost_limit:{currency}"
        if currency in totals.costs:
            yield _ceiling(code, totals.costs[currency], Decimal(limit), f" {currency}")
        else:
            yield Check(code, False, f"nothing was measured in {currency}")
    if policy.cost_limits:
        unlimited = sorted(totals.costs.keys() - policy.cost_limits.keys())
        faults = when(bool(unlimited), f"in use with no limit: {some(unlimited)}")
        yield Check.of("cost_currency", faults, "every currency in use has a limit")
    if policy.max_p95_duration_ms is not None:
        yield _ceiling("p95_duration", totals.p95_ms, policy.max_p95_duration_ms, " ms")
    if policy.max_total_tokens is not None:
        tokens = totals.tokens if totals.tokens_complete else None
        yield _ceiling("total_tokens", tokens, policy.max_total_tokens, " tokens")


def figure_checks(policy: Policy, figures: Figures) -> Iterator[Check]:
    if (least := policy.min_weighted_pass_at_1) is not None:
        yield _floor("weighted_pass_at_1", figures.weighted_pass_at_1, least)
    for layer, least in policy.min_pass_at_1.items():
        yield _floor(f"pass_at_1:{layer}", figures.pass_at_1.get(layer), least)
    for industry, least in policy.min_industry.items():
        yield _floor(f"industry:{industry}", figures.industry.get(industry), least)
    if (least := policy.min_reliability) is not None:
        yield _floor("reliability", figures.reliability, least)
    if (most := policy.max_hallucination_rate) is not None:
        yield _rate_ceiling("hallucination_rate", figures.hallucination_rate, most)
    for dimension, most in policy.max_risk_rates.items():
        yield _rate_ceiling(f"risk_rate:{dimension}", figures.risk_rates.get(dimension), most)


def _rate_ceiling(code: str, rate: float | None, most: float) -> Check:
    return _ceiling(code, None if rate is None else round(rate, _DIGITS), round(most, _DIGITS))


def _floor(code: str, rate: float | None, least: float) -> Check:
    if rate is None:
        return Check(code, False, f"unknown, and the minimum is {least}")
    met = round(rate, _DIGITS) >= round(least, _DIGITS)
    return Check(code, met, f"{round(rate, _DIGITS)} {'meets' if met else 'is below'} {least}")


def _ceiling(
    code: str, value: float | Decimal | None, most: float | Decimal, unit: str = ""
) -> Check:
    if value is None:
        return Check(code, False, f"unknown, and the limit is {most}{unit}")
    met = value <= most
    return Check(code, met, f"{value}{unit} is {'within' if met else 'above'} {most}{unit}")
