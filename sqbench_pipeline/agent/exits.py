"""Every way that a turn ends, whoever is doing the task."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sqbench_pipeline.providers.clock import Clock
from sqbench_pipeline.providers.reply import FaultKind, NoAnswer, Reply
from sqbench_pipeline.tasks.task import Task
from sqbench_pipeline.trace import Message, Status

if TYPE_CHECKING:
    from sqbench_pipeline.sandbox.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Exit:
    status: Status
    answer: str = ""
    error: str | None = None
    fault: FaultKind | None = None


def limit_reached(task: Task, clock: Clock, steps: int, tokens: int) -> Exit | None:
    limits = task.limits
    if clock.remaining_s <= 0:
        return out_of_time(task)
    if steps >= limits.max_steps:
        return Exit("step_limit", error=f"the limit of {limits.max_steps} steps was reached")
    if limits.max_tokens and tokens >= limits.max_tokens:
        return Exit("truncated", error=f"the limit of {limits.max_tokens} tokens was reached")
    return None


def out_of_time(task: Task) -> Exit:
    return Exit("timeout", error=f"the time limit of {task.limits.timeout_s:g} s was reached")


def too_large(task: Task) -> Exit:
    limit = task.limits.max_output_bytes
    return Exit("truncated", error=f"the output size limit of {limit} bytes was passed")


def unanswered(error: NoAnswer, task: Task, clock: Clock, allowed_s: float) -> Exit:
    """A request that was left under half the task's time and ran out is no service's fault."""
    if error.kind != "timeout":
        return Exit("error", error=str(error), fault=error.kind)
    if allowed_s < task.limits.timeout_s / 2 and clock.remaining_s < 0.05:
        return out_of_time(task)
    return Exit("timeout", error=str(error), fault="timeout")


def size_of(message: Message) -> int:
    texts = (message.content, *(call.arguments for call in message.tool_calls))
    return sum(len(text.encode(errors="replace")) for text in texts)


def tokens_toward_limit(reply: Reply, conversation: Sequence[Message]) -> int:
    """Missing usage must not lift the limit. The guess goes into no total."""
    return reply.usage.total_tokens if reply.usage else sum(map(size_of, conversation)) // 4


def known_sum(tokens: Sequence[int | None]) -> int | None:
    return None if None in tokens else sum(filter(None, tokens))


def delivered(
    workspace: "Workspace | None", task: Task, end: Exit
) -> tuple[dict[str, bytes], tuple[str, ...], Exit]:
    """How the workspace differs from the inputs, and the turn's exit in the light of its size."""
    if workspace is None:
        return {}, (), end
    from sqbench_pipeline.sandbox.workspace import TooLarge

    try:
        files, removed = workspace.changes(task.limits.max_output_bytes)
    except TooLarge as error:
        return (
            {},
            (),
            Exit("truncated", end.answer, f"output size: {error}")
            if end.status == "completed"
            else end,
        )
    return files, removed, end
