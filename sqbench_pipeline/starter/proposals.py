"""A copy of the user's table, with a criterion proposed for each row that has none."""

import io
import json
import re
from collections import Counter
from pathlib import Path
from typing import Any

import xlsxwriter  # type: ignore[import-untyped, unused-ignore]

from sqbench_pipeline.criteria.numerals import whole_number
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.exchange.tables import EXCEL_CELL
from sqbench_pipeline.exchange.workbook import write_text
from sqbench_pipeline.files.json_text import parse_json
from sqbench_pipeline.files.scalars import as_typed
from sqbench_pipeline.files.tables import read_table
from sqbench_pipeline.tasks.building import build_task
from sqbench_pipeline.tasks.columns import fields_by_column, spreadsheet_fields
from sqbench_pipeline.tasks.sources import HEADER_NAMES
from sqbench_pipeline.tasks.vocabulary import is_sentence

# Leading zeros, a long run of digits or a second dot make a code, not a quantity.
_CODE = re.compile(r"0\d+|\+?\d{11,}|\d+(\.\d+){2,}|\d+([-/:]\d+)+")
_TERSE = re.compile(r"(?i)\b(only|alone|exactly|one word|nothing else)\b|只|仅")


def proposed_criterion(prompt: str, expected: str, *, has_options: bool = False) -> str:
    expected = expected.strip()
    lettered = re.search(r"(?<![A-Za-z])B[.、)．:：）]", prompt)
    if has_options or (lettered and re.fullmatch(r"[A-J]([,，、 ]*[A-J])*", expected)):
        return "choice"
    if expected.startswith(("{", "[")) and _is_json(expected):
        return "json"
    if _CODE.fullmatch(expected):
        return "exact" if _TERSE.search(prompt) else "contains"
    stated = expected.rpartition("####")[2].strip()
    if len(stated) < 40 and (number := whole_number(stated)) and number.value is not None:
        return "number"
    if is_sentence(expected):
        return "judge"
    # A label or a yes is found inside wrong answers too: "not approved", "不合格".
    offered = expected.casefold() in prompt.casefold()
    verdict = re.fullmatch(r"(?i)yes|no|true|false|.|不.{1,3}|正确|错误|合格|通过|可以", expected)
    return "exact" if offered or verdict or _TERSE.search(prompt) else "contains"


def _is_json(text: str) -> bool:
    try:
        parse_json(text)
    except InputError:
        return False
    return True


def with_proposals(path: Path) -> tuple[bytes, Counter[str]]:
    """The copy as xlsx, where a code keeps its zeros and no text runs as a formula."""
    table = read_table(path, headers=HEADER_NAMES)
    rows = list(table.rows)
    if not rows:
        raise InputError("holds no tasks", file=path)
    columns = list(table.columns or dict.fromkeys(name for row in rows for name in row.cells))
    fields = fields_by_column(columns, path)
    chosen = next((column for column in fields if fields[column] == "criterion"), "criterion")
    columns += [] if chosen in columns else [chosen]
    fields[chosen] = "criterion"
    lines, proposed = [columns], Counter[str]()
    for place, given in rows:
        cells = {column: _cell(given, column) for column in columns}
        try:
            if kind := _proposal(spreadsheet_fields(cells, fields), path.parent):
                cells[chosen] = kind
                proposed[kind] += 1
            if max(map(len, cells.values())) > EXCEL_CELL:
                raise InputError(f"has a cell of over {EXCEL_CELL:,} characters, too long for xlsx")
        except InputError as error:
            raise InputError(error.cause, file=path, place=place) from None
        lines.append(list(cells.values()))
    return _workbook(lines), proposed


def _proposal(spec: dict[str, Any], folder: Path) -> str | None:
    """Also checks the row, so that a fault is named at its place in the user's own file."""
    kind = None
    if "expected" in spec and not spec.keys() & {"criterion", "rubric"}:
        options = bool(spec.keys() & {"options", "A"})
        kind = proposed_criterion(spec.get("prompt", ""), spec["expected"], has_options=options)
        spec["criterion"] = kind
    if spec:
        build_task({"id": "1"} | spec, folder)
    return kind


def _cell(cells: dict[str, Any], column: str) -> str:
    value = as_typed(cells, column) if cells.get(column) is not None else ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _workbook(lines: list[list[str]]) -> bytes:
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"in_memory": True}) as book:
        sheet = book.add_worksheet("tasks")
        text = book.add_format({"num_format": "@", "text_wrap": True, "valign": "top"})
        sheet.freeze_panes(1, 0)
        for column, cells in enumerate(zip(*lines, strict=True)):
            sheet.set_column(column, column, min(60, max(map(len, cells)) + 6), text)
            for row, cell in enumerate(cells):
                if cell:
                    write_text(sheet, row, column, cell, text)
    return data.getvalue()
