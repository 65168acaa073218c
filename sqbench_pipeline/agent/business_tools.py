"""Runs the tools that a task declares, on the trial's own state.

A call works on a copy that replaces the state only if the call succeeds. So a failed call changes
nothing, and neither the task's state nor an earlier turn's is ever touched.
"""

import json
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from sqbench_pipeline.agent.arguments import check_arguments
from sqbench_pipeline.agent.toolbox import PROPOSED, NotDone, Tool, Toolbox, text_of
from sqbench_pipeline.providers.clock import Clock
from sqbench_pipeline.providers.metering import StopSending
from sqbench_pipeline.sandbox.threads import in_thread
from sqbench_pipeline.tasks.tools import BusinessTool
from sqbench_pipeline.trace import ToolSpec

Record = dict[str, Any]


def business_tool(tool: BusinessTool, box: Toolbox) -> Tool:
    function = cache(partial(load_function, tool))

    async def run(arguments: Record, _: Clock) -> str:
        await check_arguments(arguments, tool.parameters)
        if tool.proposed:
            return PROPOSED if tool.result is None else text_of(tool.result)
        state = json.loads(json.dumps(box.state))
        if tool.python:
            state = {} if state is None else state
            result, state = await in_thread(partial(_call, function, arguments, state))
        else:
            result = _apply(tool, arguments, state)
        box.state = state
        return text_of(result if tool.result is None else tool.result)

    spec = ToolSpec(name=tool.name, description=tool.description, parameters=tool.parameters)
    return Tool(spec, run, tool.proposed)


def place_in(state: Any, tool: BusinessTool) -> Any:
    """The list or mapping that a tool acts on. Raises ValueError if the state has none."""
    path = tool.lookup or tool.append or tool.update
    if not path:
        return None
    for name in path.split("."):
        state = state.get(name) if isinstance(state, dict) else None
    if not isinstance(state, list if tool.append else list | dict):
        raise ValueError(f"state.{path} must be a list" + ("" if tool.append else " or a mapping"))
    if tool.update and isinstance(state, list) and not tool.key:
        raise ValueError(f"state.{path} is a list, so `key` must name what identifies a row")
    return state


def _apply(tool: BusinessTool, arguments: Record, state: Any) -> Any:
    try:
        place = place_in(state, tool)
    except ValueError as error:
        raise NotDone("failed", str(error)) from None
    if tool.append:
        place.append(arguments)
        return arguments
    if tool.lookup:
        return _select(place, arguments)
    if tool.update:
        if missing := [name for name in tool.key if name not in arguments]:
            raise NotDone("malformed", f"{missing[0]} is required. The tool was not run.")
        found = _select(place, {name: arguments[name] for name in tool.key})
        rows = found if isinstance(place, list) else [found]
        if len(rows) != 1 or not isinstance(rows[0], dict):
            raise NotDone("failed", f"{len(rows)} records match, so nothing was changed.")
        keeps_key = isinstance(place, list)
        rows[0].update({k: v for k, v in arguments.items() if keeps_key or k not in tool.key})
        return rows[0]
    return {"ok": True}


def _select(place: Any, wanted: Record) -> Any:
    """A list's rows that hold every wanted field, or a mapping's entry under the wanted values."""
    if isinstance(place, list):
        rows = (row for row in place if isinstance(row, dict) or not wanted)
        return [row for row in rows if all(k in row and row[k] == v for k, v in wanted.items())]
    if len(wanted) > 1:
        raise NotDone("malformed", "give one argument: the record's key. The tool was not run.")
    for key in map(text_of, wanted.values()):
        if key not in place:
            raise NotDone("failed", f"there is no record {key!r}.")
        place = place[key]
    return place


def load_function(tool: BusinessTool) -> Callable[[Record, Any], Any]:
    """Run the tool's source afresh, so that its globals belong to one trial."""
    names: Record = {"__name__": "task_tool"}
    try:
        exec(compile(tool.python or "", f"<tool {tool.name}>", "exec"), names)
    except (Exception, SystemExit) as error:
        raise StopSending(f"the Python of tool {tool.name} does not load: {error!r}") from None
    function: Callable[[Record, Any], Any] = names[tool.function or tool.name]
    return function


def _call(load: Callable[[], Callable[..., Any]], arguments: Record, state: Any) -> tuple[Any, Any]:
    function = load()
    try:
        result = function(arguments, state)
    except (Exception, SystemExit) as error:
        text = str(error) if type(error) is ValueError else f"{type(error).__name__}: {error}"
        raise NotDone("failed", text) from None
    try:
        # Decimals and dates become their text.
        result, state = json.loads(json.dumps([result, state], default=str, allow_nan=False))
    except (TypeError, ValueError, RecursionError) as error:
        raise NotDone("failed", f"the result cannot be stored as JSON: {error}") from None
    return result, state
