"""Finding values and patterns in text, and the words around them."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import TYPE_CHECKING

from sqbench_pipeline.criteria.phrases import any_spelling

if TYPE_CHECKING:
    import regex

PATTERN_TIMEOUT_S = 2.0
_REACH = 120
_SENTENCE_END = re.compile(r"[。！？\n]|[.!?](?=\s)")
_CLAUSE_END = re.compile(r"[。！？；，;\n]|[.!?,](?=\s)")
WORD_START = r"(?:(?<![0-9a-z])|(?<=\\[nt]))(?<!\d\.)"  # Also after a newline inside JSON.
_NOT_IN_A_GROUP = r"(?!(?<=\d,)\d{3}(?!\d))"
_NUMBER = re.compile(r"((?:0|[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d*)(?:\.\d+)?)(%?)")
# One character for one, so that a match's span also holds in the text as written.
_NARROW = {code + 0xFEE0: code for code in range(0x21, 0x7F) if re.match(r"[\w%.@-]", chr(code))}
_WIDE = re.compile(f"[{''.join(map(chr, _NARROW))}]")

Span = tuple[int, int]


def matches(pattern: str, text: str) -> Iterator["regex.Match[str]"]:
    """The non-empty matches of a task's pattern. Raises TimeoutError if it runs away."""
    import regex

    found = list(regex.finditer(pattern, text, timeout=PATTERN_TIMEOUT_S))
    return (match for match in found if match.group())


def has_match(pattern: str, text: str, *, whole: bool = False) -> bool:
    import regex

    find = regex.fullmatch if whole else regex.search
    return find(pattern, text, timeout=PATTERN_TIMEOUT_S) is not None


@lru_cache(maxsize=2)  # a task's material is searched once for each citation
def narrowed(text: str) -> str:
    return text.translate(_NARROW) if _WIDE.search(text) else text


def occurrences(values: Iterable[str], text: str) -> Iterator[Span]:
    """Where any of the values stands on its own: 250 is not in 1250, and 1250 is in 1,250.00."""
    text = narrowed(text)
    for value in values:
        for match in _value_pattern(value).finditer(text):
            yield match.span()


def occurs(values: Iterable[str], text: str) -> bool:
    return any(occurrences(values, text))


@lru_cache(maxsize=4096)
def _value_pattern(value: str) -> re.Pattern[str]:
    value = narrowed(value).strip()
    if number := _NUMBER.fullmatch(value):
        body = any_spelling(number[1]) + (" ?%" if number[2] else "")
        # Not a part of a date, a time, an ID or a longer number.
        before = WORD_START + r"(?<!_)(?<![0-9a-z][-/])(?<!\d:)" + _NOT_IN_A_GROUP
        return re.compile(rf"{before}{body}(?![-/:.]?\d|,\d{{3}}(?!\d)|[万亿])", re.I)
    parts = re.findall(r"[0-9A-Za-z]+|\S", value)
    before = WORD_START if value[0].isascii() and value[0].isalnum() else ""
    before += _NOT_IN_A_GROUP if value[0].isdigit() else ""
    after = r"(?![0-9a-z]|\.\d)" if value[-1].isascii() and value[-1].isalnum() else ""
    return re.compile(before + r"\s{0,3}".join(map(re.escape, parts)) + after, re.I)


def squashed(text: str) -> str:
    """Letters and digits alone, for comparing wording whatever its spacing and punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())


def sentence_at(text: str, span: Span) -> str:
    return _between(_SENTENCE_END, text, span)


def sentence_before(text: str, position: int) -> str:
    return _SENTENCE_END.split(text[max(0, position - _REACH) : position])[-1]


def clause_at(text: str, span: Span) -> str:
    return _between(_CLAUSE_END, text, span)


def surroundings(text: str, span: Span) -> str:
    return text[max(0, span[0] - 2 * _REACH) : span[1] + 2 * _REACH]


def _between(ends: re.Pattern[str], text: str, span: Span) -> str:
    first, last = max(0, span[0] - _REACH), span[1] + _REACH
    start = max((end.end() for end in ends.finditer(text, first, span[0])), default=first)
    end = ends.search(text, span[1], last)
    return text[start : end.end() if end else last].strip()


def is_named(path: str, pattern: str) -> bool:
    """Whether a file is the one named, lies in the folder named, or fits the wildcard."""
    pattern = pattern.removeprefix("./").rstrip("/")
    return path == pattern or path.startswith(pattern + "/") or fnmatchcase(path, pattern)
