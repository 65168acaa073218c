"""`review`: a person marks each point of a rubric met or not met."""

import re
from fractions import Fraction
from typing import Literal, Self

from pydantic import AliasChoices, Field, field_validator, model_validator

from sqbench_pipeline.criteria.base import Delivery, Outcome
from sqbench_pipeline.criteria.outcomes import BadDelivery
from sqbench_pipeline.criteria.reading import Reads
from sqbench_pipeline.criteria.spelling import Text, Texts, narrow

MAX_POINTS = 50
_BULLET = re.compile(
    r"^[ \t\u3000]*(?:[-*][ \t]|[•·①-⑳]|[(（]?\d{1,2}(?:[、)）]|[.．](?!\d)))[ \t]*", re.MULTILINE
)


class Rubric(Reads):
    """Every point weighs the same. `reference` is an answer known to be right."""

    rubric: Texts = Field(min_length=1, max_length=MAX_POINTS)
    files: Texts = ()
    reference: Text | None = Field(
        default=None, validation_alias=AliasChoices("reference", "expected")
    )

    @field_validator("rubric", mode="before")
    @classmethod
    def _a_list_in_a_cell(cls, rubric: object) -> object:
        """Bulleted or numbered lines are points. What stands above them leads into each."""
        if not isinstance(rubric, str):
            return rubric
        lead, *points = (part.strip() for part in _BULLET.split(rubric))
        return [f"{lead} {point}".strip() for point in points if point] or rubric.strip()

    @field_validator("files")
    @classmethod
    def _each_inside_the_workspace(cls, files: tuple[str, ...]) -> tuple[str | None, ...]:
        return tuple(map(cls._inside_the_workspace, files))

    @model_validator(mode="after")
    def _names_files_one_way(self) -> Self:
        if self.file and self.files:
            raise ValueError("give `file` or `files`, not both")
        return self

    @property
    def named_files(self) -> tuple[str, ...]:
        return (self.file,) if self.file else self.files

    def files_to_read(self, delivery: Delivery) -> dict[str, bytes]:
        """The files that it names, or else all that the turn left new or changed."""
        if self.named_files:
            return {name: self.bytes_of(delivery, name) for name in self.named_files}
        files = sorted(delivery.files.items())
        return {name: data for name, data in files if delivery.inputs.get(name) != data}

    def examine(self, delivery: Delivery) -> Outcome:
        """Nobody needs to read a delivery that is not there."""
        answer = "" if self.named_files else narrow(delivery.answer).strip()
        if not (answer or any(data.strip() for data in self.files_to_read(delivery).values())):
            raise BadDelivery("no delivery: there is nothing to read")
        return Outcome(None, f"waits for {'the judge' if self.type == 'judge' else 'a person'}")


class Reviewed(Rubric):
    type: Literal["review"]


def share_met(marks: list[bool | None]) -> Fraction | None:
    return None if None in marks else Fraction(marks.count(True), len(marks))
