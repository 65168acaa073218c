"""What a call to a model comes to, once its retries are over."""

from dataclasses import dataclass
from typing import Literal

from sqbench_pipeline.providers.metering import Usage
from sqbench_pipeline.trace import Message


@dataclass(frozen=True, slots=True)
class Reply:
    """The model answered, ran out of room, or was stopped by a filter or its own refusal."""

    message: Message
    finish: Literal["completed", "truncated", "blocked"]
    usage: Usage | None = None
    detail: str | None = None


FaultKind = Literal[
    "account",  # a rejected key or model name, or a spent quota: no task can succeed
    "rejected",  # this request was refused: a parameter's fault, or the task's
    "unfit",  # surely this task's own fault, such as too long a prompt or too deep a reply
    "unreachable",  # no connection, or throttled to the end
    "service",  # 5xx, or a reply that broke off or made no sense
    "timeout",
]


class NoAnswer(Exception):
    """The text is safe to store and show: it holds no key."""

    def __init__(self, kind: FaultKind, text: str) -> None:
        super().__init__(text)
        self.kind = kind
