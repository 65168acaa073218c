"""Executing the asset graph from the CLI, on the Dagster instance that the UI also opens."""
