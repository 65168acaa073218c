"""A table as an xlsx workbook, written row by row, in which no text becomes a formula or a link."""

from decimal import Decimal
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.exchange.tables import EXCEL_CELL, Cells, Table

SHEET_ROWS = 1_048_575  # below the header
EXCEL_DIGITS = 15


def write_xlsx(source: Table, file: BinaryIO) -> list[str]:
    from xlsxwriter import Workbook  # type: ignore[import-untyped]
    from xlsxwriter.exceptions import FileCreateError  # type: ignore[import-untyped]

    cells = Cells(EXCEL_CELL)
    with TemporaryDirectory() as spool:
        book = Workbook(file, {"constant_memory": True, "tmpdir": spool, "use_zip64": True})
        # Excel keeps such a cell as text even after someone edits it.
        as_text = book.add_format({"quote_prefix": True})
        sheet, line = _new_sheet(book, source), 0
        for row in source.values():
            if line == SHEET_ROWS:
                sheet, line = _new_sheet(book, source), 0
            line += 1
            for column, value in enumerate(row):
                if isinstance(value, bool):
                    sheet.write_boolean(line, column, value)
                elif isinstance(value, int | float) or _fits_a_number(value):
                    sheet.write_number(line, column, value)
                elif value is not None:
                    write_text(sheet, line, column, cells.text(value), as_text)
        sheets = len(book.worksheets())
        try:
            book.close()
        except FileCreateError as error:
            raise InputError(f"the workbook cannot be written: {error}") from None
    spread = f"A sheet holds {SHEET_ROWS:,} rows, so these run over {sheets} sheets."
    return cells.notes + ([spread] if sheets > 1 else [])


def _new_sheet(book: Any, source: Table) -> Any:
    earlier = len(book.worksheets())
    sheet = book.add_worksheet(f"{source.name} {earlier + 1}" if earlier else source.name)
    for column, (name, kind) in enumerate(source.columns.items()):
        sheet.set_column(column, column, max(len(name) + 3, 20 if kind is str else 10))
    sheet.write_row(0, 0, list(source.columns), book.add_format({"bold": True}))
    sheet.freeze_panes(1, 0)
    return sheet


def _fits_a_number(value: object) -> bool:
    """An amount that Excel would round is written as text."""
    return isinstance(value, Decimal) and Decimal(f"{value:.{EXCEL_DIGITS}g}") == value


def write_text(sheet: Any, line: int, column: int, text: str, style: object) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # xlsxwriter takes this for its own markup and writes it raw, unless it comes in pieces.
        sheet.write_rich_string(line, column, text[0], text[1], text[2:], style)
    else:
        sheet.write_string(line, column, text, style)
