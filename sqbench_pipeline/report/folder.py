"""Putting a report in its folder. Only a report's own files are ever replaced or removed."""

import json
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.names import file_stem
from sqbench_pipeline.store.store import Store

FORMAT_VERSION = 1
MARKER, DRAFT, DATA = ".sqbench-report.json", ".sqbench-draft", "data"
_OURS = re.compile(r"(index|summary|tasks|model-\d+)\.html|data/(grid|(tasks|trials)-\d+)\.js")
_LEFT_BY_FILE_MANAGERS = {".DS_Store", "Thumbs.db", "desktop.ini"}


def usual_folder(store: Store, batch: str) -> Path:
    return store.home / "reports" / file_stem(batch)


@contextmanager
def drafting(store: Store, folder: Path, *, public: bool) -> Iterator[Path]:
    """A folder to write in. Its files replace the old report's once all of them are written."""
    real = folder.resolve()
    draft = real / DRAFT
    try:
        with store.lock("report", str(real)):
            _check(store, real, public=public)
            real.mkdir(parents=True, exist_ok=True)
            if not (real / MARKER).exists():
                _mark(real, public=public)
            shutil.rmtree(draft, ignore_errors=True)
            (draft / DATA).mkdir(parents=True)
            try:
                yield draft
                _swap(draft, real)
                _mark(real, public=public)
            finally:
                shutil.rmtree(draft, ignore_errors=True)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror or error}", file=folder) from None


def other_files(folder: Path) -> list[str]:
    """What someone else has put beside a report."""
    known = {MARKER, DATA, *_LEFT_BY_FILE_MANAGERS}
    return sorted(n for n in _names(folder) if not _OURS.fullmatch(n) and n not in known)


def _check(store: Store, folder: Path, *, public: bool) -> None:
    # A public report may not go where the next run would put a private one.
    if folder.is_relative_to(store.home) and (public or folder.parent != store.home / "reports"):
        raise InputError("is inside the store; choose another output", file=folder)
    if not folder.exists():
        return
    if not folder.is_dir():
        raise InputError("is a file, and a report is a folder; choose another output", file=folder)
    if not {path.name for path in folder.iterdir()} - _LEFT_BY_FILE_MANAGERS:
        return
    marker = _marker(folder)
    if marker.get("format") != "sqbench-report" or (folder / DATA).is_symlink():
        cause = "holds files that are not a report of ours; choose a new or empty folder"
        raise InputError(cause, file=folder)
    if marker.get("format_version") != FORMAT_VERSION:
        raise InputError("holds a report from another release; choose a new folder", file=folder)
    if marker.get("public") and not public:
        cause = "holds a public report, and this one has task text; add --public or choose another"
        raise InputError(f"{cause} folder", file=folder)


def _marker(folder: Path) -> dict[str, object]:
    try:
        return dict(json.loads((folder / MARKER).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def _mark(folder: Path, *, public: bool) -> None:
    marker = {"format": "sqbench-report", "format_version": FORMAT_VERSION, "public": public}
    if _marker(folder) != marker:
        (folder / MARKER).write_text(json.dumps(marker) + "\n", "utf-8")


def _swap(draft: Path, folder: Path) -> None:
    """The old files go first, so that a crash never leaves new pages over old data."""
    for name in filter(_OURS.fullmatch, _names(folder)):
        (folder / name).unlink()
    (folder / DATA).mkdir(exist_ok=True)
    for name in filter(_OURS.fullmatch, _names(draft)):
        (draft / name).replace(folder / name)


def _names(folder: Path) -> list[str]:
    return [
        *(f"{DATA}/{path.name}" for path in folder.glob(f"{DATA}/*")),
        *(path.name for path in folder.iterdir()),
    ]
