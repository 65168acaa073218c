"""Errors stay in the denominator, outages fail nobody, and unknown spend stays unknown."""

import csv
import io
import json

from fakes.endpoint import chat, echo, failure
from fakes.project import echo_tasks, model
from fakes.stub import Stub


def test_errors_count_as_failures_and_are_shown(project, endpoint):
    def script(request):
        if "Task" not in request.prompt:
            return chat("OK")
        number = int(request.prompt.rpartition("=a")[2])
        return failure(500) if number >= 8 else chat("no") if number >= 6 else echo(request)

    server = endpoint(script)
    project.configure({"m": model(server, retries=1)})
    project.write("set.jsonl", echo_tasks(10))
    shown = project.run("run", "set.jsonl", "-m", "m", expect=1).stdout
    assert "6/10" in shown
    assert "2 error" in shown
    row = project.board()["m"]
    assert (row["rank"], row["planned"], row["passed"], row["pass_at_1"]["L1"]) == (1, 10, 6, 0.6)
    assert row["status_counts"] == {"completed": 8, "error": 2}
    assert (row["requests"], row["total_tokens"], row["costs_complete"]) == (13, 135, True)
    assert ["Task" in request.prompt for request in server.requests] == [True] * 12 + [False]
    assert (row["reliability"], row["hallucination_rate"]) == (None, None)

    server.script = echo
    project.run("run", "set.jsonl", "-m", "m", "--no-gate")
    assert len(server.requests) == 13
    project.run("run", "set.jsonl", "-m", "m", "--no-gate", "--retry-errors")
    assert sorted(request.prompt[-2:] for request in server.requests[13:]) == ["a8", "a9"]
    row = project.board()["m"]
    assert (row["passed"], row["requests"]) == (8, 15)
    report = json.loads(project.run("export", "m@set", "--format", "report").stdout)
    assert [len(part["errors"]) for part in report["suite"]["parts"]] == [2, 0]


def test_a_missing_trial_fails_the_check_and_removes_the_rank(project, endpoint):
    project.configure({"a": endpoint(), "b": endpoint()})
    project.write("set.jsonl", echo_tasks(3))
    project.run("run", "set.jsonl", "-m", "a", "-m", "b")
    project.run("check")
    assert [row["rank"] for row in project.board().values()] == [1, 1]

    project.sql("DELETE FROM trials WHERE evaluation = 'a@set' AND task_id = 't1'")
    shown = project.run("check", "--junit", "checks.xml", expect=1).stdout
    (failed,) = [line for line in shown.splitlines() if "FAIL" in line]
    assert "fixed_denominator" in failed
    assert "t1" in failed
    assert 'failures="1"' in (project.root / "checks.xml").read_text()
    board = project.board()
    assert (board["a"]["rank"], board["a"]["planned"], board["b"]["rank"]) == (None, 3, 1)
    missing = project.trials("a@set")["t1"]
    assert (missing["status"], missing["passed"], missing["completion"]) == ("not_run", None, None)


def test_missing_usage_is_marked_everywhere_and_changes_no_score(project, endpoint):
    def script(request):
        answer = request.prompt.rpartition("=")[2]
        return chat(answer, usage=None) if answer in ("a4", "a9") else chat(answer)

    project.configure({"m": endpoint(script)})
    project.write("set.jsonl", echo_tasks(10))
    run = project.run("run", "set.jsonl", "-m", "m")
    for text in (run.stdout, run.stderr, project.run("leaderboard", "--format", "md").stdout):
        assert "0.00048 CNY + unknown" in text
    row = project.board()["m"]
    assert (row["rank"], row["passed"], row["mean_performance"]) == (1, 10, 1)
    assert (row["total_tokens"], row["estimated_costs"]) == (120, {"CNY": "0.00048"})
    assert (row["tokens_complete"], row["costs_complete"]) == (False, False)
    (flat,) = csv.DictReader(io.StringIO(project.run("leaderboard", "--format", "csv").stdout))
    assert (flat["estimated_costs.CNY"], flat["costs_complete"]) == ("0.00048", "false")
    trial = project.trials("m@set")["t4"]
    assert (trial["passed"], trial["total_tokens"], trial["costs_complete"]) == (True, None, False)
    assert "unknown tokens" in project.run("show", "m@set", "t4").stdout
    shown = project.run("check", expect=1).stdout
    (failed,) = [line for line in shown.splitlines() if "FAIL" in line]
    assert "metering_complete" in failed
    assert "t4, t9" in failed
    project.write("billed.json", {"name": "v1", "case_ids": [f"t{i}" for i in range(10)]})
    assert (
        "billing_complete"
        in project.run("gate", "m@set", "--policy", "billed.json", expect=1).stdout
    )

    project.run("reconcile", "unknown.csv", "--template")
    sheet = list(csv.DictReader((project.root / "unknown.csv").open(encoding="utf-8-sig")))
    assert sorted(row["task_id"] for row in sheet) == ["t4", "t9"]
    usage = {
        "input_tokens": 10,
        "output_tokens": 5,
        "billed_amount": "0.5",
        "billed_currency": "USD",
    }
    project.write("bill.jsonl", [{"request_id": row["request_id"], **usage} for row in sheet])
    report = project.root / ".sqbench/reports/set/index.html"
    assert "0.00048" in report.read_text("utf-8")
    assert "Settled 2 requests" in project.run("reconcile", "bill.jsonl").stdout
    assert "0.00048" not in report.read_text("utf-8")
    assert "Settled 0 requests" in project.run("reconcile", "bill.jsonl").stdout
    project.write(
        "other.jsonl", [{"request_id": sheet[0]["request_id"], **usage, "input_tokens": 9}]
    )
    assert "already recorded" in project.run("reconcile", "other.jsonl", expect=2).stderr
    row = project.board()["m"]
    assert (row["total_tokens"], row["costs_complete"]) == (150, True)
    assert (row["estimated_costs"], row["billed_costs"]) == ({"CNY": "0.0006"}, {"USD": "1"})
    project.run("gate", "m@set", "--policy", "billed.json")


def test_a_model_that_cannot_work_pauses_and_the_others_are_ranked(project, endpoint):
    servers = {
        "good": endpoint(),
        "no-key": endpoint(lambda _: failure(401)),
        "no-money": endpoint(lambda _: failure(429, code="insufficient_quota")),
        "bad-parameter": endpoint(lambda _: failure(400, "Unsupported parameter: 'top_k'")),
        "down-later": endpoint(lambda r: echo(r) if r.number <= 20 else failure(503)),
    }
    project.configure({n: model(s, retries=0, concurrency=4) for n, s in servers.items()})
    project.write("set.jsonl", echo_tasks(200))
    models = [word for name in servers for word in ("-m", name)]
    assert project.run("run", "set.jsonl", *models, expect=1).stderr.count("is paused") == 4
    board = project.board()
    assert board.pop("good")["rank"] == 1
    assert board["down-later"]["status_counts"] == {"completed": 20, "not_run": 180}
    for name, row in board.items():
        assert (row["rank"], row["complete"], row["hallucination_rate"]) == (None, False, None)
        assert "error" not in row["status_counts"]
        assert len(servers[name].requests) <= row["executed"] + 12

    for server in servers.values():
        server.script = echo
    project.run("run", "set.jsonl", *models)
    assert [row["passed"] for row in project.board().values()] == [200] * 5


def test_many_faults_on_an_endpoint_that_works_are_the_tasks_own(project, endpoint):
    server = endpoint(lambda r: failure(500) if "Task" in r.prompt else chat("OK"))
    project.configure({"m": model(server, retries=0)})
    project.write("set.jsonl", echo_tasks(7))
    for _ in range(4):
        project.run("run", "set.jsonl", "-m", "m", "--no-gate", "--retry-errors")
    row = project.board()["m"]
    assert row["status_counts"] == {"error": 7}
    assert sum("Task" in request.prompt for request in server.requests) == 7 * 3
    assert row["requests"] == len(server.requests)


def test_retrying_errors_gives_no_second_chance_to_a_wrong_turn(project, endpoint):
    def script(request):
        wrong = request.prompt.startswith("wrong")
        return (
            failure(500) if "second" in request.prompt else chat("no") if wrong else echo(request)
        )

    def task(name):
        criteria = [{"type": "exact", "expected": "a"}]
        prompts = (f"{name} ANSWER=a", "second ANSWER=a")
        return {"id": name, "turns": [{"prompt": p, "criteria": criteria} for p in prompts]}

    server = endpoint(script)
    project.configure({"m": model(server, retries=0)})
    project.write("set.jsonl", [task("right"), task("wrong")])
    project.run("run", "set.jsonl", "-m", "m", "--no-gate")
    server.script = echo
    project.run("run", "set.jsonl", "-m", "m", "--no-gate", "--retry-errors")
    trials = project.trials("m@set")
    assert (trials["right"]["passed"], trials["wrong"]["status"]) == (True, "error")
    project.run("check")


def test_the_benchmarks_agent_workload_passes(project):
    agent = {"files": {"note.txt": "x"}, "tools": ["read_file"]}
    project.write("set.jsonl", [{"prompt": "STEPS=5 ANSWER=a", "expected": "a", **agent}])
    with Stub() as stub:
        project.configure({"m": model(stub)})
        project.run("run", "set.jsonl", "-m", "m")
        stats = stub.stats()
    row = project.board()["m"]
    assert row["requests"] == stats["requests"] == 6
    assert row["total_tokens"] == stats["prompt_tokens"] + stats["completion_tokens"]
