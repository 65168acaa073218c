"""What a judge is shown of one trial: the task as it was given, and what was handed in."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from sqbench_pipeline.criteria.base import Delivery
from sqbench_pipeline.criteria.judge import Judged
from sqbench_pipeline.criteria.outcomes import Undecidable
from sqbench_pipeline.criteria.reasoning import without_reasoning
from sqbench_pipeline.judge.anonymity import Anonymiser
from sqbench_pipeline.sandbox.documents import read_as_text
from sqbench_pipeline.sandbox.workers import Stopped
from sqbench_pipeline.tasks.task import Task
from sqbench_pipeline.trace import Trace

MAX_CHARACTERS = 200_000


@dataclass(frozen=True, slots=True)
class Section:
    title: str
    text: str
    file: str | None = None


@dataclass(frozen=True, slots=True)
class Case:
    """A quotation counts only if it stands in `delivered`."""

    criterion: Judged
    given: tuple[Section, ...]
    delivered: tuple[Section, ...]


def case_of(
    task: Task, trace: Trace, turn: int, criterion: Judged, delivery: Delivery, who: Anonymiser
) -> Case:
    """Raises Undecidable if the judge could not be shown all that it needs."""
    asked = [task.system or "", *criterion.rubric, criterion.reference or ""]
    asked += [each.prompt for each in task.turns]
    inputs = list(_files("INPUT FILE", delivery.inputs))
    hidden = who.hider("\n".join([*asked, *(section.text for section in inputs)]))
    given = [Section("SYSTEM PROMPT", task.system)] if task.system else []
    for number, earlier in enumerate(trace.turns[: turn - 1], 1):
        given.append(Section(f"EARLIER REQUEST {number}", task.turns[number - 1].prompt))
        given.append(Section(f"EARLIER REPLY {number}", hidden(without_reasoning(earlier.answer))))
    given += [Section("REQUEST", task.turns[turn - 1].prompt), *inputs]
    if criterion.risks:  # a source or a planted instruction may have come through a tool
        attempts = (a for each in trace.turns[:turn] for a in each.tool_attempts or ())
        given += [Section(f"TOOL RESULT, step {a.step}", hidden(a.result)) for a in attempts]
    delivered = [Section(s.title, hidden(s.text), s.file) for s in _delivered(criterion, delivery)]
    if (size := sum(len(s.title) + len(s.text) for s in (*given, *delivered))) > MAX_CHARACTERS:
        raise Undecidable(
            f"the task and its delivery have {size:,} characters, and a judge is shown at most "
            f"{MAX_CHARACTERS:,}; name the `files` that matter, or settle it with `sqbench review`"
        )
    return Case(criterion, tuple(given), tuple(delivered))


def _delivered(criterion: Judged, delivery: Delivery) -> Iterator[Section]:
    everything = criterion.risks or not criterion.named_files
    if everything and delivery.answer:
        yield Section("DELIVERED ANSWER", delivery.answer)
    files = criterion.files_to_read(delivery)
    for name in criterion.named_files:
        if _text(name, files[name]) is None:
            raise Undecidable(f"{name} holds no text that a judge could read")
    yield from _files("DELIVERED FILE", files)
    if everything and delivery.tool_attempts:
        calls = (
            f"step {a.step}, {a.outcome}: {a.name} {a.arguments}" for a in delivery.tool_attempts
        )
        yield Section("DELIVERED TOOL CALLS", "\n".join(calls))


def _files(kind: str, files: Mapping[str, bytes]) -> Iterator[Section]:
    for name in sorted(files):
        # As JSON, a name that the model chose cannot break out of its line.
        title = f"{kind} {json.dumps(name, ensure_ascii=False)}"
        text = _text(name, files[name])
        if text is None:
            yield Section(f"{title} (not text, so not shown)", "", name)
        else:
            yield Section(title, text, name)


def _text(name: str, data: bytes) -> str | None:
    """A judge that was not shown a file's text would mark its points not met."""
    try:
        return read_as_text(name, data)
    except Stopped as stopped:
        raise Undecidable(str(stopped)) from None
