"""Minimal xlsx and docx files. A library would stamp in its version, the time and zlib's output."""

import io
import re
import zipfile
from collections.abc import Mapping, Sequence
from decimal import Decimal
from html import escape

from .texts import Rows, grid

_SCHEMAS = "http://schemas.openxmlformats.org"
_RELATION = f"{_SCHEMAS}/officeDocument/2006/relationships"
_SHEET = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_WORD = f'xmlns:w="{_SCHEMAS}/wordprocessingml/2006/main"'
_TYPE = "application/vnd.openxmlformats-"


def xlsx_file(sheets: Mapping[str, Rows]) -> bytes:
    """An int, float or Decimal is a number cell, None is empty, and anything else is text."""
    parts, listed = {}, ""
    for number, (name, rows) in enumerate(sheets.items(), 1):
        listed += f'<sheet name="{escape(name)}" sheetId="{number}" r:id="rId{number}"/>'
        data = "".join(_row(index, cells) for index, cells in enumerate(grid(rows), 1))
        xml = f"<worksheet {_SHEET}><sheetData>{data}</sheetData></worksheet>"
        parts[f"worksheets/sheet{number}.xml"] = xml
    book = f'<workbook {_SHEET} xmlns:r="{_RELATION}"><sheets>{listed}</sheets></workbook>'
    return _package("xl", "workbook.xml", book, "spreadsheetml.sheet", parts, "worksheet")


def _row(number: int, cells: Sequence[object]) -> str:
    xml = ""
    for index, cell in enumerate(cells):
        column = (chr(64 + index // 26) if index >= 26 else "") + chr(65 + index % 26)
        if isinstance(cell, int | float | Decimal) and not isinstance(cell, bool):
            xml += f'<c r="{column}{number}"><v>{cell}</v></c>'
        elif cell is not None:
            text = f'<is><t xml:space="preserve">{escape(str(cell), quote=False)}</t></is>'
            xml += f'<c r="{column}{number}" t="inlineStr">{text}</c>'
    return f'<row r="{number}">{xml}</row>'


def docx_file(*blocks: str | Rows) -> bytes:
    """Each line of a text is a paragraph, or a heading after `#`, `##` or `###`. Rows: a table."""
    body = "".join(
        "".join(map(_paragraph, filter(None, block.split("\n"))))
        if isinstance(block, str)
        else _table(block)
        for block in blocks
    )
    styles = "".join(
        f'<w:style w:type="paragraph" w:styleId="Heading{n}"><w:name w:val="heading {n}"/>'
        f'<w:rPr><w:b/><w:sz w:val="{36 - 4 * n}"/></w:rPr></w:style>'
        for n in (1, 2, 3)
    )
    normal = '<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/>'
    parts = {"styles.xml": f"<w:styles {_WORD}>{normal}</w:style>{styles}</w:styles>"}
    document = f"<w:document {_WORD}><w:body>{body}<w:sectPr/></w:body></w:document>"
    return _package("word", "document.xml", document, "wordprocessingml.document", parts, "styles")


def _paragraph(text: str) -> str:
    style = ""
    if heading := re.match(r"(#{1,3}) (.*)", text):
        style, text = f'<w:pPr><w:pStyle w:val="Heading{len(heading[1])}"/></w:pPr>', heading[2]
    run = f'<w:r><w:t xml:space="preserve">{escape(text, quote=False)}</w:t></w:r>'
    return f"<w:p>{style}{run}</w:p>"


def _table(rows: Rows) -> str:
    cells = grid(rows)
    xml = f"<w:tblPr/><w:tblGrid>{'<w:gridCol/>' * max(map(len, cells))}</w:tblGrid>"
    for row in cells:
        texts = (_paragraph("" if cell is None else str(cell)) for cell in row)
        xml += "<w:tr>" + "".join(f"<w:tc>{text}</w:tc>" for text in texts) + "</w:tr>"
    return f"<w:tbl>{xml}</w:tbl>"


def _relations(kind: str, targets: Sequence[str]) -> str:
    listed = "".join(
        f'<Relationship Id="rId{number}" Type="{_RELATION}/{kind}" Target="{target}"/>'
        for number, target in enumerate(targets, 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{listed}</Relationships>'


def _package(
    folder: str, main: str, xml: str, form: str, parts: dict[str, str], kind: str
) -> bytes:
    types = {main: f"{form}.main"} | dict.fromkeys(parts, f"{form.partition('.')[0]}.{kind}")
    overrides = "".join(
        f'<Override PartName="/{folder}/{name}" ContentType="{_TYPE}officedocument.{each}+xml"/>'
        for name, each in types.items()
    )
    entries = {
        "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
        f'<Default Extension="rels" ContentType="{_TYPE}package.relationships+xml"/>'
        f'<Default Extension="xml" ContentType="application/xml"/>{overrides}</Types>',
        "_rels/.rels": _relations("officeDocument", [f"{folder}/{main}"]),
        f"{folder}/_rels/{main}.rels": _relations(kind, list(parts)),
        **{f"{folder}/{name}": text for name, text in ({main: xml} | parts).items()},
    }
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for name, text in entries.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # The default names the system that wrote it.
            archive.writestr(entry, f'<?xml version="1.0" encoding="UTF-8"?>\n{text}')
    return output.getvalue()
