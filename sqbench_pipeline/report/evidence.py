"""The tasks and trials as script files, which a page opened from disk can load on demand.

DuckDB makes the JSON and journal lines are copied as they are, so nothing is parsed here. A public
report is made of the fields that `_PUBLIC` names, and never opens a journal.
"""

import json
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from sqbench_pipeline.errors import StoreError
from sqbench_pipeline.report.facts import Facts
from sqbench_pipeline.report.folder import FORMAT_VERSION
from sqbench_pipeline.store.database import to_json
from sqbench_pipeline.store.scope import Scope
from sqbench_pipeline.store.store import Store

FILE_BYTES = 1_000_000
# Few trials at a time save memory, but each query goes through the whole batch.
TRIALS_PER_QUERY, MOST_QUERIES = 6_000, 12

_PRIVATE = {
    "id": "task_id",
    "family": "family",
    "text": "criteria, findings, error, reused_from",
    "request_error": "error",
}
_PUBLIC = {
    "id": "'#' || position",
    "family": "NULL",
    "text": """
        [{'turn': c.turn, 'type': c.type, 'weight': c.weight, 'required': c.required,
            'score': c.score} FOR c IN criteria],
        [{'dimension': f.dimension, 'step': f.step} FOR f IN findings],
        NULL, reused_from IS NOT NULL""",
    "request_error": "NULL",
}
_TASK_LIST = """
    SELECT to_json(list(({id}, segment, category, {family}) ORDER BY position))::VARCHAR
    FROM task_manifest WHERE batch = $1"""
_TASKS = """
    SELECT 'null'::BLOB, journal, task_offset FROM task_manifest
    WHERE batch = $1 ORDER BY position"""
# static/data.js names these fields, in this order.
_TRIALS = """
    WITH sent AS (
        SELECT evaluation, task_id, list((
            started_at, role, outcome, http_status, duration_ms, total_tokens,
            estimated_amount::VARCHAR, estimated_currency,
            billed_amount::VARCHAR, billed_currency, {request_error}
        )) AS requests
        FROM requests SEMI JOIN (
            FROM task_manifest WHERE batch = $1 AND position BETWEEN $3 AND $4
        ) USING (task_id)
        GROUP BY ALL
    )
    SELECT encode(json_array(
        status, completion, penalty, performance, assessed, duration_ms, requests, {text}
    )::VARCHAR), journal, trace_offset
    FROM results LEFT JOIN sent USING (evaluation, task_id)
    WHERE position BETWEEN $3 AND $4
    ORDER BY position, list_position($2, evaluation)"""

_Record = tuple[bytes, str | None, int]


@dataclass
class Journals(ExitStack):
    """Reads lines until `room` bytes are used up, and counts those that it then leaves out."""

    store: Store
    room: float
    left_out: int = 0
    _open: dict[str, BinaryIO] = field(default_factory=dict)

    def __post_init__(self) -> None:
        super().__init__()

    def line(self, name: str | None, offset: int) -> bytes:
        if name is None:
            return b"null"
        if self.room <= 0:
            self.left_out += 1
            return b"null"
        file = self._open.get(name) or self._opened(name)
        file.seek(offset)
        line = file.readline()
        if not (line.startswith((b'{"trace":', b'{"task":')) and line.endswith(b"}\n")):
            raise self._damaged(name)
        self.room -= len(line)
        return line

    def _opened(self, name: str) -> BinaryIO:
        if len(self._open) > 100:  # some systems allow a process only 256 files
            self.close()
            self._open.clear()
        try:
            self._open[name] = self.enter_context((self.store.home / "journal" / name).open("rb"))
        except OSError:
            raise self._damaged(name) from None
        return self._open[name]

    def _damaged(self, name: str) -> StoreError:
        cause = "is missing or damaged; restore it from a backup"
        return StoreError(cause, file=self.store.home / "journal" / name)


def write_evidence(store: Store, facts: Facts, folder: Path, room: float) -> int:
    """Copy about `room` bytes of tasks and as many of transcripts. Gives how many did not fit."""
    fields, batch = _PUBLIC if facts.public else _PRIVATE, facts.batch.batch
    tasks = () if facts.public else _records(store, _TASKS, batch)
    files, left_out = {}, 0
    for kind, records in (("tasks", tasks), ("trials", _trials(store, facts, fields))):
        with Journals(store, 0 if facts.public else room) as journals:
            files[kind] = _write_files(folder, kind, records, journals)
            left_out += journals.left_out
    grid = {
        "format_version": FORMAT_VERSION,
        "batch": batch,
        "public": facts.public,
        "files": files,
        "models": [
            {"name": row.model, "kind": row.kind, "marks": facts.trials[row.evaluation]["marks"]}
            for row in facts.rows
        ],
    }
    findings = ",".join(facts.trials[row.evaluation]["findings"] or "[]" for row in facts.rows)
    (task_list,) = store.column(_TASK_LIST.format_map(fields), batch)
    script = f'arrived("grid",[{to_json(grid)},[{findings}],{task_list}])'
    (folder / "grid.js").write_text(script, "utf-8")
    return 0 if facts.public else left_out


def sample_prompts(store: Store, batch: str, tasks: int) -> Iterator[str]:
    """About 25 first prompts from all over the set."""
    sql = """SELECT (journal, task_offset) FROM task_manifest
        WHERE batch = $1 AND (position - 1) % $2 = 0"""
    with Journals(store, float("inf")) as journals:
        for place in store.column(sql, batch, tasks // 25 | 1):
            yield json.loads(journals.line(*place))["task"]["turns"][0]["prompt"]


def _trials(store: Store, facts: Facts, fields: dict[str, str]) -> Iterator[_Record]:
    """Task by task, so that two trials to be set side by side are mostly in one file."""
    sql, names, tasks = _TRIALS.format_map(fields), list(facts.numbers), facts.rows[0].planned
    step = max(TRIALS_PER_QUERY // len(names), tasks // MOST_QUERIES + 1)
    for first in range(1, tasks + 1, step):
        last = first + step - 1
        query = Scope(store, names).query(sql, facts.batch.batch, names, first, last)
        yield from _records(store, *query)


def _records(store: Store, sql: str, *parameters: object) -> Iterator[_Record]:
    with store.db.connected(write=False) as connection:
        result = connection.execute(sql, parameters)
        while rows := result.fetchmany(2048):
            yield from rows


def _write_files(
    folder: Path, kind: str, records: Iterable[_Record], journals: Journals
) -> list[int]:
    """Each file is a flat list: a row, its journal line, the next row. Gives where each starts."""
    starts: list[int] = []
    pieces: list[bytes] = []
    size = done = 0

    def flush() -> None:
        name = f"{kind}-{len(starts)}"
        with (folder / f"{name}.js").open("wb") as file:
            file.writelines([f'arrived("{name}",['.encode(), b",".join(pieces), b"])"])
        starts.append(done)

    for scores, journal, offset in records:
        line = journals.line(journal, offset)
        pieces += (scores, line)
        size += len(scores) + len(line)
        if size >= FILE_BYTES:
            flush()
            pieces, size, done = [], 0, done + len(pieces) // 2
    if pieces:
        flush()
    return starts
