from decimal import Decimal

import pytest

from fakes.project import echo_tasks
from fakes.reports import FAILED, SKIPPED, failures, own_report, parsed, row
from fakes.shipped import shipped
from sqbench_pipeline import policies
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.gate.drafting import measured_fields, policy_text, release_fields
from sqbench_pipeline.gate.policy import check_scope, read_policy
from sqbench_pipeline.gate.verdict import decide
from sqbench_pipeline.tasks.loading import load_task_set

MANIFEST = "c" * 64


def drafted(project, case_ids, measured=None):
    fields = release_fields("s-v1", "s", MANIFEST, dict.fromkeys(case_ids, 1))
    if measured:
        fields |= measured_fields(measured, MANIFEST, Decimal("0.2"))
    return read_policy(project.write("p.yaml", policy_text(fields, "Why.", as_json=False)))


def limits(policy):
    return policy.max_p95_duration_ms, policy.max_total_tokens, policy.cost_limits


def measured(*rows, **fields):
    return parsed(own_report(*rows, suite={"task_set": "s"}, **fields))


def test_each_new_policy_is_a_new_version_and_invents_no_limit(project):
    project.write("orders.jsonl", echo_tasks(2))
    written = [project.run("policy", "new", "orders.jsonl").stdout.strip() for _ in range(2)]
    assert written == ["policies/orders-release-v1.yaml", "policies/orders-release-v2.yaml"]
    policy = read_policy(project.root / written[1])
    assert (policy.name, policy.case_ids) == ("orders-release-v2", ("t0", "t1"))
    assert policy.manifest_sha256 == load_task_set("orders.jsonl", project.root).manifest_sha256
    assert limits(policy) == (None, None, {})
    again = project.run("policy", "new", "orders.jsonl", "--output", written[0], expect=2)
    assert "exists already" in again.stderr


def test_ids_that_look_like_other_yaml_stay_text(project):
    case_ids = ("1e3", "null", "007", "a: b #c", "订单", '"', "x\x85y")
    assert drafted(project, case_ids).case_ids == case_ids


def test_a_long_list_of_cases_is_frozen_as_its_hash(project):
    rows = [row(f"c{number}") for number in range(1001)]
    policy = drafted(project, [each["case_id"] for each in rows])
    assert not policy.case_ids
    assert decide(measured(*rows), policy).passed
    assert "coverage" in failures(decide(measured(*rows[1:]), policy))


def test_an_evaluation_passes_the_policy_proposed_from_it(project):
    figures = {"pass_at_1": {"L1": 2 / 3, "L2": None}, "risk_rates": {"audit_trail": 1 / 3}}
    report = measured(row("a"), row("b"), row("c", **FAILED), figures=figures)
    policy = drafted(project, "abc", report)
    assert decide(report, policy).passed
    assert (policy.min_pass_at_1, policy.min_reliability) == ({"L1": 0.666666}, None)
    assert (policy.max_total_tokens, policy.cost_limits) == (360, {"CNY": "0.036"})


def test_no_limit_is_proposed_from_an_unknown(project):
    report = measured(row("a"), row("b", usage_complete=False, duration_ms=None))
    policy = drafted(project, "ab", report)
    assert limits(policy) == (None, None, {})
    with pytest.raises(InputError, match="fixed_denominator"):
        drafted(project, "ab", measured(row("a"), row("b", **SKIPPED)))


@pytest.mark.parametrize("path", sorted(policies.FOLDER.glob("gate/*.yaml")), ids=lambda p: p.stem)
@pytest.mark.xdist_group("open-220")
def test_a_shipped_policy_is_in_step_with_its_set(path):
    policy = read_policy(path)
    tasks = shipped(policy.task_set)
    ids = [task.id for task in tasks.tasks]
    scope = {"task_set": tasks.name, "manifest_sha256": tasks.manifest_sha256}
    check_scope(policy, **scope, case_ids=ids, selected_ids=ids)
    assert policy.name == path.stem
    assert policy.case_turns == {t.id: len(t.turns) for t in tasks.tasks if len(t.turns) > 1}
    assert limits(policy) == (None, None, {})
