import io

import docx
import pytest
from pydantic import ValidationError

from fakes.grading import criterion, graded
from sqbench_pipeline.criteria.document import word_count

REPORT = """# 月报
## 一、结论：
收入 1,250.00 元。
### 明细
| 项目 | 金额 |
|---|---|
| 书 | 1250 |
## 2. **Risks**
None known. <!-- 保证 -->
```
# 附录
```
## 空
"""


@pytest.mark.parametrize(
    ("fields", "fault"),
    [
        ({"headings": ["结论", "risks"]}, None),
        ({"expected": "结论\nRisks"}, None),
        ({"headings": ["Risks", "结论"], "ordered": False}, None),
        ({"sections": {"结论": {"contains": 1250, "table_columns": ["金额"]}}}, None),
        ({"excludes": "保证", "min_tables": 1, "max_words": 30}, None),
        ({"headings": ["Risks", "结论"]}, "order"),
        ({"headings": ["附录"]}, "no heading"),
        ({"headings": ["空"]}, "nothing under"),
        ({"sections": {"Risks": {"contains": "收入"}}}, "the section 'Risks' lacks"),
        ({"contains": 250}, "lacks"),
        ({"contains": "保证"}, "lacks"),
        ({"excludes": "收入"}, "banned"),
        ({"min_words": 100}, "under 100"),
        ({"max_words": 5}, "over 5"),
        ({"min_tables": 2}, "1 tables"),
    ],
)
def test_markdown(fields, fault):
    outcome = graded("document", REPORT, **fields)
    assert outcome.score == (fault is None)
    assert (fault or "meets") in outcome.reason


def test_years_in_headings_are_not_numbering():
    assert graded("document", "# 2026 plan\nx", headings=["2027 plan"]).score == 0
    assert graded("document", "# 30天计划\nx", headings=["90天计划"]).score == 0


def test_each_chinese_character_is_a_word_and_markup_is_none():
    assert word_count("## 用 GPT-4 写**报告**，don't pay 1,250.50 [now](http://a.example/b)") == 9


def test_a_word_file():
    document, saved = docx.Document(), io.BytesIO()
    document.add_heading("结论", 1)
    table = document.add_table(2, 2)
    for index, text in enumerate(["项目", "金额", "书", "1250"]):
        table.cell(*divmod(index, 2)).text = text
    document.add_heading("风险", 1)
    document.add_paragraph("无")
    document.save(saved)
    read = {"file": "r.docx", "files": {"r.docx": saved.getvalue()}}
    has_table = {"table_columns": ["项目", "金额"]}
    assert (
        graded("document", headings=["结论", "风险"], sections={"结论": has_table}, **read).score
        == 1
    )
    assert graded("document", sections={"风险": has_table}, **read).score == 0
    assert graded("table", expected=[{"项目": "书", "金额": 1250}], **read).score == 1
    assert graded("document", headings=["结论"], file="r.docx", files={"r.docx": b"# x"}).score == 0


@pytest.mark.parametrize("fields", [{}, {"min_words": 9, "max_words": 1}])
def test_a_bad_definition_is_refused(fields):
    with pytest.raises(ValidationError):
        criterion("document", **fields)


@pytest.mark.parametrize(
    "answer",
    ["## 【结论】\n好", "## 1️⃣ 结论\n好", "报告如下：\n```markdown\n# 结论\n好\n```\n请查收。"],
)
def test_a_heading_is_found_under_its_decoration(answer):
    assert graded("document", answer, headings=["结论"]).score == 1
