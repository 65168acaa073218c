"""Whether a text holds a phrase, without finding 250 in 1250 or "valid" in "invalid"."""

import re
from functools import cached_property, lru_cache

from sqbench_pipeline.criteria.markup import without_emphasis, without_latex
from sqbench_pipeline.criteria.spelling import comparable, numbers_apart

_AMOUNT = r"(?<![\w.,-])(?:[1-9]\d{0,2}(?:,\d{3})++|[1-9]\d*+|0)(?:\.\d++)?(?![\w.-]|,\d)"
_MARKUP = re.compile(r"[*`\\]|\{,\}")


class Passage:
    """A text made ready to be searched for many phrases."""

    def __init__(self, text: str, *, case_sensitive: bool = False) -> None:
        self._text, self._case_sensitive = text, case_sensitive

    def find(self, phrase: str, *, whole_words: bool = True) -> str | None:
        """The phrase with a little of what surrounds it, or None.

        Markup is looked through, unless the phrase holds some: a task may ban `**`.
        """
        text = self._as_written if _MARKUP.search(phrase) else self._bare
        found = _pattern(self._form(phrase), whole_words).search(text)
        return text[max(0, found.start() - 20) : found.end() + 20] if found else None

    @cached_property
    def _as_written(self) -> str:
        return self._form(self._text)

    @cached_property
    def _bare(self) -> str:
        return self._form(without_emphasis(without_latex(self._text)))

    def _form(self, text: str) -> str:
        text = comparable(numbers_apart(text), case_sensitive=self._case_sensitive)
        return text.replace(" %", "%")


@lru_cache(maxsize=1024)
def _pattern(phrase: str, whole_words: bool) -> re.Pattern[str]:
    if not whole_words or not phrase:
        return re.compile(re.escape(phrase))
    parts = re.split(f"({_AMOUNT})", phrase, flags=re.ASCII)
    body = "".join(any_spelling(p) if i % 2 else re.escape(p) for i, p in enumerate(parts))
    return re.compile(_opening(phrase) + body + _ending(phrase))


def any_spelling(amount: str) -> str:
    """A pattern for the amount with or without thousands separators and trailing zeros."""
    whole, _, decimals = amount.replace(",", "").partition(".")
    groups = [whole[max(0, end - 3) : end] for end in range(len(whole), 0, -3)]
    decimals = decimals.rstrip("0")
    return ",?".join(reversed(groups)) + (rf"\.{decimals}0*+" if decimals else r"(?:\.0++)?")


def _opening(phrase: str) -> str:
    if phrase[0].isdigit():
        grouped = r"(?<!\d,)" if re.match(r"(?:\d{3},?)++(?!\d)", phrase) else ""
        in_a_code = r"(?<!(?<![A-Za-z])[A-Za-z])"  # A7, but not USD7
        return rf"(?<!\d)(?<!\d\.){grouped}{in_a_code}(?<!^-)(?<![^0-9A-Za-z-]-)"
    if re.match(r"-\d", phrase):
        return "(?<![0-9A-Za-z])"
    return "(?<![A-Za-z])" if phrase[0].isascii() and phrase[0].isalpha() else ""


def _ending(phrase: str) -> str:
    if phrase[-1].isdigit():
        return r"(?!\d|\.\d|,\d{3}(?!\d)|[万亿])"
    if re.search("[A-Za-z]{4}$", phrase):
        return "(?:e?[sd]|ing)?(?![A-Za-z])"
    return "(?![A-Za-z])" if phrase[-1].isascii() and phrase[-1].isalpha() else ""
