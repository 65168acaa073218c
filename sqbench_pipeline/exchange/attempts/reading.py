"""Attempt records from a user's JSON, CSV or xlsx files, checked in full."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.exchange.attempts.records import (
    COLUMNS,
    KIND,
    SCHEMA_VERSION,
    Attempts,
    Config,
    Record,
)
from sqbench_pipeline.exchange.spreadsheets import inert_cell
from sqbench_pipeline.files.documents import read_document
from sqbench_pipeline.files.grids import header_key, readable
from sqbench_pipeline.files.numbers import amount_in, decimal_marks
from sqbench_pipeline.files.tables import read_table
from sqbench_pipeline.files.validation import did_you_mean, validated
from sqbench_pipeline.wording import counted

MAX_CONFIGS = 200

_FIELDS = {header_key(name): name for name in (*COLUMNS, "submitted")}
_CONTENT = {"prompt", "answer", "response", "messages", "content", "expected", "apikey"}
_DOCUMENTS = (".json", ".yaml", ".yml")
_FLAGS = {"true": True, "false": False, "1": True, "0": False, "是": True, "否": False}
_UNITS = {"elapsedMs": "ms", "billedUsd": "$"}

_Rows = Iterator[tuple[str, Any]]


def read_attempts(paths: Sequence[Path], configs: Path | None) -> tuple[Attempts, list[str]]:
    """The real requests in these files, and notes on what was left out."""
    found = _Found()
    if configs is not None:
        document = read_document(configs)
        listed = document.get("configs") if isinstance(document, dict) else document
        found.add_configs(listed, configs)
    for path in paths:
        if path.suffix.lower() in _DOCUMENTS:
            rows = _document_rows(path, found)
        elif configs is None:
            raise InputError("a table holds no configs; give them with --configs FILE", file=path)
        else:
            rows = _table_rows(path)
        for place, row in rows:
            found.add_record(row, path, place)
    requests = [record for record in found.records.values() if not record.placeholder]
    notes = []
    if placeholders := len(found.records) - len(requests):
        notes.append(f"left out {counted(placeholders, 'placeholder')}")
    if found.ignored:
        notes.append(f"left out the fields {', '.join(sorted(found.ignored))}")
    return Attempts(list(found.configs.values()), requests), notes


@dataclass
class _Found:
    configs: dict[str, Config] = field(default_factory=dict)
    records: dict[str, Record] = field(default_factory=dict)
    ignored: set[str] = field(default_factory=set)

    def add_configs(self, listed: object, file: Path) -> None:
        if not isinstance(listed, list):
            raise InputError("configs: should be a list", file=file)
        here = set()
        for index, entry in enumerate(listed):
            place = f"configs[{index}]"
            config = validated(Config, entry, file=file, place=place, exact_types=True)
            _refuse_content(entry, file, place)
            name = config.config_id
            if name in here or self.configs.setdefault(name, config) != config:
                raise InputError(f"configId {name!r} is defined twice", file=file, place=place)
            here.add(name)
            if len(self.configs) > MAX_CONFIGS:
                raise InputError(f"has more than {MAX_CONFIGS} configs", file=file)

    def add_record(self, row: Any, file: Path, place: str) -> None:
        record = validated(Record, row, file=file, place=place, exact_types=True)
        if len(row) > len(COLUMNS):
            _refuse_content(row, file, place)
            self.ignored.update(row.keys() - _FIELDS.values())
        if record.config_id not in self.configs:
            hint = did_you_mean(record.config_id, self.configs)
            cause = f"configId {record.config_id!r} is not among the configs{hint}"
            raise InputError(cause, file=file, place=place)
        if self.records.setdefault(record.trial_id, record) is not record:
            cause = f"trialId {record.trial_id!r} is used twice; every request needs its own"
            raise InputError(cause, file=file, place=place)


def _refuse_content(fields: dict[str, Any], file: Path, place: str) -> None:
    for name, value in fields.items():
        if value and header_key(name) in _CONTENT:
            cause = f"remove {name!r}: attempt records hold no prompts, answers or keys"
            raise InputError(cause, file=file, place=place)


def _document_rows(path: Path, found: _Found) -> _Rows:
    document = read_document(path)
    if not isinstance(document, dict) or document.get("kind") != KIND:
        raise InputError(f'should be an object with "kind": "{KIND}"', file=path)
    version = document.get("schemaVersion")
    if type(version) is not int or version != SCHEMA_VERSION:
        cause = f"schemaVersion is {version!r}, and this release reads {SCHEMA_VERSION}"
        raise InputError(cause, file=path)
    found.add_configs(document.get("configs"), path)
    if not isinstance(records := document.get("records"), list):
        raise InputError("records: should be a list", file=path)
    return ((f"records[{index}]", row) for index, row in enumerate(records))


def _table_rows(path: Path) -> _Rows:
    table = read_table(path, headers=COLUMNS)
    if table.columns is None:
        yield from table.rows
        return
    names = {column: _FIELDS.get(header_key(column), column) for column in table.columns}
    if missing := [column for column in COLUMNS if column not in names.values()]:
        raise InputError(f"has no column {', '.join(missing)}", file=path)
    rows = list(table.rows)
    marks = {
        name: decimal_marks(_bare(name, row.cells[column]) for row in rows)
        for column, name in names.items()
        if name in _UNITS
    }
    for place, cells in rows:
        row = {}
        for column, name in names.items():
            try:
                if name in _FIELDS.values():
                    row[name] = _value(name, readable(cells[column], column), marks)
                elif cells[column].strip():
                    row[name] = cells[column]
            except InputError as error:
                raise InputError(f"{name}: {error}", file=path, place=place) from None
        yield place, row


def _value(name: str, cell: str, marks: dict[str, set[str]]) -> object:
    """A cell as the JSON form would hold it."""
    text = cell.strip()
    if name not in ("status", "passed", "submitted", *_UNITS):
        # Our own CSV puts an apostrophe before an ID that a spreadsheet would run.
        return text[1:] if inert_cell(text[1:]) == text else text
    if (word := _bare(name, text)) in ("", "null"):
        return None
    if name in _UNITS:
        amount = amount_in(word, marks[name])
        return float(amount) if name == "elapsedMs" else amount
    return _FLAGS.get(word, word)


def _bare(name: str, cell: str) -> str:
    word, unit = unicodedata.normalize("NFKC", cell).strip().lower(), _UNITS.get(name, "")
    return word.removeprefix(unit).removesuffix(unit).strip()
