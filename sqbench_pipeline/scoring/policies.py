"""The risk policy and the weighting policy: the numbers that the formulas use."""

from decimal import Decimal
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from sqbench_pipeline.dimensions import DIMENSIONS, Dimension
from sqbench_pipeline.files.documents import read_document
from sqbench_pipeline.files.validation import validated
from sqbench_pipeline.frozen import Frozen
from sqbench_pipeline.policies import locate

Share = Annotated[Decimal, Field(ge=0, le=1, decimal_places=12)]


class RiskRule(Frozen):
    deduction: Share
    hallucination: bool = False


class RiskPolicy(Frozen):
    format_version: Literal[1] = 1
    name: str
    dimensions: dict[Dimension, RiskRule]

    @model_validator(mode="after")
    def _covers_every_dimension(self) -> Self:
        if missing := [name for name in DIMENSIONS if name not in self.dimensions]:
            raise ValueError(f"dimensions has no deduction for {', '.join(missing)}")
        return self

    @property
    def hallucinations(self) -> list[Dimension]:
        return [name for name, rule in self.dimensions.items() if rule.hallucination]


class Weights(Frozen):
    L1: Share
    L2: Share
    L3: Share

    @model_validator(mode="after")
    def _add_up_to_one(self) -> Self:
        if (total := self.L1 + self.L2 + self.L3) != 1:
            raise ValueError(f"the weights add up to {total}, and must add up to 1")
        return self


class WeightingPolicy(Frozen):
    format_version: Literal[1] = 1
    name: str
    overall: Weights
    industry: Weights


def read_risk_policy(name: str, root: Path) -> RiskPolicy:
    path = locate("risk", name, root)
    return validated(RiskPolicy, read_document(path), file=path)


def read_weighting_policy(name: str, root: Path) -> WeightingPolicy:
    path = locate("weighting", name, root)
    return validated(WeightingPolicy, read_document(path), file=path)
