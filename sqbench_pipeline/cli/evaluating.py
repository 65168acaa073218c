"""From a checked plan to an exit code: the work that `run` and `demo` share."""

from collections.abc import Sequence

from sqbench_pipeline.cli.board import put_board
from sqbench_pipeline.cli.plans import put_dry_run, say_judges, say_plan, say_regrading
from sqbench_pipeline.cli.progress import Progress
from sqbench_pipeline.cli.report import put_report
from sqbench_pipeline.cli.terminal import put
from sqbench_pipeline.names import default_batch
from sqbench_pipeline.project import Project
from sqbench_pipeline.runs.batch_tasks import named_task_set
from sqbench_pipeline.runs.conditions import grading_changes, proposed_batch
from sqbench_pipeline.runs.gating import Gating
from sqbench_pipeline.runs.judges import panel_for
from sqbench_pipeline.runs.order import GateOrder, Order
from sqbench_pipeline.runs.plan import plan_for, selected_tasks
from sqbench_pipeline.store.database import Row
from sqbench_pipeline.store.store import Store


def evaluate(
    project: Project,
    reference: str,
    seed: int | None,
    batch_name: str | None,
    models: Sequence[str],
    order: Order,
    gate: GateOrder,
    *,
    dry_run: bool = False,
) -> int:
    store, models = Store.at(project.root), list(dict.fromkeys(models))
    task_set = named_task_set(store, project, batch_name, reference, seed)
    name = default_batch(task_set.name) if batch_name is None else batch_name
    batch = proposed_batch(store, project, name, task_set)
    tasks = selected_tasks(task_set.tasks, order, task_set.source)
    policy = Gating(store, project.root, gate).check_in_advance(
        batch, models, [task.id for task in task_set.tasks], [task.id for task in tasks]
    )
    plans = [plan_for(store, project, batch, model, task_set.tasks, order) for model in models]
    say_plan(task_set, name, len(tasks), plans, policy.name, order)
    say_regrading(grading_changes(store, batch))
    panel = panel_for(project, task_set.tasks, order)
    say_judges(tasks, panel, order)
    if dry_run:
        put_dry_run(plans, panel)
        return 0

    from sqbench_pipeline.launcher.graph import Graph

    evaluations, progress = [plan.evaluation.evaluation for plan in plans], Progress()
    config: dict[str, Row] = {
        "task_manifest": {"task_set": task_set.source, "batch": name, "seed": task_set.seed},
        "trials": order.model_dump() | {"evaluations": evaluations},
        "gate_verdict": gate.model_dump(),
    }
    del task_set, tasks, plans, policy  # so that the graph can let go of the tasks once scored
    Graph(store, project, progress, config).run(name, evaluations)
    put_board(store, name)
    put()
    for line in progress.verdict_lines:
        put(line)
    put_report(store, name, just_gated=evaluations)
    return 0 if progress.all_passed else 1
