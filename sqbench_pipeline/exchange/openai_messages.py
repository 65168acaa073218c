"""A conversation in OpenAI's chat format as one turn of a trace."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.trace import Message, ToolAttempt, ToolCall, ToolOutcome, Turn

_ROLES = {"developer": "system", "function": "tool"}
_ERROR = re.compile(r'\s*(?:error\s*[:：]|错误\s*[:：]|\{\s*"error"\s*:\s*["{](?!"))', re.I)


def as_one_turn(messages: Sequence[Mapping[str, Any]]) -> Turn:
    """The whole conversation, for a task that does not say how many turns it takes.

    The format does not say what came of a call. One whose result opens with `Error:` is `failed`,
    one with no result is `unfinished`, and the rest are `executed`. Nor does it say why a
    conversation ended, so the turn is `completed`.
    """
    if not isinstance(messages, list | tuple):
        raise InputError("expected a list of messages")
    return _turn([_message(raw, number) for number, raw in enumerate(messages, 1)])


def _message(raw: Mapping[str, Any], number: int) -> Message:
    try:
        calls = raw.get("tool_calls") or []
        if raw.get("function_call"):
            calls = [{"function": raw["function_call"]}]
        reasoning = raw.get("reasoning_content") or raw.get("reasoning")
        role = raw["role"].strip().lower()
        return Message(
            role=_ROLES.get(role, role),
            content=text_of(raw.get("content") or raw.get("refusal")),
            reasoning=reasoning if isinstance(reasoning, str) else None,
            tool_calls=tuple(map(_call, calls)),
            tool_call_id=raw.get("tool_call_id"),
        )
    except (AttributeError, KeyError, TypeError, ValueError):
        raise InputError(
            "expected an OpenAI chat message: a role of system, user, assistant or tool, "
            "its content, and tool calls that each name a function",
            place=f"message {number}",
        ) from None


def _call(raw: Mapping[str, Any]) -> ToolCall:
    function = raw["function"]
    arguments = function.get("arguments", "")
    if not isinstance(arguments, str):
        arguments = json.dumps(arguments, ensure_ascii=False)
    return ToolCall(id=raw.get("id") or "", name=function["name"], arguments=arguments)


def text_of(content: object) -> str:
    """A message's content, without its images and other media."""
    if content is None or isinstance(content, str):
        return content or ""
    if isinstance(content, list) and all(isinstance(p, dict) and "type" in p for p in content):
        return "\n".join(str(text) for p in content if (text := p.get("text") or p.get("refusal")))
    return json.dumps(content, ensure_ascii=False)


def _turn(messages: list[Message]) -> Turn:
    attempts: list[ToolAttempt] = []
    # Some harnesses reuse a call's ID, so a result belongs to the latest reply's calls.
    waiting: dict[str, list[int]] = {}
    answer, step = "", 0
    for message in messages:
        if message.role == "assistant":
            step, waiting = step + 1, {}
            answer = "" if message.tool_calls else message.content
            for call in message.tool_calls:
                waiting.setdefault(call.id, []).append(len(attempts))
                attempts.append(
                    ToolAttempt(
                        step=step, name=call.name, arguments=call.arguments, outcome="unfinished"
                    )
                )
        elif message.role == "tool" and (indexes := waiting.get(message.tool_call_id or "")):
            index = indexes.pop(0)
            outcome: ToolOutcome = "failed" if _ERROR.match(message.content) else "executed"
            update = {"outcome": outcome, "result": message.content}
            attempts[index] = attempts[index].model_copy(update=update)
    return Turn(
        status="completed", answer=answer, messages=tuple(messages), tool_attempts=tuple(attempts)
    )
