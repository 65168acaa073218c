"""The tools that a task declares for itself."""

import ast
import re
import shlex
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    JsonValue,
    field_validator,
    model_validator,
)

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.files.text import read_text
from sqbench_pipeline.frozen import Frozen
from sqbench_pipeline.tasks.named_files import file_sha256, files_matching, named_file

BUILT_IN_TOOLS = ("list_files", "read_file", "write_file", "search", "shell")
MAX_SERVER_BYTES = 32 * 1024 * 1024

# What all four protocols accept as a tool's name.
TOOL_NAME = r"^[A-Za-z_][A-Za-z0-9_-]{0,63}$"


def _split(value: object) -> object:
    return shlex.split(value) if isinstance(value, str) else value


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _http_url(url: str) -> str:
    if not re.fullmatch(r"https?://[^/\s]+\S*", url):
        raise ValueError("must start with http:// or https:// and hold no spaces")
    if "@" in url.split("/")[2]:
        raise ValueError("must not hold a password, since it is stored; use `api_key_env`")
    return url


CommandLine = Annotated[tuple[str, ...], BeforeValidator(_split)]
Names = Annotated[tuple[str, ...], BeforeValidator(_listed)]
Variable = Annotated[str, Field(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]
Variables = Annotated[tuple[Variable, ...], BeforeValidator(_listed)]
HttpUrl = Annotated[str, AfterValidator(_http_url)]


class BusinessTool(Frozen):
    """A tool that acts on the trial's `state`. `lookup`, `append` and `update` are paths in it.

    `python` is source that defines `function`, by default the tool's name, as
    `f(arguments, state)`. A `proposed` tool is recorded and never run.
    """

    name: str = Field(pattern=TOOL_NAME)
    description: str = ""
    parameters: dict[str, JsonValue] = {"type": "object", "properties": {}}
    result: JsonValue = None
    lookup: str | None = None
    append: str | None = None
    update: str | None = None
    key: Names = ()
    python: str | None = None
    function: str | None = None
    proposed: bool = False

    @classmethod
    def embed(cls, spec: dict[str, Any], folder: Path) -> dict[str, Any]:
        """The declaration with `python: FILE.py` or `FILE.py:function` read in."""
        named = spec.get("python")
        if not isinstance(named, str) or "\n" in named:
            return spec
        file, _, function = named.partition(".py:")
        if not function and not named.endswith(".py"):
            return spec
        source = read_text(folder / (f"{file}.py" if function else named)).replace("\r\n", "\n")
        return spec | {"python": source} | ({"function": function} if function else {})

    @field_validator("parameters")
    @classmethod
    def _is_an_object_schema(cls, schema: dict[str, JsonValue]) -> dict[str, JsonValue]:
        from jsonschema import Draft202012Validator, SchemaError

        if schema.get("type") != "object":
            raise ValueError("must be a JSON Schema with `type: object` and `properties`")
        try:
            Draft202012Validator.check_schema(schema)
        except SchemaError as error:
            raise ValueError(f"not a JSON Schema at {error.json_path}: {error.message}") from None
        return schema

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        effects = [e for e in ("lookup", "append", "update", "python") if getattr(self, e)]
        if self.proposed:
            effects.append("proposed")
        if len(effects) > 1:
            raise ValueError(f"tool {self.name} has both {effects[0]} and {effects[1]}; keep one")
        if self.result is not None and (self.lookup or self.python):
            raise ValueError(f"tool {self.name} makes its own result; remove `result`")
        if self.key and not self.update:
            raise ValueError(f"tool {self.name} has `key`, which only goes with `update`")
        if self.python:
            _check_defines(self.python, self.function or self.name)
        return self


def _check_defines(source: str, function: str) -> None:
    try:
        body = ast.parse(source).body
    except SyntaxError as error:
        raise ValueError(f"python, line {error.lineno}: {error.msg}") from None
    if not any(isinstance(node, ast.FunctionDef) and node.name == function for node in body):
        raise ValueError(f"python must hold `def {function}(arguments, state)`")


class McpServer(Frozen):
    """A server that each trial starts with `command`, or reaches at `url`.

    `files` are laid out in the empty folder where the command runs. `pinned` holds the hashes of
    files that it names by absolute path, which run where they are.
    """

    name: str
    command: CommandLine = ()
    url: HttpUrl | None = None
    env: Variables = ()
    api_key_env: Variable | None = None
    tools: Names = ()
    proposed: Names = ()
    files: dict[str, bytes] = {}
    pinned: tuple[str, ...] = ()

    @classmethod
    def embed(cls, spec: dict[str, Any], folder: Path) -> dict[str, Any]:
        """The declaration with the files that `command` and `sources` name read in."""
        try:
            words = _split(spec.get("command", []))
        except ValueError as error:
            raise InputError(f"MCP command: {error}", file=folder) from None
        patterns = _listed(spec.get("sources", []))
        if not isinstance(words, list) or not isinstance(patterns, list):
            return spec
        words = [str(word) for word in words]
        paths = {
            path.relative_to(folder).as_posix(): path
            for pattern in patterns
            for path in files_matching(str(pattern), folder)
        }
        if any(".." in Path(name).parts for name in paths):
            raise InputError("an MCP server's `sources` must lie in this folder", file=folder)
        pinned = []
        for index, word in enumerate(words):
            path = named_file(word, folder)
            if path is None or (index == 0 and "/" not in word):
                continue
            if not Path(word).is_absolute():
                name = path.name if ".." in Path(word).parts else Path(word).as_posix()
                paths[name], words[index] = path, name if index else f"./{name}"
            elif index:
                pinned.append(file_sha256(path))
        if sum(path.stat().st_size for path in paths.values()) > MAX_SERVER_BYTES:
            raise InputError("an MCP server's files are over 32 MiB; install it", file=folder)
        found = {
            "command": words,
            "files": {name: path.read_bytes() for name, path in sorted(paths.items())},
            "pinned": pinned,
        }
        return {k: v for k, v in spec.items() if k != "sources"} | {
            k: v for k, v in found.items() if v
        }

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise ValueError(f"MCP server {self.name} needs either `command` or `url`")
        if self.env if self.url else self.api_key_env:
            raise ValueError("`env` goes with `command`, and `api_key_env` with `url`")
        if any(Path(name).is_absolute() or ".." in Path(name).parts for name in self.files):
            raise ValueError("an MCP server's files must have relative names without `..`")
        return self
