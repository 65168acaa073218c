"""A Word document's body as Markdown, so that one reader finds the headings and tables of both."""

import re
from collections.abc import Iterator
from io import BytesIO
from typing import Any

from sqbench_pipeline.criteria.outcomes import BadDelivery
from sqbench_pipeline.files.archives import check_archive
from sqbench_pipeline.sandbox.documents import MAX_CHARACTERS, WORD

_HEADING_STYLE = re.compile(r"(?:heading|标题) ?([1-9])|title", re.IGNORECASE)
_BODY_LEVEL = 9


def as_markdown(name: str, data: bytes) -> str:
    from docx import Document

    check_archive(data, file=name)
    try:
        document = Document(BytesIO(data))
        levels = {style.style_id: _style_level(style) for style in document.styles}
        text = "\n\n".join(_blocks(document.element.body, levels))
    except MemoryError:
        raise
    except Exception as error:  # python-docx has no error type of its own for a damaged file
        raise BadDelivery(f"{name} is not a readable Word document") from error
    if len(text) > MAX_CHARACTERS:
        raise BadDelivery(f"{name} has over {MAX_CHARACTERS:,} characters")
    return text


def _blocks(parent: Any, levels: dict[str, int | None]) -> Iterator[str]:
    for element in parent:
        if element.tag == f"{WORD}p":
            yield _paragraph(element, _outline_level(element) or levels.get(element.style))
        elif element.tag == f"{WORD}tbl":
            yield _table(element)
        else:
            yield from _blocks(element, levels)


def _paragraph(paragraph: Any, level: int | None) -> str:
    text = _text(paragraph)
    if text and level:
        return f"{'#' * min(level, 6)} {text}"
    runs = [run for run in paragraph.iter(f"{WORD}r") if run.text.strip()]
    if runs and all(
        run.rPr is not None and run.rPr.b is not None and run.rPr.b.val for run in runs
    ):
        return f"**{text}**"
    # Markdown typed into a paragraph is no heading in Word.
    return f"\\{text}" if text.startswith(("#", "`", "~")) else text


def _table(table: Any) -> str:
    rows = [
        [" ".join(map(_text, cell.iter(f"{WORD}p"))).replace("|", "\\|") for cell in row.tc_lst]
        for row in table.tr_lst
    ]
    rows.insert(1, ["---"])
    return "\n".join(f"| {' | '.join(cells)} |" for cells in rows)


def _text(paragraph: Any) -> str:
    return " ".join("".join(run.text for run in paragraph.iter(f"{WORD}r")).split())


def _style_level(style: Any) -> int | None:
    named = _HEADING_STYLE.fullmatch(style.name or "")
    return int(named[1] or 1) if named else _outline_level(style.element)


def _outline_level(element: Any) -> int | None:
    outline = element.find(f"{WORD}pPr/{WORD}outlineLvl")
    level = _BODY_LEVEL if outline is None else int(outline.get(f"{WORD}val"))
    return level + 1 if level < _BODY_LEVEL else None
