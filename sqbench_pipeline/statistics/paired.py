"""Every pair of evaluations on one task set: who leads, and whether the lead is real."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from math import lcm, sqrt
from operator import mul, sub
from typing import NamedTuple

from sqbench_pipeline.statistics.intervals import Interval, Z, bounded
from sqbench_pipeline.statistics.layout import FAILED, PASSED, UNSETTLED, Layout, Outcomes, Scale
from sqbench_pipeline.statistics.permutation import holm, mcnemar, sign_flip

LEVEL = 0.05


@dataclass(frozen=True)
class Pair:
    """`difference` is first minus second. `leader` is set only if the lead is real.

    With `no_verdict_because`, the figures are None. `p_adjusted` decides; the interval and
    `mcnemar_p`, which ignores weights and families, are for this pair alone.
    """

    first: str
    second: str
    no_verdict_because: str | None = None
    difference: float | None = None
    interval: Interval | None = None
    p: float | None = None
    p_exact: bool | None = None
    p_adjusted: float | None = None
    mcnemar_p: float | None = None
    leader: str | None = None


class RankRange(NamedTuple):
    best: int
    worst: int


def compare_all(layout: Layout, scale: Scale, everyone: Sequence[Outcomes]) -> list[Pair]:
    """Each evaluation against each later one, corrected for the pairs that get a verdict."""
    scorer = _Scorer(layout, scale)
    reasons = {each.name: _why_no_verdict(each) for each in everyone}
    totals = {each.name: scorer.family_totals(each) for each in everyone if not reasons[each.name]}
    pairs = [
        Pair(first.name, second.name, reason)
        if (reason := reasons[first.name] or reasons[second.name])
        else scorer.pair(first, second, list(map(sub, totals[first.name], totals[second.name])))
        for first, second in combinations(everyone, 2)
    ]
    tested = {at: pair.p for at, pair in enumerate(pairs) if pair.p is not None}
    for at, adjusted in zip(tested, holm(list(tested.values())), strict=True):
        pair = pairs[at]
        ahead = pair.first if (pair.difference or 0) > 0 else pair.second
        pairs[at] = replace(pair, p_adjusted=adjusted, leader=ahead if adjusted <= LEVEL else None)
    return pairs


def rank_ranges(names: Sequence[str], pairs: Sequence[Pair]) -> dict[str, RankRange]:
    """Each could hold any rank that no real lead rules out."""
    wins = Counter(pair.leader for pair in pairs)
    decided = Counter(name for pair in pairs if pair.leader for name in (pair.first, pair.second))
    return {n: RankRange(1 + decided[n] - wins[n], len(names) - wins[n]) for n in names}


def flipped(task_ids: Sequence[str], passing: Outcomes, failing: Outcomes) -> list[str]:
    """The tasks that one passed and the other failed. A task that did not run has not flipped."""
    marks = zip(task_ids, passing.marks, failing.marks, strict=True)
    return [task_id for task_id, one, other in marks if one == PASSED and other == FAILED]


def _why_no_verdict(outcomes: Outcomes) -> str | None:
    if outcomes.no_verdict_because:
        return f"{outcomes.name}: {outcomes.no_verdict_because}"
    if unsettled := outcomes.marks.count(UNSETTLED):
        return f"{outcomes.name}: {unsettled:,} of {len(outcomes.marks):,} tasks not run or pending"
    return None


class _Scorer:
    """Scores in whole points, `full` of them to 100%, so that ties in the test are exact."""

    def __init__(self, layout: Layout, scale: Scale) -> None:
        shares = [(layout.stratum(s), w / layout.stratum(s).size) for s, w in scale.items()]
        self.full = lcm(*(share.denominator for _, share in shares))
        self.strata = [(stratum, int(share * self.full)) for stratum, share in shares]
        names = dict.fromkeys(name for stratum, _ in self.strata for name in stratum.families)
        places = {name: at for at, name in enumerate(names)}
        self._families = len(places)
        self._places = [[places[name] for name in s.families] for s, _ in self.strata]
        self.worth = self._in_points([stratum.family_sizes for stratum, _ in self.strata])
        squares = sum(points**2 * stratum.alone.bit_count() for stratum, points in self.strata)
        # The share of the score that a typical family holds, and a typical task.
        self.family_share = (squares + sum(map(mul, self.worth, self.worth))) / self.full**2
        self.task_share = sum(points**2 * s.size for s, points in self.strata) / self.full**2

    def family_totals(self, outcomes: Outcomes) -> list[int]:
        return self._in_points([stratum.family_passes(outcomes) for stratum, _ in self.strata])

    def _in_points(self, tasks: list[list[int]]) -> list[int]:
        """From each stratum's counts by family to one total a family, whatever layers it spans."""
        totals = [0] * self._families
        for (_, points), places, counts in zip(self.strata, self._places, tasks, strict=True):
            for at, count in zip(places, counts, strict=True):
                totals[at] += points * count
        return totals

    def pair(self, first: Outcomes, second: Outcomes, by_family: list[int]) -> Pair:
        only_first, only_second = first.bits & ~second.bits, second.bits & ~first.bits
        differences, by_worth = Counter(by_family), sum(map(mul, by_family, self.worth))
        for stratum, points in self.strata:
            won, lost = ((only & stratum.alone).bit_count() for only in (only_first, only_second))
            differences.update({points: won, -points: lost})
            by_worth += points * points * (won - lost)
        lead = sum(value * count for value, count in differences.items()) / self.full
        squares = sum(value * value * count for value, count in differences.items())
        p, exact = sign_flip(differences)
        return Pair(
            first.name,
            second.name,
            difference=lead,
            interval=self._interval(lead, squares / self.full**2, by_worth / self.full**2),
            p=p,
            p_exact=exact,
            mcnemar_p=mcnemar(only_first.bit_count(), only_second.bit_count()),
        )

    def _interval(self, lead: float, squares: float, by_worth: float) -> Interval:
        """Every true lead t that the test, in its normal form, would not reject:

        (lead − t)² ≤ Z² Σ (family's difference − t × family's share)². One more flip each way,
        sized between a task and a family, and a floor keep it honest when few tasks flipped.
        """
        a = 1 - Z * Z * self.family_share
        if a <= 0:  # fewer than four families
            return Interval(-1.0, 1.0)
        b = lead - Z * Z * by_worth
        c = lead * lead - Z * Z * (squares + 2 * self.task_share * self.family_share)
        root, floor = sqrt(max(0.0, b * b - a * c)), Z * sqrt(2) * self.family_share
        return bounded(min((b - root) / a, lead - floor), max((b + root) / a, lead + floor), -1.0)
