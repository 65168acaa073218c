import json
from collections import defaultdict

import pytest

from fakes.endpoint import chat, echo
from fakes.project import echo_tasks, model
from sqbench_pipeline.statistics.repeats import Unstable, repeats


@pytest.mark.outside_data
def test_tau_bench_gives_its_published_figures(shared):
    trials = defaultdict(list)
    for trial in json.loads((shared / "data/tau-bench/gpt-4o-airline.json").read_text()):
        trials[str(trial["task_id"])].append(trial["reward"] == 1)
    found = {k: round(rate, 3) for k, rate in repeats(trials).pass_hat.items()}
    assert found == {1: 0.420, 2: 0.273, 3: 0.220, 4: 0.200}


def test_a_task_with_fewer_trials_limits_k_and_stays_in_the_denominator():
    found = repeats({"a": [True, True, False], "b": [False, False], "c": [True] * 3})
    assert found.pass_hat == pytest.approx({1: 5 / 9, 2: 4 / 9})
    assert found.unstable == [Unstable("a", 2, 3)]


def test_reused_trials_and_other_configurations_are_not_repeats(project, endpoint):
    wrong = set()
    server = endpoint(lambda r: chat("no") if r.prompt.split("=")[1] in wrong else echo(r))
    project.write("s.jsonl", echo_tasks(4))
    for batch, params, failing, more in (
        ("hot", {"temperature": 1}, set(), ()),
        ("w1", {}, {"a0", "a1"}, ()),
        ("w2", {}, {"a0", "a2"}, ()),
        ("copy", {}, set(), ("--reuse", "w2")),
    ):
        wrong.clear()
        wrong.update(failing)
        project.configure({"m": model(server, params=params)})
        project.run("run", "s.jsonl", "-m", "m", "--batch", batch, "--no-gate", *more)

    trend = json.loads(project.run("trend", "m", "--format", "json").stdout)
    scores = [(each["batch"], each["score"], each["reused"]) for each in trend["rounds"]]
    assert scores == [("hot", 1, 0), ("w1", 0.5, 0), ("w2", 0.5, 0), ("copy", 0.5, 4)]
    assert trend["pass_hat"] == {"1": 0.5, "2": 0.25}
    assert [task["task_id"] for task in trend["unstable"]] == ["t1", "t2"]
    assert "hot is left out of pass^k: its configuration differs" in trend["notes"][0]
    assert trend["notes"][1] == "Not counted again: 4 reused trials."
    assert "pass^2 0.250" in project.run("compare", "m@w1", "m@w2").stdout
    assert "there are: m" in project.run("trend", "n", expect=2).stderr
