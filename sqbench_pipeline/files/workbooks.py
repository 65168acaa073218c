"""An xlsx workbook's sheets as lines of cells, each spelled as its author saw it."""

import datetime as dt
import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from os import PathLike
from typing import Any

from openpyxl.reader.excel import ExcelReader
from openpyxl.utils.cell import range_boundaries
from openpyxl.utils.escape import unescape

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.files.archives import MAX_UNPACKED_BYTES, check_archive
from sqbench_pipeline.files.grids import MAX_CELLS, Line, unreadable

_LAST_ROW = 1_048_576

_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_FORMULA = re.compile(
    rb"<(?:\w+:)?c ([^<>]*)>\s*<(?:\w+:)?f\b[^<>]*?(?:/>|>[^<]*</[\w:]+>)"
    rb"\s*(?:<(?:\w+:)?v>([^<]*))?"
)
_NO_VALUE = "is a formula with no saved result; open the file in Excel and save it again"
_ROUNDED = "is a number of over 15 digits, which Excel rounds; format it as text and type it again"


def sheets_of(data: bytes, file: str | PathLike[str]) -> dict[str, tuple[bool, Iterator[Line]]]:
    """Each sheet by name: whether it is visible, and its lines, which are read on demand."""
    check_archive(data, file=file)
    with _as_input_error(file), warnings.catch_warnings(action="ignore"):
        reader: Any = ExcelReader(
            io.BytesIO(data), read_only=True, data_only=True, keep_links=False
        )
        reader.read_manifest()
        reader.read_workbook()
        parts = [link.target for _, link in reader.parser.find_sheets()]
        if not parts or len(set(parts)) < len(parts):  # one part would be parsed over and over
            cause = "has no sound sheets; save it as an Excel Workbook, not as Strict Open XML"
            raise InputError(cause, file=file)
        reader.read()
        uncalculated = is_uncalculated(reader)
        return {
            sheet.title: (sheet.sheet_state == "visible", _lines(sheet, uncalculated, file))
            for sheet in reader.wb.worksheets
        }


def is_uncalculated(reader: Any) -> bool:
    """Libraries that write formulas leave 0 as the result, and ask for a calculation on load.

    openpyxl's own reading of this setting is true wherever it is absent.
    """
    return b'fullCalcOnLoad="1"' in reader.archive.read(reader.parser.workbook_part_name)


@contextmanager
def _as_input_error(file: str | PathLike[str]) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # openpyxl has no error type of its own for a damaged file
        raise InputError("is not a readable xlsx workbook; save it again", file=file) from error


def _lines(sheet: Any, uncalculated: bool, file: str | PathLike[str]) -> Iterator[Line]:
    with _as_input_error(file):
        merges, no_value = _layout(sheet, uncalculated)
        sheet.reset_dimensions()  # some writers state a size that cuts rows off
        above: dict[int, tuple[int, str]] = {}
        seen = size = 0
        for number, row in enumerate(sheet.iter_rows(), 1):
            seen += len(row) + max(above, default=0)
            if seen > MAX_CELLS or number > _LAST_ROW:
                raise InputError(f"has a sheet of more than {MAX_CELLS:,} cells", file=file)
            # A shared or merged text is stored once, and read for each cell that shows it.
            size += sum(len(cell.value) for cell in row if isinstance(cell.value, str))
            size += sum(len(text) for last_row, text in above.values() if last_row >= number)
            if size > MAX_UNPACKED_BYTES:
                cause = f"has a sheet of more than {MAX_UNPACKED_BYTES >> 20} MB of text"
                raise InputError(cause, file=file)
            cells = [_text(cell, no_value) for cell in row]
            if "".join(cells).strip():
                above = {column: merge for column, merge in above.items() if merge[0] >= number}
                for column, (_, text) in above.items():
                    cells += [""] * (column + 1 - len(cells))
                    cells[column] = text
                for column, last_row in merges.get(number, ()):
                    above[column] = last_row, cells[column] if column < len(cells) else ""
                yield f"row {number}", cells


def _layout(sheet: Any, uncalculated: bool) -> tuple[dict[int, list[tuple[int, int]]], set[str]]:
    """What the streaming reader leaves out: cells merged downwards, and formulas with no result."""
    with sheet._get_source() as source:
        xml = source.read()
    merges: dict[int, list[tuple[int, int]]] = {}
    for span in _MERGED.findall(xml) if b"mergeCell" in xml else ():
        column, first, _, last = (bound or 0 for bound in range_boundaries(span.decode()))
        merges.setdefault(first, []).append((column - 1, last))
    no_value = set()
    for attributes, result in _FORMULA.findall(xml) if re.search(rb"[<:]f[ >]", xml) else ():
        missing = result == b"0" and uncalculated if result else b't="str"' not in attributes
        if missing and (address := re.search(rb'\br="(\w+)"', attributes)):
            no_value.add(address[1].decode())
    return merges, no_value


def _text(cell: Any, no_value: set[str]) -> str:
    value = cell.value
    if no_value and getattr(cell, "coordinate", None) in no_value:
        return unreadable("=?", _NO_VALUE)
    if value is None:
        return ""
    if cell.data_type == "e":
        return unreadable(value, f"holds the spreadsheet error {value}")
    if isinstance(value, str):
        text = unescape(value).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return text.replace("\r\n", "\n")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _number(value, cell.number_format)
    if isinstance(value, dt.datetime | dt.time):
        return _moment(value, cell.number_format)
    return str(value)


def _number(value: float, number_format: str) -> str:
    """Every digit that Excel keeps, with the zeros and the percent sign that the format adds."""
    number = Decimal(f"{value:.15g}")
    if abs(number) >= 10**15:
        return unreadable(f"{number:f}", _ROUNDED)
    pattern = re.sub(r'"[^"]*"|\[[^]]*]|[\\_*].', "", number_format).partition(";")[0]
    percent = "%" if "%" in pattern else ""
    whole, _, decimals = f"{number.scaleb(2) if percent else number:f}".partition(".")
    if re.fullmatch("0+", pattern):
        whole = whole.zfill(len(pattern))
    if zeros := re.search(r"\.(0+)(?![0#]*E)", pattern):
        decimals = decimals.ljust(len(zeros[1]), "0")
    return f"{whole}.{decimals}{percent}" if decimals else whole + percent


def _moment(value: dt.datetime | dt.time, number_format: str) -> str:
    if isinstance(value, dt.datetime) and value.time() == dt.time() and "h" not in number_format:
        return value.date().isoformat()
    return str(value) if "s" in number_format else str(value).removesuffix(":00")
