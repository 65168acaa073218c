"""Who may be ranked, and in what order."""

from collections.abc import Sequence
from fractions import Fraction

from sqbench_pipeline.leaderboard.figures import unranked_standings
from sqbench_pipeline.leaderboard.standing import Standing
from sqbench_pipeline.leaderboard.tally import Tally, tallies
from sqbench_pipeline.scoring.policies import WeightingPolicy
from sqbench_pipeline.segments import Industry, segment_of
from sqbench_pipeline.store.batches import Batch, batch_named
from sqbench_pipeline.store.store import Store, until_changed

_ORIGINS = ("live", "imported", "graded")


@until_changed
def standings(store: Store, name: str, industry: Industry | None = None) -> list[Standing]:
    """The batch's leaderboard, or one industry's: ranked rows first, and ties share a rank."""
    batch, rows = batch_named(store, name), unranked_standings(store, name)
    counts = tallies(store, tuple(row.evaluation for row in rows))
    weighting = WeightingPolicy.model_validate(batch.weighting_policy)
    scores = {name: score_of(tally, weighting, industry) for name, tally in counts.items()}
    reasons = {row.evaluation: _why_unranked(row, batch, rows) for row in rows}
    contenders = [score for name, score in scores.items() if not reasons[name]]

    def placed(row: Standing) -> Standing:
        if reason := reasons[row.evaluation]:
            return row.model_copy(update={"unranked_because": reason})
        ahead = sum(score > scores[row.evaluation] for score in contenders)
        return row.model_copy(update={"rank": ahead + 1})

    def order(row: Standing) -> tuple[bool, bool, Fraction, str]:
        return row.rank is None, row.kind == "baseline", -scores[row.evaluation], row.model

    return sorted(map(placed, rows), key=order)


def score_of(
    tally: Tally, weighting: WeightingPolicy, industry: Industry | None = None
) -> Fraction:
    """A set that lacks a layer ranks by its plain pass rate."""
    if industry:
        score, plain = tally.industry(industry, weighting), tally.rate(segment_of("L3", industry))
    else:
        score, plain = tally.overall(weighting), tally.rate()
    return (plain or Fraction(0)) if score is None else score


def _why_unranked(row: Standing, batch: Batch, everyone: Sequence[Standing]) -> str | None:
    if row.kind == "baseline":
        return "a scripted baseline, not a model"
    if row.pending:
        return f"{row.pending} of {row.planned} scores pending"
    if not row.complete:
        return f"{row.planned - row.executed} of {row.planned} tasks not run"
    if not batch.rankable:
        return "the task set declares itself too small to rank"
    if not row.source_stable:
        return "its source changed during the run"
    origins = {other.origin for other in everyone if other.kind == "model"}
    if row.origin != (first := min(origins, key=_ORIGINS.index)):
        return f"{row.origin} from elsewhere, beside {first} evaluations"
    if row.scorer_version != batch.scorer_version:
        return (
            f"scored under {row.scorer_version}, and the batch under {batch.scorer_version}; "
            "`sqbench score` brings all under one"
        )
    return None
