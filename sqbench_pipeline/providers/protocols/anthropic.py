"""Anthropic Messages."""

from collections.abc import Sequence
from typing import Any

from sqbench_pipeline.providers.config import ModelConfig
from sqbench_pipeline.providers.metering import Usage
from sqbench_pipeline.providers.protocols.wire import (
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

# Later versions refuse `temperature`, and the servers that copy this protocol know only this one.
VERSION = "2023-06-01"
TRUNCATED = ("max_tokens", "model_context_window_exceeded", "pause_turn")


def route(config: ModelConfig) -> str:
    return "/messages"


def headers(key: str | None) -> dict[str, str]:
    return {"anthropic-version": VERSION} | ({"x-api-key": key} if key else {})


def request(config: ModelConfig, messages: Sequence[Message], tools: Sequence[ToolSpec]) -> Json:
    turns: list[Json] = []
    for message in messages:
        if message.role != "system":
            role = "assistant" if message.role == "assistant" else "user"
            join_turn(turns, role, "content", _blocks(message))
    body: Json = {"model": config.model, "max_tokens": config.output_cap, "messages": turns}
    if system := system_text(messages):
        body["system"] = system
    if tools:
        body["tools"] = [
            {"name": tool.name, "description": tool.description, "input_schema": tool.parameters}
            for tool in tools
        ]
    if config.stream:
        body["stream"] = True
    return body | config.params


def _blocks(message: Message) -> list[Any]:
    if message.role == "tool":
        result = {"tool_use_id": message.tool_call_id, "content": message.content}
        return [{"type": "tool_result", **result}]
    blocks: list[Any] = [{"type": "text", "text": message.content}]
    blocks += (
        {"type": "tool_use", "id": call.id, "name": call.name, "input": call.arguments}
        for call in message.tool_calls
    )
    if isinstance(message.native, list):
        blocks = message.native
    # The protocol refuses a blank text block, and an input that is no object.
    return [
        block | {"input": arguments_object(arguments_text(block["input"])) or {}}
        if "input" in block
        else block
        for block in blocks
        if block["type"] != "text" or block["text"].strip()
    ]


def usage(body: Json) -> Usage | None:
    counts = body["usage"]
    # Compaction is charged, but left out of the counts at the top.
    steps = [counts, *(s for s in counts.get("iterations") or () if s["type"] == "compaction")]
    cached = sum(step.get("cache_read_input_tokens") or 0 for step in steps)
    written = sum(step.get("cache_creation_input_tokens") or 0 for step in steps)
    return counted(
        sum(step["input_tokens"] for step in steps) + cached + written,
        sum(step["output_tokens"] for step in steps),
        cached=cached,
        written=written,
        reasoning=(counts.get("output_tokens_details") or {}).get("thinking_tokens"),
    )


def reply(config: ModelConfig, body: Json) -> Reply:
    reason = body.get("stop_reason")
    if reason == "schema_enforcement_failed":
        return Reply(Message(role="assistant"), "completed", detail=reason)
    blocks = body["content"]
    message = Message(
        role="assistant",
        content="".join(block["text"] for block in blocks if block["type"] == "text"),
        reasoning="\n\n".join(b["thinking"] for b in blocks if b.get("thinking")) or None,
        tool_calls=tuple(
            ToolCall(id=block["id"], name=block["name"], arguments=arguments_text(block["input"]))
            for block in blocks
            if block["type"] == "tool_use"
        ),
        native=blocks if any(b["type"] not in ("text", "tool_use") for b in blocks) else None,
    )
    if reason == "refusal":
        explanation = (body.get("stop_details") or {}).get("explanation")
        return Reply(message, "blocked", detail=str(explanation or reason))
    if reason in TRUNCATED:
        return Reply(message, "truncated", detail=reason)
    return Reply(message, "completed")


class Stream:
    def __init__(self) -> None:
        self._body: Json = {}
        self._usage: Json = {}
        self._blocks: dict[int, Json] = {}
        self._pieces = Pieces()

    def add(self, event: Json) -> bool:
        match event.get("type"):
            case "message_start":
                self._body = event["message"]
                # The output count at the start is only that of the first token.
                self._usage = (self._body.get("usage") or {}) | {"output_tokens": None}
            case "content_block_start":
                self._blocks[event["index"]] = event["content_block"]
            case "content_block_delta":
                block = self._blocks[event["index"]]
                for field in ("text", "thinking", "signature", "partial_json"):
                    if event["delta"].get(field):
                        self._pieces.add(block, field, event["delta"][field])
            case "message_delta":
                self._body |= event["delta"]
                # These counts are running totals.
                self._usage |= {
                    k: n for k, n in (event.get("usage") or {}).items() if n is not None
                }
        return event.get("type") == "message_stop"

    def body(self, ended: bool) -> Json | None:
        if not self._body.get("stop_reason") and not (ended and self._body):
            return None
        self._pieces.join()
        for block in self._blocks.values():
            if "partial_json" in block:
                text = block.pop("partial_json")
                parsed = arguments_object(text)
                block["input"] = text if parsed is None else parsed
            elif block["type"] == "tool_use":
                block.setdefault("input", {})
        return self._body | {"content": list(self._blocks.values()), "usage": self._usage}
