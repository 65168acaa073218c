"""The statistics of a stored batch."""

from contextlib import suppress
from dataclasses import dataclass, replace

from pydantic import TypeAdapter, ValidationError

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.leaderboard.ranking import standings
from sqbench_pipeline.leaderboard.standing import Standing
from sqbench_pipeline.leaderboard.tally import tallies
from sqbench_pipeline.scoring.policies import WeightingPolicy
from sqbench_pipeline.segments import INDUSTRIES, LAYERS, Industry, Layer
from sqbench_pipeline.statistics.intervals import Estimator, Interval
from sqbench_pipeline.statistics.layout import FAILED, PLAIN, UNSETTLED, Layout, Outcomes, Scale
from sqbench_pipeline.statistics.paired import Pair, RankRange, compare_all, rank_ranges
from sqbench_pipeline.store.batches import batch_named
from sqbench_pipeline.store.scope import Scope
from sqbench_pipeline.store.store import Store, until_changed

_MANIFEST = "FROM task_manifest WHERE batch = $1 ORDER BY position"
# Positions count from 1. Setting bits spares sorting a million rows.
_BITS = "(bitstring_agg(position, 1, {tasks:d}) FILTER ({where}))::VARCHAR"


@dataclass(frozen=True)
class Uncertainty:
    """95% intervals, named as in a Standing. All are None until the evaluation is complete.

    `score` is on what this board ranks by. Only a ranked model has a `rank_range`.
    """

    score: Interval | None
    pass_rate: Interval | None
    pass_at_1: dict[Layer, Interval | None]
    weighted_pass_at_1: Interval | None
    industry: dict[Industry, Interval | None]
    rank_range: RankRange | None


@dataclass(frozen=True)
class BoardStatistics:
    """`of` is keyed by MODEL@BATCH. `pairs` are in board order, so the first is the top two."""

    of: dict[str, Uncertainty]
    pairs: list[Pair]


Board = tuple[list[Standing], BoardStatistics]


def board_with_statistics(
    store: Store, batch: str | None, industry: Industry | None = None
) -> Board:
    """Both from one moment, to be shown. With no name, the batch that ran last."""
    with store.snapshot():
        name = batch_named(store, batch).batch
        if text := store.db.kept.texts.get(key := f"board {name} {industry}"):
            with suppress(ValidationError):
                return TypeAdapter(Board).validate_json(text)
        if industry and not (
            industry in INDUSTRIES and layout_of(store, name).has(f"L3-{industry}")
        ):
            raise InputError(f"batch {name!r} has no {industry} task")
        board = _board(store, name, industry), board_statistics(store, name, industry)
        if store.db.is_large:
            store.db.kept.texts[key] = TypeAdapter(Board).dump_json(board).decode()
        return board


@until_changed
def board_statistics(store: Store, batch: str, industry: Industry | None = None) -> BoardStatistics:
    """For the batch's leaderboard, or one industry's. Only ranked models get a verdict."""
    if not (board := _board(store, batch, industry)):
        return BoardStatistics({}, [])
    layout, policy = layout_of(store, batch), weighting_of(store, batch)
    if industry and not layout.has(f"L3-{industry}"):
        scale = None
    else:
        scale = layout.ranking(policy.industry if industry else policy.overall, industry)
    outcomes = outcomes_in(store, batch)
    everyone = [
        replace(outcomes[row.evaluation], no_verdict_because=row.unranked_because) for row in board
    ]
    pairs = compare_all(layout, scale, everyone) if scale and len(board) > 1 else []
    ranges = rank_ranges([row.evaluation for row in board if row.rank and scale], pairs)

    def uncertainty(name: str, complete: bool) -> Uncertainty:
        def on(scale: Scale | None) -> Interval | None:
            return _estimator(store, batch, name).interval(scale) if scale and complete else None

        return Uncertainty(
            score=on(scale),
            pass_rate=on(PLAIN),
            pass_at_1={n: on({n: PLAIN[""]} if layout.has(n) else None) for n in LAYERS},
            weighted_pass_at_1=on(layout.weighted(policy.overall)),
            industry={n: on(layout.weighted(policy.industry, n)) for n in INDUSTRIES},
            rank_range=ranges.get(name),
        )

    of = {row.evaluation: uncertainty(row.evaluation, row.complete) for row in board}
    return BoardStatistics(of, pairs)


def _board(store: Store, batch: str, industry: Industry | None) -> list[Standing]:
    """Asked for as a run asks, so that the copy that the store remembers serves both."""
    return standings(store, batch, industry) if industry else standings(store, batch)


@until_changed
def layout_of(store: Store, batch: str) -> Layout:
    tasks = store.column(f"SELECT (segment, family) {_MANIFEST}", batch)
    return Layout([segment for segment, _ in tasks], [family for _, family in tasks])


def weighting_of(store: Store, batch: str) -> WeightingPolicy:
    return WeightingPolicy.model_validate(batch_named(store, batch).weighting_policy)


@until_changed
def outcomes_in(store: Store, batch: str) -> dict[str, Outcomes]:
    return outcomes_of(Scope.of_batch(store, batch))


def outcomes_of(scope: Scope) -> dict[str, Outcomes]:
    counts = tallies(scope.store, tuple(scope.evaluations))
    most = max((tally.count("planned") for tally in counts.values()), default=1)
    columns = ", ".join(_BITS.format(tasks=most, where=w) for w in ("passed", "passed IS NULL"))
    sql = f"SELECT (evaluation, {columns}) FROM results GROUP BY evaluation"
    outcomes = {}
    for name, passed, unsettled in scope.column(sql):
        marks = passed or FAILED * most
        if unsettled:
            both = zip(marks, unsettled, strict=True)
            marks = "".join(UNSETTLED if bit == "1" else mark for mark, bit in both)
        outcomes[name] = Outcomes(name, marks[: counts[name].count("planned")])
    return outcomes


@until_changed
def _estimator(store: Store, batch: str, evaluation: str) -> Estimator:
    return Estimator(layout_of(store, batch), outcomes_in(store, batch)[evaluation])
