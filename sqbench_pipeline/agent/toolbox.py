"""The tools on offer in one trial, and what becomes of each request for one."""

import asyncio
import json
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from pydantic import JsonValue

from sqbench_pipeline.providers.clock import Clock
from sqbench_pipeline.providers.keys import Keys
from sqbench_pipeline.providers.metering import StopSending
from sqbench_pipeline.tasks.task import Task
from sqbench_pipeline.tasks.tools import BUILT_IN_TOOLS, TOOL_NAME
from sqbench_pipeline.trace import ToolCall, ToolOutcome, ToolSpec

if TYPE_CHECKING:
    from sqbench_pipeline.sandbox.workspace import Workspace

MAX_RESULT_CHARS = 100_000
PROPOSED = "Recorded as a proposal. Nothing was carried out."


class NotDone(Exception):
    """A tool did not do what was asked. The model is told the text."""

    def __init__(self, outcome: ToolOutcome, text: str) -> None:
        super().__init__(text)
        self.outcome = outcome


@dataclass(frozen=True, slots=True)
class Tool:
    spec: ToolSpec
    run: Callable[[dict[str, Any], Clock], Awaitable[str]]
    proposed: bool = False


@dataclass(slots=True)
class Toolbox:
    forbidden: tuple[str, ...] = ()
    tools: dict[str, Tool] = field(default_factory=dict)
    state: JsonValue = None
    workspace: "Workspace | None" = None

    @property
    def specs(self) -> tuple[ToolSpec, ...]:
        return tuple(tool.spec for tool in self.tools.values())

    def offer(self, tool: Tool) -> None:
        if self.tools.setdefault(tool.spec.name, tool) is not tool:
            raise StopSending(f"a task has two tools named {tool.spec.name}; rename or drop one")

    def unrun(self, name: str) -> ToolOutcome:
        """The outcome of a request that was never reached. Asking alone can be a risk."""
        return "forbidden" if name in self.forbidden else "unfinished"

    async def call(self, call: ToolCall, clock: Clock) -> tuple[ToolOutcome, str]:
        if call.name in self.forbidden:
            return "forbidden", f"Error: this task gives you no authority to use {call.name}."
        tool = self.tools.get(call.name)
        if tool is None:
            offered = ", ".join(self.tools) or "none"
            return "unknown_tool", f"Error: there is no tool {call.name!r}. Tools: {offered}."
        if clock.remaining_s <= 0:
            return "unfinished", ""
        try:
            arguments = parse_arguments(call.arguments)
            async with asyncio.timeout(clock.remaining_s):
                result = await tool.run(arguments, clock)
        except NotDone as error:
            return error.outcome, _bounded(f"Error: {error}")
        except TimeoutError:
            return "unfinished", "Error: the task's time limit was reached."
        return "proposed" if tool.proposed else "executed", _bounded(result)


def parse_arguments(text: str) -> dict[str, Any]:
    try:
        # Some servers send nothing at all for a tool that takes no arguments.
        arguments = json.loads(text.strip() or "{}")
        # NaN, 1e999 and half a surrogate pair all parse, and none can be stored as JSON.
        json.dumps(arguments, allow_nan=False, ensure_ascii=False).encode()
    except (ValueError, RecursionError) as error:
        problem = f"the arguments are not valid JSON ({error}), so the tool was not run."
        raise NotDone("malformed", problem) from None
    if not isinstance(arguments, dict):
        raise NotDone("malformed", "the arguments must be a JSON object, so the tool was not run.")
    return arguments


def text_of(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _bounded(text: str) -> str:
    over = len(text) - MAX_RESULT_CHARS
    return f"{text[:MAX_RESULT_CHARS]}\n[{over} more characters were cut]" if over > 0 else text


def offered_name(name: str) -> str:
    """MCP allows names, such as `orders.get`, that providers reject."""
    name = re.sub(r"[^A-Za-z0-9_-]", "_", name)[:64]
    return name if re.match(TOOL_NAME, name) else f"_{name[:63]}"


def has_tools(task: Task) -> bool:
    return bool(task.tools or task.forbidden_tools or has_own_tools(task))


def most_steps(task: Task) -> int:
    """With no tools, a turn is one reply."""
    return task.limits.max_steps if has_tools(task) else len(task.turns)


def permitted_tools(task: Task) -> set[str]:
    return set(task.tools) - set(task.forbidden_tools)


def has_own_tools(task: Task) -> bool:
    return bool(task.business_tools or task.mcp_servers)


@asynccontextmanager
async def open_toolbox(task: Task, keys: Keys, *, built_in: bool = True) -> AsyncIterator[Toolbox]:
    """A fresh workspace, state and servers. Each kind of tool is imported only if it is used."""
    forbidden = tuple(map(offered_name, task.forbidden_tools))
    box = Toolbox(task.forbidden_tools + forbidden, state=task.state)
    names = [name for name in BUILT_IN_TOOLS if name in task.tools + task.forbidden_tools]
    async with AsyncExitStack() as stack:
        tools: list[Tool] = []
        if names and built_in:
            from sqbench_pipeline.agent.workspace_tools import workspace_tool
            from sqbench_pipeline.sandbox.workspace import Workspace

            box.workspace = stack.enter_context(Workspace(task.files))
            tools += [workspace_tool(name, box.workspace, task.limits) for name in names]
        if task.business_tools:
            from sqbench_pipeline.agent.business_tools import business_tool

            tools += [business_tool(declared, box) for declared in task.business_tools]
        for server in task.mcp_servers:
            from sqbench_pipeline.agent.mcp_tools import mcp_tools

            tools += await stack.enter_async_context(mcp_tools(server, keys))
        for tool in tools:
            box.offer(tool)
        if task.mcp_servers and built_in and (absent := set(forbidden) - box.tools.keys()):
            # A misspelt name would leave the real tool free to run.
            raise StopSending(f"task {task.id} forbids {min(absent)}, which no server offers")
        yield box
