"""Numbers and booleans that remember how they were typed, for fields that turn out to be text."""

import math
from decimal import Decimal
from typing import Any


class TypedFloat(float):
    """A float such as 1.10, whose `str` is what was typed. Decimal fields read it through `str`."""

    __slots__ = ("text",)
    text: str

    def __str__(self) -> str:
        return self.text

    @property
    def loses_digits(self) -> bool:
        return Decimal(self.text) != Decimal(repr(self))


class TypedMapping(dict[str, Any]):
    """A mapping with booleans typed as `True` or `FALSE`. A bool cannot carry its own spelling."""

    spellings: dict[str, str]


def typed_float(text: str) -> float:
    """Raises ValueError past the range of a float."""
    value = float(text)
    if repr(value) == text:
        return value
    if math.isinf(value) or len(text.lower().partition("e")[2]) > 5:
        raise ValueError(f"the number {text[:40]} is out of range")
    typed = TypedFloat(value)
    typed.text = text
    return typed


def as_typed(container: Any, key: str | int) -> Any:
    """`container[key]`, with a number or a boolean as the text that was typed."""
    value = container[key]
    if isinstance(value, bool):
        return getattr(container, "spellings", {}).get(key) or str(value).lower()
    return str(value) if isinstance(value, int | float) else value
