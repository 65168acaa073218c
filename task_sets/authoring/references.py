"""A reference that does the work: a function's source, run by the real shell on the inputs."""

import ast
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import FunctionType

from .family import Fields


def step(tool: str, /, **arguments: object) -> Fields:
    return {"tool": tool, "arguments": arguments}


def solved_by(
    solve: Callable[..., object], /, *given: Fields, **options: str | int | bool | None
) -> Fields:
    """One turn's reference. What `solve(*given, **options)` prints is the answer.

    Options say what the prompt asks, such as a language or a turn, and never what is expected.
    """
    arguments = ", ".join([*map(repr, given), f"**{options!r}"])
    program = f"{source_of(solve)}\n{solve.__name__}({arguments})"
    command = f"python -B - <<'END_OF_REFERENCE'\n{program}\nEND_OF_REFERENCE"
    return {"steps": [step("shell", command=command)], "answer_from_output": True}


@cache
def source_of(function: Callable[..., object], entry: str | None = None) -> str:
    """A top-level function with the imports, constants and functions of its file that it uses.

    `entry` is a second name for it, such as `grade` for a `python` criterion. A sandbox cannot
    import this package, so a function imported from it comes as source too. Use its other names
    in annotations only.
    """
    needed, homes = _needed(function), dict[str, str]()
    for file, node, _ in needed:
        for name in () if isinstance(node, ast.Import | ast.ImportFrom) else _defined(node):
            if homes.setdefault(name, file) != file:
                raise ValueError(f"{homes[name]} and {file} both define {name}; rename one")
    alias = [f"{entry} = {function.__name__}"] if entry else []
    texts = dict.fromkeys(text for _, _, text in needed)
    return "\n".join(["from __future__ import annotations", *texts, *alias]) + "\n"


@cache
def _needed(function: Callable[..., object]) -> list[tuple[str, ast.stmt, str]]:
    """The statements that a function needs, each with its file and text. Its own come last."""
    file = function.__code__.co_filename
    borrowed, own = [], {}
    waiting, seen = [function.__name__], set()
    while waiting:
        if (name := waiting.pop()) not in seen:
            seen.add(name)
            for node, text in _statements(file).get(name, ()):
                if not re.match(r"(from|import) (sqbench_pipeline|\.)", text):
                    own[node.lineno] = file, node, text
                    waiting += (used.id for used in ast.walk(node) if isinstance(used, ast.Name))
                elif isinstance(imported := function.__globals__.get(name), FunctionType):
                    borrowed += _needed(imported)
    return borrowed + [own[line] for line in sorted(own)]


@cache
def _statements(file: str) -> dict[str, list[tuple[ast.stmt, str]]]:
    """A file's top-level statements and their text, by the names that they define."""
    source = Path(file).read_text(encoding="utf-8")
    lines = source.split("\n")
    found: dict[str, list[tuple[ast.stmt, str]]] = {}
    for node in ast.parse(source).body:
        first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
        text = "\n".join(lines[first - 1 : node.end_lineno])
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
