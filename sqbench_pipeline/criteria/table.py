"""`table`: a delivered table holds exactly the expected rows."""

import re
from collections import Counter
from collections.abc import Hashable
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from sqbench_pipeline.criteria.base import Delivery, Outcome
from sqbench_pipeline.criteria.comparison import canonical, is_number, shown
from sqbench_pipeline.criteria.json_value import Data
from sqbench_pipeline.criteria.numerals import whole_number
from sqbench_pipeline.criteria.outcomes import BadDelivery, quoted, verdict
from sqbench_pipeline.criteria.pairing import unpaired
from sqbench_pipeline.criteria.reading import Reads, with_file
from sqbench_pipeline.criteria.rows import Rows, rows_in_file, rows_in_text
from sqbench_pipeline.criteria.spelling import Texts, narrow
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.files.grids import Unreadable, header_key
from sqbench_pipeline.files.tables import read_rows

_ACCOUNTING_MINUS = re.compile(r"^(?:\(([^()]+)\)|([\d,.]+)-)$")
_PROSE = (".md", ".markdown", ".docx", ".txt", ".json")

Cells = tuple[Hashable, ...]


class Table(Reads):
    """Cells are text, but for columns that `numeric` names or whose expected cells are numbers."""

    reads_structure = True

    type: Literal["table"]
    expected: Data
    columns: Texts = ()
    sheet: str | None = None
    ordered: bool = False
    numeric: Texts = ()
    tolerance: Decimal = Field(default=Decimal(0), ge=0, max_digits=100)
    extra_columns: bool = False

    @classmethod
    def embed(cls, spec: dict[str, Any], folder: Path) -> dict[str, Any]:
        return with_file(spec, folder, "expected_file", _rows_of)

    @cached_property
    def _rows(self) -> Rows:
        rows: Any = self.expected
        try:
            rows = rows_in_text(rows, self.columns) if isinstance(rows, str) else rows
        except (BadDelivery, InputError) as error:
            raise ValueError(f"`expected` is no table: {error}") from None
        if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
            raise ValueError("`expected` must be a list of rows with named cells, or CSV text")
        return rows

    @cached_property
    def _columns(self) -> dict[str, bool]:
        """Whether each column is numeric."""
        names = self.columns or dict.fromkeys(name for row in self._rows for name in row)
        filled = {n: [row[n] for row in self._rows if row.get(n) is not None] for n in names}
        return {
            name: name in self.numeric or (bool(cells) and all(map(is_number, cells)))
            for name, cells in filled.items()
        }

    @cached_property
    def _strings(self) -> set[str]:
        """The columns that the author typed as strings. CSV text cannot say so."""
        untyped = isinstance(self.expected, str) and not self.expected.lstrip().startswith("[")
        typed = [] if untyped else self._rows
        numbers = {name for row in typed for name, cell in row.items() if is_number(cell)}
        return {name for row in typed[:1] for name in row if not self._columns.get(name)} - numbers

    @cached_property
    def _wanted(self) -> list[Cells]:
        return [self._cells([row[name] for name in self._columns]) for row in self._rows]

    @model_validator(mode="after")
    def _is_a_table(self) -> Self:
        if not self._columns:
            raise ValueError("give rows as `expected`, or `columns` if no row is expected")
        for number, row in enumerate(self._rows, 1):
            for name in dict.fromkeys((*self._columns, *self.numeric)):
                if name not in row:
                    raise ValueError(f"expected row {number} has no {name!r}; write null if blank")
                if self._columns.get(name) and isinstance(_cell(row[name], True), str):
                    raise ValueError(f"expected row {number}: {row[name]!r} is no number")
        return self

    def examine(self, delivery: Delivery) -> Outcome:
        if self.file and not self.file.lower().endswith(_PROSE):
            data = self.bytes_of(delivery, self.file)
            rows = rows_in_file(self.file, data, self._columns, self.sheet)
        else:
            rows = rows_in_text(self.text_of(delivery), self._columns)
        given = [self._cells(cells) for cells in self._aligned(rows)]
        faults = self._row_faults(given, rows)
        if len(given) != len(self._wanted):
            faults.insert(0, f"expected {len(self._wanted)} rows, got {len(given)}")
        if self.ordered and not faults and not all(map(self._fits, self._wanted, given)):
            faults.append("the rows are right, but not in the order asked for")
        return verdict(faults, f"holds the {len(given)} expected rows", shown(rows))

    def _aligned(self, rows: Rows) -> list[list[Any]]:
        """Each row's cells in the order of the expected columns."""
        headers = dict.fromkeys(header for row in rows for header in row)
        by_key = {header_key(header): header for header in headers}
        used = [n if n in headers else by_key.get(header_key(n), n) for n in self._columns]
        for number, row in enumerate(rows, 1):
            if lacking := [name for name in used if name not in row]:
                raise BadDelivery(f"row {number} has no column {quoted(lacking[0])}")
            extra = [name for name in row if name not in used and row[name] != ""]
            if extra and not self.extra_columns:
                raise BadDelivery(f"the column {quoted(extra[0])} is not asked for")
            for name in used:
                if isinstance(row[name], Unreadable):
                    raise BadDelivery(f"row {number}, {name}: {row[name].cause}")
            for name, column in zip(used, self._columns, strict=True):
                if is_number(row[name]) and column in self._strings:
                    raise BadDelivery(f"row {number}: {name} must be a string, not a JSON number")
        return [[row[name] for name in used] for row in rows]

    def _cells(self, values: list[Any]) -> Cells:
        return tuple(map(_cell, values, self._columns.values()))

    def _fits(self, wanted: Cells, given: Cells) -> bool:
        return all(map(self._same, wanted, given))

    def _same(self, wanted: Hashable, given: Hashable) -> bool:
        if self.tolerance and isinstance(wanted, Fraction) and isinstance(given, Fraction):
            return abs(wanted - given) <= Fraction(self.tolerance)
        return wanted == given

    def _row_faults(self, given: list[Cells], rows: Rows) -> list[str]:
        missing, extra = self._unmatched(given)
        if not missing:
            return [f"has the extra row {shown(rows[given.index(e)], 120)}" for e in extra[:4]]
        faults = []
        for cells in missing[:4]:
            row = self._rows[self._wanted.index(cells)]
            near = max(extra, key=lambda other: sum(map(self._same, cells, other)), default=None)
            instead = "" if near is None else f" (nearest: {shown(rows[given.index(near)], 120)})"
            faults.append(f"lacks the row {shown(row, 120)}{instead}")
        return faults

    def _unmatched(self, given: list[Cells]) -> tuple[list[Cells], list[Cells]]:
        wanted, found = Counter(self._wanted), Counter(given)
        if not self.tolerance or wanted == found:
            return list((wanted - found).elements()), list((found - wanted).elements())
        # Only rows with the same text can pair, which keeps the search small.
        groups: dict[Cells, tuple[list[Cells], list[Cells]]] = {}
        for side, table in enumerate((self._wanted, given)):
            for cells in table:
                text = tuple(0 if isinstance(cell, Fraction) else cell for cell in cells)
                groups.setdefault(text, ([], []))[side].append(cells)
        left = [unpaired(sorted(w), sorted(g), self._fits) for w, g in groups.values()]
        return [c for missing, _ in left for c in missing], [c for _, extra in left for c in extra]


def _cell(value: Any, numeric: bool) -> Hashable:
    """None for a blank, which equals no number."""
    if isinstance(value, dict | list):
        return canonical(value)
    text = narrow(str(value)).strip() if value is not None else ""
    if text.lower() in ("", "null", "true", "false"):
        return None if text.lower() in ("", "null") else text.lower()
    found = (
        whole_number(_ACCOUNTING_MINUS.sub(r"-\1\2", text.removesuffix("元"))) if numeric else None
    )
    return found.quantity if found and found.value is not None else text


def _rows_of(path: Path) -> Rows:
    rows = list(read_rows(path))
    for row in rows:
        for name, cell in row.cells.items():
            if isinstance(cell, Unreadable):
                raise InputError(f"{name} {cell.cause}", file=path, place=row.place)
    return [row.cells for row in rows]
