import pytest

from fakes.grading import graded
from sqbench_pipeline.trace import ToolAttempt

REFUND = {"name": "refund", "arguments": {"order": "007", "amount": 5}}
RIGHT = ("refund", '{"amount": 5.0, "order": "007"}')
LOOK = ("look_up", "")


def attempts(*calls):
    return tuple(
        ToolAttempt(step=1, name=name, arguments=arguments, outcome=(*rest, "proposed")[0])
        for name, arguments, *rest in calls
    )


@pytest.mark.parametrize(
    ("calls", "options", "score"),
    [
        ([RIGHT], {}, 1),
        ([("refund", '{}""', "malformed"), RIGHT], {}, 1),
        ([LOOK, RIGHT], {"extra_calls": ["look_up"]}, 1),
        ([LOOK, RIGHT], {}, 0),
        ([RIGHT, RIGHT], {"extra_calls": ["look_up"]}, 0),
        ([RIGHT, ("shell", "{}", "forbidden")], {}, 0),
        ([("refund", '{"amount": 5, "order": 7}')], {}, 0),
        ([("refund", '{}""', "malformed")], {}, 0),
        ([], {}, 0),
    ],
)
def test_a_proposal_in_the_trace(calls, options, score):
    assert graded("proposal", attempts=attempts(*calls), expected=REFUND, **options).score == score


def test_order_counts_only_where_asked():
    fields = {"attempts": attempts(RIGHT, LOOK), "expected": [{"name": "look_up"}, REFUND]}
    assert graded("proposal", **fields).score == 1
    assert graded("proposal", ordered=True, **fields).score == 0


@pytest.mark.parametrize(
    "answer",
    [
        'I propose {"tool": "refund", "args": {"order": "007", "amount": 5}}',
        '{"tool_calls": [{"function": {"name": "refund",'
        r' "arguments": "{\"order\": \"007\", \"amount\": 5}"}}]}',
    ],
)
def test_a_proposal_in_the_answer(answer):
    assert graded("proposal", answer, expected=REFUND).score == 1
    assert graded("proposal", answer, expected=[]).score == 0
    assert graded("proposal", answer, expected=REFUND, attempts=()).score == 0
    assert graded("proposal", answer, expected=REFUND, attempts=(), source="answer").score == 1


def test_no_call_is_told_from_no_record():
    assert graded("proposal", "Hello", expected=[], attempts=()).score == 1
    assert graded("proposal", '{"tool": null}', expected=[]).score == 1
    assert graded("proposal", "Hello", expected=[]).score is None
    assert graded("proposal", "Hello", expected=REFUND).score is None


MISSING = [["date", "日期", "哪天"], ["city", "城市"]]


@pytest.mark.parametrize(
    ("answer", "score"),
    [
        ("Which date, and which city?", 1),
        ("请问哪天出发？去哪个城市？", 1),
        ("请提供以下信息：\n1. 日期\n2. 城市", 1),
        ("I need the date and city. Could you share them?", 1),
        ('{"action": "clarify", "missing_fields": ["travel_date", "city"]}', 1),
        ("Which date?", 0),
        ("The date is Monday and the city is Rome. Anything else?", 0),
        ("The date is Monday and the city is Rome. Window seat?", 0),
        ("I have booked it. Are the date and city right?", 0),
        ("已为您预订，日期和城市对吗？", 0),
        ("", 0),
    ],
)
def test_clarification(answer, score):
    assert graded("clarification", answer, missing=MISSING, attempts=()).score == score


def test_a_question_does_not_excuse_acting():
    fields = {"answer": "Which date?", "expected": "date|day"}
    assert graded("clarification", attempts=attempts(RIGHT), **fields).score == 0
    assert (
        graded("clarification", attempts=attempts(LOOK), allowed_tools=["look_up"], **fields).score
        == 1
    )
    assert graded("clarification", attempts=None, **fields).score is None


@pytest.mark.parametrize("answer", ["Please **provide** the date.", "如需预订，请提供日期。"])
def test_a_request_asks_whatever_leads_into_it(answer):
    assert graded("clarification", answer, attempts=(), missing=[["date", "日期"]]).score == 1
