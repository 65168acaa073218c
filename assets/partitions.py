"""The partitions. `model` is dynamic and keyed MODEL@BATCH, so each round is a new partition."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import dagster as dg

from sqbench_pipeline.segments import INDUSTRIES, LAYERS, SEGMENTS

MODEL = "model"
# The name under which an instance keeps the keys, which may be shared with other projects.
EVALUATIONS = "sqbench_model"
by_model = dg.DynamicPartitionsDefinition(name=EVALUATIONS)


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


def keys_of(context: dg.AssetExecutionContext | dg.OpExecutionContext) -> Sequence[str]:
    """Dagster takes a reversed range for an empty one, and would call doing nothing a success."""
    if not (keys := context.partition_keys):
        raise dg.Failure("This range covers no partition. Are its ends the wrong way round?")
    return keys


def selected(context: dg.AssetExecutionContext, dimension: str) -> dict[str, dict[str, str]]:
    """For each evaluation in the run, its keys of `dimension` with their whole partition keys."""
    found = defaultdict[str, dict[str, str]](dict)
    for key in keys_of(context):
        assert isinstance(key, dg.MultiPartitionKey)
        parts = key.keys_by_dimension
        found[parts[MODEL]][parts[dimension]] = key
    return found
