import asyncio
from collections import deque

import pytest

from sqbench_pipeline.providers.clock import Clock
from sqbench_pipeline.providers.rates import Rates
from sqbench_pipeline.providers.window import Window
from sqbench_pipeline.trace import Message


def drive(window, answers, capacity, every=0):
    """Keep the window full against a provider that takes `capacity` at once. Count its 429s."""
    accepted, refusals, holds = deque(), 0, 0
    for _ in range(answers):
        while window.in_flight < window.size:
            burst = [window.enter() for _ in range(window.size - window.in_flight)]
            for number in burst:
                if len(accepted) < capacity and not (every and number % every == 0):
                    accepted.append(number)
                    continue
                window.leave()
                refusals += 1
                holds += window.refused(number)
        accepted.popleft()
        window.leave()
        window.answered()
    for _ in accepted:
        window.leave()
    return refusals, holds


@pytest.mark.parametrize("capacity", [1, 5, 32, 100])
def test_the_window_finds_the_providers_limit_and_recovers_when_it_lifts(capacity):
    window = Window(256)
    refusals, holds = drive(window, 200 * capacity, capacity)
    assert capacity <= window.size <= capacity + 1
    assert (refusals < 256 + 80, holds) == (True, 0)
    drive(window, 2000, capacity=1000)
    assert window.size == 256


def test_scattered_429s_do_not_shrink_the_window():
    window = Window(16)
    assert drive(window, 500, capacity=1000, every=5)[1] == 0
    assert window.size == 16


def test_refusals_that_shrinking_does_not_cure_hold_the_whole_account():
    window, holds = Window(16), []
    for _ in range(10):
        window.enter()
    for _ in range(4):
        number = window.enter()
        window.leave()
        holds.append(window.refused(number))
    assert holds == [False, False, False, True]


def test_requests_are_spaced_evenly():
    rates = Rates(rpm=120, tpm=None)
    rates.charge(now=100, tokens=0)
    assert rates.wait_s(100, 0) == 0.5


def test_tokens_are_counted_over_a_minute_and_a_guess_is_corrected():
    rates = Rates(rpm=None, tpm=1000)
    assert rates.wait_s(100, tokens=5000) <= 0
    charge = rates.charge(100, tokens=900)
    assert rates.wait_s(110, tokens=200) == 50
    rates.correct(charge, 300)
    assert rates.wait_s(110, tokens=200) <= 0
    assert rates.wait_s(160, tokens=1000) <= 0
    rates.correct(charge, 5000)
    assert rates.wait_s(160, tokens=1000) <= 0


def test_waiting_on_rpm_stops_the_clock(caller, endpoint):
    server, clocks = endpoint(), [Clock(60) for _ in range(3)]

    async def run():
        async with caller.client(server, rpm=600) as client:
            said = [Message(role="user", content="hi")]
            await asyncio.gather(*(client.complete(said, (), caller, clock) for clock in clocks))

    asyncio.run(run())
    assert clocks[2].waited_s > 0.1


def test_a_reply_returns_unused_tokens_to_the_minute(caller, endpoint):
    replies = caller.ask_many(endpoint(), 5, tpm=1000, params={"max_tokens": 800})
    assert len(replies) == 5


def test_a_settled_window_does_not_try_for_more_as_the_queue_runs_out():
    window = Window(256)
    drive(window, 500, capacity=8)
    while window.size > 8:
        drive(window, 1, capacity=8)
    settled = window.size
    for _ in range(100):
        window.answered(last_of=3)
    assert window.size == settled
    for _ in range(100):
        window.answered(last_of=1000)
    assert window.size > settled
