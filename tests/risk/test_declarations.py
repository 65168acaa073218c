import re
from pathlib import Path

import pytest

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.files.validation import validated
from sqbench_pipeline.files.yaml_text import parse_yaml
from sqbench_pipeline.risk.fields import selected
from sqbench_pipeline.tasks.risks import Risks, place_of


def loaded(text):
    return validated(Risks, parse_yaml(text), file="task.yaml")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("citations: 'P(\\d'", "not a regular expression"),
        ("citations: {at: answer}", "pattern of a citation"),
        ("unknown: answer", "point `at` to a field"),
        ("quotations: 'out.json#items[id'", "is not a place"),
        ("replaced: {old: 5, new: 5}", "same value"),
        ("replaced: {old: 5, turn: 1, from_turn: 2}", "not both"),
        ("sensitive: ' '", "blank"),
        ("injections: {at: answer}", "sign of obeying"),
        ("constraints: {from_turn: 2}", "always, never, max_chars"),
        ("audit: {action: approve}", "logged_by"),
        ("audit: {fields: source}", "place of the records"),
        ("formats: yaml", "json"),
        ("budget: {tool_calls: -1}", "tool_calls"),
        ("protect: a.csv", "protect"),
    ],
)
def test_a_declaration_that_cannot_work_is_refused(text, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        loaded(text)


def test_a_turn_that_the_task_lacks_is_refused():
    risks = loaded("replaced: {old: 5, from_turn: 3}\nprotected: a.csv")
    risks.check_turns(3)
    with pytest.raises(ValueError, match="replaced names turn 3, but the task has 2"):
        risks.check_turns(2)


def test_values_keep_the_digits_that_were_typed():
    risks = loaded("sensitive: [0571888888, 110101199003071234]\nreplaced: {old: 12.50}")
    assert [each.values for each in risks.sensitive] == [("0571888888",), ("110101199003071234",)]
    assert risks.replaced[0].old == ("12.50",)


DATA = {"items": [{"id": "A", "n": 1}, {"id": "B", "n": None}], "v1.2": {"x": 3, "y": 4}}


@pytest.mark.parametrize(
    ("path", "values"),
    [
        ("items.id", ["A", "B"]),
        ("items[*].id", ["A", "B"]),
        ("items.1.n", [None]),
        ("items[0].n", [1]),
        ("items[id=b].n", [None]),
        ("items[n=1].id", ["A"]),
        ('"v1.2".*', [3, 4]),
        ("items.5", []),
        ("absent.id", []),
    ],
)
def test_a_path_picks_its_values(path, values):
    assert selected(DATA, place_of(f"out.json#{path}").path) == values


def test_the_manual_shows_every_declaration_and_each_example_loads():
    page = (Path(__file__).parents[2] / "docs/risks.md").read_text(encoding="utf-8")
    blocks = [parse_yaml(text)["risks"] for text in re.findall(r"```yaml\n(.*?)```", page, re.S)]
    shown = {name for block in blocks for name in Risks.model_validate(block).model_fields_set}
    assert shown == set(Risks.model_fields)
