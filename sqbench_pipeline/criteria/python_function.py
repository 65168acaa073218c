"""`python`: the user's own function decides the score."""

from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, JsonValue, model_validator

from sqbench_pipeline.criteria.base import Criterion, Delivery, Outcome
from sqbench_pipeline.criteria.outcomes import excerpt
from sqbench_pipeline.files.text import read_text
from sqbench_pipeline.sandbox.own_code import CallFailed, call


class PythonFunction(Criterion):
    """`function` names a function in `code`. `FILE.py:name` has the loader read `code` in."""

    type: Literal["python"]
    code: str
    function: str = "grade"
    args: dict[str, JsonValue] = {}
    timeout_s: float = Field(default=60, gt=0, le=86_400)

    @classmethod
    def embed(cls, spec: dict[str, Any], folder: Path) -> dict[str, Any]:
        named = spec.get("function")
        if "code" in spec or not isinstance(named, str):
            return spec
        file, name = (named, "grade") if named.endswith(".py") else named.rpartition(":")[::2]
        if not file:
            return spec
        return {**spec, "function": name, "code": read_text(folder / file).replace("\r\n", "\n")}

    @model_validator(mode="after")
    def _defines_the_function(self) -> Self:
        try:
            names = compile(self.code, "code", "exec", dont_inherit=True).co_names
        except SyntaxError as error:
            raise ValueError(f"line {error.lineno} of the code: {error.msg}") from None
        if self.function not in names:
            raise ValueError(f"the code defines no function named {self.function!r}")
        return self

    def grade(self, delivery: Delivery) -> Outcome:
        plain = replace(delivery, files=dict(delivery.files), inputs=dict(delivery.inputs))
        try:
            result = call(self.code, self.function, plain, self.args, self.timeout_s)
        except CallFailed as error:
            return Outcome(None, excerpt(f"{self.function} {error}"))
        score, reason, evidence = _parts(result)
        if (exact := _fraction(score)) is None:
            wanted = "True, False or a number from 0 to 1"
            return Outcome(None, excerpt(f"{self.function} returned {result!r}, not {wanted}"))
        reason = reason or f"{self.function} returned {score}"
        return Outcome(
            exact, excerpt(str(reason)), None if evidence is None else excerpt(str(evidence))
        )


def _parts(result: object) -> tuple[object, object, object]:
    match result:
        case Outcome():
            return result.score, result.reason, result.evidence
        case {"score": score, **rest}:
            return score, rest.get("reason"), rest.get("evidence")
        case (score, str() as reason):
            return score, reason, None
    return result, None, None


def _fraction(score: object) -> Fraction | None:
    """0.1 is a tenth, as it was written, and not the float nearest to that."""
    if not isinstance(score, int | float | Decimal | Fraction):
        return None
    try:
        exact = Fraction(score if isinstance(score, int) else str(score))
    except ValueError:
        return None
    return exact if 0 <= exact <= 1 else None
