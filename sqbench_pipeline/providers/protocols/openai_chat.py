"""OpenAI Chat Completions, with the dialects of the servers that copy it."""

from collections.abc import Sequence
from typing import Any

from sqbench_pipeline.providers.config import ModelConfig
from sqbench_pipeline.providers.metering import Usage
from sqbench_pipeline.providers.protocols.wire import (
    Failed,
    Json,
    Pieces,
    arguments_text,
    counted,
    resendable,
)
from sqbench_pipeline.providers.reply import Reply
from sqbench_pipeline.trace import Message, ToolCall, ToolSpec

ECHOED = ("reasoning_content", "reasoning", "reasoning_details", "extra_content")
TRUNCATED = ("length", "max_tokens", "model_length", "model_context_window_exceeded")
FILTERED = ("content_filter", "sensitive", "refusal", "safety")
FAILED = ("error", "network_error", "insufficient_system_resource", "aborted", "abort")


def route(config: ModelConfig) -> str:
    return "/chat/completions"


def headers(key: str | None) -> dict[str, str]:
    return {"authorization": f"Bearer {key}"} if key else {}


def request(config: ModelConfig, messages: Sequence[Message], tools: Sequence[ToolSpec]) -> Json:
    body: Json = {"model": config.model, "messages": [_sent(message) for message in messages]}
    if tools:
        body["tools"] = [{"type": "function", "function": dict(tool)} for tool in tools]
    if config.stream:
        body |= {"stream": True, "stream_options": {"include_usage": True}}
    return body | config.params


def _sent(message: Message) -> Json:
    sent: Json = {"role": message.role, "content": message.content}
    if message.role == "tool":
        sent["tool_call_id"] = message.tool_call_id
    native: Json = message.native if isinstance(message.native, dict) else {}
    if message.tool_calls:
        signed = native.get("calls", {})
        sent["content"] = message.content or None
        sent["tool_calls"] = [
            {"id": call.id, "type": "function", **signed.get(call.id, {})}
            | {"function": {"name": call.name, "arguments": resendable(call.arguments)}}
            for call in message.tool_calls
        ]
    return sent | {name: native[name] for name in ECHOED if name in native}


def usage(body: Json) -> Usage | None:
    counts = body.get("usage") or body["choices"][0].get("usage") or {}
    read = counts.get("prompt_tokens_details") or {}
    prompt, output = counts.get("prompt_tokens"), counts.get("completion_tokens")
    total = counts.get("total_tokens")
    reasoning = (counts.get("completion_tokens_details") or {}).get("reasoning_tokens")
    if reasoning is None and total and "gemini" in str(body.get("model")):
        # Gemini's copy of this protocol counts thinking in the total alone.
        reasoning = total - counts["prompt_tokens"] - counts["completion_tokens"]
    return counted(
        prompt,
        output,
        cached=read.get("cached_tokens")
        or counts.get("prompt_cache_hit_tokens")
        or counts.get("cached_tokens"),
        written=read.get("cache_write_tokens") or read.get("cache_creation_input_tokens"),
        reasoning=reasoning,
        total=total,
    )


def reply(config: ModelConfig, body: Json) -> Reply:
    choice = body["choices"][0]
    reason = choice.get("finish_reason")
    if choice.get("error") or reason in FAILED:
        raise Failed(f"{reason} {choice.get('error') or ''}".strip())
    said = choice.get("message") or {} if reason in FILTERED else choice["message"]
    # An empty `reasoning_content` must go back too, or DeepSeek refuses the history.
    native: Json = {name: said[name] for name in ECHOED if said.get(name) not in (None, [])}
    calls = []
    for number, call in enumerate(said.get("tool_calls") or (), 1):
        name, arguments = call["function"].get("name") or "", call["function"].get("arguments")
        call_id = str(call.get("id") or f"call_{number}")
        calls.append(ToolCall(id=call_id, name=name, arguments=arguments_text(arguments or None)))
        if call.get("extra_content"):
            native.setdefault("calls", {})[call_id] = {"extra_content": call["extra_content"]}
    message = Message(
        role="assistant",
        content=_text(said.get("content")),
        reasoning=said.get("reasoning_content") or said.get("reasoning") or None,
        tool_calls=tuple(calls),
        native=native or None,
    )
    if said.get("refusal") or reason in FILTERED:
        return Reply(message, "blocked", detail=str(said.get("refusal") or reason))
    if reason in TRUNCATED:
        return Reply(message, "truncated", detail=reason)
    return Reply(message, "completed")


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "".join(part["text"] for part in content if part.get("type") == "text")
    return "" if content is None else content


class Stream:
    def __init__(self) -> None:
        self._message: Json = {"tool_calls": [], "reasoning_details": []}
        self._choice: Json = {"message": self._message}
        self._body: Json = {}
        self._calls: dict[int | None, Json] = {}
        self._pieces = Pieces()

    def add(self, event: Json) -> bool:
        # Usage may repeat, growing, in every event: the last one stands.
        self._body |= {name: event[name] for name in ("id", "model", "usage") if event.get(name)}
        for choice in (event.get("choices") or ())[:1]:
            self._body["choices"] = [self._choice]
            self._choice |= {
                n: choice[n] for n in ("finish_reason", "usage", "error") if choice.get(n)
            }
            delta = choice.get("delta") or {}
            for field in ("content", "reasoning_content", "reasoning", "refusal"):
                if delta.get(field) is not None:
                    self._pieces.add(self._message, field, _text(delta[field]))
            if delta.get("extra_content"):
                self._message["extra_content"] = delta["extra_content"]
            for fragment in delta.get("tool_calls") or ():
                self._add_call(fragment)
            for detail in delta.get("reasoning_details") or ():
                self._add_detail(detail)
        return False

    def _add_call(self, fragment: Json) -> None:
        """Dialects leave out the index, give every call index 0, or blank the ID and name."""
        index, function = fragment.get("index"), fragment.get("function") or {}
        call = self._calls.get(index)
        other_id = call and fragment.get("id") and fragment["id"] != call.get("id")
        unmarked = index is None and not fragment.get("id")
        if call is None or (function.get("name") and (other_id or unmarked)):
            call = self._calls[index] = {"function": {}}
            self._message["tool_calls"].append(call)
        call |= {
            n: fragment[n] for n in ("id", "extra_content") if fragment.get(n) and n not in call
        }
        if function.get("name"):
            call["function"]["name"] = function["name"]
        if function.get("arguments"):
            self._pieces.add(call["function"], "arguments", arguments_text(function["arguments"]))

    def _add_detail(self, fragment: Json) -> None:
        """OpenRouter cuts a signed block into fragments, and the signature covers the whole."""
        details = self._message["reasoning_details"]
        field = {"reasoning.text": "text", "reasoning.summary": "summary"}.get(fragment["type"])
        last = details[-1] if details else {}
        same = all(last.get(name) == fragment.get(name) for name in ("type", "index"))
        if not field or not same or last.get("signature"):
            details.append(fragment)
            return
        self._pieces.add(last, field, fragment.get(field) or "")
        last |= {name: value for name, value in fragment.items() if value and name != field}

    def body(self, ended: bool) -> Json | None:
        if not (ended or "finish_reason" in self._choice):
            return None
        self._pieces.join()
        return self._body
