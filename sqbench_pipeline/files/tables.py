"""A file of rows (JSONL, a JSON or YAML list, CSV, TSV or xlsx), each row with its place."""

import re
from codecs import BOM_UTF8
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from os import PathLike
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.files.delimited import delimited_lines
from sqbench_pipeline.files.documents import read_document
from sqbench_pipeline.files.grids import (
    HEADER_SEARCH_ROWS,
    MAX_CELLS,
    MAX_COLUMNS,
    Line,
    find_header,
    header_key,
)
from sqbench_pipeline.files.json_text import parse_json
from sqbench_pipeline.files.text import filled_lines, plain_newlines, read_bytes, text_in

File = str | PathLike[str]

MAX_JSON_LINE = 100_000_000  # characters: room for a task with all its files inline

_JSON = (".jsonl", ".ndjson", ".json")
_YAML = (".yaml", ".yml")
TABLE_SUFFIXES = (*_JSON, *_YAML, ".csv", ".tsv", ".txt", ".xlsx", ".xlsm")


class Row(NamedTuple):
    """In a spreadsheet every column is present and every cell is text, a blank one ""."""

    place: str
    cells: dict[str, Any]


@dataclass(frozen=True)
class Table:
    """`columns` is None for JSON and YAML, whose rows name their own. `rows` is read once."""

    columns: tuple[str, ...] | None
    rows: Iterator[Row]
    notes: tuple[str, ...] = ()


def read_rows(
    path: Path, *, headers: Collection[str] = (), sheet: str | None = None
) -> Iterator[Row]:
    return read_table(path, headers=headers, sheet=sheet).rows


def read_table(path: Path, *, headers: Collection[str] = (), sheet: str | None = None) -> Table:
    """`headers` are names that the caller hopes for. They find the sheet and its header row."""
    if path.suffix.lower() in _YAML:
        return Table(None, _listed(read_document(path), path))
    data = read_bytes(path, unpack=True)
    if data[:20].removeprefix(BOM_UTF8).lstrip().startswith(b"```"):
        raise InputError("is inside a code fence; remove the ``` lines around it", file=path)
    return parse_table(data, path, headers=headers, sheet=sheet)


def suffix_of(file: File) -> str:
    return PurePath(str(file).lower().removesuffix(".gz")).suffix


def parse_table(
    data: bytes, file: File, *, headers: Collection[str] = (), sheet: str | None = None
) -> Table:
    """As `read_table`, from bytes. `file` gives the format and is named in errors."""
    suffix = suffix_of(file)
    if suffix in (".xls", ".ods", ".numbers", ".et", ".xlsb", ".parquet"):
        raise InputError(f"{suffix} files are not read; save it as .xlsx or .csv", file=file)
    if suffix in (".xlsx", ".xlsm") or data.startswith(b"PK\x03\x04"):
        return _from_workbook(data, file, headers, sheet)
    text = text_in(data, file)
    if (nul := text.find("\0")) >= 0:
        line = text.count("\n", 0, nul) + 1
        cause = "holds a NUL character; remove it, or save the file as UTF-8"
        raise InputError(cause, file=file, place=f"line {line}")
    text = plain_newlines(text).removesuffix("\x1a")
    if suffix in _JSON or re.match(r'\s*(\[\s*)?\{\s*"', text):
        return Table(None, _json_rows(text, file))
    lines = delimited_lines(text, file, headers)
    return _under_header(list(islice(lines, HEADER_SEARCH_ROWS)), lines, file, headers, True)


def _json_rows(text: str, file: File) -> Iterator[Row]:
    if re.match(r"\s*(\[|\{[ \t]*\n)", text):
        yield from _listed(parse_json(text, file=file), file)
        return
    for place, line in filled_lines(text):
        if len(line) > MAX_JSON_LINE:
            raise InputError(f"is over {MAX_JSON_LINE:,} characters long", file=file, place=place)
        yield _record(parse_json(line, file=file, place=place), file, place)


def _listed(document: Any, file: File) -> Iterator[Row]:
    items = [] if document is None else document if isinstance(document, list) else [document]
    for number, item in enumerate(items, 1):
        yield _record(item, file, f"item {number}")


def _record(value: Any, file: File, place: str) -> Row:
    if not isinstance(value, dict):
        raise InputError("a row should be an object with named fields", file=file, place=place)
    return Row(place, value)


def _from_workbook(data: bytes, file: File, headers: Collection[str], sheet: str | None) -> Table:
    from sqbench_pipeline.files.workbooks import sheets_of

    sheets = sheets_of(data, file)
    if sheet is None:
        names = [name for name, (visible, _) in sheets.items() if visible]
    elif not (names := [name for name in sheets if header_key(name) == header_key(sheet)][:1]):
        raise InputError(f"has no sheet {sheet!r}; its sheets are: {', '.join(sheets)}", file=file)
    tops = {name: list(islice(sheets[name][1], HEADER_SEARCH_ROWS)) for name in names}
    hits = {name: find_header(top, headers)[1] for name, top in tops.items() if top}
    if not hits:
        raise InputError("is empty", file=file)
    chosen, *rivals = [name for name, n in hits.items() if n >= min(2, max(hits.values()))]
    if rivals and hits[chosen]:
        cause = (
            f"the sheets {', '.join(map(repr, [chosen, *rivals]))} all have the columns to read; "
            "keep one, or name it with `sheet:`"
        )
        raise InputError(cause, file=file)
    table = _under_header(tops[chosen], sheets[chosen][1], file, headers, False)
    others = ", ".join(repr(name) for name in hits if name != chosen)
    notes = (f"{file}: read the sheet {chosen!r} and not {others}",) if others else ()
    return Table(table.columns, table.rows, notes)


def _under_header(
    top: list[Line], rest: Iterator[Line], file: File, headers: Collection[str], delimited: bool
) -> Table:
    if not top:
        raise InputError("is empty", file=file)
    for place, cells in top:
        if len(cells) > MAX_COLUMNS:
            raise InputError(f"has more than {MAX_COLUMNS:,} columns", file=file, place=place)
    at, _ = find_header(top, headers)
    place, header = top[at]
    if not delimited:
        header = header + [""] * (max(len(cells) for _, cells in top) - len(header))
    columns = [cell.strip() or f"column {number}" for number, cell in enumerate(header, 1)]
    wanted = set(map(header_key, headers))
    seen: set[str] = set()
    for index, column in enumerate(columns):
        if (key := header_key(column)) in seen:
            if key in wanted or not wanted:
                raise InputError(f"has the column {column!r} twice", file=file, place=place)
            columns[index] = f"{column} (column {index + 1})"
        seen.add(key)

    body = chain(top[at + 1 :], rest)
    return Table(tuple(columns), _rows(body, header, columns, file, delimited))


def _rows(
    lines: Iterator[Line], header: list[str], columns: list[str], file: File, delimited: bool
) -> Iterator[Row]:
    padding = 0
    for place, cells in lines:
        if delimited and "".join(cells[len(columns) :]).strip():
            cause = (
                f"has {len(cells)} cells under {len(columns)} headers; "
                "put quotes around a cell that holds the separator"
            )
            raise InputError(cause, file=file, place=place)
        blanks = [""] * (len(columns) - len(cells))
        if (padding := padding + len(blanks)) > MAX_CELLS:
            cause = f"its rows lack more than {MAX_CELLS:,} cells; remove the unused columns"
            raise InputError(cause, file=file, place=place)
        if (cells := cells + blanks) != header:  # pasted exports repeat it
            yield Row(place, dict(zip(columns, cells, strict=False)))
