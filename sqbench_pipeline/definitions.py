"""Everything that Dagster loads. The CLI, the UI, backfills and schedules execute these assets."""

from os import PathLike

import dagster as dg

from sqbench_pipeline.assets.automation import new_models_sensor, partitions_sensor, schedules
from sqbench_pipeline.assets.checks import integrity
from sqbench_pipeline.assets.columns import with_columns
from sqbench_pipeline.assets.evidence import task_manifest, trials
from sqbench_pipeline.assets.jobs import evaluation_job, sqbench_check
from sqbench_pipeline.assets.rankings import industry_scores, layer_scores, leaderboard
from sqbench_pipeline.assets.scores import risk_matrix, scored_results
from sqbench_pipeline.assets.verdict import gate_verdict
from sqbench_pipeline.assets.versions import versioned
from sqbench_pipeline.launcher.inner import materialize_evaluation
from sqbench_pipeline.operations.schedules import schedules_of
from sqbench_pipeline.operations.versions import asset_versions
from sqbench_pipeline.project import Project
from sqbench_pipeline.resources.judge import JudgeResource
from sqbench_pipeline.resources.progress import ProgressResource
from sqbench_pipeline.resources.project import ModelsResource, StoreResource, project_root

ASSETS = (
    task_manifest,
    trials,
    scored_results,
    risk_matrix,
    layer_scores,
    industry_scores,
    leaderboard,
    gate_verdict,
)


def sqbench_definitions(root: str | PathLike[str] | None = None) -> dg.Definitions:
    """For the project in `root`, to merge into your own. Default: $SQBENCH_PROJECT, or here."""
    folder = project_root(root)
    project = Project(folder)
    versions, declared = asset_versions(project), schedules_of(project)
    return dg.Definitions(
        assets=[with_columns(versioned(asset, versions)) for asset in ASSETS],
        asset_checks=[integrity],
        jobs=[evaluation_job(materialize_evaluation), sqbench_check],
        schedules=[each for name in declared for each in schedules(folder, name, declared[name])],
        sensors=[partitions_sensor(folder), *(new_models_sensor(folder, n) for n in declared)],
        resources={
            "sqbench_store": StoreResource(root=str(folder)),
            "sqbench_models": ModelsResource(root=str(folder)),
            "sqbench_judge": JudgeResource(root=str(folder)),
            "sqbench_progress": ProgressResource(),
        },
    )


@dg.definitions
def defs() -> dg.Definitions:
    """Steps share the store and the loaded tasks, so one process is the quickest executor."""
    return dg.Definitions.merge(
        sqbench_definitions(), dg.Definitions(executor=dg.in_process_executor)
    )
