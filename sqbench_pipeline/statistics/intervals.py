"""95% intervals on pass rates and on weighted sums of them, with a family as one cluster."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from math import sqrt
from typing import NamedTuple

from sqbench_pipeline.statistics.layout import Layout, Outcomes, Scale, Stratum

Z = 1.959963984540054
# How many families' worth of belief we start with that a family passes or fails as one.
PRIOR_FAMILIES = 3
# Passes are whole numbers, so coverage dips at some rates. With families that leaves no margin.
CONTINUITY_TASKS = 0.25


class Interval(NamedTuple):
    low: float
    high: float


@dataclass(frozen=True)
class _Rate:
    """`residual(n)` is family n's passes beyond what the rate predicts; the squares sum to 1."""

    scope: str
    value: float
    interval: Interval
    residual: Callable[[int], float]


class Estimator:
    """One complete evaluation's intervals. Each scope is counted once, however many use it."""

    def __init__(self, layout: Layout, outcomes: Outcomes) -> None:
        self._layout, self._outcomes = layout, outcomes
        self._rates: dict[str, _Rate] = {}

    def interval(self, scale: Scale) -> Interval:
        """Each rate's distance to its own bound is combined like a standard error (MOVER)."""
        rates = [(float(weight), self._rate(scope)) for scope, weight in scale.items()]
        below = above = 0.0
        for weight, rate in rates:
            for other_weight, other in rates:
                share = weight * other_weight * self._correlation(rate, other)
                (low, high), (other_low, other_high) = rate.interval, other.interval
                below += share * (rate.value - low) * (other.value - other_low)
                above += share * (high - rate.value) * (other_high - other.value)
        score = sum(weight * rate.value for weight, rate in rates)
        return bounded(score - sqrt(below), score + sqrt(above))

    def _rate(self, scope: str) -> _Rate:
        if scope not in self._rates:
            self._rates[scope] = _rate(scope, self._layout.stratum(scope), self._outcomes)
        return self._rates[scope]

    def _correlation(self, one: _Rate, other: _Rate) -> float:
        """Two layers' rates move together only through the families that span both."""
        if one is other:
            return 1.0
        shared = self._layout.shared(one.scope, other.scope)
        return max(0.0, sum(one.residual(ours) * other.residual(theirs) for ours, theirs in shared))


def bounded(low: float, high: float, least: float = 0.0) -> Interval:
    """Rounded, so that the last bits of a sum never put 100% outside its own interval."""
    return Interval(max(least, round(low, 12)) + 0.0, min(1.0, round(high, 12)) + 0.0)


def _rate(scope: str, stratum: Stratum, outcomes: Outcomes) -> _Rate:
    size, sizes, passes = stratum.size, stratum.family_sizes, stratum.family_passes(outcomes)
    alone_passed = (stratum.alone & outcomes.bits).bit_count()
    alike = Counter(zip(sizes, passes, strict=True))
    alike.update({(1, 1): alone_passed, (1, 0): stratum.alone.bit_count() - alone_passed})
    kinds = [(tasks, passed, families) for (tasks, passed), families in sorted(alike.items())]
    rate = sum(passed * families for _, passed, families in kinds) / size

    # The design effect: how many tasks it takes to tell as much as one independent task.
    squared_sizes = sum(tasks * tasks * families for tasks, _, families in kinds)
    at_worst = squared_sizes / size
    spread = sum((passed - rate * tasks) ** 2 * families for tasks, passed, families in kinds)
    if spread < 1e-9:  # nothing varies, so nothing shows that a family's tasks are independent
        interval = _agresti_coull(rate, size / at_worst)
        return _Rate(scope, rate, interval, lambda at: sizes[at] / sqrt(squared_sizes))
    informative = min(
        sum(families for _, passed, families in kinds if passed),
        sum(families for tasks, passed, families in kinds if passed < tasks),
    )
    seen = spread / (1 - at_worst / size) / (size * rate * (1 - rate))
    seen *= 1 + (Z * Z + 1) / 2 * at_worst / size  # (t / Z)², as few families show it poorly
    seen = min(max(seen, 1), at_worst)
    effect = (informative * seen + PRIOR_FAMILIES * at_worst) / (informative + PRIOR_FAMILIES)
    low, high = _agresti_coull(rate, size / effect)
    step = CONTINUITY_TASKS / size if at_worst > 1 else 0
    interval = Interval(max(0.0, low - step), min(1.0, high + step))
    return _Rate(scope, rate, interval, lambda at: (passes[at] - rate * sizes[at]) / sqrt(spread))


def _agresti_coull(rate: float, tasks: float) -> Interval:
    """Wilson's interval is a little narrower, but covers under 93% at rates near 0 and 1."""
    padded = tasks + Z * Z
    centre = (rate * tasks + Z * Z / 2) / padded
    margin = Z * sqrt(centre * (1 - centre) / padded)
    return Interval(max(0.0, centre - margin), min(1.0, centre + margin))
