"""Operating a project unattended: schedules, what is missing, baselines and alerts. No Dagster."""
