"""The rows of a delivered table: from CSV, xlsx, a Markdown table or JSON."""

import re
from collections.abc import Collection
from contextlib import suppress
from typing import Any

from sqbench_pipeline.criteria.formulas import calculated
from sqbench_pipeline.criteria.json_text import json_in
from sqbench_pipeline.criteria.markdown import lines_of, tables_in
from sqbench_pipeline.criteria.outcomes import BadDelivery, Undecidable
from sqbench_pipeline.files.grids import HEADER_SEARCH_ROWS, Unreadable, header_key
from sqbench_pipeline.files.tables import parse_table
from sqbench_pipeline.sandbox.documents import within_limits

MAX_ROWS = 200_000
MAX_COLUMNS = 16_384
MAX_CELLS = 5_000_000
MAX_CHARACTERS = 100_000_000

Rows = list[dict[str, Any]]

_FENCED = re.compile(r"```(?:csv|tsv|text)?[ \r]*+\n([^`]++)```", re.IGNORECASE)


def rows_in_file(name: str, data: bytes, columns: Collection[str], sheet: str | None) -> Rows:
    rows = _parsed(name, data, columns, sheet)
    if not _lacks_results(rows):
        return rows
    try:
        rows = _parsed(name, calculated(data), columns, sheet)
        if _lacks_results(rows):
            raise ValueError("some gave no result")
    except ValueError as error:
        raise Undecidable(
            f"{name} has formulas with no saved results, and we cannot calculate them: {error}"
        ) from None
    return rows


def rows_in_text(text: str, columns: Collection[str]) -> Rows:
    wanted = set(map(header_key, columns))
    tables = list(tables_in(lines_of(text))) if "|" in text else []
    if tables:
        hits = [len(wanted.intersection(map(header_key, table[0]))) for table in tables]
        best = max(hits)
        return _markdown_rows(_only([t for t, n in zip(tables, hits, strict=True) if n == best]))
    with suppress(BadDelivery):
        if (rows := _json_rows(json_in(text, like=[]), text)) is not None:
            return rows
    if re.match(r"\s*+(?:```\w*+\s*+)?\[\s*+\{", text):
        json_in(text, like=[])  # raises with what is wrong with it
    blocks = _FENCED.findall(text) or [text]
    return _parsed("the table", _only(blocks).encode("utf-8", "replace"), columns, None)


def _only(tables: list[Any]) -> Any:
    if any(table != tables[0] for table in tables):
        raise BadDelivery(f"gives {len(tables)} different tables where one is asked for")
    return tables[0]


def _markdown_rows(table: list[list[str]]) -> Rows:
    header, *body = table
    if len(set(header)) < len(header):
        raise BadDelivery("the table has a column twice")
    for number, cells in enumerate(body, 1):
        if len(cells) != len(header):
            raise BadDelivery(f"row {number} has {len(cells)} cells under {len(header)} headers")
    return [dict(zip(header, cells, strict=True)) for cells in body]


def _json_rows(value: Any, text: str) -> Rows | None:
    """A list of objects, alone or as the one such list in an object."""
    if isinstance(value, dict):
        lists = [item for item in value.values() if isinstance(item, list)]
        value = lists[0] if len(lists) == 1 else None
    if not isinstance(value, list) or (not value and "," in text):
        return None
    return value if all(isinstance(row, dict) for row in value) else None


def _parsed(name: str, data: bytes, columns: Collection[str], sheet: str | None) -> Rows:
    headers, rows = headers_and_rows(name, data, columns, sheet)
    if not rows and not set(map(header_key, columns)) <= set(map(header_key, headers)):
        raise BadDelivery(f"no table with the columns {', '.join(columns)} was found")
    return rows


def headers_and_rows(
    name: str, data: bytes, columns: Collection[str], sheet: str | None = None
) -> tuple[tuple[str, ...], Rows]:
    """The headers and rows. `columns` are those looked for, which tell a header from a title."""
    if data.startswith(b"PK\x03\x04") or name.lower().endswith((".xlsx", ".xlsm")):
        return within_limits(_table, name, data, tuple(columns), sheet)
    if not data.lstrip().startswith((b"[", b"{")):
        _refuse_if_too_wide(data)
    return _table(name, data, columns, sheet)


def _table(
    name: str, data: bytes, columns: Collection[str], sheet: str | None
) -> tuple[tuple[str, ...], Rows]:
    """A small file can hold a huge table: short rows are padded, and a workbook shares strings."""
    table = parse_table(data, name, headers=columns, sheet=sheet)
    rows: Rows = []
    cells = characters = 0
    for row in table.rows:
        rows.append(row.cells)
        cells += len(row.cells)
        if table.columns:
            characters += sum(map(len, row.cells.values()))
        if len(rows) > MAX_ROWS or cells > MAX_CELLS or characters > MAX_CHARACTERS:
            raise BadDelivery(
                f"{name} has over {MAX_ROWS:,} rows, {MAX_CELLS:,} cells "
                f"or {MAX_CHARACTERS:,} characters"
            )
    return table.columns or (), rows


def _refuse_if_too_wide(data: bytes) -> None:
    for line in re.split(rb"[\r\n]+", data, maxsplit=HEADER_SEARCH_ROWS)[:HEADER_SEARCH_ROWS]:
        if len(line) - len(line.translate(None, b",;|\t")) > MAX_COLUMNS:
            raise BadDelivery(f"no table of up to {MAX_COLUMNS:,} columns was found")


def _lacks_results(rows: Rows) -> bool:
    cells = (cell for row in rows for cell in row.values())
    return any(isinstance(cell, Unreadable) and cell.startswith("=") for cell in cells)
