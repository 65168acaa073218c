"""Counts over the planned tasks, from which every rate is made."""

from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction

from sqbench_pipeline.scoring.formulas import weighted
from sqbench_pipeline.scoring.policies import WeightingPolicy
from sqbench_pipeline.segments import LAYERS, Industry, Layer, segment_of
from sqbench_pipeline.store.database import Row
from sqbench_pipeline.store.scope import Scope
from sqbench_pipeline.store.store import Store, until_changed


@dataclass(frozen=True)
class Tally:
    """One evaluation's counts by segment. A scope is a segment, a layer, or "" for all."""

    segments: list[Row]

    def count(self, what: str, scope: str = "") -> int:
        return sum(row[what] for row in self.segments if row["segment"].startswith(scope))

    @property
    def complete(self) -> bool:
        return self.count("executed") == self.count("planned") and not self.count("pending")

    def rate(self, scope: str = "") -> Fraction | None:
        """Passes over planned tasks, run or not. None if the scope has no tasks."""
        planned = self.count("planned", scope)
        return Fraction(self.count("passed", scope), planned) if planned else None

    def overall(self, policy: WeightingPolicy) -> Fraction | None:
        return weighted(self._layers(), policy.overall)

    def industry(self, industry: Industry, policy: WeightingPolicy) -> Fraction | None:
        rates = self._layers()
        rates["L3"] = self.rate(segment_of("L3", industry))
        return weighted(rates, policy.industry)

    def _layers(self) -> dict[Layer, Fraction | None]:
        return {layer: self.rate(layer) for layer in LAYERS}


@until_changed
def tallies(store: Store, evaluations: tuple[str, ...]) -> dict[str, Tally]:
    """An evaluation that the store does not know has an empty tally."""
    rows = Scope(store, evaluations).rows(
        """SELECT evaluation, segment, count(*) AS planned, count(trial_id) AS executed,
            count(completion) AS graded, count(*) FILTER (passed) AS passed,
            count(*) FILTER (pending) AS pending, count(*) FILTER (status = 'error') AS errors,
            count(*) FILTER (len(assessed) > 0) AS assessed,
            count(*) FILTER (len(triggered) > 0) AS with_findings, count(reused_from) AS reused
        FROM results GROUP BY ALL""",
    )
    grouped = defaultdict(list)
    for row in rows:
        grouped[row["evaluation"]].append(row)
    return {name: Tally(grouped[name]) for name in evaluations}
