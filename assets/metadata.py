"""What the model × segment assets tell Dagster about each partition."""

import dagster as dg

from sqbench_pipeline.leaderboard.tally import tallies
from sqbench_pipeline.store.store import Store


def describe_segments(
    context: dg.AssetExecutionContext,
    store: Store,
    partitions: dict[str, dict[str, str]],
    *counts: str,
) -> None:
    for name, tally in tallies(store, tuple(partitions)).items():
        for segment, key in partitions[name].items():
            metadata = {what: tally.count(what, segment) for what in counts}
            context.add_asset_metadata(metadata, partition_key=key)
