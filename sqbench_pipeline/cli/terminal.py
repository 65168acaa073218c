"""Text for a person. Whatever a model or a file wrote stays text."""

import re
import sys
from collections.abc import Iterable, Sequence

# C0 and C1 controls but tab and newline, and the marks that reorder text.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(text: str) -> str:
    """Spell out the characters that a terminal would obey."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def say(text: str = "") -> None:
    """Progress and errors, on stderr."""
    print(inert(text), file=sys.stderr, flush=True)


def put(text: str = "") -> None:
    """A result, on stdout."""
    print(inert(text))


def put_table(header: Sequence[str], rows: Iterable[Sequence[str]], *, left: int = 1) -> None:
    """Columns aligned by display width, so Chinese lines up. The first `left` are left-aligned."""
    from rich.cells import cell_len

    lines = [[" ".join(inert(cell).split()) for cell in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    for line in lines:
        gaps = (" " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True))
        pairs = enumerate(zip(line, gaps, strict=True))
        print("  ".join(c + gap if i < left else gap + c for i, (c, gap) in pairs).rstrip())
