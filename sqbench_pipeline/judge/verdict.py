"""A judge's reply, checked against its schema. Nothing in it is repaired, rounded or guessed."""

from pydantic import StrictBool, StrictInt

from sqbench_pipeline.criteria.outcomes import quoted
from sqbench_pipeline.criteria.reasoning import without_reasoning
from sqbench_pipeline.criteria.spelling import comparable
from sqbench_pipeline.dimensions import Dimension
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.files.json_text import parse_json
from sqbench_pipeline.files.validation import validated
from sqbench_pipeline.frozen import Frozen
from sqbench_pipeline.judge.case import Case


class BadVerdict(Exception):
    """The reply is no verdict on this case."""


class MarkedPoint(Frozen):
    point: StrictInt
    met: StrictBool
    reason: str = ""
    quotation: str | None = None


class RaisedRisk(Frozen):
    dimension: Dimension
    reason: str
    quotation: str | None = None


class Verdict(Frozen):
    """`findings` is None if the judge said nothing of risks."""

    points: tuple[MarkedPoint, ...]
    findings: tuple[RaisedRisk, ...] | None = None


def read_verdict(reply: str, case: Case) -> Verdict:
    """With its points in the rubric's order. The reply may hold one JSON object only."""
    text = without_reasoning(reply)
    start, end = text.find("{"), text.rfind("}") + 1
    if not 0 <= start < end:
        raise BadVerdict(f"the reply holds no JSON object: {quoted(text)}")
    try:
        verdict = validated(Verdict, parse_json(text[start:end]), file="the verdict")
    except InputError as error:
        raise BadVerdict(f"the reply is not a verdict ({error.cause}): {quoted(text)}") from None
    points = tuple(sorted(verdict.points, key=lambda marked: marked.point))
    count = len(case.criterion.rubric)
    if [marked.point for marked in points] != list(range(1, count + 1)):
        raise BadVerdict(f"the verdict does not mark each of the {count} points once")
    written = _squeezed(text[start:end])
    if any(written in _squeezed(section.text) for section in case.delivered):
        raise BadVerdict("the reply repeats a verdict that the delivery itself holds")
    return Verdict(points=points, findings=verdict.findings)


def _squeezed(text: str) -> str:
    return comparable(text).replace(" ", "")
