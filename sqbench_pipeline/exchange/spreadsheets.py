"""CSV that opens in Excel with Chinese intact, and in which no cell becomes a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

_FORMULA = re.compile(r"(?!-?\d+(\.\d+)?\Z)(\s*[=+\-@＝＋－＠]|[\t\r])")


def inert_cell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else str(value)


def csv_text(header: Sequence[str], rows: Iterable[Sequence[object]], *, bom: bool = True) -> str:
    """None is a blank cell. Excel needs the byte-order mark to read the text as UTF-8."""
    out = io.StringIO()
    csv.writer(out).writerows([inert_cell(cell) for cell in row] for row in (header, *rows))
    return ("\ufeff" if bom else "") + out.getvalue()
