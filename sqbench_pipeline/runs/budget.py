"""A cap on what a batch may spend, in each currency apart."""

import asyncio
import re
from collections.abc import Mapping, Sequence
from decimal import Decimal

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.money import Money
from sqbench_pipeline.providers.metering import Metered, StopSending
from sqbench_pipeline.providers.price import Price


def parse_budgets(texts: Sequence[str]) -> dict[str, Decimal]:
    """`5CNY` or `0.5 usd`, one for each currency."""
    limits: dict[str, Decimal] = {}
    for text in texts:
        found = re.fullmatch(r"\s*([0-9]{1,15}(?:\.[0-9]{1,18})?)\s*([A-Za-z]{3})\s*", text)
        if not found:
            raise InputError(f"--budget {text!r} is not an amount and a currency, such as 5CNY")
        if (currency := found[2].upper()) in limits:
            raise InputError(f"--budget is given twice for {currency}")
        limits[currency] = Decimal(found[1])
    return limits


def require_covered(limits: Mapping[str, Decimal], name: str, price: Price | None) -> None:
    """A budget that could not see this model's spend would be no cap at all."""
    if limits and price is None:
        raise InputError(f"a budget needs a price, and {name!r} has none", file="sqbench.yaml")
    if limits and price and price.currency not in limits:
        raise InputError(
            f"{name!r} is priced in {price.currency}, which has no budget. Currencies are never "
            f"converted: add one, such as --budget 1{price.currency}"
        )


class BudgetReached(StopSending):
    """No new trial starts. Those under way go on for as long as their requests fit."""


class Budget:
    """A request reserves its worst case first, and keeps that while its cost is unknown."""

    def __init__(self, limits: Mapping[str, Decimal], committed: Mapping[str, Decimal]) -> None:
        self._limits = limits
        self._left = {name: limit - committed.get(name, 0) for name, limit in limits.items()}
        self._in_flight = dict.fromkeys(limits, 0)
        self._settled = asyncio.Event()

    def has_room(self, amount: Decimal, currency: str) -> bool:
        return currency not in self._limits or amount <= self._left[currency]

    def charge(self, spent: Money) -> None:
        """For earlier spend that has only now been given a price."""
        if spent.currency in self._limits:
            self._left[spent.currency] -= spent.amount

    async def reserve(self, worst_case: Money | None) -> None:
        """Wait for room while requests in flight may still give some back."""
        if worst_case is None or (currency := worst_case.currency) not in self._limits:
            return
        while worst_case.amount > self._left[currency]:
            if not self._in_flight[currency]:
                limit = Money(amount=self._limits[currency], currency=currency)
                left = Money(amount=max(Decimal(0), self._left[currency]), currency=currency)
                raise BudgetReached(
                    f"the budget of {limit} has {left} left, and the next request could cost "
                    f"{worst_case}. Raise --budget to go on"
                )
            self._settled.clear()
            await self._settled.wait()
        self._left[currency] -= worst_case.amount
        self._in_flight[currency] += 1

    def settle(self, reserved: Money | None, result: Metered | None) -> None:
        """With no result, the request was never sent."""
        if reserved is None or (currency := reserved.currency) not in self._limits:
            return
        costs = [result.estimated or reserved, result.billed] if result else []
        spent = max((c.amount for c in costs if c and c.currency == currency), default=0)
        self._left[currency] += reserved.amount - spent
        self._in_flight[currency] -= 1
        self._settled.set()
