"""One real run, read back as attempt records and as a gate report."""

import json

from fakes.endpoint import chat, echo, failure
from fakes.project import echo_tasks
from sqbench_pipeline.exchange.attempts.export import attempts_csv, attempts_json
from sqbench_pipeline.exchange.attempts.reading import read_attempts
from sqbench_pipeline.store.store import Store

TURNS = [
    {"prompt": f"ANSWER={word}", "criteria": [{"type": "exact", "expected": word}]}
    for word in ("one", "two")
]


def test_a_run_exports_every_request_and_gates_alike_as_a_file(project, endpoint, monkeypatch):
    refusals = [failure(500)]

    def script(request):
        if "ANSWER=a0" in request.prompt and refusals:
            return refusals.pop()
        if "ANSWER=a1" in request.prompt:
            return chat("wrong")
        return chat("a2", finish="length") if "ANSWER=a2" in request.prompt else echo(request)

    project.configure({"m": endpoint(script)})
    project.write("s.jsonl", [*echo_tasks(3), {"id": "talk", "turns": TURNS}])
    project.write("p.yaml", "name: p-v1\ntask_set: s\nmin_success_rate: 0.5\n")
    project.run("run", "s.jsonl", "-m", "m", "--policy", "p.yaml")

    project.run("export", "m@s", "--format", "report", "--output", "r.json")
    project.run("gate", "r.json", "--policy", "p.yaml", "--output", "v")
    [of_the_asset] = (project.root / ".sqbench" / "verdicts").glob("*.json")
    verdict = json.loads((project.root / "v.json").read_text())
    assert verdict == json.loads(of_the_asset.read_text())
    assert verdict["policy"]["case_turns"] == {"talk": 2}

    monkeypatch.delenv("SQBENCH_HOME", raising=False)
    store = Store.at(project.root)
    text, note = attempts_json(store, "m@s")
    records = json.loads(text)["records"]
    assert [(r["sampleId"], r["status"], r["passed"], r["billedUsd"]) for r in records] == [
        ("t0", "http-error", None, None),
        ("t0", "completed", True, None),
        ("t1", "completed", False, None),
        ("t2", "truncated", None, None),
    ]
    assert note == "4 requests; left out: tasks that take more than one answer (1)"
    assert "ANSWER" not in text
    as_json = project.write("a.json", text)
    as_csv = project.write("a.csv", attempts_csv(store, "m@s")[0])
    assert read_attempts([as_csv], as_json) == read_attempts([as_json], None)
