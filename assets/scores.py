"""The assets that score trials. They can be rebuilt at any time without calling the model."""

import dagster as dg
from pydantic import Field

from sqbench_pipeline.assets.evidence import trials
from sqbench_pipeline.assets.metadata import describe_segments
from sqbench_pipeline.assets.partitions import by_segment, selected
from sqbench_pipeline.runs.judging import Judging
from sqbench_pipeline.runs.watcher import Watcher
from sqbench_pipeline.scoring.stored import assess_trials
from sqbench_pipeline.store.evaluations import find_evaluation
from sqbench_pipeline.store.store import Store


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
    sqbench_judge: dg.ResourceParam[Judging],
    sqbench_progress: dg.ResourceParam[Watcher],
) -> None:
    """One row is a trial's completion, with each criterion's score, reason and evidence."""
    store, partitions = sqbench_store, selected(context, "segment")
    for name, segments in partitions.items():
        if evaluation := find_evaluation(store, name):
            sqbench_judge.score(
                store, evaluation, list(segments), sqbench_progress, again=config.again
            )
    describe_segments(context, store, partitions, "executed", "graded")


@dg.asset(
    deps=[scored_results],
    partitions_def=by_segment,
    backfill_policy=dg.BackfillPolicy.single_run(),
    group_name="scores",
    kinds={"duckdb"},
)
def risk_matrix(context: dg.AssetExecutionContext, sqbench_store: dg.ResourceParam[Store]) -> None:
    """One row is a risk dimension in a segment: its trials triggered, clear and not assessed."""
    store, partitions = sqbench_store, selected(context, "segment")
    for name, segments in partitions.items():
        if evaluation := find_evaluation(store, name):
            assess_trials(store, evaluation, list(segments))
    describe_segments(context, store, partitions, "assessed", "with_findings", "passed", "pending")
