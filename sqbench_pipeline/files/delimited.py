"""CSV and its relatives as lines of cells."""

import csv
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice
from os import PathLike

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.files.grids import HEADER_SEARCH_ROWS, Line, find_header

MAX_CELL_CHARACTERS = 16_000_000

_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.I)


def delimited_lines(
    text: str, file: str | PathLike[str], headers: Collection[str]
) -> Iterator[Line]:
    """The lines that hold anything. `text` has plain newlines."""
    csv.field_size_limit(MAX_CELL_CHARACTERS)
    if declared := _DECLARED.match(text):
        return _lines("\n" + text[declared.end() :], declared[1], file)
    sample = text[: 256 * 1024]
    return _lines(text, max(",\t;|", key=lambda mark: _fit(sample, mark, headers)), file)


def _fit(sample: str, delimiter: str, headers: Collection[str]) -> tuple[int, int, int]:
    """The right delimiter shows the wanted headers, and rows as wide as the header."""
    lines: list[Line] = []
    with suppress(InputError):
        lines.extend(islice(_lines(sample, delimiter, ""), HEADER_SEARCH_ROWS))
    if not lines:
        return 0, 0, 0
    at, hits = find_header(lines, headers)
    width = len(lines[at][1])
    alike = sum(len(cells) == width for _, cells in lines[at:])
    # A mark that only turns up in some late cell splits one line, and explains none above it.
    return hits, alike if width > 1 and alike > at - 5 and (alike > 1 or not at) else 0, width == 1


def _lines(text: str, delimiter: str, file: str | PathLike[str]) -> Iterator[Line]:
    try:
        reader = csv.reader(
            _split(text), delimiter=delimiter, strict=True, skipinitialspace=delimiter != " "
        )
    except (TypeError, ValueError):
        raise InputError(f"{delimiter!r} cannot separate cells", file=file) from None
    row = line = 1
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield _place(row, line), cells
            row, line = row + 1, reader.line_num + 1
    except csv.Error as error:
        cause = (
            "a cell opens a quote that is not closed at the cell's end; "
            'put the whole cell in quotes and write each " inside it as ""'
        )
        if "limit" in str(error):
            cause = f"has a cell or line of over {MAX_CELL_CHARACTERS:,} characters, or {cause}"
        raise InputError(cause, file=file, place=_place(row, line)) from None


def _split(text: str) -> Iterator[str]:
    """StringIO would copy the whole text, at four bytes a character."""
    for line in re.finditer(".*\n|.+", text):
        if line.end() - line.start() > MAX_CELL_CHARACTERS:
            raise csv.Error("line over the limit")
        yield line[0]


def _place(row: int, line: int) -> str:
    return f"row {row}" if row == line else f"row {row} (line {line})"
