"""Pair expected items with delivered ones when order does not count."""

from collections import deque
from collections.abc import Callable, Sequence
from typing import TypeVar

W = TypeVar("W")
G = TypeVar("G")


def unpaired(
    wanted: Sequence[W], given: Sequence[G], fits: Callable[[W, G], bool]
) -> tuple[list[W], list[G]]:
    """What is left on each side of a largest pairing.

    Taking the first fit is not enough: a loose item may take the only match of a strict one.
    """
    owners: dict[int, int] = {}
    free = dict.fromkeys(range(len(given)))

    def place(start: int) -> bool:
        came_from: dict[int, int | None] = {}
        queue: deque[tuple[int, int | None]] = deque([(start, None)])
        while queue:
            item, held = queue.popleft()
            slot = next((index for index in free if fits(wanted[item], given[index])), None)
            if slot is not None:
                del free[slot]
                while held is not None:
                    owners[slot], slot, held = owners[held], held, came_from[held]
                owners[slot] = start
                return True
            for index, owner in owners.items():
                if index not in came_from and fits(wanted[item], given[index]):
                    came_from[index] = held
                    queue.append((owner, index))
        return False

    missing = [item for index, item in enumerate(wanted) if not place(index)]
    return missing, [given[index] for index in free]
