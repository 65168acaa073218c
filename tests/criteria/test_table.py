import io

import openpyxl
import pytest
import xlsxwriter
from pydantic import ValidationError

from fakes.grading import criterion, graded
from sqbench_pipeline.criteria.registry import kind_of

ROWS = [
    {"编号": "007", "金额": "12.50", "数量": 1000},
    {"编号": "008", "金额": None, "数量": 0},
]
CSV = "编号,金额,数量\n007,12.50,1000\n008,,0\n"


def in_file(name, data, **fields):
    return graded("table", file=name, files={name: data}, **{"expected": ROWS, **fields})


def workbook(*rows):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in (list(ROWS[0]), *rows):
        book.active.append(row)
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize(
    "answer",
    [
        CSV,
        f"结果如下：\n```csv\n{CSV}```\n请查收。",
        '数量;编号;金额\n0;008;null\n"1,000.0";007;12.50',
        "见表：\n\n| 编号 | 金额 | 数量 |\n|:--|--:|---|\n"
        "| **007** | 12.50 | 1,000 |\n| 008 | | 0 |\n\n完",
        '{"rows": [{"编号": "007", "金额": "12.50", "数量": 1000},'
        ' {"编号": "008", "金额": null, "数量": 0}]}',
    ],
)
def test_any_form_of_the_table_passes(answer):
    assert graded("table", answer, expected=ROWS).score == 1
    assert graded("table", answer, expected=CSV, numeric="数量").score == 1


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (CSV.replace("007", "7"), "lacks the row"),
        (CSV.replace("12.50", "12.5"), "lacks the row"),
        (CSV.replace(",,", ",0,"), "lacks the row"),
        (CSV.replace(",,0", ",,"), "lacks the row"),
        (CSV + "合计,12.50,1000\n", "extra row"),
        (CSV + "008,,0\n", "expected 2 rows, got 3"),
        (CSV.replace("008,,0\n", ""), "expected 2 rows, got 1"),
        (CSV.replace("金额", "价格"), "no column '金额'"),
        ("编号,金额,数量,备注\n007,12.50,1000,x\n008,,0,", "'备注' is not asked for"),
        ('[{"编号": "007", "金额": 12.50, "数量": 1000}]', "金额 must be a string"),
        ('[{"编号": "007",}]', "invalid JSON"),
        (f"```\n{CSV}```\n```\n{CSV}009,,0\n```", "2 different tables"),
        ("抱歉", "no table"),
    ],
)
def test_a_wrong_table_fails_with_its_fault(answer, reason):
    outcome = graded("table", answer, expected=ROWS)
    assert outcome.score == 0
    assert reason in outcome.reason


@pytest.mark.parametrize("cell", ["(1,250.50)", "1250.5-", "-1.250,5", "-1 250,50", "-¥1,250.5"])
def test_an_amount_as_an_accountant_writes_it(cell):
    answer = f'n\n"{cell}"'
    assert graded("table", answer, expected=[{"n": -1250.5}]).score == 1
    assert graded("table", answer, expected=[{"n": 1250.5}]).score == 0


def test_formulas_that_outlast_the_limit_are_pending(monkeypatch):
    monkeypatch.setattr("sqbench_pipeline.criteria.formulas.TIMEOUT_S", 0.001)
    assert in_file("t.xlsx", workbook(["007", "=1+1", 0])).score is None


def test_options():
    swapped = "编号,金额,数量\n008,,0\n007,12.504,1000\n"
    near = {"expected": ROWS, "numeric": ["金额"], "tolerance": 0.005}
    assert graded("table", swapped, **near).score == 1
    assert "order" in graded("table", swapped, ordered=True, **near).reason
    assert graded("table", swapped.replace("504", "506"), **near).score == 0
    assert graded("table", CSV, expected="编号\n007\n008", extra_columns=True).score == 1
    assert graded("table", "a,b\n", expected=[], columns=["a", "b"]).score == 1
    assert graded("table", "none", expected=[], columns=["a", "b"]).score == 0


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gb18030", "utf-16"])
def test_a_csv_file_as_excel_saves_it(encoding):
    assert in_file("t.csv", CSV.replace("\n", "\r\n").encode(encoding)).score == 1


def test_formulas_with_no_saved_results_are_calculated():
    assert (
        in_file("t.xlsx", workbook(["007", "12.50", "=10*100"], ["008", None, "=C2-C2"])).score == 1
    )
    assert in_file("t.xlsx", workbook(["007", "12.50", 1000], ["008", "=1+1", 0])).score == 0


def test_a_placeholder_of_zero_is_not_taken_for_a_result():
    saved = io.BytesIO()
    with xlsxwriter.Workbook(saved) as book:
        book.add_worksheet().write_column(0, 0, ["n", "=2+3"])
    assert in_file("t.xlsx", saved.getvalue(), expected=[{"n": 5}]).score == 1
    assert in_file("t.xlsx", saved.getvalue(), expected=[{"n": 0}]).score == 0


@pytest.mark.parametrize(("formula", "cause"), [("=NOSUCH(1)", "NOSUCH"), ("=TODAY()", "the day")])
def test_a_formula_that_cannot_be_calculated_is_pending(formula, cause):
    outcome = in_file("t.xlsx", workbook(["007", "12.50", 1000], ["008", formula, 0]))
    assert outcome.score is None
    assert cause in outcome.reason


def test_a_damaged_workbook_scores_zero():
    assert in_file("t.xlsx", workbook()[:200]).score == 0


def test_an_expected_file_is_embedded(tmp_path):
    (tmp_path / "right.csv").write_text(CSV, encoding="utf-8")
    fields = kind_of("table").embed({"expected_file": "right.csv"}, tmp_path)
    assert graded("table", CSV, **fields).score == 1


@pytest.mark.parametrize(
    "fields",
    [
        {"expected": []},
        {"expected": [[1, 2]]},
        {"expected": [{"a": 1}, {"b": 2}]},
        {"expected": [{"a": "x"}], "numeric": "a"},
        {"expected": [{"a": 1}], "numeric": "b"},
    ],
)
def test_a_bad_definition_is_refused(fields):
    with pytest.raises(ValidationError):
        criterion("table", **fields)


def test_markdown_in_a_cell_is_no_part_of_it():
    answer = "| order\\_id | 金额 |\n|---|---|\n| *A\\_1* | 1,250元 |"
    assert graded("table", answer, expected=[{"order_id": "A_1", "金额": 1250}]).score == 1
