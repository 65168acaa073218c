"""Who started a run. The CLI checks everything first and reports for itself; Dagster does not."""

from collections.abc import Collection, Sequence

import dagster as dg

from sqbench_pipeline.gate.check import Check
from sqbench_pipeline.names import model_and_batch
from sqbench_pipeline.project import Project
from sqbench_pipeline.runs.batch_tasks import current_task_set
from sqbench_pipeline.runs.conditions import pin_batch
from sqbench_pipeline.store.batches import find_batch
from sqbench_pipeline.store.evaluations import find_evaluation
from sqbench_pipeline.store.store import Store
from sqbench_pipeline.wording import some

PREPARED = "sqbench/prepared"
PART_OF = "sqbench/part_of"
NO_DATA = "nothing has been run for it; materialize `trials` first"

Context = dg.AssetExecutionContext | dg.OpExecutionContext


def prepared(context: Context) -> bool:
    """Whether the CLI or the evaluation job has pinned the batch and chosen the keys."""
    return PREPARED in context.run.tags


def from_cli(context: Context) -> bool:
    return prepared(context) and PART_OF not in context.run.tags


def with_data(context: Context, store: Store, evaluations: Collection[str]) -> list[str]:
    """Keys with no data must not stop the others, but a run that has only such keys fails."""
    if prepared(context):
        return list(evaluations)
    known = [name for name in evaluations if find_evaluation(store, name)]
    if not known:
        raise dg.Failure(f"{some(evaluations)}: {NO_DATA}.", allow_retries=False)
    for name in (name for name in evaluations if name not in known):
        context.log.warning(f"{name}: {NO_DATA}.")
    return known


def follow_files(
    context: Context, store: Store, project: Project, evaluations: Collection[str]
) -> None:
    """Pin today's graders and policies, as `sqbench score` does, so that they are what applies."""
    if not prepared(context):
        for name in sorted({model_and_batch(evaluation)[1] for evaluation in evaluations}):
            if batch := find_batch(store, name):
                pin_batch(store, project, name, current_task_set(store, project, batch))


def raise_alert(
    context: Context, project: Project, evaluation: str, checks: Sequence[Check] = ()
) -> None:
    from sqbench_pipeline.operations import webhook

    if fault := webhook.send(project.keys, webhook.alert(evaluation, checks, context.run.run_id)):
        context.log.warning(fault)


def refresh_reports(context: Context, store: Store, evaluations: Collection[str]) -> None:
    """Keep each batch's HTML report current. The results stand whatever happens here."""
    from sqbench_pipeline.report.building import refresh_report

    for batch in sorted({model_and_batch(evaluation)[1] for evaluation in evaluations}):
        try:
            context.log.info(f"Report: {refresh_report(store, batch).page}")
        except Exception as error:
            context.log.warning(f"The report of {batch} was not updated: {error}")
