"""A project's state folder: the journals, the DuckDB file that indexes them, and the locks."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import cache, wraps
from inspect import unwrap
from itertools import groupby
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from filelock import BaseFileLock, FileLock, Timeout
from pydantic import BaseModel, ValidationError

from sqbench_pipeline.errors import StoreError
from sqbench_pipeline.hashing import sha256_of
from sqbench_pipeline.store.database import Database, Row
from sqbench_pipeline.store.folding import fold
from sqbench_pipeline.store.journal import Journal, split_line

M = TypeVar("M", bound=BaseModel)
P = ParamSpec("P")
T = TypeVar("T")


class Store:
    """Reading never creates anything: a project that has not run yet has no rows."""

    def __init__(self, home: Path) -> None:
        self.home = home
        self.db = Database(home / "store.duckdb")
        self._journals = home / "journal"

    @staticmethod
    def at(root: Path) -> "Store":
        """The store of the project in `root`, with everything recorded so far."""
        store = _the_store_in((root / (os.environ.get("SQBENCH_HOME") or ".sqbench")).resolve())
        store.catch_up()
        return store

    def catch_up(self) -> None:
        fold(self.db, self._journals)

    def rows(self, sql: str, *parameters: object) -> list[Row]:
        return self.db.rows(sql, *parameters) if self.db.path.exists() else []

    def each_row(self, sql: str, *parameters: object) -> Iterator[Row]:
        return self.db.each_row(sql, *parameters)

    def snapshot(self) -> AbstractContextManager[object]:
        """No other process can change the store between the reads made inside this."""
        return self.db.connected(write=False) if self.db.path.exists() else nullcontext()

    def column(self, sql: str, *parameters: object) -> list[Any]:
        return self.db.column(sql, *parameters) if self.db.path.exists() else []

    def new_journal(self) -> Journal:
        return Journal(self._journals)

    def read(self, model: type[M], places: Iterable[tuple[str, int]]) -> Iterator[M]:
        """The records at these journal offsets, one at a time."""
        for name, offsets in groupby(places, key=lambda place: place[0]):
            path = self._journals / name
            try:
                with path.open("rb") as file:
                    for _, offset in offsets:
                        file.seek(offset)
                        yield model.model_validate_json(split_line(file.readline())[1])
            except (OSError, ValidationError):
                cause = "is missing or damaged; restore it from a backup"
                raise StoreError(cause, file=path) from None

    def lock(self, *subject: str) -> BaseFileLock:
        """A lock between processes, which the system frees when its holder dies."""
        return FileLock(self.home / "locks" / sha256_of(subject)[:24], thread_local=False)

    def is_locked(self, *subject: str) -> bool:
        try:
            with self.lock(*subject).acquire(blocking=False):
                return False
        except Timeout:
            return True


def until_changed(
    read: Callable[Concatenate[Store, P], T],
) -> Callable[Concatenate[Store, P], T]:
    """Read from one snapshot, and keep the result until the store could have changed."""

    @wraps(read)
    def remembered(store: Store, /, *args: P.args, **kwargs: P.kwargs) -> T:
        key = (read, args, *kwargs.items())
        if not store.db.path.exists():
            return read(store, *args, **kwargs)
        with store.snapshot():
            if key not in store.db.remembered:
                store.db.remembered[key] = read(store, *args, **kwargs)
            return cast(T, store.db.remembered[key])

    return remembered


def forget(store: Store, read: Callable[..., object], *args: object) -> None:
    """Let go of a result that `until_changed` keeps."""
    store.db.remembered.pop((unwrap(read), args), None)


@cache
def _the_store_in(home: Path) -> Store:
    """DuckDB allows a process one way of opening a file, so the process shares one Store."""
    return Store(home)
