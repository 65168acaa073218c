"""The Dagster graph: partitions, thin assets and their checks."""

import warnings

import dagster as dg

# Backfill policies, partition mappings and partitioned checks are not yet stable in Dagster. Its
# version is bounded and they are tested, so its warnings would only be noise to a user.
for _stage in (dg.BetaWarning, dg.PreviewWarning):
    warnings.filterwarnings(
        "ignore", r".*(backfill_policy|PartitionMapping|AssetCheckSpec)", _stage
    )
# The gate is backfilled one key at a time, and the CLI runs it in one job with the leaderboard.
warnings.filterwarnings(
    "ignore", r"Asset job \w+ materializes assets with varying BackfillPolicies"
)
