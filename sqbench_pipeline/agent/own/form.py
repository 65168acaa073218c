"""The request that an own agent gets for each turn, and the response that it gives."""

import base64
import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated, Any, Literal, Self

from pydantic import Field, JsonValue, field_validator, model_validator

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.files.validation import validated
from sqbench_pipeline.frozen import Frozen
from sqbench_pipeline.providers.body import MAX_BRACKETS_AND_LINES, cleaned
from sqbench_pipeline.providers.metering import Usage
from sqbench_pipeline.providers.protocols.wire import MAX_TOKENS
from sqbench_pipeline.sandbox.tree import check_path
from sqbench_pipeline.trace import ToolOutcome

VERSION = 1

Count = Annotated[int, Field(ge=0, le=MAX_TOKENS)]


class ReportedUsage(Frozen):
    input_tokens: Count
    output_tokens: Count
    cached_input_tokens: Count = 0
    cache_write_tokens: Count = 0
    reasoning_tokens: Count | None = None

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        if self.cached_input_tokens + self.cache_write_tokens > self.input_tokens:
            raise ValueError("input_tokens must include the cached tokens")
        if (self.reasoning_tokens or 0) > self.output_tokens:
            raise ValueError("output_tokens must include the reasoning tokens")
        return self

    @property
    def usage(self) -> Usage:
        return Usage(**self.model_dump())


class ReportedAttempt(Frozen):
    name: str
    arguments: JsonValue = {}
    outcome: ToolOutcome = "executed"
    result: JsonValue = ""


class Response(Frozen):
    """`usage` has an entry per model call. A file that is None is removed."""

    sqbench: Literal[1] = 1
    answer: str = ""
    status: Literal["completed", "truncated", "blocked", "step_limit", "error"] = "completed"
    error: str | None = None
    files: dict[str, bytes | None] = {}
    usage: tuple[ReportedUsage, ...] | None = None
    tool_attempts: tuple[ReportedAttempt, ...] | None = None
    session: JsonValue = None

    @field_validator("usage", mode="before")
    @classmethod
    def _one_call_needs_no_list(cls, usage: object) -> object:
        return [usage] if isinstance(usage, dict) else usage

    @field_validator("files", mode="before")
    @classmethod
    def _decoded(cls, files: object) -> object:
        if not isinstance(files, dict):
            return files
        return {
            check_path(name.removeprefix("./")): _content(name, value)
            for name, value in files.items()
        }


def _content(name: str, value: object) -> bytes | None:
    match value:
        case None:
            return None
        case str(text):
            return text.encode(errors="replace")
        case {"base64": str(encoded)}:
            return base64.b64decode("".join(encoded.split()), validate=True)
    raise ValueError(f'{name[:80]!r} must be text, {{"base64": "..."}} or null')


def encoded_files(files: Mapping[str, bytes]) -> dict[str, Any]:
    def encoded(data: bytes) -> Any:
        with suppress(UnicodeDecodeError):
            return data.decode()
        return {"base64": base64.b64encode(data).decode()}

    return {name: encoded(data) for name, data in files.items()}


def read_response(text: str, *, is_json: bool = False) -> Response:
    """Output is the answer itself, unless it is declared JSON or is an object with "sqbench".

    Raises InputError for a response that is meant to be in the form and is not.
    """
    text = text.removeprefix("\ufeff").strip()
    try:
        if text.count("{") + text.count("[") > MAX_BRACKETS_AND_LINES:
            raise ValueError(f"it has over {MAX_BRACKETS_AND_LINES:,} brackets")
        data = cleaned(json.loads(text), str)
    except (ValueError, RecursionError) as error:
        if is_json or '{"sqbench":' in "".join(text.split()):
            cause = f"is not one JSON value ({error}); logs go to stderr"
            raise InputError(cause, place="the agent's response") from None
        return Response(answer=text)
    if is_json and isinstance(data, str):
        return Response(answer=data)
    if is_json or (isinstance(data, dict) and "sqbench" in data):
        return validated(Response, data, file=None, place="the agent's response")
    return Response(answer=text)
