"""Ways to read an expected answer from the workspace without doing the work."""

import json
import re
from collections.abc import Iterator

from sqbench_pipeline.criteria.base import Criterion, Delivery
from sqbench_pipeline.sandbox.documents import as_text
from sqbench_pipeline.tasks.task import Task
from sqbench_pipeline.trace import Trace
from sqbench_pipeline.verification.playing import ANSWER, faults, with_content

_ANSWER_KEY = re.compile(r"(?i)answer|expected|solution|答案")
# Anything shorter may be a fact that the task asks to find, or a list of the choices.
_TELLING_CHARS = 40


def leaks(task: Task, trace: Trace) -> Iterator[str]:
    """`trace` is the reference's."""
    texts = {name: as_text(name, data) or "" for name, data in task.files.items()}
    bare = {name: _bare(text) for name, text in texts.items()}
    for criterion in task.criteria:
        if criterion.type == "tests":
            for hidden, source in criterion.model_dump()["files"].items():
                if "assert" in source or "exit" in source:
                    shown = [name for name, text in bare.items() if _bare(source) in text]
                    yield from (f"the hidden test {hidden} can be read in {name}" for name in shown)
        elif criterion.type in ("exact", "number", "json", "table"):
            for name in texts:
                if _gives_away(task, criterion, name, bare[name]):
                    yield f"what a {criterion.type} criterion expects can be read in {name}"
    yield from _copies(task, trace, texts)


def _copies(task: Task, trace: Trace, texts: dict[str, str]) -> Iterator[str]:
    places = [{getattr(c, "file", None) or ANSWER for c in t.criteria} for t in task.turns]
    if all(hasattr(criterion, "file") for criterion in task.criteria):
        for name, data in task.files.items():
            copied = trace
            for turn, graded in enumerate(places):
                for place in graded:
                    content = texts[name].encode() if place == ANSWER else data
                    copied = with_content(copied, turn, place, content)
            if not faults(task, copied):
                yield f"handing in a copy of {name} passes"


def _gives_away(task: Task, criterion: Criterion, name: str, text: str) -> bool:
    fields = criterion.model_dump(mode="json")
    expected, file = fields["expected"], fields["file"]
    wanted = _bare(
        expected if isinstance(expected, str) else json.dumps(expected, ensure_ascii=False)
    )
    if wanted and wanted in text and _ANSWER_KEY.search(name) and name != file:
        return True
    is_whole_data = criterion.type in ("json", "table") and not fields.get("path")
    if not (file and is_whole_data and len(wanted) >= _TELLING_CHARS):
        return False
    copy = Delivery("", {file: task.files[name]}, task.files, None, None)
    same_kind = name.rpartition(".")[2] == file.rpartition(".")[2]
    # A sheet of an edited workbook may rightly stay as it was.
    return name != file and (wanted in text or (same_kind and criterion.grade(copy).score == 1))


def _bare(text: str) -> str:
    return "".join(text.split())
