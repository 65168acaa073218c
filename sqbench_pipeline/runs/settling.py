"""Filling in what was unknown about past requests, by appending. Nothing recorded changes."""

from sqbench_pipeline.money import Money
from sqbench_pipeline.providers.metering import Usage
from sqbench_pipeline.providers.price import Price
from sqbench_pipeline.store.journal import now
from sqbench_pipeline.store.ledger import money_columns
from sqbench_pipeline.store.store import Store


def price_unpriced(store: Store, evaluation: str, price: Price) -> Money:
    """Estimate the requests that were made before the model was given a price. Gives their sum."""
    rows = store.rows(
        f"""SELECT request_id, {", ".join(Usage.__slots__)} FROM requests
        WHERE evaluation = $1 AND NOT by_judge AND total_tokens > 0 AND estimated_amount IS NULL""",
        evaluation,
    )
    ids = [row.pop("request_id") for row in rows]
    costs = {key: price.of(Usage(**row)) for key, row in zip(ids, rows, strict=True)}
    settled = {"settled_at": now(), "source": "a price added to sqbench.yaml"}
    store.db.insert(
        "settlements",
        [{"request_id": key, **settled} | money_columns("estimated", costs[key]) for key in costs],
    )
    return Money(amount=sum(cost.amount for cost in costs.values()), currency=price.currency)
