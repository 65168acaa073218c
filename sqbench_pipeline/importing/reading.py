"""Telling a file's harness from its content."""

import re
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.exchange.trial_lines import is_exported_trial
from sqbench_pipeline.files.text import plain_newlines, read_bytes, text_in
from sqbench_pipeline.importing.inspect_log import read_inspect
from sqbench_pipeline.importing.log import Log
from sqbench_pipeline.importing.parsing import Placed, parts_in, values_in
from sqbench_pipeline.importing.promptfoo import read_promptfoo
from sqbench_pipeline.importing.transcripts import is_transcript, read_transcripts

_UNKNOWN = (
    "is not an Inspect log, promptfoo's results, or transcripts with a `messages` list "
    "in OpenAI's chat format"
)
_OWN_TRIALS = (
    "is this pipeline's export of trials, which has no transcripts, files or requests to import. "
    "To grade its final answers: sqbench grade SET --answers FILE --as NAME. "
    "To move everything, copy the .sqbench folder"
)
_OWN_REPORT = (
    "is a gate report, which has no answers to import. "
    "`sqbench gate`, `sqbench compare` and --baseline read it as it is"
)
_HEADERS = re.compile(r"header\.json|_journal/start\.json")
_SAMPLES = re.compile(r"samples/.+\.json", re.S)


def holds_attempt_records(path: Path) -> bool:
    """A pipe can be read only once. It, and what cannot be opened, are left to `read_log`."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return bool(re.search(rb'"kind"\s*:\s*"benchmark-attempts"', file.read(1000)))
    return False


def read_log(path: Path) -> Log:
    if path.is_file() and zipfile.is_zipfile(path):
        headers = dict(parts_in(path, _HEADERS))
        if not headers:
            raise InputError(_UNKNOWN, file=path)
        # A run that was killed has only the header that it started with.
        header = headers.get("header.json") or headers.get("_journal/start.json")
        return read_inspect(header, parts_in(path, _SAMPLES), path)
    records = list(values_in(_text_of(path), path))
    match records:
        case [(_, {"eval": dict()} as log)]:
            return read_inspect(log, _numbered("sample", log.get("samples") or [], path), path)
        case [(_, ({"results": {"results": rows}} | {"results": rows, "stats": _}) as output)]:
            return read_promptfoo(output, _numbered("result", rows, path), path)
        case [(_, list(rows))] if not is_transcript(rows):
            records = _numbered("record", rows, path)
    match records:
        case [(_, {"testIdx": _} | {"success": _, "provider": _, "prompt": _}), *_]:
            return read_promptfoo({}, records, path)
    if not any(is_transcript(record) for _, record in records):
        raise InputError(_why_not(records[0][1]) if records else "is an empty list", file=path)
    return read_transcripts(records, path)


def _why_not(first: Any) -> str:
    match first:
        case {"suite": dict(), "results": list()}:
            return _OWN_REPORT
        case dict() if is_exported_trial(first):
            return _OWN_TRIALS
    return _UNKNOWN


def _text_of(path: Path) -> str:
    data = read_bytes(path, unpack=True)
    if data.startswith(b"PK\x03\x04"):
        raise InputError("is a damaged or unfinished zip file", file=path)
    text = plain_newlines(text_in(data, path))
    if re.match(r"\s*\w", text):  # a table, or some other file that was never JSON
        raise InputError(_UNKNOWN, file=path)
    return text


def _numbered(noun: str, rows: Any, path: Path) -> list[Placed]:
    if not isinstance(rows, list):
        raise InputError(f"its {noun}s should be a list", file=path)
    return [(f"{noun} {number}", row) for number, row in enumerate(rows, 1)]
