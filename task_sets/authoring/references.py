"""A reference that does the work: a function's source, run by the real shell on the inputs."""

import ast
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

from .family import Fields


def step(tool: str, /, **arguments: object) -> Fields:
    return {"tool": tool, "arguments": arguments}


def solved_by(solve: Callable[..., object], **options: str | int | bool | None) -> Fields:
    """One turn's reference. What `solve(**options)` prints is the answer.

    Options say what the prompt asks, such as a language or a turn, and never what is expected.
    """
    program = f"{source_of(solve)}\n{solve.__name__}(**{options!r})"
    command = f"python -B - <<'END_OF_REFERENCE'\n{program}\nEND_OF_REFERENCE"
    return {"steps": [step("shell", command=command)], "answer_from_output": True}


@cache
def source_of(function: Callable[..., object], entry: str | None = None) -> str:
    """A top-level function with the imports, constants and functions of its file that it uses.

    `entry` is a second name for it, such as `grade` for a `python` criterion. Imports of this
    package are left out, since a sandbox has none: use its names in annotations only.
    """
    statements = _statements(function.__code__.co_filename)
    needed: dict[int, str] = {}
    waiting, seen = [function.__name__], set()
    while waiting:
        if (name := waiting.pop()) not in seen:
            seen.add(name)
            for node, text in statements.get(name, ()):
                needed[node.lineno] = text
                waiting += (used.id for used in ast.walk(node) if isinstance(used, ast.Name))
    alias = [f"{entry} = {function.__name__}"] if entry else []
    texts = [text for _, text in sorted(needed.items())]
    return "\n".join(["from __future__ import annotations", *texts, *alias]) + "\n"


@cache
def _statements(file: str) -> dict[str, list[tuple[ast.stmt, str]]]:
    """A file's top-level statements and their text, by the names that they define."""
    source = Path(file).read_text(encoding="utf-8")
    lines = source.split("\n")
    found: dict[str, list[tuple[ast.stmt, str]]] = {}
    for node in ast.parse(source).body:
        first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
        text = "\n".join(lines[first - 1 : node.end_lineno])
        if not re.match(r"(from|import) sqbench_pipeline", text):
            for name in _defined(node):
                found.setdefault(name, []).append((node, text))
    return found


def _defined(node: ast.stmt) -> list[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return [node.name]
    if isinstance(node, ast.Import | ast.ImportFrom):
        return [alias.asname or alias.name.partition(".")[0] for alias in node.names]
    if isinstance(node, ast.Assign | ast.AnnAssign):
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        return [n.id for target in targets for n in ast.walk(target) if isinstance(n, ast.Name)]
    return []
