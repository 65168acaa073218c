"""The assets that turn scores into rates by layer and industry, and into ranks."""

import dagster as dg

from sqbench_pipeline.assets.metadata import board_page, figures
from sqbench_pipeline.assets.origins import (
    NO_DATA,
    follow_files,
    prepared,
    refresh_reports,
    with_data,
)
from sqbench_pipeline.assets.partitions import (
    by_industry,
    by_layer,
    by_model,
    from_segments,
    keys_of,
    same_model,
    selected,
)
from sqbench_pipeline.assets.scores import risk_matrix
from sqbench_pipeline.leaderboard.ranking import standings
from sqbench_pipeline.leaderboard.stored import save_industries, save_layers, save_leaderboard
from sqbench_pipeline.names import model_and_batch
from sqbench_pipeline.project import Project
from sqbench_pipeline.segments import INDUSTRIES, SEGMENTS
from sqbench_pipeline.store.database import Row
from sqbench_pipeline.store.store import Store

_LAYER_OF = {segment: [segment[:2]] for segment in SEGMENTS}
_INDUSTRIES_OF: dict[str, list[str]] = {
    segment: [segment[3:]] if segment[3:] else [*INDUSTRIES] for segment in SEGMENTS
}


@dg.asset(
    deps=[dg.AssetDep(risk_matrix, partition_mapping=from_segments("layer", _LAYER_OF))],
    partitions_def=by_layer,
    backfill_policy=dg.BackfillPolicy.single_run(),
    group_name="rankings",
    kinds={"duckdb"},
)
def layer_scores(context: dg.AssetExecutionContext, sqbench_store: dg.ResourceParam[Store]) -> None:
    """One row is an evaluation's pass@1 in one layer, over every task planned there."""
    partitions = _with_data(context, sqbench_store, "layer")
    _describe(context, partitions, "layer", save_layers(sqbench_store, partitions))


@dg.asset(
    deps=[dg.AssetDep(risk_matrix, partition_mapping=from_segments("industry", _INDUSTRIES_OF))],
    partitions_def=by_industry,
    backfill_policy=dg.BackfillPolicy.single_run(),
    group_name="rankings",
    kinds={"duckdb"},
)
def industry_scores(
    context: dg.AssetExecutionContext,
    sqbench_store: dg.ResourceParam[Store],
    sqbench_models: dg.ResourceParam[Project],
) -> None:
    """One row is an evaluation's score for one industry: L1, L2 and that industry's L3."""
    partitions = _with_data(context, sqbench_store, "industry")
    follow_files(context, sqbench_store, sqbench_models, partitions)
    _describe(context, partitions, "industry", save_industries(sqbench_store, partitions))


def _with_data(
    context: dg.AssetExecutionContext, store: Store, dimension: str
) -> dict[str, dict[str, str]]:
    partitions = selected(context, dimension)
    known = {name: partitions.pop(name) for name in with_data(context, store, list(partitions))}
    for key in (key for keys in partitions.values() for key in keys.values()):
        context.add_asset_metadata({"no_data": NO_DATA}, partition_key=key)
    return known


def _describe(
    context: dg.AssetExecutionContext,
    partitions: dict[str, dict[str, str]],
    dimension: str,
    rows: list[Row],
) -> None:
    for row in rows:
        key = partitions[row.pop("evaluation")][row.pop(dimension)]
        context.add_asset_metadata(row, partition_key=key)


@dg.asset(
    deps=[dg.AssetDep(a, partition_mapping=same_model) for a in (layer_scores, industry_scores)],
    partitions_def=by_model,
    backfill_policy=dg.BackfillPolicy.single_run(),
    group_name="rankings",
    kinds={"duckdb"},
)
def leaderboard(
    context: dg.AssetExecutionContext,
    sqbench_store: dg.ResourceParam[Store],
    sqbench_models: dg.ResourceParam[Project],
) -> None:
    """One row is an evaluation's standing in its batch. An incomplete one has no rank."""
    store, keys = sqbench_store, keys_of(context)
    names = set(with_data(context, store, keys))
    follow_files(context, store, sqbench_models, names)
    for name in set(keys) - names:
        context.add_asset_metadata({"no_data": NO_DATA}, partition_key=name)
    for batch in sorted({model_and_batch(name)[1] for name in names}):
        board = standings(store, batch)
        save_leaderboard(store, board)
        page = {"leaderboard": board_page(board)}
        for row in (row for row in board if row.evaluation in names):
            context.add_asset_metadata(page | figures(row), partition_key=row.evaluation)
    if not prepared(context):
        refresh_reports(context, store, names)
