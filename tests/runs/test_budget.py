import asyncio
from decimal import Decimal

from hypothesis import given
from hypothesis import strategies as st

from fakes.project import echo_tasks, model
from sqbench_pipeline.money import Money
from sqbench_pipeline.providers.metering import Metered, StopSending
from sqbench_pipeline.runs.budget import Budget

request = st.tuples(st.integers(1, 20), st.none() | st.integers(0, 100), st.integers(0, 5))


@given(st.integers(0, 100), st.lists(request, max_size=30))
def test_concurrent_requests_never_pass_the_limit_and_unknown_ones_keep_their_reserve(limit, sent):
    spent, refused = [], []

    async def one(budget, worst, percent, delay):
        reserved = Money(amount=worst, currency="CNY")
        try:
            await budget.reserve(reserved)
        except StopSending:
            return refused.append(worst)
        for _ in range(delay):
            await asyncio.sleep(0)
        cost = (
            None
            if percent is None
            else Money(amount=Decimal(worst * percent) / 100, currency="CNY")
        )
        spent.append((cost or reserved).amount)
        return budget.settle(reserved, Metered("answered", 1, None, cost))

    async def everything():
        budget = Budget({"CNY": Decimal(limit)}, {})
        await asyncio.gather(*(one(budget, *each) for each in sent))

    asyncio.run(everything())
    assert sum(spent) <= limit
    assert all(worst > limit - sum(spent) for worst in refused)


def test_at_the_budget_the_rest_stays_not_run_and_can_be_continued(project, endpoint):
    server = endpoint()
    project.configure({"m": model(server, params={"max_tokens": 5}, concurrency=64)})
    project.write("set.jsonl", echo_tasks(100))
    run = ("run", "set.jsonl", "-m", "m", "--budget")
    plan = project.run(*run, "0.003CNY", "--dry-run").stdout
    assert "t99" in plan
    assert "100 tasks would cost 0.00" in plan
    assert server.requests == []

    assert "Raise --budget" in project.run(*run, "0.003CNY", expect=1).stderr
    row, sent = project.board()["m"], len(server.requests)
    assert Decimal("0.002") < Decimal(row["estimated_costs"]["CNY"]) <= Decimal("0.003")
    assert row["status_counts"] == {"completed": sent, "not_run": 100 - sent}
    project.run(*run, "0.003CNY", expect=1)
    assert len(server.requests) == sent
    project.run(*run, "1CNY")
    assert len(server.requests) == 100


def test_a_budget_finishes_the_trials_that_it_starts_and_counts_spend_priced_later(
    project, endpoint
):
    server = endpoint()
    turns = [{"prompt": "ANSWER=a", "criteria": [{"type": "exact", "expected": "a"}]}] * 5
    project.write("set.jsonl", [{"id": f"t{n}", "turns": turns} for n in range(32)])
    fields = {"params": {"max_tokens": 5}, "concurrency": 32}
    project.configure({"m": model(server, price=None, **fields)})
    project.run("run", "set.jsonl", "-m", "m", "--task", "t0", "--task", "t1", expect=1)
    price = {"currency": "CNY", "input": 0, "output": 200_000}
    project.configure({"m": model(server, price=price, **fields)})
    project.run("run", "set.jsonl", "-m", "m", "--budget", "42CNY", expect=1)
    row = project.board()["m"]
    assert (row["executed"], row["estimated_costs"]) == (8, {"CNY": "42"})
