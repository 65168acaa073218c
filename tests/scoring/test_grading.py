from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sqbench_pipeline.criteria.base import Criterion
from sqbench_pipeline.scoring.grading import grade
from sqbench_pipeline.tasks.task import Task
from sqbench_pipeline.trace import Trace, Turn


def task_with(*criteria_of_turns):
    return Task(id="t", turns=[{"prompt": "?", "criteria": c} for c in criteria_of_turns])


def exact(text):
    return {"type": "exact", "expected": text}


def trace_of(*answers, status="completed", **last):
    turns = [Turn(status="completed", answer=answer) for answer in answers[:-1]]
    return Trace(turns=[*turns, Turn(status=status, answer=answers[-1], **last)])


@pytest.mark.parametrize("status", ["truncated", "blocked", "timeout", "step_limit", "error"])
def test_a_trial_that_did_not_complete_scores_zero_even_with_the_right_text(status):
    assert grade(task_with([exact("a")]), trace_of("a", status=status)).completion == 0


def test_an_empty_delivery_fails_a_criterion_that_only_forbids():
    task = task_with([{"type": "contains", "none": ["secret"]}])
    assert grade(task, trace_of("fine")).completion == 1
    assert grade(task, trace_of("<think>hm</think> ")).completion == 0


def test_each_turn_is_graded_on_its_own_answer():
    graded = grade(task_with([exact("a")], [exact("b")]), trace_of("a", "a"))
    assert [(mark.turn, mark.outcome.score) for mark in graded.marks] == [(1, 1), (2, 0)]
    assert graded.completion == Fraction(1, 2)


def test_a_last_turn_without_criteria_must_still_complete():
    assert grade(task_with([exact("a")], []), trace_of("a", "", status="timeout")).completion == 0


def test_a_criterion_that_crashes_leaves_the_trial_pending_and_names_the_error():
    class Faulty(Criterion):
        def grade(self, delivery):
            raise KeyError("total")

    graded = grade(task_with([exact("a"), Faulty(type="faulty")]), trace_of("a"))
    assert graded.completion is None
    assert "KeyError: 'total'" in graded.marks[1].outcome.reason


@given(st.floats(0, 1e9), st.integers(0, 10**12))
def test_time_and_tokens_never_move_a_score(duration_ms, total_tokens):
    trace = trace_of("a", duration_ms=duration_ms, total_tokens=total_tokens)
    assert grade(task_with([exact("a"), exact("b")]), trace).completion == Fraction(1, 2)
