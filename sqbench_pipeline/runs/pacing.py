"""Under a budget, starting only the trials that can be paid for to their end.

A trial that is cut off has cost money and is thrown away, so near the limit fewer run at once.
"""

import asyncio
from decimal import Decimal

from sqbench_pipeline.money import Money
from sqbench_pipeline.runs.budget import Budget


class Pacing:
    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._running = 0
        self._dearest: Decimal | None = None
        self._ended = asyncio.Event()

    async def begin(self, first_request: Money, most_requests: int) -> None:
        """Expect it to cost as much as the dearest so far. One trial may always run."""
        while self._running:
            expected = first_request.amount * most_requests
            if self._dearest is not None:
                expected = self._dearest + first_request.amount
            if self._budget.has_room(expected * (self._running + 1), first_request.currency):
                break
            self._ended.clear()
            await self._ended.wait()
        self._running += 1

    def end(self, spent: Decimal) -> None:
        self._running -= 1
        self._dearest = max(spent, self._dearest or spent)
        self._ended.set()
