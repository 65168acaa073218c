"""`regex`: the answer matches a regular expression."""

from functools import cached_property
from typing import Literal, Self

import regex
from pydantic import AliasChoices, Field, model_validator

from sqbench_pipeline.criteria.base import Outcome
from sqbench_pipeline.criteria.outcomes import Undecidable, met, quoted, unmet
from sqbench_pipeline.criteria.reading import TextCriterion
from sqbench_pipeline.criteria.spelling import Text


class Pattern(TextCriterion):
    type: Literal["regex"]
    pattern: Text = Field(validation_alias=AliasChoices("pattern", "expected"))
    full_match: bool = False
    case_sensitive: bool = True
    timeout_s: float = Field(default=2, gt=0, le=60)

    @cached_property
    def _compiled(self) -> regex.Pattern[str]:
        return regex.compile(self.pattern, 0 if self.case_sensitive else regex.IGNORECASE)

    @model_validator(mode="after")
    def _compiles(self) -> Self:
        try:
            self._compiled  # noqa: B018
        except (regex.error, RecursionError) as error:
            raise ValueError(f"{quoted(self.pattern)} is no regular expression: {error}") from None
        return self

    def grade_text(self, text: str) -> Outcome:
        look = self._compiled.fullmatch if self.full_match else self._compiled.search
        try:
            found = look(text.replace("\r\n", "\n").strip(), timeout=self.timeout_s)
        except TimeoutError:
            raise Undecidable(
                f"the pattern ran for over {self.timeout_s:g} s; simplify it and score again"
            ) from None
        if found:
            return met("matches the pattern", found[0])
        return unmet(f"does not match {quoted(self.pattern)}", text)
