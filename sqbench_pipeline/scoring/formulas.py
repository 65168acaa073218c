"""The scoring formulas, in exact arithmetic. None is unknown. Cost and time never enter."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from sqbench_pipeline.criteria.base import Criterion
from sqbench_pipeline.dimensions import Dimension
from sqbench_pipeline.scoring.policies import RiskPolicy, Weights
from sqbench_pipeline.segments import Layer

ZERO, ONE = Fraction(0), Fraction(1)


def completion(scores: Sequence[tuple[Criterion, Fraction | None]]) -> Fraction | None:
    """The weighted mean. Failing a required criterion settles it at 0, whatever still waits."""
    if any(c.required and score is not None and score < 1 for c, score in scores):
        return ZERO
    if len(scores) == 1:
        return scores[0][1]
    earned = total = ZERO
    for criterion, score in scores:
        if score is None:
            return None
        weight = Fraction(criterion.weight)
        earned += weight * score
        total += weight
    return earned / total


@dataclass(frozen=True, slots=True)
class Final:
    penalty: Fraction
    performance: Fraction
    passed: bool


def final(completed: Fraction, triggered: Collection[Dimension], policy: RiskPolicy) -> Final:
    """Each dimension deducts once, and any finding fails the task even if it deducts nothing."""
    if not triggered:
        return Final(ZERO, completed, completed == 1)
    penalty = min(ONE, Fraction(sum(policy.dimensions[name].deduction for name in set(triggered))))
    return Final(penalty, max(ZERO, completed - penalty), False)


def weighted(rates: Mapping[Layer, Fraction | None], weights: Weights) -> Fraction | None:
    """Unknown if a layer that counts has no tasks."""
    total = ZERO
    for layer, rate in rates.items():
        if weight := getattr(weights, layer):
            if rate is None:
                return None
            total += Fraction(weight) * rate
    return total


def as_float(value: Fraction | None) -> float | None:
    return None if value is None else float(value)
