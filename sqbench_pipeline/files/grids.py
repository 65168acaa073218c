"""Lines of cells, as a CSV file or a sheet holds them, and where their header is."""

import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from difflib import get_close_matches
from os import PathLike
from typing import Any

from sqbench_pipeline.errors import InputError

HEADER_SEARCH_ROWS = 30
MAX_COLUMNS = 16_384  # as in Excel
MAX_CELLS = 20_000_000

Line = tuple[str, list[str]]  # a place, such as "row 7", and its cells


class Unreadable(str):
    """A cell whose true value the file does not hold. It matters only if its column is used."""

    cause: str


def unreadable(text: str, cause: str) -> Unreadable:
    cell = Unreadable(text)
    cell.cause = cause
    return cell


def readable(cell: Any, column: str) -> Any:
    if isinstance(cell, Unreadable):
        raise InputError(f"the cell under {column!r} {cell.cause}")
    return cell


def header_key(name: str) -> str:
    """A header without the differences that people don't mean: case, width, spaces, marks."""
    return re.sub(r"[\s_\-*:\u200b\ufeff]+", "", unicodedata.normalize("NFKC", name)).casefold()


def refuse_misspelt(
    column: str, key: str, unfilled: Mapping[str, str], file: str | PathLike[str]
) -> None:
    """A user's own column is ignored, but not one that was meant for a field that has none."""
    if near := get_close_matches(key[:100], unfilled, 1, 0.8):
        cause = (
            f"the column {column!r} is close to {unfilled[near[0]]!r}; "
            "correct it, or give it a name that is clearly your own"
        )
        raise InputError(cause, file=file)


def find_header(lines: Sequence[Line], headers: Collection[str]) -> tuple[int, int]:
    """Which of the first lines is the header, and how many of the wanted names it has.

    With none of them, it is the first line that is too full to be a title.
    """
    wanted = set(map(header_key, headers))
    hits = [len(wanted & {header_key(c) for c in cells if len(c) < 200}) for _, cells in lines]
    if any(hits):
        return hits.index(max(hits)), max(hits)
    filled = [sum(1 for cell in cells if cell.strip()) for _, cells in lines]
    return next((i for i, count in enumerate(filled) if count * 2 > max(filled)), 0), 0
