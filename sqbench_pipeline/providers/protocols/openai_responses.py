"""OpenAI Responses. We keep the history ourselves, so the provider is asked to store nothing."""

from collections.abc import Sequence
from typing import Any

from sqbench_pipeline.providers.config import ModelConfig
from sqbench_pipeline.providers.metering import Usage
from sqbench_pipeline.providers.protocols.openai_chat import headers as headers
from sqbench_pipeline.providers.protocols.wire import (
    Failed,
    Json,
    arguments_text,
    counted,
    resendable,
)
from sqbench_pipeline.providers.reply import Reply
from sqbench_pipeline.trace import Message, ToolCall, ToolSpec


def route(config: ModelConfig) -> str:
    return "/responses"


def request(config: ModelConfig, messages: Sequence[Message], tools: Sequence[ToolSpec]) -> Json:
    items = [item for message in messages for item in _items(message)]
    body: Json = {"model": config.model, "input": items, "store": False}
    if tools:
        # Strict mode, the default here alone, would make optional arguments required.
        body["tools"] = [{"type": "function", "strict": False, **dict(tool)} for tool in tools]
    if config.stream:
        body["stream"] = True
    return body | config.params


def _items(message: Message) -> list[Any]:
    if message.role == "tool":
        result = {"call_id": message.tool_call_id, "output": message.content}
        return [{"type": "function_call_output", **result}]
    items: list[Any] = []
    if isinstance(message.native, list):
        items += message.native
    else:
        if message.content or not message.tool_calls:
            items.append({"type": "message", "role": message.role, "content": message.content})
        items += (
            {"type": "function_call", "call_id": c.id, "name": c.name, "arguments": c.arguments}
            for c in message.tool_calls
        )
    return [
        item | {"arguments": resendable(arguments_text(item.get("arguments")))}
        if item["type"] == "function_call"
        else item
        for item in items
    ]


def usage(body: Json) -> Usage | None:
    counts = body["usage"]
    read = counts.get("input_tokens_details") or {}
    return counted(
        counts.get("input_tokens"),
        counts.get("output_tokens"),
        cached=read.get("cached_tokens"),
        written=read.get("cache_write_tokens"),
        reasoning=(counts.get("output_tokens_details") or {}).get("reasoning_tokens"),
        total=counts.get("total_tokens"),
    )


def reply(config: ModelConfig, body: Json) -> Reply:
    status, items = body.get("status") or "completed", body["output"]
    if status not in ("completed", "incomplete"):
        raise Failed(f"the response is {status}")
    said = [item for item in items if item["type"] == "message"]
    # Commentary is the model's talk on the way to its answer.
    final = [item for item in said if item.get("phase") != "commentary"] or said
    thoughts = [item for item in items if item["type"] == "reasoning"]
    thought = [p["text"] for t in thoughts for p in t.get("content") or t.get("summary") or ()]
    message = Message(
        role="assistant",
        content="".join(_parts(final, "output_text", "text")),
        reasoning="\n\n".join(thought) or None,
        tool_calls=tuple(
            ToolCall(
                id=c["call_id"],
                name=c["name"],
                arguments=arguments_text(c.get("arguments") or None),
            )
            for c in items
            if c["type"] == "function_call"
        ),
        native=items if thoughts or any(item.get("phase") for item in said) else None,
    )
    reason = (body.get("incomplete_details") or {}).get("reason")
    refusal = "".join(_parts(said, "refusal", "refusal"))
    if refusal or reason == "content_filter":
        return Reply(message, "blocked", detail=refusal or reason)
    # llama.cpp says `completed` of a reply that the cap cut short.
    cap, spent = config.output_cap, (body.get("usage") or {}).get("output_tokens")
    if status == "incomplete" or (cap and spent == cap):
        return Reply(message, "truncated", detail=str(reason or "max_output_tokens"))
    return Reply(message, "completed")


def _parts(messages: list[Json], kind: str, field: str) -> list[str]:
    return [part[field] for said in messages for part in said["content"] if part["type"] == kind]


class Stream:
    def __init__(self) -> None:
        self._items: list[Json] = []
        self._response: Json | None = None

    def add(self, event: Json) -> bool:
        match event.get("type"):
            case "response.output_item.done":
                self._items.append(event["item"])
            case "response.completed" | "response.incomplete" | "response.failed" as kind:
                self._response = {"status": kind.removeprefix("response.")} | event["response"]
        return self._response is not None

    def body(self, ended: bool) -> Json | None:
        if self._response is None:
            return None
        return self._response | {"output": self._response.get("output") or self._items}
