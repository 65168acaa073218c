"""One scripted tool loop in each protocol, checked both ways against the vendors' SDK types.

Each script thinks, signs its thought, and calls `add` twice at once. Given both results and its
thought unchanged, it answers with the results. Anything else gets HTTP 400 with the reason.
"""

import json
from collections.abc import Iterator
from functools import cache, wraps

from pydantic import TypeAdapter

from fakes.endpoint import Response, failure

THOUGHT, SIGNATURE = "先算两次。", "c2lnbmVk"
ARGUMENTS = [{"a": 1, "b": 2}, {"a": 30, "b": 4}]
# Every reply reads 1,000 tokens (900 cached) and writes 100 (60 of them reasoning).
adapter = cache(TypeAdapter)


def sse(*events, end=b""):
    lines = (f"data: {json.dumps(event)}\n\n".encode() for event in events)
    return Response([*lines, end], headers={"content-type": "text/event-stream"})


def checked(kind, value):
    """Request types drop unknown fields and check lists lazily, so the result is compared."""

    def walked(item):
        if isinstance(item, dict):
            return {name: walked(inner) for name, inner in item.items()}
        return [walked(inner) for inner in item] if isinstance(item, list | Iterator) else item

    assert walked(adapter(kind).validate_python(value)) == value, f"not a {kind}: {value}"


def typed(kind, value):
    adapter(kind).validate_json(json.dumps(value))
    return value


def refusing(script):
    @wraps(script)
    def run(request):
        try:
            return script(request)
        except (AssertionError, ValueError, LookupError) as error:
            return failure(400, repr(error))

    return run


def halves(text):
    return text[: len(text) // 2], text[len(text) // 2 :]


@refusing
def openai_chat(request):
    from openai.types.chat import ChatCompletion, ChatCompletionChunk
    from openai.types.chat import completion_create_params as params

    body, streamed = request.body, request.body.get("stream")
    assert request.path == "/v1/chat/completions"
    assert request.headers["authorization"].startswith("Bearer ")
    # `reasoning_content` is DeepSeek's addition to the protocol.
    plain = [{k: v for k, v in m.items() if k != "reasoning_content"} for m in body["messages"]]
    kind = params.CompletionCreateParamsStreaming
    checked(
        kind if streamed else params.CompletionCreateParamsNonStreaming, body | {"messages": plain}
    )
    calls = [
        {"id": f"c{i}", "type": "function", "function": {"name": "add", "arguments": json.dumps(a)}}
        for i, a in enumerate(ARGUMENTS)
    ]
    message = {
        "role": "assistant",
        "content": None,
        "reasoning_content": THOUGHT,
        "tool_calls": calls,
    }
    deltas = [{"reasoning_content": half} for half in halves(THOUGHT)]
    deltas += [
        {"tool_calls": [call | {"index": i, "function": {"name": "add", "arguments": ""}}]}
        for i, call in enumerate(calls)
    ]
    deltas += [
        {"tool_calls": [{"index": i, "function": {"arguments": halves(json.dumps(a))[half]}}]}
        for half in (0, 1)
        for i, a in enumerate(ARGUMENTS)
    ]
    results = {m["tool_call_id"]: m["content"] for m in body["messages"] if m["role"] == "tool"}
    if results:
        assert body["messages"][-3] == message
        message = {"role": "assistant", "content": f"{results['c0']} 和 {results['c1']}"}
        deltas = [{"content": half} for half in halves(message["content"])]
    usage = {"prompt_tokens": 1000, "completion_tokens": 100, "total_tokens": 1100}
    usage["prompt_tokens_details"] = {"cached_tokens": 900}
    usage["completion_tokens_details"] = {"reasoning_tokens": 60}
    head = {"id": "r1", "created": 1, "model": "served-1", "object": "chat.completion"}
    choice = {"index": 0, "finish_reason": "stop" if results else "tool_calls"}
    if not streamed:
        whole = head | {"choices": [choice | {"message": message}], "usage": usage}
        return Response(typed(ChatCompletion, whole))
    assert body["stream_options"] == {"include_usage": True}
    chunks = [{"choices": [{"index": 0, "delta": delta}]} for delta in deltas]
    chunks += [{"choices": [choice | {"delta": {}}]}, {"choices": [], "usage": usage}]
    head["object"] = "chat.completion.chunk"
    return sse(*(typed(ChatCompletionChunk, head | c) for c in chunks), end=b"data: [DONE]\n\n")


@refusing
def openai_responses(request):
    from openai.types import responses as types
    from openai.types.responses import response_create_params as params

    body, streamed = request.body, request.body.get("stream")
    assert request.path == "/v1/responses"
    assert request.headers["authorization"].startswith("Bearer ")
    kind = params.ResponseCreateParamsStreaming
    checked(kind if streamed else params.ResponseCreateParamsNonStreaming, body)

    def said(text, phase):
        content = [{"type": "output_text", "text": text, "annotations": []}]
        item = {"type": "message", "id": "m1", "role": "assistant", "status": "completed"}
        return item | {"content": content, "phase": phase}

    summary = [{"type": "summary_text", "text": THOUGHT}]
    items = [{"type": "reasoning", "id": "t1", "summary": summary, "encrypted_content": SIGNATURE}]
    items += [said("Adding.", "commentary")]
    items += [
        {"type": "function_call", "call_id": f"c{i}", "name": "add", "arguments": json.dumps(a)}
        for i, a in enumerate(ARGUMENTS)
    ]
    if results := {item["call_id"]: item["output"] for item in body["input"] if "output" in item}:
        assert body["input"][-6:-2] == items
        answer = said(f"{results['c0']} 和 {results['c1']}", "final_answer")
        items = [said("Nearly there.", "commentary"), answer]
    usage = {"input_tokens": 1000, "output_tokens": 100, "total_tokens": 1100}
    usage["input_tokens_details"] = {"cached_tokens": 900, "cache_write_tokens": 0}
    usage["output_tokens_details"] = {"reasoning_tokens": 60}
    whole = {"id": "r1", "created_at": 1, "model": "served-1", "object": "response"}
    whole |= {"parallel_tool_calls": True, "tool_choice": "auto", "tools": []}
    whole |= {"status": "completed", "output": items, "usage": usage}
    if not streamed:
        return Response(typed(types.Response, whole))
    events = [
        typed(
            types.ResponseOutputItemDoneEvent,
            {
                "type": "response.output_item.done",
                "item": item,
                "output_index": i,
                "sequence_number": i,
            },
        )
        for i, item in enumerate(items)
    ]
    last = {"type": "response.completed", "response": whole, "sequence_number": len(items)}
    return sse(*events, typed(types.ResponseCompletedEvent, last))


@refusing
def anthropic(request):
    from anthropic import types
    from anthropic.types import message_create_params as params

    body, streamed = request.body, request.body.get("stream")
    assert request.path == "/v1/messages"
    assert {"x-api-key", "anthropic-version"} <= request.headers.keys()
    kind = params.MessageCreateParamsStreaming
    checked(kind if streamed else params.MessageCreateParamsNonStreaming, body)
    blocks = [{"type": "thinking", "thinking": THOUGHT, "signature": SIGNATURE}]
    blocks += [{"type": "redacted_thinking", "data": SIGNATURE}]
    blocks += [
        {"type": "tool_use", "id": f"c{i}", "name": "add", "input": arguments}
        for i, arguments in enumerate(ARGUMENTS)
    ]
    last = body["messages"][-1]["content"]
    if results := {b["tool_use_id"]: b["content"] for b in last if b["type"] == "tool_result"}:
        assert body["messages"][-2] == {"role": "assistant", "content": blocks}
        blocks = [{"type": "text", "text": f"{results['c0']} 和 {results['c1']}"}]
    read = {"input_tokens": 100, "cache_read_input_tokens": 900}
    written = {"output_tokens": 100, "output_tokens_details": {"thinking_tokens": 60}}
    head = {"id": "r1", "model": "served-1", "role": "assistant", "type": "message"}
    stop = {"stop_reason": "end_turn" if results else "tool_use"}
    if not streamed:
        whole = head | stop | {"content": blocks, "usage": read | written}
        return Response(typed(types.Message, whole))
    start = head | {"content": [], "usage": read | {"output_tokens": 1}}
    events = [{"type": "message_start", "message": start}]
    events += [event | {"index": i} for i, b in enumerate(blocks) for event in _block_events(b)]
    events += [{"type": "message_delta", "delta": stop, "usage": written}, {"type": "message_stop"}]
    return sse({"type": "ping"}, *(typed(types.RawMessageStreamEvent, e) for e in events))


def _block_events(block):
    blank = {"text": "", "thinking": "", "signature": "", "input": {}}
    yield {
        "type": "content_block_start",
        "content_block": {k: blank.get(k, v) for k, v in block.items()},
    }
    for field in filter(block.__contains__, blank):
        if field == "input":
            pieces = ("", *halves(json.dumps(block[field])))
            deltas = [{"type": "input_json_delta", "partial_json": piece} for piece in pieces]
        else:
            deltas = [{"type": f"{field}_delta", field: half} for half in halves(block[field])]
        yield from ({"type": "content_block_delta", "delta": delta} for delta in deltas)
    yield {"type": "content_block_stop"}


@refusing
def gemini(request):
    from google.genai import types

    body, streamed = request.body, request.path.endswith(":streamGenerateContent?alt=sse")
    assert streamed or request.path == "/v1/models/fake:generateContent"
    assert request.headers["x-goog-api-key"]
    # These types refuse unknown fields themselves.
    typed(list[types.Content], [*body["contents"], body["systemInstruction"]])
    typed(list[types.Tool], body["tools"])
    assert body.keys() == {"contents", "systemInstruction", "tools"}
    calls = [{"functionCall": {"name": "add", "args": arguments}} for arguments in ARGUMENTS]
    calls[0]["thoughtSignature"] = SIGNATURE
    parts = [{"text": THOUGHT, "thought": True}, *calls]
    pieces = [*({"text": half, "thought": True} for half in halves(THOUGHT)), *calls]
    last = body["contents"][-1]["parts"]
    if results := [part["functionResponse"] for part in last if "functionResponse" in part]:
        assert body["contents"][-2] == {"role": "model", "parts": parts}
        assert all(r["name"] == "add" and "id" not in r for r in results)
        parts = [{"text": " 和 ".join(result["response"]["output"] for result in results)}]
        pieces = [{"text": half} for half in halves(parts[0]["text"])]
    usage = {"promptTokenCount": 1000, "cachedContentTokenCount": 900, "totalTokenCount": 1100}
    usage |= {"candidatesTokenCount": 40, "thoughtsTokenCount": 60}

    def chunk(parts, counts, **finish):
        candidate = {"content": {"role": "model", "parts": parts}, **finish}
        head = {"responseId": "r1", "modelVersion": "served-1", "usageMetadata": counts}
        return typed(types.GenerateContentResponse, head | {"candidates": [candidate]})

    if not streamed:
        return Response(chunk(parts, usage, finishReason="STOP"))
    early = [chunk([piece], {"promptTokenCount": 1000}) for piece in pieces]
    return sse(*early, chunk([{"text": ""}], usage, finishReason="STOP"))


VENDORS = {
    "openai-chat": openai_chat,
    "openai-responses": openai_responses,
    "anthropic": anthropic,
    "gemini": gemini,
}
