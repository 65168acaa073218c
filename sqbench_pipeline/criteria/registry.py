"""Every kind of criterion by its `type`. A kind's module loads only when a task uses it."""

from functools import cache
from importlib import import_module
from typing import Annotated

from pydantic import BeforeValidator, SerializeAsAny

from sqbench_pipeline.criteria.base import Criterion

KINDS = {
    "exact": "exact.Exact",
    "number": "number.Number",
    "choice": "choice.Choice",
    "contains": "contains.Contains",
    "regex": "pattern.Pattern",
    "json": "json_value.JsonEquals",
    "json_schema": "json_schema.JsonSchema",
    "table": "table.Table",
    "citations": "citations.Citations",
    "document": "document.Document",
    "proposal": "proposal.Proposal",
    "clarification": "clarification.Clarification",
    "state": "state.State",
    "tests": "hidden_tests.HiddenTests",
    "python": "python_function.PythonFunction",
    "recorded": "recorded.Recorded",
    "judge": "judge.Judged",
    "review": "review.Reviewed",
}


@cache
def kind_of(name: str) -> type[Criterion]:
    module, _, attribute = KINDS[name].partition(".")
    kind: type[Criterion] = getattr(import_module(f"{__package__}.{module}"), attribute)
    return kind


def _as_its_kind(value: object) -> object:
    if not isinstance(value, dict):
        return value
    name = value.get("type")
    if not isinstance(name, str) or name not in KINDS:
        raise ValueError(f"unknown criterion type {name!r}; choose one of: {', '.join(KINDS)}")
    return kind_of(name).model_validate(value)


AnyCriterion = Annotated[SerializeAsAny[Criterion], BeforeValidator(_as_its_kind)]
