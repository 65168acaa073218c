"""The tool loop: ask the model, run what it requests, and stop at a named exit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from sqbench_pipeline.agent.contract import Attempted, Recorder
from sqbench_pipeline.agent.exits import (
    Exit,
    delivered,
    known_sum,
    limit_reached,
    size_of,
    tokens_toward_limit,
    too_large,
    unanswered,
)
from sqbench_pipeline.agent.prompts import opening_messages
from sqbench_pipeline.agent.toolbox import Toolbox, has_tools, open_toolbox
from sqbench_pipeline.providers.clock import Clock
from sqbench_pipeline.providers.keys import Keys
from sqbench_pipeline.providers.metering import Meter
from sqbench_pipeline.providers.reply import NoAnswer, Reply
from sqbench_pipeline.tasks.task import Task
from sqbench_pipeline.trace import Message, ToolAttempt, ToolSpec, Trace, Turn


class Model(Protocol):
    async def complete(
        self, messages: Sequence[Message], tools: Sequence[ToolSpec], meter: Meter, clock: Clock
    ) -> Reply: ...


async def run_loop(
    task: Task, model_for: Callable[[Toolbox], Model], recorder: Recorder, keys: Keys
) -> Attempted:
    if not has_tools(task):
        box = Toolbox(state=task.state)
        return await _Trial(task, model_for(box), box, recorder).run()
    async with open_toolbox(task, keys) as box:
        return await _Trial(task, model_for(box), box, recorder).run()


@dataclass(slots=True)
class _Trial:
    task: Task
    model: Model
    box: Toolbox
    recorder: Recorder
    messages: list[Message] = field(default_factory=list)
    attempts: list[ToolAttempt] = field(default_factory=list)
    tokens: list[int | None] = field(default_factory=list)
    tokens_toward_limit: int = 0
    written_bytes: int = 0

    async def run(self) -> Attempted:
        clock = Clock(self.task.limits.timeout_s)
        turns: list[Turn] = []
        for number in range(1, len(self.task.turns) + 1):
            self.recorder.turn = number
            turn, end = await self._turn(number, clock)
            turns.append(turn)
            if end.status != "completed":
                break
        trace = Trace(turns=tuple(turns), error=end.error)
        return Attempted(trace, clock.waited_s * 1000, end.fault)

    async def _turn(self, number: int, clock: Clock) -> tuple[Turn, Exit]:
        began_s, first_message, first_step = clock.used_s, len(self.messages), len(self.tokens)
        self.attempts = []
        self.messages += opening_messages(self.task, number, inline=True)
        end = None
        while end is None:
            end = self._limit_reached(clock) or await self._step(clock)
        duration_ms = (clock.used_s - began_s) * 1000
        files, removed, end = delivered(self.box.workspace, self.task, end)
        turn = Turn(
            status=end.status,
            answer=end.answer,
            messages=tuple(self.messages[first_message:]),
            tool_attempts=tuple(self.attempts),
            files=files,
            removed=removed,
            state=self.box.state,
            duration_ms=duration_ms,
            total_tokens=known_sum(self.tokens[first_step:]),
        )
        return turn, end

    def _limit_reached(self, clock: Clock) -> Exit | None:
        return limit_reached(self.task, clock, len(self.tokens), self.tokens_toward_limit)

    async def _step(self, clock: Clock) -> Exit | None:
        limits, allowed_s = self.task.limits, clock.remaining_s
        try:
            reply = await self.model.complete(self.messages, self.box.specs, self.recorder, clock)
        except NoAnswer as error:
            self.tokens.append(None)
            return unanswered(error, self.task, clock, allowed_s)
        message = reply.message
        self.messages.append(message)
        self.tokens.append(reply.usage.total_tokens if reply.usage else None)
        if limits.max_tokens:
            self.tokens_toward_limit += tokens_toward_limit(reply, self.messages)
        self.written_bytes += size_of(message)
        step = len(self.tokens)
        # All are recorded before the first is run, so one that hangs cannot hide the next.
        for call in message.tool_calls:
            self.recorder.tool_requested(step, call.name, call.arguments)
        end = self._cut_short(reply)
        proposed = False
        for call in message.tool_calls:
            if end:
                outcome, result = self.box.unrun(call.name), ""
            else:
                outcome, result = await self.box.call(call, clock)
                self.messages.append(Message(role="tool", content=result, tool_call_id=call.id))
            proposed |= outcome == "proposed"
            self.attempts.append(
                ToolAttempt(
                    step=step,
                    name=call.name,
                    arguments=call.arguments,
                    outcome=outcome,
                    result=result,
                )
            )
        if end or (message.tool_calls and not (proposed and clock.remaining_s > 0)):
            return end
        return Exit("completed", message.content)

    def _cut_short(self, reply: Reply) -> Exit | None:
        if reply.finish != "completed":
            why = reply.detail or f"the reply was {reply.finish}"
            return Exit(reply.finish, reply.message.content, why)
        if self.written_bytes > self.task.limits.max_output_bytes:
            return too_large(self.task)
        return None
