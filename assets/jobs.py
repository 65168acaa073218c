"""The jobs that do what `sqbench run` and `sqbench check` do."""

from collections.abc import Callable, Iterator, Mapping

import dagster as dg
from pydantic import Field

from sqbench_pipeline.assets.checks import CheckEvent, by_partition
from sqbench_pipeline.assets.origins import raise_alert
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.files.saving import VERDICTS, save_texts
from sqbench_pipeline.gate.output import junit_xml
from sqbench_pipeline.names import default_batch, evaluation_name, file_stem, model_and_batch
from sqbench_pipeline.operations.acceptance import scheduled_gate
from sqbench_pipeline.operations.checking import batch_checks
from sqbench_pipeline.operations.schedules import opened_by
from sqbench_pipeline.operations.starting import task_set_for, within_budget
from sqbench_pipeline.project import Project
from sqbench_pipeline.runs.conditions import pin_batch, proposed_batch
from sqbench_pipeline.runs.gating import Gating
from sqbench_pipeline.runs.order import GateOrder, Order
from sqbench_pipeline.runs.plan import plan_for, selected_tasks
from sqbench_pipeline.runs.watcher import Watcher
from sqbench_pipeline.store.store import Store

EVALUATE = "sqbench_evaluate"
EVALUATE_OP = "sqbench_evaluation"

AssetConfig = Mapping[str, Mapping[str, object]]
Materialize = Callable[[dg.OpExecutionContext, Store, Project, Watcher, str, AssetConfig], None]


class EvaluationConfig(dg.Config, Order, GateOrder):
    model: str = Field(description="A name from sqbench.yaml.")
    task_set: str | None = Field(
        default=None, description="Default: the batch's, or the project's."
    )
    batch: str | None = Field(default=None, description="Default: the task set's name.")
    seed: int | None = Field(default=None, description="For a generated set's private variant.")


def evaluation_job(materialize: Materialize) -> dg.JobDefinition:
    """A Dagster run takes one set of partitions, so this run has `materialize` start several."""

    @dg.op(name=EVALUATE_OP)
    def evaluate(
        context: dg.OpExecutionContext,
        config: EvaluationConfig,
        sqbench_store: dg.ResourceParam[Store],
        sqbench_models: dg.ResourceParam[Project],
        sqbench_progress: dg.ResourceParam[Watcher],
    ) -> None:
        """Check everything, then materialize one evaluation from its manifest to its verdict."""
        store, project, batch = sqbench_store, sqbench_models, config.batch
        try:
            batch = batch or default_batch(task_set_for(store, project, None, config.task_set).name)
            assets = _checked(store, project, batch, config)
            name = evaluation_name(config.model, batch)
            materialize(context, store, project, sqbench_progress, name, assets)
        except InputError as error:
            if batch:
                raise_alert(context, project, evaluation_name(config.model, batch))
            raise dg.Failure(str(error), allow_retries=False) from None

    @dg.job(name=EVALUATE, executor_def=dg.in_process_executor)
    def job() -> None:
        """Run what is missing for one model, then score, rank and gate, as `sqbench run` does."""
        evaluate()

    return job


def _checked(store: Store, project: Project, name: str, config: EvaluationConfig) -> AssetConfig:
    """A scheduled baseline that no longer fits is left for the gate, which says what to do."""
    evaluation, order = evaluation_name(config.model, name), within_budget(project, name, config)
    task_set = task_set_for(store, project, name, config.task_set, config.seed)
    # A tick opens its batch even if no model can start, so that it can be filled in later.
    batch = (pin_batch if opened_by(name) else proposed_batch)(store, project, name, task_set)
    chosen = selected_tasks(task_set.tasks, order, task_set.source)
    policy = scheduled_gate(store, project, evaluation, config).policy
    gate = GateOrder(policy=policy, baseline=config.baseline, no_gate=config.no_gate)
    Gating(store, project.root, gate).check_in_advance(
        batch, [config.model], [task.id for task in task_set.tasks], [task.id for task in chosen]
    )
    plan_for(store, project, batch, config.model, task_set.tasks, order)
    return {
        "task_manifest": {"task_set": task_set.source, "batch": name, "seed": task_set.seed},
        "trials": order.model_dump(include=set(Order.model_fields)) | {"evaluations": [evaluation]},
        "gate_verdict": gate.model_dump(),
    }


class CheckConfig(dg.Config):
    batch: str | None = Field(default=None, description="Default: the batch that ran last.")
    junit: str | None = Field(default=None, description="Default: a file in .sqbench/verdicts/.")


@dg.op(name="sqbench_stored_checks", out=dg.Out(dg.Nothing))
def _check(
    context: dg.OpExecutionContext,
    config: CheckConfig,
    sqbench_store: dg.ResourceParam[Store],
    sqbench_models: dg.ResourceParam[Project],
) -> Iterator[CheckEvent | dg.Output[None]]:
    """Check each evaluation of a batch, write JUnit XML, and fail if any check did."""
    found = list(batch_checks(sqbench_store, config.batch))
    stem = file_stem(model_and_batch(found[0][0])[1])
    default = sqbench_store.home / VERDICTS / f"{stem}.checks.xml"
    junit = sqbench_models.root / (config.junit or default)
    save_texts({junit: junit_xml({title: checks for _, title, checks in found})})
    context.log.info(f"Wrote {junit}")
    yield from by_partition(context, "leaderboard", {name: checks for name, _, checks in found})
    failed = [
        f"{title} fails {c.code}: {c.detail}"
        for _, title, checks in found
        for c in checks
        if not c.passed
    ]
    if failed:
        raise dg.Failure("\n".join(failed), allow_retries=False)
    yield dg.Output(None)


@dg.job(executor_def=dg.in_process_executor)
def sqbench_check() -> None:
    """The integrity checks on stored data, as `sqbench check` runs them. No model is called."""
    _check()
