import json
import os
from decimal import Decimal
from urllib.parse import urlsplit

import pytest

from fakes.endpoint import Response, chat
from fakes.vendors import ARGUMENTS, THOUGHT, VENDORS, sse
from sqbench_pipeline.providers.metering import Usage
from sqbench_pipeline.providers.reply import Reply
from sqbench_pipeline.trace import Message, ToolCall, ToolSpec

NUMBERS = {"a": {"type": "integer"}, "b": {"type": "integer"}}
ADD = ToolSpec(
    name="add",
    description="Add two numbers.",
    parameters={"type": "object", "properties": NUMBERS, "required": ["a", "b"]},
)
SERVER = os.environ.get("SQBENCH_TEST_SERVER", "")
both_ways = pytest.mark.parametrize("stream", [False, True], ids=["whole", "streamed"])


def result_of(call):
    total = sum(json.loads(call.arguments).values())
    return Message(role="tool", tool_call_id=call.id, content=str(total))


def tool_loop(caller, server, messages, **fields):
    first = caller.ask(server, messages, [ADD], **fields)
    assert isinstance(first, Reply), first
    # Through JSON, as a transcript is when it is stored.
    said = Message.model_validate_json(first.message.model_dump_json())
    second = caller.ask(
        server, [*messages, said, *map(result_of, said.tool_calls)], [ADD], **fields
    )
    assert isinstance(second, Reply), second
    return first, second


@both_ways
@pytest.mark.parametrize("protocol", VENDORS)
def test_a_tool_loop_returns_signed_reasoning_unchanged(caller, endpoint, protocol, stream):
    messages = [Message(role="system", content="Be brief."), Message(role="user", content="Add.")]
    server = endpoint(VENDORS[protocol])
    first, second = tool_loop(caller, server, messages, protocol=protocol, stream=stream)
    assert first.message.reasoning == THOUGHT
    assert [json.loads(call.arguments) for call in first.message.tool_calls] == ARGUMENTS
    assert (second.message.content, second.finish) == ("3 和 34", "completed")
    assert len(caller.metered) == 2
    for metered in caller.metered:
        assert metered.usage == Usage(1000, 100, 900, 0, 60)
        assert metered.estimated.amount == Decimal("0.00118")
        assert (metered.served_model, metered.response_id) == ("served-1", "r1")


@pytest.mark.skipif(
    urlsplit(SERVER).hostname not in ("127.0.0.1", "localhost", "::1"),
    reason="SQBENCH_TEST_SERVER does not hold the loopback URL of a llama.cpp server",
)
@both_ways
@pytest.mark.parametrize("protocol", ["openai-chat", "openai-responses", "anthropic"])
def test_a_real_server_completes_a_tool_loop_and_shows_truncation(caller, protocol, stream):
    messages = [Message(role="system", content="Use the add tool for every sum.")]
    # A very small model calls a tool only after examples.
    for a, b in ((2, 3), (10, 7)):
        call = ToolCall(id=f"c{a}", name="add", arguments=json.dumps({"a": a, "b": b}))
        messages += [
            Message(role="user", content=f"What is {a} + {b}?"),
            Message(role="assistant", tool_calls=(call,)),
            result_of(call),
            Message(role="assistant", content=f"The sum is {a + b}."),
        ]
    messages.append(Message(role="user", content="What is 21 + 4?"))
    cap = "max_output_tokens" if protocol == "openai-responses" else "max_tokens"
    fields = {"protocol": protocol, "stream": stream, "retries": 0}
    first, second = tool_loop(
        caller, SERVER, messages, params={"temperature": 0, cap: 64}, **fields
    )
    assert [json.loads(call.arguments) for call in first.message.tool_calls] == [{"a": 21, "b": 4}]
    assert (second.finish, "25" in second.message.content) == ("completed", True)
    story = [Message(role="user", content="Tell a long story.")]
    cut = caller.ask(SERVER, story, params={"temperature": 0, cap: 4}, **fields)
    assert (cut.finish, cut.usage.output_tokens) == ("truncated", 4)
    for metered, reserved in zip(caller.metered, caller.reserved, strict=True):
        assert 0 < metered.estimated.amount <= reserved.amount
    too_long = [Message(role="user", content="word " * 200_000)]
    assert caller.ask(SERVER, too_long, **fields).kind == "unfit"


def counts(prompt=1000, completion=100, **more):
    return {"prompt_tokens": prompt, "completion_tokens": completion, **more}


THINKING = {"completion_tokens_details": {"reasoning_tokens": 60}}


@pytest.mark.parametrize(
    ("sent", "usage"),
    [
        (counts(prompt_cache_hit_tokens=900, **THINKING), Usage(1000, 100, 900, 0, 60)),
        (counts(cached_tokens=9, prompt_tokens_details={"cached_tokens": 9}), Usage(1000, 100, 9)),
        (counts(prompt_tokens_details={"cache_creation_input_tokens": 5}), Usage(1000, 100, 0, 5)),
        (counts(completion=40, total_tokens=1100, **THINKING), Usage(1000, 100, 0, 0, 60)),
        (counts(prompt_tokens_details=None), Usage(1000, 100)),
        *[
            (impossible, None)
            for impossible in (
                *(None, "many", {"prompt_tokens": 5}, counts(0, 0), counts(completion=0)),
                *(counts(-1), counts(True), counts(1.5), counts(10**30), counts(float("nan"))),
                *(counts(cached_tokens=1001), counts(total_tokens=7), counts(10, 5, **THINKING)),
            )
        ],
    ],
)
def test_usage_is_normalised_or_unknown_and_the_answer_is_kept(caller, endpoint, sent, usage):
    reply = caller.ask(endpoint(lambda _: chat("ok", usage=sent)))
    assert (reply.message.content, reply.usage, reply.message.native) == ("ok", usage, None)
    assert [(m.usage, m.estimated is None) for m in caller.metered] == [(usage, usage is None)]


@pytest.mark.parametrize(
    ("charge", "billed"),
    [
        ({"cost": 0.00014, "is_byok": False}, "0.00014 USD"),
        (
            {"cost": 0.1, "is_byok": True, "cost_details": {"upstream_inference_cost": 0.2}},
            "0.3 USD",
        ),
        ({"cost": 0.1, "is_byok": True}, "None"),
        ({"cost": -1, "is_byok": False}, "None"),
    ],
)
def test_openrouters_charge_stands_apart_from_the_estimate(caller, endpoint, charge, billed):
    caller.ask(endpoint(lambda _: chat("ok", usage=counts(**charge))))
    assert [(str(m.billed), str(m.estimated)) for m in caller.metered] == [(billed, "0.0028 CNY")]


def deltas(*changes, finish="stop", **last):
    events = [{"choices": [{"delta": change}]} for change in changes]
    return sse(*events, {"choices": [{"delta": {}, "finish_reason": finish, **last}]})


def fragment(name, arguments, **fields):
    return {"tool_calls": [{"function": {"name": name, "arguments": arguments}, **fields}]}


@pytest.mark.parametrize(
    "changes",
    [
        [
            fragment("f", '{"a"', index=0, id="x"),
            fragment("", ":1}", index=0, id=""),
            fragment("g", "", index=1, id="y"),
        ],
        [fragment("f", '{"a":1}', id="x"), fragment("g", "{}", id="y")],
        [fragment("f", '{"a":1}', index=0, id="x"), fragment("g", {}, index=0, id="y")],
        [fragment("f", {"a": 1}), fragment("g", "{}")],
    ],
    ids=["blank-id", "no-index", "one-index", "no-id"],
)
def test_streamed_tool_calls_are_joined_in_each_dialect(caller, endpoint, changes):
    reply = caller.ask(endpoint(lambda _: deltas(*changes, usage=counts())), stream=True)
    calls = reply.message.tool_calls
    assert [(call.name, call.arguments) for call in calls] == [("f", '{"a":1}'), ("g", "{}")]
    assert len({call.id for call in calls}) == 2
    assert reply.usage == Usage(1000, 100)


def test_each_dialects_reasoning_goes_back_but_malformed_arguments_do_not(caller, endpoint):
    detail, signed = {"type": "reasoning.text", "index": 0}, {"google": {"thought_signature": "s"}}
    changes = [
        {"reasoning_details": [detail | part]}
        for part in ({"text": "a"}, {"text": "b"}, {"signature": "z"})
    ]
    call = fragment("f", '{}""', id="x", extra_content=signed)
    server = endpoint(lambda _: deltas({"reasoning_content": ""}, *changes, call))
    said = caller.ask(server, stream=True).message
    assert said.tool_calls[0].arguments == '{}""'
    caller.ask(server, [said], stream=True)
    [sent] = server.requests[1].body["messages"]
    assert sent["reasoning_content"] == ""
    assert sent["reasoning_details"] == [detail | {"text": "ab", "signature": "z"}]
    assert sent["tool_calls"][0]["extra_content"] == signed
    assert sent["tool_calls"][0]["function"]["arguments"] == "{}"


def test_broken_characters_are_mended_and_odd_ones_survive(caller, endpoint):
    pieces = [{"content": "\ud83d"}, {"content": "\ude00\x00\ud83dx", "reasoning": "\udc00"}]
    response = deltas(*pieces, fragment("f\ud83d", '"\ud83d"', id="\ud83d"))
    raw = 'data: {"choices":[{"delta":{"content":"\u2028中"}}]}\r\n\r\n'.encode()
    response.body[:0] = [b": keep-alive\n\n", raw[:-11], raw[-11:]]
    said = caller.ask(endpoint(lambda _: response), stream=True).message
    assert said.content == "\u2028中😀\x00\ufffdx"
    assert said.tool_calls == (ToolCall(id="\ufffd", name="f\ufffd", arguments='"\ufffd"'),)
    assert Message.model_validate_json(said.model_dump_json()).native == {"reasoning": "\ufffd"}


def candidate(reason):
    return {"candidates": [{"finishReason": reason}]}


def incomplete(reason):
    return {"status": "incomplete", "output": [], "incomplete_details": {"reason": reason}}


@pytest.mark.parametrize(
    ("protocol", "body", "end"),
    [
        ("openai-chat", chat("a", finish="length").body, "truncated"),
        ("openai-chat", chat(None, finish="content_filter").body, "blocked"),
        ("openai-chat", chat("", finish="sensitive").body, "blocked"),
        ("openai-chat", chat(None, refusal="No.").body, "blocked"),
        ("openai-chat", chat("a", finish="insufficient_system_resource").body, "service"),
        ("openai-chat", {"error": {"code": 402, "message": "No credits"}}, "account"),
        ("openai-chat", {"choices": []}, "service"),
        ("openai-chat", chat({"not": "text"}).body, "service"),
        ("openai-chat", b"<html>Sign in</html>", "service"),
        ("openai-chat", b"[" * 5000, "service"),
        ("openai-responses", incomplete("max_output_tokens"), "truncated"),
        ("openai-responses", incomplete("content_filter"), "blocked"),
        ("openai-responses", {"status": "failed", "error": {"code": "bio_policy"}}, "blocked"),
        ("openai-responses", {"status": "failed", "error": {"code": "server_error"}}, "service"),
        ("anthropic", {"content": [], "stop_reason": "max_tokens"}, "truncated"),
        ("anthropic", {"content": [], "stop_reason": "refusal"}, "blocked"),
        ("anthropic", {"type": "error", "error": {"type": "overloaded_error"}}, "service"),
        ("gemini", {"promptFeedback": {"blockReason": "SAFETY"}}, "blocked"),
        ("gemini", candidate("RECITATION"), "blocked"),
        ("gemini", candidate("MAX_TOKENS"), "truncated"),
        ("gemini", candidate("MALFORMED_FUNCTION_CALL"), "completed"),
        ("gemini", candidate("MISSING_THOUGHT_SIGNATURE"), "rejected"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_only_a_service_fault_under_http_200_is_retried(caller, endpoint, protocol, body, end):
    result = caller.ask(endpoint(lambda _: Response(body)), protocol=protocol, retries=1)
    assert (result.finish if isinstance(result, Reply) else result.kind) == end
    assert len(caller.metered) == (2 if end == "service" else 1)


@pytest.mark.parametrize("protocol", VENDORS)
def test_a_stream_that_stops_early_is_no_answer_at_unknown_cost(caller, endpoint, protocol):
    messages = [Message(role="system", content="s"), Message(role="user", content="u")]
    server = endpoint(lambda request: Response(VENDORS[protocol](request).body[:4]))
    fault = caller.ask(server, messages, [ADD], protocol=protocol, stream=True, retries=0)
    assert fault.kind == "service"
    assert [(m.outcome, m.usage, m.estimated) for m in caller.metered] == [("broken", None, None)]


def test_a_stream_that_breaks_after_its_answer_is_not_asked_again(caller, endpoint):
    response = deltas({"content": "ok"})
    response.headers["content-length"] = 10_000
    reply = caller.ask(endpoint(lambda _: response), stream=True)
    assert (reply.message.content, reply.usage, len(caller.metered)) == ("ok", None, 1)


def test_moderation_in_mid_stream_blocks_at_unknown_cost(caller, endpoint):
    events = (
        {"choices": [{"delta": {"content": "a"}}]},
        {"error": {"code": "data_inspection_failed"}},
    )
    reply = caller.ask(endpoint(lambda _: sse(*events)), stream=True)
    assert (reply.finish, [m.usage for m in caller.metered]) == ("blocked", [None])


def test_a_server_may_ignore_the_stream_setting(caller, endpoint):
    assert caller.ask(endpoint(), stream=True).message.content == "ok"
    assert caller.ask(endpoint(lambda _: deltas({"content": "ok"}))).message.content == "ok"
