"""Saving the aggregate tables that users query. Commands count afresh and never read these."""

from collections.abc import Collection, Mapping, Sequence

from sqbench_pipeline.leaderboard.standing import Standing
from sqbench_pipeline.leaderboard.tally import Tally, tallies
from sqbench_pipeline.names import model_and_batch
from sqbench_pipeline.scoring.formulas import as_float
from sqbench_pipeline.scoring.policies import WeightingPolicy
from sqbench_pipeline.segments import INDUSTRIES, segment_of
from sqbench_pipeline.store.batches import batch_named
from sqbench_pipeline.store.database import Row
from sqbench_pipeline.store.store import Store


def save_layers(store: Store, wanted: Mapping[str, Collection[str]]) -> list[Row]:
    """`wanted` gives each evaluation's layers."""
    rows = [
        {"evaluation": name, "layer": layer, "pass_at_1": as_float(tally.rate(layer))}
        | _counts(tally, layer)
        for name, tally in tallies(store, tuple(wanted)).items()
        for layer in wanted[name]
    ]
    _save(store, "layer_scores", "layer", rows)
    return rows


def save_industries(store: Store, wanted: Mapping[str, Collection[str]]) -> list[Row]:
    """`wanted` gives each evaluation's industries."""
    rows = []
    for name, tally in tallies(store, tuple(wanted)).items():
        batch = batch_named(store, model_and_batch(name)[1])
        weighting = WeightingPolicy.model_validate(batch.weighting_policy)
        for industry in (industry for industry in INDUSTRIES if industry in wanted[name]):
            score = as_float(tally.industry(industry, weighting))
            counts = _counts(tally, segment_of("L3", industry))
            rows.append({"evaluation": name, "industry": industry, "score": score} | counts)
    _save(store, "industry_scores", "industry", rows)
    return rows


def save_leaderboard(store: Store, board: Sequence[Standing]) -> None:
    _save(store, "leaderboard", "batch", [row.model_dump(mode="json") for row in board])


def _save(store: Store, table: str, key: str, rows: Sequence[Row]) -> None:
    """Replace the rows that have these evaluations and values of `key`."""
    pairs = [f"{row['evaluation']}|{row[key]}" for row in rows]
    store.db.save_output(table, rows, f"(evaluation || '|' || {key}) IN $1", pairs)


def _counts(tally: Tally, scope: str) -> Row:
    return {what: tally.count(what, scope) for what in ("planned", "passed")}
