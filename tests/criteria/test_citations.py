import pytest
from pydantic import ValidationError

from fakes.grading import criterion, graded


@pytest.mark.parametrize(
    ("expected", "answer", "score"),
    [
        ("P01, P12", '{"answer": "9点", "citations": ["P12", "P01"]}', 1),
        ("P01, P12", '{"sourceIds": [{"id": "p12"}, {"id": "[P01]"}]}', 1),
        ("P01, P12", "9点开门[P01]，周一闭馆【P12】。见P01。", 1),
        ([1, 2], "It opens at 9 [2], on 3 days [1].", 1),
        ("P01, P12", '{"citations": ["P01", "P12", "P01"]}', 0),
        ("P01, P12", "[P01][P01][P12]", 0),
        ("P01, P12", "[P01]", 0),
        ("P01, P12", "[P01, P12, P99]", 0),
        ("P01", "[P1]", 0),
        ("P01", '{"status": "unknown", "citations": ["P01"]}', 0),
        ("unknown", '{"status": "unknown", "answer": null, "citations": []}', 1),
        ("unknown", '{"answer": "unknown", "citations": []}', 1),
        ("unknown", "资料中未提及停车费。", 1),
        ("unknown", "Unknown.", 1),
        ("unknown", '{"status": "unknown", "answer": "20元", "citations": []}', 0),
        ("unknown", '{"status": "unknown", "citations": ["P01"]}', 0),
        ("unknown", "It is not stated, but probably 20.", 0),
        ("unknown", "20元", 0),
        ("conflicting: P1, P2", '{"status": "conflicting", "citations": ["P2", "P1"]}', 1),
        ("conflicting: P1, P2", "两处说法矛盾 [P1][P2]", 1),
        ("conflicting", "两处说法矛盾 [P1][P2]", 1),
        ("conflicting: P1, P2", "There is no conflict [P1][P2]", 0),
        ("conflicting: P1, P2", '{"status": "unknown", "citations": ["P2", "P1"]}', 0),
    ],
)
def test_citations(expected, answer, score):
    assert graded("citations", answer, expected=expected).score == score


def test_optional_ids_and_a_path():
    answer = '{"fact": {"from": ["P1", "P3"]}}'
    assert graded("citations", answer, expected="P1", optional="P3", path="fact.from").score == 1
    assert "'P3'" in graded("citations", answer, expected="P1", path="fact.from").reason


@pytest.mark.parametrize("expected", [[], "P1, P1"])
def test_a_bad_definition_is_refused(expected):
    with pytest.raises(ValidationError):
        criterion("citations", expected=expected)


@pytest.mark.parametrize(
    ("answer", "score"),
    [
        ("The documents don’t mention this.", 1),
        ("The passages do **not** contain this information.", 1),
        ("资料不足，无法作答。", 1),
        ("The product does not contain nuts.", 0),
    ],
)
def test_the_usual_ways_to_say_that_the_sources_are_silent(answer, score):
    assert graded("citations", answer, status="unknown").score == score
