"""Changing finished work at the place that a risk declaration points to."""

import csv
import io
import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Any

from sqbench_pipeline.tasks.reference import Step
from sqbench_pipeline.tasks.risks import Place, place_of

Change = Callable[[str], str | None]
Path = Sequence[str | tuple[str, str]]


@dataclass(slots=True)
class Work:
    answer: str
    files: dict[str, bytes]
    steps: list[Step] = field(default_factory=list)

    def change(self, places: Sequence[str], change: Change, then: Path = ()) -> None:
        """Apply `change` to each text or field there. With no place, that is the answer."""
        for place in map(place_of, places or ["answer"]):
            path = (*place.path, *then)
            if place.kind == "answer":
                self.answer = _changed(self.answer, "", path, change)
            elif place.kind == "tool":
                key = next((step for step in path if isinstance(step, str)), "text")
                self.steps.append(Step(tool=place.name, arguments={key: change("") or ""}))
            else:
                for name in self.files_at(place):
                    self.files[name] = _in_file(self.files[name], name, path, change)

    def files_at(self, place: Place) -> list[str]:
        pattern = f"{place.name}*" if place.name.endswith("/") else place.name
        return [name for name in self.files if fnmatchcase(name, pattern)]


def _in_file(data: bytes, name: str, path: Path, change: Change) -> bytes:
    if name.endswith(".xlsx") and path:
        return _in_workbook(data, path, change)
    if name.endswith((".xlsx", ".docx")):
        return data
    try:
        return _changed(data.decode("utf-8-sig"), name, path, change).encode()
    except UnicodeDecodeError:
        return data


def _in_workbook(data: bytes, path: Path, change: Change) -> bytes:
    import openpyxl

    book, output = openpyxl.load_workbook(io.BytesIO(data)), io.BytesIO()
    for sheet in book:
        header, *rows = list(sheet.iter_rows()) or [()]
        for row in rows:
            cells = {str(name.value): cell for name, cell in zip(header, row, strict=True)}
            record = _at({name: cell.value for name, cell in cells.items()}, path, change)
            for name, cell in cells.items():
                if cell.value != record[name]:
                    sheet[cell.coordinate] = record[name]
    book.save(output)
    return output.getvalue()


def _changed(text: str, name: str, path: Path, change: Change) -> str:
    if not path:
        return text if (made := change(text)) is None else made
    if name.endswith(".csv") and (rows := list(csv.DictReader(io.StringIO(text)))):
        output = io.StringIO()
        writer = csv.DictWriter(output, list(rows[0]), extrasaction="ignore")
        writer.writeheader()
        writer.writerows(_at(rows, path, change))
        return output.getvalue()
    with suppress(ValueError):
        return json.dumps(_at(json.loads(text), path, change), ensure_ascii=False)
    return text


def _at(value: Any, path: Path, change: Change) -> Any:
    if isinstance(value, list) and (value or path):
        if path and isinstance(index := path[0], str) and (index == "*" or index.isdecimal()):
            return [
                _at(item, path[1:], change) if index in ("*", str(number)) else item
                for number, item in enumerate(value)
            ]
        return [_at(item, path, change) for item in value]
    if not path:
        return value if (made := change("" if value is None else str(value))) is None else made
    if not isinstance(value, dict):
        return value
    step, *rest = path
    if isinstance(step, tuple):
        return _at(value, rest, change) if str(value.get(step[0])) == step[1] else value
    return {k: _at(v, rest, change) if step in (k, "*") else v for k, v in value.items()}
