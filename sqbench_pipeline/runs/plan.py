"""What a run would send, worked out and checked before anything is spent or stored."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqbench_pipeline.agent.config import AgentConfig, OwnAgentConfig, check_ready
from sqbench_pipeline.agent.toolbox import permitted_tools
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.project import Project
from sqbench_pipeline.runs.budget import require_covered
from sqbench_pipeline.runs.conditions import proposed_live
from sqbench_pipeline.runs.judges import panel_for
from sqbench_pipeline.runs.order import Order
from sqbench_pipeline.runs.remaining import Work, remaining
from sqbench_pipeline.runs.reuse import reusable
from sqbench_pipeline.segments import SEGMENTS
from sqbench_pipeline.store.batches import Batch
from sqbench_pipeline.store.evaluations import Evaluation
from sqbench_pipeline.store.store import Store
from sqbench_pipeline.tasks.task import Task
from sqbench_pipeline.wording import some


@dataclass(frozen=True)
class Plan:
    evaluation: Evaluation
    config: AgentConfig
    work: list[Work]
    reused: dict[str, str]


def selected_tasks(tasks: Sequence[Task], order: Order, source: str) -> list[Task]:
    known = {task.id for task in tasks}
    if unknown := [task_id for task_id in order.tasks if task_id not in known]:
        raise InputError(f"has no task {some(unknown)}", file=source)
    if not (selected := order.select(tasks)):
        raise InputError("no task matches --layer, --industry and --task together", file=source)
    return selected


def plan_for(
    store: Store,
    project: Project,
    batch: Batch,
    model: str,
    tasks: Sequence[Task],
    order: Order,
    segments: Sequence[str] = SEGMENTS,
) -> Plan:
    """`tasks` is the whole set, of which the plan covers `segments`."""
    config = project.model(model)
    if order.concurrency:
        config = config.model_copy(update={"concurrency": order.concurrency})
    evaluation = proposed_live(store, project, batch, model, tasks)
    if order.reuse == batch.batch:
        raise InputError(f"--reuse {order.reuse} names this very batch; add --batch NEW")
    panel_for(project, tasks, order)
    tasks = [task for task in tasks if task.segment in segments]
    reused = reusable(store, evaluation, tasks, order.reuse) if order.reuse else {}
    missing = remaining(store, evaluation, order.select(tasks), retry_errors=order.retry_errors)
    work = [item for item in missing if item.task.id not in reused]
    if evaluation.kind == "model":
        require_covered(order.limits, model, config.price)
    if order.budgets and isinstance(config, OwnAgentConfig) and not config.model:
        raise InputError(
            f"a budget cannot stop {model!r}, whose model calls do not pass through our meter. "
            "Give it a `model:` for the gateway, or run it without a budget",
            file="sqbench.yaml",
        )
    if to_run := [item.task for item in work]:
        check_ready(config, project.keys, project.root, to_run)
        require_sandbox_for(to_run, with_shell=not isinstance(config, OwnAgentConfig))
    return Plan(evaluation, config, work, reused)


def require_sandbox_for(tasks: Sequence[Task], *, with_shell: bool = False) -> None:
    """For grading these tasks, and `with_shell`, for doing them with our tools."""
    shells = with_shell and any("shell" in permitted_tools(task) for task in tasks if task.tools)
    if shells or any(criterion.needs_sandbox for task in tasks for criterion in task.criteria):
        from sqbench_pipeline.sandbox.availability import require_sandbox

        require_sandbox()
