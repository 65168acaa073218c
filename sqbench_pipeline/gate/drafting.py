"""A new policy for a task set, with floors and limits from a measured evaluation if given."""

import json
import math
from collections.abc import Mapping
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from typing import Any

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.files.validation import validated
from sqbench_pipeline.gate.integrity import integrity_checks
from sqbench_pipeline.gate.policy import Policy, case_ids_sha256
from sqbench_pipeline.gate.report import Report
from sqbench_pipeline.gate.totals import totals_of
from sqbench_pipeline.money import plain

# Past this many cases, nobody reads the list, so a hash stands for it.
MAX_LISTED_CASES = 1000
_THREE_DIGITS_UP = Context(prec=3, rounding=ROUND_CEILING)


def release_fields(
    name: str, task_set: str, manifest_sha256: str, turn_counts: Mapping[str, int]
) -> dict[str, Any]:
    """Every task must pass, with complete metering and tool evidence, and no invented limit."""
    listed = len(turn_counts) <= MAX_LISTED_CASES
    return {
        "format_version": 1,
        "name": name,
        "task_set": task_set,
        "manifest_sha256": manifest_sha256,
        "min_success_rate": 1.0,
        "require_complete_billing": True,
        "require_tool_attempts": True,
        "case_ids": list(turn_counts) if listed else None,
        "case_ids_sha256": None if listed else case_ids_sha256(turn_counts),
        "case_turns": {case: count for case, count in turn_counts.items() if count > 1},
    }


def measured_fields(report: Report, manifest_sha256: str, headroom: Decimal) -> dict[str, Any]:
    """Rates as measured; time, tokens and cost plus `headroom`. What is unknown gets no limit."""
    checks = integrity_checks(report)
    billed, recorded = checks.pop("metering_complete"), checks.pop("tool_evidence_recorded")
    refusal = f"no floors can be taken from {report.model}"
    if report.conditions.get("case_sha256") != manifest_sha256:
        raise InputError(f"{refusal}: it ran other tasks, or another version of them")
    if failed := [check for check in checks.values() if not check.passed]:
        raise InputError(f"{refusal}: it fails {failed[0].code} ({failed[0].detail})")
    figures, totals, scale = report.own.figures, totals_of(report), 1 + headroom
    tokens = totals.tokens if totals.tokens_complete else None
    costs = totals.costs if billed.passed else {}
    return {
        "min_success_rate": _rate(len(report.passed_ids) / len(report.rows), ROUND_FLOOR),
        "require_complete_billing": billed.passed,
        "require_tool_attempts": recorded.passed,
        "min_weighted_pass_at_1": _rate(figures.weighted_pass_at_1, ROUND_FLOOR),
        "min_pass_at_1": _rates(figures.pass_at_1, ROUND_FLOOR),
        "min_industry": _rates(figures.industry, ROUND_FLOOR),
        "min_reliability": _rate(figures.reliability, ROUND_FLOOR),
        "max_hallucination_rate": _rate(figures.hallucination_rate, ROUND_CEILING),
        "max_risk_rates": _rates(figures.risk_rates, ROUND_CEILING),
        "max_p95_duration_ms": math.ceil(Decimal(totals.p95_ms or 0) * scale) or None,
        "max_total_tokens": math.ceil((tokens or 0) * scale) or None,
        "cost_limits": {c: plain(_THREE_DIGITS_UP.multiply(a, scale)) for c, a in costs.items()},
    }


def _rate(rate: float | None, rounding: str) -> float | None:
    """Rounded away from the measurement, so that the evaluation passes its own policy."""
    return None if rate is None else float(Decimal(repr(rate)).quantize(Decimal("1e-6"), rounding))


def _rates(rates: Mapping[str, float | None], rounding: str) -> dict[str, float | None]:
    return {key: _rate(rate, rounding) for key, rate in rates.items() if rate is not None}


def policy_text(fields: Mapping[str, Any], comment: str, *, as_json: bool) -> str:
    """The policy as a file, with the long lists last. JSON has no place for the comment."""
    ordered = sorted(fields.items(), key=lambda item: item[0].startswith("case_"))
    data = {key: value for key, value in ordered if value not in (None, {})}
    validated(Policy, data, file=None, exact_types=True)
    if as_json:
        return json.dumps(data, ensure_ascii=False, indent=2) + "\n"
    lines = [f"# {line}" for line in comment.splitlines()]
    # Values are written as JSON, which is YAML too: an ID such as 1e3 or null stays text.
    for key, value in data.items():
        if isinstance(value, list):
            lines += [f"{key}:", *(f"  - {_json(item)}" for item in value)]
        elif isinstance(value, dict):
            lines += [f"{key}:", *(f"  {_json(k)}: {_json(item)}" for k, item in value.items())]
        else:
            lines.append(f"{key}: {_json(value)}")
    return "\n".join(lines) + "\n"


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=not str(value).isprintable())
