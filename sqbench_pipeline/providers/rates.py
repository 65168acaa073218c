"""The user's own limits on requests and tokens a minute."""

from collections import deque
from dataclasses import dataclass

MINUTE_S = 60


@dataclass(slots=True)
class Charge:
    sent_at: float
    tokens: int


class Rates:
    """Requests are spaced evenly, because providers enforce a minute's limit by the second."""

    def __init__(self, rpm: float | None, tpm: int | None) -> None:
        self._gap_s = MINUTE_S / rpm if rpm else 0
        self._tpm = tpm
        self._next_at = 0.0
        self._charges: deque[Charge] = deque()
        self._tokens = 0

    def wait_s(self, now: float, tokens: int) -> float:
        """How long until it is worth asking again. A request above the whole limit goes alone."""
        while self._charges and self._charges[0].sent_at + MINUTE_S <= now:
            self._tokens -= self._charges.popleft().tokens
        if self._tpm and self._tokens and self._tokens + tokens > self._tpm:
            return self._charges[0].sent_at + MINUTE_S - now
        return self._next_at - now

    def charge(self, now: float, tokens: int) -> Charge:
        self._next_at = now + self._gap_s
        charge = Charge(now, tokens)
        if self._tpm:
            self._charges.append(charge)
            self._tokens += tokens
        return charge

    def correct(self, charge: Charge, tokens: int) -> None:
        """Replace a guess with the count that the provider gave."""
        if self._charges and charge.sent_at >= self._charges[0].sent_at:
            self._tokens += tokens - charge.tokens
            charge.tokens = tokens
