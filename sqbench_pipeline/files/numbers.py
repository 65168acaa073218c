"""Quantities in a table's cells, as spreadsheets in any country save them."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.files.validation import shown


def _pattern(decimal: str, grouping: str) -> re.Pattern[str]:
    whole = rf"[1-9]\d{{0,2}}([{grouping} '’])\d{{3}}(\1\d{{3}})*|\d+"
    digits = rf"(?:{whole})([{decimal}]\d*)?|[{decimal}]\d+"
    return re.compile(rf"(?:{digits})(e[+-]?\d{{1,2}})?", re.ASCII)


_BY_DECIMAL_MARK = {".": _pattern(".", ","), ",": _pattern(",", ".")}


def _readings(cell: str) -> dict[str, Decimal]:
    """The cell's value under each decimal mark that it allows."""
    text = unicodedata.normalize("NFKC", cell).strip().lower()
    return {
        mark: Decimal(re.sub(rf"[^\de+\-{mark}]", "", text).replace(",", "."))
        for mark, pattern in _BY_DECIMAL_MARK.items()
        if len(text) <= 100 and pattern.fullmatch(text)
    }


def decimal_marks(column: Iterable[str]) -> set[str]:
    """The marks that a column's cells leave no doubt about, as 0,5 and 1,200.50 do."""
    return {mark for cell in column if len(found := _readings(cell)) == 1 for mark in found}


def amount_in(cell: str, marks: set[str]) -> Decimal:
    """`marks` are its column's. They decide whether 1,200 is 1200 or 1.2."""
    found = _readings(cell)
    if len(set(found.values())) == 1:
        return next(iter(found.values()))
    if not found:
        raise InputError(f"{shown(cell)} should be a number such as 1250.5, or blank")
    # A workbook's numeric cells always come with a point, whatever its text cells use.
    if "." in cell and "," not in marks:
        return found["."]
    if "." not in cell and len(marks) == 1:
        return found[next(iter(marks))]
    raise _either(cell, found)


def count_in(cell: str, marks: set[str]) -> int:
    """A count has no decimals, so 1,200 is grouped. 1.200 is only where commas are decimal."""
    found = _readings(cell)
    if len(set(found.values())) > 1 and ("." in cell) != (marks == {","}):
        raise _either(cell, found)
    if not found or (count := max(found.values())) != int(count):
        raise InputError(f"{shown(cell)} should be a whole number, or blank")
    return int(count)


def _either(cell: str, found: dict[str, Decimal]) -> InputError:
    values = " or ".join(f"{value.normalize():f}" for value in sorted(found.values()))
    return InputError(f"{shown(cell)} could be {values}; write the one that you mean")
