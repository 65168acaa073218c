"""The tasks of one source, as the fields that their author wrote."""

import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.files.documents import read_document
from sqbench_pipeline.files.tables import read_table
from sqbench_pipeline.tasks.columns import fields_by_column, record_fields, spreadsheet_fields
from sqbench_pipeline.tasks.settings import Source
from sqbench_pipeline.tasks.templates import columns_named, fill
from sqbench_pipeline.tasks.vocabulary import HEADERS, OPTIONS
from sqbench_pipeline.wording import some

TASK_FILES = ("task.yaml", "task.yml")
# Single letters would take a row of answers for the header.
HEADER_NAMES = tuple(name for name, field in HEADERS.items() if field not in OPTIONS)


class Draft(NamedTuple):
    """`place` is None for a task that has a folder of its own."""

    file: Path
    place: str | None
    fields: dict[str, Any]


def drafts_of(path: Path, source: Source, notes: list[str]) -> Iterator[Draft]:
    if not path.is_dir() and path.name not in TASK_FILES:
        yield from _rows(path, source, notes)
        return
    if source.map is not None or source.sheet is not None:
        raise InputError("is no table, so `map` and `sheet` do not apply", file=path)
    for file in task_files_under(path) if path.is_dir() else [path]:
        document = read_document(file)
        if not isinstance(document, dict):
            raise InputError("should hold one task's fields, such as `prompt:`", file=file)
        fields = _located(record_fields, document, file, None)
        yield Draft(file, None, {"id": file.resolve().parent.name} | fields)


def task_files_under(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        if found := [name for name in TASK_FILES if name in names]:
            folders.clear()
            yield Path(parent, found[0])
        elif misnamed := [name for name in names if name.lower() in TASK_FILES]:
            # Passing over it would leave a task out of the denominator.
            raise InputError("rename it task.yaml, in lower case", file=Path(parent, misnamed[0]))
        elif "inputs" in folders and Path(parent) != folder:
            raise InputError("has inputs/ but no task.yaml", file=parent)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        if linked := [name for name in folders if Path(parent, name).is_symlink()]:
            cause = "is a link; copy it in, or list it under `sources` in task_set.yaml"
            raise InputError(cause, file=Path(parent, linked[0]))


def _rows(path: Path, source: Source, notes: list[str]) -> Iterator[Draft]:
    headers = HEADER_NAMES if source.map is None else tuple(columns_named(source.map))
    table = read_table(path, headers=headers, sheet=source.sheet)
    notes += table.notes
    convert: Callable[[dict[str, Any]], dict[str, Any]] = record_fields
    if source.map is not None:
        convert = partial(_mapped, source.map)
    elif table.columns is not None:
        fields = fields_by_column(table.columns, path)
        convert = partial(spreadsheet_fields, fields=fields)
        if unused := [column for column in table.columns if column not in fields]:
            notes.append(f"{path}: columns not used: {some(unused, 20)}")
    for place, cells in table.rows:
        # A row with nothing in the columns that we read is a remark, not a task.
        if (found := _located(convert, cells, path, place)) or table.columns is None:
            yield Draft(path, place, found)


def _mapped(template: dict[str, Any], cells: dict[str, Any]) -> dict[str, Any]:
    filled = {name: value for name, value in fill(template, cells).items() if value != ""}
    return record_fields(filled)


def _located(
    convert: Callable[[dict[str, Any]], dict[str, Any]],
    cells: dict[str, Any],
    file: Path,
    place: str | None,
) -> dict[str, Any]:
    try:
        return convert(cells)
    except InputError as error:
        raise InputError(error.cause, file=file, place=place) from None
