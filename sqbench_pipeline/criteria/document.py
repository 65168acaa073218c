"""`document`: a Markdown or Word document has the structure, content and length asked for."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import AliasChoices, BeforeValidator, Field, NonNegativeInt, model_validator

from sqbench_pipeline.criteria.base import Outcome
from sqbench_pipeline.criteria.markdown import Heading, headings_in, lines_of, tables_in
from sqbench_pipeline.criteria.outcomes import quoted, verdict
from sqbench_pipeline.criteria.phrases import Passage
from sqbench_pipeline.criteria.reading import TextCriterion
from sqbench_pipeline.criteria.spelling import Text, Texts, comparable, narrow
from sqbench_pipeline.frozen import Frozen

_CHINESE = "\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003134f"
_LETTERS = rf"[^\W_{_CHINESE}]++"
_WORD = re.compile(rf"[{_CHINESE}]|{_LETTERS}(?:['’.-]{_LETTERS}|,\d{{3}})*+")
_UNSEEN = re.compile(r"<!--(?:.*?-->|.*)", re.DOTALL)
_NOT_WORDS = re.compile(r"\]\([^()\s\]]*+\)|^ {0,8}\d{1,3}[.)] ", re.MULTILINE)
_NUMBERING = re.compile(
    r"\W*+(?:第?\(?[一二三四五六七八九十\d]{1,3}(?:[章节]|部分|[、)])"
    r"|\d{1,2}(?:(?:\.\d{1,2})++|\.)|\d(?= [^\W\d]|\ufe0f?\u20e3)"
    r"|[ivx]{1,4}\.|[一二三四五六七八九十]{1,3}\.)?\W*+"
)


class Demands(Frozen):
    """Length is in words, and each Chinese character is one."""

    contains: Texts = ()
    excludes: Texts = ()
    min_words: NonNegativeInt | None = None
    max_words: NonNegativeInt | None = None
    min_tables: NonNegativeInt = 0
    table_columns: Texts = ()

    @model_validator(mode="after")
    def _bounds_in_order(self) -> Self:
        if self.max_words is not None and (self.min_words or 0) > self.max_words:
            raise ValueError("`min_words` is above `max_words`")
        return self

    def faults(self, lines: list[str], subject: str) -> list[str]:
        text = "\n".join(lines)
        passage = Passage(text if self.contains or self.excludes else "")
        faults = [f"lacks {quoted(p)}" for p in self.contains if not passage.find(p)]
        faults += [f"holds the banned {quoted(p)}" for p in self.excludes if passage.find(p)]
        if self.min_words or self.max_words is not None:
            words = word_count(text)
            if words < (self.min_words or 0):
                faults.append(f"has {words} words, under {self.min_words}")
            if self.max_words is not None and words > self.max_words:
                faults.append(f"has {words} words, over {self.max_words}")
        if self.min_tables or self.table_columns:
            faults += self._table_faults(lines)
        return [f"{subject} {fault}" for fault in faults]

    def _table_faults(self, lines: list[str]) -> list[str]:
        headers = [set(map(comparable, table[0])) for table in tables_in(lines) if table[1:]]
        wanted = set(map(comparable, self.table_columns))
        if len(headers) < self.min_tables:
            return [f"has {len(headers)} tables with rows, under {self.min_tables}"]
        if wanted and not any(wanted <= header for header in headers):
            return [f"has no table with the columns {', '.join(self.table_columns)}"]
        return []


def _one_a_line(value: Any) -> Any:
    return (
        [line for line in value.splitlines() if line.strip()] if isinstance(value, str) else value
    )


class Document(Demands, TextCriterion):
    """`sections` holds demands on what stands under a heading, its subsections included."""

    reads_structure = True

    type: Literal["document"]
    headings: Annotated[tuple[Text, ...], BeforeValidator(_one_a_line)] = Field(
        default=(), validation_alias=AliasChoices("headings", "expected")
    )
    ordered: bool = True
    sections: dict[Text, Demands] = {}

    @model_validator(mode="after")
    def _asks_for_something(self) -> Self:
        if not any(getattr(self, name) for name in ("headings", "sections", *Demands.model_fields)):
            raise ValueError("give `headings`, `sections`, `contains` or another demand")
        return self

    def grade_text(self, text: str) -> Outcome:
        lines = lines_of(_UNSEEN.sub("", text))
        headings = list(headings_in(lines))
        titles = [_title(heading.title) for heading in headings]
        faults = []
        for name in dict.fromkeys((*self.headings, *self.sections)):
            if _title(name) not in titles:
                faults.append(f"has no heading {quoted(name)}")
                continue
            body = _under(headings, titles.index(_title(name)), lines)
            if not any(map(_WORD.search, body)):
                faults.append(f"has nothing under {quoted(name)}")
            elif name in self.sections:
                faults += self.sections[name].faults(body, f"the section {quoted(name)}")
        rest = iter(titles)
        if self.ordered and not faults and not all(_title(name) in rest for name in self.headings):
            faults.append(f"the headings must come in the order {', '.join(self.headings)}")
        faults += self.faults(lines, "the document")
        outline = " / ".join(heading.title for heading in headings[:50])
        return verdict(faults, "meets every demand", outline or text)


def word_count(text: str) -> int:
    return _WORD.subn("", _NOT_WORDS.sub(" ", text))[1]


def _title(heading: str) -> str:
    """Without numbering, emphasis or a closing colon: "二、风险：" is 风险."""
    title = narrow(heading[:300]).lower().strip("*_`:.】 ")
    return comparable(_NUMBERING.sub("", title, count=1).strip("*_`") or title)


def _under(headings: list[Heading], index: int, lines: list[str]) -> list[str]:
    own = headings[index]
    ends = (later.line for later in headings[index + 1 :] if later.level <= own.level)
    return lines[own.line + 1 : next(ends, len(lines))]
