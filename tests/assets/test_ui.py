"""`sqbench ui` in real Chromium, with its real daemon.

It is one test, so that one server is started and the waits for cron minutes overlap the clicks.
"""

import json
import re
import socket
import time

import pytest

from fakes.browser import chromium, tab  # noqa: F401
from fakes.dagster_ui import PATIENCE_S, REPOSITORY, Ui, eventually, is_alive
from fakes.endpoint import Response, chat, echo
from fakes.project import echo_tasks, model
from sqbench_pipeline.segments import SEGMENTS

KEY = "sk-stub-5e3c1a9b7d2f4e6a"
OVER = ("SUCCESS", "FAILURE", "CANCELED")


def in_segments(tasks):
    places = [dict(zip(("layer", "industry"), s.split("-"), strict=False)) for s in SEGMENTS]
    return [task | places[i % 6] for i, task in enumerate(tasks)]


@pytest.fixture
def servers(project, endpoint):
    def wrong_on(answer, after=0):
        return lambda r: chat("no") if answer in r.prompt and r.number > after else echo(r)

    models = {
        "stub-a": endpoint(),
        "stub-nightly": endpoint(wrong_on("a1", after=3)),  # between two that get picked
        "stub-b": endpoint(),
        "stub-c": endpoint(wrong_on("a7")),
    }
    hook = endpoint(lambda _: Response(b""))
    nightly = {"task_set": "nightly.jsonl", "models": ["stub-nightly"], "cron": "* * * * *"}
    project.configure(
        {name: model(server, api_key_env="STUB_KEY") for name, server in models.items()},
        task_set="set.jsonl",
        schedules={"nightly": nightly | {"budget": "5CNY", "policy": "lenient.json"}},
    )
    project.write(".env", f"STUB_KEY={KEY}\nSQBENCH_WEBHOOK_URL={hook.url}/{KEY}\n")
    project.write("set.jsonl", in_segments(echo_tasks(12)))
    project.write("nightly.jsonl", echo_tasks(3))
    project.write(
        "lenient.json", {"name": "lenient", "task_set": "nightly", "min_success_rate": 0.5}
    )
    return models | {"hook": hook}


def test_operating_a_project_from_the_ui(project, servers, tab):  # noqa: F811
    ui = Ui(project)
    try:
        switch_on_the_schedule(ui)
        assert f"already running for this project at {ui.url}" in project.run("ui", expect=2).stderr
        refuses_other_sites(ui)
        page = tab(offline=False, width=1500).page
        page.set_default_timeout(PATIENCE_S * 1000)
        materialize_one_partition(ui, page, project, servers)
        backfill_three_models(ui, page, servers)
        read_the_failed_check(ui, page)
        page.close()
        same_figures_as_the_cli(project)
        second_batch_fails_on_its_regression(ui, project, servers)
        leave_a_run_going(ui, servers["stub-nightly"])
        family = ui.processes()
    finally:
        code = ui.stop()
    assert (code, len(family) > 1) == (0, True)
    eventually(lambda: not any(map(is_alive, family)))
    assert "Traceback" not in ui.log.read_text()
    assert servers["stub-a"].requests[0].headers["authorization"] == f"Bearer {KEY}"
    written = [ui.log, *(path for path in (project.root / ".sqbench").rglob("*") if path.is_file())]
    assert [path for path in written if KEY.encode() in path.read_bytes()] == []


def test_a_taken_port_is_named(project):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port} cannot be used" in project.run("ui", "--port", port, expect=2).stderr


def switch_on_the_schedule(ui):
    ui.ask(
        "mutation($s: ScheduleSelector!) { startSchedule(scheduleSelector: $s) { __typename } }",
        s=REPOSITORY | {"scheduleName": "sqbench_nightly_batch"},
    )


def refuses_other_sites(ui):
    for header in ({"origin": "http://other.test"}, {"host": "other.test"}):
        assert ui.http.post("/graphql", json={}, headers=header).status_code == 403


def open_launcher(page, button):
    """Dagster asks first if the manifest has not been materialized yet."""
    page.get_by_role("button", name=button).first.click()
    confirm = page.get_by_role("button", name="Confirm")
    confirm.or_(page.get_by_text("Launch runs to materialize")).wait_for()
    if confirm.count():
        confirm.click()


def pick(page, *keys):
    page.get_by_text("Select a partition or create one").first.click()
    for key in keys:
        page.get_by_text(key, exact=True).filter(visible=True).last.click()
    page.get_by_text("Launch runs to materialize").click()


def materialize_one_partition(ui, page, project, servers):
    page.goto(f"{ui.url}/assets/trials?view=lineage&lineageScope=downstream&lineageDepth=9")
    open_launcher(page, "Materialize…")
    pick(page, "stub-a@set")
    pick(page, "L2")
    page.get_by_role("button", name="Launch 1 run").click()
    tags = [{"key": "dagster/partition/model", "value": "stub-a@set"}]
    assert eventually(lambda: ui.runs(tags=tags, statuses=OVER))[0]["status"] == "SUCCESS"
    assert sorted(r.prompt[-2:] for r in servers["stub-a"].requests) == ["a1", "a7"]
    assert project.board("set")["stub-a"]["rank"] is None


def backfill_three_models(ui, page, servers):
    open_launcher(page, "Materialize all")
    pick(page, "stub-a@set", "stub-b@set", "stub-c@set")
    page.get_by_role("dialog").get_by_role("button", name="All", exact=True).last.click()
    page.get_by_role("button", name="Launch backfill").click()
    page.get_by_text("Launch runs to materialize").wait_for(state="hidden")
    page.goto("about:blank")  # an open page keeps the server busy

    def ended():
        query = "{ partitionBackfillsOrError { ... on PartitionBackfills { results { status } } } }"
        return [b["status"] for b in ui.ask(query)["results"] if b["status"] != "REQUESTED"]

    assert eventually(ended) == ["COMPLETED_FAILED"]
    assert [len(servers[f"stub-{name}"].requests) for name in "abc"] == [12, 12, 12]


def read_the_failed_check(ui, page):
    page.goto(f"{ui.url}/assets/gate_verdict?view=checks")
    page.get_by_role("tab", name="Execution history").wait_for()
    page.get_by_role("tab", name="Partitions").last.click()
    page.get_by_text("stub-c@set", exact=True).filter(visible=True).last.click()
    page.get_by_text("not passed: t7").first.wait_for()
    page.get_by_text("[Show JSON]").click()
    assert '"t7"' in page.get_by_role("dialog").inner_text()
    page.get_by_role("button", name="Close").click()
    page.get_by_text(re.compile(r"Passed \([23]\)")).wait_for()  # two, and the schedule's first


def same_figures_as_the_cli(project):
    def figures(batch):
        own = dict.fromkeys(("evaluation", "batch", "run_at", "duration_ms"))
        return {name: row | own for name, row in project.board(batch).items()}

    project.run("run", "set.jsonl", "--batch", "cli", *(f"-mstub-{m}" for m in "abc"), expect=1)
    from_ui = figures("set")
    assert {name: row["rank"] for name, row in from_ui.items()} == {
        "stub-a": 1,
        "stub-b": 1,
        "stub-c": 3,
    }
    assert from_ui == figures("cli")


def second_batch_fails_on_its_regression(ui, project, servers):
    def two_ticks():
        runs = ui.runs(pipelineName="sqbench_evaluate")[:2]
        return len(runs) == 2 and all(run["status"] in OVER for run in runs) and runs

    first, second = eventually(two_ticks)
    assert (first["status"], second["status"]) == ("SUCCESS", "FAILURE")
    alerts = {r.body["evaluation"]: r.body for r in servers["hook"].requests}
    assert alerts[second["tags"]["sqbench/evaluation"]]["failed_checks"] == [
        {"code": "case_regressions", "tasks": 1, "task_ids": ["t1"]}
    ]
    assert [name for name in alerts if "@nightly" not in name] == ["stub-c@set"]
    assert "ANSWER" not in json.dumps(alerts)


def leave_a_run_going(ui, server):
    before, server.script = len(server.requests), lambda request: time.sleep(3) or echo(request)
    config = {"ops": {"sqbench_evaluation": {"config": {"model": "stub-nightly"}}}}
    ui.ask(
        "mutation($p: ExecutionParams!) { launchRun(executionParams: $p) { __typename } }",
        p={"selector": REPOSITORY | {"jobName": "sqbench_evaluate"}, "runConfigData": config},
    )
    eventually(lambda: len(server.requests) > before)
