"""What we see of an own agent during one trial, and the task's limits applied to it."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from itertools import takewhile
from time import monotonic
from typing import Any, TypeVar

from sqbench_pipeline.agent import exits
from sqbench_pipeline.agent.contract import Recorder
from sqbench_pipeline.agent.exits import Exit
from sqbench_pipeline.agent.own.attempts import Attempts, canonical
from sqbench_pipeline.agent.toolbox import Toolbox
from sqbench_pipeline.providers.clock import Clock
from sqbench_pipeline.providers.metering import Meter, StopSending
from sqbench_pipeline.providers.reply import NoAnswer, Reply
from sqbench_pipeline.tasks.task import Task
from sqbench_pipeline.trace import Message, ToolCall, ToolOutcome, ToolSpec

T = TypeVar("T")
Upstream = Callable[
    [Sequence[Message], Sequence[ToolSpec], Meter, Clock, dict[str, Any]], Awaitable[Reply]
]


class Halted(Exception):
    """The trial is over, so the agent is served no more."""


class Watch:
    """`attempts`, `tokens` and `unanswered` cover the current turn."""

    def __init__(
        self, task: Task, box: Toolbox, recorder: Recorder, upstream: Upstream | None
    ) -> None:
        self._task, self._box, self._recorder, self._upstream = task, box, recorder, upstream
        self.clock = Clock(task.limits.timeout_s)
        self.steps = self.tokens_toward_limit = 0
        self._halt: asyncio.Future[Any] = asyncio.get_running_loop().create_future()
        self._serving: set[asyncio.Task[Any]] = set()
        self._one_tool_at_a_time = asyncio.Lock()
        self._originals: dict[object, Message] = {}
        self._credited_until = 0.0
        self.begin_turn()

    def begin_turn(self) -> None:
        self.attempts = Attempts(self._box, self._recorder)
        self.tokens: list[int | None] = []
        self.unanswered: Exit | None = None

    def limit_reached(self) -> Exit | None:
        return exits.limit_reached(self._task, self.clock, self.steps, self.tokens_toward_limit)

    async def supervise(self, work: Coroutine[Any, Any, T]) -> T | Exit:
        """The result of the agent's turn, or the limit that stopped it."""
        running = asyncio.create_task(work)
        try:
            # A call being served has its own deadline, and may yet give back time spent waiting.
            while not (running.done() or self._halt.done()):
                if self.clock.remaining_s <= 0 and not self._serving:
                    break
                timeout = max(self.clock.remaining_s, 0.02)
                await asyncio.wait(
                    [running, self._halt], timeout=timeout, return_when="FIRST_COMPLETED"
                )
            running.cancel()
            # Calls that the agent left behind are paid for, so they finish and are metered.
            await asyncio.wait([running, *self._serving])
        finally:
            left = [running, *self._serving]
            for task in left:
                task.cancel()
            await asyncio.gather(*left, return_exceptions=True)
        if self._halt.done():
            reason: Exit | StopSending = self._halt.result()
            if isinstance(reason, StopSending):
                raise reason
            return reason
        return exits.out_of_time(self._task) if running.cancelled() else running.result()

    async def ask_model(
        self, messages: list[Message], tools: list[ToolSpec], params: dict[str, Any]
    ) -> Reply:
        # Only the latest results, since some servers use the same call ID in every reply.
        for message in takewhile(lambda m: m.role != "assistant", reversed(messages)):
            if message.tool_call_id:
                self.attempts.answered(message.tool_call_id, message.content)
        if limit := self.limit_reached():
            raise self._halted(limit)
        # Signed reasoning must go back unchanged, and the agent was never given it.
        messages = [self._originals.get(_identity(message), message) for message in messages]
        return await self._serve(self._ask(messages, tools, params))

    async def _ask(
        self, messages: list[Message], tools: list[ToolSpec], params: dict[str, Any]
    ) -> Reply:
        assert self._upstream
        self.steps += 1
        step, allowed_s, began = self.steps, self.clock.remaining_s, monotonic()
        clock = Clock(allowed_s)
        try:
            reply = await self._upstream(messages, tools, self._recorder, clock, params)
        except NoAnswer as error:
            self.tokens.append(None)
            self.unanswered = exits.unanswered(error, self._task, clock, allowed_s)
            raise
        finally:
            # Calls that wait side by side must not win the same seconds back twice.
            if clock.waited_s:
                now = monotonic()
                self.clock.waited_s += min(clock.waited_s, now - max(began, self._credited_until))
                self._credited_until = now
        self.unanswered = None
        self.tokens.append(reply.usage.total_tokens if reply.usage else None)
        self.tokens_toward_limit += exits.tokens_toward_limit(reply, [*messages, reply.message])
        self._originals[_identity(reply.message)] = reply.message
        # An agent that offers its model no tools may act in ways that we never see.
        self.attempts.watched |= bool(tools)
        for call in reply.message.tool_calls:
            self.attempts.see("gateway", step, call)
        return reply

    async def use_tool(self, name: str, arguments: str) -> tuple[ToolOutcome, str]:
        call = ToolCall(id="", name=name, arguments=arguments)
        sighting = self.attempts.see("served", max(self.steps, 1), call)

        async def use() -> None:
            async with self._one_tool_at_a_time:
                sighting.outcome, sighting.result = await self._box.call(call, self.clock)

        await self._serve(use())
        return sighting.outcome, sighting.result

    async def _serve(self, work: Coroutine[Any, Any, T]) -> T:
        if self._halt.done():
            work.close()
            raise Halted("the trial has ended")
        task = asyncio.create_task(work)
        self._serving.add(task)
        task.add_done_callback(self._serving.discard)
        try:
            return await asyncio.shield(task)
        except StopSending as stop:
            raise self._halted(stop) from None

    def _halted(self, reason: Exit | StopSending) -> Halted:
        if not self._halt.done():
            self._halt.set_result(reason)
        return Halted(reason.error if isinstance(reason, Exit) else str(reason))


def _identity(message: Message) -> object:
    return (
        message.role,
        message.content,
        tuple((c.id, c.name, canonical(c.arguments)) for c in message.tool_calls),
    )
