"""A table's own columns as a task's fields."""

import re
from collections.abc import Collection
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.files.grids import Unreadable, header_key
from sqbench_pipeline.files.json_text import parse_json
from sqbench_pipeline.files.scalars import as_typed
from sqbench_pipeline.files.validation import unknown_field
from sqbench_pipeline.tasks.vocabulary import HEADERS, OPTIONS

_RANK = {name: rank for rank, name in enumerate(HEADERS)}
_LISTS = ("tools", "forbidden_tools")
_NESTED = ("criteria", "turns", "files", "limits", "risks", "business_tools", "mcp_servers")
_MAYBE_NESTED = (*_LISTS, "options", "reference", "state")
_AS_TYPED = ("id", "expected")


def fields_by_column(columns: Collection[str], file: Path) -> dict[str, str]:
    """The field that each of a spreadsheet's columns fills. The user's other columns fill none."""
    known = sorted((_RANK[key], column) for column in columns if (key := _key(column)) in HEADERS)
    chosen: dict[str, str] = {}
    for _, column in known:
        chosen.setdefault(HEADERS[_key(column)], column)
    # A lone column named A or C is not a list of options.
    if not {"A", "B"} <= chosen.keys():
        chosen = {field: column for field, column in chosen.items() if field not in OPTIONS}
    unfilled = [key for key, field in HEADERS.items() if field not in chosen and len(key) > 3]
    unfilled = [key for key in unfilled if HEADERS[key] not in (*OPTIONS, "state", "files")]
    for column in columns:
        if _key(column) not in HEADERS and (
            near := get_close_matches(_key(column), unfilled, 1, 0.8)
        ):
            cause = (
                f"the column {column!r} is close to {HEADERS[near[0]]!r}; "
                "correct it, or give it a name that is clearly your own"
            )
            raise InputError(cause, file=file)
    if "prompt" not in chosen and "turns" not in chosen:
        cause = (
            f"has no prompt column among {', '.join(map(repr, list(columns)[:12]))}; head one "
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


def readable(cell: Any, column: str) -> Any:
    if isinstance(cell, Unreadable):
        raise InputError(f"the cell under {column!r} {cell.cause}")
    return cell


_OURS = frozenset(HEADERS.values())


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
