"""What the assets work on, as Dagster resources."""
