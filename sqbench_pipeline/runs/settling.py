"""Filling in what was unknown about past requests, by appending. Nothing recorded changes."""

from collections.abc import Mapping

from sqbench_pipeline.money import Money
from sqbench_pipeline.providers.config import ModelConfig
from sqbench_pipeline.providers.metering import Usage
from sqbench_pipeline.providers.price import Price
from sqbench_pipeline.store.database import Row
from sqbench_pipeline.store.evaluations import evaluations_in
from sqbench_pipeline.store.journal import now
from sqbench_pipeline.store.ledger import money_columns
from sqbench_pipeline.store.scope import Scope
from sqbench_pipeline.store.store import Store

_UNPRICED = f"""SELECT request_id, {", ".join(Usage.__slots__)} FROM requests
    WHERE total_tokens > 0 AND estimated_amount IS NULL"""
# A request records its judge's name alone. Another model's reply shows that the name has moved.
_BY_THIS_JUDGE = """request_id IN (
    SELECT request_id FROM requests JOIN judge_requests USING (request_id)
    WHERE judge = $1 AND outcome = 'answered'
    QUALIFY served_model IS NOT DISTINCT FROM
        first(served_model) OVER (PARTITION BY evaluation ORDER BY started_at DESC))"""


def price_unpriced(store: Store, evaluation: str, price: Price) -> Money:
    """Estimate the requests that were made before the model was given a price. Gives their sum."""
    rows = store.rows(f"{_UNPRICED} AND evaluation = $1 AND NOT by_judge", evaluation)
    return _settle(store, rows, price)


def price_judges(store: Store, batch: str, panel: Mapping[str, ModelConfig]) -> None:
    """The same for a batch's judges, in the evaluations that they are still the judges of."""
    for name, config in panel.items():
        if config.price:
            with store.db.transaction():
                judged = [
                    each.evaluation
                    for each in evaluations_in(store, batch)
                    if isinstance(each.judge, dict) and each.judge.get(name) == config.identity
                ]
                rows = Scope(store, judged).rows(f"{_UNPRICED} AND {_BY_THIS_JUDGE}", name)
                _settle(store, rows, config.price)


def _settle(store: Store, rows: list[Row], price: Price) -> Money:
    ids = [row.pop("request_id") for row in rows]
    costs = {key: price.of(Usage(**row)) for key, row in zip(ids, rows, strict=True)}
    settled = {"settled_at": now(), "source": "a price added to sqbench.yaml"}
    store.db.insert(
        "settlements",
        [{"request_id": key, **settled} | money_columns("estimated", costs[key]) for key in costs],
    )
    return Money(amount=sum(cost.amount for cost in costs.values()), currency=price.currency)
