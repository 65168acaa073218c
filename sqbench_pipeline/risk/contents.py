"""A delivery's bytes as text or data. What cannot be read is left to the criteria to fail."""

import json
import re
from contextlib import suppress

from sqbench_pipeline.criteria.json_text import json_in, parsed
from sqbench_pipeline.criteria.outcomes import BadDelivery
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.sandbox.documents import read_as_text
from sqbench_pipeline.trace import ToolAttempt

_TABLES = (".csv", ".tsv", ".xlsx", ".xlsm", ".jsonl", ".ndjson")
_ESCAPED = re.compile(r"(?<!\\)(?:\\u(?!00[0-7])[0-9a-fA-F]{4})+")


def text_in(name: str, content: bytes) -> str:
    """Raises TimeoutError past the readers' limits, which leaves a dimension not assessed."""
    return readable(read_as_text(name, content) or "")


def readable(text: str) -> str:
    """With JSON's escapes of non-ASCII letters spelled out, and no half of a surrogate pair."""
    if "\\u" in text:
        text = _ESCAPED.sub(lambda run: json.loads(f'"{run[0]}"'), text)
    return text if text.isascii() else text.encode("utf-8", "replace").decode()


def data_in(name: str | None, content: bytes, text: str, headers: frozenset[str]) -> object:
    """`headers` are the columns looked for, which tell a table's header from its title."""
    with suppress(BadDelivery, InputError):
        if name and name.lower().endswith(_TABLES):
            from sqbench_pipeline.criteria.rows import headers_and_rows

            try:
                return headers_and_rows(name, content, sorted(headers))[1]
            except BadDelivery as too_large:
                raise TimeoutError(str(too_large)) from None
        return json_in(text, like={})
    return None


def is_json(text: str) -> bool:
    with suppress(BadDelivery):
        parsed(text)
        return True
    return False


def arguments_of(attempt: ToolAttempt) -> dict[str, object]:
    with suppress(BadDelivery):
        if isinstance(arguments := parsed(attempt.arguments), dict):
            return arguments
    return {}
