import pytest
from pydantic import ValidationError

from fakes.grading import criterion, graded

PICKS = {
    "C": [
        "C",
        "c",
        "(C).",
        "Answer：C",
        "答案：Ｃ",
        "**Answer:** C",
        "答案是C。",
        "故选C项",
        "answer: c",
        r"$\boxed{\text{C}}$",
        "C. Paris",
        "C) A large dog",
        "A good guess is C.",
        "I think C",
        "A is wrong. B is wrong. The answer is C.",
        "The answer is not A. I choose C.",
        "Answer: A\nWait, no.\nFinal answer: C",
        "答案：C，A错误",
        "不选A，选C",
        "C is correct; A is not.",
        "A. no\nB. no\nC. yes\nThe correct option is (C)",
        "Answer: C. A dog is no cat.",
        "The answer is C because A and B fail.",
        "【答案】C",
        "Answer:\n\nC",
        '{"answer": "C"}',
        "A 不正确，C 正确",
        "Answer: C, I think",
        "A and B both fail.\n\nC",
        "**C. Paris**\n\n- A. Berlin is in Germany\n- B. Madrid is in Spain",
        "答案：C\n\n解析：答案A混淆了概念。",
        "【答案】C\n【解析】A项，不符合题意。",
        "A or B? No.\n<answer>C</answer>",
        "下列说法错误的是C。",
        "The answer is therefore C, not A.",
        "Answer:\nC. Paris\nD. is wrong",
    ],
    "A": ["A", "The answer is A.", "Answer: A because it fits", "A is correct", "Option A"],
    "D": [
        "D，因为A不对",
        "答案：D\n很多人会选A。",
        "d. Paris",
        "Answer: D (A is wrong)",
        "Answer: A. Wait, I choose D.",
    ],
    "AC": [
        "AC",
        "CA",
        "A, C",
        "A和C",
        "答案：A、C",
        "The answers are A and C.",
        "A正确，B错误，C正确",
        "正确答案：\nA. 甲\nC. 丙",
        "The answers are A (tea) and C (milk).",
        r"\boxed{A} and \boxed{C}",
    ],
}


@pytest.mark.parametrize(("letters", "reply"), [(k, r) for k, rs in PICKS.items() for r in rs])
def test_the_chosen_options_are_extracted(letters, reply):
    outcome = graded("choice", reply, expected=letters)
    assert (outcome.score, outcome.evidence) == (1, letters)
    assert graded("choice", reply, expected="B").score == 0


@pytest.mark.parametrize(
    "reply",
    [
        "A dog barks.",
        "The answer is a dog.",
        "Answer: A large dog",
        "A or B",
        "Answer: A or B",
        "答案是A或B",
        "Answer: A (or maybe B)",
        "A. Paris or B. Rome",
        "A/B",
        "I cannot tell whether the answer is A",
        "Answer: A. Actually no, C.",
        "It is not A.",
        "A is wrong.",
        "A 不正确",
        "A. one\nB. two",
        "Answer: A, B",
        "Answer: Apple",
        r"\boxed{B} or \boxed{A}",
        "A. 上海\n解析：不对\nB. 北京\n解析：对",
    ],
)
def test_an_article_a_hedge_or_a_rejected_option_is_no_choice(reply):
    assert graded("choice", reply, expected="A").score == 0


def test_a_failed_extraction_says_so():
    assert graded("choice", "不知道", expected="A").reason == "no chosen option was found"


@pytest.mark.parametrize("expected", [["c", "A"], "A、C", "ac", "Ａ，Ｃ"])
def test_expected_takes_any_spelling(expected):
    assert criterion("choice", expected=expected).expected == "AC"


@pytest.mark.parametrize("expected", ["Paris", 2, "", None, []])
def test_expected_must_be_letters(expected):
    with pytest.raises(ValidationError):
        criterion("choice", expected=expected)
