"""A user's file as bytes or text."""

import gzip
import zlib
from pathlib import Path

from sqbench_pipeline.errors import InputError

MAX_FILE_BYTES = 512 * 1024 * 1024
NOT_TEXT = "is not text in UTF-8, UTF-16, GBK or Windows-1252; save it as UTF-8"


def read_bytes(path: Path, *, unpack: bool = False) -> bytes:
    """The file's content, up to the size limit. `unpack` opens a name that ends in .gz."""
    opener = gzip.open if unpack and path.suffix.lower() == ".gz" else open
    try:
        too_large = path.stat().st_size > MAX_FILE_BYTES
        chunks: list[bytes] = []
        # A pipe or a gzip file does not say how much it holds.
        with opener(path, "rb") as stream:
            while not too_large and (chunk := stream.read(_CHUNK)):
                chunks.append(chunk)
                too_large = (len(chunks) - 1) * _CHUNK + len(chunk) > MAX_FILE_BYTES
    except (OSError, EOFError, ValueError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or f"cannot be read: {error}"
        raise InputError(cause, file=path) from None
    if too_large:
        raise InputError(f"is over the limit of {MAX_FILE_BYTES >> 20} MB; split it", file=path)
    return b"".join(chunks)


_CHUNK = 1024 * 1024


def decode(data: bytes) -> str | None:
    """Text without its byte-order mark, or None if the bytes are not text."""
    try:
        # Valid UTF-8 is never put to a guess: a detector can prefer another reading of it.
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        from charset_normalizer import from_bytes

    match = from_bytes(data, cp_isolation=["utf_16", "gb18030", "cp1252"]).best()
    return None if match is None else str(match)


def read_text(path: Path) -> str:
    text = decode(read_bytes(path))
    if text is None:
        raise InputError(NOT_TEXT, file=path)
    return text
