"""Following a place's path into JSON or a table's rows."""

import json
from collections.abc import Iterator, Sequence

from sqbench_pipeline.risk.matching import narrowed


def selected(data: object, path: Sequence[str | tuple[str, str]]) -> list[object]:
    """The values at a path. A key reaches through lists, so `items.id` is every item's ID."""
    values = [data]
    for step in path:
        values = [found for value in values for found in _stepped(value, step)]
    return values


def _stepped(value: object, step: str | tuple[str, str]) -> list[object]:
    if isinstance(step, tuple):
        key, wanted = step
        return [
            record
            for record in records(value)
            if any(_same(text_of(found), wanted) for found in _stepped(record, key))
        ]
    if isinstance(value, dict):
        return [item for key, item in value.items() if step == "*" or _same(str(key), step)]
    if not isinstance(value, list):
        return []
    if step == "*":
        return value
    if step.isdecimal() and not any(step in record for record in records(value)):
        return value[int(step) : int(step) + 1]
    return [found for record in records(value) for found in _stepped(record, step)]


def _same(one: str, other: str) -> bool:
    return one == other or narrowed(one).strip().casefold() == narrowed(other).casefold()


def records(value: object) -> list[dict[str, object]]:
    items = value if isinstance(value, list) else [value]
    return [item for item in items if isinstance(item, dict)]


def leaves(value: object) -> Iterator[str]:
    """The text of every plain value inside, in order, leaving out the blank ones."""
    waiting = [value]
    while waiting:
        item = waiting.pop()
        if isinstance(item, dict | list):
            waiting += reversed(item.values() if isinstance(item, dict) else item)
        elif text := text_of(item).strip():
            yield text


def text_of(value: object) -> str:
    if isinstance(value, dict | list | bool):
        return json.dumps(value, ensure_ascii=False, default=str)
    return "" if value is None else str(value)
