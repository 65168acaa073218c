"""Text for a person. Whatever a model or a file wrote stays text."""

import sys
from collections.abc import Iterable, Sequence

from sqbench_pipeline.wording import printable


def say(text: str = "") -> None:
    """Progress and errors, on stderr."""
    print(printable(text), file=sys.stderr, flush=True)


def put(text: str = "") -> None:
    """A result, on stdout."""
    print(printable(text))


def put_table(header: Sequence[str], rows: Iterable[Sequence[str]], *, left: int = 1) -> None:
    """Columns aligned by display width, so Chinese lines up. The first `left` are left-aligned."""
    from rich.cells import cell_len

    lines = [[" ".join(printable(cell).split()) for cell in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    for line in lines:
        gaps = (" " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True))
        pairs = enumerate(zip(line, gaps, strict=True))
        print("  ".join(c + gap if i < left else gap + c for i, (c, gap) in pairs).rstrip())
