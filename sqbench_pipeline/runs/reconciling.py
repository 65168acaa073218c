"""Settling requests from the provider's own records."""

from decimal import Decimal
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, model_validator

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.exchange.spreadsheets import csv_text
from sqbench_pipeline.files.grids import header_key
from sqbench_pipeline.files.tables import read_rows
from sqbench_pipeline.files.validation import validated
from sqbench_pipeline.frozen import Frozen
from sqbench_pipeline.money import Currency, Money
from sqbench_pipeline.providers.metering import Usage
from sqbench_pipeline.providers.price import Price
from sqbench_pipeline.store.database import Row, to_json
from sqbench_pipeline.store.journal import now
from sqbench_pipeline.store.ledger import money_columns, usage_columns
from sqbench_pipeline.store.store import Store

_Tokens = Annotated[int, Field(ge=0, le=10**12)]
_ABOUT = ("evaluation", "task_id", "role", "started_at", "outcome")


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


def unknown_requests_csv(store: Store) -> tuple[str, int]:
    """A sheet to fill in, and how many requests it lists."""
    rows = store.rows(
        f"""SELECT request_id, response_id, {", ".join(_ABOUT)} FROM requests
        WHERE total_tokens IS NULL AND reused_from IS NULL ORDER BY started_at"""
    )
    header = [*dict.fromkeys(("request_id", "response_id", *_ABOUT, *Confirmed.model_fields))]
    return csv_text(header, ([row.get(name) for name in header] for row in rows)), len(rows)


def reconcile(store: Store, path: Path) -> int:
    """Append what the file adds, all of it or none. Returns how many requests gained something."""
    entries = _read(path)
    if not store.db.path.exists():
        raise InputError("nothing has been run here yet, so there is no request to settle")
    with store.db.transaction():
        known, settlements = _requests(store, [entry for _, entry in entries]), {}
        for place, entry in entries:
            try:
                matches = known.get(entry.request_id or entry.response_id, [])
                if len(matches) != 1:
                    raise ValueError(f"{len(matches) or 'no'} requests have this ID")
                if (request_id := matches[0]["request_id"]) in settlements:
                    raise ValueError(f"request {request_id} is listed twice")
                settlements[request_id] = _additions(entry, matches[0])
            except ValueError as error:
                raise InputError(str(error), file=path, place=place) from None
        shared = {"settled_at": now(), "source": path.name}
        rows = [{"request_id": key, **shared, **new} for key, new in settlements.items() if new]
        store.db.insert("settlements", rows)
    return len(rows)


def _read(path: Path) -> list[tuple[str, Confirmed]]:
    names = {header_key(name): name for name in (*Confirmed.model_fields, *_ABOUT)}
    entries = []
    for place, cells in read_rows(path, headers=names.values()):
        named = {names.get(header_key(column), column): cell for column, cell in cells.items()}
        given = {n: c for n, c in named.items() if n not in _ABOUT and c not in ("", None)}
        entries.append((place, validated(Confirmed, given, file=path, place=place)))
    return entries


def _requests(store: Store, entries: list[Confirmed]) -> dict[str | None, list[Row]]:
    rows = store.rows(
        """SELECT requests.*, if(by_judge, judge_requests.price, evaluations.price) AS price
        FROM (SELECT *, unnest([request_id, response_id]) AS id FROM requests) requests
        JOIN evaluations USING (evaluation) LEFT JOIN judge_requests USING (request_id)
        WHERE reused_from IS NULL AND id IN (SELECT unnest(from_json($1, '["VARCHAR"]')))""",
        to_json([entry.request_id or entry.response_id for entry in entries]),
    )
    found: dict[str | None, list[Row]] = {}
    for row in rows:
        found.setdefault(row["id"], []).append(row)
    return found


def _additions(entry: Confirmed, request: Row) -> Row:
    """What the entry tells that was unknown. It may repeat what is known, but not contradict it."""
    new: Row = {}
    if usage := entry.usage:
        recorded = (request["input_tokens"], request["output_tokens"])
        if request["total_tokens"] is None:
            price = request["price"] and Price(**request["price"])
            new |= usage_columns(usage) | money_columns(
                "estimated", price.of(usage) if price else None
            )
        elif recorded != (usage.input_tokens, usage.output_tokens):
            raise ValueError(
                f"its usage is already recorded, as {recorded[0]} in, {recorded[1]} out"
            )
    if entry.billed_amount is not None and entry.billed_currency:
        billed = Money(amount=entry.billed_amount, currency=entry.billed_currency)
        if request["billed_amount"] is None:
            new |= money_columns("billed", billed)
        elif billed != (
            was := Money(amount=request["billed_amount"], currency=request["billed_currency"])
        ):
            raise ValueError(f"its charge is already recorded, as {was}")
    return new
