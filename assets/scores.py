"""The assets that score trials. They can be rebuilt at any time without calling the model."""

from dataclasses import replace

import dagster as dg
from pydantic import Field

from sqbench_pipeline.assets.evidence import trials
from sqbench_pipeline.assets.metadata import describe_segments
from sqbench_pipeline.assets.origins import follow_files, prepared, with_data
from sqbench_pipeline.assets.partitions import by_segment, selected
from sqbench_pipeline.operations.starting import within_budget
from sqbench_pipeline.project import Project
from sqbench_pipeline.runs.judging import Judging
from sqbench_pipeline.runs.watcher import Watcher
from sqbench_pipeline.scoring.stored import assess_trials
from sqbench_pipeline.store.evaluations import find_evaluation
from sqbench_pipeline.store.store import Store

_GRADING = ("manifest_sha256", "scorer_version")


class ScoringConfig(dg.Config):
    again: bool = Field(default=False, description="Also regrade trials whose score is current.")


@dg.asset(
    deps=[trials],
    partitions_def=by_segment,
    backfill_policy=dg.BackfillPolicy.single_run(),
    group_name="scores",
    kinds={"duckdb"},
)
def scored_results(
    context: dg.AssetExecutionContext,
    config: ScoringConfig,
    sqbench_store: dg.ResourceParam[Store],
    sqbench_models: dg.ResourceParam[Project],
    sqbench_judge: dg.ResourceParam[Judging],
    sqbench_progress: dg.ResourceParam[Watcher],
) -> None:
    """One row is a trial's completion, with each criterion's score, reason and evidence."""
    store, partitions = sqbench_store, selected(context, "segment")
    follow_files(context, store, sqbench_models, with_data(context, store, partitions))
    for name, segments in partitions.items():
        if evaluation := find_evaluation(store, name):
            judge = sqbench_judge
            if not prepared(context):
                order = within_budget(sqbench_models, evaluation.batch, judge.order)
                judge = replace(judge, order=order)
            judge.score(store, evaluation, list(segments), sqbench_progress, again=config.again)
    describe_segments(context, store, partitions, "executed", "graded", under=_GRADING)


@dg.asset(
    deps=[scored_results],
    partitions_def=by_segment,
    backfill_policy=dg.BackfillPolicy.single_run(),
    group_name="scores",
    kinds={"duckdb"},
)
def risk_matrix(
    context: dg.AssetExecutionContext,
    sqbench_store: dg.ResourceParam[Store],
    sqbench_models: dg.ResourceParam[Project],
) -> None:
    """One row is a risk dimension in a segment: its trials triggered, clear and not assessed."""
    store, partitions = sqbench_store, selected(context, "segment")
    follow_files(context, store, sqbench_models, with_data(context, store, partitions))
    for name, segments in partitions.items():
        if evaluation := find_evaluation(store, name):
            assess_trials(store, evaluation, list(segments))
    counts = ("assessed", "with_findings", "passed", "pending")
    describe_segments(context, store, partitions, *counts, under=(*_GRADING, "risk_policy_sha256"))
