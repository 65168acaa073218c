"""Work made elsewhere, as traces: a file of answers, or a folder of files for each task.

Nobody saw its tool requests, so they stay unknown.
"""

import re
import unicodedata
from pathlib import Path

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.exchange.answers import read_answers
from sqbench_pipeline.files.text import text_in
from sqbench_pipeline.files.validation import did_you_mean
from sqbench_pipeline.names import file_stem
from sqbench_pipeline.sandbox.workspace import TooLarge, read_folder
from sqbench_pipeline.tasks.task import Task
from sqbench_pipeline.tasks.task_set import TaskSet
from sqbench_pipeline.trace import Trace, Turn

ANSWER_FILE = "answer.txt"
_MISNAMED_ANSWER = re.compile(r"answer(\.txt){1,2}", re.I)  # Windows hides the first ending


def read_submission(
    task_set: TaskSet, answers: Path | None, deliveries: Path | None
) -> dict[str, Trace]:
    """A task that has neither an answer nor a folder is left out."""
    tasks = {task.id: task for task in task_set.tasks}
    said = read_answers(answers, tasks) if answers else {}
    made = _read_deliveries(deliveries, tasks) if deliveries else {}
    work = {}
    for task in (task for task in task_set.tasks if task.id in said or task.id in made):
        trace = made.get(task.id) or Trace(turns=(Turn(status="completed"),) * len(task.turns))
        if task.id in said and trace.status == "completed":
            texts, status = said[task.id]
            pairs = zip(trace.turns, texts, strict=True)
            turns = (t.model_copy(update={"answer": text, "status": status}) for t, text in pairs)
            trace = Trace(turns=tuple(turns))
        work[task.id] = trace
    if not work:
        cause = "holds no answers" if answers else "holds no folder named after a task"
        raise InputError(cause, file=answers or deliveries)
    return work


def _read_deliveries(root: Path, tasks: dict[str, Task]) -> dict[str, Trace]:
    if not root.is_dir():
        raise InputError("is not a folder", file=root)
    by_folder = {_composed(file_stem(task_id)): task for task_id, task in tasks.items()}
    made = {}
    for folder in sorted(root.iterdir()):
        if folder.name.startswith((".", "__MACOSX")) or folder.is_file():
            continue
        if (task := by_folder.get(_composed(folder.name))) is None:
            raise InputError(
                f"is no task's folder{did_you_mean(folder.name, by_folder)}", file=folder
            )
        made[task.id] = _trace_in(folder, task)
    return made


def _trace_in(folder: Path, task: Task) -> Trace:
    """A delivery past the task's limits ends that trial, as it does in a live run."""
    places = [folder / f"turn-{n + 1}" for n in range(len(task.turns))]
    turns: list[Turn] = []
    for place in places if places[1:] else [folder]:
        try:
            turns.append(_delivered(place, task))
        except TooLarge as error:
            return Trace(turns=(*turns, Turn(status="truncated")), error=f"output size: {error}")
    return Trace(turns=tuple(turns))


def _composed(name: str) -> str:
    """macOS may store an accent apart from its letter."""
    return unicodedata.normalize("NFC", name)


def _delivered(folder: Path, task: Task) -> Turn:
    if folder.is_symlink() or (folder.parent.is_symlink() and len(task.turns) > 1):
        raise InputError("is a link, and links are not followed; copy the files in", file=folder)
    if not folder.is_dir():
        cause = f"is missing: task {task.id!r} needs a folder for each of its turns"
        raise InputError(cause, file=folder)
    files = read_folder(folder, task.limits.max_output_bytes + sum(map(len, task.files.values())))
    if ANSWER_FILE not in files:
        for name in filter(_MISNAMED_ANSWER.fullmatch, files):
            if not any(name in turn.prompt for turn in task.turns) and name not in task.files:
                raise InputError(f"rename it {ANSWER_FILE}, or it is no answer", file=folder / name)
    answer = text_in(files.get(ANSWER_FILE, b""), folder / ANSWER_FILE)
    if not any(ANSWER_FILE in turn.prompt for turn in task.turns):
        files.pop(ANSWER_FILE, None)
    changed = {name: data for name, data in files.items() if task.files.get(name) != data}
    return Turn(status="completed", answer=answer, files=changed)
