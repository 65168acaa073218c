"""One budget over every process that is running a batch. Each claims a part and spends from it."""

import json
from collections import defaultdict
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from decimal import Decimal

from sqbench_pipeline.names import model_and_batch
from sqbench_pipeline.runs.budget import Budget
from sqbench_pipeline.runs.roster import Entry, Roster, taking_part
from sqbench_pipeline.store.journal import Journal, split_line
from sqbench_pipeline.store.ledger import committed
from sqbench_pipeline.store.store import Store


@asynccontextmanager
async def budget_for(
    store: Store, batch: str, limits: Mapping[str, Decimal], journal: Journal
) -> AsyncIterator[Budget]:
    """Every request under this budget must be recorded in `journal`."""
    budget = Budget(limits, {})

    def revise(roster: Roster) -> None:
        if roster.members:
            before = defaultdict(Decimal, {c: Decimal(n) for c, n in roster.kept.items()})
            for name in roster.gone:
                for currency, amount in _recorded(store, name, batch):
                    before[currency] += amount
            for currency, account in budget.accounts.items():
                before[currency] += account.hand_over_charges()
        else:
            store.catch_up()
            before = defaultdict(Decimal, committed(store, batch))
        others = [entry for name, entry in roster.members.items() if name != journal.name]
        roster.members[journal.name] = {
            currency: _claim(budget, currency, before[currency], others) for currency in limits
        }
        roster.kept = dict(before)
        budget.wake()

    if not limits:
        yield budget
        return
    async with taking_part(store, ("budget", batch), journal.name, revise):
        yield budget


def _claim(budget: Budget, currency: str, before: Decimal, entries: list[Entry]) -> Entry:
    """Take a share of what is left, or nothing while another process is short and this is not."""
    account = budget.accounts[currency]
    others = [entry[currency] for entry in entries if currency in entry]
    account.elsewhere = before + sum(Decimal(other["spent"]) for other in others)
    account.sharers = len(others) + 1
    claimed = before + sum(Decimal(other["claimed"]) for other in others)
    free = account.limit - claimed - account.spent - account.reserved
    share, needed = min(free, account.room / account.sharers), min(account.waiting, default=None)
    if not others:
        account.allowance = free
    elif needed is not None:
        account.allowance = max(share, needed) if needed <= free else Decimal(0)
    else:
        account.allowance = Decimal(0) if any(other["short"] for other in others) else share
    return {
        "spent": account.spent,
        "claimed": account.spent + account.reserved + max(account.allowance, Decimal(0)),
        "short": needed is not None and needed > account.allowance,
    }


def _recorded(store: Store, journal: str, batch: str) -> list[tuple[str, Decimal]]:
    """Each request of a process that has left, at its worst case if its cost is unknown."""
    path, costs = store.home / "journal" / journal, {}
    if not path.exists():
        return []
    with path.open("rb") as lines:
        for line in lines:
            if not (line.startswith(b'{"request_') and line.endswith(b"\n")) or b"\0" in line:
                continue
            row = json.loads(split_line(line)[1])
            key = row["request_id"]
            if "reserved_amount" in row and model_and_batch(row["evaluation"])[1] == batch:
                costs[key] = row["reserved_currency"], Decimal(row["reserved_amount"])
            elif key in costs:
                currency, reserved = costs[key]
                billed = row["billed_amount"] if row.get("billed_currency") == currency else 0
                estimated = row.get("estimated_amount", reserved)
                costs[key] = currency, max(Decimal(estimated), Decimal(billed))
    return list(costs.values())
