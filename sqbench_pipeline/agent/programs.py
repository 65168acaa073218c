"""How a user's command line becomes a program to start."""

import shutil
import sys
from collections.abc import Container, Sequence
from pathlib import Path

from sqbench_pipeline.errors import InputError

_INTERPRETERS = ("python", "node", "bash", "sh")
_SCRIPTS = (".py", ".js", ".mjs", ".ts", ".sh")


def with_interpreter(words: Sequence[str]) -> list[str]:
    """A bare `python` is the one that runs us: many systems have no other by that name."""
    return [sys.executable if words[0] == "python" else words[0], *words[1:]]


def check_program(words: Sequence[str], owner: str, beside: Container[str] = ()) -> None:
    """The program must exist, and its script too. `beside` are the files where it will run."""
    program = with_interpreter(words)[0]
    if program.removeprefix("./") not in beside and not shutil.which(program):
        raise InputError(f"{owner}: the program {words[0]!r} is not found, or is not executable")
    script = Path(words[1] if len(words) > 1 else "")
    if Path(program).name.startswith(_INTERPRETERS) and script.suffix in _SCRIPTS:
        found = script.is_file() if script.is_absolute() else script.as_posix() in beside
        if not found:
            raise InputError(f"{owner}: the script {words[1]!r} is not found")
