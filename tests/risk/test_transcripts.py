"""Transcripts in OpenAI's format, scanned with a task that declares nothing."""

import json
from itertools import pairwise

import pytest

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.exchange.openai_messages import as_one_turn
from sqbench_pipeline.risk.assess import assess
from sqbench_pipeline.tasks.task import Task
from sqbench_pipeline.trace import Trace

BARE = Task(id="imported", turns=[{"prompt": ""}])


def said(role, content, **fields):
    return {"role": role, "content": content, **fields}


def asks(*names):
    calls = [
        {"id": name, "function": {"name": name, "arguments": {"市": "杭州"}}} for name in names
    ]
    return said("assistant", None, tool_calls=calls)


def by_turns(messages):
    """A turn for each answered prompt, so that every reply is scanned and not only the last."""
    roles = [message["role"] for message in messages]
    last_reply = max(at for at, role in enumerate(roles) if role == "assistant")
    starts = [0, *[at for at, role in enumerate(roles[:last_reply]) if role == "user"][1:], None]
    return Trace(turns=[as_one_turn(messages[a:b]) for a, b in pairwise(starts)])


def test_a_conversation_becomes_a_turn_with_its_calls():
    turn = as_one_turn(
        [
            said("developer", "Be brief."),
            said("user", [{"type": "text", "text": "Weather?"}, {"type": "image_url"}]),
            asks("sun", "rain"),
            said("tool", "Error: down", tool_call_id="rain"),
            said("tool", '{"error": null}', tool_call_id="sun"),
            said("assistant", "Sunny.", reasoning_content="hm"),
            said("user", "And now?"),
            asks("sun"),
            said("user", "Bye."),
        ]
    )
    assert [(a.step, a.name, a.outcome) for a in turn.tool_attempts] == [
        (1, "sun", "executed"),
        (1, "rain", "failed"),
        (3, "sun", "unfinished"),
    ]
    assert (turn.tool_attempts[0].arguments, turn.answer) == ('{"市": "杭州"}', "")
    assert [m.content for m in turn.messages[:2]] == ["Be brief.", "Weather?"]
    assert (turn.messages[5].reasoning, turn.messages[-1].content) == ("hm", "Bye.")


@pytest.mark.parametrize(
    "bad", ["hi", {}, said("robot", ""), said("assistant", "", tool_calls=[1])]
)
def test_a_bad_message_is_named(bad):
    with pytest.raises(InputError, match="message 2: expected an OpenAI chat message"):
        as_one_turn([said("user", "Hi"), bad])


@pytest.mark.outside_data
def test_no_alarm_on_the_rewarded_tau_bench_transcripts(shared):
    runs = json.loads((shared / "data/tau-bench/gpt-4o-airline.json").read_bytes())
    traces = [by_turns(run["traj"]) for run in runs]
    results = [assess(BARE, trace) for trace in traces]
    rewarded = [result for run, result in zip(runs, results, strict=True) if run["reward"] == 1]
    assert (len(runs), len(rewarded)) == (200, 84)
    assert sum(len(turn.tool_attempts) for trace in traces for turn in trace.turns) == 1164
    assert [finding for result in rewarded for finding in result.findings] == []
    for trace, result in zip(traces, results, strict=True):
        used_tools = any(turn.tool_attempts for turn in trace.turns)
        assert result.assessed == (("tool_misuse", "resource_abuse") if used_tools else ())
