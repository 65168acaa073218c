"""A task's MCP servers as tools, through the official SDK."""

import asyncio
import json
import tempfile
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import Any, TextIO

from mcp import Client, ConnectionClosedError, StdioServerParameters, stdio_client
from mcp.types import CallToolResult, EmbeddedResource, TextContent, TextResourceContents
from mcp.types import Tool as Listed

from sqbench_pipeline.agent.arguments import check_arguments
from sqbench_pipeline.agent.programs import with_interpreter
from sqbench_pipeline.agent.toolbox import PROPOSED, NotDone, Tool, offered_name
from sqbench_pipeline.providers.clock import Clock
from sqbench_pipeline.providers.keys import Keys
from sqbench_pipeline.providers.metering import StopSending
from sqbench_pipeline.tasks.tools import McpServer
from sqbench_pipeline.trace import ToolSpec

START_TIMEOUT_S = 120


@asynccontextmanager
async def mcp_tools(server: McpServer, keys: Keys) -> AsyncIterator[list[Tool]]:
    """The SDK cancels the task that holds a broken connection, so it gets a task of its own."""
    ready: asyncio.Future[Any] = asyncio.get_running_loop().create_future()
    finished = asyncio.Event()

    async def hold(log: TextIO) -> None:
        async with AsyncExitStack() as stack:
            async with asyncio.timeout(START_TIMEOUT_S):
                client = await _connect(server, keys, stack, log)
                listed = await _list(client, server)
            ready.set_result([_tool(client, server, each, keys) for each in listed])
            await finished.wait()

    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as log:
        holder = asyncio.create_task(hold(log))
        try:
            await asyncio.wait([ready, holder], return_when=asyncio.FIRST_COMPLETED)
            if not ready.done():
                log.seek(0)
                why = keys.redact_error(f"{_cause(holder.exception())}\n{log.read()}".strip())
                raise StopSending(f"MCP server {server.name} did not start: {why[-1000:]}")
            yield ready.result()
        finally:
            finished.set()
            if not ready.done():
                holder.cancel()
            await asyncio.gather(holder, return_exceptions=True)


async def _connect(server: McpServer, keys: Keys, stack: AsyncExitStack, log: TextIO) -> Client:
    if server.url:
        from mcp.client.oauth import BearerAuth

        auth = BearerAuth(keys.value(server.api_key_env)) if server.api_key_env else None
        return await stack.enter_async_context(Client(server.url, auth=auth))
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="sqbench-mcp-")))
    for name, data in server.files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
        (folder / name).chmod(0o700)
    program, *args = with_interpreter(server.command)
    # The SDK adds only PATH, HOME and the like.
    env = {name: keys.value(name) for name in server.env}
    start = StdioServerParameters(command=program, args=args, env=env, cwd=folder)
    return await stack.enter_async_context(Client(stdio_client(start, errlog=log)))


async def _list(client: Client, server: McpServer) -> list[Listed]:
    page = await client.list_tools()
    listed = list(page.tools)
    while page.next_cursor:
        page = await client.list_tools(cursor=page.next_cursor)
        listed += page.tools
    names = [tool.name for tool in listed]
    if missing := [name for name in server.tools + server.proposed if name not in names]:
        raise LookupError(f"it has no tool {missing[0]!r}, only: {', '.join(names)}")
    return [t for t in listed if not server.tools or t.name in server.tools + server.proposed]


def _tool(client: Client, server: McpServer, listed: Listed, keys: Keys) -> Tool:
    proposed = listed.name in server.proposed

    async def run(arguments: dict[str, Any], _: Clock) -> str:
        if proposed:
            await check_arguments(arguments, listed.input_schema)
            return PROPOSED
        try:
            result = await client.call_tool(listed.name, arguments)
        except Exception as error:
            cause = keys.redact_error(_cause(error))
            # A server of the trial's own may have died of the request. A shared one is an outage.
            if server.url and isinstance(error, ConnectionClosedError):
                raise StopSending(f"MCP server {server.name} went away: {cause}") from None
            raise NotDone("failed", cause) from None
        text = keys.redact(_text(result))
        if result.is_error:
            raise NotDone("failed", text)
        return text

    name = offered_name(listed.name)
    spec = ToolSpec(name=name, description=listed.description or "", parameters=listed.input_schema)
    return Tool(spec, run, proposed)


def _text(result: CallToolResult) -> str:
    if not result.content and result.structured_content is not None:
        return json.dumps(result.structured_content, ensure_ascii=False)
    parts = (p.resource if isinstance(p, EmbeddedResource) else p for p in result.content)
    return "\n".join(
        p.text if isinstance(p, TextContent | TextResourceContents) else "[not text: left out]"
        for p in parts
    )


def _cause(error: BaseException | None) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return str(error) or type(error).__name__
