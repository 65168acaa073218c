"""The assets that pin a task set and gather the trials. Only `trials` calls the model."""

import dagster as dg
from pydantic import Field

from sqbench_pipeline.assets.metadata import describe_segments
from sqbench_pipeline.assets.partitions import by_segment, selected
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.names import default_batch, model_and_batch
from sqbench_pipeline.project import Project
from sqbench_pipeline.runs.conditions import current_task_set, pin_batch
from sqbench_pipeline.runs.order import Order
from sqbench_pipeline.runs.running import run_trials
from sqbench_pipeline.runs.watcher import Watcher
from sqbench_pipeline.store.batches import Batch, all_batches, find_batch
from sqbench_pipeline.store.evaluations import find_evaluation
from sqbench_pipeline.store.store import Store


class ManifestConfig(dg.Config):
    task_set: str | None = Field(default=None, description="Default: the batch's own task set.")
    batch: str | None = Field(default=None, description="Default: the set's name, or the latest.")
    seed: int | None = Field(default=None, description="For a generated set's private variant.")


@dg.asset(group_name="evidence", kinds={"duckdb"})
def task_manifest(
    config: ManifestConfig, store: dg.ResourceParam[Store], models: dg.ResourceParam[Project]
) -> dg.MaterializeResult[None]:
    """One row is a task of a batch, with the hashes of what the model sees and how it is graded."""
    name = config.batch
    if name is None and config.task_set is None:
        name = next((batch.batch for batch in all_batches(store)), None)
    batch = _pin(store, models, name, config.task_set, config.seed)
    return dg.MaterializeResult(
        metadata=batch.model_dump(include={"batch", "task_set", "manifest_sha256"})
    )


def _pin(
    store: Store, project: Project, name: str | None, source: str | None, seed: int | None
) -> Batch:
    if source is None and name and (before := find_batch(store, name)):
        return pin_batch(store, project, name, current_task_set(store, project, before))
    if not (source := source or project.settings.task_set or name):
        raise InputError(
            "name a `task_set`, here or in the run's configuration", file="sqbench.yaml"
        )
    task_set = project.task_set(source, seed)
    return pin_batch(store, project, name or default_batch(task_set.name), task_set)


class TrialsConfig(dg.Config, Order):
    evaluations: list[str] = Field(
        default=[], description="If given, nothing is sent for any other key in the run's range."
    )


@dg.asset(
    deps=[task_manifest],
    partitions_def=by_segment,
    backfill_policy=dg.BackfillPolicy.single_run(),
    group_name="evidence",
    kinds={"duckdb"},
)
def trials(
    context: dg.AssetExecutionContext,
    config: TrialsConfig,
    store: dg.ResourceParam[Store],
    models: dg.ResourceParam[Project],
    progress: dg.ResourceParam[Watcher],
) -> None:
    """One row is one task attempted once by one model. Only the missing ones are run."""
    partitions, wanted = selected(context, "segment"), {}
    for name, segments in partitions.items():
        known = find_evaluation(store, name)
        if name in (config.evaluations or [name]) and (known is None or known.origin == "live"):
            wanted[name] = list(segments)
            if not find_batch(store, batch := model_and_batch(name)[1]):
                _pin(store, models, batch, None, None)
    run_trials(store, models, wanted, config, progress)
    describe_segments(context, store, partitions, "planned", "executed", "errors")
