"""Whatever a reply holds is stored and shown as text, and a key is stored nowhere."""

import json

from fakes.endpoint import Response, chat, failure
from fakes.project import echo_tasks, model

KEY = "sk-live-8f3a1c9e77d24b60a5"


def test_odd_characters_are_stored_hashed_and_exported(project, endpoint):
    replies = {"a0": "x\ud83d", "a1": "x\0y", "a2": "x\u2028y", "a3": "\x1b]0;title\x07\x9b2J"}

    def stream(request):
        delta = json.dumps(replies[request.prompt[-2:]]).replace("\\u2028", "\u2028")
        event = f'{{"choices":[{{"delta":{{"content":{delta}}},"finish_reason":"stop"}}]}}'
        body = f"data: {event}\n\ndata: [DONE]\n\n".encode()
        return Response(body, headers={"content-type": "text/event-stream"})

    project.configure({"m": model(endpoint(stream), stream=True)})
    project.write("set.jsonl", echo_tasks(4))
    project.run("run", "set.jsonl", "-m", "m", "--no-gate")
    answers = [trial["answer"] for trial in project.trials("m@set").values()]
    assert answers == ["x\ufffd", *list(replies.values())[1:]]
    assert len(project.run("export", "m@set").stdout.splitlines()) == 4
    assert json.loads((project.root / ".sqbench/verdicts/m@set.json").read_text())["report_sha256"]
    shown = project.run("show", "m@set", "t3").stdout
    assert "\\x1b]0;title" in shown
    assert not {"\x1b", "\x07", "\x9b"} & set(shown)


def test_reasoning_is_kept_but_not_graded(project, endpoint):
    replies = {
        "cut": chat("<think>可能是 B", finish="length"),
        "thought": chat('<think>{"a":0}</think>{"a":1}'),
    }
    project.configure({"m": endpoint(lambda request: replies[request.prompt])})
    cut = {"id": "cut", "prompt": "cut", "criteria": [{"type": "choice", "expected": "B"}]}
    criteria = [{"type": "json", "expected": {"a": 1}}]
    project.write("set.jsonl", [cut, {"id": "thought", "prompt": "thought", "criteria": criteria}])
    project.run("run", "set.jsonl", "-m", "m", expect=1)
    cut, thought = project.trials("m@set").values()
    assert (cut["status"], cut["passed"], cut["completion"]) == ("truncated", False, 0)
    assert (thought["passed"], thought["answer"]) == (True, '<think>{"a":0}</think>{"a":1}')


def test_an_echoed_key_is_in_no_file_and_no_output(project, endpoint):
    def script(request):
        said = f"bad request from {request.headers['authorization']}"
        replies = {"a0": failure(500, said), "a1": chat(said), "a3": failure(401, said)}
        return replies.get(request.prompt[-2:], chat("a2"))

    server = endpoint(script)
    project.configure({"m": model(server, api_key_env="MY_KEY", retries=1, concurrency=1)})
    project.write(".env", f"MY_KEY={KEY}\n")
    project.write("set.jsonl", echo_tasks(4))
    outputs = [project.run("run", "set.jsonl", "-m", "m", expect=1)]
    outputs += [project.run("show", "m@set", task) for task in ("t0", "t1")]
    outputs += [project.run("export", "m@set", "--format", f) for f in ("trials", "report")]
    assert server.requests[0].headers["authorization"] == f"Bearer {KEY}"
    assert "bad request from" in outputs[0].stderr
    assert [o.args for o in outputs if KEY in o.stdout + o.stderr] == []
    errors = project.sql("SELECT error FROM requests WHERE error IS NOT NULL")
    assert len(errors) == 3
    assert KEY not in str(errors)
    files = [path for path in (project.root / ".sqbench").rglob("*") if path.is_file()]
    assert [path for path in files if KEY.encode() in path.read_bytes()] == []
