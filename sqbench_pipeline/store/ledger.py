"""The record of every request, and what an evaluation's requests add up to."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal

from sqbench_pipeline.money import Money, plain
from sqbench_pipeline.providers.metering import Metered, Usage
from sqbench_pipeline.store.database import Row, json_bytes
from sqbench_pipeline.store.journal import Journal, new_id, now
from sqbench_pipeline.store.scope import Scope
from sqbench_pipeline.store.store import Store
from sqbench_pipeline.store.trials import EXCERPT_CHARACTERS

# A probe is a tiny request that tells an outage from one task's fault. It is the model's spend.
Role = Literal["model", "probe", "judge"]


@dataclass(slots=True)
class Ledger:
    """The requests made for one trial."""

    journal: Journal
    evaluation: str
    task_id: str
    trial_id: str
    sitting_id: str | None = None
    role: Role = "model"
    turn: int = 1

    async def opened(self, worst_case: Money | None) -> str:
        request_id = new_id()
        row = {
            **self._whose(),
            "request_id": request_id,
            "sitting_id": self.sitting_id,
            "role": self.role,
            "started_at": now(),
            **money_columns("reserved", worst_case),
        }
        self.journal.hold("request_starts", json_bytes(row))
        await self.journal.durable()
        return request_id

    def closed(self, request_id: str, result: Metered) -> None:
        row = {
            "request_id": request_id,
            "outcome": result.outcome,
            "http_status": result.http_status,
            "error": result.error,
            "duration_ms": result.duration_ms,
            "served_model": result.served_model,
            "response_id": result.response_id,
            **usage_columns(result.usage),
            **money_columns("estimated", result.estimated),
            **money_columns("billed", result.billed),
        }
        self.journal.add("request_ends", row)

    def tool_requested(self, step: int, name: str, arguments: str) -> None:
        request = {"step": step, "name": name, "arguments_excerpt": arguments[:EXCERPT_CHARACTERS]}
        self.journal.add("tool_requests", self._whose() | request)

    def _whose(self) -> Row:
        return {
            "trial_id": self.trial_id,
            "evaluation": self.evaluation,
            "task_id": self.task_id,
            "turn": self.turn,
        }


def usage_columns(usage: Usage | None) -> Row:
    return {name: getattr(usage, name) for name in Usage.__slots__} if usage else {}


def money_columns(prefix: str, money: Money | None) -> Row:
    if money is None:
        return {}
    return {f"{prefix}_amount": f"{money.amount:f}", f"{prefix}_currency": money.currency}


@dataclass(slots=True)
class Spend:
    """Known subtotals, and how many requests are missing from them."""

    requests: int = 0
    unknown_usage: int = 0
    unknown_cost: int = 0
    tokens: int = 0
    estimated: dict[str, Decimal] = field(default_factory=dict)
    billed: dict[str, Decimal] = field(default_factory=dict)

    def figures(self, *, all_seen: bool) -> Row:
        """As outputs show it. `all_seen` is false if some model calls went past our meter."""
        tokens_complete = all_seen and not self.unknown_usage
        return {
            "requests": self.requests,
            "unknown_requests": self.unknown_usage,
            "total_tokens": self.tokens if self.tokens or tokens_complete else None,
            "tokens_complete": tokens_complete,
            "estimated_costs": {code: plain(total) for code, total in self.estimated.items()},
            "costs_complete": tokens_complete and not self.unknown_cost,
            "billed_costs": {code: plain(total) for code, total in self.billed.items()},
        }

    def add(self, other: "Spend") -> None:
        self.requests += other.requests
        self.unknown_usage += other.unknown_usage
        self.unknown_cost += other.unknown_cost
        self.tokens += other.tokens
        for mine, theirs in ((self.estimated, other.estimated), (self.billed, other.billed)):
            for currency, amount in theirs.items():
                mine[currency] = mine.get(currency, 0) + amount


def spend_by(
    scope: Scope, keys: Sequence[str], where: str = "true"
) -> dict[tuple[object, ...], Spend]:
    """Spend for each value of the `keys` columns, over the requests that match `where`."""
    sql = f"""
        SELECT {", ".join(keys)}, estimated_currency, billed_currency, count(*) AS requests,
            count(*) - count(total_tokens) AS unknown_usage,
            count(*) FILTER (estimated_amount IS NULL AND total_tokens IS DISTINCT FROM 0)
                AS unknown_cost,
            coalesce(sum(total_tokens), 0)::BIGINT AS tokens,
            sum(estimated_amount) AS estimated, sum(billed_amount) AS billed
        FROM requests WHERE {where} GROUP BY ALL"""
    spends: dict[tuple[object, ...], Spend] = {}
    for row in scope.each_row(sql):
        spend = Spend(row["requests"], row["unknown_usage"], row["unknown_cost"], row["tokens"])
        if row["estimated_currency"]:
            spend.estimated[row["estimated_currency"]] = row["estimated"]
        if row["billed_currency"]:
            spend.billed[row["billed_currency"]] = row["billed"]
        key = tuple([row[name] for name in keys])
        if key in spends:
            spends[key].add(spend)
        else:
            spends[key] = spend
    return spends


def served_models(scope: Scope) -> dict[str, list[str]]:
    """By evaluation, the models that its replies named."""
    sql = """SELECT (evaluation, list_sort(list(DISTINCT served_model))) FROM requests
        WHERE NOT by_judge AND served_model IS NOT NULL GROUP BY evaluation"""
    return dict(scope.column(sql))


def committed(store: Store, batch: str) -> dict[str, Decimal]:
    """What the batch has spent, with each unknown request at its worst case."""
    sql = """
        SELECT coalesce(estimated_currency, reserved_currency) AS currency,
            sum(greatest(
                coalesce(estimated_amount, reserved_amount),
                if(billed_currency = currency, billed_amount, NULL)
            )) AS amount
        FROM requests WHERE reused_from IS NULL AND currency IS NOT NULL GROUP BY currency"""
    return {row["currency"]: row["amount"] for row in Scope.of_batch(store, batch).rows(sql)}
