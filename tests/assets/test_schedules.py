"""What schedules and sensors ask for, what that spends, and what each batch is held to."""

import shlex
import threading
import time
from datetime import UTC, datetime

import dagster as dg
import pytest

from fakes.endpoint import Response, chat, echo, failure
from fakes.project import echo_tasks, model
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.operations import webhook
from sqbench_pipeline.operations.acceptance import last_accepted
from sqbench_pipeline.operations.missing import wait_s
from sqbench_pipeline.operations.schedules import schedules_of
from sqbench_pipeline.project import Project
from sqbench_pipeline.providers.keys import Keys
from sqbench_pipeline.store.store import Store

pytestmark = pytest.mark.filterwarnings("ignore:Asset job rank materializes")

WEEKLY = {"task_set": "set.jsonl", "models": ["m"], "cron": "0 6 * * 1", "budget": "5CNY"}
BATCHES = [f"weekly-202701{day:02}T0600Z" for day in (4, 11, 18)]


def tick(deployment, kind, day=4):
    defs, when = deployment.defs, datetime(2027, 1, day, 6, tzinfo=UTC)
    context = dg.build_schedule_context(deployment.instance, when)
    return defs.resolve_schedule_def(f"sqbench_weekly_{kind}").evaluate_tick(context).run_requests


def sense(deployment, name):
    context = dg.build_sensor_context(deployment.instance, definitions=(defs := deployment.defs))
    return defs.resolve_sensor_def(name).evaluate_tick(context)


def asked(requests):
    return [request.tags["sqbench/evaluation"] for request in requests]


def test_whatever_spends_is_off(project, endpoint, deployment):
    project.configure({"m": endpoint()}, schedules={"weekly": WEEKLY})
    defs = deployment.defs
    assert {each.name: each.default_status.name for each in [*defs.schedules, *defs.sensors]} == {
        "sqbench_weekly_batch": "STOPPED",
        "sqbench_weekly_fill": "STOPPED",
        "sqbench_weekly_new_models": "STOPPED",
        "sqbench_partitions": "RUNNING",
    }


def test_a_paused_model_is_filled_in_later_and_once(project, endpoint, deployment, monkeypatch):
    server, hook = endpoint(lambda _: failure(401)), endpoint(lambda _: Response(b""))
    models = {"m": model(server, concurrency=1), "new": endpoint(), "other": endpoint()}
    project.configure(models, schedules={"weekly": WEEKLY})
    project.write("set.jsonl", echo_tasks(3))
    project.write(".env", f"SQBENCH_WEBHOOK_URL={hook.url}")
    assert tick(deployment, "fill") == []
    (request,) = tick(deployment, "batch")
    assert "The gate failed" in deployment.launch(request).why
    assert [r.body["event"] for r in hook.requests] == ["incomplete"]
    assert tick(deployment, "fill") == tick(deployment, "batch") == []

    server.script, later = echo, time.time() + wait_s(1)
    with monkeypatch.context() as patched:
        patched.setattr("sqbench_pipeline.assets.automation.time.time", lambda: later)
        (request,) = tick(deployment, "fill")
    assert deployment.launch(request).success
    assert len(server.requests) == 1 + 3

    project.configure(models, schedules={"weekly": WEEKLY | {"models": ["m", "new"]}})
    monkeypatch.setattr("sqbench_pipeline.assets.automation.wait_s", lambda _: 0)
    new = [f"new@{BATCHES[0]}"]
    assert asked(tick(deployment, "fill")) == new
    assert asked(sense(deployment, "sqbench_weekly_new_models").run_requests) == new
    free = sense(deployment, "sqbench_partitions")
    assert (free.run_requests, free.dynamic_partitions_requests[0].partition_keys) == ([], new)
    assert [wait_s(n) / 60 for n in (0, 1, 2, 99)] == [0, 15, 30, 24 * 60]


def test_a_click_in_a_scheduled_batch_keeps_its_budget(project, endpoint, deployment):
    server = endpoint()
    project.configure({"m": server}, schedules={"weekly": WEEKLY | {"budget": "0.0001CNY"}})
    project.write("set.jsonl", echo_tasks(3))
    deployment.instance.add_dynamic_partitions("sqbench_model", [f"m@{BATCHES[0]}"])
    assert "the budget of 0.0001 CNY" in deployment.materialize("trials", f"m@{BATCHES[0]}|L1").why
    assert server.requests == []


def test_the_judge_of_a_scheduled_batch_keeps_its_budget_too(project, endpoint, deployment):
    judge, free = endpoint(), {"currency": "CNY", "input": 0, "output": 0}
    models = {"m": model(endpoint(), price=free), "j": judge}
    project.configure(models, judge="j", schedules={"weekly": WEEKLY | {"budget": "0.0001CNY"}})
    project.write(
        "set.jsonl", [{"prompt": "Hi", "criteria": [{"type": "judge", "rubric": "Kind"}]}]
    )
    deployment.instance.add_dynamic_partitions("sqbench_model", [f"m@{BATCHES[0]}"])
    result = deployment.materialize("trials scored_results", f"m@{BATCHES[0]}|L1")
    counts = result.asset_materializations_for_node("scored_results")[0].metadata
    assert (counts["executed"].value, counts["graded"].value, judge.requests) == (1, 0, [])


def test_the_baseline_is_the_last_accepted_batch(project, endpoint, deployment):
    server = endpoint()
    project.configure({"m": server}, schedules={"weekly": WEEKLY})
    project.write("set.jsonl", echo_tasks(2))
    store, (first, second, third) = Store.at(project.root), (f"m@{batch}" for batch in BATCHES)
    assert deployment.evaluate(model="m", batch=BATCHES[0]).success
    assert (last_accepted(store, first), last_accepted(store, second)) == (None, first)

    server.script = lambda _: chat("no")
    assert deployment.evaluate(model="m", batch=BATCHES[1], no_gate=True).success
    assert last_accepted(store, third) == first

    server.script = echo
    project.write("set.jsonl", echo_tasks(3))
    why = deployment.evaluate(model="m", batch=BATCHES[2]).why
    assert f"{first} cannot be compared" in why
    project.run(*shlex.split(why.partition("gate it alone: sqbench ")[2].splitlines()[0]))
    assert last_accepted(store, "m@weekly-20270125T0600Z") == third
    assert len(server.requests) == 2 + 2 + 3


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"budget": None}, "budget"),
        ({"budget": 5}, "is not an amount and a currency"),
        ({"budget": "5USD"}, "priced in CNY, which has no budget"),
        ({"models": ["mm"]}, "schedules.weekly: no model is named 'mm'"),
        ({"models": "all"}, "a budget needs a price, and 'free' has none"),
        ({"models": []}, "models"),
        ({"cron": "0 6 * *"}, "needs five fields"),
        ({"cron": "0 24 * * *"}, "the hour is 24"),
        ({"time_zone": "Beijing"}, "is not a time zone"),
        ({"timezone": "UTC"}, "time_zone"),
        ({"policy": "gone.yaml"}, "gone.yaml: no such file"),
    ],
)
def test_a_mistake_in_a_schedule_is_named(project, change, message):
    free = {"base_url": "http://127.0.0.1:9/v1", "model": "x"}
    priced = free | {"price": {"currency": "CNY", "input": 1, "output": 1}}
    schedule = {name: value for name, value in (WEEKLY | change).items() if value is not None}
    project.configure({"m": priced, "free": free}, schedules={"weekly": schedule})
    with pytest.raises(InputError, match=r"^sqbench\.yaml") as raised:
        schedules_of(Project(project.root))
    assert message in str(raised.value)


def test_a_broken_webhook_is_reported_without_its_url(project, endpoint, monkeypatch):
    def call(url, **options):
        monkeypatch.setenv(webhook.VARIABLE, url)
        return webhook.send(Keys(project.root), webhook.alert("m@b", [], "run"), **options)

    released = threading.Event()
    silent = endpoint(lambda _: released.wait(60) and None)
    assert call(silent.url, deadline_s=0.05) == "SQBENCH_WEBHOOK_URL did not answer within 0.05 s"
    released.set()
    assert call(endpoint(lambda _: failure(500)).url) == "SQBENCH_WEBHOOK_URL answered HTTP 500"
    assert (
        call("no-scheme/secret") == "SQBENCH_WEBHOOK_URL could not be called (UnsupportedProtocol)"
    )
    assert call("") is None
