"""The JSON in a reply: alone, in a code fence or among prose."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from sqbench_pipeline.criteria.comparison import canonical
from sqbench_pipeline.criteria.outcomes import BadDelivery
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.files.json_text import parse_json

MAX_CANDIDATES = 1000

_FENCED = re.compile(r"```(?i:json[c5]?)?[ \t\r]*+\n((?:[^`]++|`(?!``))*+)```")
_OPENING = re.compile(
    r"""\{(?=\s*+(?:["'“}]|\w++\s*+:))|\[(?=(?:[-+\d.eE,\s]++|true|false|null)*+["\[{\]])"""
)
_STRUCTURE = re.compile(r'"(?:[^"\\\n]++|\\.)*+"?|(?P<opens>[\[{]++)|(?P<closes>[\]}]++)')
_FOOTNOTE = re.compile(r"\[ ?\d{0,3}\]")


def parsed(text: str) -> Any:
    try:
        return parse_json(text)
    except InputError as error:
        raise BadDelivery(f"invalid JSON at {error}") from None


def json_in(reply: str, *, like: object = None) -> Any:
    """The one JSON value that a reply gives. Two that differ are a hedge.

    `like` is a value of the expected shape, to tell the answer from other JSON that is quoted.
    """
    with suppress(BadDelivery):
        return parsed(reply)
    fenced = [block[1].strip() for block in _FENCED.finditer(reply)]
    texts = list(dict.fromkeys([*fenced, *_bracketed(reply)]))
    if len(texts) > MAX_CANDIDATES:
        raise BadDelivery(f"holds over {MAX_CANDIDATES} pieces of JSON")
    texts = [text for text in texts if not _FOOTNOTE.fullmatch(text)] or texts
    values, fault = [], BadDelivery("no JSON was found")
    for text in texts:
        try:
            values.append(parsed(text))
        except BadDelivery as error:
            fault = error if text.startswith(("{", "[")) else fault
            if text is texts[-1] and text.startswith('{"') and text.count("{") > text.count("}"):
                raise  # the reply ends inside what may be its real answer
    if not values:
        raise fault
    best = max(_likeness(value, like) for value in values)
    rivals = [value for value in values if _likeness(value, like) == best]
    if any(canonical(rival) != canonical(rivals[0]) for rival in rivals[1:]):
        raise BadDelivery(f"gives {len(rivals)} different JSON values where one is asked for")
    return rivals[0]


def _likeness(value: object, like: object) -> int:
    if isinstance(like, dict) and isinstance(value, dict):
        return 1 + (like.keys() <= value.keys()) + bool(like.keys() & value.keys())
    return type(value) is type(like)


def _bracketed(text: str) -> Iterator[str]:
    """Outermost brackets only, so that a piece of broken JSON is never taken for the whole."""
    position = 0
    while opening := _OPENING.search(text, position):
        depth, position = 0, len(text)
        for token in _STRUCTURE.finditer(text, opening.start()):
            if token.lastgroup == "opens":
                depth += len(token[0])
            elif token.lastgroup == "closes":
                depth -= len(token[0])
                if depth <= 0:
                    # Surplus closers stay in: they make the JSON invalid.
                    position = token.end()
                    break
        yield text[opening.start() : position]


def defined_json(text: str) -> Any:
    """JSON text in a criterion's definition, where a fault is the author's."""
    fenced = _FENCED.fullmatch(text.strip())
    try:
        return parsed(fenced[1] if fenced else text)
    except BadDelivery as error:
        raise ValueError(f"`expected` must be JSON text; {error}") from None
