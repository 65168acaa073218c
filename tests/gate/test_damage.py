"""One piece of damage to a passing report, at any depth, and the gate must not pass it."""

import copy
from itertools import product

from hypothesis import example, given, settings
from hypothesis import strategies as st

from fakes.reports import billing, gate, parent, report, row

# A shape is a list of shapes: the turns of a row.
shapes = st.recursive(st.just([]), lambda inner: st.lists(inner, max_size=3), max_leaves=6)

EDITS = (
    {"failed_checks": ["budget: spent"]},
    {"failed_checks": ["not_run: paused"], "passed": False, "completed": False},
    {"failed_checks": ["answer: wrong"]},
    {"error": "timeout"},
    {"completed": False},
    {"pending": True},
    {"billing": None},
    {"billing": billing(None)},
    {"billing": billing(None) | {"complete": True}},
    {"usage_complete": False},
    {"tool_attempts": None},
    {"tool_attempts": ["refund"]},
    {"tool_calls": ["refund"]},
    {"tool_results": [{"name": "refund"}]},
)


def grown(name, shape):
    turns = [grown(f"{name}:{number}", inner) for number, inner in enumerate(shape)]
    return parent(name, turns) if turns else row(name)


def places(rows, depth=0):
    for index, each in enumerate(rows):
        yield rows, index, depth
        yield from places(each.get("turn_results", []), depth + 1)


@settings(max_examples=20)
@given(st.lists(shapes, min_size=1, max_size=3))
@example([[[[[]]]]])
def test_no_damage_passes_even_when_any_success_rate_would(cases):
    whole = report(*(grown(f"c{number}", shape) for number, shape in enumerate(cases)))
    rules = {
        "case_ids": whole["suite"]["case_ids"],
        "case_turns": {f"c{number}": len(shape) for number, shape in enumerate(cases) if shape},
        "forbidden_tools": ["refund"],
        "min_success_rate": 0,
    }
    assert gate(whole, **rules).passed
    count = len(list(places(whole["results"])))
    for chosen, damage in product(range(count), ("drop", "repeat", *EDITS)):
        damaged = copy.deepcopy(whole)
        siblings, index, depth = list(places(damaged["results"]))[chosen]
        if damage == "repeat":
            siblings.append(siblings[index])
        elif damage == "drop":
            del siblings[index]
        else:
            siblings[index] |= damage
        assert not gate(damaged, **rules).passed, (damage, depth)
