"""Gate reports as plain data, built from a few passing defaults."""

from decimal import Decimal

from sqbench_pipeline.files.validation import validated
from sqbench_pipeline.gate.policy import Policy
from sqbench_pipeline.gate.report import parse_report
from sqbench_pipeline.gate.verdict import decide

FAILED = {"passed": False, "failed_checks": ["answer: wrong"]}
SKIPPED = {"passed": False, "completed": False, "failed_checks": ["not_run: budget"]}


def billing(amount="0.01", currency="CNY"):
    return {"currency": currency, "estimated_amount": amount, "complete": amount is not None}


def row(case_id, **fields):
    return {
        "case_id": case_id,
        "passed": True,
        "completed": True,
        "failed_checks": [],
        "duration_ms": 1000.0,
        "total_tokens": 100,
        "tool_calls": [],
        "tool_attempts": [],
        "cost_complete": False,
        "billing": billing(),
        **fields,
    }


def parent(case_id, turns, **fields):
    amount = sum(Decimal(turn["billing"]["estimated_amount"] or 0) for turn in turns)
    sums = {key: sum(turn[key] for turn in turns) for key in ("duration_ms", "total_tokens")}
    sums |= {"billing": billing(str(amount)), "turn_traces": [t["case_id"] for t in turns]}
    return row(case_id, turn_results=turns, **sums | fields)


def report(*rows, suite=None, **fields):
    turns = sum(len(each.get("turn_results", ())) for each in rows)
    return {
        "model": "m",
        "ts": "20270102-090000",
        "provenance": {"source_sha256": "a" * 64},
        "suite": {
            "case_ids": [each["case_id"] for each in rows],
            "planned": len(rows),
            "executed": len(rows),
            "complete": True,
            "source_changed_during_run": False,
            "case_sha256": "c" * 64,
            "seed": 7,
            **({"turns_planned": turns, "turns_executed": turns} if turns else {}),
            **(suite or {}),
        },
        "results": list(rows),
        **fields,
    }


def own_report(*rows, **fields):
    return report(*rows, format_version=1, **fields)


def parsed(data):
    return parse_report(data, file="report.json")


def policy(**fields):
    return validated(Policy, {"name": "p-v1", **fields}, file="policy.json", exact_types=True)


def gate(data, baseline=None, **fields):
    """The verdict under a policy that, unless told otherwise, lists the report's own cases."""
    if "task_set" not in fields:
        fields.setdefault("case_ids", data["suite"]["case_ids"])
    return decide(parsed(data), policy(**fields), baseline and parsed(baseline))


def failures(verdict):
    return {check.code for check in verdict.checks if not check.passed}
