"""The fields that a user wrote, as a checked Task."""

import re
from functools import lru_cache
from pathlib import Path
from typing import Any

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.files.scalars import as_typed
from sqbench_pipeline.files.validation import did_you_mean, shown, validated
from sqbench_pipeline.segments import INDUSTRIES
from sqbench_pipeline.tasks.attachments import task_files
from sqbench_pipeline.tasks.shorthand import take_turns
from sqbench_pipeline.tasks.task import Task
from sqbench_pipeline.tasks.tools import BUILT_IN_TOOLS, BusinessTool, McpServer
from sqbench_pipeline.tasks.vocabulary import our_value

MAX_ID_LENGTH = 200


def build_task(fields: dict[str, Any], folder: Path, *, own_folder: bool = False) -> Task:
    """Files that the task names are read from `folder`. Its own also has inputs/ and reference/.

    Raises InputError with no file, which the caller knows.
    """
    spec = dict(fields)
    spec["turns"] = take_turns(spec, folder)
    spec["id"] = _checked_id(spec.get("id"))
    for name in ("layer", "industry"):
        if name in spec:
            spec[name] = our_value(name, str(spec[name]))
    if own_folder or "files" in spec:
        spec["files"] = task_files(spec.get("files", {}), folder / "inputs" if own_folder else None)
    if own_folder or "reference" in spec:
        spec["reference"] = _reference(spec, folder / "reference" if own_folder else None)
    if not _TOOLS.isdisjoint(spec):
        _prepare_tools(spec, folder)
    try:
        task = validated(Task, spec, file=None)
    except InputError as error:
        cause = error.cause if "turns" in fields else error.cause.removeprefix("turns[0].")
        raise InputError(cause if "criteria" in fields else _SHORT.sub("", cause)) from None
    _check(task)
    for record in (task, *task.turns, *task.criteria):
        # Frozen records never change their set of given fields, and each copy costs 200 bytes.
        object.__setattr__(record, "__pydantic_fields_set__", _shared(*record.model_fields_set))
    return task


@lru_cache(maxsize=256)
def _shared(*names: str) -> set[str]:
    return set(names)


_TOOLS = frozenset(("tools", "forbidden_tools", "business_tools", "mcp_servers"))
_SHORT = re.compile(r"^criteria\[0\]\.")


def _checked_id(typed: Any) -> str:
    if not isinstance(typed, str) or not (name := typed.strip()):
        raise InputError("id: is blank; give every task an ID, or none of them")
    if not name.isprintable() or len(name) > MAX_ID_LENGTH:
        raise InputError(
            f"id: {shown(name)} should be at most {MAX_ID_LENGTH} characters, "
            "with no control or invisible ones"
        )
    return name


def _reference(spec: dict[str, Any], folder: Path | None) -> Any:
    given = as_typed(spec, "reference") if "reference" in spec else {}
    if not isinstance(given, dict):
        given = {"answer": given}
    files = task_files(given.get("files", {}), folder, "reference.files")
    return given | {"files": files} if files else given or None


def _prepare_tools(spec: dict[str, Any], folder: Path) -> None:
    for name in ("tools", "forbidden_tools"):
        if isinstance(spec.get(name), str):
            spec[name] = spec[name].replace(",", " ").split()
    for name, embed in (("business_tools", BusinessTool.embed), ("mcp_servers", McpServer.embed)):
        if isinstance(spec.get(name), list):
            spec[name] = [embed(t, folder) if isinstance(t, dict) else t for t in spec[name]]


def _check(task: Task) -> None:
    if task.layer == "L3" and not task.industry:
        raise InputError(f"an L3 task needs an industry: {', '.join(INDUSTRIES)}")
    if task.industry and task.layer != "L3":
        raise InputError(f"industry is for L3 tasks only, and this one is {task.layer}")
    if not any(turn.criteria for turn in task.turns):
        raise InputError("expected is blank and there are no criteria, so nothing can be graded")
    # An MCP server names its tools only when it starts.
    if (task.tools or task.forbidden_tools) and not task.mcp_servers:
        known = [*BUILT_IN_TOOLS, *(tool.name for tool in task.business_tools)]
        for name in (*task.tools, *task.forbidden_tools):
            if name not in known:
                hint = did_you_mean(name, known) or f"; choose from: {', '.join(known)}"
                raise InputError(f"unknown tool {name!r}{hint}")
