"""The files that a command line or a `sources` pattern names."""

import glob
import hashlib
import os
from pathlib import Path

from sqbench_pipeline.errors import InputError

# These change on every run, which would make an unedited program look edited.
_GENERATED = {"__pycache__", ".sqbench", ".git"}


def named_file(word: str, folder: Path) -> Path | None:
    """The file that a word of a command line names, if it names one."""
    # Path.is_file raises on a word too long for a name, such as inline code.
    return folder / word if os.path.isfile(folder / word) else None  # noqa: PTH113


def files_matching(pattern: str, folder: Path) -> list[Path]:
    """Every file that a name or glob matches. A folder stands for the files in it."""

    def matches(pattern: str) -> list[str]:
        return glob.glob(pattern, root_dir=folder, recursive=True)  # noqa: PTH207

    names = [pattern] if (folder / pattern).exists() else matches(pattern)
    names += [
        inner
        for name in names
        if (folder / name).is_dir()
        for inner in matches(f"{glob.escape(name)}/**")
    ]
    kept = {folder / name for name in names if not _GENERATED.intersection(Path(name).parts)}
    files = sorted(path for path in kept if path.is_file())
    if not files:
        raise InputError(f"sources: {pattern!r} matches no file", file=folder)
    return files


def file_sha256(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(error.strerror or "cannot be read", file=path) from None
