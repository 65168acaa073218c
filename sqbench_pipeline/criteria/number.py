"""`number`: the number that the answer ends on equals the expected one."""

import re
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import Literal

from pydantic import Field, field_validator

from sqbench_pipeline.criteria.base import Outcome
from sqbench_pipeline.criteria.conclusion import conclusion
from sqbench_pipeline.criteria.markup import BOX, one_kind_of_box, without_emphasis
from sqbench_pipeline.criteria.numerals import Numeral, last_numbers, numeral, plain, whole_number
from sqbench_pipeline.criteria.outcomes import excerpt, met, quoted, unmet
from sqbench_pipeline.criteria.reading import TextCriterion
from sqbench_pipeline.criteria.spelling import Text

_EXPRESSION = re.compile(r"\\(?:[dt]?frac|sqrt|pi)(?![a-z])|[√π]|\d ?[+:] ?\d")
_SCALE_OR_PERCENT = re.compile(r"[ $*]{0,3}(%|[百千]?[万亿]|thousand|[mb]illion)")
_EITHER = re.compile(
    r"(?P<unit>.{0,12}?)[ ,、*(]*(?:(?:\bor\b|或者?是?|还是|也可能是|也许是)"
    r"(?: maybe| perhaps| possibly)?|maybe|perhaps|possibly|~"
    r"|(?P<to>\bto\b|到|至)|(?P<and>\band\b))[ *]*|[-–—、]|(?P<dash> [-–—] )"
)
_AFTER_ANOTHER_BOX = re.compile(r"\}[ ,$\\()]*(?:or|或者?)[ $\\(]*$")
_LABEL = re.compile(r"[A-Z][a-z]+ $")
_CHANGE = re.compile(r"(?:from|by|从|由)[^\d]{0,6}$", re.IGNORECASE)
_BETWEEN = re.compile(r"between $", re.IGNORECASE)


class Number(TextCriterion):
    """`tolerance` is in the unit that `expected` is written in: points, for a percentage."""

    type: Literal["number"]
    expected: Text
    tolerance: Decimal = Field(default=Decimal(0), ge=0, max_digits=100)
    relative_tolerance: Decimal = Field(default=Decimal(0), ge=0, lt=1, max_digits=100)

    @field_validator("expected")
    @classmethod
    def _is_a_number(cls, expected: str) -> str:
        _stated_number(expected)
        return expected

    @cached_property
    def _wanted(self) -> Numeral:
        return _stated_number(self.expected)

    def grade_text(self, text: str) -> Outcome:
        if text == self.expected:
            return met("the number is right", self._wanted.text)
        readable = plain(one_kind_of_box(text))
        box = readable.rfind(r"\boxed{")
        if box < 0 or not (boxed := BOX.match(readable, box)):
            return self._by_last_number(conclusion(readable), text)
        if _AFTER_ANOTHER_BOX.search(readable, max(0, box - 20), box):
            return unmet("gives alternatives, not one number", text)
        held = re.sub(r"^- ", "-", without_emphasis(boxed[1]).strip())
        if _EXPRESSION.search(re.split(r"=|≈|\\approx", held)[-1]):
            return unmet(f"gives an expression, not a number: {quoted(held)}", held)
        outcome = self._by_last_number(held, text)
        # The box may hold the answer in the unit asked for, or only the digits of 3.5万.
        if not outcome.score and (after := _SCALE_OR_PERCENT.match(readable, boxed.end())):
            return self._by_last_number(held + after[1], text)
        return outcome

    def _by_last_number(self, readable: str, text: str) -> Outcome:
        tokens = last_numbers(readable)
        if not tokens:
            return unmet("no number was found", text)
        if len(tokens) == 2 and _hedges(*tokens):
            both = readable[tokens[0].start() : tokens[1].end()]
            return unmet(f"gives a range or alternatives, not one number: {quoted(both)}", both)
        found = numeral(tokens[-1])
        if self._accepts(found):
            return met("the number is right", found.text)
        reason = f"expected {self._wanted.text}, but the number given is {excerpt(found.text, 80)}"
        return unmet(reason, found.text)

    def _accepts(self, found: Numeral) -> bool:
        wanted = self._wanted
        if found.value is None or wanted.value is None:
            return False
        # With a percent sign on one side only, 12% stands for 12 or for 0.12.
        readings = [found.value]
        if found.percent != wanted.percent:
            readings.append(found.value / 100 if found.percent else found.value * 100)
        if not (self.tolerance or self.relative_tolerance):
            return wanted.value in readings
        relative = Fraction(self.relative_tolerance) * abs(wanted.value)
        margin = max(Fraction(self.tolerance), relative)
        return any(abs(reading - wanted.value) <= margin for reading in readings)


def _stated_number(expected: str) -> Numeral:
    """A number, with or without a unit, or a worked answer whose last line states it."""
    found = whole_number(expected) if len(expected) < 40 else None
    if found is None:
        line = expected.rpartition("####")[2].strip().rpartition("\n")[2]
        tokens = last_numbers(plain(line))
        if len(tokens) != 1:
            raise ValueError(f"{quoted(line)} must hold one number, such as 1,250.00 or 12%")
        found = numeral(tokens[0])
    if found.value is None:
        raise ValueError(f"{quoted(found.text)} is no quantity; use `exact` for a code or an ID")
    return found


def _hedges(first: re.Match[str], last: re.Match[str]) -> bool:
    """True of "17 or 18" and "17-18", but not of "0.5 or 50%" or "1.5 hours or 90 minutes"."""
    text = first.string
    gap = _EITHER.fullmatch(text, first.end(), last.start())
    if not gap:
        return False
    one, other = numeral(first).quantity or 0, numeral(last).quantity or 0
    if one == other:
        return False
    before = text[max(0, first.start() - 12) : first.start()]
    if (gap["to"] and _CHANGE.search(before)) or (gap["and"] and not _BETWEEN.search(before)):
        return False
    if gap["dash"]:
        return not _LABEL.search(before)  # "Day 3 - 18"
    after = text[last.end() : last.end() + 14]
    if after.startswith((gap["unit"] or "").rstrip("s")):
        return True
    # With a unit on the first only, "17 dollars or 18" wavers, and "2 dozen or 24" converts.
    return not (gap["to"] or after.strip()[:1].isalpha()) and one / 2 <= other <= one * 2
