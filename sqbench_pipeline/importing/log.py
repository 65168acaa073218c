"""What every reader makes of its harness's file."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, JsonValue

from sqbench_pipeline.criteria.recorded import SCORES, number_of
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.money import Money
from sqbench_pipeline.runs.elsewhere import Work
from sqbench_pipeline.trace import Status, Trace, Turn

MAX_ROUNDS = 1_000
MAX_PLANNED_TASKS = 1_000_000
REASON_CHARACTERS = 2_000

Tokens = Annotated[int, Field(ge=0, le=10**12)]
Amount = Annotated[float, Field(ge=0, le=10**12)]
Round = Annotated[int, Field(ge=0, le=MAX_ROUNDS)]


class Theirs(BaseModel):
    """A part of another harness's file. A field that is not named here is never stored."""

    model_config = ConfigDict(frozen=True, extra="ignore", defer_build=True)


class Case(NamedTuple):
    """What a dataset asks, whichever model was asked."""

    prompt: str
    expected: str | None = None


class Score(NamedTuple):
    value: JsonValue
    reason: str | None = None


@dataclass
class Entrant:
    """One model's trials by round, from 1, and task. `config` tells it from other models."""

    config: dict[str, JsonValue]
    params: dict[str, JsonValue] = field(default_factory=dict)
    rounds: dict[int, dict[str, Work]] = field(default_factory=dict)


@dataclass
class Log:
    """`cases` has every planned task, with None where the file does not say what it asks.

    `scorers` begins with the harness's main one. `secrets` are the keys in its configuration.
    """

    harness: str
    task_set: str
    cases: dict[str, Case | None]
    entrants: dict[str, Entrant]
    scorers: list[str]
    secrets: set[str] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)


def scored_trace(
    turn: Turn,
    scores: Mapping[str, Score],
    *,
    error: str | None = None,
    stopped: Status | None = None,
    duration_ms: float | None = None,
) -> Trace:
    """An error fails the trial. A limit does too, unless the harness still gave it credit."""
    if stopped and any(number_of(score.value) for score in scores.values()):
        stopped = None
    recorded = {
        name: {"value": value} | ({"reason": reason[:REASON_CHARACTERS]} if reason else {})
        for name, (value, reason) in scores.items()
    }
    update = {
        "status": "error" if error else stopped or "completed",
        "state": {SCORES: recorded},
        "duration_ms": duration_ms,
    }
    return Trace(turns=(turn.model_copy(update=update),), error=error)


def dollars(estimate: float | None) -> Money | None:
    """A harness's own estimate. They write 0 for a model whose price they do not know."""
    return Money(amount=Decimal(f"{estimate:.12f}"), currency="USD") if estimate else None


@contextmanager
def at(file: Path, place: str) -> Iterator[None]:
    """Say where in the file a fault in a conversation is."""
    try:
        yield
    except InputError as error:
        where = ", ".join(filter(None, (place, error.place)))
        raise InputError(error.cause, file=file, place=where) from None
