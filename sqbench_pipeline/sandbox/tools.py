"""The built-in tools: how the model is told of them, and running a request for one."""

import asyncio
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Event
from typing import Any, cast

from pydantic import JsonValue

from sqbench_pipeline.sandbox import file_tools
from sqbench_pipeline.sandbox.documents import is_document
from sqbench_pipeline.sandbox.threads import in_thread
from sqbench_pipeline.sandbox.workspace import ROOT, Workspace
from sqbench_pipeline.trace import ToolSpec


class ToolFailed(Exception):
    """The tool could not do what was asked. The message is for the model."""


class BadArguments(ToolFailed):
    """The arguments do not fit the tool's schema, so nothing was done."""


def _spec(name: str, description: str, required: list[JsonValue], **fields: JsonValue) -> ToolSpec:
    schema: dict[str, JsonValue] = {"type": "object", "properties": fields, "required": required}
    return ToolSpec(name=name, description=description, parameters=schema)


def _text(description: str) -> JsonValue:
    return {"type": "string", "description": description}


def _count(description: str, minimum: int) -> JsonValue:
    return {"type": "integer", "description": description, "minimum": minimum}


_FILE = _text("The file's path, relative to the workspace.")
_SCOPE = _text("A folder or file. Default: the whole workspace.")
SPECS = {
    spec.name: spec
    for spec in (
        _spec("list_files", "List the workspace's files, with their sizes.", [], path=_SCOPE),
        _spec(
            "read_file",
            "Read a file as text, including xlsx, docx and PDF. A long file comes in pages.",
            ["path"],
            path=_FILE,
            offset=_count("The number of characters to skip. Default: 0.", 0),
            limit=_count(f"The most characters to return, up to {file_tools.PAGE_CHARACTERS}.", 1),
        ),
        _spec(
            "write_file",
            "Create or replace a UTF-8 text file. Missing folders are created.",
            ["path", "content"],
            path=_FILE,
            content=_text("The whole content of the file."),
        ),
        _spec(
            "search",
            "Find the lines that match a regular expression, also in xlsx, docx and PDF files.",
            ["pattern"],
            pattern=_text("A regular expression. Start it with (?i) to ignore case."),
            path=_SCOPE,
        ),
        _spec(
            "shell",
            f"Run a shell command in {ROOT}. `python` has openpyxl, python-docx, xlsxwriter and"
            " pypdf. Files stay between commands; variables and background processes do not.",
            ["command"],
            command=_text("The command."),
        ),
    )
}

# Not the loop's own pool: that has a few threads, and a command holds one for as long as it runs.
_THREADS = ThreadPoolExecutor(max_workers=1024, thread_name_prefix="tool")
_QUICK_BYTES = 256 * 1024


async def run_tool(
    name: str,
    arguments: Mapping[str, object],
    workspace: Workspace,
    *,
    timeout_s: float,
    network: bool,
) -> str:
    """Raises ToolFailed, or SandboxError if the fault is this machine's and not the model's.

    A command that exits with an error has still run: its result ends with the exit code.
    """
    given = _checked(SPECS[name], arguments)
    if name == "shell":
        return await _shell(given["command"], workspace, timeout_s, network)
    if name == "search":
        given["timeout_s"] = timeout_s
    call: Callable[[], str] = partial(getattr(file_tools, name), workspace, **given)
    try:
        if name == "search" or (name == "read_file" and _is_slow(given["path"], workspace)):
            return await asyncio.wait_for(in_thread(call), timeout_s)
        return call()
    except ValueError as error:
        raise ToolFailed(str(error)) from None
    except TimeoutError:
        raise ToolFailed(f"{name} ran past the time limit") from None


def _is_slow(path: str, workspace: Workspace) -> bool:
    entry = workspace.tree.get(path)
    return entry is None or len(entry.data) > _QUICK_BYTES or is_document(path)


def _checked(spec: ToolSpec, arguments: Mapping[str, object]) -> dict[str, Any]:
    fields = cast(dict[str, dict[str, Any]], spec.parameters["properties"])
    given = {key: value for key, value in arguments.items() if value is not None}
    for key, value in given.items():
        if key not in fields:
            raise BadArguments(f"{spec.name} takes {', '.join(fields)}, not {key[:50]!r}")
        if fields[key]["type"] == "string":
            if not isinstance(value, str):
                raise BadArguments(f"{key} must be a string")
            continue
        if isinstance(value, float) and value.is_integer():  # Gemini sends every number so.
            given[key] = value = int(value)
        if type(value) is not int or value < fields[key]["minimum"]:
            raise BadArguments(f"{key} must be a whole number, at least {fields[key]['minimum']}")
    if missing := [key for key in cast(list[str], spec.parameters["required"]) if key not in given]:
        raise BadArguments(f"{spec.name} needs {' and '.join(missing)}")
    return given


async def _shell(command: str, workspace: Workspace, timeout_s: float, network: bool) -> str:
    from sqbench_pipeline.sandbox.command import run_command

    stop = Event()
    running = asyncio.wrap_future(
        _THREADS.submit(
            run_command, command, workspace, timeout_s=timeout_s, network=network, cancelled=stop
        )
    )
    try:
        ran = await asyncio.shield(running)
    except asyncio.CancelledError:
        stop.set()
        await asyncio.wait([running])  # The caller may look at the workspace next.
        raise
    notes = [f"[stopped: {ran.stopped}]"] if ran.stopped else []
    notes += [f"[the command's changes to files were undone: {ran.undone}]"] if ran.undone else []
    lines = [ran.output.removesuffix("\n")] if ran.output else []
    if notes:
        raise ToolFailed("\n".join([*lines, *notes]))
    return "\n".join([*lines, f"[exit code {ran.exit_code}]"])
