"""An append-only file of one process's records. Each line is `{"TABLE": ROW}`.

A line reaches the operating system at once, so killing the process loses nothing. Syncs to disk
are shared: everyone who waits at the same moment is served by one.
"""

import asyncio
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from types import TracebackType
from typing import Self

from sqbench_pipeline.errors import StoreError
from sqbench_pipeline.store.database import to_json

FORMAT_VERSION = 1


def now() -> str:
    """The time as the store keeps it."""
    return datetime.now(UTC).isoformat(timespec="microseconds").removesuffix("+00:00")


def new_id() -> str:
    return os.urandom(10).hex()


def line_of(table: str, row_json: str) -> bytes:
    return f'{{"{table}":{row_json}}}\n'.encode()


def split_line(line: bytes) -> tuple[str, bytes]:
    """A whole line's table, and its row still as JSON."""
    table, _, row = line.partition(b'":')
    return table[2:].decode("ascii", "replace"), row.rstrip(b"\r\n")[:-1]


class Journal:
    """The file appears with its first record."""

    def __init__(self, folder: Path) -> None:
        self.name = f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{new_id()[:8]}.jsonl"
        self._path = folder / self.name
        self._file: int | None = None
        self._written = self._synced = 0
        self._syncing: asyncio.Future[None] | None = None
        self._waiting: list[asyncio.Future[None]] = []
        self._failure: StoreError | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: object, traceback: TracebackType | None
    ) -> None:
        if self._file is not None:
            try:
                self._sync(self._file)
            finally:
                os.close(self._file)

    def add(self, table: str, row: Mapping[str, object]) -> None:
        self.add_json(table, to_json(row))

    def add_json(self, table: str, row_json: str) -> int:
        """Append a line and give its offset."""
        if self._file is None:
            self._file = self._create()
            self.add("journal", {"format_version": FORMAT_VERSION})
        offset, rest = self._written, line_of(table, row_json)
        with self._or_never_again():
            while rest:
                count = os.write(self._file, rest)
                self._written += count
                rest = rest[count:]
        return offset

    async def durable(self) -> None:
        """Return once everything written so far is on disk."""
        if self._file is not None and self._synced < self._written:
            waiter = asyncio.get_running_loop().create_future()
            self._waiting.append(waiter)
            if self._syncing is None or self._syncing.done():
                self._syncing = asyncio.ensure_future(self._serve_waiters(self._file))
            await waiter
            if self._failure:
                raise self._failure

    async def _serve_waiters(self, file: int) -> None:
        while waiters := self._waiting:
            self._waiting = []
            with suppress(StoreError):  # each waiter raises it
                await asyncio.to_thread(self._sync, file)
            for waiter in waiters:
                if not waiter.done():
                    waiter.set_result(None)

    def _sync(self, file: int) -> None:
        written = self._written
        with self._or_never_again():
            os.fsync(file)
        self._synced = written

    def _create(self) -> int:
        with self._or_never_again():
            self._path.parent.mkdir(parents=True, exist_ok=True)
            flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
            file = os.open(self._path, flags, 0o666)
            if os.name == "posix":
                folder = os.open(self._path.parent, os.O_RDONLY)
                os.fsync(folder)
                os.close(folder)
        return file

    @contextmanager
    def _or_never_again(self) -> Iterator[None]:
        """After a failed write the last line may be torn, and nothing may follow it."""
        if self._failure:
            raise self._failure
        try:
            yield
        except OSError as error:
            self._failure = StoreError(
                f"cannot be written ({error.strerror}). Nothing more was sent. Fix that and run "
                "the same command again; what was recorded is kept.",
                file=self._path,
            )
            raise self._failure from None
