"""The queue in which requests wait, in order, for the provider's limits and the user's."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from time import monotonic

from sqbench_pipeline.providers.config import ModelConfig
from sqbench_pipeline.providers.faults import Fault
from sqbench_pipeline.providers.rates import Charge, Rates
from sqbench_pipeline.providers.waits import FIRST_WAIT_S, LONGEST_HINT_S
from sqbench_pipeline.providers.window import Window


@dataclass(slots=True)
class Ticket:
    number: int
    charge: Charge


class Admission:
    def __init__(self, config: ModelConfig) -> None:
        self._window = Window(config.concurrency)
        self._rates = Rates(config.rpm, config.tpm)
        self._patience_s = config.throttle_wait_s
        self._queue = asyncio.Lock()
        self._changed = asyncio.Event()
        self._waiting = self._answers_since_arrival = 0
        self._held_until = 0.0
        self._throttled_since: float | None = None

    @property
    def shut_out(self) -> bool:
        """Whether the provider has done nothing but throttle us for as long as we will wait."""
        since = self._throttled_since
        return (
            since is not None
            and self._window.in_flight == 0
            and monotonic() - since > self._patience_s
        )

    async def enter(self, tokens: int) -> Ticket:
        self._waiting += 1
        self._answers_since_arrival = 0
        try:
            return await self._take_turn(tokens)
        finally:
            self._waiting -= 1

    async def _take_turn(self, tokens: int) -> Ticket:
        async with self._queue:
            while True:
                now = monotonic()
                wait_s = max(self._held_until - now, self._rates.wait_s(now, tokens))
                if wait_s <= 0 and self._window.in_flight < self._window.size:
                    return Ticket(self._window.enter(), self._rates.charge(now, tokens))
                self._changed.clear()
                with suppress(TimeoutError):
                    async with asyncio.timeout(wait_s if wait_s > 0 else None):
                        await self._changed.wait()

    def leave(self, ticket: Ticket, tokens: int | None, fault: Fault | None) -> None:
        self._window.leave()
        self._changed.set()
        if tokens is not None:
            self._rates.correct(ticket.charge, tokens)
        if fault is None:
            self._throttled_since = None
            self._answers_since_arrival += 1
            if self._waiting:
                draining = self._answers_since_arrival > self._window.size
                self._window.answered(self._waiting if draining else None)
        elif fault.meaning == "throttled":
            now = monotonic()
            self._throttled_since = self._throttled_since or now
            everyone = self._window.refused(ticket.number) or fault.account_wide
            wait_s = FIRST_WAIT_S if fault.wait_s is None else fault.wait_s
            if everyone and wait_s <= LONGEST_HINT_S and not self.shut_out:
                self._held_until = max(self._held_until, now + wait_s)
