"""A delivered or given file as text: workbooks, Word documents, PDFs and plain text.

A few kilobytes of any of the three can keep a parser busy for hours, so each runs in a worker.
"""

import logging
from collections.abc import Callable, Hashable, Iterator
from datetime import datetime, time
from functools import lru_cache
from io import BytesIO
from typing import Any, TypeVar

from sqbench_pipeline.files.archives import check_archive
from sqbench_pipeline.files.text import decode
from sqbench_pipeline.sandbox.workers import PARSERS, Stopped

MAX_CHARACTERS = 20_000_000
TIMEOUT_S = 30

T = TypeVar("T")


def as_text(name: str, data: bytes) -> str | None:
    """None if the file is binary, damaged, encrypted or past a limit."""
    try:
        return read_as_text(name, data)
    except Stopped:
        return None


def read_as_text(name: str, data: bytes) -> str | None:
    """As `as_text`, but raises Stopped for a file that may have text which we could not reach."""
    if is_document(name):
        return within_limits(_converted, name, data)
    text = decode(data)
    return None if text is None or "\0" in text else text


def within_limits(reader: Callable[..., T], name: str, data: bytes, *options: Hashable) -> T:
    """`reader(name, data, *options)`, or Stopped at the limits. Do not change what it returns."""
    result = _remembered(reader, name, data, *options)
    if isinstance(result, Stopped):
        raise Stopped(f"reading {name} {result}")
    return result  # type: ignore[no-any-return]


@lru_cache(maxsize=8)  # Each page that is read, and each criterion, asks for the same file.
def _remembered(reader: Callable[..., Any], *arguments: Hashable) -> Any:
    try:
        return PARSERS.call(reader, *arguments, timeout_s=TIMEOUT_S)
    except Stopped as stopped:
        return stopped


def _converted(name: str, data: bytes) -> str | None:
    suffix = name.rpartition(".")[2].lower()
    lines, size = [], 0
    try:
        if suffix != "pdf":
            check_archive(data)
        for line in _READERS[suffix](data):
            size += len(line) + 1
            if size > MAX_CHARACTERS:
                lines.append(f"[cut: only the first {MAX_CHARACTERS:,} characters are converted]")
                break
            lines.append(line.rstrip("\t"))
    except (ImportError, MemoryError):
        raise
    except Exception:  # The parsers raise every kind of error on a damaged file.
        return None
    return "\n".join(lines).encode("utf-8", "replace").decode()


def _workbook(data: bytes) -> Iterator[str]:
    from openpyxl import load_workbook
    from openpyxl.reader.excel import ExcelReader

    from sqbench_pipeline.files.workbooks import is_uncalculated

    reader = ExcelReader(BytesIO(data), read_only=True, keep_links=False)
    reader.read()
    saved = load_workbook(BytesIO(data), read_only=True, keep_links=False, data_only=True)
    not_computed = (None, 0) if is_uncalculated(reader) else (None,)
    sheet: Any
    results: Any
    for sheet, results in zip(reader.wb.worksheets, saved.worksheets, strict=True):
        yield f"## Sheet: {sheet.title}" + ("" if sheet.sheet_state == "visible" else " (hidden)")
        sheet.reset_dimensions()  # The size that a file declares is often wrong.
        results.reset_dimensions()
        # Advanced only as far as the last formula, so that a sheet with none is parsed once.
        result_rows = enumerate(results.iter_rows(values_only=True))
        for number, row in enumerate(sheet.iter_rows()):
            texts = [_cell_text(cell.value) for cell in row]
            if formulas := [column for column, cell in enumerate(row) if cell.data_type == "f"]:
                values = next(values for index, values in result_rows if index == number)
                for column in formulas:
                    if values[column] not in not_computed:
                        texts[column] = f"{_cell_text(values[column])} [{texts[column]}]"
            yield "\t".join(texts)


def _cell_text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, float):
        return f"{value:.15g}"  # Excel's own precision.
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if hasattr(value, "ref"):  # An array formula, or a data table, which has no text.
        return str(getattr(value, "text", "=TABLE()"))
    return _one_line(str(value))


def _one_line(text: str) -> str:
    return " ".join(text.replace("\t", " ").splitlines())


def _word_document(data: bytes) -> Iterator[str]:
    from docx import Document

    document = Document(BytesIO(data))
    yield from _blocks(document.element.body)
    for relation in document.part.rels.values():
        kind = relation.reltype.rpartition("/")[2]
        if kind in ("header", "footer", "footnotes", "endnotes", "comments"):
            from docx.oxml.parser import parse_xml

            if text := "\n".join(_blocks(parse_xml(relation.target_part.blob))).strip():
                yield f"[{kind}] {text}"


WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_RUN_MARKS = {f"{WORD}tab": "\t", f"{WORD}br": "\n", f"{WORD}cr": "\n", f"{WORD}noBreakHyphen": "-"}


def _blocks(parent: Any) -> Iterator[str]:
    """Paragraphs and table rows in order. python-docx's own text skips tracked insertions."""
    for element in parent:
        if element.tag == f"{WORD}p":
            parts = (part for run in element.iter(f"{WORD}r") for part in run)
            yield "".join(
                part.text or "" if part.tag == f"{WORD}t" else _RUN_MARKS.get(part.tag, "")
                for part in parts
            )
        elif element.tag == f"{WORD}tr":
            cells = (cell for cell in element if cell.tag in (f"{WORD}tc", f"{WORD}sdt"))
            yield "\t".join(_one_line(" ".join(_blocks(cell))) for cell in cells)
        else:
            yield from _blocks(element)


def _pdf(data: bytes) -> Iterator[str]:
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # It logs each flaw that it repairs.
    for number, page in enumerate(PdfReader(BytesIO(data)).pages, 1):
        yield f"## Page {number}"
        yield page.extract_text()


_READERS: dict[str, Callable[[bytes], Iterator[str]]] = {
    "xlsx": _workbook,
    "xlsm": _workbook,
    "docx": _word_document,
    "pdf": _pdf,
}


def is_document(name: str) -> bool:
    """Whether reading the file takes a parser, and so may be slow whatever its size."""
    return name.rpartition(".")[2].lower() in _READERS
