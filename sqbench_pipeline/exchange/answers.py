"""A file of answers that were made elsewhere: a mapping from task IDs, or a table."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple, get_args

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.exchange.trial_lines import is_exported_trial
from sqbench_pipeline.files.documents import read_document
from sqbench_pipeline.files.grids import header_key, readable
from sqbench_pipeline.files.scalars import as_typed
from sqbench_pipeline.files.tables import read_table
from sqbench_pipeline.files.validation import did_you_mean
from sqbench_pipeline.store.database import to_json
from sqbench_pipeline.tasks.task import Task
from sqbench_pipeline.trace import Status
from sqbench_pipeline.wording import some

_ID_HEADERS = ("task_id", "id", "case_id", "编号", "题号", "序号")
_ANSWER_HEADERS = ("answer", "output", "response", "completion", "回答", "答案", "模型回答")


class Answered(NamedTuple):
    """An answer for each turn."""

    answers: list[str]
    status: Status


class _Entry(NamedTuple):
    """A null or a blank cell is no answer."""

    task_id: str
    answer: Any
    status: Status = "completed"


def read_answers(path: Path, tasks: Mapping[str, Task]) -> dict[str, Answered]:
    found: dict[str, Answered] = {}
    for place, (task_id, answer, status) in _entries(path):
        if task_id not in tasks:
            cause = f"the task set has no task {task_id!r}{did_you_mean(task_id, tasks)}"
            raise InputError(cause, file=path, place=place)
        if task_id in found:
            raise InputError(f"a second answer for task {task_id!r}", file=path, place=place)
        if answer is None:
            continue
        turns = len(tasks[task_id].turns)
        each = answer if turns > 1 else [answer]
        if not (isinstance(each, list) and len(each) == turns):
            cause = f"task {task_id!r} has {turns} turns, so give a list of {turns} answers"
            raise InputError(cause, file=path, place=place)
        found[task_id] = Answered([a if isinstance(a, str) else to_json(a) for a in each], status)
    return found


def _entries(path: Path) -> Iterator[tuple[str | None, _Entry]]:
    document = None
    if path.suffix.lower() in (".json", ".yaml", ".yml"):
        try:
            document = read_document(path)
        except InputError as error:
            if "extra data" not in error.cause:  # JSON lines, under the name .json
                raise
    if isinstance(document, dict):
        yield from ((None, _Entry(name.strip(), as_typed(document, name))) for name in document)
        return
    table = read_table(path, headers=(*_ID_HEADERS, *_ANSWER_HEADERS))
    for place, cells in table.rows:
        try:
            yield place, _entry(cells, spreadsheet=table.columns is not None)
        except InputError as error:
            raise InputError(error.cause, file=path, place=place) from None


def _entry(cells: dict[str, Any], *, spreadsheet: bool) -> _Entry:
    task_id = str(_cell(cells, _ID_HEADERS)).strip()
    if not is_exported_trial(cells):
        answer = _cell(cells, _ANSWER_HEADERS)
        return _Entry(task_id, None if spreadsheet and answer == "" else answer)
    if spreadsheet:
        raise InputError("an exported table cuts and escapes answers; export with --format trials")
    if cells["kind"] == "baseline":
        raise InputError("is a baseline script's trial, which must not be ranked as a model's")
    # A reply that was cut off must not pass on what it had said so far.
    ran = cells["status"] in get_args(Status)
    return _Entry(task_id, cells.get("answer"), cells["status"]) if ran else _Entry(task_id, None)


def _cell(cells: dict[str, Any], names: tuple[str, ...]) -> Any:
    wanted = {header_key(name) for name in names}
    found = [column for column in cells if header_key(column) in wanted]
    if len(found) != 1:
        raise InputError(
            f"needs exactly one of these columns: {', '.join(names)}; it has {some(cells, 20)}"
        )
    return readable(as_typed(cells, found[0]), found[0])
