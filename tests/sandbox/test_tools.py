import asyncio
import io
import os
import re
import zipfile

import docx
import pytest
import xlsxwriter

from sqbench_pipeline.sandbox.documents import as_text
from sqbench_pipeline.sandbox.tools import BadArguments, ToolFailed, run_tool
from sqbench_pipeline.sandbox.workspace import TooLarge, Workspace, read_folder


def use(workspace, name, timeout_s=30, **arguments):
    return asyncio.run(run_tool(name, arguments, workspace, timeout_s=timeout_s, network=False))


def test_the_tools_share_one_workspace():
    workspace = Workspace({"in.txt": "一\n发票金额合计为三百元\n".encode("gbk")})
    use(workspace, "write_file", path="/workspace/d/a", content="hi")
    assert use(workspace, "shell", command="cp d/a b; cat b; exit 3") == "hi\n[exit code 3]"
    assert use(workspace, "list_files", path="d") == "d/a (2 bytes)"
    assert use(workspace, "search", pattern="金额") == "in.txt:2: 发票金额合计为三百元"
    assert workspace.changes(4) == ({"b": b"hi", "d/a": b"hi"}, ())
    with pytest.raises(TooLarge):
        workspace.changes(3)


def test_pages_add_up_to_the_file():
    text = "".join(f"line {number}\n" for number in range(6000))
    workspace, read, offset = Workspace({"a": text.encode("utf-16")}), "", 0
    while True:
        page = use(workspace, "read_file", path="a", offset=offset)
        if not (cut := re.search(r"\n\[cut: .*offset=(\d+)\]$", page)):
            break
        read, offset = read + page[: cut.start()], int(cut[1])
    assert offset
    assert read + page == text


@pytest.mark.parametrize("path", ["../a", "/etc/a", "a\0", "\ud83d", "file/a", "x" * 300, "."])
def test_a_path_that_is_not_a_file_of_the_workspace_is_refused(path):
    for name, more in (("read_file", {}), ("write_file", {"content": ""})):
        with pytest.raises(ToolFailed):
            use(Workspace({"file": b""}), name, path=path, **more)


@pytest.mark.parametrize("given", [{}, {"path": 1}, {"file": "a"}, {"path": "a", "offset": -1}])
def test_bad_arguments(given):
    with pytest.raises(BadArguments):
        use(Workspace({}), "read_file", **given)


@pytest.mark.parametrize("pattern", ["(a|aa)+$", "(", "((a{999}){999}){999}"])
def test_a_slow_or_broken_pattern_fails(pattern):
    with pytest.raises(ToolFailed):
        use(Workspace({"a": b"a" * 60 + b"!"}), "search", timeout_s=0.1, pattern=pattern)


def test_long_output_keeps_both_ends():
    result = use(Workspace({}), "shell", command="seq 100000")
    assert re.fullmatch(r"1\n.{,8000}\[cut: .{,8100}100000\n\[exit code 0\]", result, re.DOTALL)


def test_cancelling_ends_the_command():
    workspace = Workspace({})
    call = run_tool(
        "shell", {"command": "sleep 9; touch a"}, workspace, timeout_s=30, network=False
    )
    with pytest.raises(TimeoutError):
        asyncio.run(asyncio.wait_for(call, 0.2))
    assert workspace.changes(9) == ({}, ())


def test_documents_as_text():
    book, document = io.BytesIO(), io.BytesIO()
    with xlsxwriter.Workbook(book) as workbook:
        sheet = workbook.add_worksheet("账")
        sheet.write_row(0, 0, ["007", 1.5, "=B1*2"])
        sheet.write_formula(2, 0, "=B1+1", None, 2.5)
    expected = "## Sheet: 账\n007\t1.5\t=B1*2\n\n2.5 [=B1+1]"
    assert as_text("a.XLSX", book.getvalue()) == expected
    word = docx.Document()
    word.add_paragraph("Title")
    word.add_table(1, 2).cell(0, 1).text = "b"
    word.save(document)
    assert as_text("a.docx", document.getvalue()) == "Title\n\tb"
    pdf = (
        b"%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
        b"2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        b"3 0 obj<</Type/Page/Parent 2 0 R/Contents 4 0 R/Resources<</Font<</F"
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n"
        b"4 0 obj<</Length 23>>stream\nBT /F 9 Tf (Paid) Tj ET\nendstream endobj\n"
        b"trailer<</Root 1 0 R>>\nstartxref\n1\n%%EOF"
    )
    assert as_text("a.pdf", pdf) == "## Page 1\nPaid"
    assert [as_text(name, b"\0\1") for name in ("a.pdf", "a.xlsx", "a.bin")] == [None] * 3


def test_read_folder_takes_only_regular_files(tmp_path):
    folder = tmp_path / "delivery"
    (folder / "d").mkdir(parents=True)
    (tmp_path / "secret").write_text("secret")
    (folder / "d" / os.fsdecode(b"\xff")).write_text("ok")
    (folder / "link").symlink_to(tmp_path / "secret")
    (folder / "up").symlink_to(tmp_path)
    os.mkfifo(folder / "pipe")
    assert read_folder(folder, 2) == {"d/\\xff": b"ok"}
    with pytest.raises(TooLarge):
        read_folder(folder, 1)


def test_a_zero_that_excel_saved_is_a_result():
    written, saved = io.BytesIO(), io.BytesIO()
    with xlsxwriter.Workbook(written) as workbook:
        workbook.add_worksheet("s").write_formula(0, 0, "=1-1")
    with zipfile.ZipFile(written) as old, zipfile.ZipFile(saved, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b' fullCalcOnLoad="1"', b""))
    assert as_text("a.xlsx", written.getvalue()) == "## Sheet: s\n=1-1"
    assert as_text("a.xlsx", saved.getvalue()) == "## Sheet: s\n0 [=1-1]"
