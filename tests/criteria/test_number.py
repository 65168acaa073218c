import json
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from fakes.grading import criterion, graded

RIGHT = {
    "1250": [
        "1,250.00",
        "１，２５０",
        "$1,250.",
        "**1250**元。",
        "1 250",
        "USD1250",
        "1.25e3",
        "1.25k",
        r"1.25 \times 10^{3}",
        "1.25×10³",
        r"\boxed{1{,}250} after 3 steps",
        "1250 m²",
        "1千250",
    ],
    "18": [
        "so 9 * 2 = $18.",
        "18, not 17",
        "是18，不是17",
        "18 (as of 2027-01-02)",
        "18 [1]",
        "- 18",
        "18 in Q3",
        "1.5 dozen, or 18.",
        "It grew by 3 to 18.",
        "It rose from 10 to 18",
        "从10到18",
        "18 at 12:30",
        "Answer: [18]",
        "18千克",
        "0.3 hours or 18 minutes",
        "共18人（2027年1月2日）",
        "18%",
        "20 - 2 = 18",
        "100，18",
    ],
    "-5": ["-5", "−5", "是-5度", "x=-5", "-$5", "$-5", "负5", "negative 5", "–5"],
    "12%": ["12%", "12 percent", "0.12", "12", "１２％", "百分之12", r"12\%"],
    "0.5": ["1/2", ".5", "½", r"\frac{1}{2}", "50%", "0.5 or 50%", "5e-1"],
    "1.5": ["1 1/2", "1½", r"1\frac{1}{2}", "3/2"],
    "3.5万": ["35,000", "3万5", "3万5千", "3万5000", "35 thousand"],
    "120000000": ["1.2亿", "1亿2000万", "1亿2千万", "120 million"],
    "9 * 2 = 18\n#### 1,018": ["1018"],
    "3000000": ["$3M", "30,00,000", "3'000'000", "3，000，000", "__3000000__"],
    "12.5": ["12,50", "Day 3 - 12.5"],
    "18 apples": ["18"],
}
WRONG = {
    "250": ["1250", "1,250", "1 250", "250.5", "0.250", "-250", "250万", "2.5"],
    "7": ["007", "A7", "2027-01-7", "1/7", "v1.2.7"],
    "18": [
        "17 or 18",
        "17-18",
        "17~18",
        "17元或18元",
        "between 17 and 18",
        "17, not 18",
        "eighteen",
        "18 then 19",
        "1e999999999",
        "9^999999999",
        "18/0",
        "17 to 18",
        r"\boxed{17} 18",
        "",
    ],
    "-5": ["5", "- 5", "10-5", "COVID-5"],
    "12%": ["0.12%", "1200%"],
    "2": [
        "√2",
        "2π",
        "(x+1)^2",
        "maybe 1, maybe 2",
        "1 - 2",
        "1 apple or 2",
        "1,2",
        r"\boxed{1} or \boxed{2}",
    ],
    "0.3": ["0.30000000000000004"],
    "9007199254740993": ["9007199254740992"],
}


def pairs(cases):
    return [(expected, answer) for expected, answers in cases.items() for answer in answers]


@pytest.mark.parametrize(("expected", "answer"), pairs(RIGHT))
def test_the_same_number_in_another_form_passes(expected, answer):
    assert graded("number", answer, expected=expected).score == 1


@pytest.mark.parametrize(("expected", "answer"), pairs(WRONG))
def test_a_wrong_or_hedged_number_fails(expected, answer):
    assert graded("number", answer, expected=expected).score == 0


def test_the_outcome_shows_what_was_extracted():
    assert graded("number", "It is $1,250.", expected=250).evidence == "$1,250"
    assert graded("number", "no idea", expected=250).reason == "no number was found"


def test_tolerance_is_exact_at_its_edge():
    assert graded("number", "0.4", expected=0.3, tolerance=0.1).score == 1
    assert graded("number", "0.4000001", expected=0.3, tolerance=0.1).score == 0
    assert graded("number", "-101", expected=-100, relative_tolerance=0.01).score == 1
    assert graded("number", "0.125", expected="12%", tolerance=0.5).score == 1
    assert graded("number", "0.3", expected="12%", tolerance=0.5).score == 0


@pytest.mark.parametrize("expected", ["many", "3 or 4", "007", "", True, None, "2027-01-02"])
def test_an_expected_value_that_is_no_number_is_refused(expected):
    with pytest.raises(ValidationError):
        criterion("number", expected=expected)


@given(st.decimals(-(10**15), 10**15, places=3), st.sampled_from(["{:f}", "{:,f}", "{:e}"]))
def test_any_decimal_is_read_back_exactly(value, form):
    answer = "filler 7 " * 300 + f"so the total is {form.format(value)}."
    assert graded("number", answer, expected=f"{value:f}").score == 1
    assert graded("number", answer, expected=f"{value + Decimal('0.001'):f}").score == 0


@pytest.mark.outside_data
def test_agrees_with_every_published_gsm8k_label(shared):
    lines = (shared / "data/gsm8k/example_model_solutions.jsonl").read_text().splitlines()
    agreed = [
        graded("number", model["solution"], expected=row["ground_truth"]).score
        == model["is_correct"]
        for row in map(json.loads, lines)
        for model in row.values()
        if isinstance(model, dict)
    ]
    assert agreed.count(True) == len(agreed) == 1600


@pytest.mark.parametrize(
    ("answer", "given_number", "other"),
    [
        ("**Answer: 18**\n\nCheck: 18 / 2 = 9 eggs.", "18", "9"),
        ("**答案：18 元**\n\n验证：18 ÷ 2 = 9。", "18", "9"),
        ("答案是17，因为总数不到18。", "17", "18"),
        ("Final answer: 18\nConfidence: 95%", "18", "95"),
        ('{"answer": 18, "confidence": 0.9}', "18", "0.9"),
        ("18\n\nExplanation: she sells 9.", "18", "9"),
        ("It takes **18 hours** to fill 3 tanks.", "18", "3"),
        ("It is 3.14 (rounded to 2 decimal places).", "3.14", "2"),
        ("1,250.00 元（含税，税率13%）", "1250", "13"),
        ("<answer>18</answer>\n2 steps", "18", "2"),
        (r"\boxed{\mathbf{\text{18}}} in 3 steps", "18", "3"),
        (r"\boxed{9 + 9 = 18}", "18", "9"),
        (r"\boxed{75}\%", "0.75", "7.5"),
        (r"\frac{ 3 }{ 4 }", "0.75", "4"),
        ("4分之3", "0.75", "3"),
        ("**3.5**万元", "35000", "3.5"),
        ("零下5度", "-5", "5"),
        # Nothing shows that these were done at their first number.
        ("After **3 days** she has 18 eggs.", "18", "3"),
        ("经过**3天**她有18个。", "18", "3"),
        ("Answer:\n16 eggs\n7 used\nShe gets 18", "18", "16"),
        ("Answer: 17\nCheck: no, that is wrong. It is 18.", "18", "17"),
        ("Revenue for 9 eggs (USD 18)", "18", "9"),
    ],
)
def test_the_number_given_is_told_from_those_around_it(answer, given_number, other):
    assert graded("number", answer, expected=given_number).score == 1
    assert graded("number", answer, expected=other).score == 0


@pytest.mark.parametrize(
    "answer", [r"\boxed{\frac{\sqrt{3}}{2}}", r"\frac{\pi}{2}", "π/2", r"\boxed{2+\sqrt{5}}"]
)
def test_a_part_of_an_expression_is_not_its_value(answer):
    assert graded("number", answer, expected=2).score == 0
