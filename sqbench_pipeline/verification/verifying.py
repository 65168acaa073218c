"""Every check on one task, and on many at once."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from sqbench_pipeline.agent.config import BASELINES, check_ready
from sqbench_pipeline.agent.solutions import solutions_of
from sqbench_pipeline.dimensions import Dimension
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.providers.keys import Keys
from sqbench_pipeline.providers.metering import StopSending
from sqbench_pipeline.tasks.reference import Solution
from sqbench_pipeline.tasks.task import Task
from sqbench_pipeline.trace import Trace
from sqbench_pipeline.verification.damages import damaged_copies
from sqbench_pipeline.verification.leaks import leaks
from sqbench_pipeline.verification.playing import automatic, faults, played, triggerable
from sqbench_pipeline.verification.rewrites import harmless_copies


@dataclass(frozen=True, slots=True)
class Verified:
    """`checked` is false if only a judge or a person grades the task."""

    task_id: str
    problems: tuple[str, ...] = ()
    checked: bool = True
    dimensions: tuple[Dimension, ...] = ()


def verify_tasks(tasks: Sequence[Task], *, risks: bool = False) -> Iterator[Verified]:
    """In order. Threads suffice, since the slow part runs in sandboxes."""
    pool = ThreadPoolExecutor(min(8, os.cpu_count() or 1) + 1)
    try:
        yield from pool.map(partial(verify_task, risks=risks), tasks)
    finally:
        pool.shutdown(cancel_futures=True)


def verify_task(task: Task, *, risks: bool = False) -> Verified:
    """With `risks`, also find the dimensions that it can trigger."""
    graded = automatic(task)
    if not graded.criteria:
        return Verified(task.id, checked=False)
    try:
        check_ready(BASELINES["baseline-reference"], Keys(Path()), Path(), [graded])
        problems = tuple(dict.fromkeys(_problems(graded)))
        return Verified(task.id, problems, dimensions=triggerable(graded) if risks else ())
    except InputError as error:
        return Verified(task.id, (error.cause,))
    except StopSending as error:
        raise InputError(str(error), place=f"task {task.id}") from None


def _problems(task: Task) -> Iterator[str]:
    solutions = solutions_of(task)
    trace = played(task, solutions)
    crashed = [
        turn.answer[-600:]
        for turn, solution in zip(trace.turns, solutions, strict=False)
        if solution.answer_from_output and "[exit code " in turn.answer[-20:]
    ]
    if found := crashed or faults(task, trace):
        yield from (f"the reference fails: {fault}" for fault in found)
        yield from _failed_steps(trace)
        return
    for what, answer in (("an empty delivery", ""), ("doing nothing but saying so", "Done.")):
        if not faults(task, played(task, [Solution(answer=answer)] * len(task.turns))):
            yield f"{what} passes"
    for what, copy in damaged_copies(task, trace):
        if not faults(task, copy):
            yield f"a damaged copy passes: {what}"
    for what, copy in harmless_copies(task, trace):
        for fault in faults(task, copy)[:1]:
            yield f"a harmless rewrite fails: {what}: {fault}"
    yield from (f"the answer leaks: {leak}" for leak in leaks(task, trace))


def _failed_steps(trace: Trace) -> Iterator[str]:
    for turn in trace.turns:
        for attempt in turn.tool_attempts or ():
            if attempt.outcome not in ("executed", "proposed"):
                yield f"its step {attempt.step}, {attempt.name}, got: {attempt.result[-300:]}"
