import asyncio
import json
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fakes.endpoint import Response, failure
from fakes.project import PRICE
from fakes.trials import attempt, configured, outcomes, task
from sqbench_pipeline.agent.opening import open_agent
from sqbench_pipeline.agent.own.form import encoded_files, read_response
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.providers.keys import Keys

KEY = "own-key-0123456789abcdef"


@pytest.fixture
def command(tmp_path, notebook):
    def run(source, one=None, **entry):
        (tmp_path / "agent.py").write_text(f"import json, os, sys\n{source}")
        return attempt({"command": "python agent.py"} | entry, one or task(), tmp_path, notebook)

    return run


def answering(**response):
    return f"print({json.dumps({'sqbench': 1} | response)!r})"


def test_plain_output_is_the_answer_and_the_rest_stays_unknown(command, notebook):
    done = command("""print('{"answer": "%s"}' % json.load(sys.stdin)["prompt"])""", task("你好"))
    (turn,) = done.trace.turns
    assert (turn.status, turn.answer) == ("completed", '{"answer": "你好"}')
    assert (done.metered, turn.tool_attempts, turn.total_tokens) == (False, None, None)
    assert [(r.usage, r.estimated) for r in notebook.requests.values()] == [(None, None)]


def test_broken_text_in_a_response_is_kept(command):
    done = command(answering(answer="a\ud83d\0", tool_attempts=[{"name": "x", "result": "\ud83d"}]))
    assert (done.trace.status, done.trace.answer) == ("completed", "a\ufffd\0")
    assert (
        json.loads(done.trace.model_dump_json())["turns"][0]["tool_attempts"][0]["result"]
        == "\ufffd"
    )


def test_stdin_can_be_the_bare_prompt(tmp_path):
    done = attempt({"command": "cat", "stdin": "prompt"}, task("Hi", system="Rules"), tmp_path)
    assert done.trace.answer == "Rules\n\nHi"


def test_reported_usage_is_priced_per_call_and_attempts_are_recorded(command, notebook):
    usage = [{"input_tokens": 1000, "cached_input_tokens": 900, "output_tokens": 100}] * 2
    tiered = PRICE | {"tiers": [{"input_above": 1500, "input": 99, "output": 99}]}
    attempts = [{"name": "shell", "arguments": {"command": "ls"}}, {"name": "browse"}]
    source = answering(answer="ok", usage=usage, tool_attempts=attempts)
    done = command(source, task(forbidden_tools=["shell"]), price=tiered)
    assert (done.metered, done.trace.turns[0].total_tokens) == (True, 2200)
    assert [r.estimated.amount for r in notebook.requests.values()] == [Decimal("0.00236")]
    assert outcomes(done) == ["forbidden", "executed"]
    assert notebook.tools[0] == (1, 2, "shell", '{"command": "ls"}')


def test_a_callable_carries_files_and_its_session_across_turns(tmp_path):
    (tmp_path / "mine.py").write_text("""
import os
async def run(request):
    print("noise")
    if request["turn"] == 1:
        os.rename("in.txt", "moved.txt")
        return {"answer": "one", "session": 7, "files": {"d/b.bin": {"base64": "/wA="}}}
    said = [m["content"] for m in request["messages"]]
    return f"{said} {request['session']} {sorted(request['files'])} {os.path.getsize('d/b.bin')}"
""")
    done = attempt({"callable": "mine:run"}, task("A", "B", files={"in.txt": b"x"}), tmp_path)
    assert done.trace.answer == "['A', 'one', 'B'] 7 ['d/b.bin', 'moved.txt'] 2"
    for turn in done.trace.turns:
        assert (turn.files, turn.removed) == (
            {"d/b.bin": b"\xff\0", "moved.txt": b"x"},
            ("in.txt",),
        )


@pytest.mark.parametrize(("last", "status"), [("sleep 600", "timeout"), ("echo ok", "completed")])
def test_nothing_that_it_started_outlives_the_turn(tmp_path, last, status):
    entry = {"command": ["sh", "-c", f"sleep 600 & echo $! > pid; {last}"]}
    done = attempt(entry, task(limits={"timeout_s": 1}), tmp_path)
    assert (done.trace.status, done.fault) == (status, None)
    state = Path(f"/proc/{int(done.trace.turns[0].files['pid'])}/stat")
    assert not state.exists() or state.read_text().split()[2] in "ZX"


@pytest.mark.parametrize(
    ("source", "status", "cause"),
    [
        ("while True: print('x' * 99999)", "truncated", "output size"),
        ("open('big', 'w').write('x' * 2000)", "truncated", "output size"),
        ("sys.exit('no database')", "error", "code 1\nno database"),
        (answering(answr="x"), "error", "did you mean 'answer'"),
        (answering(files={"../x": "y"}), "error", "inside the workspace"),
        (answering(files={"a": "", "a/b": ""}), "error", "both a file and a folder"),
        (answering(status="blocked"), "blocked", "reported"),
        ("print('starting')\n" + answering(answer="x"), "error", "logs go to stderr"),
    ],
)
def test_each_way_to_fail_names_its_cause(command, source, status, cause):
    done = command(source, task(limits={"max_output_bytes": 1000}))
    assert (done.trace.status, done.fault) == (status, None)
    assert cause in done.trace.error


def test_keys_reach_the_agent_but_not_the_trace(command, tmp_path, monkeypatch):
    monkeypatch.setenv("SEARCH_TOKEN", KEY)
    (tmp_path / ".env").write_text(f"SAVED={KEY[::-1]}")
    source = """
keys = os.environ["SEARCH_TOKEN"] + " " + os.environ["SAVED"]
open("log", "w").write(keys)
os.symlink(os.environ["SQBENCH_PROJECT"] + "/.env", "link")
print(keys) if json.load(sys.stdin)["turn"] == 1 else 0
"""
    first, _ = (trace := command(source, task("A", "B"), env="SAVED").trace).turns
    assert (first.answer, first.files) == ("[redacted] [redacted]", {"log": first.answer.encode()})
    assert KEY not in command("sys.exit(os.environ['SEARCH_TOKEN'])").trace.error + str(trace)


def test_an_http_agent_gets_files_and_returns_them(endpoint, tmp_path, monkeypatch):
    monkeypatch.setenv("AGENT_KEY", KEY)
    server = endpoint(
        lambda r: Response({"answer": "ok", "files": {"copy": r.body["files"]["in"]}})
    )
    entry = {"url": server.url, "api_key_env": "AGENT_KEY", "params": {"depth": 2}}
    done = attempt(entry, task(files={"in": b"\xff"}), tmp_path)
    assert (done.trace.answer, done.trace.turns[0].files) == ("ok", {"copy": b"\xff"})
    (request,) = server.requests
    assert request.headers["authorization"] == f"Bearer {KEY}"
    assert (request.body["sqbench"], request.body["params"]) == (1, {"depth": 2})


@pytest.mark.parametrize(
    ("response", "fault"),
    [
        (Response("好".encode("gbk"), headers={"content-type": "text/plain; charset=gbk"}), None),
        (failure(401), "account"),
        (failure(500), "service"),
        (None, "service"),
    ],
)
def test_an_http_agents_faults_are_named_and_never_retried(
    endpoint, tmp_path, notebook, response, fault
):
    server = endpoint(lambda _: response)
    done = attempt({"url": server.url}, task(), tmp_path)
    assert (done.fault, done.trace.answer) == (fault, "" if fault else "好")
    assert len(server.requests) == 1

    async def is_up():
        async with open_agent(configured({"url": server.url}), Keys(tmp_path), tmp_path) as agent:
            return await agent.is_up(notebook)

    assert asyncio.run(is_up()) is (fault is None)


@pytest.mark.parametrize(
    ("entry", "one", "cause"),
    [
        ({"command": "no-such-program"}, task(), "not found"),
        ({"command": "python absent.py"}, task(), "absent.py"),
        ({"callable": "absent:run"}, task(), "No module named 'absent'"),
        ({"callable": "json:absent"}, task(), "has no attribute 'absent'"),
        ({"command": "cat", "env": "NO_SUCH_KEY"}, task(), "NO_SUCH_KEY is not set"),
        ({"command": "cat", "stdin": "prompt"}, task("A", "B"), "task t1: `stdin: prompt`"),
    ],
)
def test_what_would_stop_it_is_refused_up_front(tmp_path, entry, one, cause):
    with pytest.raises(InputError, match=cause):
        attempt(entry, one, tmp_path)


@given(st.binary())
def test_any_file_survives_the_form(data):
    sent = json.dumps({"sqbench": 1, "files": encoded_files({"f": data})})
    assert read_response(sent).files == {"f": data}
