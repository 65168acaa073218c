"""What holds of every automatic criterion, whatever it is given."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fakes.grading import criterion
from sqbench_pipeline.criteria.base import Delivery
from sqbench_pipeline.criteria.reasoning import without_reasoning
from sqbench_pipeline.sandbox.python_source import program_from

DEFINITIONS = {
    "exact": "right",
    "number": "424242",
    "choice": "GHJ",
    "contains": ["right", 424242],
    "regex": "right",
    "json": {"right": [1]},
    "json_schema": {"type": "object", "required": ["right"]},
    "table": [{"a": 424242}],
    "citations": ["Z42"],
    "document": ["right"],
    "proposal": {"name": "right"},
    "clarification": ["right"],
}
PIECES = [
    *'{}[]"\\,:.-/|#*`\n 019eA万²½?\0\ud83d',
    "```",
    '"a":',
    "a\n",
    "|-|",
    "<think>",
    "</think>",
]
PIECES += [r"\boxed{", r"\frac", "Answer: ", " or ", "null", '{"name":', '{"citations":', "PK\3\4"]
PIECES += [r"\text{", "<answer>", "</answer>", "**", "Check:", "分之", "(", ")"]


@pytest.mark.parametrize("kind", DEFINITIONS)
@settings(max_examples=60)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join), st.sampled_from([1, 40]))
def test_noise_scores_zero_with_a_short_reason(kind, noise, times):
    delivery = Delivery(without_reasoning(noise * times), {}, {}, (), None)
    outcome = criterion(kind, expected=DEFINITIONS[kind]).grade(delivery)
    assert outcome.score == 0
    assert 0 < len(outcome.reason.encode()) < 4000
    assert len((outcome.evidence or "").encode()) < 4000


@given(st.lists(st.sampled_from([*PIECES, "def f():", "    ", "python"])).map("".join))
def test_any_reply_gives_a_program_that_keeps_the_prefix(noise):
    assert "def f():\n" in program_from(noise, "def f():\n")


@pytest.mark.parametrize("fill", [" ", "a", "`"])
def test_a_fence_that_never_closes_is_read_once(fill):
    """Backtracking over a megabyte would take hours."""
    assert program_from(f"```\n```{fill * 10**6}x", "").endswith("x\n")
    assert program_from(f"```{fill * 10**6}x", "").endswith("x\n")
