"""Plain processes on one state folder keep to one concurrency limit and one budget."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

from hypothesis import given
from hypothesis import strategies as st

from fakes.endpoint import echo
from fakes.project import echo_tasks, model, wait_until
from fakes.stub import Stub
from sqbench_pipeline.providers.config import ModelConfig
from sqbench_pipeline.runs.roster import Roster
from sqbench_pipeline.runs.slots import Slots, slots_for
from sqbench_pipeline.store.store import Store

# A request reserves 1 CNY, and the fake endpoint's reply costs half of that.
HALF_OF_ITS_RESERVE = {
    "price": {"currency": "CNY", "input": 0, "output": 100_000},
    "params": {"max_tokens": 10},
}


def test_two_processes_share_one_models_concurrency(project):
    project.write("set.jsonl", echo_tasks(60))
    with Stub("--latency-ms", 150) as stub, ThreadPoolExecutor() as pool:
        project.configure({"m": model(stub, concurrency=4)})
        run = ("run", "set.jsonl", "-m", "m", "--batch")
        list(pool.map(lambda batch: project.run(*run, batch), "ab"))
        stats = stub.stats()
    assert (stats["requests"], stats["peak_inflight"]) == (120, 4)
    spans = project.sql("SELECT min(started_at), max(started_at) FROM requests GROUP BY evaluation")
    assert max(first for first, _ in spans) < min(last for _, last in spans)


def test_a_budget_holds_over_two_processes_and_a_killed_one_keeps_only_its_reservations(
    project, endpoint
):
    killed = threading.Event()
    stuck = endpoint(lambda request: echo(request) if request.number <= 2 else wait(None))
    held = endpoint(lambda request: wait(echo(request)))

    def wait(reply):
        killed.wait(60)
        return reply

    fields = {"concurrency": 3, **HALF_OF_ITS_RESERVE}
    project.configure({"a": model(stuck, **fields), "b": model(held, **fields)})
    project.write("set.jsonl", echo_tasks(60))
    run = ("run", "set.jsonl", "--budget", "20CNY", "-m")
    with project.start(*run, "a") as first, ThreadPoolExecutor() as pool:
        try:
            wait_until(lambda: len(stuck.requests) == 5)
            second = pool.submit(project.run, *run, "b", expect=1)
            wait_until(lambda: len(held.requests) == 3)
        finally:
            first.kill()
            first.wait()
            killed.set()
        assert "has 0.5 CNY left" in second.result().stderr
    # Two answers and three unknown requests leave 16, and the last 0.5 fits no reserve.
    assert len(held.requests) == 31
    total = "SELECT sum(coalesce(estimated_amount, reserved_amount)) FROM requests"
    assert project.sql(total) == [(Decimal("19.5"),)]


def test_a_model_with_a_rate_limit_is_sent_to_by_one_run_at_a_time(tmp_path):
    store = Store(tmp_path)
    config = ModelConfig(base_url="http://127.0.0.1/v1", model="m", rpm=60)

    async def both():
        first = slots_for(store, "m", config, 1)
        await first.__aenter__()
        joined = asyncio.Event()

        async def second():
            async with slots_for(store, "m", config, 1) as slots:
                joined.set()
                return await slots.take(lambda: True)

        waiting = asyncio.create_task(second())
        await joined.wait()
        assert not (await asyncio.wait([waiting], timeout=0.2))[0]
        await first.__aexit__(None, None, None)
        assert await asyncio.wait_for(waiting, 30)

    asyncio.run(both())


@given(st.integers(1, 6), st.lists(st.tuples(st.integers(0, 3), st.sampled_from("rrttgk"))))
def test_slots_in_use_never_pass_the_limit_and_none_stays_idle(limit, moves):
    roster, members, in_use = Roster(), [Slots(limit, 999) for _ in range(4)], [0] * 4

    def take(at):
        attempt = members[at].take(iter([True]).__next__)
        loop.call_soon((task := loop.create_task(attempt)).cancel)
        loop.run_until_complete(asyncio.wait([task]))
        in_use[at] += not task.cancelled()
        return not task.cancelled()

    with asyncio.Runner() as runner:
        loop = runner.get_loop()
        for at, move in moves:
            if move == "r":
                members[at].revise(roster)
            elif move == "t":
                take(at)
            elif move == "g" and in_use[at]:
                members[at].give_back()
                in_use[at] -= 1
            elif move == "k":
                roster.members.pop(members[at].name, None)
                members[at], in_use[at] = Slots(limit, 999), 0
            assert sum(in_use) <= limit
        for member in members * 3:
            member.revise(roster)
        for at in range(4):
            while take(at):
                pass
    assert sum(in_use) == limit
