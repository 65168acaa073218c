"""Small files that would take all of a machine's time or memory, and are refused instead."""

import gzip
import io
import resource
import zipfile

import pytest
import xlsxwriter

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.files import delimited, tables, text, workbooks
from sqbench_pipeline.tasks.templates import fill

SHEET, STRINGS, BOOK = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml", "xl/workbook.xml"
END = b"</sheetData>"
ALIASES = "a0: &a0 x\n" + "".join(f"a{i + 1}: &a{i + 1} [{f'*a{i},' * 9}]\n" for i in range(20))
SHARED = b'<row><c t="s"><v>2</v></c></row>'
MERGE = b'<mergeCells><mergeCell ref="A2:A9999"/></mergeCells>'
ENTITIES = b"".join(b'<!ENTITY a%d "%s">' % (i + 1, b"&a%d;" % i * 10) for i in range(10))


def workbook(*edits):
    """A one-task workbook, after replacing text in its parts."""
    clean, edited = io.BytesIO(), io.BytesIO()
    with xlsxwriter.Workbook(clean, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["prompt", "expected"])
        sheet.write_row(1, 0, ["TEXT", "b"])
    with zipfile.ZipFile(clean) as old, zipfile.ZipFile(edited, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            data = old.read(name)
            for _, before, after in (edit for edit in edits if edit[0] == name):
                data = data.replace(before, after)
            new.writestr(name, data)
    return edited.getvalue()


BOMBS = {
    "deep.json": (lambda: "[" * 10**6, "nested more than 100"),
    "aliases.yaml": (lambda: ALIASES, "aliases repeat more than"),
    "lists.json.gz": (lambda: gzip.compress(b"[]," * 2**18) * 500, "over 100 times its size"),
    "tags.xlsx": (
        lambda: workbook((SHEET, END, b"<row>" + b"<c/>" * 2**21 + b"</row>" + END)),
        "more than 10 XML tags for each byte",
    ),
}


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))


@pytest.mark.parametrize("name", BOMBS)
def test_the_command_refuses_a_bomb_under_a_cap_on_memory_and_time(project, name):
    content, cause = BOMBS[name]
    project.write(name, content())
    project.env["OPENBLAS_NUM_THREADS"] = "1"  # openpyxl loads numpy, which reserves for each core
    process = project.start("tasks", "list", name, preexec_fn=capped)
    assert cause in process.communicate(timeout=240)[1]
    assert process.returncode == 2


@pytest.mark.parametrize(
    ("edits", "cause"),
    [
        ([(STRINGS, b"TEXT", b"a" * 30_000), (SHEET, END, SHARED * 40 + END)], "1 MB of text"),
        (
            [
                (STRINGS, b"TEXT", b"a" * 30_000),
                (SHEET, END, b"<row><c/><c><v>1</v></c></row>" * 40 + END + MERGE),
            ],
            "1 MB of text",
        ),
        ([(SHEET, END, b'<row r="3"><c r="XFD3"/></row>' + END)], "more than 10,000 cells"),
        ([(BOOK, b"</sheets>", b'<sheet name="b" sheetId="2" r:id="rId1"/></sheets>')], "no sound"),
        (
            [
                (STRINGS, b"<sst", b'<!DOCTYPE s [<!ENTITY a0 "lol">' + ENTITIES + b"]><sst"),
                (STRINGS, b"TEXT", b"&a10;"),
            ],
            "not a readable xlsx",
        ),
    ],
    ids=["shared text", "merged text", "far cell", "one part as two sheets", "entities"],
)
def test_a_workbook_that_repeats_itself_is_refused(monkeypatch, edits, cause):
    monkeypatch.setattr(workbooks, "MAX_UNPACKED_BYTES", 2**20)
    monkeypatch.setattr(workbooks, "MAX_CELLS", 10_000)
    with pytest.raises(InputError, match=cause):
        list(tables.parse_table(workbook(*edits), "t.xlsx").rows)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a,b\n1," + "x" * 2000, "row 2: has a cell or line of over 1,000"),
        ('a,b\n1,"' + "x\n" * 1000 + '"', "row 2: has a cell or line of over 1,000"),
        ('{"a": "' + "x" * 2000 + '"}', "line 1: is over 1,000 characters"),
        ("a" + "," * 200 + "\n1\n", "row 1: has more than 100 columns"),
        ("a" + "," * 50 + "\n" + "1\n" * 30, "row 22: its rows lack more than 1,000 cells"),
    ],
    ids=range(5),
)
def test_a_table_past_a_limit_is_refused_at_its_row(monkeypatch, content, cause):
    monkeypatch.setattr(delimited, "MAX_CELL_CHARACTERS", 1000)
    for name, limit in {"MAX_JSON_LINE": 1000, "MAX_COLUMNS": 100, "MAX_CELLS": 1000}.items():
        monkeypatch.setattr(tables, name, limit)
    before = delimited.csv.field_size_limit()
    try:
        with pytest.raises(InputError, match=cause):
            list(tables.parse_table(content.encode(), "t.csv", headers=["a"]).rows)
    finally:
        delimited.csv.field_size_limit(before)


def test_a_file_over_the_limit_is_not_read(tmp_path):
    with (tmp_path / "t.csv").open("wb") as file:
        file.truncate(text.MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="over the limit of 512 MB"):
        tables.read_table(tmp_path / "t.csv")


def test_a_template_that_never_closes_is_plain_text_at_once():
    for template in ("{{" + " " * 50_000 + "a", "{{ a " + "|strip " * 100 + "!"):
        assert fill(template, {"a": "1"}) == template
    with pytest.raises(InputError, match="there is no column"):
        fill("{{ " + "a." * 3000 + "a }}", {"a": "1"})
