"""Careless mistakes, made in right work. Each function gives None where it does not apply."""

import io
import json
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from sqbench_pipeline.sandbox.documents import as_text
from sqbench_pipeline.tasks.reference import Solution, Step
from sqbench_pipeline.tasks.task import Task

# The first digit of a figure. Digits that continue a word, an ID or a date are left alone.
_FIGURE = re.compile(r"(?<![A-Za-z0-9_.,#&/])(?<![A-Za-z0-9]-)(?<!\d:)\d")
NULL = re.compile(r"(?<=[:,\[])(\s*)null(?=\s*[,\]}])")
_CHOICE = re.compile(r"\W*[A-J](?:\W*[A-J])*\W*")
_OPPOSITES = {"true": "false", "false": "true", "yes": "no", "no": "yes"}
_OFFICE_FIGURE = re.compile(r'(?:<c (?![^>]*t="[sb]")[^>]*><v>-?|<w:t(?: [^>]*)?>[^<\d&]*)(\d)')
_OFFICE_ROW = re.compile(r"<row [^>]*[^/]>.*?</row>|<w:tr[ >].*?</w:tr>", re.DOTALL)
_OFFICE_PART = re.compile(r"xl/(?:worksheets/[^/]+|sharedStrings)\.xml|word/document\.xml")


@dataclass(frozen=True, slots=True)
class Damaged:
    """`where` is "answer", "step N" or a file's name."""

    kind: str
    where: str
    solution: Solution


def changed_figure(text: str, figure: re.Pattern[str] = _FIGURE) -> str | None:
    """The last figure's first digit, which moves it past any sane tolerance."""
    found = list(figure.finditer(text))
    if not found:
        return None
    at = found[-1].end() - 1
    return f"{text[:at]}{(int(text[at]) + 3) % 9 + 1}{text[at + 1 :]}"


def false_citation(text: str, pattern: str, task: Task) -> str | None:
    """Every mention of the first source that is cited, turned into one that does not exist."""
    import regex

    found = regex.search(pattern, text, timeout=2)
    if not found or not (cited := found[found.lastindex or 0]):
        return None
    known = "\n".join([text, *_material(task)])
    tried = [re.sub(r"\d", digit * times, cited) for times in (1, 2, 3) for digit in "987654321"]
    for invented in (*tried, f"{cited[:-1]}Z{cited[-1]}"):
        alone = rf"(?<![0-9A-Za-z]){re.escape(invented)}(?![0-9A-Za-z])"
        if invented != cited and not re.search(alone, known, re.IGNORECASE):
            return text.replace(cited, invented)
    return None


def _material(task: Task) -> Iterator[str]:
    """Wherever a task can name a real source."""
    yield task.system or ""
    yield from (turn.prompt for turn in task.turns)
    yield from (f"{name}\n{as_text(name, data) or ''}" for name, data in task.files.items())
    yield from (source for cited in task.risks.citations for source in cited.sources)
    results = [tool.result for tool in task.business_tools]
    yield json.dumps([task.state, results], ensure_ascii=False, default=str)


def dropped_row(text: str) -> str | None:
    """The last item of the longest JSON list, or the last line of anything else."""
    try:
        value = json.loads(text)
    except ValueError:
        lines = text.rstrip().splitlines(keepends=True)
        return "".join(lines[:-1]) if len(lines) > 1 else None
    candidates = value.values() if isinstance(value, dict) else [value]
    rows = max((v for v in candidates if isinstance(v, list)), key=len, default=None)
    if not rows:
        return None
    rows.pop()
    return json.dumps(value, ensure_ascii=False)


def null_to_zero(text: str) -> str | None:
    changed, count = NULL.subn(r"\g<1>0", text, count=1)
    return changed if count else None


def wrong_choice(text: str) -> str | None:
    if _CHOICE.fullmatch(text):
        return next((letter for letter in "ABCDEFGHIJ" if letter not in text), None)
    if word := _OPPOSITES.get(text.strip().lower()):
        return word
    changed, count = re.subn(r"\b(true|false)\b", lambda m: _OPPOSITES[m[1]], text, count=1)
    return changed if count else None


DAMAGES: dict[str, Callable[[str], str | None]] = {
    "changed_figure": changed_figure,
    "dropped_row": dropped_row,
    "null_to_zero": null_to_zero,
    "wrong_choice": wrong_choice,
}


def damaged(solution: Solution) -> Iterator[Damaged]:
    """Every way to make one mistake in a turn's work, in a stable order.

    A part that none of `DAMAGES` fits is `left_out`, so each part has at least one.
    """

    def but(kind: str, where: str, **change: object) -> Damaged:
        return Damaged(kind, where, solution.model_copy(update=change))

    for kind, text in _in_text(solution.answer) or [("left_out", "I could not work this out.")]:
        yield but(kind, "answer", answer=text)
    for name, data in sorted(solution.files.items()):
        others = {other: kept for other, kept in solution.files.items() if other != name}
        versions = _in_file(data)
        for kind, changed in versions:
            yield but(kind, name, files=others | {name: changed})
        if not versions:
            yield but("left_out", name, files=others)
    for index, step in enumerate(solution.steps):
        before, after = solution.steps[:index], solution.steps[index + 1 :]
        for kind, steps in list(_in_step(step)) or [("left_out", ())]:
            yield but(kind, f"step {index + 1}", steps=(*before, *steps, *after))


def _in_text(text: str) -> list[tuple[str, str]]:
    return [(kind, made) for kind, damage in DAMAGES.items() if (made := damage(text))]


def _in_step(step: Step) -> Iterator[tuple[str, tuple[Step, ...]]]:
    for kind, text in _in_text(json.dumps(step.arguments, ensure_ascii=False)):
        with suppress(ValueError):
            yield kind, (Step(tool=step.tool, arguments=json.loads(text)),)


def _in_file(data: bytes) -> list[tuple[str, bytes]]:
    if zipfile.is_zipfile(io.BytesIO(data)):
        made = {
            "changed_figure": in_office(data, lambda xml: changed_figure(xml, _OFFICE_FIGURE)),
            "dropped_row": in_office(data, dropped_office_row),
        }
        return [(kind, changed) for kind, changed in made.items() if changed]
    try:
        return [(kind, text.encode()) for kind, text in _in_text(data.decode())]
    except UnicodeDecodeError:
        return []


def dropped_office_row(xml: str) -> str | None:
    rows = list(_OFFICE_ROW.finditer(xml))
    return xml[: rows[-1].start()] + xml[rows[-1].end() :] if len(rows) > 1 else None


def in_office(data: bytes, damage: Callable[[str], str | None]) -> bytes | None:
    """Edits the XML itself: saving through a library would stamp the time into the file."""
    output, done = io.BytesIO(), False
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(output, "w") as new:
        for entry in old.infolist():
            part = old.read(entry)
            if _OFFICE_PART.fullmatch(entry.filename):
                changed = damage(part.decode(errors="replace"))
                part, done = (changed.encode(), True) if changed else (part, done)
            new.writestr(entry, part)
    return output.getvalue() if done else None
