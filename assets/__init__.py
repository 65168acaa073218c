"""The Dagster graph: partitions, thin assets and their checks."""
