"""Two-sided p-values for paired results, and their correction for many pairs. Nothing is random."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from math import erfc, exp, gcd, lgamma, log, sqrt

# About 3 ms of counting, and enough for any result on 220 tasks with the shipped weights.
EXACT_BIT_OPERATIONS = 40_000_000
HEAD_SUMS, HEAD_FAMILIES = 512, 48
# Families that each hold under 1/200 of the variance add up to a bell curve.
BELL_FAMILIES = 200


def mcnemar(only_first: int, only_second: int) -> float:
    """The exact test: were the tasks that just one side passed split by a fair coin?"""
    flips, fewer = only_first + only_second, min(only_first, only_second)
    if flips - 2 * fewer <= 1:
        return 1.0
    tail = term = 1.0
    for count in range(fewer, 0, -1):
        term *= count / (flips - count + 1)
        tail += term
        if term < 1e-17:
            break
    ways = lgamma(flips + 1) - lgamma(fewer + 1) - lgamma(flips - fewer + 1)
    return min(1.0, float(f"{2 * tail * exp(ways - flips * log(2)):.12g}"))


def sign_flip(differences: Mapping[int, int]) -> tuple[float, bool]:
    """The chance of a lead this large if each family's two results could have been swapped.

    `differences` counts the families that have each difference. Also says if the p is exact.
    """
    counts = {value: count for value, count in differences.items() if value and count}
    unit, sizes = gcd(*counts), Counter[int]()
    for value, count in counts.items():
        sizes[abs(value) // unit] += count
    if len(sizes) <= 1:
        return mcnemar(counts.get(unit, 0), counts.get(-unit, 0)), True
    lead = abs(sum(value * count for value, count in counts.items())) // unit
    if not lead:
        return 1.0, True
    against = (sum(size * count for size, count in sizes.items()) - lead) // 2
    if (against + 1) * sizes.total() ** 2 <= EXACT_BIT_OPERATIONS:
        return _counted(sizes, against), True
    return _head_and_tail(sizes, lead)


def _counted(sizes: Counter[int], against: int) -> float:
    """Count the sets of families that weigh `against` or less.

    Digit d of one long number holds how many sets weigh d, so adding a family is one shift.
    """
    width = sizes.total() + 1
    sets, kept = 1, (1 << width * (against + 1)) - 1
    for size in sorted(sizes.elements()):
        if size <= against:
            sets = (sets + (sets << width * size)) & kept
    digit_sum = sets % ((1 << width) - 1)
    return min(1.0, 2 * digit_sum / (1 << sizes.total()))


def _head_and_tail(sizes: Counter[int], lead: int) -> tuple[float, bool]:
    """Enumerate the heaviest families, and take the sum of the rest as normal."""
    rest, chances = sizes.copy(), {0: 1.0}
    variance = sum(size * size * count for size, count in sizes.items())
    for _ in range(HEAD_FAMILIES):
        if not rest or len(chances) > HEAD_SUMS or BELL_FAMILIES * max(rest) ** 2 < variance:
            break
        size, after = max(rest), defaultdict[int, float](float)
        for total, chance in chances.items():
            after[total + size] += chance / 2
            after[total - size] += chance / 2
        chances = after
        variance -= size * size
        rest[size] -= 1
        if not rest[size]:
            del rest[size]
    if not rest:
        return sum(chance for total, chance in chances.items() if abs(total) >= lead), True
    spread = sqrt(2 * variance)
    reach = lead - gcd(*rest)  # the continuity correction
    p = sum(chance * erfc((reach - total) / spread) for total, chance in chances.items())
    return min(1.0, p), False


def holm(ps: Sequence[float]) -> list[float]:
    """Adjusted so that the chance of any false lead among all the pairs stays at the level."""
    adjusted, highest = [1.0] * len(ps), 0.0
    for smaller, at in enumerate(sorted(range(len(ps)), key=ps.__getitem__)):
        adjusted[at] = highest = max(highest, min(1.0, (len(ps) - smaller) * ps[at]))
    return adjusted
