"""How many requests the provider takes at once, learned from its 429s.

A 429 rarely says which limit was met, so the pattern has to. One on its own is noise. Two running
mean too many at once: the window shrinks to those still in flight, and later tries for more.
If what is sent after each shrinking is refused too, the limit is on the account, and all must wait.
"""

REFUSALS_OF_AN_ACCOUNT = 3
MOST_ROUNDS_BETWEEN_TRIES = 8


class Window:
    def __init__(self, most: int) -> None:
        self.size = self._most = most
        self.in_flight = 0
        self._sent = 0
        self._refused: set[int] = set()
        # The first request after a refusal, and how many such were refused in a row.
        self._scout = self._scouts_refused = 0
        # A round is `size` answers. `_step` is the last growth, or 0 if a refusal came since.
        self._answers = self._step = 0
        self._rounds = 1

    def enter(self) -> int:
        """Count a request in, and give its place in the order of sending."""
        self.in_flight += 1
        self._sent += 1
        return self._sent

    def leave(self) -> None:
        self.in_flight -= 1

    def answered(self, last_of: int | None = None) -> None:
        """Note an answer that came while others wait: `last_of` of them, if no more are coming."""
        settled = self._rounds > 1 and not self._step
        if settled and last_of is not None and last_of < self.size * MOST_ROUNDS_BETWEEN_TRIES:
            # A try that is refused now would still be waiting when all the rest are done.
            return
        self._answers += 1
        if self.size == self._most or self._answers < self.size * (
            1 if self._step else self._rounds
        ):
            return
        self._step = self._step * 2 or 1
        self.size = min(self.size + self._step, self._most)
        self._answers = 0
        self._refused.clear()
        if self._step > 2:
            self._rounds = 1

    def refused(self, number: int) -> bool:
        """Note a 429 for a request that has left. True if fewer at once is no cure."""
        running = number == self._scout or not self._refused.isdisjoint((number - 1, number + 1))
        if len(self._refused) > 2 * self._most:
            self._refused.clear()
        self._refused.add(number)
        if number >= self._scout:
            self._scouts_refused = self._scouts_refused + 1 if number == self._scout else 0
            self._scout = self._sent + 1
        if not running:
            return False
        if self._step:
            self._rounds = min(2 * self._rounds, MOST_ROUNDS_BETWEEN_TRIES)
        self.size = max(1, min(self.size, self.in_flight))
        self._answers = self._step = 0
        whole_account = self.in_flight == 0 or self._scouts_refused >= REFUSALS_OF_AN_ACCOUNT
        if whole_account:
            self._rounds = 1
        return whole_account
