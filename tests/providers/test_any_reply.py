"""Whatever an endpoint sends is a fault, or a reply that can be stored and sent back."""

import asyncio
import json
from pathlib import Path

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fakes.project import PRICE
from sqbench_pipeline.providers.attempt import Attempt
from sqbench_pipeline.providers.config import ModelConfig
from sqbench_pipeline.providers.faults import Fault
from sqbench_pipeline.providers.keys import Keys
from sqbench_pipeline.providers.protocols import wire_for
from sqbench_pipeline.providers.protocols.wire import decode, encode
from sqbench_pipeline.trace import Message, Trace, Turn

CALL = {"index": 0, "id": "c", "function": {"name": "f", "arguments": "{}"}, "extra_content": {}}
DETAIL = {"type": "reasoning.text", "text": "t", "index": 0}
SAID = {"content": "a", "reasoning": "r", "tool_calls": [CALL], "reasoning_details": [DETAIL]}
CHAT = {"model": "gemini", "usage": {"prompt_tokens": 2, "completion_tokens": 1, "total_tokens": 3}}
ITEMS = [
    {"type": "reasoning", "summary": [{"text": "t"}]},
    {"type": "message", "content": [{"type": "output_text", "text": "a"}]},
    {"type": "function_call", "call_id": "c", "name": "f", "arguments": "{}"},
]
USAGE = {"input_tokens": 2, "output_tokens": 1}
RESPONSE = {"status": "completed", "output": ITEMS, "usage": USAGE}
BLOCKS = [
    {"type": "thinking", "thinking": "t", "signature": "s"},
    {"type": "text", "text": "a"},
    {"type": "tool_use", "id": "c", "name": "f", "input": {}},
]
PARTS = [{"text": "a", "thoughtSignature": "s"}, {"functionCall": {"name": "f", "args": {}}}]
GEMINI = {
    "candidates": [{"content": {"parts": PARTS}, "finishReason": "STOP"}],
    "usageMetadata": {"promptTokenCount": 2, "candidatesTokenCount": 1},
}
ERROR = {"error": {"code": 429, "message": [{"loc": 1}], "details": [], "metadata": {"raw": "r"}}}
# A list is a stream's events.
SAMPLES = {
    "openai-chat": [
        CHAT | {"choices": [{"message": SAID, "finish_reason": "stop"}]},
        [
            {"choices": [{"delta": SAID}]},
            CHAT | {"choices": [{"delta": SAID, "finish_reason": "stop"}]},
        ],
    ],
    "openai-responses": [
        RESPONSE,
        [
            {"type": "response.output_item.done", "item": ITEMS[1]},
            {"type": "response.completed", "response": RESPONSE},
        ],
    ],
    "anthropic": [
        {"content": BLOCKS, "stop_reason": "tool_use", "usage": USAGE},
        [
            {"type": "message_start", "message": {"usage": USAGE}},
            *(
                {"type": "content_block_start", "index": i, "content_block": b}
                for i, b in enumerate(BLOCKS)
            ),
            {"type": "content_block_delta", "index": 2, "delta": {"partial_json": "{}"}},
            {"type": "message_delta", "delta": {"stop_reason": "tool_use"}, "usage": USAGE},
        ],
    ],
    "gemini": [GEMINI, [GEMINI, GEMINI]],
}
ODD = [
    None,
    True,
    0,
    -1,
    1.5,
    10**400,
    float("nan"),
    "",
    "x",
    "\ud83d",
    [],
    [1],
    [{}],
    {},
    {"a": 1},
]
ODD += ['{"a": NaN}', json.loads("[" * 250 + "]" * 250), "left out"]


def places(value):
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(item, dict | list):
            yield from places(item)


def bent(sample, place, odd):
    """A copy with one value replaced, or left out."""
    copy = json.loads(json.dumps(sample))
    found = list(places(copy))
    holder, key = found[place % len(found)]
    holder[key] = odd
    if odd == "left out":
        del holder[key]
    return copy


def on_the_wire(sample):
    events = "".join(f"data: {json.dumps(event)}\n\n" for event in sample)
    return (events if isinstance(sample, list) else json.dumps(sample)).encode()


class Link:
    def __init__(self, status, data):
        self.response = httpx.Response(status, stream=httpx.ByteStream(data))

    async def post(self, content):
        return self.response


async def outcome_of(protocol, status, data):
    """Asserts what must hold of any outcome."""
    config = ModelConfig(protocol=protocol, base_url="http://127.0.0.1/v1", model="m", price=PRICE)
    wire = wire_for(protocol)
    attempt = Attempt(config, Keys(Path()), wire)
    result = await attempt.send(Link(status, data), b"", 60)
    attempt.metered()
    if isinstance(result, Fault):
        assert len(result.text.encode()) < 4000
        return result
    said = result.message
    trace = Trace(turns=[Turn(status=result.finish, messages=[said])], error=result.detail)
    assert Trace.model_validate_json(trace.model_dump_json()) == trace
    results = [Message(role="tool", tool_call_id=call.id) for call in said.tool_calls]
    sent = wire.request(config, [said, *results], [])
    assert decode(encode(sent)) == sent
    return result


@pytest.mark.parametrize("protocol", SAMPLES)
def test_the_samples_are_sound(protocol):
    for sample in SAMPLES[protocol]:
        assert asyncio.run(outcome_of(protocol, 200, on_the_wire(sample))).message.tool_calls


@pytest.mark.parametrize("protocol", SAMPLES)
@given(st.integers(0, 1), st.integers(0, 99), st.sampled_from(ODD))
def test_each_value_of_a_reply_may_be_anything(protocol, form, place, odd):
    data = on_the_wire(bent(SAMPLES[protocol][form], place, odd))
    asyncio.run(outcome_of(protocol, 200, data))


@given(
    st.sampled_from([200, 302, 400, 429, 500]),
    st.builds(bent, st.just(ERROR), st.integers(0, 9), st.sampled_from(ODD)).map(on_the_wire)
    | st.binary(),
)
def test_noise_and_any_error_body_are_a_fault(status, data):
    assert isinstance(asyncio.run(outcome_of("openai-chat", status, data)), Fault)
