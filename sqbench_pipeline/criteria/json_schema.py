"""`json_schema`: the answer's JSON is valid under a schema."""

import json
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any, Literal, Self

import jsonschema
import referencing
from pydantic import AliasChoices, Field, model_validator
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT202012

from sqbench_pipeline.criteria.base import Outcome
from sqbench_pipeline.criteria.comparison import shown
from sqbench_pipeline.criteria.json_text import defined_json
from sqbench_pipeline.criteria.json_value import Data
from sqbench_pipeline.criteria.outcomes import Undecidable, excerpt, verdict
from sqbench_pipeline.criteria.reading import TextCriterion, with_file
from sqbench_pipeline.criteria.schemas import in_time, validator_of
from sqbench_pipeline.sandbox.workers import Stopped


class JsonSchema(TextCriterion):
    type: Literal["json_schema"]
    expected: Data = Field(validation_alias=AliasChoices("schema", "expected"))

    @classmethod
    def embed(cls, spec: dict[str, Any], folder: Path) -> dict[str, Any]:
        from sqbench_pipeline.files.documents import read_document

        return with_file(spec, folder, "schema_file", read_document)

    @property
    def _text(self) -> str:
        return self.expected if isinstance(self.expected, str) else json.dumps(self.expected)

    @model_validator(mode="after")
    def _is_a_schema(self) -> Self:
        try:
            _validator_of(self._text).is_valid({})
        except RecursionError:
            raise ValueError("the schema refers to itself without end") from None
        return self

    def grade_text(self, text: str) -> Outcome:
        schema = _validator_of(self._text).schema
        like = [] if schema.get("type") == "array" else schema.get("properties", {})
        value = self.json_of(text, like=like)
        try:
            faults = in_time(_faults, self._text, value)
        except Stopped as stopped:
            raise Undecidable(f"checking it {stopped}; simplify the schema's patterns") from None
        return verdict(faults, "is valid under the schema", shown(value))


def _faults(schema_text: str, value: Any) -> list[str]:
    errors = islice(_validator_of(schema_text).iter_errors(value), 4)
    return [f"{excerpt(error.json_path, 150)}: {excerpt(error.message, 150)}" for error in errors]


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
    return validator_of(schema, draft, formats=True)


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
