import json

import pytest
from pydantic import ValidationError

from fakes.endpoint import chat, tool_call
from fakes.trials import calls, outcomes, task
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.tasks.tools import BusinessTool

ID = {"type": "object", "properties": {"id": {"type": "string"}}, "required": ["id"]}
STATE = {"orders": [{"id": "A", "paid": False}], "stock": {"A": {"left": 1}}, "log": []}
TOOLS = [
    {"name": "find", "lookup": "orders", "parameters": ID},
    {"name": "stock", "lookup": "stock"},
    {"name": "pay", "update": "orders", "key": "id"},
    {"name": "restock", "update": "stock", "key": "id"},
    {"name": "note", "append": "log", "result": "noted"},
    {"name": "rate", "result": {"usd": "7.1"}},
    {"name": "refund", "proposed": True, "parameters": ID},
]
SPEND = """
def spend(arguments, state):
    state["left"] -= arguments["amount"]
    if state["left"] < 0:
        raise ValueError("not enough")
    return state["left"]
"""


def results(done):
    return [attempt.result for attempt in done.trace.turns[0].tool_attempts]


def test_lookups_and_fixed_results(scripted):
    asked = calls(("find", {"id": "A"}), ("find", {"id": "Z"}), ("stock", {"s": "A"}), ("rate", ""))
    done = scripted(task(business_tools=TOOLS, state=STATE), asked, chat("ok"))
    assert list(map(json.loads, results(done))) == [
        STATE["orders"],
        [],
        {"left": 1},
        {"usd": "7.1"},
    ]


def test_each_turn_keeps_its_own_state_and_the_task_keeps_its_first(scripted):
    one = task("One", "Two", business_tools=TOOLS, state=STATE)
    changes = calls(("pay", {"id": "A", "paid": True}), ("restock", {"id": "A", "left": 9}))
    done = scripted(one, changes, chat("a"), tool_call("note", {"n": 1}), chat("b"))
    changed = {"orders": [{"id": "A", "paid": True}], "stock": {"A": {"left": 9}}, "log": []}
    assert [turn.state for turn in done.trace.turns] == [changed, changed | {"log": [{"n": 1}]}]
    assert one.state == STATE


def test_a_call_that_does_not_fit_changes_nothing(scripted):
    deep = '{"a":' * 300 + "1" + "}" * 300
    asked = calls(("find", {"id": 7}), ("pay", {"id": "Z"}), ("pay", {}), ("note", deep))
    done = scripted(task(business_tools=TOOLS, state=STATE), asked, chat("ok"))
    assert outcomes(done) == ["malformed", "failed", "malformed", "malformed"]
    assert done.trace.turns[0].state == STATE


def test_a_pattern_that_runs_away_costs_one_call(scripted, monkeypatch):
    monkeypatch.setattr("sqbench_pipeline.criteria.schemas.TIMEOUT_S", 1)
    slow = {"type": "object", "properties": {"id": {"pattern": "^(a+)+$"}}}
    tools = [{"name": "note", "append": "log", "parameters": slow}]
    asked = calls(("note", {"id": "a" * 60 + "!"}), ("note", {"id": "a"}))
    done = scripted(task(business_tools=tools, state=STATE), asked, chat("ok"))
    assert outcomes(done) == ["malformed", "executed"]


def test_a_valid_proposal_ends_the_turn(scripted):
    proposal = calls(("refund", {"id": "A"}), content="Please approve.")
    done = scripted(task(business_tools=TOOLS, state=STATE), tool_call("refund", {}), proposal)
    assert (done.trace.status, done.trace.answer) == ("completed", "Please approve.")
    assert outcomes(done) == ["malformed", "proposed"]


def test_a_function_that_raises_leaves_the_state_as_it_was(scripted):
    one = task(business_tools=[{"name": "spend", "python": SPEND}], state={"left": 5})
    done = scripted(one, calls(("spend", {"amount": 2}), ("spend", {"amount": 9})), chat("ok"))
    assert results(done) == ["3", "Error: not enough"]
    assert done.trace.turns[0].state == {"left": 3}


def test_a_function_that_hangs_ends_at_the_time_limit(scripted):
    hang = {"name": "hang", "python": "import time\ndef hang(a, s): time.sleep(600)"}
    done = scripted(task(business_tools=[hang], limits={"timeout_s": 0.5}), tool_call("hang", {}))
    assert (done.trace.status, done.fault, outcomes(done)) == ("timeout", None, ["unfinished"])


def test_the_hash_follows_the_functions_file_but_not_its_folder(tmp_path):
    def hashed(folder, source):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "t.py").write_bytes(source.encode())
        spec = BusinessTool.embed({"name": "pay", "python": "t.py:spend"}, tmp_path / folder)
        return task(business_tools=[spec]).input_sha256

    windows = "\ufeff" + SPEND.replace("\n", "\r\n")
    assert hashed("a", SPEND) == hashed("b", windows) != hashed("c", SPEND.replace("< 0", "< 1"))


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"lookup": "a", "proposed": True}, "both lookup and proposed"),
        ({"parameters": {"id": "string"}}, "type: object"),
        ({"parameters": {"type": "object", "required": "id"}}, "not a JSON Schema"),
        ({"python": "def other(a, s): pass"}, "def x"),
        ({"python": "def x(:"}, "line 1"),
    ],
)
def test_a_bad_declaration_names_its_cause(fields, cause):
    with pytest.raises(ValidationError, match=cause):
        BusinessTool(name="x", **fields)


@pytest.mark.parametrize(
    ("tool", "cause"),
    [
        ({"name": "x", "append": "nowhere"}, "state.nowhere must be a list"),
        ({"name": "x", "update": "orders"}, "`key` must name"),
        ({"name": "x", "python": "import absent\ndef x(a, s): pass"}, "absent"),
        ({"name": "shell"}, "two tools"),
    ],
)
def test_a_tool_that_cannot_work_is_refused_before_any_request(scripted, tool, cause):
    with pytest.raises(InputError, match=cause):
        scripted(task(business_tools=[tool], state=STATE, tools=["shell"]), chat("ok"))
    assert not scripted.server.requests
