"""A table's own columns as a task's fields."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.files.grids import header_key, readable, refuse_misspelt
from sqbench_pipeline.files.json_text import parse_json
from sqbench_pipeline.files.scalars import as_typed
from sqbench_pipeline.files.validation import shown, unknown_field
from sqbench_pipeline.tasks.vocabulary import HEADERS, OPTIONS
from sqbench_pipeline.wording import some

_RANK = {name: rank for rank, name in enumerate(HEADERS)}
_LISTS = ("tools", "forbidden_tools")
_NESTED = ("criteria", "turns", "files", "limits", "risks", "business_tools", "mcp_servers")
_MAYBE_NESTED = (*_LISTS, "options", "reference", "state")
_AS_TYPED = ("id", "expected")
_OURS = frozenset(HEADERS.values())


def fields_by_column(columns: Collection[str], file: Path) -> dict[str, str]:
    """The field that each of a spreadsheet's columns fills. The user's other columns fill none."""
    known = sorted((_RANK[key], column) for column in columns if (key := _key(column)) in HEADERS)
    chosen: dict[str, str] = {}
    for _, column in known:
        chosen.setdefault(HEADERS[_key(column)], column)
    # A lone column named A or C is not a list of options.
    if not {"A", "B"} <= chosen.keys():
        chosen = {field: column for field, column in chosen.items() if field not in OPTIONS}
    # One may be the instruction and the other its data, and half a prompt fails every model.
    prompts = [column for _, column in known if HEADERS[_key(column)] == "prompt"]
    if prompts[1:] and _key(prompts[0]) != "prompt":
        cause = (
            f"the columns {prompts[0]!r} and {prompts[1]!r} could each be the prompt; head one "
            "`prompt`, or join them with `map` in a task_set.yaml"
        )
        raise InputError(cause, file=file)
    taken = {*chosen, *OPTIONS, "state", "files"}
    unfilled = {key: field for key, field in HEADERS.items() if field not in taken and len(key) > 3}
    for column in columns:
        if _key(column) not in HEADERS:
            refuse_misspelt(column, _key(column), unfilled, file)
    if "prompt" not in chosen and "turns" not in chosen:
        cause = (
            f"has no prompt column among {some(list(map(shown, columns)), 12)}; head one "
            "`prompt` (or question, 问题), or map the columns in a task_set.yaml"
        )
        raise InputError(cause, file=file)
    return {column: field for field, column in chosen.items()}


def _key(column: str) -> str:
    """Also `问题(必填)` and `Prompt (required)`."""
    return header_key(re.sub(r"(?i)[(（](必填|选填|可选|required|optional)[)）]", "", column))


def spreadsheet_fields(cells: dict[str, str], fields: dict[str, str]) -> dict[str, Any]:
    """A blank cell sets nothing, so that a default applies."""
    spec: dict[str, Any] = {}
    for column, field in fields.items():
        text = readable(cells[column], column).strip(" \t\xa0\u3000")
        if not text.strip():
            continue
        if field in _NESTED or (field in _MAYBE_NESTED and text.startswith(("[", "{"))):
            try:
                spec[field] = parse_json(text)
            except InputError as error:
                cause = f"the column {column!r} holds a task's `{field}`, and {error.cause}"
                raise InputError(cause) from None
        elif field in _LISTS:
            spec[field] = re.findall(r"[^\s,;，；、]+", text)
        else:
            spec[field] = text
    return spec


def record_fields(record: dict[str, Any]) -> dict[str, Any]:
    """The fields of a JSON or YAML task, under our names. A null sets nothing."""
    spec: dict[str, Any] = {}
    for name, value in record.items():
        field = name if name in _OURS else HEADERS.get(header_key(name))
        if field is None:
            known = [ours for ours in dict.fromkeys(HEADERS.values()) if ours not in OPTIONS]
            raise InputError(unknown_field(name, known))
        if field in spec:
            raise InputError(f"{name!r} gives `{field}` a second time; keep one")
        if value is not None:
            spec[field] = as_typed(record, name) if field in _AS_TYPED else value
    return spec
