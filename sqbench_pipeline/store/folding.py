"""Copying journal lines into DuckDB, each exactly once.

How far a journal has been folded is saved in the same transaction as its rows. A last line with
no newline was torn by a crash, or is being written now, and is left alone.
"""

import json
import os
from collections import defaultdict
from pathlib import Path

import duckdb

from sqbench_pipeline.errors import StoreError
from sqbench_pipeline.store.database import Database
from sqbench_pipeline.store.journal import FORMAT_VERSION, split_line

CHUNK_BYTES = 2 * 1024 * 1024
TABLES = frozenset(
    {"sitting_starts", "sitting_ends", "trials", "tool_requests", "request_starts", "request_ends"}
    | {"judge_requests", "verdicts", "decisions"}
)
# These can be large, so they stay in the journal and a table holds their offsets.
KEPT_IN_JOURNAL = frozenset({"task", "trace"})


def fold(database: Database, folder: Path) -> None:
    journals = sorted(folder.glob("*.jsonl"))
    if not journals:
        return
    folded = _folded(database) if database.path.exists() else {}
    for path in journals:
        if _has_line_at(path, folded.get(path.name, 0)):
            while _fold_chunk(database, path):
                pass


def _folded(database: Database) -> dict[str, int]:
    return {row["journal"]: row["bytes"] for row in database.rows("FROM folded_journals")}


def _is_whole(line: bytes) -> bool:
    # After a power cut, blocks that were never synced can read back as zeros.
    return line.endswith(b"\n") and b"\0" not in line


def _has_line_at(path: Path, offset: int) -> bool:
    if path.stat().st_size <= offset:
        return False
    with path.open("rb") as file:
        file.seek(offset)
        return _is_whole(file.readline())


def _fold_chunk(database: Database, path: Path) -> bool:
    """Fold the next lines, and say whether more may follow."""
    with database.transaction(), path.open("rb+") as file:
        start = end = file.seek(_folded(database).get(path.name, 0))
        rows: defaultdict[str, list[bytes]] = defaultdict(list)
        size = 0
        while size < CHUNK_BYTES and _is_whole(line := file.readline()):
            table, row = split_line(line)
            if table in TABLES:
                rows[table].append(row)
                size += len(row)
            elif table == "journal":
                _check_version(path, row)
            elif table not in KEPT_IN_JOURNAL:
                raise _damaged(path, f"byte {end}")
            end += len(line)
        os.fsync(file.fileno())  # a table must never point at a line that a power cut can undo
        try:
            for table, lines in rows.items():
                database.insert_json(table, lines)
        except (UnicodeError, duckdb.InvalidInputException, duckdb.ConstraintException):
            raise _damaged(path, f"between bytes {start} and {end}") from None
        database.execute("DELETE FROM folded_journals WHERE journal = $1", path.name)
        database.execute("INSERT INTO folded_journals VALUES ($1, $2)", path.name, end)
    return size >= CHUNK_BYTES


def _check_version(path: Path, header: bytes) -> None:
    if (version := json.loads(header)["format_version"]) > FORMAT_VERSION:
        raise StoreError(f"has format version {version}; upgrade sqbench-pipeline", file=path)


def _damaged(path: Path, place: str) -> StoreError:
    return StoreError(
        "a record is damaged. Restore the file from a backup, or cut it off before that record: "
        "the trials after the cut then run again.",
        file=path,
        place=place,
    )
