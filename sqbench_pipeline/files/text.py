"""A user's file as bytes or text."""

import gzip
import re
import zlib
from collections.abc import Iterator
from os import PathLike
from pathlib import Path

from sqbench_pipeline.errors import InputError

MAX_FILE_BYTES = 512 * 1024 * 1024
# A gzip file may unpack to this many times its size, or to the floor if that is more.
MAX_GZIP_RATIO, GZIP_FLOOR_BYTES = 100, 32 * 1024 * 1024


def read_bytes(path: Path, *, unpack: bool = False) -> bytes:
    """The file's content, up to the size limit. `unpack` opens a name that ends in .gz."""
    packed = unpack and path.suffix.lower() == ".gz"
    chunks: list[bytes] = []
    try:
        _check_size(stored := path.stat().st_size, path)
        # A pipe or a gzip file does not say how much it holds.
        with (gzip.open if packed else open)(path, "rb") as stream:
            size = 0
            while chunk := stream.read(1024 * 1024):
                chunks.append(chunk)
                _check_size(size := size + len(chunk), path)
                if packed and size > max(GZIP_FLOOR_BYTES, stored * MAX_GZIP_RATIO):
                    cause = f"unpacks to over {MAX_GZIP_RATIO} times its size"
                    raise InputError(f"{cause}; if you trust it, unpack it first", file=path)
    except (OSError, EOFError, ValueError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or f"cannot be read: {error}"
        raise InputError(cause, file=path) from None
    return b"".join(chunks)


def _check_size(size: int, path: Path) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(f"is over the limit of {MAX_FILE_BYTES >> 20} MB; split it", file=path)


def decode(data: bytes) -> str | None:
    """Text without its byte-order mark, or None if the bytes are not text."""
    try:
        # Valid UTF-8 is never put to a guess: a detector can prefer another reading of it.
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        from charset_normalizer import from_bytes

    match = from_bytes(data, cp_isolation=["utf_16", "gb18030", "cp1252"]).best()
    return None if match is None else str(match)


def text_in(data: bytes, file: str | PathLike[str]) -> str:
    if (text := decode(data)) is None:
        cause = "is not text in UTF-8, UTF-16, GBK or Windows-1252; save it as UTF-8"
        raise InputError(cause, file=file)
    return text


def read_text(path: Path) -> str:
    return text_in(read_bytes(path), path)


def plain_newlines(text: str) -> str:
    return re.sub("\r\r\n|\r\n?", "\n", text) if "\r" in text else text


def filled_lines(text: str) -> Iterator[tuple[str, str]]:
    """Each line that holds anything, with its place. U+2028 and its kin end no line."""
    number, at = 1, 0
    for line in re.finditer(".+", text):
        number, at = number + line.start() - at, line.end()
        if content := line[0].lstrip("\ufeff").strip():
            yield f"line {number}", content
