"""What every criterion is given and what it returns."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any, ClassVar

from pydantic import Field, JsonValue

from sqbench_pipeline.frozen import Frozen
from sqbench_pipeline.trace import ToolAttempt


@dataclass(frozen=True, slots=True)
class Delivery:
    """What one turn handed in.

    `answer` is the final reply without its reasoning. `files` is the whole workspace as the turn
    left it and `inputs` is how it began. `tool_attempts` is None if nobody saw them.
    """

    answer: str
    files: Mapping[str, bytes]
    inputs: Mapping[str, bytes]
    tool_attempts: tuple[ToolAttempt, ...] | None
    state: JsonValue


@dataclass(frozen=True, slots=True)
class Outcome:
    """A score from 0 to 1, or None while it is pending. `evidence` is what was compared."""

    score: Fraction | None
    reason: str
    evidence: str | None = None


class Criterion(Frozen):
    """A kind adds its own fields, narrows `type` to a Literal with no default, and grades."""

    needs_sandbox: ClassVar[bool] = False

    type: str
    name: str | None = None
    weight: Decimal = Field(default=Decimal(1), gt=0)
    required: bool = False

    @classmethod
    def embed(cls, spec: dict[str, Any], folder: Path) -> dict[str, Any]:
        """The definition with the files that it names read in, so that they enter its hash."""
        return spec

    def grade(self, delivery: Delivery) -> Outcome:
        raise NotImplementedError
