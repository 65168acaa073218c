"""What several reports passed, and the cases on which they part from the first."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sqbench_pipeline.gate.check import Check
from sqbench_pipeline.gate.report import Report
from sqbench_pipeline.gate.strict import require_same_tasks, strict_checks


@dataclass(frozen=True)
class Side:
    """`gained` and `lost` are against the first report, on the cases that both have settled."""

    reference: str
    model: str
    kind: str
    planned: int
    passed: int
    unsettled: int
    gained: list[str]
    lost: list[str]


@dataclass(frozen=True)
class Comparison:
    """`sides` is empty when a strict comparison fails: there is then nothing to conclude."""

    checks: list[Check]
    sides: list[Side]

    @property
    def comparable(self) -> bool:
        return all(check.passed for check in self.checks)

    def as_json(self) -> dict[str, Any]:
        return {
            "format_version": 1,
            "comparable": self.comparable,
            "note": MEANING,
            "checks": [check.as_json() for check in self.checks],
            "reports": [vars(side) for side in self.sides],
        }


MEANING = "Comparable does not mean passed: only `sqbench gate` says if a result is good enough."


def compare(reports: Mapping[str, Report], *, strict: bool) -> Comparison:
    checks = strict_checks(reports)
    if strict and not all(check.passed for check in checks):
        return Comparison(checks, [])
    require_same_tasks(reports)
    first = next(iter(reports.values()))
    return Comparison(checks, [_side(label, report, first) for label, report in reports.items()])


def _side(label: str, report: Report, first: Report) -> Side:
    planned, settled = set(report.suite.case_ids), settled_cases(report)
    shared = settled & settled_cases(first)
    return Side(
        reference=label,
        model=report.model,
        kind=report.own.kind,
        planned=len(planned),
        passed=len(planned & report.passed_ids),
        unsettled=len(planned - settled),
        gained=sorted(shared & report.passed_ids - first.passed_ids),
        lost=sorted(shared & first.passed_ids - report.passed_ids),
    )


def settled_cases(report: Report) -> set[str]:
    """The planned cases that ran and have a score."""
    scored = {row.case_id for row in report.executed if row.pending is not True}
    return scored.intersection(report.suite.case_ids)
