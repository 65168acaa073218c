"""A task's time limit, which stands still while we wait on the provider's limits."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic


class Clock:
    def __init__(self, limit_s: float) -> None:
        self._limit_s = limit_s
        self._started = monotonic()
        self.waited_s = 0.0

    @property
    def used_s(self) -> float:
        return monotonic() - self._started - self.waited_s

    @property
    def remaining_s(self) -> float:
        return self._limit_s - self.used_s

    @contextmanager
    def stopped(self) -> Iterator[None]:
        since = monotonic()
        try:
            yield
        finally:
            self.waited_s += monotonic() - since
