"""The tool requests of a delivery: those in its trace, or those that its answer proposes."""

from contextlib import suppress
from typing import Any, NamedTuple

from sqbench_pipeline.criteria.json_text import json_in, parsed
from sqbench_pipeline.criteria.outcomes import BadDelivery
from sqbench_pipeline.trace import ToolAttempt

_LISTS = ("tool_calls", "toolCalls", "calls", "function_call", "function")
_NAMES = ("tool", "tool_name", "toolName", "name", "function")
_ARGUMENTS = ("arguments", "args", "parameters", "params", "input")


class Request(NamedTuple):
    """`arguments` stays text if it is not valid JSON."""

    name: str
    arguments: Any


def attempted(attempts: tuple[ToolAttempt, ...]) -> list[Request]:
    """Every request, but for a malformed one that the model then made again properly."""
    last_sound = {a.name: index for index, a in enumerate(attempts) if a.outcome != "malformed"}
    return [
        Request(attempt.name, _arguments(attempt.arguments))
        for index, attempt in enumerate(attempts)
        if attempt.outcome != "malformed" or index > last_sound.get(attempt.name, -1)
    ]


def proposed(answer: str) -> list[Request] | None:
    """None if the answer holds no proposal. Empty if it proposes to call nothing."""
    with suppress(BadDelivery):
        return requests_in(json_in(answer, like={"arguments": {}}))
    return None


def requests_in(value: Any) -> list[Request] | None:
    if isinstance(value, list):
        found = [requests_in(item) for item in value]
        return None if None in found else [request for part in found for request in part or ()]
    if not isinstance(value, dict):
        return None
    for key in _LISTS:
        if isinstance(value.get(key), list | dict):
            return requests_in(value[key])
    arguments = next((value[key] for key in _ARGUMENTS if key in value), None)
    key = next((key for key in _NAMES if key in value), "")
    # A record with only a `name` is more likely a person than a tool.
    if not key or (key == "name" and arguments is None and len(value) > 1):
        return None
    name = value[key]
    if name in (None, "", "none"):
        return []
    return [Request(name, _arguments(arguments))] if isinstance(name, str) else None


def _arguments(written: Any) -> Any:
    if written is None or written == "":
        return {}
    with suppress(BadDelivery):
        return parsed(written) if isinstance(written, str) else written
    return written
