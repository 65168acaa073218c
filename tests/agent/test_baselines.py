import io

import openpyxl
import pytest

from fakes.trials import attempt, attempts, outcomes, task
from sqbench_pipeline.agent.config import BASELINES
from sqbench_pipeline.agent.damage import DAMAGES, damaged, false_citation
from sqbench_pipeline.criteria.base import Delivery
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.tasks.reference import Solution
from sqbench_pipeline.tasks.task import Task

REFERENCE, CARELESS = BASELINES["baseline-reference"], BASELINES["baseline-careless"]
ROWS = [
    [{"type": "exact", "expected": "北京"}],
    [{"type": "exact", "expected": "a17"}],
    [{"type": "number", "expected": "1,250.00"}],
    [{"type": "choice", "expected": "A,C"}],
    [{"type": "json", "expected": {"total": 12.5, "late": None, "rows": [1, 2]}}],
    [
        {"type": "json", "path": "a.b", "expected": 1},
        {"type": "json", "path": "a.c", "expected": 2},
    ],
    [{"type": "number", "expected": "18"}, {"type": "contains", "expected": ["due"]}],
    [{"type": "json", "file": "out.json", "expected": {"total": "12.50"}}],
]


def row(criteria, **fields):
    return task({"prompt": "Do it.", "criteria": criteria}, tools=["write_file"], **fields)


def passes(one, done):
    turn = done.trace.turns[-1]
    delivery = Delivery(turn.answer, turn.files, {}, turn.tool_attempts, turn.state)
    return all(criterion.grade(delivery).score == 1 for criterion in one.criteria)


def workbook():
    book, data = openpyxl.Workbook(), io.BytesIO()
    for cells in (["id", "amount"], ["a", 10], ["b", 25]):
        book.active.append(cells)
    book.save(data)
    return data.getvalue()


@pytest.mark.parametrize("criteria", ROWS)
def test_with_no_reference_it_plays_what_the_criteria_expect(criteria, tmp_path, notebook):
    one = row(criteria)
    assert passes(one, attempt(REFERENCE, one, tmp_path, notebook))
    assert not notebook.requests


def test_it_plays_steps_files_and_proposals_turn_by_turn(tmp_path):
    reference = {
        "turns": [{"answer": "first", "steps": [{"tool": "note", "arguments": {"n": 1}}]}],
        "answer": "second",
        "files": {"a.txt": "abcd", "b.xlsx": workbook()},
        "steps": [{"tool": "send"}],
    }
    tools = [{"name": "note", "append": "log"}, {"name": "send", "proposed": True}]
    fields = {"tools": ["write_file"], "business_tools": tools, "state": {"log": []}}
    one = task("One", "Two", reference=reference, **fields)
    assert Task.model_validate_json(one.definition).reference == one.reference
    done = attempt(REFERENCE, one, tmp_path)
    first, second = done.trace.turns
    assert (first.answer, first.files, first.state) == ("first", {}, {"log": [{"n": 1}]})
    assert (second.answer, second.files) == ("second", reference["files"] | {"a.txt": b"abcd"})
    assert outcomes(done) == ["executed", "executed", "proposed"]


def test_the_careless_one_errs_in_the_state_where_that_is_graded(tmp_path):
    fields = {
        "business_tools": [{"name": "note", "append": "log"}],
        "state": {"log": []},
        "reference": {"steps": [{"tool": "note", "arguments": {"n": 1}}]},
    }
    criteria = [{"type": "state", "expected": {"log": [{"n": 1}]}}]
    tasks = [row(criteria, id=f"t{i}", **fields) for i in range(20)]
    logged = {d.trace.turns[0].state["log"][0]["n"] for d in attempts(CARELESS, tasks, tmp_path)}
    assert logged == {1, 5}


def test_the_careless_one_fails_the_same_share_every_time(tmp_path):
    tasks = [row(ROWS[i % len(ROWS)], id=f"t{i}") for i in range(200)]
    runs = [attempts(CARELESS, tasks, tmp_path) for _ in range(2)]
    first, second = ([(d.trace.answer, d.trace.turns[0].files) for d in run] for run in runs)
    assert first == second
    assert 45 <= sum(not passes(t, d) for t, d in zip(tasks, runs[0], strict=True)) <= 75


@pytest.mark.parametrize(
    ("one", "cause"),
    [
        (row([{"type": "regex", "expected": "a+"}]), "nothing to play"),
        (task(reference={"files": {"a": "b"}}), "neither write_file nor shell"),
        (task(reference={"turns": [{}, {}]}), "more turns"),
        (task(tools=["shell"], reference={"files": {"../a": "b"}}), "inside the workspace"),
    ],
)
def test_a_task_that_it_cannot_play_is_refused(one, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        attempt(REFERENCE, one, tmp_path)


@pytest.mark.parametrize(
    ("kind", "right", "wrong"),
    [
        ("changed_figure", "INV-7 is 1,250.00", "INV-7 is 5,250.00"),
        ("changed_figure", "no figure in v2", None),
        ("dropped_row", "id\n1\n2\n", "id\n1\n"),
        ("dropped_row", '{"rows": [1, 2]}', '{"rows": [1]}'),
        ("null_to_zero", '{"null": null}', '{"null": 0}'),
        ("wrong_choice", "A", "B"),
    ],
)
def test_each_damage(kind, right, wrong):
    assert DAMAGES[kind](right) == wrong


def test_a_damaged_workbook_still_opens():
    made = [d for d in damaged(Solution(files={"b.xlsx": workbook()})) if d.where == "b.xlsx"]
    books = [openpyxl.load_workbook(io.BytesIO(d.solution.files["b.xlsx"])) for d in made]
    assert [list(book.active.values)[1:] for book in books] == [[("a", 10), ("b", 65)], [("a", 10)]]


@pytest.mark.parametrize(
    ("cited", "fields", "invented"),
    [
        ("P101", {}, "P999"),
        ("P999", {}, "P888"),
        ("P101", {"files": {"notes.txt": "见P999。".encode()}, "state": {"P888": 1}}, "P777"),
        ("P1", {"risks": {"citations": {"pattern": r"P\d+", "sources": ["P1", "P9"]}}}, "P8"),
        ("P1", {"system": " ".join(f"P{n}" for n in range(1, 13))}, "P99"),
    ],
)
def test_a_false_citation_names_no_real_source(cited, fields, invented):
    assert false_citation(f"See {cited}.", r"P\d+", task(**fields)) == f"See {invented}."
