"""Text for a person. Whatever a model or a file wrote stays text."""

import os
import shutil
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TextIO

from sqbench_pipeline.wording import printable


def say(text: str = "") -> None:
    """Progress and errors, on stderr."""
    _write(printable(text), sys.stderr)


def put(text: str = "") -> None:
    """A result, on stdout."""
    _write(printable(text), sys.stdout)


def put_line(text: str) -> None:
    """A name with a line break in it must not start a line: CI runners obey some lines."""
    put(" ".join(text.split()))


def _write(text: str, stream: TextIO) -> None:
    try:
        print(text, file=stream, flush=True)
    except BrokenPipeError:
        # The reader has gone, as `head` does. The work still finishes, with its own exit code.
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), stream.fileno())


def put_table(header: Sequence[str], rows: Iterable[Sequence[str]], *, left: int = 1) -> None:
    """Columns aligned by display width, so Chinese lines up. The first `left` are left-aligned."""
    from rich.cells import cell_len

    lines = [[" ".join(printable(cell).split()) for cell in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    room = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
    for number, columns in enumerate(_parts(widths, left, room)):
        if number:
            put()
        for line in lines:
            gaps = {i: " " * (widths[i] - cell_len(line[i])) for i in columns}
            cells = (line[i] + gap if i < left else gap + line[i] for i, gap in gaps.items())
            _write("  ".join(cells).rstrip(), sys.stdout)


def _parts(widths: Sequence[int], left: int, room: int) -> list[list[int]]:
    """Figures that would wrap go on in a further table, which repeats the first `left` columns."""
    names, figures = list(range(len(widths)))[:left], range(left, len(widths))

    def fits(columns: list[int]) -> bool:
        return sum(widths[i] + 2 for i in columns) - 2 <= room

    if not all(fits([*names, i]) for i in figures):
        return [[*names, *figures]]
    parts = [[*names]]
    for i in figures:
        if not fits([*parts[-1], i]):
            parts.append([*names])
        parts[-1].append(i)
    return parts
