"""Checking an answer or a tool's arguments against a JSON Schema, within a limit of time."""

import json
import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any, TypeVar

import jsonschema
import referencing
from referencing.exceptions import Unresolvable

from sqbench_pipeline.criteria.comparison import canonical, is_number, shown
from sqbench_pipeline.sandbox.workers import PARSERS

T = TypeVar("T")

TIMEOUT_S = 3
MAX_TIMEOUT_S = 60
_CHARACTERS_PER_S = 50_000
# A pattern can backtrack without end, and a reference can double the work at each level.
_RISKY_KEYWORD = re.compile(r'"(?:pattern|patternProperties|\$\w*[rR]ef)"\s*:')

_Errors = Iterator[jsonschema.ValidationError]


def may_run_away(schema_text: str) -> bool:
    return _RISKY_KEYWORD.search(schema_text) is not None


def in_time(check: Callable[[str, Any], T], schema_text: str, value: Any) -> T:
    """`check(schema_text, value)`, or Stopped. The library has no time limit of its own."""
    if not may_run_away(schema_text):
        return check(schema_text, value)
    timeout_s = min(TIMEOUT_S + len(json.dumps(value)) // _CHARACTERS_PER_S, MAX_TIMEOUT_S)
    return PARSERS.call(check, schema_text, value, timeout_s=timeout_s)


def argument_fault(schema_text: str, arguments: Any) -> str | None:
    """The fault to tell a model of. Raises LookupError with a reference that leads nowhere."""
    try:
        error = jsonschema.exceptions.best_match(_for_tool(schema_text).iter_errors(arguments))
    except Unresolvable as missing:
        raise LookupError(missing.ref) from None
    return f"{error.json_path}: {error.message}" if error else None


@lru_cache(maxsize=256)
def _for_tool(schema_text: str) -> Any:
    return validator_of(json.loads(schema_text), jsonschema.Draft202012Validator, formats=False)


def validator_of(schema: dict[str, Any], draft: Any, *, formats: bool) -> Any:
    # With `$schema` left in, a reference to the root would go back to the stock keywords.
    return _extended(draft)(
        {key: value for key, value in schema.items() if key != "$schema"},
        registry=referencing.Registry(),  # An empty one never fetches a remote $ref.
        format_checker=draft.FORMAT_CHECKER if formats else None,
    )


@cache
def _extended(draft: Any) -> Any:
    own = {"uniqueItems": _unique_items, "multipleOf": _multiple_of}
    return jsonschema.validators.extend(draft, own)  # type: ignore[no-untyped-call]


def _unique_items(_validator: Any, unique: bool, value: Any, _schema: Any) -> _Errors:
    """The stock keyword compares every pair of objects."""
    if unique and isinstance(value, list) and len(set(map(canonical, value))) < len(value):
        yield jsonschema.ValidationError("holds the same item twice")


def _multiple_of(_validator: Any, step: float, value: Any, _schema: Any) -> _Errors:
    """The stock keyword divides floats, so 19.99 is no multiple of 0.01."""
    if is_number(value) and Fraction(str(value)) % Fraction(str(step)):
        yield jsonschema.ValidationError(f"{shown(value, 60)} is not a multiple of {step}")
