"""Does a report pass a policy, and did any case get worse than in the baseline?"""

from dataclasses import dataclass
from typing import Any

from sqbench_pipeline.gate.check import Check, among, when
from sqbench_pipeline.gate.conditions import differing_conditions
from sqbench_pipeline.gate.limits import figure_checks, spending_checks
from sqbench_pipeline.gate.policy import Policy, policy_evidence
from sqbench_pipeline.gate.report import Report
from sqbench_pipeline.gate.rules.evidence import forbidden_tools
from sqbench_pipeline.gate.totals import totals_of
from sqbench_pipeline.hashing import sha256_of
from sqbench_pipeline.wording import some

GATE_VERSION = "quality-gate-1"


@dataclass(frozen=True)
class Verdict:
    """`policy` has its case IDs filled in."""

    policy: Policy
    report: Report
    baseline: Report | None
    checks: tuple[Check, ...]
    metrics: dict[str, Any]
    tokens_complete: bool

    @property
    def passed(self) -> bool:
        return all(check.passed for check in self.checks)

    def as_json(self) -> dict[str, Any]:
        snapshot = self.policy.snapshot()
        return {
            "gate_version": GATE_VERSION,
            "policy": snapshot,
            "policy_sha256": sha256_of(snapshot),
            "report_sha256": self.report.sha256,
            "baseline_sha256": self.baseline.sha256 if self.baseline else None,
            "model": self.report.model,
            "report_ts": self.report.ts,
            "scorer_version": self.report.conditions.get("scorer_version"),
            "passed": self.passed,
            "checks": [check.as_json() for check in self.checks],
            "metrics": self.metrics,
        }


def decide(report: Report, policy: Policy, baseline: Report | None = None) -> Verdict:
    resolved, checks = policy_evidence(policy, report)
    planned = set(resolved.case_ids)
    failed = sorted(planned - report.passed_ids)
    passed = len(planned) - len(failed)
    totals = totals_of(report)
    checks.append(_success_rate(len(planned), failed, policy.min_success_rate))
    if policy.must_pass:
        faults = among("did not pass", set(policy.must_pass) - report.passed_ids)
        checks.append(Check.of("must_pass", faults, "every case that must pass does"))
    faults = forbidden_tools(report, policy.forbidden_tools)
    checks.append(Check.of("forbidden_tools", faults, "no tool that the policy forbids appears"))
    checks += [*spending_checks(policy, totals), *figure_checks(policy, report.own.figures)]
    regressions: list[str] = []
    if baseline is not None:
        checks.append(compatible := _baseline_compatible(report, policy, baseline))
        if compatible.passed:
            regressions = sorted(baseline.passed_ids - report.passed_ids)
            checks.append(_case_regressions(regressions, policy.max_regressions))
    metrics = {
        "planned": len(planned) or None,
        "executed": len(report.executed),
        "passed": passed if planned else None,
        "success_rate": passed / len(planned) if planned else None,
        "failed_case_ids": failed,
        "p50_case_duration_ms": totals.p50_ms,
        "p95_case_duration_ms": totals.p95_ms,
        "total_tokens": totals.tokens,
        "estimated_costs": {currency: f"{total:f}" for currency, total in totals.costs.items()},
        "costs_complete": not totals.unmeasured,
        "unmeasured": totals.unmeasured,
        "regressions": regressions,
        "latency_method": "nearest-rank",
    }
    return Verdict(resolved, report, baseline, tuple(checks), metrics, totals.tokens_complete)


def _success_rate(planned: int, failed: list[str], least: float) -> Check:
    if not planned:
        return Check("success_rate", False, "unknown, as the list of cases could not be verified")
    passed = planned - len(failed)
    detail = f"{passed:,} of {planned:,} passed, and the minimum rate is {least}"
    if passed / planned >= least:
        return Check("success_rate", True, detail)
    return Check("success_rate", False, f"{detail}; not passed: {some(failed)}", tuple(failed))


def _baseline_compatible(report: Report, policy: Policy, baseline: Report) -> Check:
    """The source may differ: that is the change under test."""
    differing = differing_conditions(report, baseline)
    faults = [
        *when(report.model != baseline.model, f"it is of {baseline.model}, not {report.model}"),
        *when(bool(differing), f"its conditions differ: {some(differing)}"),
    ]
    for check in policy_evidence(policy, baseline)[1]:
        faults += when(not check.passed, f"it fails {check.code} ({check.detail})")
    return Check.of("baseline_compatible", faults, "same model and conditions, with full evidence")


def _case_regressions(regressions: list[str], allowed: int) -> Check:
    if not regressions:
        return Check("case_regressions", True, "every case that passed in the baseline still does")
    detail = f"{len(regressions):,} passed in the baseline and not now ({allowed:,} allowed)"
    met = len(regressions) <= allowed
    offenders = () if met else tuple(regressions)
    return Check("case_regressions", met, f"{detail}: {some(regressions)}", offenders)
