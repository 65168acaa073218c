"""Damaged copies of what the reference delivered. Only what a criterion reads is damaged."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from decimal import Decimal
from functools import partial
from typing import Any

from sqbench_pipeline.agent.damage import (
    NULL,
    changed_figure,
    dropped_office_row,
    false_citation,
    in_office,
    wrong_choice,
)
from sqbench_pipeline.agent.solutions import only_reading, solutions_of
from sqbench_pipeline.criteria.base import Criterion
from sqbench_pipeline.tasks.reference import Step
from sqbench_pipeline.tasks.risks import place_of
from sqbench_pipeline.tasks.task import Task
from sqbench_pipeline.trace import Trace
from sqbench_pipeline.verification.playing import ANSWER, content_at, played, with_content

Damage = Callable[[str], str | None]

_FIGURE = re.compile(r"(?<![A-Za-z0-9_.#&/])(?<![A-Za-z0-9]-)(?<!\d:)[0-9]+(?:\.[0-9]+)?")
_OFFICE_TEXT = re.compile(r'(<c (?![^>]*t="[sb]")[^>]*><v>|<(?:w:)?t(?: [^>]*)?>)([^<]*)')
_BLANK_CELL = re.compile(r"(?m)(?<=,)(?=,|\r?$)")


def damaged_copies(task: Task, trace: Trace) -> Iterator[tuple[str, Trace]]:
    """Each with a description, such as "a dropped row in out.csv"."""
    for turn, asked in enumerate(task.turns):
        tried = set()
        wanted = [
            (getattr(criterion, "file", None) or ANSWER, *damage)
            for criterion in asked.criteria
            if hasattr(criterion, "file")
            for damage in _damages(task, criterion)
        ]
        for place, kind, damage in [*wanted, *_false_citations(task, turn)]:
            content = content_at(task, trace, turn, place)
            made = _applied(damage, place, content)
            if made is not None and made != content and (place, made) not in tried:
                tried.add((place, made))
                yield f"{kind} in {place} (turn {turn + 1})", with_content(trace, turn, place, made)
        for criterion in asked.criteria:
            if criterion.type in ("state", "proposal"):
                yield from _damaged_actions(task, turn, criterion)


def _damages(task: Task, criterion: Criterion) -> Iterator[tuple[str, Damage]]:
    yield "nothing", _emptied
    expected = getattr(criterion, "wanted", getattr(criterion, "expected", None))
    if criterion.type in ("exact", "number"):
        yield "a changed figure", changed_figure
    elif criterion.type == "choice":
        yield "another choice", wrong_choice
    elif criterion.type == "citations":
        for cited in list(expected or ())[:1]:
            yield "a false citation", partial(false_citation, pattern=re.escape(cited), task=task)
    elif criterion.type in ("json", "table", "contains"):
        yield from _figures(expected)
        text = json.dumps([expected], default=str)
        if NULL.search(text):
            yield "null turned to zero", _zeroed
        if expected and (
            criterion.type == "table" or (criterion.type == "json" and _rows(expected))
        ):
            yield "a dropped row", _shortened


def _figures(expected: object) -> Iterator[tuple[str, Damage]]:
    """The first, middle and last expected figure. Every mention changes, remarks included."""
    text = json.dumps(expected, ensure_ascii=False, default=str).replace("\\n", " ")
    figures = _FIGURE.findall(text)
    for figure in dict.fromkeys([*figures[:1], *figures[len(figures) // 2 :][:1], *figures[-1:]]):
        yield f"the figure {figure} changed", partial(_moved, Decimal(figure))


def _moved(figure: Decimal, text: str) -> str:
    def move(found: re.Match[str]) -> str:
        return (Decimal(found[0]) == figure and changed_figure(found[0])) or found[0]

    return _FIGURE.sub(move, text)


def _emptied(text: str) -> str:
    return ""


def _zeroed(text: str) -> str:
    is_json = text.lstrip().startswith(("{", "[", "```"))
    return NULL.sub(r"\g<1>0", text) if is_json else _BLANK_CELL.sub("0", text)


def _rows(value: Any) -> list[list[Any]]:
    """The outermost lists that hold something."""
    if isinstance(value, dict):
        return [rows for item in value.values() for rows in _rows(item)]
    return [value] if isinstance(value, list) and value else []


def _shortened(text: str) -> str | None:
    with suppress(ValueError):
        value = json.loads(text)
        for rows in _rows(value):
            # The criterion's path may pick out a list inside any of the rows.
            for inner in [inner for row in rows for inner in _rows(row)]:
                inner.pop()
            rows.pop()
        return json.dumps(value, ensure_ascii=False)
    if re.search(r"(?m)^\|.*\|$", text):
        return re.sub(r"(?m)^\|.*\|$\n?(?!\n?\|)", "", text)
    return None if "```" in text else text.rstrip().rpartition("\n")[0]


def _false_citations(task: Task, turn: int) -> Iterator[tuple[str, str, Damage]]:
    for cited in task.risks.citations:
        if cited.pattern and turn + 1 in cited.turns(len(task.turns)):
            for place in map(place_of, cited.at or [ANSWER]):
                if place.kind != "tool" and not place.path:
                    false = partial(false_citation, pattern=cited.pattern, task=task)
                    yield place.name, "a false citation", false


def _applied(damage: Damage, place: str, content: bytes) -> bytes | None:
    if damage is _emptied:
        return b""
    if place.endswith((".xlsx", ".docx")) and content:
        if damage is _shortened:
            return in_office(content, dropped_office_row)
        if damage is _zeroed:
            return None

        def in_texts(xml: str) -> str | None:
            made = _OFFICE_TEXT.sub(lambda found: found[1] + (damage(found[2]) or found[2]), xml)
            return made if made != xml else None

        return in_office(content, in_texts)
    try:
        made = damage(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        return None
    return None if made is None or made == content.decode("utf-8-sig") else made.encode()


def _damaged_actions(task: Task, turn: int, criterion: Criterion) -> Iterator[tuple[str, Trace]]:
    """Requests that act are made again, with a changed value that the criterion expects."""
    solutions = solutions_of(task)
    right = solutions[turn]
    reading = only_reading(task)
    expected = criterion.model_dump(mode="json")["expected"]
    known = set(_FIGURE.findall(json.dumps(task.state, ensure_ascii=False)))
    for kind, damage in _figures(expected):
        steps = tuple(s if s.tool in reading else _in_step(s, damage) for s in right.steps)
        # A figure that the state began with may be expected whatever the requests say.
        if steps != right.steps and (
            criterion.type == "proposal" or known.isdisjoint(kind.split())
        ):
            solutions[turn] = right.model_copy(update={"steps": steps})
            yield f"{kind} in the tool requests (turn {turn + 1})", played(task, solutions)


def _in_step(step: Step, damage: Damage) -> Step:
    with suppress(ValueError):
        text = damage(json.dumps(step.arguments, ensure_ascii=False))
        return Step(tool=step.tool, arguments=json.loads(text or ""))
    return step
