"""Are these reports of one experiment, so that a difference is a difference between the models?"""

from collections.abc import Mapping
from dataclasses import replace

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.gate.check import Check, among, when
from sqbench_pipeline.gate.conditions import differing_conditions
from sqbench_pipeline.gate.integrity import integrity_checks, planned_turns
from sqbench_pipeline.gate.report import Report
from sqbench_pipeline.wording import some

# Older reports record no tool attempts. That matters to a gate, not to comparability.
_RECOUNTED = (
    "fixed_denominator",
    "turns_complete",
    "results_consistent",
    "source_stable",
    "metering_complete",
)


def strict_checks(reports: Mapping[str, Report]) -> list[Check]:
    """Each report is held against the first, and recounted from its rows. Keys are labels."""
    (first_label, first), *others = reports.items()
    sources, conditions = [], []
    for label, report in others:
        pair = f"{first_label} and {label}"
        sources += when(report.source_sha256 != first.source_sha256, f"{pair} differ in source")
        keys = differing_conditions(first, report)
        conditions += when(bool(keys), f"{pair} differ in {some(keys)}")
        turns = planned_turns(first).items() ^ planned_turns(report).items()
        conditions += among(f"{pair} differ in the turns of", (case for case, _ in turns))
    checks = [
        Check.of("same_source", sources, "all ran the same source"),
        Check.of("same_conditions", conditions, "all ran under the same conditions"),
    ]
    for label, report in reports.items():
        own = integrity_checks(report)
        checks += [replace(own[code], code=f"{code}:{label}") for code in _RECOUNTED]
    return checks


def require_same_tasks(reports: Mapping[str, Report]) -> None:
    """Pass counts on different tasks say nothing about each other."""
    (first_label, first), *others = reports.items()
    for label, report in others:
        unshared = sorted(set(first.suite.case_ids) ^ set(report.suite.case_ids))
        hashes = [each.conditions.get("case_sha256") for each in (first, report)]
        if unshared or (None not in hashes and hashes[0] != hashes[1]):
            why = f"only one has {some(unshared)}" if unshared else "their case_sha256 differs"
            raise InputError(f"{first_label} and {label} ran different task sets: {why}")
