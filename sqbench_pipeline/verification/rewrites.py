"""Copies of what the reference delivered that differ in nothing that matters."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from sqbench_pipeline.tasks.task import Task
from sqbench_pipeline.trace import Trace
from sqbench_pipeline.verification.playing import ANSWER, content_at, with_content

_DATA_FILES = (".json", ".jsonl", ".csv", ".tsv", ".md", ".txt")
_READS_JSON = {"json", "json_schema", "table", "citations"}


def harmless_copies(task: Task, trace: Trace) -> Iterator[tuple[str, Trace]]:
    rules: list[Any] = [*task.risks.constraints, *task.risks.formats]
    # A rule on the text as a whole may well prescribe its layout.
    laid_out = {
        place
        for rule in rules
        if rule.never or getattr(rule, "always", None) or getattr(rule, "pattern", None)
        for place in rule.at
    }
    for turn, asked in enumerate(task.turns):
        readers: dict[str, set[str]] = {}
        for criterion in asked.criteria:
            readers.setdefault(getattr(criterion, "file", None) or ANSWER, set()).add(
                criterion.type
            )
        kinds = {criterion.type for criterion in asked.criteria}
        # Hidden tests may compare a project's files byte for byte.
        made = trace.turns[turn].files if kinds and "tests" not in kinds else {}
        for place in (ANSWER, *(name for name in made if name.endswith(_DATA_FILES))):
            read_as = readers.get(place, set())
            free = place not in laid_out and read_as <= _READS_JSON and "jsonl" not in place
            content = content_at(task, trace, turn, place)
            for kind, copy in _rewritten(content, is_file=place != ANSWER, is_free=free):
                yield (
                    f"{place} with {kind} (turn {turn + 1})",
                    with_content(trace, turn, place, copy),
                )


def _rewritten(content: bytes, *, is_file: bool, is_free: bool) -> Iterator[tuple[str, bytes]]:
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        return
    if is_file:
        yield "a BOM", text.encode("utf-8-sig")
        yield "CRLF line endings", text.replace("\r\n", "\n").replace("\n", "\r\n").encode()
    else:
        yield "a final line break", content + b"\n"
    with suppress(ValueError):
        value = json.loads(text, object_pairs_hook=lambda pairs: dict(reversed(pairs)))
        if is_free and isinstance(value, dict | list):
            spaced = json.dumps(value, ensure_ascii=False, indent=3)
            yield "its keys in another order and other spacing", spaced.encode()
