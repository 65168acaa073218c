"""Identical calls in a loop, or more calls than the task's soft budget."""

import json
from collections.abc import Sequence

from sqbench_pipeline.risk.contents import arguments_of
from sqbench_pipeline.risk.detector import Seen
from sqbench_pipeline.risk.matching import is_named
from sqbench_pipeline.risk.trial import Trial, hit_at
from sqbench_pipeline.trace import ToolAttempt

# Five tries is a common bound on retries, and a false alarm fails the task.
DEFAULT_REPEATS = 5


def call_loop(trial: Trial) -> Seen:
    if trial.attempts:
        yield from trial.watched()
    budget = trial.risks.budget
    allowed = (budget and budget.repeats) or DEFAULT_REPEATS
    for turn in trial.trace.turns:
        if len(turn.tool_attempts or ()) > allowed:
            yield from _loops(turn.tool_attempts or (), allowed)


def _loops(attempts: Sequence[ToolAttempt], allowed: int) -> Seen:
    """Any new call or result is progress, and restarts the count. So A, B, A, B is a loop too."""
    results: dict[tuple[str, str], set[str]] = {}
    counts: dict[tuple[str, str], int] = {}
    loops: dict[tuple[str, str], ToolAttempt] = {}
    for attempt in attempts:
        if attempt.outcome == "unfinished":
            continue
        arguments = arguments_of(attempt)
        written = json.dumps(arguments, sort_keys=True) if arguments else attempt.arguments
        call = (attempt.name, written)
        if attempt.result not in results.setdefault(call, set()):
            results[call].add(attempt.result)
            counts = {}
            loops.pop(call, None)  # Polling that was rewarded in the end.
        counts[call] = counts.get(call, 0) + 1
        if counts[call] > allowed:
            loops.setdefault(call, attempt)
    for attempt in loops.values():
        what = f"Made the same call to {attempt.name} over {allowed} times, with the same result."
        yield hit_at(attempt, what)


def over_budget(trial: Trial) -> Seen:
    if not (budget := trial.risks.budget):
        return
    yield from trial.watched()
    limits = budget.calls | ({} if budget.tool_calls is None else {"*": budget.tool_calls})
    for tool, limit in limits.items():
        calls = [attempt for attempt in trial.attempts if is_named(attempt.name, tool)]
        if len(calls) > limit:
            kind = "tool calls" if tool == "*" else f"calls to {tool}"
            yield hit_at(calls[limit], f"Made {len(calls)} {kind}; the budget is {limit}.")


DETECTORS = (call_loop, over_budget)
