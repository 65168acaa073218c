"""The guard to pass before opening an xlsx, a docx or any other zip file."""

import io
import zipfile
import zlib
from os import PathLike

from sqbench_pipeline.errors import InputError

MAX_UNPACKED_BYTES = 256 * 1024 * 1024
MAX_MEMBERS = 10_000
# A parser's time and memory go by tags, and only a bomb packs many into a byte.
MAX_TAGS_PER_BYTE, TAGS_FLOOR = 10, 1_000_000


def check_archive(
    data: bytes, *, file: str | PathLike[str] | None = None, limit: int = MAX_UNPACKED_BYTES
) -> None:
    """Raise InputError unless this is a sound zip file that unpacks to at most `limit` bytes."""
    if not data:
        raise InputError("is empty", file=file)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        cause = "has a password or is in an old Office format; save it as plain .xlsx or .docx"
        raise InputError(cause, file=file)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            cause = _fault(archive, limit, max(TAGS_FLOOR, len(data) * MAX_TAGS_PER_BYTE))
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError):
        cause = "is damaged, or is not the kind of file that its name says"
    if cause:
        raise InputError(cause, file=file)


def _fault(archive: zipfile.ZipFile, limit: int, tags_left: int) -> str:
    members = archive.infolist()
    if len(members) > MAX_MEMBERS:
        return f"holds more than {MAX_MEMBERS:,} parts"
    if sum(member.file_size for member in members) > limit:
        return f"unpacks to more than the limit of {limit >> 20} MB"
    for member in members:
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            return "is packed in a way that Office does not use"
        # A part can understate its size, and a reader that takes it whole would unpack it all.
        declared, member.file_size, size = member.file_size, member.file_size + 1, 0
        with archive.open(member) as stream:
            while chunk := stream.read(1024 * 1024):
                size += len(chunk)
                if (tags_left := tags_left - chunk.count(b"<")) < 0:
                    return f"unpacks to more than {MAX_TAGS_PER_BYTE} XML tags for each byte"
        if size > declared:
            return "holds a part that is larger than it declares"
    return ""
