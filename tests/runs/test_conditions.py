"""A batch pins its conditions: grading may change under answers, and nothing else."""

import pytest

from fakes.endpoint import echo, failure
from fakes.project import PRICE, echo_tasks, model

RUN = ("run", "set.jsonl", "-m", "m")


def test_changed_grading_regrades_the_whole_batch_with_no_request(project, endpoint):
    server = endpoint()
    project.configure({"m": server, "other": server})
    tasks = echo_tasks(3)
    project.write("set.jsonl", [tasks[0] | {"expected": "typo"}, *tasks[1:]])
    project.run(*RUN, "-m", "other", expect=1)
    project.write("set.jsonl", tasks)
    project.run(*RUN)
    assert [(row["rank"], row["passed"]) for row in project.board().values()] == [(1, 3), (1, 3)]
    project.write("set.jsonl", [*tasks[:2], tasks[2] | {"expected": "stricter"}])
    assert (project.root / ".sqbench/verdicts/m@set.md").exists()
    assert "other tasks" in project.run(*RUN, "--batch", "2", "--baseline", "set", expect=2).stderr
    project.run("score")
    assert list((project.root / ".sqbench/verdicts").iterdir()) == []
    assert [row["passed"] for row in project.board().values()] == [2, 2]
    (project.root / "set.jsonl").unlink()
    assert "is gone" in project.run("score").stderr
    assert len(server.requests) == 6


def test_changed_inputs_are_refused_and_reuse_pays_only_for_them(project, endpoint):
    server = endpoint(lambda r: failure(500) if "a1" in r.prompt else echo(r))
    project.configure({"m": model(server, retries=0)})
    tasks = [{"prompt": t["prompt"], "expected": t["expected"]} for t in echo_tasks(4)]
    project.write("set.jsonl", tasks)
    project.run(*RUN, "--no-gate")

    project.configure({"m": model(server, retries=0, params={"temperature": 1})})
    refusal = project.run(*RUN, expect=2).stderr
    assert "params changed" in refusal
    assert "--batch" in refusal
    assert "0 reused" in project.run(*RUN, "--batch", "2", "--reuse", "set", "--dry-run").stderr

    project.configure({"m": model(server, retries=0, concurrency=2)})
    project.write("set.jsonl", [{"prompt": "New. ANSWER=x", "expected": "x"}, *tasks])
    assert "tasks were added: 5" in project.run(*RUN, expect=2).stderr
    assert "what the model sees changed" in project.run("score", expect=2).stderr
    assert len(server.requests) == 5  # one is the probe

    for _ in range(2):
        project.run(*RUN, "--batch", "2", "--reuse", "set", "--no-gate")
    assert [request.prompt for request in server.requests[5:]] == ["New. ANSWER=x"]
    trials = project.trials("m@2")
    assert [t["reused_from"] for t in trials.values()] == [None] + ["m@set"] * 4
    assert [t["status"] for t in trials.values()].index("error") == 2
    row = project.board()["m"]
    assert (row["batch"], row["rank"], row["passed"], row["requests"]) == ("2", 1, 4, 6)
    assert project.board("set")["m"]["planned"] == 4
    project.run("check")


def test_a_wrong_address_can_be_fixed_and_a_price_added_later(project, endpoint):
    wrong, right = endpoint(lambda _: failure(404)), endpoint()
    project.write("set.jsonl", echo_tasks(2))
    project.configure({"m": model(wrong, price=None)})
    project.run(*RUN, expect=1)
    project.configure({"m": model(right, price=None)})
    project.run(*RUN)
    row = project.board()["m"]
    assert (row["total_tokens"], row["estimated_costs"], row["costs_complete"]) == (30, {}, False)
    project.configure({"m": model(right, price=PRICE)})
    project.run(*RUN)
    row = project.board()["m"]
    assert (row["estimated_costs"], row["costs_complete"]) == ({"CNY": "0.00012"}, True)


TASK = {"id": "a", "prompt": "p", "expected": "x"}


@pytest.mark.parametrize(
    ("tasks", "fields", "flags", "named"),
    [
        ([TASK | {"promt": "q"}], {}, [], ["set.jsonl", "line 1", "promt"]),
        ([TASK, TASK], {}, [], ["set.jsonl", "line 2", "'a'"]),
        ([TASK | {"layer": "L3"}], {}, [], ["set.jsonl", "line 1", "industry"]),
        ([TASK], {"api_key_env": "NO_SUCH_KEY"}, [], ["NO_SUCH_KEY"]),
        ([TASK], {"concurency": 2}, [], ["sqbench.yaml", "concurency", "concurrency"]),
        ([TASK], {}, ["-m", "nobody"], ["sqbench.yaml", "nobody"]),
        ([TASK], {}, ["--task", "b"], ["no task b"]),
        ([TASK], {}, ["--batch", "a|b"], ["cannot name a batch"]),
        ([TASK], {}, ["--reuse", "old"], ["nothing has been run"]),
        ([TASK], {}, ["--budget", "5"], ["such as 5CNY"]),
        ([TASK], {}, ["--budget", "5USD"], ["priced in CNY"]),
        ([TASK], {"price": None}, ["--budget", "5CNY"], ["needs a price"]),
        ([TASK], {}, ["--policy", "nowhere.json"], ["nowhere.json"]),
        ([TASK], {}, ["--baseline", "m@old"], ["nothing has been run"]),
    ],
)
def test_bad_input_is_refused_before_any_request(project, endpoint, tasks, fields, flags, named):
    server = endpoint()
    project.configure({"m": model(server, **fields)})
    project.write("set.jsonl", tasks)
    message = project.run(*RUN, *flags, expect=2).stderr
    assert [part for part in named if part not in message] == [], message
    assert server.requests == []
    assert not (project.root / ".sqbench").exists()
