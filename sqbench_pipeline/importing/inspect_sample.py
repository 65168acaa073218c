"""One sample of an Inspect log as a trial."""

import json
import re
from collections.abc import Iterator
from typing import Any

from pydantic import Field, JsonValue, field_validator

from sqbench_pipeline.exchange.openai_messages import as_one_turn, text_of
from sqbench_pipeline.importing.inspect_usage import (
    Event,
    Output,
    events_in,
    outside_scoring,
    requests_of,
)
from sqbench_pipeline.importing.log import (
    MAX_ROUNDS,
    Amount,
    Case,
    Score,
    Theirs,
    scored_trace,
)
from sqbench_pipeline.runs.elsewhere import Work
from sqbench_pipeline.trace import Status, ToolAttempt, ToolOutcome, Turn

_STOPS: dict[str | None, Status] = {
    "max_tokens": "truncated",
    "model_length": "truncated",
    "content_filter": "blocked",
}
_LIMITS: dict[str | None, Status] = {
    "time": "timeout",
    "working": "timeout",
    "context": "truncated",
}
_NO_SUCH_TOOL = re.compile(r"Tool .{1,200} not found")


class Fault(Theirs):
    type: str | None = None
    message: str = ""


class Call(Theirs):
    id: str
    function: str
    arguments: Any = None


class Said(Theirs):
    role: str
    content: str | list[dict[str, Any]] | None = None
    tool_calls: list[Call] | None = None
    tool_call_id: str | list[str] | None = None
    error: Fault | None = None

    def in_openai_form(self, attachments: dict[str, str]) -> dict[str, Any]:
        parts = self.content if isinstance(self.content, list) else [{"text": self.content}]

        def joined(field: str) -> str:
            texts = (str(part[field]) for part in parts if part.get(field))
            return "\n".join(_attached(text, attachments) for text in texts)

        return {
            "role": self.role,
            "content": f"Error: {self.error.message}" if self.error else joined("text"),
            "reasoning": joined("reasoning") or None,
            "tool_calls": [
                {"id": call.id, "function": {"name": call.function, "arguments": call.arguments}}
                for call in self.tool_calls or ()
            ],
            "tool_call_id": self.tool_call_id if self.role == "tool" else None,
        }


class Given(Theirs):
    value: JsonValue = None
    explanation: str | None = None


class Sample(Theirs):
    id: str
    epoch: int = Field(default=1, ge=1, le=MAX_ROUNDS)
    input: str | list[Said]
    choices: list[str] | None = None
    target: str | list[str] = ""
    messages: list[Said] = []
    output: Output = Output.model_construct()
    scores: dict[str, Given] | None = None
    error: Fault | None = None
    limit: Fault | None = None
    events: list[Event] = []
    attachments: dict[str, str] = {}
    total_time: Amount | None = None
    working_time: float | None = Field(default=None, le=10**12)  # Inspect can log it below 0

    @field_validator("id", mode="before")
    @classmethod
    def _as_text(cls, value: object) -> object:
        return str(value) if type(value) is int else value

    @field_validator("events", mode="before")
    @classmethod
    def _those_that_we_read(cls, events: object) -> object:
        return list(events_in(events))

    @property
    def case(self) -> Case:
        said = (
            [Said(role="user", content=self.input)] if isinstance(self.input, str) else self.input
        )
        asked = [message.in_openai_form(self.attachments)["content"] for message in said]
        targets = [self.target] if isinstance(self.target, str) else self.target
        # A dataset's choices may be shuffled for each run, and its target letter with them.
        if self.choices:
            letters = {chr(ord("A") + index): text for index, text in enumerate(self.choices[:26])}
            targets = sorted(letters.get(target, target) for target in targets)
        return Case("\n\n".join([*asked, *sorted(self.choices or ())]), "\n".join(targets) or None)

    def named_scores(self) -> Iterator[tuple[str, Score]]:
        for scorer, given in (self.scores or {}).items():
            values = given.value if isinstance(given.value, dict) else {"": given.value}
            for key, value in values.items():
                yield f"{scorer}.{key}" if key else scorer, Score(value, given.explanation)

    def work(self, model: str) -> Work:
        stopped = _STOPS.get(self.output.choices[0].stop_reason) if self.output.choices else None
        seconds = self.total_time if self.working_time is None else max(self.working_time, 0)
        trace = scored_trace(
            self._turn(),
            dict(self.named_scores()),
            error=(self.error.message or "the sample ended in an error") if self.error else None,
            stopped=_LIMITS.get(self.limit.type, "step_limit") if self.limit else stopped,
            duration_ms=None if seconds is None else round(seconds * 1000, 3),
        )
        requests = tuple(requests_of(self.events, model))
        if any(role == "model" for role, _ in requests):
            return Work(trace, requests, metered=True)
        # With no event to go by, only the last reply's usage is surely the model's own.
        if self.output.usage and not requests:
            replies = sum(message.role == "assistant" for message in self.messages)
            return Work(trace, (("model", self.output.request()),), metered=replies == 1)
        return Work(trace, requests)

    def _turn(self) -> Turn:
        turn = as_one_turn([said.in_openai_form(self.attachments) for said in self.messages])
        refused = {
            f"Error: {said.error.message}": _refusal(said.error)
            for said in self.messages
            if said.error and said.error.type == "parsing"
        }
        attempts = [
            attempt.model_copy(update={"outcome": refused.get(attempt.result, attempt.outcome)})
            for attempt in turn.tool_attempts or ()
        ]
        attempts += self._calls_outside_the_conversation(attempts[-1].step if attempts else 1)
        answer = _attached(self.output.completion or turn.answer, self.attachments)
        return turn.model_copy(update={"answer": answer, "tool_attempts": tuple(attempts)})

    def _calls_outside_the_conversation(self, step: int) -> Iterator[ToolAttempt]:
        """A sub-agent's calls, and those that compaction removed, are only among the events."""
        told = {call.id for said in self.messages for call in said.tool_calls or ()}
        for attempting, event in outside_scoring(self.events):
            if attempting and event.event == "tool" and event.function and event.id not in told:
                yield ToolAttempt(
                    step=step,
                    name=event.function,
                    arguments=json.dumps(event.arguments, ensure_ascii=False),
                    outcome="failed" if event.error else "executed",
                    result=_attached(text_of(event.result), self.attachments),
                )


def _refusal(fault: Fault) -> ToolOutcome:
    return "unknown_tool" if _NO_SUCH_TOOL.match(fault.message) else "malformed"


def _attached(text: str, attachments: dict[str, str]) -> str:
    reference = text.removeprefix("attachment://")
    return text if reference == text else attachments.get(reference, text)
