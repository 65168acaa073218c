"""Showing what a run is about to do."""

from collections import Counter
from collections.abc import Sequence

from sqbench_pipeline.cli.terminal import put, put_table, say
from sqbench_pipeline.runs.estimate import cost_range, judge_cost_range
from sqbench_pipeline.runs.judges import Panel
from sqbench_pipeline.runs.order import Order
from sqbench_pipeline.runs.plan import Plan
from sqbench_pipeline.segments import SEGMENTS
from sqbench_pipeline.tasks.task import Task
from sqbench_pipeline.tasks.task_set import TaskSet
from sqbench_pipeline.wording import counted


def say_plan(
    task_set: TaskSet, batch: str, selected: int, plans: Sequence[Plan], policy: str, order: Order
) -> None:
    for note in task_set.notes:
        say(f"note: {note}")
    sizes, planned = Counter(task.segment for task in task_set.tasks), len(task_set.tasks)
    segments = ", ".join(f"{name} {sizes[name]:,}" for name in SEGMENTS if name in sizes)
    say(f"Batch {batch}: {counted(planned, 'task')} of {task_set.name} ({segments})")
    if selected < planned:
        say(f"  {selected:,} selected. There is no rank until all {planned:,} have run.")
    for plan in plans:
        label = " (baseline)" if plan.evaluation.kind == "baseline" else ""
        parts = [f"{len(plan.work):,} to run"]
        if plan.work:
            parts.append(f"{min(plan.config.concurrency, len(plan.work))} at a time")
        if order.reuse:
            parts.append(f"{len(plan.reused):,} reused from {order.reuse}")
        if (done := selected - len(plan.work) - len(plan.reused)) > 0:
            parts.append(f"{done:,} already done")
        if plan.config.price is None and not label:
            parts.append("no price, so its cost is unknown")
        say(f"  {plan.evaluation.model}{label}: {', '.join(parts)}")
    budget = f". Budget for the batch: {', '.join(order.budgets)}" if order.budgets else ""
    say(f"  Gate: {policy}{budget}")


def say_judges(tasks: Sequence[Task], panel: Panel, order: Order) -> None:
    count = _judged(tasks) if panel or order.no_judge else 0
    if count and panel:
        unpriced = [name for name, config in panel.items() if config.price is None]
        cost = f" The cost of {', '.join(unpriced)} is unknown: no price." if unpriced else ""
        say(f"  Judge: {', '.join(panel)}, up to {counted(count, 'verdict')} each a model.{cost}")
    elif count:
        say(f"  No judge: {count:,} of the criteria are left out, under another scorer version.")


def _judged(tasks: Sequence[Task]) -> int:
    return sum(criterion.type == "judge" for task in tasks for criterion in task.criteria)


def say_regrading(changes: Sequence[str]) -> None:
    if changes:
        say(f"  Changed since the last run: {', '.join(changes)}. The whole batch is scored anew.")


def put_dry_run(plans: Sequence[Plan], panel: Panel) -> None:
    models: dict[str, tuple[str, list[str]]] = {}
    for plan in plans:
        for work in plan.work:
            models.setdefault(work.task.id, (work.task.segment, []))[1].append(
                plan.evaluation.model
            )
    rows = [(task_id, segment, ", ".join(names)) for task_id, (segment, names) in models.items()]
    put_table(("task", "segment", "to run on"), rows, left=3)
    put()
    for plan in plans:
        span = cost_range(plan.config, [work.task for work in plan.work])
        unknown = "nothing" if plan.evaluation.kind == "baseline" else "an unknown amount"
        cost = f"{span[0]} to {span[1]}" if span else unknown
        put(f"{plan.evaluation.model}: {counted(len(plan.work), 'task')} would cost {cost}")
    tasks = [work.task for plan in plans for work in plan.work]
    for name, config in panel.items():
        span = judge_cost_range(config, tasks)
        cost = f"{span[0]} to {span[1]}" if span else "an unknown amount"
        put(f"judge {name}: {counted(_judged(tasks), 'verdict')} on that work would cost {cost}")
    put("The low end is the prompts alone. The high end has every reply and step at its limit.")
