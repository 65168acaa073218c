"""Figures that were slow to count, kept beside the database for as long as it does not change."""

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from sqbench_pipeline import __version__

FORMAT_VERSION = 1


@dataclass
class Kept:
    """Load once the database is open, and save once it is closed."""

    database: Path

    def __post_init__(self) -> None:
        self.texts: dict[str, str] = {}
        self._path = self.database.with_name("counted.json")

    def load(self, *, about_to_write: bool) -> None:
        self.texts = {}
        with suppress(OSError, ValueError, LookupError, TypeError):
            saved = json.loads(self._path.read_bytes())
            if saved["of"] == self._state():
                self.texts = dict(saved["texts"])
        if about_to_write:  # some file systems' clocks are too coarse to show a quick change
            self._path.unlink(missing_ok=True)

    def save(self) -> None:
        if self.texts:
            with suppress(OSError):  # it is only ever a short cut
                self._path.write_text(json.dumps({"of": self._state(), "texts": self.texts}))

    def _state(self) -> list[object]:
        files = (self.database, self.database.with_suffix(".duckdb.wal"))
        stats = [file.stat() for file in files if file.exists()]
        return [FORMAT_VERSION, __version__, *([s.st_size, s.st_mtime_ns] for s in stats)]
