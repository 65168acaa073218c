"""One real run, whose replies try to break out of their cell, in every table format."""

import csv
import io
import json
import os
from decimal import Decimal

import openpyxl
import polars as pl
import pytest
import typer
from typer.testing import CliRunner

from fakes.endpoint import Endpoint, chat
from fakes.project import Folder
from sqbench_pipeline.cli.export import command as export_command
from sqbench_pipeline.cli.leaderboard import command as leaderboard_command
from sqbench_pipeline.errors import InputError, StoreError
from sqbench_pipeline.exchange import workbook
from sqbench_pipeline.exchange.outputs import put_table
from sqbench_pipeline.exchange.references import referenced_report
from sqbench_pipeline.exchange.tables import Table

REPLIES = [
    "应付 1,250 元",
    "=cmd|' /C calc'!A0",
    "<script>alert(1)</script>",
    "\x1b[2Jred\x00",
    "a | b\n| --- |\n# c",
    "<r><t>a</t></r></is></c><c><f>1+1</f></c><r></r>",
    "😀" * 20_000,
]


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    project = Folder(tmp_path_factory.mktemp("exports"))
    server = Endpoint(lambda request: chat(REPLIES[int(request.prompt.split()[1])]))
    project.configure({"=通义": server})
    tasks = [{"id": f"00{n}", "prompt": f"问题 {n}", "expected": "x"} for n in range(len(REPLIES))]
    project.write("s.jsonl", tasks)
    try:
        project.run("run", "s.jsonl", "-m", "=通义", "--no-gate")
    finally:
        server.stop()
    return project


@pytest.fixture
def ran(finished, monkeypatch):
    """The same project, with its commands called in this process."""
    monkeypatch.chdir(finished.root)
    monkeypatch.delenv("SQBENCH_HOME", raising=False)
    app = typer.Typer()
    app.command("export")(export_command)
    app.command("leaderboard")(leaderboard_command)
    here = Folder(finished.root)
    here.run = lambda *args: CliRunner().invoke(app, args, catch_exceptions=False)
    return here


def export(project, name):
    said = project.run("export", "=通义@s", "-o", name).stderr
    return project.root / name, said


def test_csv_has_a_byte_order_mark_and_no_live_cell(ran):
    path, said = export(ran, "t.csv")
    assert path.read_bytes().startswith(b"\xef\xbb\xbftask_id,")
    rows = list(csv.DictReader(io.StringIO(path.read_text("utf-8-sig"))))
    answers = [row["answer"] for row in rows]
    assert answers[:4] == [REPLIES[0], f"'{REPLIES[1]}", REPLIES[2], r"\x1b[2Jred\x00"]
    assert answers[6].endswith("[cut from 20,000 characters]")
    assert "Cut 1 cell" in said
    assert (rows[0]["prompt"], rows[0]["passed"]) == ("问题 0", "false")
    assert rows[0]["estimated_costs.CNY"] == ran.trials("=通义@s")["000"]["estimated_costs"]["CNY"]


def test_xlsx_holds_text_as_text_within_excels_limit(ran):
    path, said = export(ran, "t.xlsx")
    header, *rows = openpyxl.load_workbook(path).active.iter_rows()
    column = {cell.value: at for at, cell in enumerate(header)}
    answers = [row[column["answer"]].value for row in rows]
    assert answers[:6] == [*REPLIES[:3], r"\x1b[2Jred\x00", *REPLIES[4:6]]
    assert 32_700 < len(answers[6].encode("utf-16-le")) // 2 <= 32_767
    assert "Cut 1 cell" in said
    assert not any(cell.data_type == "f" or cell.hyperlink for row in rows for cell in row)
    assert rows[1][column["task_id"]].value == "001"


def test_parquet_keeps_every_character_and_exact_money(ran):
    frame = pl.read_parquet(export(ran, "t.parquet")[0])
    assert frame["answer"].to_list() == REPLIES
    ran.run("leaderboard", "-o", "b.parquet")
    [board] = pl.read_parquet(ran.root / "b.parquet").to_dicts()
    stated = ran.board()["=通义"]
    total = Decimal(stated["estimated_costs"]["CNY"])
    assert frame["estimated_costs.CNY"].sum() == board["estimated_costs.CNY"] == total > 0
    assert board["interval.high"] == stated["interval"]["high"] > 0.3
    assert stated["rank_range"] == {"best": 1, "worst": 1}


def test_markdown_keeps_one_line_and_the_same_cells_for_each_trial(ran):
    out = ran.run("export", "=通义@s", "--format", "md").stdout
    lines = out.splitlines()
    assert len(lines) == 2 + len(REPLIES)
    assert len({line.replace("\\|", "").count("|") for line in lines}) == 1
    assert "\x1b" not in out
    assert r"\<script\>" in out
    assert "| 95% interval |" in ran.run("leaderboard", "--format", "md").stdout


@pytest.mark.parametrize(
    "args",
    [("export", "=通义@s", "--format", "csv"), ("tasks", "list", "s.jsonl", "--format", "json")],
)
def test_a_reader_that_has_had_enough_is_no_fault(finished, args):
    reading, writing = os.pipe()
    os.close(reading)
    process = finished.start(*args, stdout=writing)
    os.close(writing)
    assert (process.communicate(timeout=240)[1], process.returncode) == ("", 0)


def test_a_reference_is_a_file_only_if_that_file_exists(ran):
    (ran.root / "=通义@s").mkdir()
    ran.run("export", "=通义@s", "--format", "report", "-o", "other@s")
    stored, saved = (referenced_report(name, ran.root) for name in ("=通义@s", "other@s"))
    assert stored.sha256 == saved.sha256
    for missing in ("gone.json", "gone@s.json"):
        with pytest.raises(InputError, match="no such report file"):
            referenced_report(missing, ran.root)


def test_outputs_never_land_on_the_store_or_a_terminal(ran):
    (ran.root / "link.xlsx").symlink_to(".sqbench/store.duckdb")
    for cause, *args in (
        ("would overwrite", "leaderboard", "-o", "link.xlsx"),
        ("inside the store", "export", "=通义@s", "-o", ".sqbench/a.csv"),
        ("name a file with --output", "leaderboard", "--format", "xlsx"),
    ):
        with pytest.raises(InputError, match=cause):
            ran.run(*args)
    assert json.loads(ran.run("leaderboard", "--format", "json").stdout)


def test_a_workbook_rounds_no_amount_and_drops_no_row(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "SHEET_ROWS", 2)
    amounts = [Decimal("0.001180000000000000"), Decimal("1234.567890123456789"), Decimal(0)]
    source = Table("t", {"cost": Decimal}, [{"cost": amount} for amount in amounts])
    assert "over 2 sheets" in put_table(source, "xlsx", tmp_path / "t.xlsx")[0]
    sheets = [list(sheet.values) for sheet in openpyxl.load_workbook(tmp_path / "t.xlsx")]
    assert sheets == [[("cost",), (0.00118,), ("1234.567890123456789",)], [("cost",), (0,)]]


@pytest.mark.parametrize("form", ["csv", "md", "xlsx", "parquet"])
def test_a_failed_export_leaves_the_old_file(tmp_path, form):
    def rows():
        yield {"a": "first"}
        raise StoreError("is missing or damaged")

    (path := tmp_path / "out").write_text("old")
    with pytest.raises(InputError, match="damaged"):
        put_table(Table("t", {"a": str}, rows()), form, path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
