"""The assets that pin a task set and gather the trials. Only `trials` calls the model."""

from collections.abc import Mapping, Sequence

import dagster as dg
from dagster._core.definitions.data_version import DEFAULT_DATA_VERSION
from pydantic import Field

from sqbench_pipeline.assets.metadata import describe_segments
from sqbench_pipeline.assets.origins import from_cli, prepared, raise_alert
from sqbench_pipeline.assets.partitions import EVALUATIONS, by_segment, selected
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.names import default_batch
from sqbench_pipeline.operations.starting import run_unchecked, task_set_for
from sqbench_pipeline.project import Project
from sqbench_pipeline.runs.batch_tasks import current_task_set
from sqbench_pipeline.runs.conditions import pin_batch
from sqbench_pipeline.runs.order import Order
from sqbench_pipeline.runs.running import run_trials
from sqbench_pipeline.runs.watcher import Watcher
from sqbench_pipeline.store.batches import all_batches
from sqbench_pipeline.store.evaluations import find_evaluation
from sqbench_pipeline.store.store import Store
from sqbench_pipeline.wording import some

_BACKFILL = "dagster/backfill"


class ManifestConfig(dg.Config):
    task_set: str | None = Field(default=None, description="Default: the batch's own task set.")
    batch: str | None = Field(default=None, description="Default: the set's name, or the latest.")
    seed: int | None = Field(default=None, description="For a generated set's private variant.")


@dg.asset(group_name="evidence", kinds={"duckdb"})
def task_manifest(
    context: dg.AssetExecutionContext,
    config: ManifestConfig,
    sqbench_store: dg.ResourceParam[Store],
    sqbench_models: dg.ResourceParam[Project],
) -> dg.MaterializeResult[None]:
    """One row is a task of a batch, with the hashes of what the model sees and how it is graded."""
    store, project = sqbench_store, sqbench_models
    if config.batch is None and config.task_set is None and (batches := all_batches(store)):
        batch = batches[0]
        try:
            batch = pin_batch(store, project, batch.batch, current_task_set(store, project, batch))
        except InputError as error:  # this may be the first step of a backfill of another batch
            context.log.warning(f"Batch {batch.batch} stays as it was pinned. {error}")
    else:
        tasks = task_set_for(store, project, config.batch, config.task_set, config.seed)
        batch = pin_batch(store, project, config.batch or default_batch(tasks.name), tasks)
    return dg.MaterializeResult(
        metadata=batch.model_dump(include={"batch", "task_set", "manifest_sha256"}),
        # What a model sees cannot change under its answers, so no manifest makes `trials` stale.
        data_version=DEFAULT_DATA_VERSION,
    )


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
    sqbench_store: dg.ResourceParam[Store],
    sqbench_models: dg.ResourceParam[Project],
    sqbench_progress: dg.ResourceParam[Watcher],
) -> None:
    """One row is one task attempted once by one model. Only the missing ones are run."""
    store, project, partitions = sqbench_store, sqbench_models, selected(context, "segment")
    # A backfill makes its ranges of the keys that were picked. A typed range has no such record.
    if len(partitions) > 1 and not (config.evaluations or _BACKFILL in context.run.tags):
        raise dg.Failure(
            f"This range covers {some(partitions)}, and each would be paid for. Name the ones "
            "that you mean in the `evaluations` setting of `trials`, or launch a backfill."
        )
    wanted = {
        name: list(segments)
        for name, segments in partitions.items()
        if name in (config.evaluations or [name]) and _is_live(store, name)
    }
    if prepared(context):
        stopped = run_trials(store, project, wanted, config, sqbench_progress)
    else:
        wanted = wanted if config.evaluations else _picked(context, store, wanted)
        stopped = run_unchecked(store, project, wanted, config, sqbench_progress)
    if not from_cli(context):
        _report(context, project, wanted, stopped)
    describe_segments(context, store, partitions, "planned", "executed", "errors")


def _is_live(store: Store, name: str) -> bool:
    known = find_evaluation(store, name)
    return known is None or known.origin == "live"


def _picked(
    context: dg.AssetExecutionContext, store: Store, wanted: dict[str, list[str]]
) -> dict[str, list[str]]:
    """With `task_manifest` in a backfill, the UI offers no choice of partitions and takes all.

    That must not pay for a new model in every batch that there has ever been.
    """
    backfill = context.instance.get_backfill(context.run.tags.get(_BACKFILL, ""))
    if backfill is None or task_manifest.key not in (backfill.asset_selection or ()):
        return wanted
    keys = context.instance.get_dynamic_partitions(EVALUATIONS)
    if len({key.partition("@")[2] for key in keys}) == 1:
        return wanted
    begun = {name: segments for name, segments in wanted.items() if find_evaluation(store, name)}
    if wanted and not begun:
        raise dg.Failure(
            "A backfill of every partition of several batches starts no new evaluation. To pick "
            f"{some(wanted)}, open `trials`, then Lineage, Downstream and Materialize all."
        )
    return begun


def _report(
    context: dg.AssetExecutionContext,
    project: Project,
    wanted: Mapping[str, Sequence[str]],
    stopped: Mapping[str, str],
) -> None:
    """While any evaluation in the run went well, the others are left to fail at their gates."""
    if "interrupted" in stopped.values():
        raise dg.DagsterExecutionInterruptedError
    if stopped and len(stopped) == len(wanted) and not prepared(context):
        for name in stopped:
            raise_alert(context, project, name)
        raise dg.Failure("\n".join(f"{name} is incomplete: {why}" for name, why in stopped.items()))
