"""Markdown in which whatever a model or a file wrote stays text."""

import re
from collections.abc import Iterable, Sequence

from sqbench_pipeline.wording import printable

# An underscore inside a word is no markup. The last two patterns stop bare links.
_MARKUP = re.compile(r"[\\`*\[\]<>|~&#!$@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.", re.I)


def escaped(text: str) -> str:
    """One line of plain text, safe in a table cell, a heading or after other words."""
    return _MARKUP.sub(r"\\\g<0>", printable(" ".join(text.split())))


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [[escaped(cell) for cell in row] for row in (header, *rows)]
    lines.insert(1, ["---"] * len(header))
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)
