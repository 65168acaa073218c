"""`recorded`: the score that another harness gave, which an import keeps with the trial."""

import re
from decimal import Decimal
from fractions import Fraction
from typing import Literal

from pydantic import JsonValue

from sqbench_pipeline.criteria.base import Criterion, Delivery, Outcome

# An imported trial's final state holds, under this key, `{scorer: {value, reason}}`.
SCORES = "recorded_scores"

_WORDS = {
    **dict.fromkeys(("c", "correct", "true", "yes", "pass", "passed"), Fraction(1)),
    **dict.fromkeys(("i", "n", "incorrect", "false", "no", "fail", "failed"), Fraction(0)),
    "p": Fraction(1, 2),
}
_NUMBER = re.compile(r"[-+]?(?:\d{1,40}\.?\d{0,40}|\.\d{1,40})(?:e[-+]?\d{1,3})?")


def number_of(value: JsonValue) -> Fraction | None:
    """A score on its own scale. The letters are Inspect's: correct, incorrect, partial, none."""
    text = str(value).strip().lower()
    return Fraction(text) if _NUMBER.fullmatch(text) else _WORDS.get(text)


class Recorded(Criterion):
    """`expected` is what the harness graded against. It only tells one dataset from another."""

    type: Literal["recorded"]
    scorer: str
    pass_at: Decimal | None = None
    expected: str | None = None

    def grade(self, delivery: Delivery) -> Outcome:
        return self.read(delivery.state)

    def read(self, state: JsonValue) -> Outcome:
        scores = state.get(SCORES) if isinstance(state, dict) else None
        score = scores.get(self.scorer) if isinstance(scores, dict) else None
        if not isinstance(score, dict):
            return self._of(None)
        return self._of(score.get("value"), str(score.get("reason") or "") or None)

    def _of(self, value: JsonValue, evidence: str | None = None) -> Outcome:
        if value is None:
            return Outcome(None, f"no {self.scorer} score was recorded", evidence)
        said, number = f"{self.scorer} was recorded as {str(value)[:60]}", number_of(value)
        if number is None:
            return Outcome(None, f"{said}, which is not a score", evidence)
        if self.pass_at is not None:
            passes = number >= Fraction(self.pass_at)
            return Outcome(Fraction(passes), f"{said}; {self.pass_at} passes", evidence)
        if not 0 <= number <= 1:
            return Outcome(None, f"{said}, outside 0 to 1; import with --pass-at", evidence)
        return Outcome(number, said, evidence)
