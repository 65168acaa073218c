"""The schedules and sensors. Each one that spends money is off until someone switches it on."""

import time
from collections.abc import Iterable, Iterator
from pathlib import Path

import dagster as dg

from sqbench_pipeline.assets.jobs import EVALUATE, EVALUATE_OP
from sqbench_pipeline.assets.partitions import EVALUATIONS, by_model
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.names import evaluation_name, model_and_batch
from sqbench_pipeline.operations.missing import (
    latest_batch,
    possible_evaluations,
    unfinished,
    wait_s,
)
from sqbench_pipeline.operations.schedules import Schedule, batch_name, schedules_of
from sqbench_pipeline.project import FILE_NAME, Project
from sqbench_pipeline.store.evaluations import find_evaluation
from sqbench_pipeline.store.store import Store

EVALUATION_TAG = "sqbench/evaluation"

Tick = Iterator[dg.RunRequest | dg.SkipReason]


def schedules(root: Path, name: str, declared: Schedule) -> list[dg.ScheduleDefinition]:
    """A tick reads sqbench.yaml again, so a model that was taken out is not paid for once more."""

    def open_batch(context: dg.ScheduleEvaluationContext) -> Tick:
        batch = batch_name(name, context.scheduled_execution_time)
        return _requests(context.instance, _selected(root, name, batch))

    def fill(context: dg.ScheduleEvaluationContext) -> Tick:
        store = Store.at(root)
        wanted = _selected(root, name, latest_batch(store, name))
        return _requests(context.instance, unfinished(store, wanted))

    cap = f"Spends at most {' and '.join(declared.budget)} a batch."
    ticks = (
        ("batch", declared.cron, open_batch, "Opens a batch, runs it, and gates each model."),
        ("fill", declared.fill_cron, fill, "Finishes what is missing from the latest batch."),
    )
    try:
        return [
            dg.ScheduleDefinition(
                _name(name, suffix),
                job_name=EVALUATE,
                cron_schedule=cron,
                execution_timezone=declared.time_zone,
                execution_fn=tick,
                description=f"{does} {cap}",
            )
            for suffix, cron, tick, does in ticks
        ]
    except dg.DagsterInvalidDefinitionError as error:
        raise InputError(str(error), file=FILE_NAME, place=f"schedules.{name}") from None


def new_models_sensor(root: Path, name: str) -> dg.SensorDefinition:
    @dg.sensor(name=_name(name, "new_models"), job_name=EVALUATE)
    def sense(context: dg.SensorEvaluationContext) -> Tick:
        """Runs a model that was added to the schedule in its latest batch, within its budget."""
        store = Store.at(root)
        wanted = _selected(root, name, latest_batch(store, name))
        return _requests(context.instance, (e for e in wanted if not find_evaluation(store, e)))

    return sense


def partitions_sensor(root: Path) -> dg.SensorDefinition:
    @dg.sensor(name="sqbench_partitions", default_status=dg.DefaultSensorStatus.RUNNING)
    def sense(context: dg.SensorEvaluationContext) -> dg.SensorResult | dg.SkipReason:
        """Adds a partition for each model in sqbench.yaml. It runs nothing and spends nothing."""
        known = set(context.instance.get_dynamic_partitions(EVALUATIONS))
        possible = possible_evaluations(Store.at(root), Project(root))
        if new := [name for name in possible if name not in known]:
            return dg.SensorResult(dynamic_partitions_requests=[by_model.build_add_request(new)])
        return dg.SkipReason("Every model has its partitions.")

    return sense


def _name(schedule: str, suffix: str) -> str:
    return f"sqbench_{schedule}_{suffix}".replace("-", "_")


def _selected(root: Path, name: str, batch: str | None) -> list[str]:
    project = Project(root)
    schedule = schedules_of(project).get(name)
    if schedule is None or batch is None:
        return []
    return [evaluation_name(model, batch) for model in schedule.selected(project)]


def _requests(instance: dg.DagsterInstance, evaluations: Iterable[str]) -> Tick:
    """A run key does not hold across ticks, so each evaluation's earlier runs are looked up."""
    requests, held = [], []
    for evaluation in evaluations:
        tags = {EVALUATION_TAG: evaluation}
        earlier = instance.get_run_records(dg.RunsFilter(job_name=EVALUATE, tags=tags))
        last = max((record.update_timestamp.timestamp() for record in earlier), default=0)
        if any(not record.dagster_run.is_finished for record in earlier):
            held.append(f"{evaluation} is running.")
        elif (left := last + wait_s(len(earlier)) - time.time()) > 0:
            held.append(f"{evaluation} is left alone for {left / 60:.0f} more minutes.")
        else:
            config = dict(zip(("model", "batch"), model_and_batch(evaluation), strict=True))
            run_config = {"ops": {EVALUATE_OP: {"config": config}}}
            requests.append(dg.RunRequest(f"{evaluation} {len(earlier) + 1}", run_config, tags))
    yield from requests
    if not requests:
        yield dg.SkipReason(" ".join(held) or "Nothing is missing.")
