import datetime as dt
import gzip
import io
import zipfile

import pytest
import xlsxwriter

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.files.archives import check_archive
from sqbench_pipeline.files.grids import Unreadable
from sqbench_pipeline.files.tables import parse_table, read_rows

CLEAN = "编号,问题\n007,发票的金额是多少\n008,中国的首都在哪里\n"
ROWS = [{"编号": "007", "问题": "发票的金额是多少"}, {"编号": "008", "问题": "中国的首都在哪里"}]


def cells(data, name="t.csv", **options):
    return [row.cells for row in parse_table(data, name, **options).rows]


@pytest.mark.parametrize("headers", [(), ("问题", "编号")])
@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("gbk"),
        CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace(",", ";").encode(),
        ("sep=|\n" + CLEAN.replace(",", "|")).encode(),
        ("第一季度用例,\n,\n" + CLEAN + "\n,\n").encode(),
    ],
)
def test_a_table_from_excel_reads_as_the_clean_one(data, headers):
    assert cells(data, headers=headers) == ROWS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('a,b\n1,2\n"3,4\n5,6\n', "row 3: a cell opens a quote"),
        ("a,b\n1,1,250\n", "row 2: has 3 cells under 2 headers"),
        ("a,A\n1,2\n", "has the column 'A' twice"),
    ],
)
def test_a_broken_table_names_its_row(text, message):
    with pytest.raises(InputError, match=message):
        cells(text.encode(), headers=("a", "b"))


def test_packed_jsonl_keeps_its_line_numbers(tmp_path):
    path = tmp_path / "t.jsonl.gz"
    path.write_bytes(gzip.compress('{"a": "x\u2028y"}\r\n\n{"a": 2}'.encode()))
    assert list(read_rows(path)) == [("line 1", {"a": "x\u2028y"}), ("line 3", {"a": 2})]


def test_cells_read_as_their_author_saw_them():
    data = io.BytesIO()
    typed = [(7, "000"), (0.125, "0.0%"), (1.1, "0.00"), (0.1 + 0.2, "General"), (12.0, "General")]
    typed += [(dt.date(2027, 1, 2), "yyyy/m/d"), ("=1+1", "General"), (110101199001011234, "0")]
    with xlsxwriter.Workbook(data) as book:
        book.add_worksheet("Notes").write("A1", "Read me")
        sheet = book.add_worksheet("Cases")
        sheet.write_row(2, 0, ["group", "value"])
        sheet.merge_range("A4:A5", "tax")
        for row, (value, pattern) in enumerate(typed, 3):
            sheet.write(row, 1, value, book.add_format({"num_format": pattern}))
    rows = list(parse_table(data.getvalue(), "t.xlsx", headers=["value"]).rows)
    values = [row.cells["value"] for row in rows]
    assert values[:6] == ["007", "12.5%", "1.10", "0.3", "12", "2027-01-02"]
    assert [type(value) for value in values[6:]] == [Unreadable, Unreadable]
    assert [row.cells["group"] for row in rows[:3]] == ["tax", "tax", ""]
    assert rows[0].place == "row 4"


def test_a_zip_bomb_is_refused_even_if_it_understates_its_size():
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a", bytes(3 << 20))
    check_archive(data.getvalue())
    with pytest.raises(InputError, match="limit of 1 MB"):
        check_archive(data.getvalue(), limit=1 << 20)
    lying = data.getvalue().replace((3 << 20).to_bytes(4, "little"), (9).to_bytes(4, "little"))
    with pytest.raises(InputError, match="damaged"):
        check_archive(lying, limit=1 << 20)
