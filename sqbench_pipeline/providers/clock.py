"""A task's time limit, which stands still while we wait on the provider's limits."""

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

    def stopped(self) -> "_Stop":
        return _Stop(self)


class _Stop:
    """Several times as quick as `contextmanager`, and every request makes two."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock

    def __enter__(self) -> None:
        self._since = monotonic()

    def __exit__(self, *_: object) -> None:
        self._clock.waited_s += monotonic() - self._since
