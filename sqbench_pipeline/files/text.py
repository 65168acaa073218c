"""A user's file as text."""

from pathlib import Path

from sqbench_pipeline.errors import InputError

MAX_FILE_BYTES = 512 * 1024 * 1024


def read_text(path: Path) -> str:
    import charset_normalizer

    encodings = ["utf_8", "utf_16", "gb18030", "cp1252"]
    try:
        match = charset_normalizer.from_bytes(path.read_bytes(), cp_isolation=encodings).best()
    except OSError as error:
        raise InputError(error.strerror or "cannot be read", file=path) from None
    if match is None:
        raise InputError("is not text; save it as UTF-8", file=path)
    return str(match)
