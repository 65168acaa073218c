"""What a protocol's module provides, and the pieces that all of them use."""

import json
import math
from collections.abc import Sequence
from typing import Any, Protocol

from sqbench_pipeline.providers.config import ModelConfig
from sqbench_pipeline.providers.metering import Usage
from sqbench_pipeline.providers.reply import Reply
from sqbench_pipeline.trace import Message, ToolSpec

Json = dict[str, Any]
MAX_TOKENS = 10**9
# Well within what can be stored and read back, and far past any real reply.
MAX_DEPTH = 100


def _finite(text: str) -> float | None:
    """NaN, Infinity and 1e999 are not JSON, and could be neither stored nor sent back."""
    return number if math.isfinite(number := float(text)) else None


decode = json.JSONDecoder(parse_constant=_finite, parse_float=_finite, strict=False).decode
encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class Fold(Protocol):
    """Gathers a stream's events into the body that an unstreamed request would have got."""

    def add(self, event: Json) -> bool:
        """Take one event, and say whether it was the last."""

    def body(self, ended: bool) -> Json | None:
        """None if the answer is not whole. `ended` is whether the last event came."""


class Wire(Protocol):
    """A body of the wrong shape may raise any of MISSHAPEN."""

    def route(self, config: ModelConfig) -> str: ...

    def headers(self, key: str | None) -> dict[str, str]: ...

    def request(
        self, config: ModelConfig, messages: Sequence[Message], tools: Sequence[ToolSpec]
    ) -> Json: ...

    def Stream(self) -> Fold: ...

    def usage(self, body: Json) -> Usage | None: ...

    def reply(self, config: ModelConfig, body: Json) -> Reply:
        """The answer, without its usage. Raises Failed if the body says that there is none."""


MISSHAPEN = (ValueError, LookupError, TypeError, AttributeError, RecursionError)


class Failed(Exception):
    """A body that came with HTTP 200 reports a failure. `status` is the one it amounts to."""

    def __init__(self, reason: str, status: int = 500) -> None:
        super().__init__(reason)
        self.status = status


def counted(
    input_tokens: Any,
    output_tokens: Any,
    *,
    cached: Any = None,
    written: Any = None,
    reasoning: Any = None,
    total: Any = None,
) -> Usage | None:
    """Counts in our convention, or None if they are missing or cannot be true."""
    cached, written = cached or 0, written or 0
    counts = (input_tokens, output_tokens, cached, written, reasoning or 0, total or 0)
    if not all(type(n) in (int, float) and 0 <= n <= MAX_TOKENS and n % 1 == 0 for n in counts):
        return None
    # Some servers leave reasoning out of the output count. Only the total shows it.
    if reasoning and total == input_tokens + output_tokens + reasoning:
        output_tokens += reasoning
    if (
        input_tokens == 0
        or cached + written > input_tokens
        or (reasoning or 0) > output_tokens
        or (total and total != input_tokens + output_tokens)
    ):
        return None
    thought = None if reasoning is None else int(reasoning)
    return Usage(int(input_tokens), int(output_tokens), int(cached), int(written), thought)


def arguments_text(arguments: Any) -> str:
    """A call's arguments as the model wrote them, from servers that send text or an object."""
    if isinstance(arguments, str):
        return arguments
    return encode({} if arguments is None else arguments)


def arguments_object(text: str) -> Json | None:
    """None unless the text is an object that can be stored and sent back as it is."""
    try:
        arguments = json.loads(text)
        json.dumps(arguments, allow_nan=False, ensure_ascii=False).encode()
    except (ValueError, RecursionError):
        return None
    # Some depth is left for the message around it.
    fits = isinstance(arguments, dict) and not nests_deeper(arguments, MAX_DEPTH - 10)
    return arguments if fits else None


def nests_deeper(value: Any, levels: int) -> bool:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(levels):
        nested = (v.values() if isinstance(v, dict) else v for v in level)
        if not (level := [v for values in nested for v in values if isinstance(v, dict | list)]):
            return False
    return True


def resendable(arguments: str) -> str:
    """Servers parse the calls in a history and refuse it all for one that is malformed."""
    return "{}" if arguments_object(arguments) is None else arguments


def system_text(messages: Sequence[Message]) -> str:
    return "\n\n".join(message.content for message in messages if message.role == "system")


def join_turn(turns: list[Json], role: str, field: str, parts: list[Any]) -> None:
    """Add parts to a history whose roles must alternate and whose turns cannot be empty."""
    if turns and turns[-1]["role"] == role:
        turns[-1][field] += parts
    elif parts:
        turns.append({"role": role, field: list(parts)})


class Pieces:
    """Text fields that arrive in fragments, joined once so that time stays linear."""

    def __init__(self) -> None:
        self._fields: dict[tuple[int, str], tuple[Json, list[str]]] = {}

    def add(self, holder: Json, field: str, piece: str) -> None:
        key = id(holder), field
        if key not in self._fields:
            self._fields[key] = holder, [holder.get(field) or ""]
        self._fields[key][1].append(piece)

    def join(self) -> None:
        for (_, field), (holder, pieces) in self._fields.items():
            holder[field] = "".join(pieces)
