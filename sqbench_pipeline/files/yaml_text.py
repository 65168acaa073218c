"""YAML text as plain data.

libyaml reads the syntax. Values follow YAML 1.2, so `no` and `2027-01-02` are text. So is whatever
would not survive as a number, such as `007`, `0x1F` and `+8613800000000`, and every key.
"""

import re
from collections.abc import Iterator
from os import PathLike
from typing import Any

import yaml

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.files.json_text import MAX_DEPTH, TOO_DEEP
from sqbench_pipeline.files.scalars import TypedMapping, typed_float

MAX_ALIASED = 20_000_000  # characters that aliases may repeat, counting 10 for each value

_WORDS = {"": None, "~": None} | {
    spelling: value
    for word, value in {"null": None, "true": True, "false": False}.items()
    for spelling in (word, word.title(), word.upper())
}
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,999}")
_FLOAT = re.compile(r"[-+]?(?=.*[.eE])((0|[1-9][0-9]*)(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?")
_NOT_FINITE = re.compile(r"[-+]?\.(inf|Inf|INF|nan|NaN|NAN)")
_TEXT_TAGS = ("!", "tag:yaml.org,2002:str")
_TAGS = (None, *_TEXT_TAGS, *(f"tag:yaml.org,2002:{t}" for t in ("int", "float", "map", "seq")))


def parse_yaml(text: str, *, file: str | PathLike[str] | None = None) -> Any:
    builder = _Builder(yaml.parse(text, Loader=yaml.CBaseLoader))
    try:
        return builder.document()
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        if error.context_mark and error.context and "scanning" in error.context:
            mark = error.context_mark
        line = mark.line if mark else 0
        cause = f"is not valid YAML: {error.problem}{_hint(text, line)}"
        if "nesting depth" in str(error.problem):  # libyaml looks ahead, and may get there first
            cause = TOO_DEEP
    except yaml.reader.ReaderError as error:
        line = text.encode().count(b"\n", 0, error.position)
        cause = "holds a control character; remove it, or escape it inside double quotes"
    except ValueError as error:
        line, cause = builder.line, str(error)
    raise InputError(cause, file=file, place=f"line {line + 1}")


def _hint(text: str, line: int) -> str:
    typed = "".join(text.split("\n")[line : line + 1])
    if re.match(r" *[\t\u3000\xa0]", typed):
        return "; indent with plain spaces"
    if typed.startswith("```"):
        return "; remove the ``` lines around it"
    # After such a space the parser reads on, so it may stop a line later.
    for number, near in list(enumerate(text.split("\n")))[max(line - 1, 0) : line + 1]:
        if re.match(r"[\s-]*\w+:[\u3000\xa0]", near):
            return f"; line {number + 1} has a no-break or wide space after its colon, so retype it"
    if re.match(r"[\s-]*\w+：", typed):
        return "; ： is a full-width colon, so type : and a space"
    if re.match(r"[\s-]*\w+:\S", typed):
        return "; put a space after the colon"
    if re.search(r": .*(: |\\)|: [{\[*@`%]", typed):
        return "; put the value in single quotes"
    return ""


class _Builder:
    """Builds values from the parser's events. A fault is a ValueError at `line`."""

    def __init__(self, events: Iterator[Any]) -> None:
        self.events = events
        self.line = self.size = self.aliased = self.deepest = 0
        self.anchors: dict[str, tuple[Any, int, int]] = {}

    def document(self) -> Any:
        found = None
        for event in self.events:
            if isinstance(event, yaml.DocumentStartEvent):
                value = self.value(next(self.events), 0)
                if found is not None and value is not None:
                    self.line = (event.start_mark and event.start_mark.line) or 0
                    raise ValueError("starts a second document; a file holds one")
                found = value if found is None else found
        return found

    def value(self, event: Any, depth: int) -> Any:
        self.line = event.start_mark.line
        if isinstance(event, yaml.AliasEvent):
            return self.repeat(str(event.anchor), depth)
        if event.tag not in _TAGS:
            raise ValueError(f"the tag {event.tag} is not supported; quote text that starts with !")
        size_before, deepest_before, self.deepest = self.size, self.deepest, depth
        self.size += 10
        if isinstance(event, yaml.ScalarEvent):
            self.size += len(event.value)
            value = event.value if event.style or event.tag in _TEXT_TAGS else _plain(event.value)
        elif depth >= MAX_DEPTH:
            raise ValueError(TOO_DEEP)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self.value(item, depth + 1) for item in self.children()]
        else:
            value = self.mapping(depth + 1)
        if event.anchor:
            self.anchors[event.anchor] = value, self.size - size_before, self.deepest - depth
        self.deepest = max(self.deepest, deepest_before)
        return value

    def children(self) -> Iterator[Any]:
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            yield event

    def repeat(self, anchor: str, depth: int) -> Any:
        if anchor not in self.anchors:
            raise ValueError(f"*{anchor} names no finished anchor; quote text that starts with *")
        value, size, height = self.anchors[anchor]
        self.size += size
        self.aliased += size
        self.deepest = max(self.deepest, depth + height)
        if self.aliased > MAX_ALIASED:
            raise ValueError(f"its aliases repeat more than {MAX_ALIASED:,} characters")
        if self.deepest > MAX_DEPTH:
            raise ValueError(TOO_DEEP)
        return value

    def mapping(self, depth: int) -> dict[str, Any]:
        found: dict[str, Any] = {}
        spellings = {}
        for key in self.children():
            self.line = key.start_mark.line
            if not isinstance(key, yaml.ScalarEvent):
                raise ValueError("a key must be text; quote a value that starts with {{")
            if key.value in found:
                raise ValueError(f"has the key {key.value!r} twice")
            self.size += len(key.value)
            event = next(self.events)
            value = found[key.value] = self.value(event, depth)
            if isinstance(value, bool) and not getattr(event, "value", "alias").islower():
                spellings[key.value] = event.value
        if "<<" in found:
            found = _merged(found.pop("<<")) | found
        if spellings:
            found = TypedMapping(found)
            found.spellings = spellings
        return found


def _merged(value: Any) -> dict[str, Any]:
    parts = value if isinstance(value, list) else [value]
    if not all(isinstance(part, dict) for part in parts):
        raise ValueError("<< merges only mappings")
    return {key: item for part in reversed(parts) for key, item in part.items()}


def _plain(text: str) -> Any:
    if text in _WORDS:
        return _WORDS[text]
    if _INTEGER.fullmatch(text):
        return int(text)
    if _NOT_FINITE.fullmatch(text):
        raise ValueError(f"{text} is not a finite number; if it is text, quote it")
    try:
        return typed_float(text) if _FLOAT.fullmatch(text) else text
    except ValueError:
        return text  # an ID such as 12e4567
