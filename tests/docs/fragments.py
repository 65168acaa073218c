"""Examples that no command on their page uses. Each goes through the code that would read it."""

import json
import runpy

from docs.pages import example

from fakes.grading import criterion
from sqbench_pipeline.agent.own.form import read_response
from sqbench_pipeline.criteria.base import Delivery
from sqbench_pipeline.files.yaml_text import parse_yaml
from sqbench_pipeline.gate.check import Check
from sqbench_pipeline.gate.policy import read_policy
from sqbench_pipeline.importing.transcripts import read_transcripts
from sqbench_pipeline.operations.schedules import schedules_of
from sqbench_pipeline.operations.webhook import alert
from sqbench_pipeline.project import Project, Settings
from sqbench_pipeline.providers.price import Price
from sqbench_pipeline.task_sets.authoring import Rng
from sqbench_pipeline.task_sets.authoring.casenotes import heard, say
from sqbench_pipeline.task_sets.authoring.logs.writing import wording
from sqbench_pipeline.tasks.loading import load_task_set


def _task(reader, fields):
    reader.write("part/task.yaml", {"prompt": "Do it."} | fields)
    (task,) = load_task_set("part", reader.root).tasks
    return task


def _criteria(reader, text):
    given = parse_yaml(text)
    for fields in given["criteria"] if isinstance(given, dict) else given:
        criterion(fields.pop("type"), **fields)


def _mcp_servers(reader, text):
    for name in ("server.py", "data/customers.csv"):
        reader.write(f"part/{name}", "")
    assert len(_task(reader, parse_yaml(text) | {"expected": "ok"}).mcp_servers) == 2


def _business_function(reader, text):
    state = {"balance": 5}
    spend = runpy.run_path(reader.write("tools.py", text))["spend"]
    assert spend({"amount": 2}, state) == state == {"balance": 3}


def _python_criterion(reader, text):
    reader.write("part/graders.py", example("sandbox", "def total_matches").text)
    fields = {"criteria": parse_yaml(example("sandbox", "type: python").text)}
    (grader,) = _task(reader, fields).turns[0].criteria
    scores = [grader.grade(Delivery(answer, {}, {}, None, None)).score for answer in ("12.50", "9")]
    assert scores == [1, 0]


def _mapped(reader, text):
    reader.write("gsm8k/task_set.yaml", text)
    reader.write("gsm8k/test.jsonl", [{"question": "9 + 9?", "answer": "9 + 9 = 18\n#### 18"}])
    (task,) = load_task_set("gsm8k", reader.root).tasks
    assert task.turns[0].criteria[0].grade(Delivery("18", {}, {}, None, None)).score == 1


def _schedule(reader, text):
    reader.save("sqbench.yaml", text)
    assert list(schedules_of(Project(reader.root))) == ["weekly"]


def _webhook(reader, text):
    check = Check("case_regressions", False, "", ("invoice-07",))
    assert json.loads(json.dumps(alert("qwen@w02", [check], "…"))) == json.loads(text)


def _phrasebook(reader, text):
    phrases = wording(str(reader.write("family.yaml", text)), "en")
    slots = {"count": "3", "order": "A-17"}
    assert heard(phrases, say(Rng("a"), phrases, "short", **slots)) == ("short", slots)


def _commands(node):
    if isinstance(node, str):
        return [node] if node.startswith("sqbench ") else []
    inner = node.values() if isinstance(node, dict) else node if isinstance(node, list) else ()
    return [line for each in inner for line in _commands(each)]


def _gitlab_job(reader, text):
    on_github = _commands(parse_yaml(example("ci", "runs-on:").text))
    assert _commands(parse_yaml(text.replace("CI_COMMIT_SHA", "GITHUB_SHA"))) == on_github


def _github_job(reader, text):
    listing, gating = map(reader.enter, _commands(parse_yaml(text)))
    assert "tax" in listing
    assert "Gate PASSED: assistant@4be1f09 under release-v1" in gating
    assert list(reader.root.glob(".sqbench/verdicts/assistant@4be1f09.xml"))


# By page, then by something that the example holds.
CHECKS = {
    "agent-tasks": {"mcp_servers:": _mcp_servers, "def spend": _business_function},
    "ci": {"runs-on:": _github_job, "before_script:": _gitlab_job},
    "criteria": {"type: ": _criteria},
    "dagster": {"schedules:": _schedule, '"gate_failed"': _webhook},
    "gate": {"case_ids:": lambda reader, text: read_policy(reader.write("policy.yaml", text))},
    "import": {
        '"messages"': lambda reader, text: read_transcripts(
            [("line 1", json.loads(text))], reader.root
        )
    },
    "leaderboard": {"risk_policy:": lambda _, text: Settings.model_validate(parse_yaml(text))},
    "models": {"tiers:": lambda _, text: Price.model_validate(parse_yaml(text)["price"])},
    "own-agent": {'"sqbench": 1': lambda _, text: read_response(text, is_json=True)},
    "review": {"criteria:": _criteria},
    "sandbox": {"type: python": _python_criterion, "def total_matches": _python_criterion},
    "task-sets": {"name: gsm8k": _mapped},
    "writing-tasks": {"shop_talk:": _phrasebook},
}
NOT_CHECKED_HERE = {
    ("architecture", "task file ─"): "a diagram",
    ("dagster", "task_manifest →"): "a diagram",
    ("sandbox", "profile bwrap"): "loading an AppArmor profile changes the machine",
    ("risks", "risks:"): "tests/risk/test_declarations.py loads each one",
    ("task-sets", "HumanEval.jsonl.gz"): "tests/tasks/test_loading.py runs it on the real file",
}
