import json
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import JsonValue, StrictFloat, StrictInt

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.files.json_text import parse_json
from sqbench_pipeline.files.text import decode
from sqbench_pipeline.files.validation import validated
from sqbench_pipeline.files.yaml_text import parse_yaml
from sqbench_pipeline.frozen import Frozen


class Form(Frozen):
    text: str = ""
    amount: Decimal = Decimal(0)
    rate: StrictFloat = 0
    count: StrictInt = 0
    params: JsonValue = None
    api_key_env: str = ""


def form(text):
    return validated(Form, parse_yaml(text), file="f.yaml")


@pytest.mark.parametrize("typed", ["007", "1.10", "no", "2027-01-02", "True", "12", "1e3", "0x1F"])
def test_a_scalar_reaches_a_text_field_as_typed(typed):
    assert form(f"text: {typed}").text == typed


def test_numeric_fields_get_numbers_with_every_digit():
    read = form("amount: 0.12345678901234567891\nrate: .90\ncount: 3\nparams: [0.70, False]")
    assert read.amount == Decimal("0.12345678901234567891")
    assert (read.rate, read.count, json.dumps(read.params)) == (0.9, 3, "[0.7, false]")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("count: many", "count: should be a whole number, but is 'many'"),
        ("api_key: sk-secret", "unknown field 'api_key'; did you mean 'api_key_env'?"),
        ("{api_key:sk-secret}", "'api_key' needs a plain colon and a space before its value"),
    ],
)
def test_a_message_names_the_field_and_never_an_unknown_value(text, message):
    with pytest.raises(InputError) as refused:
        form(text)
    assert str(refused.value) == f"f.yaml: {message}"


BOMB = "a0: &a0 x\n" + "".join(f"a{i + 1}: &a{i + 1} [{f'*a{i},' * 9}]\n" for i in range(20))


@pytest.mark.parametrize(
    ("parse", "text", "message"),
    [
        (parse_yaml, "a: 1\na: 2", "line 2: has the key 'a' twice"),
        (parse_yaml, "a: 1\nb: .nan", "line 2: .nan is not a finite"),
        (parse_yaml, BOMB, "aliases repeat"),
        (parse_yaml, "a: &a [*a]", "no finished anchor"),
        (parse_yaml, "a: " + "[" * 150 + "]" * 150, "nested more than 100"),
        (parse_yaml, "```yaml\na: 1\n```", "line 1: .*remove the ``` lines"),
        (parse_yaml, "a:\xa01\nb: 2", "line 1 has a no-break or wide space"),
        (parse_yaml, "a: 1\nb:\u30002\nc: 3", "line 2 has a no-break or wide space"),
        (parse_yaml, "a:\n\tb: 1", "line 2: .*indent with plain spaces"),
        (parse_yaml, 'a: "\\ud83d"', "line 1: is not valid YAML"),
        (parse_json, '{"a": {"a": 1},\n"a": 2}', "line 2: has the key 'a' twice"),
        (parse_json, "[1,\nNaN]", "line 2: NaN is not a finite"),
        (parse_json, "[1e999]", "1e999 is not a finite"),
        (parse_json, "[" * 101 + "]" * 101, "nested more than 100"),
        (parse_json, "[" * 50_000, "nested more than 100"),
    ],
    ids=range(15),
)
def test_what_would_be_misread_is_refused_at_its_line(parse, text, message):
    with pytest.raises(InputError, match=message):
        parse(text)


def test_half_a_character_is_replaced_and_a_whole_one_kept():
    assert parse_json(r'["\ud83d", "\ud83d\ude00", "\\ud83d"]') == ["\ufffd", "😀", r"\ud83d"]


@given(st.text("[]{}:,-&*!|>?'\"\\ \n\ta1.<#%", max_size=25))
def test_any_text_is_read_or_refused(text):
    for parse in (parse_yaml, parse_json):
        try:
            value = parse(text)
        except InputError:
            continue
        assert json.loads(json.dumps(value, allow_nan=False)) == value


@given(st.text())
def test_utf8_is_never_misread(text):
    assert decode(f"# coding: gb18030\n{text}".encode()) == f"# coding: gb18030\n{text}"
