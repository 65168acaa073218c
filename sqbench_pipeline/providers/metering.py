"""What one HTTP attempt used and cost, and where that is recorded."""

from dataclasses import dataclass
from typing import Literal, Protocol

from sqbench_pipeline.money import Money


@dataclass(frozen=True, slots=True)
class Usage:
    """Tokens in one convention: cache counts lie inside the input, reasoning inside the output."""

    input_tokens: int
    output_tokens: int
    cached_input_tokens: int = 0
    cache_write_tokens: int = 0
    reasoning_tokens: int | None = None

    @property
    def total_tokens(self) -> int:
        return self.input_tokens + self.output_tokens


RequestOutcome = Literal["answered", "http_error", "unreachable", "timeout", "broken"]


@dataclass(frozen=True, slots=True)
class Metered:
    """How a request ended. None is unknown. `billed` is only what the provider says it charged."""

    outcome: RequestOutcome
    duration_ms: float | None
    usage: Usage | None
    estimated: Money | None
    billed: Money | None = None
    http_status: int | None = None
    error: str | None = None
    served_model: str | None = None
    response_id: str | None = None


class StopSending(Exception):
    """No further request may go out: the budget is reached, or the model is paused."""


class Meter(Protocol):
    async def opened(self, worst_case: Money | None) -> str:
        """Record a request durably before it is sent, and give its ID. May raise StopSending."""

    def closed(self, request_id: str, result: Metered) -> None:
        """Record how it ended. A request that is never closed stays unknown spend."""
