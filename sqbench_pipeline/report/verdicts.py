"""Each evaluation's latest gate verdict, and whether the evidence has changed since."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from sqbench_pipeline.exchange.gate_report import stored_report
from sqbench_pipeline.gate.policy import COMPLETENESS
from sqbench_pipeline.store.database import Row
from sqbench_pipeline.store.store import Store

State = Literal["passed", "failed", "stale", "ungated", "none"]
_QUALITY_CHECKS = (
    "must_pass",
    "case_regressions",
    "weighted_pass_at_1",
    "pass_at_1",
    "industry",
    "reliability",
    "hallucination_rate",
    "risk_rate",
)


@dataclass(frozen=True)
class Verdict:
    """In a public report, the checks have no detail and the baseline no name."""

    decided_at: datetime
    policy: str
    policy_sha256: str
    baseline: str | None
    passed: bool
    checks: list[Row]
    current: bool
    asks_for_quality: bool


def state_of(verdict: Verdict | None) -> State:
    if verdict is None:
        return "none"
    if not verdict.current:
        return "stale"
    if not verdict.passed:
        return "failed"
    # `--no-gate` passes any finished evaluation, which must not read as an approval.
    return "ungated" if verdict.policy == COMPLETENESS else "passed"


def latest_verdicts(
    store: Store, batch: str, just_gated: Collection[str], *, public: bool
) -> dict[str, Verdict]:
    """Checking a verdict means rebuilding what it judged, which `just_gated` are spared."""
    rows = store.rows(
        "FROM gate_verdict WHERE ends_with(evaluation, $1) ORDER BY decided_at", f"@{batch}"
    )
    verdicts = {}
    for name, row in {row.pop("evaluation"): row for row in rows}.items():
        judged = row.pop("report_sha256")
        row["asks_for_quality"] = any(map(_asks_for_quality, row["checks"]))
        if public:
            row["baseline"] = None
            row["checks"] = [check | {"detail": None} for check in row["checks"]]
        current = name in just_gated or judged == stored_report(store, name).sha256
        verdicts[name] = Verdict(**row, current=current)
    return verdicts


def _asks_for_quality(check: Row) -> bool:
    """A policy may check only the evidence, and then a model that fails every task passes."""
    if check["code"] == "success_rate":
        return not check["detail"].endswith(("rate is 0.0", "rate is 0"))
    return check["code"].partition(":")[0] in _QUALITY_CHECKS
