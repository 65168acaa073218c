"""Everything that the overview and the model pages say, read from one snapshot of the store."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime

from sqbench_pipeline.leaderboard.figures import risk_counts
from sqbench_pipeline.leaderboard.ranking import standings
from sqbench_pipeline.leaderboard.standing import Standing
from sqbench_pipeline.leaderboard.tally import Tally, tallies
from sqbench_pipeline.report.verdicts import Verdict, latest_verdicts
from sqbench_pipeline.scoring.policies import RiskPolicy, WeightingPolicy
from sqbench_pipeline.segments import INDUSTRIES, Industry
from sqbench_pipeline.statistics.stored import (
    BoardStatistics,
    board_statistics,
    layout_of,
    weighting_of,
)
from sqbench_pipeline.store.batches import Batch
from sqbench_pipeline.store.database import Row
from sqbench_pipeline.store.evaluations import Evaluation, evaluations_in
from sqbench_pipeline.store.scope import Scope
from sqbench_pipeline.store.store import Store

# `marks` has a letter a task: Passed, Risk found, Half done, Failed, Ended early, Waiting, Not run.
_BY_EVALUATION = """
    SELECT evaluation,
        string_agg(CASE
            WHEN passed THEN 'P' WHEN pending THEN 'W' WHEN trial_id IS NULL THEN 'N'
            WHEN len(triggered) > 0 THEN 'R' WHEN status <> 'completed' THEN 'E'
            WHEN completion > 0 THEN 'H' ELSE 'F' END, '' ORDER BY position) AS marks,
        to_json(list((position - 1, triggered) ORDER BY position)
            FILTER (len(triggered) > 0))::VARCHAR AS findings,
        quantile_disc(duration_ms, [0.5, 0.95]) AS durations_ms,
        histogram(category) AS planned_by_category,
        histogram(category) FILTER (passed) AS passed_by_category
    FROM results GROUP BY evaluation"""


@dataclass(frozen=True)
class Board:
    rows: list[Standing]
    statistics: BoardStatistics
    industry: Industry | None = None

    @property
    def ranked(self) -> list[Standing]:
        return [row for row in self.rows if row.rank]


@dataclass(frozen=True)
class Facts:
    """The dicts are keyed by MODEL@BATCH. `numbers` is each one's place on the overall board."""

    batch: Batch
    public: bool
    built_at: datetime
    overall: Board
    industries: list[Board]
    weighting: WeightingPolicy
    risk_policy: RiskPolicy
    numbers: dict[str, int]
    evaluations: dict[str, Evaluation]
    tallies: dict[str, Tally]
    trials: dict[str, Row]
    risks: dict[tuple[str, str], Row]
    verdicts: dict[str, Verdict]

    @property
    def rows(self) -> list[Standing]:
        return self.overall.rows

    @property
    def categories(self) -> Counter[str]:
        """How many tasks each has."""
        return Counter(self.trials[self.rows[0].evaluation]["planned_by_category"])


def gather(store: Store, batch: Batch, just_gated: Collection[str], *, public: bool) -> Facts:
    name, scope = batch.batch, Scope.of_batch(store, batch.batch)
    rows, evaluations = standings(store, name), evaluations_in(store, name)
    return Facts(
        batch=batch,
        public=public,
        built_at=datetime.now(UTC),
        overall=Board(rows, board_statistics(store, name)),
        industries=[
            Board(standings(store, name, one), board_statistics(store, name, one), one)
            for one in INDUSTRIES
            if layout_of(store, name).has(f"L3-{one}")
        ],
        weighting=weighting_of(store, name),
        risk_policy=RiskPolicy.model_validate(batch.risk_policy),
        numbers={row.evaluation: number for number, row in enumerate(rows)},
        evaluations={each.evaluation: each for each in evaluations},
        tallies=tallies(store, tuple(each.evaluation for each in evaluations)),
        trials={row["evaluation"]: row for row in scope.rows(_BY_EVALUATION)},
        risks=risk_counts(store, name),
        verdicts=latest_verdicts(store, name, just_gated, public=public),
    )
