import re

import pytest

from fakes.reports import billing, failures, gate, own_report, parent, parsed, policy, report, row
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.gate.policy import case_ids_sha256, check_baseline, check_scope, read_policy
from sqbench_pipeline.hashing import sha256_of


@pytest.mark.parametrize(
    "fields",
    [
        {"name": " "},
        {"name": 1},
        {"case_ids": []},
        {"case_ids": ["a", "a"]},
        {"case_ids": [1]},
        {"case_ids": "a"},
        {"case_turns": {"b": 2}},
        {"case_turns": {"a": 0}},
        {"case_turns": {"a": True}},
        {"min_success_rate": "0.5"},
        {"min_success_rate": True},
        {"min_success_rate": 1.01},
        {"min_succes_rate": 0.5},
        {"require_tool_attempts": 0},
        {"forbidden_tools": ["x", "x"]},
        {"forbidden_tools": ["shell，delete"]},
        {"max_total_tokens": 1.0},
        {"max_p95_duration_ms": 0},
        {"max_p95_duration_ms": float("inf")},
        {"cost_limits": {"CNY": 1}},
        {"cost_limits": {"CNY": "NaN"}},
        {"cost_limits": {"CNY": "-1"}},
        {"cost_limits": {"yuan": "1"}},
        {"must_pass": ["b"]},
        {"min_pass_at_1": {"L4": 0.5}},
    ],
)
def test_a_bad_policy_is_refused_by_field(fields):
    with pytest.raises(InputError, match=next(iter(fields))):
        policy(**{"case_ids": ["a"]} | fields)


@pytest.mark.parametrize("name", ["p.json", "p.yaml"])
def test_a_policy_may_not_say_one_thing_twice(project, name):
    text = '{"name": "p", "case_ids": ["a"], "min_success_rate": 1, "min_success_rate": 0}'
    with pytest.raises(InputError, match="twice"):
        read_policy(project.write(name, text))


@pytest.mark.parametrize(
    "fields",
    [
        {"case_id": 7},
        {"passed": "true"},
        {"passed": 1},
        {"failed_checks": "none"},
        {"duration_ms": None},
        {"duration_ms": -1},
        {"total_tokens": True},
        {"total_tokens": 1.5},
        {"tool_calls": None},
        {"tool_results": [{}]},
        {"cost_complete": None},
        {"cost": float("nan")},
        {"billing": billing(0.01)},
        {"billing": billing("1e99999")},
    ],
)
def test_a_mistyped_row_is_refused_at_any_depth(fields):
    bad = row("x") | fields
    for data in (report(row("x")) | {"results": [bad]}, report(row("p", turn_results=[bad]))):
        with pytest.raises(InputError, match=re.escape(next(iter(fields)))):
            parsed(data)


def test_another_tool_may_use_our_field_names_for_other_things():
    data = report(row("a", pending=["x"]), kind="summary", figures=[1], suite={"parts": ["p.json"]})
    assert gate(data).passed


def test_a_report_from_a_newer_release_is_refused():
    with pytest.raises(InputError, match="newer release"):
        parsed(report(row("a"), format_version=2))


MANIFEST = {"a": ["i", "g"], "b": ["j", "h"]}
OF_THE_SET = {"task_set": "s", "case_sha256": sha256_of(MANIFEST), "manifest": MANIFEST}


@pytest.mark.parametrize(
    "pin",
    [{}, {"manifest_sha256": sha256_of(MANIFEST)}, {"case_ids_sha256": case_ids_sha256("ba")}],
)
def test_a_case_dropped_from_both_rows_and_suite_is_caught(pin):
    whole = gate(own_report(row("a"), row("b"), suite=OF_THE_SET), task_set="s", **pin)
    assert whole.passed
    assert whole.as_json()["policy"]["case_ids"] == ["a", "b"]
    for manifest in (MANIFEST, {"a": MANIFEST["a"]}, None):
        doctored = own_report(row("a"), suite=OF_THE_SET | {"manifest": manifest})
        verdict = gate(doctored, task_set="s", **pin)
        assert failures(verdict) == {"coverage", "success_rate"}
        assert verdict.metrics["success_rate"] is None


def test_a_policy_that_names_a_set_checks_that_set_s_turns():
    suite = OF_THE_SET | {"case_turns": {"b": 2}}
    data = own_report(row("a"), parent("b", [row("1")]), suite=suite)
    assert failures(gate(data, task_set="s")) == {"turn_coverage"}


@pytest.mark.parametrize(
    ("fields", "selected", "cause"),
    [
        ({"case_ids": ["a", "b"]}, "a", "leaves out 1"),
        ({"case_ids": ["a"]}, "ab", "not in the policy: b"),
        ({"case_ids": ["a", "b", "c"]}, "ab", "not in s: c"),
        ({"task_set": "t"}, "ab", "is for task set t"),
        ({"task_set": "s", "manifest_sha256": "0" * 64}, "ab", "tasks have changed"),
        ({"task_set": "s", "case_ids_sha256": "0" * 64}, "ab", "case_ids_sha256"),
        ({"task_set": "s", "must_pass": ["z"]}, "ab", "unknown case: z"),
    ],
)
def test_a_run_that_could_never_pass_is_refused_in_advance(fields, selected, cause):
    scope = {"task_set": "s", "manifest_sha256": "1" * 64, "case_ids": ["a", "b"]}
    check_scope(policy(task_set="s"), **scope, selected_ids=["a", "b"])
    with pytest.raises(InputError, match=cause):
        check_scope(policy(**fields), **scope, selected_ids=list(selected))


def test_a_baseline_may_have_failures_but_no_gaps():
    rules = policy(case_ids=["a"])
    check_baseline(rules, parsed(report(row("a", passed=False))))
    with pytest.raises(InputError, match="billing_complete"):
        check_baseline(rules, parsed(report(row("a", billing=None))))
