"""What happened in a trial: the conversation, the tool requests and what was delivered."""

from typing import Literal

from pydantic import Field, JsonValue

from sqbench_pipeline.frozen import Frozen

Status = Literal["completed", "truncated", "blocked", "timeout", "step_limit", "error"]


class ToolSpec(Frozen):
    """A tool as the model is told of it. `parameters` is a JSON Schema."""

    name: str
    description: str
    parameters: dict[str, JsonValue]


class ToolCall(Frozen):
    """A tool request as the model wrote it. `arguments` may not be valid JSON."""

    id: str
    name: str
    arguments: str


class Message(Frozen):
    """One message, in no protocol's form.

    `native` holds what its protocol needs sent back unchanged, such as signed reasoning.
    """

    role: Literal["system", "user", "assistant", "tool"]
    content: str = ""
    reasoning: str | None = None
    tool_calls: tuple[ToolCall, ...] = ()
    tool_call_id: str | None = None
    native: JsonValue = None


ToolOutcome = Literal[
    "executed", "failed", "proposed", "forbidden", "unknown_tool", "malformed", "unfinished"
]


class ToolAttempt(Frozen):
    """A tool request and what came of it. `step` counts the trial's model replies from 1."""

    step: int
    name: str
    arguments: str
    outcome: ToolOutcome
    result: str = ""


class Turn(Frozen):
    """From one user prompt to the reply that ends it.

    `answer` is that reply as written, reasoning tags included. `files` and `removed` are how the
    workspace then differed from the task's inputs. `tool_attempts` is None if nobody saw them.
    """

    status: Status
    answer: str = ""
    messages: tuple[Message, ...] = ()
    tool_attempts: tuple[ToolAttempt, ...] | None = None
    files: dict[str, bytes] = Field(default_factory=dict)
    removed: tuple[str, ...] = ()
    state: JsonValue = None
    duration_ms: float | None = None
    total_tokens: int | None = None


class Trace(Frozen):
    """A whole trial. It stops at the first turn that does not complete, and `error` says why."""

    turns: tuple[Turn, ...]
    error: str | None = None

    @property
    def status(self) -> Status:
        return self.turns[-1].status

    @property
    def answer(self) -> str:
        return self.turns[-1].answer
