"""The headings and tables of a Markdown text, in one pass."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_FENCE = re.compile(r" {0,3}(`{3,}+|~{3,}+)")
_ATX = re.compile(r" {0,3}(#{1,6})(?:[ \t]++|(?=[\u4e00-\u9fff]))(.+)")
_UNDERLINE = re.compile(r" {0,3}(?:={3,}+|-{3,}+)\s*+")
_BOLD_LINE = re.compile(r"\*\*([^*]{1,60})\*\*[:：]?\s*+")
_RULE_CELL = re.compile(r":?-++:?")
_CELL_WALL = re.compile(r"(?<!\\)\|")
_DRESSED = re.compile(r"(\*{1,3}+)([^*]++)\1|`([^`]++)`")
_ESCAPE = re.compile(r"\\([|_*$#])")
_MARKDOWN_FENCE = re.compile(r"^```(?:markdown|md)[ \r]*+\n", re.MULTILINE)
_WRAPPED = re.compile(r"(`{3,}+)(?:markdown|md)?[ \r]*+\n(.*)\n\1", re.DOTALL)
_BOLD_LEVEL = 7


class Heading(NamedTuple):
    level: int
    title: str
    line: int


def lines_of(text: str) -> list[str]:
    """The lines, without a code fence that holds the whole document."""
    if wrapped := _WRAPPED.fullmatch(text.strip()):
        text = wrapped[2]
    elif (fence := _MARKDOWN_FENCE.search(text, 0, 300)) and "#" not in text[: fence.start()]:
        # "Here is the report:", and then the report.
        inside, closed, after = text[fence.end() :].rpartition("\n```")
        text = text[: fence.start()] + inside + after if closed else text
    return text.replace("\r\n", "\n").split("\n")


def headings_in(lines: list[str]) -> Iterator[Heading]:
    """A short line that is all bold counts too, below every other level."""
    fence, paragraph = "", ""
    for number, line in enumerate(lines):
        above, paragraph = paragraph, ""
        marks = _FENCE.match(line)
        if fence:
            fence = "" if marks and marks[1].startswith(fence) else fence
        elif marks:
            fence = marks[1]
        elif atx := _ATX.match(line):
            yield Heading(len(atx[1]), atx[2].rstrip("# \t"), number)
        elif bold := _BOLD_LINE.fullmatch(line):
            yield Heading(_BOLD_LEVEL, bold[1], number)
        elif above and _UNDERLINE.fullmatch(line):
            yield Heading(1 if "=" in line else 2, above, number - 1)
        elif not line.startswith(("|", "- ", "* ", ">")):
            paragraph = line.strip()


def tables_in(lines: list[str]) -> Iterator[list[list[str]]]:
    """Each table as its header and then its rows."""
    table: list[list[str]] = []
    above = ""
    for line in [*lines, ""]:
        if table and "|" in line:
            table.append(_cells(line))
        elif table:
            yield table
            table = []
        elif "|" in above and "-" in line and all(map(_RULE_CELL.fullmatch, _cells(line))):
            table = [_cells(above)]
        above = line


def _cells(line: str) -> list[str]:
    cells = _CELL_WALL.split(line.strip().removeprefix("|"))
    if len(cells) > 1 and not cells[-1]:
        cells.pop()
    return [_bare(cell.strip()) for cell in cells]


def _bare(cell: str) -> str:
    dressed = _DRESSED.fullmatch(cell)
    cell = (dressed[2] or dressed[3]) if dressed else cell
    return _ESCAPE.sub(r"\1", cell) if "\\" in cell else cell
