"""`json`: the answer's JSON equals the expected value."""

from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, JsonValue, model_validator

from sqbench_pipeline.criteria.base import Outcome
from sqbench_pipeline.criteria.comparison import Comparison, at_path, shown, steps_of
from sqbench_pipeline.criteria.json_text import defined_json
from sqbench_pipeline.criteria.outcomes import verdict
from sqbench_pipeline.criteria.reading import Automatic, TextCriterion
from sqbench_pipeline.criteria.spelling import as_written


def _from_yaml(value: Any) -> Any:
    """YAML has dates, and keys that are not text. JSON has neither."""
    if isinstance(value, dict):
        return {as_written(key): _from_yaml(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_from_yaml, value))
    return value.isoformat() if isinstance(value, date) else value


Data = Annotated[JsonValue, BeforeValidator(_from_yaml)]


class Compares(Automatic):
    """The fields and comparison that `json` and `state` share."""

    expected: Data
    path: str = ""
    unordered: bool | tuple[str, ...] = False
    extra_keys: bool = False
    tolerance: Decimal = Field(default=Decimal(0), ge=0, max_digits=100)

    @cached_property
    def wanted(self) -> Any:
        """Text is JSON text, as a table's cell holds it, unless a path picks out a value."""
        if isinstance(self.expected, str) and not self.path:
            return defined_json(self.expected)
        return self.expected

    @model_validator(mode="after")
    def _expects_json(self) -> Self:
        self.wanted  # noqa: B018
        return self

    def compare(self, whole: Any) -> Outcome:
        given = at_path(whole, self.path)
        comparison = Comparison(self.unordered, self.extra_keys, self.tolerance)
        faults = comparison.faults(self.wanted, given, ".".join(["$", *steps_of(self.path)]))
        return verdict(faults, "equals the expected value", shown(given))


class JsonEquals(Compares, TextCriterion):
    type: Literal["json"]

    def grade_text(self, text: str) -> Outcome:
        steps = steps_of(self.path)
        return self.compare(self.json_of(text, like={steps[0]: None} if steps else self.wanted))
