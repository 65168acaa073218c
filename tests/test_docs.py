"""The docs' links lead somewhere, and their first steps work as written."""

import re
import shlex
from pathlib import Path

import pytest

from fakes.endpoint import chat

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.S)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links():
    broken = []
    for page in PAGES:
        prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.S)
        for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose):
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {link}")
    assert broken == []


def test_the_readme_links_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name}" not in readme] == []


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", ROOT / "docs" / "zh.md"], ids=lambda p: p.name
)
def test_a_spreadsheet_gets_to_a_report(project, endpoint, page):
    import openpyxl

    (table,) = blocks(ROOT / "docs" / "zh.md", "csv")
    project.write("用例.csv", table.encode("gbk"))
    book = openpyxl.Workbook()
    for line in table.splitlines():
        book.active.append(line.split(","))
    book.save(project.root / "cases.xlsx")
    server = endpoint(lambda r: chat("KX-0072" if "KX" in r.prompt else "是 1,625 元。"))
    (steps,) = [block for block in blocks(page, "sh") if "sqbench init" in block]
    for words in (shlex.split(line, comments=True) for line in steps.splitlines()):
        if words[0] == "export":
            project.env |= {word.partition("=")[0]: "sk-0123456789abcdef" for word in words[1:]}
        elif words[0] == "sqbench":
            shown = project.run(*words[1:]).stdout
            settings = (project.root / "sqbench.yaml").read_text()
            project.write("sqbench.yaml", re.sub(r"https://\S+", server.url, settings))
    assert "2/2" in shown
    assert (project.root / re.search(r"\S+index\.html", shown)[0]).exists()
