"""`exact`: the answer is the expected text and nothing more."""

import re
from functools import cached_property
from typing import Literal

from sqbench_pipeline.criteria.base import Outcome
from sqbench_pipeline.criteria.markup import one_kind_of_box
from sqbench_pipeline.criteria.numerals import whole_number
from sqbench_pipeline.criteria.outcomes import met, quoted, unmet
from sqbench_pipeline.criteria.reading import TextCriterion
from sqbench_pipeline.criteria.spelling import Text, Texts, comparable

_NAME = r"(?:(?:the )?(?:final |correct )?answer|(?:最终|正确)?答案)"
_SAYS = rf"(?:{_NAME}(?: is\b:?|[是为]:?|:)|答:|【答案】:?)"
_LABEL = re.compile(rf"\*\*(?:{_SAYS}\*\*|{_NAME}\*\*:)|{_SAYS}", re.IGNORECASE)
_FENCED = re.compile(r"```(?:[\w-]*+[ \r]*+\n)?(.*)```", re.DOTALL)
_PAIRS = [(mark, mark) for mark in ("**", "*", "`", '"', "'", "$")] + [
    *(("「", "」"), ("『", "』"), ("【", "】"), ("\\(", "\\)"), ("\\[", "\\]")),
    ("\\text{", "}"),
    ("\\boxed{", "}"),
]
_BARE_NUMBER = re.compile(r"-?[\d,]++(?:\.\d++)?")


class Exact(TextCriterion):
    """`strict` forgives only the white space around the answer."""

    type: Literal["exact"]
    expected: Text
    also: Texts = ()
    case_sensitive: bool = False
    strict: bool = False

    @cached_property
    def _accepted(self) -> set[str]:
        return {self._form(text) for text in (self.expected, *self.also)}

    def grade_text(self, text: str) -> Outcome:
        if text == self.expected:
            return met("matches", text)
        if not self._is_far_too_long(text):
            form = self._form(text)
            if form in self._accepted or self._is_the_same_amount(form):
                return met("matches", text)
        return unmet(f"expected {quoted(self.expected)}, got {quoted(text.strip())}", text)

    def _is_far_too_long(self, text: str) -> bool:
        """No dressing adds this many words, so a long reply need not be respelled."""
        most = 100 + 2 * max(map(len, self._accepted))
        return len(text.split(maxsplit=most)) > most

    def _form(self, text: str) -> str:
        text = text.strip()
        if self.strict:
            return text.replace("\r\n", "\n")
        if fenced := _FENCED.fullmatch(text):
            text = fenced[1]
        text = comparable(one_kind_of_box(text), case_sensitive=self.case_sensitive)
        return text if text.isalnum() and text.isascii() else _undressed(text)

    def _is_the_same_amount(self, form: str) -> bool:
        """An answer may add separators and zeros. It may not drop a zero: 3.10 may be a version."""
        if self.strict or not _BARE_NUMBER.fullmatch(form):
            return False
        decimals = "" if "," in self.expected else self.expected.partition(".")[2]
        if not (
            _BARE_NUMBER.fullmatch(self.expected) and form.partition(".")[2].startswith(decimals)
        ):
            return False
        found, wanted = whole_number(form), whole_number(self.expected)
        return bool(found and wanted and found.value is not None and found.value == wanted.value)


def _undressed(text: str) -> str:
    """Without a leading "Answer:", enclosing marks or a final full stop."""
    for _ in range(5):
        bare = text[label.end() :] if (label := _LABEL.match(text)) else text
        bare = bare.strip().removesuffix(".").removesuffix("。")
        if bare.endswith("!") and bare[:-1].isalpha():
            bare = bare[:-1]
        for opening, closing in _PAIRS:
            if bare.startswith(opening) and bare.endswith(closing):
                bare = bare[len(opening) : -len(closing)]
        if not bare or bare == text:
            break
        text = bare
    return text
