"""The outcomes that the automatic criteria return, kept short enough to store and read."""

from fractions import Fraction

from sqbench_pipeline.criteria.base import Outcome

MAX_EVIDENCE_CHARS = 500
_ONE, _ZERO = Fraction(1), Fraction(0)


class BadDelivery(Exception):
    """The delivery lacks what a criterion needs, such as a file or any JSON. It scores 0."""


class Undecidable(Exception):
    """The delivery may be right, but we cannot tell. The score stays pending."""


def excerpt(text: str, limit: int = MAX_EVIDENCE_CHARS) -> str:
    """Both ends of a long text, since an answer tends to stand at one of them."""
    if len(text) > limit:
        text = f"{text[: limit // 2]}…{text[1 - limit // 2 :]}"
    return text if text.isascii() else text.encode("utf-8", "backslashreplace").decode()


def quoted(text: str) -> str:
    return repr(excerpt(text, 80))


def met(reason: str, evidence: str) -> Outcome:
    return Outcome(_ONE, reason, excerpt(evidence))


def unmet(reason: str, evidence: str | None = None) -> Outcome:
    return Outcome(_ZERO, excerpt(reason), None if evidence is None else excerpt(evidence))


def verdict(faults: list[str], success: str, evidence: str) -> Outcome:
    """Met if there is no fault. Otherwise the first few are the reason."""
    if not faults:
        return met(success, evidence)
    return unmet("; ".join(faults[:3]) + ("; and more" if len(faults) > 3 else ""), evidence)
