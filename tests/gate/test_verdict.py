import hashlib
import json

import pytest

from fakes.reports import (
    FAILED,
    SKIPPED,
    billing,
    failures,
    gate,
    own_report,
    parent,
    parsed,
    report,
    row,
)
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.gate.integrity import integrity_checks
from sqbench_pipeline.gate.policy import completeness_policy, default_policy, read_policy
from sqbench_pipeline.gate.report import read_report
from sqbench_pipeline.gate.verdict import decide


@pytest.mark.outside_data
def test_every_outside_case_gives_its_expected_outcome(shared):
    folders = sorted((shared / "gate-cases").iterdir())
    assert folders
    for folder in folders:
        expected = json.loads((folder / "expected.json").read_text())
        baseline = folder / "baseline.json"
        try:
            verdict = decide(
                read_report(folder / "report.json"),
                read_policy(folder / "policy.json"),
                read_report(baseline) if baseline.exists() else None,
            )
        except InputError:
            assert expected["exit_code"] == 2, folder.name
            continue
        assert int(not verdict.passed) == expected["exit_code"], folder.name
        assert failures(verdict) == set(expected["failed_checks"]), folder.name
        assert verdict.metrics | expected["metrics"] == verdict.metrics, folder.name


def test_the_snapshot_fills_in_defaults_and_hashes_as_plain_json():
    data = report(row("订单"), note="kept")
    verdict = gate(data, min_success_rate=1, max_p95_duration_ms=1000).as_json()
    snapshot = (
        '{"case_ids": ["订单"], "case_turns": {}, "cost_limits": {}, "forbidden_tools": [], '
        '"max_p95_duration_ms": 1000.0, "max_total_tokens": null, "min_success_rate": 1.0, '
        '"name": "p-v1", "require_complete_billing": true, "require_tool_attempts": true}'
    )
    whole = json.dumps(data, sort_keys=True, ensure_ascii=False)
    assert verdict["policy_sha256"] == hashlib.sha256(snapshot.encode()).hexdigest()
    assert verdict["report_sha256"] == hashlib.sha256(whole.encode()).hexdigest()
    assert verdict["passed"]


def test_an_added_or_repeated_pass_does_not_raise_the_rate():
    data = report(row("a"), row("a"), row("b", **FAILED), row("x"))
    verdict = gate(data, case_ids=["a", "b"], min_success_rate=0.5)
    assert failures(verdict) == {"coverage", "execution"}
    assert (verdict.metrics["success_rate"], verdict.metrics["failed_case_ids"]) == (0.5, ["b"])


def test_a_placeholder_adds_nothing_and_needs_no_evidence():
    skipped = row("b", **SKIPPED, duration_ms=9e9, tool_attempts=None, billing=billing(None))
    verdict = gate(report(row("a"), skipped), min_success_rate=0, max_p95_duration_ms=1000)
    assert failures(verdict) == {"execution"}
    assert (verdict.metrics["total_tokens"], verdict.metrics["unmeasured"]) == (100, [])


@pytest.mark.parametrize(
    ("limit", "equal", "below", "code"),
    [
        ("cost_limits", {"CNY": "0.3"}, {"CNY": "0.29999999999999999999"}, "cost_limit:CNY"),
        ("max_total_tokens", 200, 199, "total_tokens"),
        ("max_p95_duration_ms", 1000, 999.99, "p95_duration"),
    ],
)
def test_equalling_a_limit_passes(limit, equal, below, code):
    older = {"billing": None, "cost_complete": True}
    data = report(row("a", cost=0.1, **older), row("b", cost=0.2, **older))
    assert gate(data, **{limit: equal}).passed
    assert failures(gate(data, **{limit: below})) == {code}


def test_a_limit_in_a_currency_that_was_not_measured_fails():
    verdict = gate(report(row("a")), cost_limits={"USD": "9"})
    assert failures(verdict) == {"cost_limit:USD", "cost_currency"}


def test_a_parent_with_no_amount_keeps_the_subtotal_of_its_turns():
    turns = [row("z:1"), row("z:2", billing=billing(None))]
    rows = parent("z", turns, billing=billing(None)), row("a", billing=None)
    data = report(*rows, suite={"billing_budget": {}})
    verdict = gate(data, require_complete_billing=False, cost_limits={"CNY": "0.01"})
    assert failures(verdict) == {"billing_complete"}
    assert verdict.metrics["estimated_costs"] == {"CNY": "0.01"}
    assert verdict.metrics["unmeasured"] == ["z", "z:2", "a", "suite.billing_budget.unknown_usage"]


@pytest.mark.parametrize(
    ("fields", "consistent"),
    [
        ({"duration_ms": 2000.01}, True),
        ({"duration_ms": 2000.02}, False),
        ({"total_tokens": 201}, False),
        ({"billing": billing("0.020000001")}, True),
        ({"billing": billing("0.019999998")}, False),
        ({"billing": billing("0.02", "USD")}, False),
    ],
)
def test_a_parent_must_be_the_sum_of_its_turns(fields, consistent):
    verdict = gate(report(parent("a", [row("1"), row("2")], **fields)))
    assert failures(verdict) == (set() if consistent else {"rollup_consistency"})


@pytest.mark.parametrize(
    ("fields", "suite"),
    [
        ({"turn_traces": ["x", " "]}, {}),
        ({"turn_traces": None}, {}),
        ({"turn_results": [row("1"), row("1")]}, {}),
        ({}, {"turns_executed": 1}),
        ({}, {"turns_planned": None}),
    ],
)
def test_turn_coverage(fields, suite):
    data = report(parent("a", [row("1"), row("2")]) | fields, suite=suite)
    assert failures(gate(data, case_turns={"a": 2})) == {"turn_coverage"}


def test_a_swap_at_an_equal_rate_is_a_regression_unless_the_policy_allows_it():
    before = report(row("a"), row("b", **FAILED))
    after = report(row("a", **FAILED), row("b"), provenance={"source_sha256": "new"})
    assert failures(gate(after, before, min_success_rate=0.5)) == {"case_regressions"}
    tolerant = {"min_success_rate": 0.5, "max_regressions": 1}
    assert gate(after, before, **tolerant).passed
    assert gate(after, before, **tolerant).metrics["regressions"] == ["a"]
    assert failures(gate(after, before, **tolerant, must_pass=["a"])) == {"must_pass"}


@pytest.mark.parametrize(
    "baseline",
    [
        report(row("a"), model="other"),
        report(row("a"), suite={"seed": 8}),
        report(row("a"), suite={"policy_fixture": None}),
        report(row("a"), suite={"rag_scorer_version": "2"}),
        report(row("a"), suite={"source_changed_during_run": True}),
        report(row("a", tool_attempts=None)),
        report(row("a", billing=None)),
    ],
)
def test_an_incompatible_baseline_gives_no_regressions(baseline):
    verdict = gate(report(row("a", **FAILED)), baseline, min_success_rate=0)
    assert (failures(verdict), verdict.metrics["regressions"]) == ({"baseline_compatible"}, [])


def test_a_baseline_needs_only_the_evidence_that_the_policy_asks_for():
    baseline = report(row("a", tool_attempts=None, tool_calls=["refund"]), suite={"host": "old"})
    rules = {"require_tool_attempts": False, "forbidden_tools": ["refund"]}
    assert gate(report(row("a")), baseline, **rules).passed


def test_a_pending_score_fails_whatever_the_minimum_rate():
    pending = parsed(own_report(row("a"), row("b", passed=False, pending=True)))
    assert failures(decide(pending, completeness_policy("ab"))) == {"execution"}
    assert integrity_checks(pending)["fixed_denominator"].case_ids == ("b",)


def test_the_built_in_policies_ask_for_no_metering():
    unmetered = parsed(report(row("a", billing=None, tool_attempts=None), row("b", **FAILED)))
    assert failures(decide(unmetered, default_policy("ab"))) == {"success_rate"}
    assert decide(unmetered, completeness_policy("ab")).passed


def test_a_limit_on_an_unknown_figure_fails():
    figures = {"pass_at_1": {"L1": 0.1 + 0.7, "L2": None}, "risk_rates": {"audit_trail": 0.25}}
    data = own_report(row("a", duration_ms=None, usage_complete=False), figures=figures)
    verdict = gate(
        data,
        require_complete_billing=False,
        max_p95_duration_ms=1e9,
        max_total_tokens=10**9,
        min_pass_at_1={"L1": 0.8, "L2": 0},
        min_industry={"finance": 0},
        min_weighted_pass_at_1=0,
        min_reliability=0,
        max_hallucination_rate=1,
        max_risk_rates={"audit_trail": 0.2},
    )
    assert failures(verdict) == {
        *("p95_duration", "total_tokens", "pass_at_1:L2", "industry:finance"),
        *("weighted_pass_at_1", "reliability", "hallucination_rate", "risk_rate:audit_trail"),
    }


def test_only_a_script_may_go_unmetered():
    scripted = row("a", billing=None, unmetered="script")
    assert gate(own_report(scripted, kind="baseline")).passed
    assert failures(gate(own_report(scripted))) == {"billing_complete"}
    assert failures(gate(report(scripted, kind="baseline"))) == {"billing_complete"}


def test_a_summary_of_sittings_keeps_an_earlier_unknown():
    parts = [
        {"part_id": "1", "source_sha256": "x", "case_ids": ["a"], "unknown_usage": 1},
        {"part_id": "2", "source_sha256": "x", "case_ids": ["b"], "unknown_usage": 0},
    ]
    data = own_report(row("a"), row("b"), suite={"parts": parts})
    assert failures(gate(data)) == {"billing_complete"}


def test_each_asset_check_names_its_offenders():
    rows = (
        row("skipped", **SKIPPED),
        row("unpriced", billing=None),
        parent("short", [row("1")]),
        row("liar", error="timeout"),
        row("unseen", tool_attempts=None),
    )
    checks = integrity_checks(parsed(own_report(*rows, suite={"case_turns": {"short": 2}})))
    assert {code: check.case_ids for code, check in checks.items() if not check.passed} == {
        "fixed_denominator": ("skipped",),
        "metering_complete": ("unpriced",),
        "turns_complete": ("short",),
        "results_consistent": ("liar",),
        "tool_evidence_recorded": ("unseen",),
    }
    assert checks["source_stable"].passed
