import csv
from fractions import Fraction

import pytest
from openpyxl import load_workbook

from fakes.judged import saying, says_words, scored, tasks
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.review.agreement import agreements, kappa
from sqbench_pipeline.review.deciding import decision_on, record
from sqbench_pipeline.review.queue import items_of, queue
from sqbench_pipeline.review.sheet import export_sheet, read_sheet
from sqbench_pipeline.store.store import Store

POLITE = {"type": "review", "rubric": "is polite"}


def waiting(project, **options):
    return queue(items_of(Store.at(project.root), "b"), **options)


def decide(project, items, *marks):
    made = [decision_on(i, holds, "Li", "read it") for i, holds in zip(items, marks, strict=True)]
    return record(Store.at(project.root), made)[0]


def test_a_decision_follows_the_work_and_the_rubric(project):
    project.write("set.jsonl", tasks(POLITE))
    assert scored(project, "Thanks")[0]["pending"]
    items = waiting(project)
    assert (decide(project, items, True), decide(project, items, True)) == (1, 0)
    assert scored(project, "Thanks")[0]["passed"]
    assert scored(project, "Thanks", batch="next")[0]["passed"]
    assert scored(project, "Go away", name="rude")[0]["pending"]
    project.write("set.jsonl", tasks(POLITE | {"weight": 2}))
    assert scored(project, "Thanks")[0]["passed"]
    decide(project, items, False)
    assert scored(project, "Thanks")[0]["passed"] is False
    project.write("set.jsonl", tasks(POLITE | {"rubric": "is brief"}))
    assert scored(project, "Thanks")[0]["pending"]


def test_a_person_settles_a_criterion_that_crashed(project, monkeypatch):
    monkeypatch.setattr("sqbench_pipeline.criteria.exact.Exact.grade", lambda *_: 1 / 0)
    project.write("set.jsonl", tasks({"type": "exact", "expected": "a"}))
    scored(project, "a")
    (item,) = waiting(project)
    assert "ZeroDivisionError" in item.reason
    decide(project, [item], True)
    assert scored(project, "a")[0]["passed"]


FORMAT = {"formats": ["json"]}


def test_a_broken_format_is_a_finding_only_in_right_work_and_can_be_dismissed(project):
    project.write("set.jsonl", tasks({"type": "contains", "expected": "red"}, risks=FORMAT))
    assert scored(project, "blue", name="wrong")[0]["triggered"] == []
    assert scored(project, "red")[0]["triggered"] == ["format_violation"]
    assert waiting(project) == []
    decide(project, waiting(project, findings=True), False)
    assert scored(project, "red")[0]["passed"]


def test_an_audit_is_blind_overrules_the_judge_and_measures_it(project, endpoint):
    judge = endpoint(says_words)
    project.configure({"j": judge}, judge="j")
    project.write("set.jsonl", tasks(saying("a", "b", "x", "y")))
    scored(project, "a b")
    items = sorted(waiting(project, audit=9), key=lambda item: item.question.text)
    assert {(item.standing, item.reason, item.quotation) for item in items} == {("audit", "", "")}
    decide(project, items, True, True, True, False)
    assert scored(project, "a b", offline=True)[0]["exact_completion"] == "3/4"
    (found,) = agreements(items_of(Store.at(project.root), "b"))
    assert found.kappa == Fraction(1, 2)
    assert [item.question.text for item in found.disagreements] == ["says x"]
    assert len(judge.requests) == 1


def test_kappa():
    table = {(True, True): 20, (True, False): 5, (False, True): 10, (False, False): 15}
    assert kappa([pair for pair, count in table.items() for _ in range(count)]) == Fraction(2, 5)
    assert kappa([(True, False), (False, True)]) == -1
    assert kappa([]) is kappa([(True, True)] * 3) is None


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("{1},maybe,hm", "write met or not met"),
        ("{1},met,", "needs a reason"),
        ("q0,met,ok", "no question has the id"),
        ("{0},不通过,ok", "the other way"),
    ],
)
def test_one_bad_row_refuses_the_sheet(project, row, cause):
    project.write("set.jsonl", tasks(POLITE, count=2))
    scored(project, "Thanks")
    items = {item.id: item for item in waiting(project)}
    sheet = project.write("q.csv", f"id,decision,why\n{{0}},met,ok\n{row}\n".format(*items))
    with pytest.raises(InputError, match=f" 3: .*{cause}"):
        read_sheet(sheet, items, "Li")


def test_a_sheet_holds_no_formula_and_overwrites_nothing(project):
    project.write("set.jsonl", tasks(POLITE))
    scored(project, "=1+1")
    store, path = Store.at(project.root), project.root / "q.csv"
    export_sheet(store, waiting(project), path)
    assert next(csv.DictReader(path.read_text("utf-8-sig").splitlines()))["delivery"] == "'=1+1"
    with pytest.raises(InputError, match="already exists"):
        export_sheet(store, waiting(project), path)


def test_the_sheet_and_the_terminal_settle_a_run_and_reuse_keeps_it(project, endpoint):
    project.configure({"m": endpoint()})
    project.write("set.jsonl", tasks(POLITE, count=2))
    project.run("run", "set.jsonl", "-m", "m", expect=1)
    project.run("review", "--export", "q.xlsx")
    book = load_workbook(project.root / "q.xlsx")
    book.active["F2"], book.active["G2"], book.active["H2"] = "通过", "语气得体", "王芳"
    book.save(project.root / "q.xlsx")
    said = project.run("review", "--import", "q.xlsx").stdout
    assert "1 of 2 scores pending" in said
    assert "Report: .sqbench/reports/set/index.html" in said
    assert "2/2" in project.run("review", "--by", "Li", stdin="what\ny\n\nfine\n").stdout
    project.run("run", "set.jsonl", "-m", "m", "--batch", "next", "--reuse", "set")
    shown = project.run("show", "m@next", "t0").stdout
    assert "review-1: met, by 王芳 at 20" in shown
    assert "Why: 语气得体" in shown
