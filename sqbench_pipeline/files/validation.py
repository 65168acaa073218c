"""Plain data as a model, or an error that names the file, field and cause."""

import copy
import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from os import PathLike
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.files.scalars import as_typed

M = TypeVar("M", bound=BaseModel)
Steps = list[str | int]

_SECRET = re.compile(r"key|secret|password|token(?!s)|auth|header|env|url|proxy", re.I)
_WANTED = {
    **dict.fromkeys(("model_type", "dict_type", "model_attributes_type"), "`name: value` fields"),
    **dict.fromkeys(("tuple_type", "list_type", "set_type", "frozen_set_type"), "a list"),
    **dict.fromkeys(("string_type", "bytes_type"), "text"),
    **dict.fromkeys(("int_type", "int_parsing", "int_from_float"), "a whole number"),
    **dict.fromkeys(("float_type", "float_parsing", "decimal_type", "decimal_parsing"), "a number"),
    **dict.fromkeys(("bool_type", "bool_parsing"), "true or false"),
}


def validated(
    model: type[M],
    data: object,
    *,
    file: str | PathLike[str] | None,
    place: str | None = None,
    exact_types: bool = False,
) -> M:
    """A number or boolean in a text field arrives as it was typed, unless `exact_types`."""
    while True:
        try:
            return model.model_validate(data)
        except ValidationError as error:
            faults = error.errors(include_url=False)
        retyped = None if exact_types else _with_text(data, faults)
        if retyped is None:
            raise InputError(_explain(model, data, faults), file=file, place=place)
        data = retyped


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """The end of a message: a suggestion, or nothing."""
    by_lower = {option.lower(): option for option in known}
    close = get_close_matches(name.lower()[:100], by_lower, n=1)
    return f"; did you mean {by_lower[close[0]]!r}?" if close else ""


def shown(value: object) -> str:
    """A value, short enough for a message."""
    if isinstance(value, dict):
        return "a mapping"
    if isinstance(value, list | tuple):
        return "a list" if value else "an empty list"
    if isinstance(value, str):
        return repr(value if len(value) <= 60 else f"{value[:57]}...")
    return "nothing" if value is None else str(as_typed([value], 0))[:60]


def _follow(data: Any, fault: ErrorDetails) -> tuple[Steps, Any]:
    """The steps of a fault's location that are in the data. The others name a union's member."""
    steps: Steps = []
    for step in fault["loc"]:
        in_list = isinstance(data, list | tuple) and isinstance(step, int) and step < len(data)
        if in_list or (isinstance(data, dict) and step in data):
            steps.append(step)
            data = data[step]
    return steps, data


def _with_text(data: Any, faults: list[ErrorDetails]) -> Any:
    """A copy with text wherever text was wanted and a number found, or None if nowhere."""
    root = [data]
    copied: set[int] = set()
    for fault in faults:
        steps, value = _follow(root[0], fault)
        if fault["type"] != "string_type" or not steps or not isinstance(value, int | float):
            continue
        node: Any = root
        for step in (0, *steps[:-1]):
            if id(child := node[step]) not in copied:
                node[step] = list(child) if isinstance(child, tuple) else copy.copy(child)
                copied.add(id(node[step]))
            node = node[step]
        node[steps[-1]] = as_typed(node, steps[-1])
    return root[0] if copied else None


def _explain(model: type[BaseModel], data: object, faults: list[ErrorDetails]) -> str:
    # A misspelt field also makes one go missing, and the misspelling is the cause. In a union,
    # the member that got furthest is the one that was meant.
    first = _follow(data, faults[0])[0]
    related = [f for f in faults if _follow(data, f)[0][: len(first)] == first]
    fault = max(related, key=lambda f: (f["type"] == "extra_forbidden", len(_follow(data, f)[0])))
    steps, _ = _follow(data, fault)
    if fault["type"] == "extra_forbidden":
        name = str(fault["loc"][-1])
        return _at(steps[:-1], unknown_field(name, _fields_beside(model, data, steps[:-1])))
    if fault["type"] == "missing":
        return _at([*steps, fault["loc"][-1]], "is missing")
    if fault["type"] in ("value_error", "assertion_error"):
        return _at(steps, fault["msg"].partition(", ")[2])
    wanted = _WANTED.get(fault["type"])
    cause = f"should be {wanted}" if wanted else re.sub(r"^\w+ (?=should)", "", fault["msg"])
    # Text where fields belong may be `api_key:sk-...` typed without its space.
    misplaced = isinstance(fault["input"], str) and wanted == _WANTED["dict_type"]
    if misplaced or any(_SECRET.search(str(step)) for step in steps[-2:]):
        return _at(steps, cause)
    unquoted = fault["type"] == "string_type" and isinstance(fault["input"], int | float)
    hint = "; put it in quotes" if unquoted else ""
    return _at(steps, f"{cause}, but is {shown(fault['input'])}{hint}")


def unknown_field(name: str, known: Iterable[str]) -> str:
    """Says nothing of the field's value, which may be a key."""
    name, *value = re.split("[:：=]", name, maxsplit=1)
    if value:
        return f"{shown(name)} needs a plain colon and a space before its value"
    known = list(known)
    choices = f"; the fields are: {', '.join(known)}" if known else ""
    return f"unknown field {shown(name)}{did_you_mean(name, known) or choices}"


def _at(steps: Steps, cause: str) -> str:
    path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps)
    return f"{path.removeprefix('.')}: {cause}" if path else cause


def _fields_beside(model: type[BaseModel], data: Any, steps: Steps) -> list[str]:
    """The field names of whichever models can stand at these steps."""
    models = [model]
    for step in steps:
        data = data[step]
        fields = [f for m in models for n, f in m.model_fields.items() if step in (n, f.alias)]
        if fields:
            models = [inner for field in fields for inner in _models_in(field.annotation)]
        if isinstance(data, dict):
            models = [kind for m in models for kind in _kinds(m, data.get("type"))] or models
    names = (field.alias or name for m in models for name, field in m.model_fields.items())
    return list(dict.fromkeys(names))


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if arguments := get_args(annotation):
        for argument in arguments:
            yield from _models_in(argument)
    elif isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation


def _kinds(model: type[BaseModel], name: object) -> Iterator[type[BaseModel]]:
    """The model or those of its subclasses whose `type` is this name."""
    if "type" in model.model_fields:
        if name in get_args(model.model_fields["type"].annotation):
            yield model
        for subclass in model.__subclasses__():
            yield from _kinds(subclass, name)
