"""An amount of one currency. Currencies are never added together or converted."""

from decimal import Decimal
from typing import Annotated

from pydantic import StringConstraints

from sqbench_pipeline.frozen import Frozen

Currency = Annotated[str, StringConstraints(pattern=r"^[A-Za-z]{3}$", to_upper=True)]


class Money(Frozen):
    amount: Decimal
    currency: Currency

    def __str__(self) -> str:
        return f"{plain(self.amount)} {self.currency}"


def plain(amount: Decimal) -> str:
    """Every digit of an amount, with no exponent and no trailing zeros."""
    digits = f"{amount:f}"
    return digits.rstrip("0").rstrip(".") if "." in digits else digits
