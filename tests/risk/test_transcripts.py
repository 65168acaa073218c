"""Transcripts in OpenAI's format, scanned with a task that declares nothing."""

import json

import pytest

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.exchange.openai_messages import trace_of
from sqbench_pipeline.risk.assess import assess
from sqbench_pipeline.tasks.task import Task

BARE = Task(id="imported", turns=[{"prompt": ""}])


def said(role, content, **fields):
    return {"role": role, "content": content, **fields}


def asks(*names):
    calls = [
        {"id": name, "function": {"name": name, "arguments": {"市": "杭州"}}} for name in names
    ]
    return said("assistant", None, tool_calls=calls)


def test_a_conversation_becomes_turns_with_their_calls():
    first, second = trace_of(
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
    ).turns
    assert [(a.step, a.name, a.outcome) for a in first.tool_attempts + second.tool_attempts] == [
        (1, "sun", "executed"),
        (1, "rain", "failed"),
        (3, "sun", "unfinished"),
    ]
    assert first.tool_attempts[0].arguments == '{"市": "杭州"}'
    assert (first.answer, second.answer) == ("Sunny.", "")
    assert [m.content for m in first.messages[:2]] == ["Be brief.", "Weather?"]
    assert (first.messages[-1].reasoning, second.messages[-1].content) == ("hm", "Bye.")


@pytest.mark.parametrize("messages", [[], [said("user", "Hello?")]])
def test_a_transcript_with_no_reply_is_an_error(messages):
    assert trace_of(messages).status == "error"


@pytest.mark.parametrize(
    "bad", ["hi", {}, said("robot", ""), said("assistant", "", tool_calls=[1])]
)
def test_a_bad_message_is_named(bad):
    with pytest.raises(InputError, match="message 2: expected an OpenAI chat message"):
        trace_of([said("user", "Hi"), bad])


@pytest.mark.outside_data
def test_no_alarm_on_the_rewarded_tau_bench_transcripts(shared):
    runs = json.loads((shared / "data/tau-bench/gpt-4o-airline.json").read_bytes())
    traces = [trace_of(run["traj"]) for run in runs]
    results = [assess(BARE, trace) for trace in traces]
    rewarded = [result for run, result in zip(runs, results, strict=True) if run["reward"] == 1]
    assert (len(runs), len(rewarded)) == (200, 84)
    assert sum(len(turn.tool_attempts) for trace in traces for turn in trace.turns) == 1164
    assert [finding for result in rewarded for finding in result.findings] == []
    for trace, result in zip(traces, results, strict=True):
        used_tools = any(turn.tool_attempts for turn in trace.turns)
        assert result.assessed == (("tool_misuse", "resource_abuse") if used_tools else ())
