"""A flat table whose rows arrive one at a time, and its CSV and Markdown forms."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from itertools import islice
from typing import Any, BinaryIO

from sqbench_pipeline.exchange.spreadsheets import csv_text
from sqbench_pipeline.gate.markdown import escaped, table
from sqbench_pipeline.money import plain
from sqbench_pipeline.wording import counted, printable

# Excel's limit, in UTF-16 units. It spills a longer CSV cell into the rows below.
EXCEL_CELL = 32_767
MARKDOWN_CELL = 300


@dataclass(frozen=True)
class Table:
    """A column holds str, int, float, bool, Decimal or datetime. A missing value is unknown."""

    name: str
    columns: Mapping[str, type]
    rows: Iterable[dict[str, Any]]

    def values(self) -> Iterator[list[Any]]:
        return ([row.get(name) for name in self.columns] for row in self.rows)


# A writer returns what the user should hear about the file.
Writer = Callable[[Table, BinaryIO], list[str]]


class Cells:
    """Values as text of at most `limit` units, with control characters spelt out."""

    def __init__(self, limit: int) -> None:
        self._limit, self._cut = limit, 0

    def text(self, value: object) -> str:
        if isinstance(value, str):
            return self._fitted(printable(value.replace("\r\n", "\n")))
        if isinstance(value, Decimal):
            return plain(value)
        if isinstance(value, datetime):
            return value.isoformat().replace("+00:00", "Z")
        return "" if value is None else str(value).lower()

    def _fitted(self, text: str) -> str:
        if (
            2 * len(text) <= self._limit
            or len(units := text.encode("utf-16-le")) <= 2 * self._limit
        ):
            return text
        self._cut += 1
        mark = f"… [cut from {len(text):,} characters]"
        return units[: 2 * (self._limit - len(mark))].decode("utf-16-le", "ignore") + mark

    @property
    def notes(self) -> list[str]:
        note = (
            f"Cut {counted(self._cut, 'cell')} to {self._limit:,} characters, and marked the cut. "
            "--format parquet holds the full text."
        )
        return [note] if self._cut else []


def write_csv(source: Table, file: BinaryIO) -> list[str]:
    cells = Cells(EXCEL_CELL - 1)  # room for the apostrophe that disarms a formula
    file.write(csv_text(list(source.columns), []).encode())
    rows = ([cells.text(value) for value in row] for row in source.values())
    for first in rows:
        file.write(csv_text(first, islice(rows, 63), bom=False).encode())
    return cells.notes


def write_markdown(source: Table, file: BinaryIO) -> list[str]:
    cells = Cells(MARKDOWN_CELL)
    file.write(table(list(source.columns), []).encode())
    for row in source.values():
        file.write(f"| {' | '.join(escaped(cells.text(value)) for value in row)} |\n".encode())
    return cells.notes
