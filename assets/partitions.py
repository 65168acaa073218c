"""The partitions. `model` is dynamic and keyed MODEL@BATCH, so each round is a new partition."""

from collections import defaultdict
from collections.abc import Mapping

import dagster as dg

from sqbench_pipeline.segments import INDUSTRIES, LAYERS, SEGMENTS

MODEL = "model"
by_model = dg.DynamicPartitionsDefinition(name=MODEL)


def _by_model_and(dimension: str, keys: tuple[str, ...]) -> dg.MultiPartitionsDefinition:
    second = dg.StaticPartitionsDefinition(list(keys))
    return dg.MultiPartitionsDefinition({MODEL: by_model, dimension: second})


by_segment = _by_model_and("segment", SEGMENTS)
by_layer = _by_model_and("layer", LAYERS)
by_industry = _by_model_and("industry", INDUSTRIES)

same_model = dg.MultiToSingleDimensionPartitionMapping(MODEL)


def from_segments(dimension: str, feeds: Mapping[str, list[str]]) -> dg.MultiPartitionMapping:
    """Within one model, which of `dimension`'s keys each segment feeds."""
    return dg.MultiPartitionMapping(
        {
            MODEL: dg.DimensionPartitionMapping(MODEL, dg.IdentityPartitionMapping()),
            "segment": dg.DimensionPartitionMapping(dimension, dg.StaticPartitionMapping(feeds)),
        }
    )


def selected(context: dg.AssetExecutionContext, dimension: str) -> dict[str, dict[str, str]]:
    """For each evaluation in the run, its keys of `dimension` with their whole partition keys."""
    found = defaultdict[str, dict[str, str]](dict)
    for key in context.partition_keys:
        assert isinstance(key, dg.MultiPartitionKey)
        parts = key.keys_by_dimension
        found[parts[MODEL]][parts[dimension]] = key
    return found
