"""Paired tests between reports, whether from files or from the store."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.files.validation import validated
from sqbench_pipeline.frozen import Frozen
from sqbench_pipeline.gate.comparison import settled_cases
from sqbench_pipeline.gate.report import Report
from sqbench_pipeline.gate.rules.denominator import coverage, execution, source_stability
from sqbench_pipeline.gate.strict import require_same_tasks
from sqbench_pipeline.scoring.policies import Share
from sqbench_pipeline.segments import Layer
from sqbench_pipeline.statistics.layout import (
    FAILED,
    PASSED,
    PLAIN,
    UNSETTLED,
    Layout,
    Outcomes,
    Scale,
)
from sqbench_pipeline.statistics.paired import Pair, compare_all, flipped


class _Place(Frozen):
    """What our own reports say of each task. Another tool's tasks are independent and equal."""

    layer: Layer
    layer_weight: Share
    family: str | None = None


@dataclass(frozen=True)
class PairedReports:
    pairs: list[Pair]
    weighted: bool
    notes: list[str]
    task_ids: list[str]
    outcomes: dict[str, Outcomes]

    def flips(self, pair: Pair) -> tuple[list[str], list[str]]:
        """The tasks that only the first passed, and those that only the second did."""
        first, second = self.outcomes[pair.first], self.outcomes[pair.second]
        return flipped(self.task_ids, first, second), flipped(self.task_ids, second, first)


def pair_reports(reports: Mapping[str, Report]) -> PairedReports:
    """Keys are labels. Different task sets are refused."""
    require_same_tasks(reports)
    first_label, first = next(iter(reports.items()))
    if not (task_ids := sorted(set(first.suite.case_ids))):
        raise InputError("lists no cases, so there is nothing to compare", file=first_label)
    stated = {
        label: found for label, r in reports.items() if (found := _places(label, r, task_ids))
    }
    layout, scale, notes = Layout([""] * len(task_ids), [None] * len(task_ids)), PLAIN, []
    if stated:
        label, places = next(iter(stated.items()))
        layout = Layout([place.layer for place in places], [place.family for place in places])
        scale = _scale(places)
        if any(other != places for other in stated.values()):
            notes.append(f"The reports differ in weights or families; those of {label} are used.")
    else:
        notes.append("No report gives layers or families, so tasks count as equal and independent.")
    outcomes = {label: _outcomes(label, report, task_ids) for label, report in reports.items()}
    pairs = compare_all(layout, scale, list(outcomes.values()))
    return PairedReports(pairs, scale is not PLAIN, notes, task_ids, outcomes)


def _places(label: str, report: Report, task_ids: list[str]) -> list[_Place] | None:
    if report.own.format_version is None:
        return None
    rows = {row["case_id"]: row for row in report.data["results"] if "layer_weight" in row}
    if not rows.keys() >= set(task_ids):
        return None
    places, known = [], dict[str, _Place]()
    for task_id in task_ids:
        fields = {name: rows[task_id].get(name) for name in ("layer", "layer_weight", "family")}
        if (key := repr(fields)) not in known:
            known[key] = validated(_Place, fields, file=label, place=f"case {task_id}")
        places.append(known[key])
    return places


def _scale(places: list[_Place]) -> Scale:
    """The weights fall short of 1 when a layer that counts has no tasks."""
    weights = {place.layer: place.layer_weight for place in places if place.layer_weight}
    return {n: Fraction(w) for n, w in weights.items()} if sum(weights.values()) == 1 else PLAIN


def _outcomes(label: str, report: Report, task_ids: list[str]) -> Outcomes:
    settled, passed = settled_cases(report), report.passed_ids
    marks = (PASSED if i in passed else FAILED if i in settled else UNSETTLED for i in task_ids)
    if report.own.kind == "baseline":
        return Outcomes(label, "".join(marks), "a scripted baseline, not a model")
    faults = coverage(report, task_ids) + execution(report, len(task_ids))
    faults += source_stability(report)
    reason = faults[0].text if faults and settled.issuperset(task_ids) else None
    return Outcomes(label, "".join(marks), reason)
