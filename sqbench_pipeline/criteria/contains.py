"""`contains`: the answer holds all of some phrases, one of others and none of the rest."""

from contextlib import suppress
from typing import Literal, Self

from pydantic import AliasChoices, Field, field_validator, model_validator

from sqbench_pipeline.criteria.base import Outcome
from sqbench_pipeline.criteria.json_text import parsed
from sqbench_pipeline.criteria.outcomes import BadDelivery, quoted, verdict
from sqbench_pipeline.criteria.phrases import Passage
from sqbench_pipeline.criteria.reading import TextCriterion
from sqbench_pipeline.criteria.spelling import Texts


class Contains(TextCriterion):
    type: Literal["contains"]
    expected: Texts = Field(default=(), validation_alias=AliasChoices("expected", "all"))
    any: Texts = ()
    none: Texts = ()
    case_sensitive: bool = False
    whole_words: bool = True

    @field_validator("expected", mode="before")
    @classmethod
    def _list_in_a_cell(cls, expected: object) -> object:
        if isinstance(expected, str) and expected.lstrip("[ \n").startswith('"'):
            with suppress(BadDelivery):
                return parsed(expected) if expected.lstrip().startswith("[") else expected
        return expected

    @model_validator(mode="after")
    def _asks_for_something(self) -> Self:
        if not (self.expected or self.any or self.none):
            raise ValueError("give `expected`, `any` or `none`")
        return self

    def grade_text(self, text: str) -> Outcome:
        passage = Passage(text, case_sensitive=self.case_sensitive)
        found = {
            phrase: passage.find(phrase, whole_words=self.whole_words)
            for phrase in (*self.expected, *self.any, *self.none)
        }
        faults = [f"lacks {quoted(phrase)}" for phrase in self.expected if not found[phrase]]
        if self.any and not any(found[phrase] for phrase in self.any):
            faults.append(f"holds none of {', '.join(map(quoted, self.any))}")
        faults += [f"holds the banned {quoted(phrase)}" for phrase in self.none if found[phrase]]
        evidence = " … ".join(dict.fromkeys(filter(None, found.values())))
        return verdict(faults, "holds what is required and nothing banned", evidence or text)
