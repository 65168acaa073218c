"""Everything that Dagster loads. The CLI, the UI and backfills all execute these assets."""

import dagster as dg

from sqbench_pipeline.assets.checks import integrity
from sqbench_pipeline.assets.evidence import task_manifest, trials
from sqbench_pipeline.assets.rankings import industry_scores, layer_scores, leaderboard
from sqbench_pipeline.assets.scores import risk_matrix, scored_results
from sqbench_pipeline.assets.verdict import gate_verdict
from sqbench_pipeline.resources.judge import JudgeResource
from sqbench_pipeline.resources.progress import ProgressResource
from sqbench_pipeline.resources.project import ModelsResource, StoreResource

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

defs = dg.Definitions(
    assets=ASSETS,
    asset_checks=[integrity],
    resources={
        "store": StoreResource(),
        "models": ModelsResource(),
        "judge": JudgeResource(),
        "progress": ProgressResource(),
    },
    executor=dg.in_process_executor,
)
