"""Settling requests from the provider's own records."""

from pathlib import Path
from typing import NamedTuple

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.exchange.bills import ABOUT, Confirmed, read_bill
from sqbench_pipeline.exchange.spreadsheets import csv_text
from sqbench_pipeline.money import Money
from sqbench_pipeline.providers.price import Price
from sqbench_pipeline.store.database import Row, to_json
from sqbench_pipeline.store.journal import now
from sqbench_pipeline.store.ledger import money_columns, usage_columns
from sqbench_pipeline.store.store import Store


class Settled(NamedTuple):
    """How many requests gained something, and the batches whose totals hold them."""

    requests: int
    batches: list[str]
    notes: list[str]


def unknown_requests_csv(store: Store) -> tuple[str, int]:
    """A sheet to fill in, and how many requests it lists."""
    rows = store.rows(
        f"""SELECT request_id, response_id, {", ".join(ABOUT)} FROM requests
        WHERE total_tokens IS NULL AND reused_from IS NULL ORDER BY started_at"""
    )
    header = [*dict.fromkeys(("request_id", "response_id", *ABOUT, *Confirmed.model_fields))]
    return csv_text(header, ([row.get(name) for name in header] for row in rows)), len(rows)


def reconcile(store: Store, path: Path) -> Settled:
    """Append what the file adds, all of it or none."""
    entries, notes = read_bill(path)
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
        batches = store.column(
            """SELECT DISTINCT batch FROM requests JOIN evaluations USING (evaluation)
            WHERE request_id IN (SELECT unnest(from_json($1, '["VARCHAR"]'))) ORDER BY batch""",
            to_json([row["request_id"] for row in rows]),
        )
    return Settled(len(rows), batches, notes)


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
