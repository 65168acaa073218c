"""How a user's command line becomes a program to start."""

import shutil
import sys
from collections.abc import Sequence

from sqbench_pipeline.errors import InputError


def with_interpreter(words: Sequence[str]) -> list[str]:
    """A bare `python` is the one that runs us: many systems have no other by that name."""
    return [sys.executable if words[0] == "python" else words[0], *words[1:]]


def check_program(words: Sequence[str], owner: str) -> None:
    if not shutil.which(with_interpreter(words)[0]):
        raise InputError(f"{owner}: the program {words[0]!r} is not found, or is not executable")
