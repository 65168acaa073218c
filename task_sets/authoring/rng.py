"""Seeded draws. Python promises a stable sequence for `random()` alone, so all rest on it."""

import datetime
import hashlib
import random
from collections.abc import Sequence
from decimal import Decimal
from typing import TypeVar

T = TypeVar("T")


class Rng:
    """Ranges include both ends. Nothing takes a set, whose order differs between runs."""

    def __init__(self, key: str) -> None:
        self._draw = random.Random(int.from_bytes(hashlib.sha256(key.encode()).digest())).random

    def integer(self, low: int, high: int, step: int = 1) -> int:
        if high < low:
            raise ValueError(f"no integer lies between {low} and {high}")
        return low + step * int(self._draw() * ((high - low) // step + 1))

    def amount(self, low: int | str, high: int | str, places: int = 2) -> Decimal:
        least, most = (int(Decimal(end).scaleb(places)) for end in (low, high))
        return Decimal(self.integer(least, most)).scaleb(-places)

    def chance(self, probability: float) -> bool:
        return self._draw() < probability

    def choice(self, items: Sequence[T]) -> T:
        return items[self.integer(0, len(items) - 1)]

    def sample(self, items: Sequence[T], count: int) -> list[T]:
        """Without repeats. A huge `range` costs no more than a small one."""
        moved: dict[int, int] = {}
        picked = []
        for index in range(count):
            other = self.integer(index, len(items) - 1)
            picked.append(items[moved.get(other, other)])
            moved[other] = moved.get(index, index)
        return picked

    def shuffled(self, items: Sequence[T]) -> list[T]:
        return self.sample(items, len(items))

    def date(self, first: datetime.date | str, last: datetime.date | str) -> datetime.date:
        start, end = (datetime.date.fromisoformat(str(day)).toordinal() for day in (first, last))
        return datetime.date.fromordinal(self.integer(start, end))
