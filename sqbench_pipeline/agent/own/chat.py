"""The server's side of OpenAI Chat Completions, which the gateway speaks to an own agent."""

import json
import time
import uuid
from typing import Any

from sqbench_pipeline.providers.reply import Reply
from sqbench_pipeline.trace import Message, ToolCall, ToolSpec

Json = dict[str, Any]
_OURS = {"model", "messages", "tools", "stream", "stream_options"}
_FINISH = {"completed": "stop", "truncated": "length", "blocked": "content_filter"}


def read_request(body: Any) -> tuple[list[Message], list[ToolSpec], Json]:
    """The messages, tools and other parameters. Raises ValueError for what cannot be forwarded."""
    try:
        if body.get("n") not in (None, 1):
            raise ValueError("the gateway returns one choice, so `n` must be 1")
        tools = [
            ToolSpec(
                name=tool["function"]["name"],
                description=tool["function"].get("description") or "",
                parameters=tool["function"].get("parameters") or {"type": "object"},
            )
            for tool in body.get("tools") or ()
        ]
        params = {k: v for k, v in body.items() if k not in _OURS and v is not None}
        return [_message(each) for each in body["messages"]], tools, params
    except (AttributeError, KeyError, TypeError) as error:
        raise ValueError(f"not a Chat Completions request: {error!r}") from None


def _message(given: Json) -> Message:
    content = given.get("content") or ""
    if isinstance(content, list):
        if any(part["type"] != "text" for part in content):
            raise ValueError("the gateway forwards text only")
        content = "\n".join(part["text"] for part in content)
    calls = [
        ToolCall(id=c["id"], name=c["function"]["name"], arguments=c["function"]["arguments"])
        for c in given.get("tool_calls") or ()
    ]
    return Message(
        role="system" if given["role"] == "developer" else given["role"],
        content=content,
        tool_calls=tuple(calls),
        tool_call_id=given.get("tool_call_id"),
    )


def completion(reply: Reply, model: str) -> Json:
    said = reply.message
    message: Json = {"role": "assistant", "content": said.content}
    if said.reasoning:
        message["reasoning_content"] = said.reasoning
    if said.tool_calls:
        message["content"] = said.content or None
        message["tool_calls"] = [
            {"id": c.id, "type": "function", "function": {"name": c.name, "arguments": c.arguments}}
            for c in said.tool_calls
        ]
    calling = said.tool_calls and reply.finish == "completed"
    finish = "tool_calls" if calling else _FINISH[reply.finish]
    body: Json = {
        "id": f"chatcmpl-{uuid.uuid4().hex}",
        "object": "chat.completion",
        "created": int(time.time()),
        "model": model,
        "choices": [{"index": 0, "message": message, "finish_reason": finish}],
    }
    if usage := reply.usage:
        body["usage"] = {
            "prompt_tokens": usage.input_tokens,
            "completion_tokens": usage.output_tokens,
            "total_tokens": usage.total_tokens,
            "prompt_tokens_details": {"cached_tokens": usage.cached_input_tokens},
            "completion_tokens_details": {"reasoning_tokens": usage.reasoning_tokens},
        }
    return body


def as_events(body: Json, *, with_usage: bool) -> str:
    """A whole completion as a stream. It is sent only once it is metered."""
    (choice,) = body["choices"]
    delta = dict(choice["message"])
    if "tool_calls" in delta:
        delta["tool_calls"] = [call | {"index": i} for i, call in enumerate(delta["tool_calls"])]
    head = {name: body[name] for name in ("id", "created", "model")}
    head["object"] = "chat.completion.chunk"
    chunks: list[Json] = [
        {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]},
        {"choices": [{"index": 0, "delta": {}, "finish_reason": choice["finish_reason"]}]},
    ]
    if with_usage and "usage" in body:
        chunks.append({"choices": [], "usage": body["usage"]})
    return "".join(f"data: {json.dumps(head | chunk)}\n\n" for chunk in chunks) + "data: [DONE]\n\n"
