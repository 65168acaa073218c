"""Filling in what was unknown about past requests, by appending. Nothing recorded changes."""

from sqbench_pipeline.providers.metering import Usage
from sqbench_pipeline.providers.price import Price
from sqbench_pipeline.store.journal import now
from sqbench_pipeline.store.ledger import money_columns
from sqbench_pipeline.store.store import Store


def price_unpriced(store: Store, evaluation: str, price: Price) -> None:
    """Estimate the requests that were made before the model was given a price."""
    rows = store.rows(
        f"""SELECT request_id, {", ".join(Usage.__slots__)} FROM requests
        WHERE evaluation = $1 AND NOT by_judge AND total_tokens > 0 AND estimated_amount IS NULL""",
        evaluation,
    )
    settled = {"settled_at": now(), "source": "a price added to sqbench.yaml"}
    store.db.insert(
        "settlements",
        [
            {"request_id": row.pop("request_id"), **settled}
            | money_columns("estimated", price.of(Usage(**row)))
            for row in rows
        ],
    )
