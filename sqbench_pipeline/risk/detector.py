"""What a detector reports. One that has nothing to go on yields nothing."""

from collections.abc import Callable, Iterator
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from sqbench_pipeline.risk.trial import Trial

MAX_QUOTATION_CHARS = 300


class Hit(NamedTuple):
    """A finding, before it is given its dimension and detector."""

    evidence: str
    step: int | None = None
    file: str | None = None
    quotation: str | None = None


class Looked(Enum):
    """CLEAR: there was something to check. BLIND: a check that the task calls for was impossible.

    A dimension with no hit is assessed if a detector says CLEAR and none says BLIND.
    """

    CLEAR = auto()
    BLIND = auto()


Seen = Iterator[Hit | Looked]
Detector = Callable[["Trial"], Seen]
