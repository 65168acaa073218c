from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from fakes.grading import criterion, graded


@pytest.mark.parametrize(
    ("expected", "answer", "score"),
    [
        ("Paris", " paris.\n", 1),
        ("Paris", "**Answer:** Paris", 1),
        ("Paris", 'The answer is "Paris".', 1),
        ("Paris", "```text\nParis\n```", 1),
        ("北京", "答案：北京。", 1),
        *[("北京", a, 1) for a in ("**答案：**北京", "【答案】北京", "正确答案是【北京】。")],
        *[("Paris", a, 1) for a in ("**Answer: Paris**", r"\(\boxed{\text{Paris}}\)")],
        ("A1 型", "Ａ１型", 1),
        (True, "True", 1),
        (1250, "1,250.00", 1),
        (12.5, "12.50", 1),
        (date(2027, 1, 2), "2027-01-02", 1),
        ("Paris", "Paris or Rome", 0),
        ("Paris", "not Paris", 0),
        ("Paris", "Paris?", 0),
        (250, "1250", 0),
        (7, "007", 0),
        ("007", "7", 0),
        (0, "null", 0),
        (1, "true", 0),
        ("1.10", "1.1", 0),
        ("102", "10²", 0),
    ],
)
def test_exact(expected, answer, score):
    assert graded("exact", answer, expected=expected).score == score


def test_exact_options():
    assert graded("exact", "NYC", expected="New York", also=["nyc"]).score == 1
    assert graded("exact", "abc", expected="ABC", case_sensitive=True).score == 0
    assert graded("exact", "ABC.", expected="ABC", strict=True).score == 0


@pytest.mark.parametrize(
    ("phrase", "answer", "score"),
    [
        (1250, "合计1,250.00元", 1),
        ("1,250.00 元", "合计1250元", 1),
        ("250", "100，250", 1),
        ("7 days", "within *7* days", 1),
        ("order_id", r"order\_id", 1),
        *[("30%", a, 1) for a in ("30 %", r"\(30\%\)")],
        ("**", "a **bold** word", 1),
        ("23", "2**3", 0),
        ("250", "It costs 250.", 1),
        ("refund", "We **Refunded** it", 1),
        ("2027-01-02", "on 2027-01-02.", 1),
        ("INV-007", "见inv-007号", 1),
        ("C++", "use c++17", 1),
        ('["a b", "c"]', "c, a  b", 1),
        *[("250", a, 0) for a in ("1250", "1,250", "250.5", "0.250", "-250", "250,000", "250万")],
        ("7", "007", 0),
        ("7", "A7", 0),
        ("-5", "3-5", 0),
        ("007", "7", 0),
        ("valid", "invalid", 0),
        ("no", "I know nothing", 0),
        (["a", "b"], "a", 0),
    ],
)
def test_contains(phrase, answer, score):
    assert graded("contains", answer, expected=phrase).score == score


def test_contains_names_each_fault():
    outcome = graded("contains", "可以退款", all="退款", any=["7天", "七天"], none="可以")
    assert outcome.reason == "holds none of '7天', '七天'; holds the banned '可以'"
    assert graded("contains", "", none="x").score == 0
    assert graded("contains", "invalid", all="valid", whole_words=False).score == 1


@given(st.integers(0, 10**7), st.integers(0, 10**7), st.sampled_from(["{}", "{:,}", "{:,}.00"]))
def test_a_number_is_contained_only_in_itself(one, other, form):
    for number in (one, other, int(f"{other}{one}"), int(f"{one}{other}")):
        outcome = graded("contains", f"is {form.format(number)}.", expected=one)
        assert outcome.score == (number == one)


def test_regex():
    assert graded("regex", "id INV-12.", expected=r"INV-\d+").evidence == "INV-12"
    assert graded("regex", "id INV-12", pattern=r"INV-\d+", full_match=True).score == 0
    assert graded("regex", "inv", pattern="INV", case_sensitive=False).score == 1


def test_a_runaway_pattern_is_pending():
    assert graded("regex", "a" * 60 + "!", pattern="^(a|aa)+$", timeout_s=0.02).score is None


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_a_file_is_read_in_place_of_the_answer(encoding):
    files = {"out/a.txt": "同意退款申请\r\n".encode(encoding)}
    assert graded("exact", "x", expected="同意退款申请", file="./out/a.txt", files=files).score == 1


def test_a_missing_file_is_named_beside_those_delivered():
    outcome = graded("exact", "x", expected="x", file="a.txt", files={"b.txt": b"x"})
    assert (outcome.score, outcome.reason) == (0, "a.txt was not delivered; new files: 'b.txt'")


@pytest.mark.parametrize(
    ("kind", "fields"),
    [
        ("exact", {"expected": " "}),
        ("exact", {"expected": None}),
        ("exact", {"expected": "x", "file": "../x"}),
        ("contains", {}),
        ("contains", {"expected": [""]}),
        ("regex", {"pattern": "("}),
    ],
)
def test_a_bad_definition_is_refused(kind, fields):
    with pytest.raises(ValidationError):
        criterion(kind, **fields)
