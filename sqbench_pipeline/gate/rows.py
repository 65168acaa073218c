"""One row of a report: a case, or a turn of a case.

These are slotted dataclasses that pydantic fills, since a report may hold 220,000 of them.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Context, Decimal
from typing import Annotated, Any

from pydantic import AfterValidator, ConfigDict, Field, StrictBool, StrictStr, with_config

# Wide enough that no sum of accepted amounts is ever rounded.
EXACT = Context(prec=2500)

_DECIMAL = re.compile(r"(\d{1,100}(\.\d{0,100})?|\.\d{1,100})([eE][+-]?\d{1,3})?", re.ASCII)
_PLACEHOLDER = ("budget:", "not_run:")
_OPEN = ConfigDict(extra="ignore")


def _decimal_text(text: str) -> str:
    if not _DECIMAL.fullmatch(text):
        raise ValueError('should be an amount of zero or more as a decimal string, such as "0.05"')
    return text


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("should not be blank")
    return text


DecimalText = Annotated[StrictStr, AfterValidator(_decimal_text)]
Name = Annotated[StrictStr, AfterValidator(_not_blank)]
CurrencyCode = Annotated[StrictStr, Field(pattern=r"^[A-Z]{3}$")]
Count = Annotated[int, Field(strict=True, ge=0)]
Quantity = Annotated[float, Field(strict=True, ge=0, allow_inf_nan=False)]
Rate = Annotated[float, Field(strict=True, ge=0, le=1, allow_inf_nan=False)]


@with_config(_OPEN)
@dataclass(frozen=True, slots=True)
class Billing:
    currency: CurrencyCode
    estimated_amount: DecimalText | None
    complete: StrictBool


@with_config(_OPEN)
@dataclass(frozen=True, slots=True)
class ToolResult:
    name: StrictStr


@with_config(_OPEN)
@dataclass(frozen=True, slots=True)
class Row:
    case_id: Name
    passed: StrictBool
    completed: StrictBool
    failed_checks: tuple[StrictStr, ...]
    duration_ms: Quantity | None
    total_tokens: Count
    tool_calls: tuple[StrictStr, ...]
    cost_complete: StrictBool | None = None  # only our scripted rows may leave it out
    error: StrictStr | None = None
    cost: Quantity | None = None
    billing: Billing | None = None
    tool_attempts: tuple[StrictStr, ...] | None = None
    tool_results: tuple[ToolResult, ...] | None = None
    turn_results: tuple["Row", ...] | None = None
    turn_traces: tuple[StrictStr, ...] | None = None
    # Ours. Another tool may use these names for something else, so only our reports type them.
    pending: Any = False
    usage_complete: Any = True
    unmetered: Any = None

    @property
    def turns(self) -> tuple["Row", ...]:
        return self.turn_results or ()

    @property
    def placeholder(self) -> bool:
        """It stands for work that never ran, and adds no time, tokens or cost."""
        failed = self.failed_checks
        return bool(failed) and any(check.startswith(_PLACEHOLDER) for check in failed)

    @property
    def real_pass(self) -> bool:
        if not (self.passed and self.completed) or self.error or self.failed_checks:
            return False
        turns = self.turn_results
        return self.pending is not True and (not turns or all(turn.real_pass for turn in turns))

    @property
    def amount(self) -> tuple[str, Decimal] | None:
        """The currency and amount that the row itself states, complete or not."""
        if self.billing is not None:
            text = self.billing.estimated_amount
            return None if text is None else (self.billing.currency, Decimal(text))
        return None if self.cost is None else ("CNY", Decimal(repr(self.cost)))

    @property
    def priced(self) -> bool:
        """Its amount is stated, and is all that it cost."""
        if self.billing is not None:
            return self.billing.complete and self.billing.estimated_amount is not None
        return bool(self.cost_complete) and self.cost is not None

    def descendants(self) -> Iterator["Row"]:
        """Its turns at every depth, in report order."""
        for turn in self.turns:
            yield turn
            yield from turn.descendants()
