"""`{{ column }}` templates, which fill any field of a task from a row."""

import json
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.files.grids import header_key, readable
from sqbench_pipeline.files.json_text import MAX_DEPTH
from sqbench_pipeline.files.scalars import as_typed
from sqbench_pipeline.files.validation import did_you_mean, shown
from sqbench_pipeline.tasks.vocabulary import OPTIONS

_QUOTED = r"""(?:"[^"]*"|'[^']*')"""
_FILTER = re.compile(rf"\|\s*(\w+):?\s*({_QUOTED})?\s*")
# Possessive throughout, so that a slot that is never closed fails at once.
_NAME = rf"{_QUOTED}|[^{{}}|\s]++(?:\s++[^{{}}|\s]++)*+"
_SLOT = re.compile(rf"\{{\{{\s*+({_NAME})\s*+((?:\|\s*+\w++:?\s*+{_QUOTED}?\s*+)*+)\}}\}}")


def _match(text: str, pattern: str) -> str | None:
    import regex

    try:
        found = regex.search(pattern, text, timeout=2)
    except (regex.error, TimeoutError) as error:
        raise InputError(f"map: the pattern {pattern!r} cannot be used: {error}") from None
    return found[1 if found.re.groups else 0] if found else None


_FILTERS: dict[str, Callable[[str, str], str | None]] = {
    "after": lambda text, mark: text.rpartition(mark)[2].strip() if mark and mark in text else None,
    "before": lambda text, mark: text.partition(mark)[0].strip() if mark and mark in text else None,
    "match": _match,
    "strip": lambda text, _: text.strip(),
    "json": lambda text, _: json.dumps(text, ensure_ascii=False),
    "letter": lambda text, _: OPTIONS[int(text)] if re.fullmatch("[0-9]", text) else None,
}


def fill(template: Any, cells: dict[str, Any]) -> Any:
    """A text that is only one slot keeps a cell that is a list or a mapping as it is."""
    if isinstance(template, dict):
        return {_text(fill(key, cells)): fill(item, cells) for key, item in template.items()}
    if isinstance(template, list):
        return [fill(item, cells) for item in template]
    if not isinstance(template, str) or "{{" not in template:
        return template
    if alone := _SLOT.fullmatch(template):
        return _value(alone, cells)
    return _SLOT.sub(lambda slot: _text(_value(slot, cells)), template)


def columns_named(template: Any) -> Iterator[str]:
    if isinstance(template, str):
        yield from (slot[1] for slot in _SLOT.finditer(template))
    elif isinstance(template, dict | list):
        for part in [*template, *template.values()] if isinstance(template, dict) else template:
            yield from columns_named(part)


def _text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    return "" if value is None else as_typed([value], 0)


def _value(slot: re.Match[str], cells: dict[str, Any]) -> Any:
    name = slot[1]
    value = name[1:-1] if name[0] in "\"'" else _cell(name, cells)
    for action, argument in _FILTER.findall(slot[2]):
        if action not in _FILTERS:
            raise InputError(f"map: no filter {action!r}; choose from: {', '.join(_FILTERS)}")
        before, value = value, _FILTERS[action](_text(value), argument[1:-1])
        if value is None:
            raise InputError(f"map: {slot[0]} finds nothing in {shown(before)}")
    return value


_key = lru_cache(maxsize=1024)(header_key)


def _cell(name: str, cells: dict[str, Any]) -> Any:
    if name in cells:
        return readable(cells[name], name)
    for column in cells:
        if _key(column) == _key(name):
            return readable(cells[column], column)
    outer, _, step = name.rpartition(".")
    inner = _cell(outer, cells) if outer and outer.count(".") < MAX_DEPTH else None
    if isinstance(inner, list):
        inner = {str(index): item for index, item in enumerate(inner)}
    if isinstance(inner, dict):
        return _cell(step, inner)
    hint = did_you_mean(name, cells) or f"; the row has: {', '.join(list(cells)[:20])}"
    raise InputError(f"map: there is no column {shown(name)}{hint}")
