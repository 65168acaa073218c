import json
from datetime import date
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from fakes.grading import criterion, graded
from sqbench_pipeline.criteria.pairing import unpaired
from sqbench_pipeline.criteria.registry import kind_of

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=6,
)


@pytest.mark.parametrize(
    "answer",
    [
        '{"b": null, "a": 1.0}',
        '```json\n{"a": 1, "b": null}\n```',
        'See [1], in [0, 1) and {this}: {"a": 1, "b": null}. Done.',
        'For {"query": "x"} the result is {"a": 1, "b": null}',
        '{"a": 1, "b": null}\nAgain: {"b": null, "a": 1}',
    ],
)
def test_json_is_found_however_it_is_wrapped(answer):
    assert graded("json", answer, expected='{"a": 1, "b": null}').score == 1


@pytest.mark.parametrize(
    ("wanted", "given"),
    [(0, None), (None, 0), (1, True), (False, 0), (7, "007"), (7, "7"), (250, 1250), ([], {})],
)
@pytest.mark.parametrize("unordered", [False, True])
def test_types_count(wanted, given, unordered):
    answer = json.dumps({"a": [given]})
    outcome = graded("json", answer, expected={"a": [wanted]}, unordered=unordered)
    assert outcome.score == 0
    assert outcome.reason.startswith("$.a")


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("none", "no JSON was found"),
        ('{"a": 0} or {"a": 1}', "2 different"),
        ('```json\n{"a": 1}\n```\nor {"a": 0}', "2 different"),
        ('{"a": 0, "a": 1}', "invalid"),
        ('{"x": {"a": 1}', "invalid"),
        ('{"a": 1} or rather {"a": 2', "invalid"),
        ('{"a": NaN}', "invalid"),
        ("{'a': 1}", "invalid"),
        ("[" * 100_000 + "]" * 100_000, "invalid"),
        ('{"a": 1, "b": 2}', "$.b is not asked for"),
        ("{}", "$.a is missing"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_answer_scores_zero_and_says_why(answer, reason):
    outcome = graded("json", answer, expected={"a": 1})
    assert outcome.score == 0
    assert reason in outcome.reason


def test_options():
    answer = '{"ids": [2, 1], "steps": [2, 1], "rows": [{"total": "12.50", "n": 0.4}]}'

    def score(**fields):
        return graded("json", answer, **fields).score

    assert score(expected={"ids": [1, 2]}, extra_keys=True) == 0
    assert score(expected={"ids": [1, 2]}, extra_keys=True, unordered=["ids"]) == 1
    assert score(expected={"steps": [1, 2]}, extra_keys=True, unordered=["ids"]) == 0
    assert score(expected="12.50", path="rows[0].total") == 1
    assert score(expected=0.3, path="/rows/0/n", tolerance=0.1) == 1
    assert score(expected=None, path="rows.1") == 0


def test_yaml_dates_and_keys_are_text():
    assert graded("json", '{"1": "2027-01-02"}', expected={1: date(2027, 1, 2)}).score == 1


def test_a_json_file_must_be_only_json():
    files = {"a.json": b'```json\n{"a": 1}\n```'}
    assert graded("json", expected={"a": 1}, file="a.json", files=files).score == 0


@given(VALUES)
def test_any_value_is_found_among_prose(value):
    answer = f"Here [1]:\n{json.dumps({'v': value})}\nThat is all."
    assert graded("json", answer, expected={"v": value}).score == 1
    assert graded("json", answer, expected={"v": [value]}).score == 0


@given(st.lists(st.sets(st.integers(0, 4)), min_size=5, max_size=5))
def test_pairing_is_as_large_as_any(wanted):
    best = max(sum(map(set.__contains__, wanted, order)) for order in permutations(range(5)))
    missing, extra = unpaired(wanted, range(5), set.__contains__)
    assert len(missing) == len(extra) == 5 - best


def test_state():
    fields = {"path": "orders.A1", "expected": {"status": "paid"}}
    assert graded("state", state={"orders": {"A1": {"status": "paid"}}}, **fields).score == 1
    assert graded("state", state={"orders": {"A1": {"status": "open"}}}, **fields).score == 0
    assert graded("state", state={}, **fields).score == 0
    assert graded("state", state=None, **fields).score is None


SCHEMA = {
    "type": "object",
    "required": ["price"],
    "properties": {
        "price": {"$ref": "#/$defs/money"},
        "id": {"pattern": "^A"},
        "day": {"format": "date"},
        "tags": {"uniqueItems": True},
    },
    "$defs": {"money": {"type": "number", "multipleOf": 0.01}},
}


@pytest.mark.parametrize(
    ("more", "score"),
    [
        ({"id": "A1", "day": "2027-01-02", "tags": [1, True]}, 1),
        ({"price": 19.999}, 0),
        ({"price": True}, 0),
        ({"id": "B1"}, 0),
        ({"day": "2027-02-30"}, 0),
        ({"tags": [{"a": 1}, {"a": 1}]}, 0),
    ],
)
def test_json_schema(more, score):
    assert graded("json_schema", json.dumps({"price": 19.99, **more}), schema=SCHEMA).score == score


def test_a_schema_file_is_embedded(tmp_path):
    (tmp_path / "s.json").write_text(json.dumps(SCHEMA))
    assert kind_of("json_schema").embed({"schema_file": "s.json"}, tmp_path) == {"expected": SCHEMA}


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("json", "{a: 1}"),
        ("json_schema", {"type": "text"}),
        ("json_schema", {"$ref": "#"}),
        ("json_schema", {"name": "string"}),
        ("json_schema", {"pattern": "("}),
        ("json_schema", {"items": {"$ref": "other.json"}}),
        ("json_schema", {"items": {"$ref": "#/$defs/absent"}}),
    ],
)
def test_a_bad_definition_is_refused(kind, expected):
    with pytest.raises(ValidationError):
        criterion(kind, expected=expected)
