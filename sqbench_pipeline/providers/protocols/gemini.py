"""Gemini generateContent."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from sqbench_pipeline.providers.config import ModelConfig
from sqbench_pipeline.providers.metering import Usage
from sqbench_pipeline.providers.protocols.wire import (
    Failed,
    Json,
    Pieces,
    arguments_object,
    arguments_text,
    counted,
    join_turn,
    system_text,
)
from sqbench_pipeline.providers.reply import Reply
from sqbench_pipeline.trace import Message, ToolCall, ToolSpec

TRUNCATED = ("MAX_TOKENS", "CONTINUATION")
FILTERED = (
    *("SAFETY", "RECITATION", "LANGUAGE", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII"),
    *("MODEL_ARMOR", "ESCALATION"),
)
# The model's own mistakes. Asking again would give it a second pass.
BOTCHED = ("MALFORMED_FUNCTION_CALL", "UNEXPECTED_TOOL_CALL", "TOO_MANY_TOOL_CALLS")
FAILURE_STATUS = {"MISSING_THOUGHT_SIGNATURE": 400, "PUP_LIMITED_DISABLED": 403}
# Marks the IDs that we made up for calls that came without one. They are never sent.
OUR_ID = "unnamed_"


def route(config: ModelConfig) -> str:
    name = config.model if "/" in config.model else f"models/{config.model}"
    method = "streamGenerateContent?alt=sse" if config.stream else "generateContent"
    return f"/{quote(name)}:{method}"


def headers(key: str | None) -> dict[str, str]:
    return {"x-goog-api-key": key} if key else {}


def request(config: ModelConfig, messages: Sequence[Message], tools: Sequence[ToolSpec]) -> Json:
    turns: list[Json] = []
    calls: dict[str | None, ToolCall] = {}
    for message in messages:
        if message.role == "tool":
            result = _named(calls[message.tool_call_id]) | {"response": {"output": message.content}}
            join_turn(turns, "user", "parts", [{"functionResponse": result}])
        elif message.role != "system":
            calls |= {call.id: call for call in message.tool_calls}
            role = "model" if message.role == "assistant" else "user"
            join_turn(turns, role, "parts", _parts(message))
    body: Json = {"contents": turns}
    if system := system_text(messages):
        body["systemInstruction"] = {"parts": [{"text": system}]}
    if tools:
        # `parameters` would take only a subset of JSON Schema.
        declared = [
            {"name": t.name, "description": t.description, "parametersJsonSchema": t.parameters}
            for t in tools
        ]
        body["tools"] = [{"functionDeclarations": declared}]
    return body | config.params


def _named(call: ToolCall) -> Json:
    return {"name": call.name} | ({} if call.id.startswith(OUR_ID) else {"id": call.id})


def _parts(message: Message) -> list[Any]:
    if isinstance(message.native, list):
        return message.native
    return ([{"text": message.content}] if message.content else []) + [
        {"functionCall": _named(call) | {"args": arguments_object(call.arguments) or {}}}
        for call in message.tool_calls
    ]


def usage(body: Json) -> Usage | None:
    counts = body["usageMetadata"]
    thoughts = counts.get("thoughtsTokenCount")
    return counted(
        counts["promptTokenCount"] + (counts.get("toolUsePromptTokenCount") or 0),
        (counts.get("candidatesTokenCount") or 0) + (thoughts or 0),
        cached=counts.get("cachedContentTokenCount"),
        reasoning=thoughts,
        total=counts.get("totalTokenCount"),
    )


def reply(config: ModelConfig, body: Json) -> Reply:
    if blocked := (body.get("promptFeedback") or {}).get("blockReason"):
        return Reply(Message(role="assistant"), "blocked", detail=str(blocked))
    candidate = body["candidates"][0]
    reason = candidate.get("finishReason") or "STOP"
    if reason in BOTCHED:
        return Reply(Message(role="assistant"), "completed", detail=reason)
    parts = (candidate.get("content") or {}).get("parts") or []
    calls = [part["functionCall"] for part in parts if part.get("functionCall")]
    message = Message(
        role="assistant",
        content="".join(part.get("text") or "" for part in parts if not part.get("thought")),
        reasoning="".join(part.get("text") or "" for part in parts if part.get("thought")) or None,
        tool_calls=tuple(
            ToolCall(
                id=call.get("id") or f"{OUR_ID}{number}",
                name=call["name"],
                arguments=arguments_text(call.get("args")),
            )
            for number, call in enumerate(calls, 1)
        ),
        native=parts if any(part.get("thoughtSignature") for part in parts) else None,
    )
    if reason == "STOP":
        return Reply(message, "completed")
    if reason in TRUNCATED:
        return Reply(message, "truncated", detail=reason)
    if reason.removeprefix("IMAGE_") in FILTERED:
        return Reply(message, "blocked", detail=reason)
    raise Failed(reason, FAILURE_STATUS.get(reason, 500))


class Stream:
    def __init__(self) -> None:
        self._body: Json = {}
        self._parts: list[Json] = []
        self._reason: str | None = None
        self._pieces = Pieces()

    def add(self, event: Json) -> bool:
        self._body |= {name: value for name, value in event.items() if value}
        for candidate in (event.get("candidates") or ())[:1]:
            self._reason = candidate.get("finishReason") or self._reason
            for part in (candidate.get("content") or {}).get("parts") or ():
                self._add_part(part)
        return False

    def _add_part(self, part: Json) -> None:
        """Plain text is joined. A part with a signature must go back exactly as it came."""
        last = self._parts[-1] if self._parts else {}
        plain = all("text" in p and p.keys() <= {"text", "thought"} for p in (last, part))
        if plain and last.get("thought") == part.get("thought"):
            self._pieces.add(last, "text", part["text"])
        elif part != {"text": ""}:
            self._parts.append(part)

    def body(self, ended: bool) -> Json | None:
        if not self._reason and not self._body.get("promptFeedback", {}).get("blockReason"):
            return None
        self._pieces.join()
        candidate = {"content": {"parts": self._parts}, "finishReason": self._reason}
        return self._body | {"candidates": [candidate]}
