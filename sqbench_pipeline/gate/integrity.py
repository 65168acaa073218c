"""Can a report be trusted? Its rules, grouped as the asset checks and as the gate's checks."""

from collections.abc import Collection, Mapping

from sqbench_pipeline.gate.check import Check
from sqbench_pipeline.gate.report import Report
from sqbench_pipeline.gate.rules import consistency, denominator, evidence

_ALL_RAN = "every case ran once and has a score"
_TURNS_RAN = "every turn ran once and has a trace"
_METERED = "all usage and cost is known"
_RECORDED = "every executed case and turn records its tool attempts"


def integrity_checks(report: Report) -> dict[str, Check]:
    """The asset checks by name, each against the report's own list of cases and turns."""
    case_ids = set(report.suite.case_ids)
    counted = denominator.coverage(report, case_ids) + denominator.execution(report, len(case_ids))
    agreed = consistency.result_consistency(report) + consistency.rollup_consistency(report)
    turns = denominator.turn_coverage(report, planned_turns(report))
    checks = (
        Check.of("fixed_denominator", counted, _ALL_RAN),
        Check.of("metering_complete", evidence.billing(report), _METERED),
        Check.of("turns_complete", turns, _TURNS_RAN),
        Check.of("results_consistent", agreed, "every pass is real and every total adds up"),
        Check.of("tool_evidence_recorded", evidence.tool_evidence(report), _RECORDED),
        Check.of("source_stable", denominator.source_stability(report), "the source was stable"),
    )
    return {check.code: check for check in checks}


def planned_turns(report: Report) -> Mapping[str, int]:
    """Turns per case as the suite declares them, or else as found, to hold against its totals."""
    declared = report.own.suite.case_turns
    if declared is not None:
        return declared
    return {row.case_id: len(row.turns) for row in report.rows if row.turns}


def evidence_checks(
    report: Report,
    case_ids: Collection[str],
    case_turns: Mapping[str, int],
    *,
    billing: bool,
    tool_attempts: bool,
) -> list[Check]:
    """The gate's checks that a candidate and its baseline must both pass."""
    ran = denominator.execution(report, len(case_ids)) + denominator.source_stability(report)
    checks = [
        Check.of("coverage", denominator.coverage(report, case_ids), "every case appears once"),
        Check.of("execution", ran, f"{_ALL_RAN}, on a stable source"),
    ]
    if case_turns:
        turns = denominator.turn_coverage(report, case_turns)
        checks.append(Check.of("turn_coverage", turns, _TURNS_RAN))
    checks += [
        Check.of("result_consistency", consistency.result_consistency(report), "passes are real"),
        Check.of("rollup_consistency", consistency.rollup_consistency(report), "turns add up"),
    ]
    if tool_attempts:
        checks.append(Check.of("tool_attempt_evidence", evidence.tool_evidence(report), _RECORDED))
    if billing:
        checks.append(Check.of("billing_complete", evidence.billing(report), _METERED))
    return checks
