import pytest
from hypothesis import given
from hypothesis import strategies as st

from fakes.grading import graded
from sqbench_pipeline.criteria.reasoning import without_reasoning


@pytest.mark.parametrize(
    "reply",
    [
        '<think>{"a":0}</think>{"a":1}',
        '推理</think>{"a":1}',
        '<think>{"a":0}</think>\n```json\n{"a":1}\n```',
        '```json\n<think>{"a":0}</think>{"a":1}\n```',
        '```json\n推理 {"a":0}</think>{"a":1}\n```',
        '```\n<think>{"a":0}</think>\n```\n{"a":1}',
        '<THINKING>{"a":0}</THINKING>\n<answer>{"a":1}</answer>',
        '◁think▷{"a":0}◁/think▷{"a":1}',
        '[THINK]{"a":0}[/THINK]{"a":1}',
        '<think>x</think><think>{"a":0}</think>{"a":1}',
        '<think>I end with `</think>`, so {"a":0}</think>{"a":1}',
        'Sure.\n<think>{"a":0}</think>\n{"a":1}',
        '<|channel|>analysis<|message|>{"a":0}<|end|><|channel|>final<|message|>{"a":1}',
    ],
)
def test_only_what_follows_the_reasoning_is_graded(reply):
    assert graded("json", without_reasoning(reply), expected={"a": 1}).score == 1
    assert graded("json", without_reasoning(reply), expected={"a": 0}).score == 0


@pytest.mark.parametrize(
    "reply", ["<think>可能是 B", "```\n<think>B", "<think>a</think><think>B", "\n<reasoning>B"]
)
def test_reasoning_that_was_cut_off_is_no_answer(reply):
    assert without_reasoning(reply) == ""


@pytest.mark.parametrize(
    "reply",
    [
        "Some models wrap reasoning in <think> and </think> before they answer.",
        "Split the reply on `</think>`.",
        "It ends with </think> and then answers.",
        "模型用<think>标签开始，用</think>标签结束。",
        '{"stop": "a</think>b"}',
        "An example:\n```xml\n<think>plan</think>\n```",
        "<think> tags hold reasoning.",
        "1 < 2",
    ],
)
def test_a_mention_of_the_tag_is_kept(reply):
    assert without_reasoning(reply) == reply
    assert without_reasoning(f"<think>hm</think>{reply}") == reply


UNTAGGED = st.text(st.characters(exclude_characters="<◁[`\"'“‘「"))


@given(UNTAGGED, UNTAGGED)
def test_the_answer_does_not_depend_on_the_reasoning(reasoning, answer):
    assert without_reasoning(f"<think>{reasoning}</think>{answer}") == answer.strip()
