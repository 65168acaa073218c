"""One spelling for text that reads the same: full-width forms, invisible marks and spacing."""

import re
import unicodedata
from datetime import date
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator

# NFKC would be shorter, but it turns 10² into 102.
_NARROW = {
    **{wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)},
    **str.maketrans("−‐‑“”‘’\u3000\xa0\u2009\u202f", "---\"\"''    ", "\u200b\u2060\ufeff\xad"),
}
_WIDE = re.compile(f"[{''.join(map(chr, _NARROW))}]+")
_COMMA_IN_DIGITS = re.compile(r"((?<![\d.])\d\d?(?:，\d{3}(?!\d))++)|(?<=\d)，(?=\d)", re.ASCII)
_GAP_BESIDE_CHINESE = re.compile(r" (?:(?=[\u3001-\u9fff])|(?<=[\u3001-\u9fff] ))")


def narrow(text: str) -> str:
    if text.isascii():
        return text
    # Finding the few characters to change is several times quicker than translating every one.
    return _WIDE.sub(lambda run: run[0].translate(_NARROW), unicodedata.normalize("NFC", text))


def numbers_apart(text: str) -> str:
    """Before `narrow`: the Chinese comma parts two numbers in 100，200, but not in 1，250."""
    if "，" not in text:
        return text
    return _COMMA_IN_DIGITS.sub(lambda found: found[1] or ";", text)


def comparable(text: str, *, case_sensitive: bool = False) -> str:
    text = " ".join(narrow(text).split())
    if not text.isascii():
        text = _GAP_BESIDE_CHINESE.sub("", text)
    return text if case_sensitive else text.casefold()


def as_written(value: object) -> object:
    """The text of a value that YAML took for a number, a boolean or a date."""
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) if isinstance(value, int | float | date) else value


def listed(value: object) -> object:
    return value if isinstance(value, list | tuple) else (value,)


def _not_blank(text: str) -> str:
    if not narrow(text).strip():
        raise ValueError("is blank")
    return text


Text = Annotated[str, BeforeValidator(as_written), AfterValidator(_not_blank)]
Texts = Annotated[tuple[Text, ...], BeforeValidator(listed)]
