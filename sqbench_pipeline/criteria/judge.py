"""`judge`: a model marks each point of a rubric met or not met."""

from typing import Literal

from pydantic import field_validator

from sqbench_pipeline.criteria.review import Rubric
from sqbench_pipeline.criteria.spelling import listed
from sqbench_pipeline.dimensions import DIMENSIONS, Dimension


class Judged(Rubric):
    """`risks` are the dimensions in which the judge may add a finding."""

    type: Literal["judge"]
    risks: tuple[Dimension, ...] = ()

    @field_validator("risks", mode="before")
    @classmethod
    def _all_or_some(cls, risks: object) -> object:
        return DIMENSIONS if risks == "all" else listed(risks)
