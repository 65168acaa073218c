"""One task done by an own agent, a request and a response per turn."""

import uuid
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any

from pydantic import JsonValue

from sqbench_pipeline.agent import exits
from sqbench_pipeline.agent.config import OwnAgentConfig
from sqbench_pipeline.agent.contract import Attempted, Recorder
from sqbench_pipeline.agent.exits import Exit
from sqbench_pipeline.agent.own.folder import Folder
from sqbench_pipeline.agent.own.form import VERSION, Response, encoded_files
from sqbench_pipeline.agent.own.process import Crashed
from sqbench_pipeline.agent.own.reported import as_metered
from sqbench_pipeline.agent.own.watch import Watch
from sqbench_pipeline.agent.prompts import opening_messages
from sqbench_pipeline.agent.toolbox import Toolbox
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.providers.keys import Keys
from sqbench_pipeline.providers.reply import NoAnswer
from sqbench_pipeline.sandbox.workspace import TooLarge
from sqbench_pipeline.tasks.task import Task
from sqbench_pipeline.tasks.tools import BUILT_IN_TOOLS
from sqbench_pipeline.trace import Message, Trace, Turn

_ERROR_CHARS = 2000


@dataclass(slots=True)
class OwnTrial:
    """`send` takes a turn's request to the agent."""

    config: OwnAgentConfig
    keys: Keys
    task: Task
    recorder: Recorder
    box: Toolbox
    folder: Folder
    watch: Watch
    send: Callable[[dict[str, Any]], Awaitable[Response | Exit]]
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    messages: list[Message] = field(default_factory=list)
    session: JsonValue = None
    metered: bool = True

    async def run(self) -> Attempted:
        turns: list[Turn] = []
        for number in range(1, len(self.task.turns) + 1):
            self.recorder.turn = number
            turn, end = await self._turn(number)
            turns.append(turn)
            if end.status != "completed":
                break
        error = end.error and self.keys.redact_error(end.error)
        if error and len(error) > _ERROR_CHARS:
            error = f"{error[:200]} … {error[200 - _ERROR_CHARS :]}"
        trace = Trace(turns=tuple(turns), error=error)
        return Attempted(trace, self.watch.clock.waited_s * 1000, end.fault, self.metered)

    async def _turn(self, number: int) -> tuple[Turn, Exit]:
        watch = self.watch
        watch.begin_turn()
        began_s, first_message = watch.clock.used_s, len(self.messages)
        self.messages += opening_messages(self.task, number, inline=self.config.stdin == "prompt")
        response, end = None, watch.limit_reached()
        if end is None:
            response, end = await self._exchange(number)
        duration_ms = (watch.clock.used_s - began_s) * 1000
        if response:
            self.session = response.session
            self.messages.append(Message(role="assistant", content=response.answer))
            if response.tool_attempts is not None:
                watch.attempts.reported(max(watch.steps, 1), response.tool_attempts)
        try:
            self.folder.collect(response.files if response else {}, self.keys)
        except (TooLarge, InputError) as error:
            end = self._exit_of(error) if end.status == "completed" else end
        files, removed, end = exits.delivered(self.folder.workspace, self.task, end)
        turn = Turn(
            status=end.status,
            answer=end.answer,
            messages=tuple(self.messages[first_message:]),
            tool_attempts=watch.attempts.recorded(),
            files=files,
            removed=removed,
            state=self.box.state if self.task.business_tools else None,
            duration_ms=duration_ms,
            total_tokens=exits.known_sum(watch.tokens) if watch.tokens else None,
        )
        return turn, end

    async def _exchange(self, number: int) -> tuple[Response | None, Exit]:
        watch = self.watch
        self.folder.lay_out()
        # With no gateway the turn stands in the ledger as one request, unknown until reported.
        with watch.clock.stopped():
            request_id = None if self.config.model else await self.recorder.opened(None)
        began_s = watch.clock.used_s
        sent: Response | Exit | Exception
        try:
            sent = await self.send(self._request(number))
        except (Crashed, InputError, NoAnswer, TooLarge) as error:
            sent = error
        response = sent if isinstance(sent, Response) else None
        result = self._exit_of(sent)
        if request_id is not None:
            metered = as_metered(sent, self.config.price, (watch.clock.used_s - began_s) * 1000)
            self.recorder.closed(request_id, metered)
            watch.steps += max(len(response.usage or ()) if response else 0, 1)
            if metered.usage:
                watch.tokens.append(metered.usage.total_tokens)
                watch.tokens_toward_limit += metered.usage.total_tokens
        self.metered &= bool(watch.tokens)
        # An agent that apologises for an outage, or dies of it, has not failed the task itself.
        last = watch.unanswered
        if last and (result.status != "completed" or last.fault not in ("rejected", "unfit")):
            return response, last
        return response, result

    def _exit_of(self, sent: Response | Exit | Exception) -> Exit:
        match sent:
            case Exit():
                return sent
            case TooLarge():
                return exits.too_large(self.task)
            case NoAnswer():
                return Exit("error", error=str(sent), fault=sent.kind)
            case Exception():
                return Exit("error", error=str(sent))
        if len(sent.answer.encode(errors="replace")) > self.task.limits.max_output_bytes:
            return exits.too_large(self.task)
        why = sent.error or f"the agent reported the status {sent.status}"
        return Exit(sent.status, sent.answer, None if sent.status == "completed" else why)

    def _request(self, number: int) -> dict[str, Any]:
        task = self.task
        limits = task.limits.model_dump() | {"timeout_s": round(self.watch.clock.remaining_s, 3)}
        return {
            "sqbench": VERSION,
            "task_id": task.id,
            "trial_id": self.id,
            "turn": number,
            "prompt": task.turns[number - 1].prompt,
            "system": task.system,
            "messages": [{"role": m.role, "content": m.content} for m in self.messages],
            "files": encoded_files(self.folder.files),
            "workspace": self.folder.path and str(self.folder.path),
            "built_in_tools": [n for n in BUILT_IN_TOOLS if n in task.tools + task.forbidden_tools],
            "tools": [spec.model_dump() for spec in self.box.specs],
            "limits": limits,
            "params": self.config.params,
            "session": self.session,
        }
