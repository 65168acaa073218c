"""Dagster's SQLite storages in one file, with one engine kept open instead of one per event.

These override methods that Dagster does not promise to keep, so its version is bounded.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import sqlalchemy
from dagster._core.storage.event_log import (
    ConsolidatedSqliteEventLogStorage,
    SqlEventLogStorageMetadata,
)
from dagster._core.storage.event_log.sqlite import consolidated_sqlite_event_log
from dagster._core.storage.runs import RunStorageSqlMetadata, SqliteRunStorage
from dagster._core.storage.schedules import ScheduleStorageSqlMetadata, SqliteScheduleStorage
from dagster._core.storage.sql import get_alembic_config, stamp_alembic_rev
from dagster._core.storage.sqlite_storage import DagsterSqliteStorage
from dagster._serdes import ConfigurableClassData
from filelock import FileLock


@cache
def _engine(url: str) -> sqlalchemy.Engine:
    engine = sqlalchemy.create_engine(url, connect_args={"timeout": 60}, max_overflow=-1)

    @sqlalchemy.event.listens_for(engine, "connect")
    def relax(connection: Any, _: object) -> None:
        # A power cut may lose the last events but cannot damage the file. Evidence is not here.
        connection.execute("PRAGMA synchronous = NORMAL")

    return engine


@cache
def _has_table(url: str, name: str) -> bool:
    """Dagster asks before most queries, and tables change only in a migration."""
    return sqlalchemy.inspect(_engine(url)).has_table(name)


@cache
def _columns(url: str, table: str) -> list[str]:
    return [column["name"] for column in sqlalchemy.inspect(_engine(url)).get_columns(table)]


class _OneEngine:
    _conn_string: str

    @contextmanager
    def connect(self) -> Iterator[sqlalchemy.Connection]:
        with _engine(self._conn_string).begin() as connection:
            yield connection


class _Events(_OneEngine, ConsolidatedSqliteEventLogStorage):
    _connect = _OneEngine.connect

    def _init_db(self) -> None:
        """Left to `create_tables`, which Storage calls until it has once finished."""

    def create_tables(self) -> None:
        """Dagster's own way also loads every migration script, just to find none applied."""
        with self.connect() as connection:
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")
            connection.exec_driver_sql("BEGIN")
            for tables in (
                SqlEventLogStorageMetadata,
                RunStorageSqlMetadata,
                ScheduleStorageSqlMetadata,
            ):
                tables.create_all(connection)
            stamp_alembic_rev(
                get_alembic_config(consolidated_sqlite_event_log.__file__), connection
            )

    def has_table(self, table_name: str) -> bool:
        return _has_table(self._conn_string, table_name)

    def _has_asset_key_col_on_connection(self, conn: object, column_name: str) -> bool:
        return column_name in _columns(self._conn_string, "asset_keys")


class _Runs(_OneEngine, SqliteRunStorage):
    pass


class _Schedules(_OneEngine, SqliteScheduleStorage):
    pass


class Storage(DagsterSqliteStorage):
    def __init__(self, base_dir: str, inst_data: ConfigurableClassData | None = None) -> None:
        self.base_dir, self._inst_data = base_dir, inst_data
        ready = Path(base_dir, "ready")
        # Two processes that first open one home together can crash each other.
        with FileLock(Path(base_dir, "opening.lock")):
            events = _Events(base_dir)
            self._event_log_storage = events  # type: ignore[assignment]
            self._run_storage = _Runs(events._conn_string)
            self._schedule_storage = _Schedules(events._conn_string)
            if not ready.exists():
                events.create_tables()
                events.reindex_events()
                events.reindex_assets()
                for storage in (self._run_storage, self._schedule_storage):
                    storage.migrate()
                    storage.optimize()
                ready.touch()
        super(DagsterSqliteStorage, self).__init__()  # type: ignore[no-untyped-call]

    @classmethod
    def from_config_value(cls, inst_data: ConfigurableClassData, config_value: Any) -> "Storage":
        return cls(config_value["base_dir"], inst_data)
