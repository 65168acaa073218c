"""Work made elsewhere, as traces: a file of answers, or a folder of files for each task.

Nobody saw its tool requests, so they stay unknown.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.files.documents import read_document
from sqbench_pipeline.files.grids import Unreadable, header_key
from sqbench_pipeline.files.scalars import as_typed
from sqbench_pipeline.files.tables import read_table
from sqbench_pipeline.files.text import NOT_TEXT, decode
from sqbench_pipeline.files.validation import did_you_mean
from sqbench_pipeline.names import file_stem
from sqbench_pipeline.sandbox.workspace import TooLarge, read_folder
from sqbench_pipeline.store.database import to_json
from sqbench_pipeline.tasks.task import Task
from sqbench_pipeline.tasks.task_set import TaskSet
from sqbench_pipeline.trace import Trace, Turn

ANSWER_FILE = "answer.txt"
_ID_HEADERS = ("task_id", "id", "case_id", "编号", "题号", "序号")
_ANSWER_HEADERS = ("answer", "output", "response", "completion", "回答", "答案", "模型回答")


def read_submission(
    task_set: TaskSet, answers: Path | None, deliveries: Path | None
) -> dict[str, Trace]:
    """A task that has neither an answer nor a folder is left out."""
    tasks = {task.id: task for task in task_set.tasks}
    said = _read_answers(answers, tasks) if answers else {}
    made = _read_deliveries(deliveries, tasks) if deliveries else {}
    work = {}
    for task in (task for task in task_set.tasks if task.id in said or task.id in made):
        turns = made.get(task.id) or [Turn(status="completed")] * len(task.turns)
        if task.id in said:
            pairs = zip(turns, said[task.id], strict=True)
            turns = [turn.model_copy(update={"answer": answer}) for turn, answer in pairs]
        work[task.id] = Trace(turns=tuple(turns))
    return work


def _read_answers(path: Path, tasks: dict[str, Task]) -> dict[str, list[str]]:
    answers: dict[str, list[str]] = {}
    for place, task_id, answer in _entries(path):
        if task_id not in tasks:
            cause = f"the task set has no task {task_id!r}{did_you_mean(task_id, tasks)}"
            raise InputError(cause, file=path, place=place)
        if task_id in answers:
            raise InputError(f"a second answer for task {task_id!r}", file=path, place=place)
        if isinstance(answer, Unreadable):
            raise InputError(answer.cause, file=path, place=place)
        turns = len(tasks[task_id].turns)
        if (
            answer is not None
            and turns > 1
            and not (isinstance(answer, list) and len(answer) == turns)
        ):
            cause = f"task {task_id!r} has {turns} turns, so give a list of {turns} answers"
            raise InputError(cause, file=path, place=place)
        if answer is not None:
            each = answer if turns > 1 else [answer]
            answers[task_id] = [a if isinstance(a, str) else to_json(a) for a in each]
    return answers


def _entries(path: Path) -> Iterator[tuple[str | None, str, Any]]:
    """Each answer's place, task and value. A null or a blank cell is no answer."""
    if path.suffix.lower() in (".json", ".yaml", ".yml"):
        document = read_document(path)
        if isinstance(document, dict):
            yield from ((None, task_id, as_typed(document, task_id)) for task_id in document)
            return
    table = read_table(path, headers=(*_ID_HEADERS, *_ANSWER_HEADERS))
    for place, cells in table.rows:
        task_id, answer = (
            _cell(cells, names, path, place) for names in (_ID_HEADERS, _ANSWER_HEADERS)
        )
        yield place, str(task_id).strip(), None if answer == "" and table.columns else answer


def _cell(cells: dict[str, Any], names: tuple[str, ...], path: Path, place: str) -> Any:
    wanted = {header_key(name) for name in names}
    found = [column for column in cells if header_key(column) in wanted]
    if len(found) != 1:
        cause = f"needs exactly one of these columns: {', '.join(names)}; it has {', '.join(cells)}"
        raise InputError(cause, file=path, place=place)
    return as_typed(cells, found[0])


def _read_deliveries(root: Path, tasks: dict[str, Task]) -> dict[str, list[Turn]]:
    if not root.is_dir():
        raise InputError("is not a folder", file=root)
    by_folder = {file_stem(task_id): task for task_id, task in tasks.items()}
    made = {}
    for folder in sorted(root.iterdir()):
        if folder.name.startswith((".", "__MACOSX")) or folder.is_file():
            continue
        if (task := by_folder.get(folder.name)) is None:
            raise InputError(
                f"is no task's folder{did_you_mean(folder.name, by_folder)}", file=folder
            )
        places = [folder / f"turn-{n + 1}" for n in range(len(task.turns))]
        made[task.id] = [_delivered(place, task) for place in (places if places[1:] else [folder])]
    return made


def _delivered(folder: Path, task: Task) -> Turn:
    if folder.is_symlink() or (folder.parent.is_symlink() and len(task.turns) > 1):
        raise InputError("is a link, and links are not followed; copy the files in", file=folder)
    if not folder.is_dir():
        cause = f"is missing: task {task.id!r} needs a folder for each of its turns"
        raise InputError(cause, file=folder)
    try:
        files = read_folder(
            folder, task.limits.max_output_bytes + sum(map(len, task.files.values()))
        )
    except TooLarge as error:
        raise InputError(str(error), file=folder) from None
    if (answer := decode(files.get(ANSWER_FILE, b""))) is None:
        raise InputError(NOT_TEXT, file=folder / ANSWER_FILE)
    if not any(ANSWER_FILE in turn.prompt for turn in task.turns):
        files.pop(ANSWER_FILE, None)
    changed = {name: data for name, data in files.items() if task.files.get(name) != data}
    return Turn(status="completed", answer=answer, files=changed)
