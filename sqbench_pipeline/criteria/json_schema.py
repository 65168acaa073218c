"""`json_schema`: the answer's JSON is valid under a schema."""

import json
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any, Literal, Self

import jsonschema
import referencing
import regex
from pydantic import AliasChoices, Field, model_validator
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT202012

from sqbench_pipeline.criteria.base import Outcome
from sqbench_pipeline.criteria.comparison import canonical, is_number, shown
from sqbench_pipeline.criteria.json_text import defined_json
from sqbench_pipeline.criteria.json_value import Data
from sqbench_pipeline.criteria.outcomes import Undecidable, excerpt, verdict
from sqbench_pipeline.criteria.reading import TextCriterion, with_file

PATTERN_TIMEOUT_S = 2

_Errors = Iterator[jsonschema.ValidationError]


class JsonSchema(TextCriterion):
    type: Literal["json_schema"]
    expected: Data = Field(validation_alias=AliasChoices("schema", "expected"))

    @classmethod
    def embed(cls, spec: dict[str, Any], folder: Path) -> dict[str, Any]:
        from sqbench_pipeline.files.documents import read_document

        return with_file(spec, folder, "schema_file", read_document)

    @property
    def _validator(self) -> Any:
        text = self.expected if isinstance(self.expected, str) else json.dumps(self.expected)
        return _validator_of(text)

    @model_validator(mode="after")
    def _is_a_schema(self) -> Self:
        try:
            self._validator.is_valid({})
        except RecursionError:
            raise ValueError("the schema refers to itself without end") from None
        return self

    def grade_text(self, text: str) -> Outcome:
        schema = self._validator.schema
        like = [] if schema.get("type") == "array" else schema.get("properties", {})
        value = self.json_of(text, like=like)
        errors = islice(self._validator.iter_errors(value), 4)
        faults = [f"{error.json_path}: {excerpt(error.message, 150)}" for error in errors]
        return verdict(faults, "is valid under the schema", shown(value))


@lru_cache(maxsize=256)
def _validator_of(text: str) -> Any:
    schema = defined_json(text)
    if not isinstance(schema, dict) or not isinstance(schema.get("$schema", ""), str):
        raise ValueError("the schema must be a JSON Schema object")
    draft = jsonschema.validators.validator_for(schema, jsonschema.Draft202012Validator)
    try:
        draft.check_schema(schema)
    except jsonschema.SchemaError as error:
        raise ValueError(f"the schema is invalid at {error.json_path}: {error.message}") from None
    if schema and not any(key in draft.VALIDATORS for key in schema):
        raise ValueError("the schema has no keyword such as `type`, so anything would pass")
    resource = referencing.Resource.from_contents(schema, DRAFT202012)
    _check_references(resource, referencing.Registry().resolver_with_root(resource))
    own = {"pattern": _pattern, "uniqueItems": _unique_items, "multipleOf": _multiple_of}
    # With `$schema` left in, a reference to the root would go back to the stock keywords.
    return jsonschema.validators.extend(draft, own)(  # type: ignore[no-untyped-call]
        {key: value for key, value in schema.items() if key != "$schema"},
        registry=referencing.Registry(),
        format_checker=draft.FORMAT_CHECKER,
    )


def _check_references(resource: referencing.Resource[Any], resolver: Any) -> None:
    for keyword in ("$ref", "$dynamicRef"):
        if isinstance(resource.contents, dict) and keyword in resource.contents:
            target = resource.contents[keyword]
            try:
                resolver.lookup(target)
            except Unresolvable:
                raise ValueError(
                    f"{keyword} {target!r} is not in the schema, and nothing is fetched; "
                    "copy it under `$defs`"
                ) from None
    for part in resource.subresources():
        _check_references(part, resolver.in_subresource(part))


def _pattern(_validator: Any, pattern: str, value: Any, _schema: Any) -> _Errors:
    """The stock keyword has no time limit."""
    try:
        if isinstance(value, str) and not regex.search(pattern, value, timeout=PATTERN_TIMEOUT_S):
            yield jsonschema.ValidationError(f"{shown(value, 60)} does not match {pattern!r}")
    except TimeoutError:
        raise Undecidable(f"the pattern {pattern!r} ran for over {PATTERN_TIMEOUT_S} s") from None


def _unique_items(_validator: Any, unique: bool, value: Any, _schema: Any) -> _Errors:
    """The stock keyword compares every pair of objects."""
    if unique and isinstance(value, list) and len(set(map(canonical, value))) < len(value):
        yield jsonschema.ValidationError("holds the same item twice")


def _multiple_of(_validator: Any, step: float, value: Any, _schema: Any) -> _Errors:
    """The stock keyword divides floats, so 19.99 is no multiple of 0.01."""
    if is_number(value) and Fraction(str(value)) % Fraction(str(step)):
        yield jsonschema.ValidationError(f"{shown(value, 60)} is not a multiple of {step}")
