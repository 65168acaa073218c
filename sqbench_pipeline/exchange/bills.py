"""A file of usage and charges that a provider confirmed, a row for each request."""

import re
import unicodedata
from collections.abc import Collection
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.files.grids import header_key, readable, refuse_misspelt
from sqbench_pipeline.files.numbers import amount_in, count_in, decimal_marks
from sqbench_pipeline.files.tables import read_rows
from sqbench_pipeline.files.validation import validated
from sqbench_pipeline.frozen import Frozen
from sqbench_pipeline.money import Currency
from sqbench_pipeline.providers.metering import Usage
from sqbench_pipeline.wording import some

# The template's columns that only help a person to find the request.
ABOUT = ("evaluation", "task_id", "role", "started_at", "outcome")

_Tokens = Annotated[int, Field(ge=0, le=10**12)]
_SIGNS = {"USD": "$", "CNY": "¥元", "JPY": "¥", "EUR": "€", "GBP": "£"}


class Confirmed(Frozen):
    """One request as the provider accounts for it."""

    request_id: str | None = None
    response_id: str | None = None
    input_tokens: _Tokens | None = None
    output_tokens: _Tokens | None = None
    cached_input_tokens: _Tokens = 0
    cache_write_tokens: _Tokens = 0
    reasoning_tokens: _Tokens | None = None
    billed_amount: Decimal | None = Field(default=None, ge=0, lt=10**15, decimal_places=18)
    billed_currency: Currency | None = None

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if not (self.request_id or self.response_id):
            raise ValueError("needs a request_id or a response_id")
        if (self.input_tokens is None) != (self.output_tokens is None):
            raise ValueError("input_tokens and output_tokens go together")
        if (self.billed_amount is None) != (self.billed_currency is None):
            raise ValueError("billed_amount and billed_currency go together")
        if self.cached_input_tokens + self.cache_write_tokens > (self.input_tokens or 0):
            raise ValueError("cached and cache-write tokens are a part of input_tokens, not more")
        if (self.reasoning_tokens or 0) > (self.output_tokens or 0):
            raise ValueError("reasoning_tokens are a part of output_tokens, not more")
        return self

    @property
    def usage(self) -> Usage | None:
        if self.input_tokens is None:
            return None
        return Usage(**self.model_dump(include=set(Usage.__slots__)))


_NAMES = {header_key(name): name for name in (*Confirmed.model_fields, *ABOUT)}


def read_bill(path: Path) -> tuple[list[tuple[str, Confirmed]], list[str]]:
    """Each row with its place, and what the user should hear about the file."""
    rows = list(read_rows(path, headers=_NAMES.values()))
    columns = list(dict.fromkeys(column for row in rows for column in row.cells))
    fields = _fields_by_column(columns, path)
    given = [(place, _given(cells, fields)) for place, cells in rows]
    marks = decimal_marks(figure for _, row in given for figure in _figures(row).values())
    entries = []
    for place, row in given:
        try:
            if row:
                entries.append((place, validated(Confirmed, _typed(row, marks), file=None)))
        except InputError as error:
            raise InputError(error.cause, file=path, place=place) from None
    unused = [column for column in columns if header_key(column) not in _NAMES]
    return entries, [f"{path}: columns not used: {some(unused)}"] if unused else []


def _fields_by_column(columns: Collection[str], path: Path) -> dict[str, str]:
    names = {column: _NAMES.get(header_key(column)) for column in columns}
    fields = {column: name for column, name in names.items() if name and name not in ABOUT}
    unfilled = {key: n for key, n in _NAMES.items() if n not in (*ABOUT, *fields.values())}
    for column in (column for column, name in names.items() if name is None):
        # Left out, cached tokens would be priced in full or not at all, and for good.
        if "cache" in column.lower() or "缓存" in column:
            cause = (
                f"the column {column!r} bears on the price; head it `cached_input_tokens` or "
                "`cache_write_tokens`, which are parts of input_tokens, or remove it"
            )
            raise InputError(cause, file=path)
        refuse_misspelt(column, header_key(column), unfilled, path)
    if columns and not {"input_tokens", "billed_amount"}.intersection(fields.values()):
        cause = f"has no column `input_tokens` or `billed_amount` among {some(columns)}"
        raise InputError(cause, file=path)
    return fields


def _given(cells: dict[str, Any], fields: dict[str, str]) -> dict[str, Any]:
    return {
        fields[column]: cell
        for column, cell in cells.items()
        if column in fields and cell is not None and str(cell).strip()
    }


def _figures(row: dict[str, Any]) -> dict[str, str]:
    """The numbers that came as text. An amount loses the sign or code of its own currency."""
    figures = {
        n: c for n, c in row.items() if n.endswith(("_tokens", "_amount")) and type(c) is str
    }
    if amount := figures.get("billed_amount"):
        currency = str(row.get("billed_currency", "")).strip().upper()
        bare = re.sub(re.escape(currency), "", unicodedata.normalize("NFKC", amount), flags=re.I)
        figures["billed_amount"] = bare.strip(f" {_SIGNS.get(currency, '')}")
    return figures


def _typed(row: dict[str, Any], marks: set[str]) -> dict[str, Any]:
    typed = {n: c.strip() if isinstance(readable(c, n), str) else c for n, c in row.items()}
    for name, figure in _figures(row).items():
        try:
            typed[name] = (amount_in if name == "billed_amount" else count_in)(figure, marks)
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
    return typed
