"""A cap on what a batch may spend, in each currency apart."""

import asyncio
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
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


@dataclass(slots=True)
class Account:
    """One currency. `allowance` is what this process may reserve without asking any other."""

    limit: Decimal
    elsewhere: Decimal
    allowance: Decimal
    spent: Decimal = Decimal(0)
    reserved: Decimal = Decimal(0)
    charges: Decimal = Decimal(0)
    in_flight: int = 0
    sharers: int = 1
    waiting: list[Decimal] = field(default_factory=list)

    @property
    def unspent(self) -> Decimal:
        """The most that there can be left once the requests in flight have ended."""
        return self.limit - self.elsewhere - self.charges - self.spent

    @property
    def room(self) -> Decimal:
        return self.unspent - self.reserved

    def hand_over_charges(self) -> Decimal:
        charges, self.charges = self.charges, Decimal(0)
        return charges


class Budget:
    """A request reserves its worst case first, and keeps that while its cost is unknown."""

    def __init__(self, limits: Mapping[str, Decimal], committed: Mapping[str, Decimal]) -> None:
        self.accounts = {}
        for currency, limit in limits.items():
            before = committed.get(currency, Decimal(0))
            self.accounts[currency] = Account(limit, before, limit - before)
        self._changed = asyncio.Event()

    def has_room(self, amount: Decimal, currency: str) -> bool:
        account = self.accounts.get(currency)
        return account is None or amount * account.sharers <= account.room

    def charge(self, spent: Money) -> None:
        """For earlier spend that has only now been given a price."""
        if account := self.accounts.get(spent.currency):
            account.charges += spent.amount
            account.allowance -= spent.amount

    async def reserve(self, worst_case: Money | None) -> None:
        """Wait for room while requests in flight, here or elsewhere, may still give some back."""
        if worst_case is None or not (account := self.accounts.get(worst_case.currency)):
            return
        amount, currency = worst_case.amount, worst_case.currency
        while amount > account.allowance:
            if amount > account.unspent and not account.in_flight:
                limit = Money(amount=account.limit, currency=currency)
                left = Money(amount=max(Decimal(0), account.unspent), currency=currency)
                raise BudgetReached(
                    f"the budget of {limit} has {left} left, and the next request could cost "
                    f"{worst_case}. Raise --budget to go on"
                )
            account.waiting.append(amount)
            self._changed.clear()
            try:
                await self._changed.wait()
            finally:
                account.waiting.remove(amount)
        account.allowance -= amount
        account.reserved += amount
        account.in_flight += 1

    def settle(self, reserved: Money | None, result: Metered | None) -> None:
        """With no result, the request was never sent."""
        if reserved is None or not (account := self.accounts.get(currency := reserved.currency)):
            return
        costs = [result.estimated or reserved, result.billed] if result else []
        spent = max((c.amount for c in costs if c and c.currency == currency), default=0)
        account.allowance += reserved.amount - spent
        account.reserved -= reserved.amount
        account.in_flight -= 1
        account.spent += spent
        self.wake()

    def wake(self) -> None:
        self._changed.set()
