import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from fakes.reports import FAILED, gate, report, row
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.gate.output import write_verdict


@pytest.fixture(autouse=True)
def _in_a_project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GITHUB_STEP_SUMMARY", raising=False)
    monkeypatch.delenv("SQBENCH_HOME", raising=False)


def test_names_stay_text_in_every_format(monkeypatch):
    name = "a|b\n# <img src=x> [y](http://z) `c` *d* _e_ &amp; ]]> \x00\x1b订单"
    verdict = gate(report(row(name, **FAILED), model=name))
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary")
    Path("summary").write_text("earlier step\n")
    document, page, xml = (p.read_text() for p in write_verdict(verdict, Path("out/v1.2"), []))
    assert json.loads(document) == verdict.as_json()
    tokens = MarkdownIt("js-default", {"html": True}).parse(page)
    inline = [child for token in tokens for child in token.children or ()]
    assert {child.type for child in inline} == {"text"}
    assert sum("a|b # <img src=x> [y](http://z)" in child.content for child in inline) == 2
    [failure] = ElementTree.fromstring(xml).iter("failure")
    assert "]]> \\x00\\x1b订单" in failure.text
    assert Path("summary").read_text() == f"earlier step\n\n{page}"
    assert {path.name for path in Path("out").iterdir()} == {"v1.2.json", "v1.2.md", "v1.2.xml"}


@pytest.mark.parametrize(
    "stem",
    [
        *("in/report", "in/report.json", "in/none/../report", "linked/report", "soft", "hard"),
        *(".sqbench/store", ".sqbench/journal/x", "database", "folder", "in/report.json/x", "."),
    ],
)
def test_a_refused_output_writes_nothing(project, stem):
    source = project.write("in/report.json", "evidence")
    Path("linked").symlink_to("in")
    Path("soft.md").symlink_to(source)
    Path("hard.xml").hardlink_to(source)
    Path("database.json").hardlink_to(project.write(".sqbench/store.duckdb", "trials"))
    Path("folder.xml").mkdir()
    before = sorted(Path().rglob("*"))
    with pytest.raises(InputError):
        write_verdict(gate(report(row("a"))), Path(stem), [source])
    assert (sorted(Path().rglob("*")), source.read_text()) == (before, "evidence")


def test_the_job_summary_may_not_be_an_input(project, monkeypatch):
    source = project.write("report.json", "evidence")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "report.json")
    with pytest.raises(InputError, match="would overwrite"):
        write_verdict(gate(report(row("a"))), None, [source])
    assert source.read_text() == "evidence"


def test_another_tools_scorer_version_need_not_be_text(project):
    verdict = gate(report(row("a"), suite={"scorer_version": 2}))
    _, page, _ = write_verdict(verdict, project.root / "v", [])
    assert "| scorer_version | 2 |" in page.read_text("utf-8")
