"""Lines of cells, as a CSV file or a sheet holds them, and where their header is."""

import re
import unicodedata
from collections.abc import Collection, Sequence

HEADER_SEARCH_ROWS = 30

Line = tuple[str, list[str]]  # a place, such as "row 7", and its cells


class Unreadable(str):
    """A cell whose true value the file does not hold. It matters only if its column is used."""

    cause: str


def unreadable(text: str, cause: str) -> Unreadable:
    cell = Unreadable(text)
    cell.cause = cause
    return cell


def header_key(name: str) -> str:
    """A header without the differences that people don't mean: case, width, spaces, marks."""
    return re.sub(r"[\s_\-*:\u200b\ufeff]+", "", unicodedata.normalize("NFKC", name)).casefold()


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
