"""The outcome of one check, and the faults that it is made from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqbench_pipeline.wording import some


class Fault(NamedTuple):
    """One way in which a report breaks a rule, and the cases that it touches."""

    text: str
    case_ids: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class Check:
    """`detail` names the first few offenders; `case_ids` holds them all, sorted."""

    code: str
    passed: bool
    detail: str
    case_ids: tuple[str, ...] = ()

    @classmethod
    def of(cls, code: str, faults: Sequence[Fault], otherwise: str) -> "Check":
        """A check that fails on any fault, and says `otherwise` when there is none."""
        offenders = sorted({case_id for fault in faults for case_id in fault.case_ids})
        detail = "; ".join(fault.text for fault in faults) or otherwise
        return cls(code, not faults, detail, tuple(offenders))

    def as_json(self) -> dict[str, object]:
        return {"code": self.code, "passed": self.passed, "detail": self.detail}


def among(text: str, case_ids: Iterable[str]) -> list[Fault]:
    """A fault that names these cases, or none if there are none."""
    offenders = sorted(set(case_ids))
    return [Fault(f"{text}: {some(offenders)}", offenders)] if offenders else []


def when(broken: bool, text: str) -> list[Fault]:
    return [Fault(text)] if broken else []
