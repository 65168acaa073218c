"""Telling an outage, which fails no task, from a fault that is one task's own.

A trial that got no answer is held back. It is recorded as failed only once the endpoint is seen
to work after it. If the endpoint does not work, the model pauses and the task stays not run.
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from time import monotonic

from sqbench_pipeline.agent.contract import Attempted
from sqbench_pipeline.providers.metering import StopSending

SUSTAINED = 5


@dataclass(frozen=True, slots=True)
class Ended:
    """A trial that is over. `probe` asks the endpoint for a trivial reply on its account."""

    attempted: Attempted
    started_at: float
    ended_at: float
    record: Callable[[], None]
    probe: Callable[[], Awaitable[bool]]


class OutageWatch:
    """Its methods raise StopSending to pause the model."""

    def __init__(self) -> None:
        self._held: list[Ended] = []

    @property
    def in_doubt(self) -> bool:
        return len(self._held) >= SUSTAINED

    def add(self, trial: Ended) -> None:
        fault = trial.attempted.fault
        if fault == "account":
            raise StopSending(trial.attempted.trace.error)
        if fault is None:
            self._release(ended_before=trial.started_at)
        if fault in (None, "unfit"):
            trial.record()
        else:
            self._held.append(trial)

    async def resolve(self) -> None:
        """Settle the held trials by a probe."""
        if self._held:
            last, asked_at = self._held[-1], monotonic()
            if not await last.probe():
                raise StopSending(last.attempted.trace.error)
            self._release(ended_before=asked_at)

    def _release(self, ended_before: float) -> None:
        while self._held and self._held[0].ended_at <= ended_before:
            self._held.pop(0).record()
