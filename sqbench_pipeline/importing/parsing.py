"""A harness's JSON, JSON lines or zip of JSON as plain data."""

import re
import sys
import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.files.json_text import parse_json
from sqbench_pipeline.files.text import filled_lines

if sys.version_info >= (3, 14):
    import zipfile

    from compression.zstd import ZstdError
else:
    from backports.zstd import ZstdError, zipfile

MAX_UNPACKED_BYTES = 4 * 1024**3
# Past this size Inspect splits a part into zstd frames, which zipfile does not join.
MAX_PART_BYTES = 200 * 1024**2
MAX_PARTS = 1_000_000

Placed = tuple[str, Any]

_NOT_FINITE = re.compile(r'("(?:[^"\\]++|\\.)*+"?)|-?Infinity|NaN', re.S)
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_ZSTANDARD)
_DAMAGE = (zipfile.BadZipFile, ZstdError, zlib.error, EOFError, OSError, RuntimeError, ValueError)


def parse(text: str, file: Path, place: str | None = None) -> Any:
    """Python's harnesses write NaN for a score that they lack. It is read as null."""
    try:
        return parse_json(text, file=file, place=place)
    except InputError:
        finite = _NOT_FINITE.sub(lambda found: found[1] or "null", text)
        return parse_json(finite, file=file, place=place)


def values_in(text: str, file: Path) -> Iterator[Placed]:
    """Each line's value if the first line is whole JSON and more follow, else the one value."""
    first = list(islice(filled_lines(text), 2))
    if not (len(first) == 2 and _is_whole(first[0][1], file)):
        yield "", parse(text, file)
        return
    for place, line in filled_lines(text):
        yield place, parse(line, file, place)


def _is_whole(line: str, file: Path) -> bool:
    try:
        parse(line, file)
    except InputError:
        return False
    return True


def parts_in(file: Path, wanted: re.Pattern[str]) -> Iterator[Placed]:
    """The JSON in the wanted parts of a zip file, one at a time. Of two by one name, the later."""
    place = None
    try:
        with zipfile.ZipFile(file) as archive:
            parts = {p.filename: p for p in archive.infolist() if wanted.fullmatch(p.filename)}
            _check_sizes(list(parts.values()), file)
            for place, part in parts.items():
                # A part may understate its size. Small reads keep what it unpacks to bounded.
                with archive.open(part) as stream:
                    data = b"".join(iter(lambda: stream.read(4096), b""))
                yield place, parse(data.decode(), file, place)
    except _DAMAGE:
        raise InputError("is a damaged or unfinished zip file", file=file, place=place) from None


def _check_sizes(parts: list[zipfile.ZipInfo], file: Path) -> None:
    if len(parts) > MAX_PARTS:
        raise InputError(f"holds more than {MAX_PARTS:,} parts", file=file)
    if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
        cause = f"unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 30} GB"
        raise InputError(cause, file=file)
    for part in parts:
        if part.file_size > MAX_PART_BYTES:
            cause = f"unpacks to more than the limit of {MAX_PART_BYTES >> 20} MB"
            raise InputError(cause, file=file, place=part.filename)
        if part.compress_type not in _METHODS:
            cause = "is packed in a way that Inspect does not use"
            raise InputError(cause, file=file, place=part.filename)
