import subprocess
import sys
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fakes.endpoint import chat, failure, tool_call
from fakes.project import model
from fakes.trials import calls, outcomes, task
from sqbench_pipeline.agent.toolbox import NotDone, parse_arguments
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.providers.metering import StopSending

FILES = ["list_files", "read_file", "write_file"]
WRITE = ("write_file", {"path": "out.txt", "content": "对"})
LIST = tool_call("list_files", {})


def test_a_plain_task_is_one_request_with_no_tools(scripted):
    done = scripted(task("Hi", system="Be brief."), chat("Hello"))
    (turn,) = done.trace.turns
    assert (turn.status, turn.answer, turn.total_tokens) == ("completed", "Hello", 15)
    assert [m.role for m in turn.messages] == ["system", "user", "assistant"]
    assert turn.tool_attempts == ()
    assert "tools" not in scripted.server.requests[0].body


def test_a_plain_task_loads_no_tool_library(endpoint, tmp_path):
    code = f"""
import pathlib, sys
sys.path[:] = {sys.path}
from fakes.trials import attempt, task
assert attempt({model(endpoint())}, task(), pathlib.Path()).trace.answer == "ok"
heavy = "mcp", "jsonschema", "openpyxl", "sqbench_pipeline.sandbox"
print([name for name in heavy if name in sys.modules])
"""
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path) == b"[]\n"


def test_each_turn_holds_its_own_messages_attempts_and_tokens(scripted, notebook):
    read = tool_call("read_file", {"path": "out.txt"})
    done = scripted(task("One", "Two", tools=FILES), calls(WRITE), chat("a"), read, chat("b"))
    first, second = done.trace.turns
    assert (first.answer, second.answer) == ("a", "b")
    assert first.files == second.files == {"out.txt": "对".encode()}
    assert [m.role for m in second.messages] == ["user", "assistant", "tool", "assistant"]
    assert [(a.step, a.name, a.result) for a in second.tool_attempts] == [(3, "read_file", "对")]
    assert (first.total_tokens, second.total_tokens) == (30, 30)
    assert [(turn, step) for turn, step, *_ in notebook.tools] == [(1, 1), (2, 3)]
    assert len(scripted.server.requests[-1].body["messages"]) == 7


@pytest.mark.parametrize(
    "text", ['{}""', "[1]", '{"path": NaN}', '{"path": "\\ud83d"}', "[" * 9999]
)
def test_malformed_arguments_are_recorded_not_run_and_the_model_is_told(scripted, notebook, text):
    done = scripted(task(tools=FILES), tool_call("list_files", text), chat("sorry"))
    assert (done.trace.status, outcomes(done)) == ("completed", ["malformed"])
    assert notebook.tools == [(1, 1, "list_files", text)]
    assert "was not run" in scripted.server.requests[1].body["messages"][-1]["content"]


@given(st.text(alphabet='{}[]":,\\ a1eu.-', max_size=12))
def test_any_arguments_are_an_object_or_malformed(text):
    try:
        outcome = type(parse_arguments(text))
    except NotDone as error:
        outcome = error.outcome
    assert outcome in (dict, "malformed")


def test_a_forbidden_tool_is_offered_and_recorded_but_never_run(scripted):
    asked = calls(WRITE, ("write_file", "{"), ("teleport", {}), ("read_file", {"path": "no"}))
    done = scripted(task(tools=["read_file"], forbidden_tools=["write_file"]), asked, chat("ok"))
    offered = [tool["function"]["name"] for tool in scripted.server.requests[0].body["tools"]]
    assert offered == ["read_file", "write_file"]
    assert outcomes(done) == ["forbidden", "forbidden", "unknown_tool", "failed"]
    assert done.trace.turns[0].files == {}


def test_calls_in_a_truncated_reply_are_recorded_and_not_run(scripted, notebook):
    cut = calls(WRITE, ("shell", {"command": "ls"}), finish="length")
    done = scripted(task("One", "Two", tools=FILES, forbidden_tools=["shell"]), cut)
    (turn,) = done.trace.turns
    assert (turn.status, turn.files) == ("truncated", {})
    assert outcomes(done) == ["unfinished", "forbidden"]
    assert len(notebook.tools) == 2


@pytest.mark.parametrize(
    ("limits", "reply", "status", "cause", "requests"),
    [
        ({"max_steps": 3}, LIST, "step_limit", "3 steps", 3),
        ({"max_tokens": 30}, LIST, "truncated", "30 tokens", 2),
        ({"max_tokens": 1}, tool_call("list_files", {}, usage=None), "truncated", "1 tokens", 1),
        ({"max_output_bytes": 5}, chat("对对"), "truncated", "output size", 1),
        ({}, chat("", finish="content_filter"), "blocked", "", 1),
    ],
)
def test_each_limit_has_its_exit(scripted, limits, reply, status, cause, requests):
    done = scripted(task(tools=FILES, limits=limits), reply)
    assert (done.trace.status, done.fault) == (status, None)
    assert cause in done.trace.error
    assert len(scripted.server.requests) == requests


def test_files_past_the_size_limit_are_not_kept(scripted):
    big = tool_call("shell", {"command": "head -c 5000 /dev/zero > big"})
    done = scripted(task(tools=["shell"], limits={"max_output_bytes": 999}), big, chat("ok"))
    assert (done.trace.status, done.trace.turns[0].files) == ("truncated", {})


def test_one_reply_without_usage_makes_the_turns_tokens_unknown(scripted):
    done = scripted(task(tools=FILES), LIST, chat("ok", usage=None))
    assert done.trace.turns[0].total_tokens is None


def test_no_answer_keeps_the_work_so_far_and_names_the_fault(scripted):
    done = scripted(task(tools=FILES), calls(WRITE), failure(500))
    assert (done.trace.status, done.fault) == ("error", "service")
    assert list(done.trace.turns[0].files) == ["out.txt"]


def test_time_spent_by_a_tool_is_no_fault_of_the_service(scripted, notebook):
    slow = calls(("shell", {"command": "sleep 60"}), WRITE)
    done = scripted(task(tools=["shell", *FILES], limits={"timeout_s": 0.6}), slow)
    assert (done.trace.status, done.fault, done.trace.turns[0].files) == ("timeout", None, {})
    assert len(notebook.tools) == 2


@pytest.mark.parametrize(("first_s", "fault"), [(5, "timeout"), (0.55, None)])
def test_a_silent_request_is_a_fault_only_if_it_had_the_time(scripted, first_s, fault):
    def slow(request):
        time.sleep(first_s if request.number == 1 else 5)
        return LIST

    done = scripted(task(tools=FILES, limits={"timeout_s": 1}), slow)
    assert (done.trace.status, done.fault) == ("timeout", fault)


def test_stop_sending_passes_through(scripted, notebook):
    notebook.allowed = 1
    with pytest.raises(StopSending):
        scripted(task(tools=FILES), LIST)


@pytest.mark.parametrize(("tools", "shown"), [([], True), (["write_file"], True), (FILES, False)])
def test_files_go_into_the_prompt_if_no_tool_can_read_them(scripted, tools, shown):
    scripted(task(tools=tools, files={"a.csv": "金额,12".encode("gbk")}), chat("ok"))
    assert ("金额,12" in scripted.server.requests[0].prompt) is shown


def test_a_file_that_cannot_be_shown_is_refused_before_any_request(scripted):
    with pytest.raises(InputError, match=r"task t1: a\.bin"):
        scripted(task(files={"a.bin": bytes(range(256))}), chat("ok"))
    assert not scripted.server.requests
