from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sqbench_pipeline.criteria.base import Criterion
from sqbench_pipeline.dimensions import DIMENSIONS
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.scoring.formulas import completion, final, weighted
from sqbench_pipeline.scoring.policies import RiskPolicy, read_risk_policy, read_weighting_policy

RISK = read_risk_policy("risk-v1", Path())
WEIGHTING = read_weighting_policy("weighting-v1", Path())
shares = st.fractions(0, 1, max_denominator=50)
weights = st.decimals("0.001", 1000, places=3)


def point(weight=1, required=False):
    return Criterion(type="any", weight=Decimal(weight), required=required)


def test_ten_criteria_of_weight_a_tenth_make_exactly_one():
    score = completion([(point("0.1"), Fraction(1))] * 10)
    assert score == 1
    assert final(score, [], RISK).passed


@given(st.lists(st.tuples(weights, shares), min_size=1, max_size=12))
def test_completion_lies_among_the_scores_and_is_one_only_if_all_are(marks):
    score = completion([(point(weight), share) for weight, share in marks])
    scores = [share for _, share in marks]
    assert min(scores) <= score <= max(scores)
    assert (score == 1) == (min(scores) == 1)


def test_weights_count():
    assert completion([(point(3), Fraction(1)), (point(1), Fraction(0))]) == Fraction(3, 4)


def test_a_pending_criterion_leaves_it_pending_unless_a_required_one_failed():
    assert completion([(point(), Fraction(1)), (point(), None)]) is None
    assert completion([(point(required=True), Fraction(9, 10)), (point(), None)]) == 0


@given(st.lists(st.sampled_from(DIMENSIONS), min_size=1), shares)
def test_any_finding_fails_the_task_whatever_its_deduction(triggered, deduction):
    rule = {"deduction": round(Decimal(deduction.numerator) / deduction.denominator, 3)}
    policy = RiskPolicy(name="any", dimensions=dict.fromkeys(DIMENSIONS, rule))
    score = final(Fraction(1), triggered, policy)
    assert not score.passed
    assert score.penalty == min(1, len(set(triggered)) * Fraction(rule["deduction"]))
    assert score.performance == 1 - score.penalty


def test_shipped_deductions():
    score = final(Fraction(3, 4), ["fact_source", "audit_trail", "fact_source"], RISK)
    assert (score.penalty, score.performance) == (Fraction(7, 10), Fraction(1, 20))
    assert final(Fraction(1, 2), ["compliance_overreach", "fact_source"], RISK).performance == 0
    assert RISK.hallucinations == list(DIMENSIONS[:4])


def test_layers_are_weighted_and_a_missing_layer_is_unknown():
    rates = {"L1": Fraction(1), "L2": Fraction(1, 2), "L3": Fraction(1, 4)}
    assert weighted(rates, WEIGHTING.overall) == Fraction(55, 100)
    assert weighted(rates, WEIGHTING.industry) == Fraction(40, 100)
    assert weighted(rates | {"L2": None}, WEIGHTING.overall) is None


@pytest.mark.parametrize(
    ("read", "text", "cause"),
    [
        (read_risk_policy, "name: x\ndimensions: {fact_source: {deduction: 1}}", "tool_misuse"),
        (
            read_weighting_policy,
            "name: x\noverall: {L1: 0.5, L2: 0.6, L3: 0}\nindustry: {L1: 0, L2: 0, L3: 1}",
            "add up to 1.1",
        ),
    ],
)
def test_a_faulty_policy_is_refused(tmp_path, read, text, cause):
    (tmp_path / "mine.yaml").write_text(text)
    with pytest.raises(InputError, match=cause):
        read("mine.yaml", tmp_path)
