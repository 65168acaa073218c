import asyncio
import gzip
import json
import socket
import threading
import time
from urllib.parse import quote

import pytest

from fakes.endpoint import Response, chat, echo, failure
from sqbench_pipeline.providers import body
from sqbench_pipeline.providers.clock import Clock
from sqbench_pipeline.providers.metering import StopSending, Usage
from sqbench_pipeline.providers.reply import NoAnswer
from sqbench_pipeline.trace import Message

HI = [Message(role="user", content="hi")]


def blank_lines(_):
    def lines():
        for _ in range(2000):
            time.sleep(0.01)
            yield b"\n"

    return Response(lines())


def test_each_retry_is_a_request_and_an_error_status_costs_nothing(caller, endpoint):
    server = endpoint(lambda r: failure(503) if r.number < 3 else echo(r))
    assert caller.ask(server).message.content == "ok"
    assert [(m.outcome, m.http_status, str(m.estimated)) for m in caller.metered] == [
        *[("http_error", 503, "0 CNY")] * 2,
        ("answered", 200, "0.00006 CNY"),
    ]


def test_retries_are_bounded(caller, endpoint):
    assert caller.ask(endpoint(lambda _: failure(500)), retries=2).kind == "service"
    assert len(caller.metered) == 3


@pytest.mark.parametrize(
    ("response", "kind"),
    [
        (failure(401), "account"),
        (failure(429, "You exceeded your current quota", "insufficient_quota"), "account"),
        (failure(429, retry_after=3600), "unreachable"),
        (failure(400, "Unsupported parameter: 'top_k'"), "rejected"),
        (failure(400, "Too long", "context_length_exceeded"), "unfit"),
        (failure(500, x_should_retry="false"), "service"),
        (failure(307, location="/elsewhere"), "account"),
    ],
)
def test_what_cannot_succeed_is_asked_once(caller, endpoint, response, kind):
    server = endpoint(lambda _: response)
    assert (caller.ask(server).kind, len(server.requests)) == (kind, 1)


def test_moderation_by_status_is_a_blocked_reply(caller, endpoint):
    reply = caller.ask(endpoint(lambda _: failure(400, "No", "data_inspection_failed")))
    assert (reply.finish, [m.usage for m in caller.metered]) == ("blocked", [Usage(0, 0)])


def test_a_refused_connection_is_a_known_zero(caller):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        fault = caller.ask(f"http://127.0.0.1:{not_listening.getsockname()[1]}/v1", retries=1)
    assert fault.kind == "unreachable"
    assert [(m.outcome, m.usage) for m in caller.metered] == [("unreachable", Usage(0, 0))] * 2


def test_a_drop_on_a_reused_connection_is_unknown_and_never_resent_unmetered(caller, endpoint):
    server = endpoint(lambda r: None if r.number == 2 else echo(r))
    caller.ask_many(server, 2, concurrency=1)
    assert [(m.outcome, m.usage is None) for m in caller.metered] == [
        ("answered", False),
        ("broken", True),
        ("answered", False),
    ]
    assert len(server.requests) == 3


@pytest.mark.parametrize("stream", [False, True])
def test_keep_alive_bytes_extend_neither_deadline(caller, endpoint, stream):
    server = endpoint(blank_lines)
    assert caller.ask(server, stream=stream, timeout_s=0.05, retries=1).kind == "timeout"
    assert caller.ask(server, stream=stream, clock=Clock(0.3)).kind == "timeout"
    assert [(m.outcome, m.usage) for m in caller.metered] == [("timeout", None)] * 3


def test_a_cancelled_request_is_closed_as_unknown_and_frees_its_place(caller, endpoint):
    server = endpoint(lambda r: blank_lines(r) if r.number == 1 else echo(r))

    async def run():
        async with caller.client(server, concurrency=1) as client:
            call = asyncio.create_task(client.complete(HI, (), caller, Clock(60)))
            while not server.requests:
                await asyncio.sleep(0.005)
            call.cancel()
            await asyncio.wait_for(client.ping(caller), 30)
            assert call.cancelled()

    asyncio.run(run())
    assert [(m.outcome, m.usage) for m in caller.metered] == [
        ("broken", None),
        ("answered", Usage(10, 5)),
    ]


def test_nothing_is_sent_once_the_meter_says_stop(caller, endpoint, monkeypatch):
    async def stop(_):
        raise StopSending

    server = endpoint()
    monkeypatch.setattr(caller, "opened", stop)
    with pytest.raises(StopSending):
        caller.ask(server)
    assert not server.requests


def test_a_ping_carries_the_params_and_is_not_retried(caller, endpoint):
    server = endpoint(lambda _: failure(500))

    async def run():
        async with caller.client(server, params={"top_k": 3}) as client:
            await client.ping(caller)

    with pytest.raises(NoAnswer):
        asyncio.run(run())
    assert [request.body["top_k"] for request in server.requests] == [3]


def test_throttling_uses_up_neither_the_time_limit_nor_the_retries(caller, endpoint):
    server = endpoint(lambda r: failure(429, retry_after=0.4) if r.number < 4 else echo(r))
    clock = Clock(1)
    assert caller.ask(server, clock=clock, retries=0).message.content == "ok"
    assert clock.waited_s >= 1.2


def test_endless_throttling_ends(caller, endpoint):
    server = endpoint(lambda _: failure(429, retry_after_ms=10))
    assert caller.ask(server, throttle_wait_s=0.05).kind == "unreachable"
    assert 1 < len(server.requests) < 10


def test_every_call_succeeds_under_a_limit_on_requests_in_flight(caller, endpoint):
    places = threading.Semaphore(4)

    def script(request):
        if not places.acquire(blocking=False):
            return failure(429, retry_after_ms=5)
        time.sleep(0.02)
        places.release()
        return echo(request)

    replies = caller.ask_many(endpoint(script), 100, concurrency=16, retries=0)
    assert [reply.message.content for reply in replies] == [str(n) for n in range(100)]


@pytest.mark.parametrize(("message", "most_refused"), [("Slow down", 2), ("Limit of 3 RPM", 1)])
def test_a_wait_asked_of_the_account_holds_back_other_calls(
    caller, endpoint, message, most_refused
):
    opens = []

    def script(request):
        opens.append(time.monotonic() + 0.3)
        wait_s = opens[0] - time.monotonic()
        return (
            failure(429, message, retry_after=f"{wait_s + 0.01:.3f}")
            if wait_s > 0
            else echo(request)
        )

    async def run():
        async with (
            caller.client(endpoint(script), concurrency=30) as client,
            asyncio.TaskGroup() as calls,
        ):
            for _ in range(20):
                seen = len(caller.results)
                calls.create_task(client.complete(HI, (), caller, Clock(60)))
                # One at a time, so that none is already on its way when the wait is asked.
                while len(caller.results) == seen:
                    await asyncio.sleep(0.002)

    asyncio.run(run())
    assert 1 <= sum(m.http_status == 429 for m in caller.metered) <= most_refused


@pytest.mark.parametrize("compressed", [False, True])
def test_a_reply_past_the_size_limit_is_refused(caller, endpoint, monkeypatch, compressed):
    def script(request):
        data = json.dumps(chat("a" * (10 if request.number == 1 else 2**21)).body).encode()
        packed = Response(gzip.compress(data), headers={"content-encoding": "gzip"})
        return packed if compressed else Response(data)

    monkeypatch.setattr(body, "MAX_BODY_BYTES", 2**20)
    server = endpoint(script)
    assert caller.ask(server).message.content == "a" * 10
    assert str(caller.ask(server)) == "the reply is larger than 1 MiB"
    assert [m.usage for m in caller.metered] == [Usage(10, 5), None]


def test_a_key_that_the_server_repeats_goes_nowhere(caller, endpoint, caplog):
    key = caller.key
    spelled = [key, quote(key, safe=""), key.replace("/", "\\/"), key[:25] + "..."]
    responses = [failure(401, text) for text in spelled]
    responses += [Response(f"{'x' * pad}{key}".encode(), 400) for pad in range(560, 600, 7)]
    responses += [Response(key.encode()), failure(302, location=f"/{key}")]
    responses += [Response(chat(key, reasoning=key, refusal=key).body | {"id": key, "model": key})]
    caplog.set_level("DEBUG")
    server = endpoint(lambda request: responses[request.number - 1])
    results = [caller.ask(server, retries=0) for _ in responses]
    assert server.requests[0].headers["authorization"] == f"Bearer {key}"
    assert "sk-t" not in repr([results, caller.metered]) + caplog.text
    assert all(result.__context__ is None for result in results[:-1])


def test_headers_and_the_urls_query_are_sent(caller, endpoint):
    server = endpoint()
    headers = {"headers": {"X-Title": "t"}, "headers_env": {"api-key": "FAKE_KEY"}}
    caller.ask(server.url + "/chat/completions?api-version=1", api_key_env=None, **headers)
    [request] = server.requests
    assert request.path == "/v1/chat/completions?api-version=1"
    assert (request.headers["x-title"], request.headers["api-key"]) == ("t", caller.key)
    assert "authorization" not in request.headers


@pytest.mark.parametrize(
    ("form", "levels", "usage"),
    [("{}", 230, Usage(10, 5)), ("{}", 100_000, None), ("data: {}\n\n", 100_000, None)],
)
def test_a_reply_that_nests_too_deep_is_paid_for_once(caller, endpoint, form, levels, usage):
    text = json.dumps(chat("DEEP").body).replace('"DEEP"', "[" * levels + "]" * levels)
    server = endpoint(lambda _: Response(form.format(text).encode()))
    fault = caller.ask(server)
    assert (fault.kind, str(fault)) == ("unfit", "the reply is nested more than 100 levels deep")
    assert [m.usage for m in caller.metered] == [usage]
