"""JSON text as plain data, refusing what a lenient parser would misread."""

import json
import re
from os import PathLike
from typing import Any, NoReturn

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.files.scalars import typed_float

MAX_DEPTH = 100
TOO_DEEP = f"is nested more than {MAX_DEPTH} levels deep"

_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_ESCAPE = re.compile(r"\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w|(\\ud[89a-f][0-9a-f]{2})", re.I)
_TOKEN = re.compile(r'("(?:[^"\\]++|\\.)*+")(\s*:)?|[\[\]{}]|[-+.\w]+', re.S)


def parse_json(
    text: str, *, file: str | PathLike[str] | None = None, place: str | None = None
) -> Any:
    """Raises InputError at `place`, or else at the line of the fault.

    Half of a surrogate pair, which no file or request can hold, becomes U+FFFD.
    """
    if "\\u" in text and _SURROGATE.search(text):
        text = _ESCAPE.sub(lambda found: r"\ufffd" if found[1] else found[0], text)
    try:
        value = _decode(text)
        if text.count("[") + text.count("{") > MAX_DEPTH:
            _check_depth(value)
    except json.JSONDecodeError as error:
        at, cause = error.pos, _syntax_fault(error)
    except (ValueError, RecursionError):
        at, cause = _first_fault(text)
    else:
        return value
    line = text.count("\n", 0, at) + 1
    raise InputError(cause, file=file, place=place or f"line {line}")


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        raise ValueError
    return mapping


def _not_a_number(name: str) -> NoReturn:
    raise ValueError


_decode = json.JSONDecoder(
    object_pairs_hook=_unique, parse_float=typed_float, parse_constant=_not_a_number
).decode


def _check_depth(value: Any) -> None:
    level = [value]
    for _ in range(MAX_DEPTH + 1):
        nested = [v.values() if type(v) is dict else v for v in level if type(v) in (dict, list)]
        if not nested:
            return
        level = [child for children in nested for child in children]
    raise ValueError


def _syntax_fault(error: json.JSONDecodeError) -> str:
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if not error.doc.strip():
        return "is empty"
    if after.startswith(("//", "/*", "#")):
        problem = "JSON has no comments"
    elif after.startswith("```"):
        problem = "remove the ``` lines around it"
    elif after.startswith(("'", "“", "”", "‘")):
        problem = 'JSON needs straight double quotes (")'
    elif after.startswith(("，", "：")):
        problem = f"{after[0]} is a full-width mark; type , or :"
    elif before.endswith(",") and after.startswith(("}", "]")):
        problem = "remove the comma before the closing bracket"
    elif not after.strip():
        problem = "it ends too soon"
    else:
        problem = error.msg.removesuffix(" at").removesuffix(" starting").lower()
    return f"is not valid JSON: {problem} (column {error.colno})"


def _first_fault(text: str) -> tuple[int, str]:
    """The parser's hooks are not told where they are, so a refused text is walked again."""
    open_keys: list[set[str]] = []
    for token in _TOKEN.finditer(text):
        if token[0] in "[{":
            open_keys.append(set())
            if len(open_keys) > MAX_DEPTH:
                return token.start(), TOO_DEEP
        elif token[0] in "]}":
            del open_keys[-1:]
        elif token[2] and open_keys:
            key = json.loads(token[1]) if _is_json(token[1]) else token[1]
            if key in open_keys[-1]:
                return token.start(), f"has the key {key!r} twice"
            open_keys[-1].add(key)
        elif not token[1] and not _is_json(token[0]):
            return token.start(), f"{token[0][:40]} is not a finite number; write null, or quote it"
    return 0, TOO_DEEP


def _is_json(token: str) -> bool:
    try:
        _decode(token)
    except ValueError:
        return False
    return True
