"""How two JSON values differ. Types count: null is not 0, true is not 1 and "007" is not 7."""

import json
import re
from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from typing import Any

from sqbench_pipeline.criteria.outcomes import BadDelivery, excerpt
from sqbench_pipeline.criteria.pairing import unpaired

_ENCODER = json.JSONEncoder(ensure_ascii=False, default=str)


@dataclass(frozen=True, slots=True)
class Comparison:
    """`unordered` is true of every list, or names the keys whose lists have no order."""

    unordered: bool | tuple[str, ...] = False
    extra_keys: bool = False
    tolerance: Decimal = Decimal(0)

    def faults(self, wanted: Any, given: Any, at: str = "$") -> list[str]:
        return list(islice(self._differences(wanted, given, at), 4))

    def same(self, wanted: Any, given: Any, at: str = "$") -> bool:
        return next(self._differences(wanted, given, at), None) is None

    def _differences(self, wanted: Any, given: Any, at: str) -> Iterator[str]:
        if isinstance(wanted, dict) and isinstance(given, dict):
            for key, value in wanted.items():
                if key in given:
                    yield from self._differences(value, given[key], f"{at}.{key}")
                else:
                    yield f"{at}.{key} is missing"
            if not self.extra_keys:
                yield from (
                    f"{at}.{excerpt(k, 60)} is not asked for" for k in given if k not in wanted
                )
        elif isinstance(wanted, list) and isinstance(given, list):
            yield from self._list_differences(wanted, given, at)
        elif not self._same_scalar(wanted, given):
            yield f"{at}: expected {shown(wanted, 80)}, got {shown(given, 80)}"

    def _list_differences(self, wanted: list[Any], given: list[Any], at: str) -> Iterator[str]:
        if len(wanted) != len(given):
            yield f"{at}: expected {len(wanted)} items, got {len(given)}"
        elif not self._has_no_order(at):
            for index, pair in enumerate(zip(wanted, given, strict=True)):
                yield from self._differences(*pair, f"{at}[{index}]")
        elif Counter(map(canonical, wanted)) != Counter(map(canonical, given)):
            missing, extra = unpaired(wanted, given, lambda w, g: self.same(w, g, f"{at}[]"))
            for lacked, instead in zip(missing, extra, strict=True):
                yield f"{at} lacks {shown(lacked, 80)} and holds {shown(instead, 80)}"

    def _has_no_order(self, at: str) -> bool:
        if isinstance(self.unordered, bool):
            return self.unordered
        return at.endswith(tuple(f".{key}" for key in self.unordered))

    def _same_scalar(self, wanted: Any, given: Any) -> bool:
        if not (is_number(wanted) and is_number(given)):
            return type(wanted) is type(given) and wanted == given
        if wanted == given or not self.tolerance:
            return bool(wanted == given)
        return abs(Fraction(str(wanted)) - Fraction(str(given))) <= Fraction(self.tolerance)


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def canonical(value: Any) -> Hashable:
    """Equal exactly when the JSON values are."""
    if isinstance(value, dict):
        return frozenset((key, canonical(item)) for key, item in value.items())
    if isinstance(value, list):
        return ("list", *map(canonical, value))
    return ("bool", value) if isinstance(value, bool) else value


def shown(value: Any, limit: int = 500) -> str:
    """The start of a value as JSON, at a cost that does not grow with the value."""
    if not isinstance(value, dict | list):
        return excerpt(_ENCODER.encode(value), limit)
    text = ""
    for piece in _ENCODER.iterencode(value):
        text += piece
        if len(text) > limit:
            return excerpt(text[: limit - 1] + "…", limit)
    return excerpt(text, limit)


def steps_of(path: str) -> list[str]:
    """`orders[0].status`, `$.orders.0.status` or the JSON Pointer `/orders/0/status`."""
    if path.startswith("/"):
        return [step.replace("~1", "/").replace("~0", "~") for step in path[1:].split("/")]
    return re.findall(r"[^.\[\]]+", path.removeprefix("$"))


def at_path(value: Any, path: str) -> Any:
    for step in steps_of(path):
        if isinstance(value, dict) and step in value:
            value = value[step]
        elif isinstance(value, list) and step.isdecimal() and int(step) < len(value):
            value = value[int(step)]
        else:
            raise BadDelivery(f"{path} is missing: no {step!r} in {shown(value, 120)}")
    return value
