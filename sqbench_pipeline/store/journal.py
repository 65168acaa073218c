"""An append-only file of one process's records. Each line is `{"TABLE": ROW}`.

A line that is added reaches the operating system at once, so killing the process loses nothing.
Syncs to disk are shared: everyone who waits at the same moment is served by one.
"""

import asyncio
import os
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from time import time_ns
from types import TracebackType
from typing import Self

from sqbench_pipeline.errors import StoreError
from sqbench_pipeline.store.database import json_bytes

FORMAT_VERSION = 1
_HELD_LINES, _HELD_LINE_BYTES = 256, 65_536


def now() -> str:
    """The time as the store keeps it."""
    seconds, nanoseconds = divmod(time_ns(), 10**9)
    return f"{_second(seconds)}.{nanoseconds // 1000:06}"


@lru_cache(maxsize=1)
def _second(seconds: int) -> str:
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%dT%H:%M:%S}"


def new_id() -> str:
    return os.urandom(10).hex()


def line_of(table: str, row_json: bytes) -> bytes:
    return b'{"%b":%b}\n' % (table.encode(), row_json)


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
        self._held: list[bytes] = []
        self._end = self._synced = 0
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
                self._write()
                self._sync(self._file)
            finally:
                os.close(self._file)

    def add(self, table: str, row: Mapping[str, object]) -> None:
        self.hold(table, json_bytes(row))
        self._write()

    def hold(self, table: str, row_json: bytes) -> int:
        """Give the offset of a line that goes out with the next `add`, `durable` or closing."""
        if self._file is None:
            self._file = self._create()
            self.add("journal", {"format_version": FORMAT_VERSION})
        offset, line = self._end, line_of(table, row_json)
        self._held.append(line)
        self._end += len(line)
        if len(line) > _HELD_LINE_BYTES or len(self._held) > _HELD_LINES:
            self._write()
        return offset

    async def durable(self) -> None:
        """Return once every line so far is on disk."""
        if self._file is not None and self._synced < self._end:
            waiter = asyncio.get_running_loop().create_future()
            self._waiting.append(waiter)
            if self._syncing is None or self._syncing.done():
                self._syncing = asyncio.ensure_future(self._serve_waiters(self._file))
            await waiter
            if self._failure:
                raise self._failure

    async def _serve_waiters(self, file: int) -> None:
        while waiters := self._waiting:
            self._waiting, end = [], self._end
            with suppress(StoreError):  # each waiter raises it
                self._write()
                await asyncio.to_thread(self._sync, file)
                self._synced = end
            for waiter in waiters:
                if not waiter.done():
                    waiter.set_result(None)

    def _write(self) -> None:
        rest, self._held = b"".join(self._held), []
        if self._failure:
            raise self._failure
        assert self._file is not None
        try:
            while rest:
                rest = rest[os.write(self._file, rest) :]
        except OSError as error:
            raise self._failed(error) from None

    def _sync(self, file: int) -> None:
        try:
            os.fsync(file)
        except OSError as error:
            raise self._failed(error) from None

    def _create(self) -> int:
        if self._failure:
            raise self._failure
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
            file = os.open(self._path, flags, 0o666)
            if os.name == "posix":
                folder = os.open(self._path.parent, os.O_RDONLY)
                os.fsync(folder)
                os.close(folder)
        except OSError as error:
            raise self._failed(error) from None
        return file

    def _failed(self, error: OSError) -> StoreError:
        """After a failed write the last line may be torn, and nothing may follow it."""
        self._failure = StoreError(
            f"cannot be written ({error.strerror}). Nothing more was sent. Fix that and run "
            "the same command again; what was recorded is kept.",
            file=self._path,
        )
        return self._failure
