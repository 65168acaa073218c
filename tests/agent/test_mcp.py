import asyncio
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

import fakes
from fakes.endpoint import chat, tool_call
from fakes.trials import calls, outcomes, task
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.providers.metering import StopSending
from sqbench_pipeline.tasks.task import Task
from sqbench_pipeline.tasks.tools import McpServer

SERVER = Path(fakes.__file__).with_name("mcp_counter.py")
ADD = ("add", {"amount": 2})


def declared(folder=SERVER.parent, **fields):
    return McpServer.embed({"name": "c", "command": "python mcp_counter.py"} | fields, folder)


def results(done):
    return [attempt.result for attempt in done.trace.turns[0].tool_attempts]


def test_the_same_server_works_from_a_task_and_from_the_official_client(scripted):
    from mcp import Client, StdioServerParameters

    async def official():
        async with Client(StdioServerParameters(command=sys.executable, args=[str(SERVER)])) as c:
            sums = [(await c.call_tool(*ADD)).content[0].text for _ in range(2)]
            return (await c.list_tools()).tools[0].input_schema, sums

    schema, sums = asyncio.run(official())
    stored = Task.model_validate_json(task(mcp_servers=[declared()]).definition)
    done = scripted(
        stored, calls(ADD, ADD, ("add", {"amount": "x"}), ("stop", {}), ADD), chat("ok")
    )
    assert results(done)[:2] == sums == ["2", "4"]
    assert scripted.server.requests[0].body["tools"][0]["function"]["parameters"] == schema
    assert (done.trace.status, outcomes(done)[2:]) == ("completed", ["failed"] * 3)


def test_a_server_gets_only_named_variables_and_only_permitted_calls(scripted, monkeypatch):
    monkeypatch.setenv("NAMED_KEY", "named-key-0123456789")
    monkeypatch.setenv("OTHER_KEY", "other-key-0123456789")
    server = declared(env="NAMED_KEY", proposed="publish")
    asked = calls(
        *(("variable", {"name": name}) for name in ("NAMED_KEY", "OTHER_KEY")),
        *(ADD, ("total_reset", {}), ("publish", {"note": "x"}), ADD),
    )
    done = scripted(task(mcp_servers=[server], forbidden_tools=["total.reset"]), asked)
    assert outcomes(done)[3:5] == ["forbidden", "proposed"]
    assert [results(done)[i] for i in (0, 1, 5)] == ["[redacted]", "unset", "4"]


def test_a_server_over_http_and_then_gone(scripted):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url, fd = f"http://127.0.0.1:{listener.getsockname()[1]}/mcp", listener.fileno()
        process = subprocess.Popen([sys.executable, SERVER, str(fd)], pass_fds=[fd])
    one = task(mcp_servers=[{"name": "c", "url": url, "tools": ["add"]}])
    try:
        assert results(scripted(one, tool_call(*ADD), chat("ok"))) == ["2"]
        assert len(scripted.server.requests[0].body["tools"]) == 1
        with pytest.raises(StopSending, match="forbids rest, which no server offers"):
            scripted(one.model_copy(update={"forbidden_tools": ("rest",)}), chat("ok"))
        with pytest.raises(StopSending, match="went away"):
            scripted(task(mcp_servers=[{"name": "c", "url": url}]), tool_call("stop", {}), chat(""))
    finally:
        process.kill()
        process.wait()
    with pytest.raises(StopSending, match="MCP server c did not start"):
        scripted(one, chat("ok"))


def test_a_server_that_cannot_start_fails_no_task(scripted, tmp_path):
    (tmp_path / "mcp_counter.py").write_text("import absent_library")
    with pytest.raises(StopSending, match="absent_library"):
        scripted(task(mcp_servers=[declared(tmp_path)]), chat("ok"))
    assert not scripted.server.requests


@pytest.mark.parametrize("fields", [{"command": "no-such-program"}, {"env": "NO_SUCH_KEY"}])
def test_a_missing_program_or_variable_is_refused_up_front(scripted, fields):
    with pytest.raises(InputError, match=r"(?i)task t1: .*no.such"):
        scripted(task(mcp_servers=[declared(**fields)]), chat("ok"))


def test_the_hash_follows_the_servers_files_but_not_their_folder(tmp_path):
    def hashed(name, data):
        (tmp_path / name / "data").mkdir(parents=True)
        shutil.copy(SERVER, tmp_path / name)
        (tmp_path / name / "data" / "rows.csv").write_text(data)
        return task(mcp_servers=[declared(tmp_path / name, sources="data")]).input_sha256

    assert hashed("a", "1") == hashed("b", "1") != hashed("c", "2")
