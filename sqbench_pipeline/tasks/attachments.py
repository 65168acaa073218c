"""A task's files: inline, or in its inputs/ and reference/ folders."""

import re
import unicodedata
from pathlib import Path
from typing import Any

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.files.scalars import as_typed
from sqbench_pipeline.files.text import read_bytes

MAX_TASK_FILES = 2_000
MAX_TASK_BYTES = 64 * 1024 * 1024

_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\\\ud800-\udfff]|^[A-Za-z]:|(^|/)\.{0,2}(/|$)")
# What a file manager or an editor leaves behind would make a hash depend on the machine.
_LITTER = re.compile(r"\.DS_Store|Thumbs\.db|desktop\.ini|__pycache__|\.git(keep)?|(\._|~\$).*")


def task_files(inline: Any, folder: Path | None, field: str = "files") -> dict[str, bytes]:
    """Inline files and the folder's, by name, in one order on every machine."""
    if not isinstance(inline, dict):
        raise InputError(f"{field}: should map each file's name to its text")
    named = [(name, as_typed(inline, name)) for name in inline]
    files: dict[str, bytes] = {}
    for typed, content in named + (_read_folder(folder) if folder else []):
        name = unicodedata.normalize("NFC", typed).removeprefix("./")
        if _UNSAFE.search(name) or max(len(part.encode()) for part in name.split("/")) > 255:
            raise InputError(f"{field}: {name!r} is not a plain relative name, such as data/a.csv")
        if name in files:
            raise InputError(f"{field}: {name!r} is given twice")
        if not isinstance(content, str | bytes):
            raise InputError(f"{field}: the content of {name!r} should be text; put it in quotes")
        files[name] = content.encode() if isinstance(content, str) else content
    _check_size(len(files), sum(map(len, files.values())), field)
    for name in files:
        if clash := next((str(p) for p in Path(name).parents if p.as_posix() in files), None):
            raise InputError(f"{field}: {clash!r} is both a file and a folder")
    return dict(sorted(files.items()))


def _check_size(count: int, size: int, field: str) -> None:
    if count > MAX_TASK_FILES or size > MAX_TASK_BYTES:
        limit = f"{MAX_TASK_FILES:,} files and {MAX_TASK_BYTES >> 20} MB"
        raise InputError(f"{field}: a task holds at most {limit}")


def _read_folder(folder: Path) -> list[tuple[str, bytes]]:
    found: list[tuple[str, bytes]] = []
    waiting, size, home = [folder], 0, folder.parent.resolve()
    while waiting:
        path = waiting.pop()
        name = path.relative_to(folder.parent).as_posix()
        if path.is_symlink() and not (path.is_file() and path.resolve().is_relative_to(home)):
            raise InputError(f"{name} is a link to a folder or out of the task; copy it in")
        if path.is_dir():
            waiting += [child for child in path.iterdir() if not _LITTER.fullmatch(child.name)]
        elif path.is_file() and path != folder:
            size += path.stat().st_size
            _check_size(len(found) + 1, size, folder.name)
            found.append((path.relative_to(folder).as_posix(), read_bytes(path)))
        elif path.exists():
            raise InputError(f"{name} should be a {'folder' if path == folder else 'plain file'}")
    return found
