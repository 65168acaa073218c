"""The DuckDB file. It allows one process at a time, so a connection is let go once it is idle."""

import atexit
import json
import logging
import threading
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import duckdb
import pydantic_core
from filelock import FileLock, Timeout

from sqbench_pipeline.errors import StoreError
from sqbench_pipeline.store.kept import Kept

SCHEMA_VERSION = 1
IDLE_S = 1
PATIENCE_S = 10
# Below this every query is quick, and more threads or a kept copy would cost more than they save.
LARGE_BYTES = 16_000_000
_SETTINGS: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    # By default it keeps hundreds of megabytes that it has freed.
    "allocator_flush_threshold": "8MB",
    "allocator_bulk_deallocation_flush_threshold": "16MB",
}
_UNUSABLE = (
    OSError,
    duckdb.IOException,
    duckdb.FatalException,
    duckdb.SerializationException,
    duckdb.TransactionException,  # how a commit reports a full disk
)

Row = dict[str, Any]


@cache
def schema() -> str:
    return Path(__file__).with_name("schema.sql").read_text("utf-8")


def to_json(value: object) -> str:
    return json_bytes(value).decode()


def json_bytes(value: object) -> bytes:
    try:
        return pydantic_core.to_json(value)
    except pydantic_core.PydanticSerializationError:  # half a character must not cost a record
        return json.dumps(value, ensure_ascii=False, default=str).encode(errors="replace")


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._connection: duckdb.DuckDBPyConnection | None = None
        self._in_use = threading.RLock()
        self._in_transaction = False
        self._idle_at = 0.0
        self._structures: dict[str, str] = {}
        self.remembered: dict[object, object] = {}
        self.kept = Kept(path)
        self._writable = False
        # Our own commands queue on this, so whoever else holds the file is another program.
        self._turn = FileLock(path.with_suffix(".lock"), thread_local=False)
        atexit.register(self.close)

    @property
    def is_large(self) -> bool:
        return self.path.stat().st_size >= LARGE_BYTES

    def rows(self, sql: str, *parameters: object) -> list[Row]:
        return list(self.each_row(sql, *parameters))

    def each_row(self, sql: str, *parameters: object) -> Iterator[Row]:
        """Make no other query until the last row is taken."""
        with self.connected(write=False) as connection:
            result = connection.execute(sql, parameters)
            types = {column[0]: str(column[1]) for column in result.description}
            documents = [name for name, kind in types.items() if kind == "JSON"]
            while chunk := result.fetchmany(2048):
                for values in chunk:
                    row = dict(zip(types, values, strict=True))
                    for name in documents:
                        row[name] = row[name] and json.loads(row[name])
                    yield row

    def column(self, sql: str, *parameters: object) -> list[Any]:
        with self.connected(write=False) as connection:
            return [row[0] for row in connection.execute(sql, parameters).fetchall()]

    def execute(self, sql: str, *parameters: object) -> None:
        with self.connected(write=True) as connection:
            self._forget()
            connection.execute(sql, parameters)

    def save_output(
        self, table: str, rows: Sequence[Mapping[str, object]], replacing: str, *parameters: object
    ) -> None:
        """Write to a table that is only there for users, so what we remember still holds."""
        with self.transaction():
            remembered = self.remembered, self.kept.texts
            self.execute(f"DELETE FROM {table} WHERE {replacing}", *parameters)
            self.insert(table, rows)
            self.remembered, self.kept.texts = remembered

    def insert(self, table: str, rows: Sequence[Mapping[str, object]]) -> None:
        """Keys that are not columns are left out."""
        if rows:
            self.insert_json(table, map(json_bytes, rows))

    def insert_json(self, table: str, rows: Iterable[bytes]) -> None:
        """Rows as lines of JSON in one text: far quicker than binding Python values one by one."""
        with self.connected(write=True) as connection:
            if table not in self._structures:
                shape = connection.table(table)
                types = dict(zip(shape.columns, map(str, shape.types), strict=True))
                self._structures[table] = json.dumps(types)
            self.execute(
                f"INSERT INTO {table} SELECT unnest(from_json(line, '{self._structures[table]}')) "
                "FROM unnest(string_split($1, chr(10))) lines(line)",
                b"\n".join(rows).decode(),
            )

    @contextmanager
    def opening(self) -> Iterator[None]:
        """Create or open the file for writing on another thread, while the caller does its work."""
        with ThreadPoolExecutor(1) as pool:
            opened = pool.submit(self.execute, "")
            yield
        opened.result()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self.connected(write=True) as connection:
            if self._in_transaction:
                yield
                return
            connection.begin()
            self._in_transaction = True
            try:
                yield
            except BaseException:
                self._forget()
                connection.rollback()
                raise
            finally:
                self._in_transaction = False
            connection.commit()

    def close(self) -> None:
        with self._in_use:
            if self._connection:
                self._connection.close()
                self._connection = None
                self.kept.save()
            self._forget()
            self._writable = False
            self._turn.release()

    def _forget(self) -> None:
        self.remembered, self.kept.texts = {}, {}

    @contextmanager
    def connected(self, *, write: bool) -> Iterator[duckdb.DuckDBPyConnection]:
        with self._in_use:
            began = time.monotonic()
            try:
                if write and not self._writable:
                    self.close()
                if self._connection is None:
                    self._connection = self._open(write=write)
                    began = time.monotonic()  # waiting for a turn is no reason to keep it
                    threading.Thread(target=self._close_when_idle, daemon=True).start()
                yield self._connection
            except duckdb.OutOfMemoryException:
                raise MemoryError from None
            except _UNUSABLE as error:
                raise self._unusable(error) from None
            except duckdb.Error as error:
                if type(error) is not duckdb.Error:  # a bad checksum has no class of its own
                    raise
                raise self._unusable(error) from None
            finally:
                # What took long to read is worth remembering for longer.
                now = time.monotonic()
                self._idle_at = max(self._idle_at, now + min(max(IDLE_S, now - began), PATIENCE_S))

    def _close_when_idle(self) -> None:
        while self._connection:
            time.sleep(IDLE_S / 4)
            with self._in_use:
                if time.monotonic() >= self._idle_at:
                    self.close()

    def _open(self, *, write: bool) -> duckdb.DuckDBPyConnection:
        self._wait_for_our_turn(write=write)
        try:
            if write and not self.path.exists():
                self._create()
            connection = self._connect_patiently(write=write)
            self._check_version(connection)
            self.kept.load(about_to_write=write)
        except BaseException:
            self._turn.release()
            raise
        self._writable = write
        return connection

    def _wait_for_our_turn(self, *, write: bool) -> None:
        try:
            self._turn.acquire(timeout=PATIENCE_S, poll_interval=0.02)
        except Timeout:
            logging.getLogger(__name__).warning("Waiting for another sqbench command to finish.")
            self._turn.acquire(poll_interval=0.02)
        except OSError:
            if write:  # a folder that cannot be written can still be read
                raise

    def _create(self) -> None:
        """Build it under another name, so that nobody ever opens half a schema."""
        draft = self.path.with_suffix(".new")
        for leftover in (draft, draft.with_suffix(".new.wal")):
            leftover.unlink(missing_ok=True)
        version = f"INSERT INTO store_version VALUES ({SCHEMA_VERSION});"
        with duckdb.connect(draft, config=_SETTINGS) as connection:
            # Closing would checkpoint too, but says nothing if the disk is full.
            connection.execute(f"BEGIN; {schema()} {version} COMMIT; CHECKPOINT;")
        draft.rename(self.path)

    def _connect_patiently(self, *, write: bool) -> duckdb.DuckDBPyConnection:
        give_up_at = time.monotonic() + PATIENCE_S
        settings = _SETTINGS | ({} if self.is_large else {"threads": 1})
        while True:
            try:
                return duckdb.connect(self.path, read_only=not write, config=settings)
            except duckdb.IOException as error:
                if "lock" not in str(error).split('"')[0]:
                    raise
                if time.monotonic() > give_up_at:
                    raise StoreError(
                        "another program holds the store open. Close it and run the same command "
                        f"again; nothing recorded is lost. ({error})",
                        file=self.path,
                    ) from None
            time.sleep(0.05)

    def _check_version(self, connection: duckdb.DuckDBPyConnection) -> None:
        try:
            found = connection.execute("FROM store_version").fetchall()
        except duckdb.CatalogException:
            found = []
        if found == [(SCHEMA_VERSION,)]:
            return
        connection.close()
        if not found:
            raise StoreError("is not an SQBench store: it has no schema version", file=self.path)
        raise StoreError(
            f"has schema version {found[0][0]}, and this release reads version {SCHEMA_VERSION}. "
            "Upgrade sqbench-pipeline; the store is unchanged.",
            file=self.path,
        )

    def _unusable(self, error: Exception) -> StoreError:
        return StoreError(
            f"cannot be used ({error}). If the disk is full, free some space and run the same "
            "command again. If the file is damaged, restore it from a backup, or move it aside "
            "and repeat your runs: the journals hold every trial, so none is sent again.",
            file=self.path,
        )
