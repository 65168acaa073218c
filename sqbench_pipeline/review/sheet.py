"""The queue as a spreadsheet, and the decisions in it when it comes back."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from sqbench_pipeline.criteria.outcomes import quoted
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.exchange.outputs import put_table
from sqbench_pipeline.exchange.tables import Table
from sqbench_pipeline.files.grids import header_key, readable
from sqbench_pipeline.files.tables import read_table
from sqbench_pipeline.review.deciding import choices, decision_on, holds_by
from sqbench_pipeline.review.material import material_of
from sqbench_pipeline.review.queue import Item
from sqbench_pipeline.store.database import Row
from sqbench_pipeline.store.decisions import Decision
from sqbench_pipeline.store.store import Store

FORMAT_VERSION = 1
_NEEDED = ("id", "decision", "why")
_COLUMNS = (
    *("id", "task_id", "name", "question", "choices", "decision", "why", "reviewer"),
    *("standing", "reason", "quotation", "request", "reference", "delivery", "evaluation"),
    "format_version",
)


def export_sheet(store: Store, items: Sequence[Item], path: Path) -> list[str]:
    """Returns what the user should hear about the file."""
    if (form := path.suffix.lower()[1:]) not in ("xlsx", "csv"):
        raise InputError("should end in .xlsx or .csv", file=path)
    if path.exists():
        raise InputError("already exists and may hold decisions; choose another name", file=path)
    return put_table(Table("review", dict.fromkeys(_COLUMNS, str), _rows(store, items)), form, path)


def _rows(store: Store, items: Sequence[Item]) -> Iterator[Row]:
    trial, material = None, {}
    for item in items:
        if trial != (trial := (item.evaluation, item.task_id)):
            material = material_of(store, item)._asdict()
        own = ("id", "task_id", "evaluation", "standing", "reason", "quotation")
        yield {
            **{name: getattr(item, name) for name in own},
            **material,
            "name": item.question.name,
            "question": item.question.text,
            "choices": choices(item.question),
            "format_version": str(FORMAT_VERSION),
        }


def read_sheet(path: Path, items: Mapping[str, Item], reviewer: str) -> list[Decision]:
    """Every decision in the file, or an error. A row with no decision is passed over."""
    table, names = read_table(path, headers=_COLUMNS), {header_key(n): n for n in _COLUMNS}
    made: dict[str, Decision] = {}
    for place, cells in table.rows:
        row = {
            names[key]: cell for name, cell in cells.items() if (key := header_key(name)) in names
        }
        if lacking := [name for name in _NEEDED if name not in row]:
            cause = f"has no column `{lacking[0]}`; start from `sqbench review --export`"
            raise InputError(cause, file=path)
        try:
            new = _decision(row, items, reviewer)
            if new and made.setdefault(new.subject_sha256, new).holds != new.holds:
                raise InputError("an earlier row decides the same question the other way")
        except InputError as error:
            raise InputError(
                f"{error.cause}. Nothing was imported", file=path, place=place
            ) from None
    return list(made.values())


def _decision(row: Row, items: Mapping[str, Item], reviewer: str) -> Decision | None:
    def cell(name: str) -> str:
        value = readable(row.get(name), name)
        return "" if value is None else str(value).strip()

    if not cell("decision"):
        return None
    if (version := cell("format_version")).isdecimal() and int(version[:9]) > FORMAT_VERSION:
        raise InputError(f"it has format version {version}; upgrade sqbench-pipeline")
    if (item := items.get(cell("id").lower())) is None:
        raise InputError(
            f"no question has the id {quoted(cell('id'))}. If its rubric or trial has changed "
            "since, export the queue again"
        )
    holds = holds_by(cell("decision"), item.question)
    return decision_on(item, holds, cell("reviewer") or reviewer, cell("why"))
