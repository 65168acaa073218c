"""The plain inputs of every statistic: how a set's tasks are grouped, and who passed which."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, chain, repeat

from sqbench_pipeline.scoring.policies import Weights
from sqbench_pipeline.segments import LAYERS, Industry, segment_of

PASSED, FAILED, UNSETTLED = "1", "0", "?"

# A score is a weighted sum of pass rates, each over a scope: a segment, a layer, or "" for all.
Scale = Mapping[str, Fraction]
PLAIN: Scale = {"": Fraction(1)}


@dataclass(frozen=True)
class Outcomes:
    """`marks` has one character a task: PASSED, FAILED, or UNSETTLED if not run or pending."""

    name: str
    marks: str
    no_verdict_because: str | None = None

    @cached_property
    def bits(self) -> int:
        """The passes as one number, so that comparing 22,000 tasks is one operation."""
        return int(self.marks.replace(UNSETTLED, FAILED) or "0", 2)


class Stratum:
    """The tasks in one scope. `alone` masks those with no family; the rest go by family."""

    def __init__(self, size: int, alone: int, positions: Mapping[str, Sequence[int]]) -> None:
        self.size, self.alone = size, alone
        self.families = {family: at for at, family in enumerate(positions)}
        self.family_sizes = [len(members) for members in positions.values()]
        self._positions = list(chain.from_iterable(positions.values()))
        self._ends = list(accumulate(self.family_sizes, initial=0))
        self._passes: dict[str, list[int]] = {}

    def family_passes(self, outcomes: Outcomes) -> list[int]:
        """In the order of `families`."""
        if (marks := outcomes.marks) not in self._passes:
            grouped = "".join([marks[at] for at in self._positions])
            counts = map(grouped.count, repeat(PASSED), self._ends, self._ends[1:])
            self._passes[marks] = list(counts)
        return self._passes[marks]


class Layout:
    """Each task's segment and family, in the order of the marks. No family: a family of one."""

    def __init__(self, segments: Sequence[str], families: Sequence[str | None]) -> None:
        self._segments, self._families = segments, families
        self._present = set(segments)
        self._strata: dict[str, Stratum] = {}
        self._shared: dict[tuple[str, str], list[tuple[int, int]]] = {}

    def has(self, scope: str) -> bool:
        return any(segment.startswith(scope) for segment in self._present)

    def stratum(self, scope: str) -> Stratum:
        if scope not in self._strata:
            inside = {name: "01"[name.startswith(scope)] for name in self._present}
            alone = list(map(inside.__getitem__, self._segments))
            size, families = alone.count("1"), defaultdict(list)
            for at, family in enumerate(self._families if any(self._families) else ()):
                if family and alone[at] == "1":
                    families[family].append(at)
                    alone[at] = "0"
            self._strata[scope] = Stratum(size, int("".join(alone), 2), families)
        return self._strata[scope]

    def shared(self, scope: str, other: str) -> list[tuple[int, int]]:
        """Each family with tasks in both scopes, as its place in each stratum's `families`."""
        if (scope, other) not in self._shared:
            ours, theirs = self.stratum(scope).families, self.stratum(other).families
            self._shared[scope, other] = [(at, theirs[f]) for f, at in ours.items() if f in theirs]
        return self._shared[scope, other]

    def weighted(self, weights: Weights, industry: Industry | None = None) -> Scale | None:
        """The overall score's scale, or an industry's. None if a layer that counts is empty."""
        scale = {
            segment_of(layer, industry if layer == "L3" else None): Fraction(weight)
            for layer in LAYERS
            if (weight := getattr(weights, layer))
        }
        return scale if all(map(self.has, scale)) else None

    def ranking(self, weights: Weights, industry: Industry | None = None) -> Scale:
        """What the leaderboard ranks by: the plain pass rate where a layer is missing."""
        plain = {segment_of("L3", industry): Fraction(1)} if industry else PLAIN
        return self.weighted(weights, industry) or plain
