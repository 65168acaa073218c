"""A project's results as Polars frames. docs/python-api.md lists the columns.

`of` is a batch, or one evaluation written MODEL@BATCH; the default is the batch that ran last.
`project` is the folder that holds sqbench.yaml. Bad input raises InputError. Each call lets go of
the store before it returns, so an open notebook never holds up a run.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

import polars as pl

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.exchange.boards import as_table
from sqbench_pipeline.exchange.frames import frame_of, queried
from sqbench_pipeline.exchange.gate_report import stored_report
from sqbench_pipeline.exchange.pairs import pair_table
from sqbench_pipeline.gate.report import read_report
from sqbench_pipeline.segments import Industry
from sqbench_pipeline.statistics.reported import pair_reports
from sqbench_pipeline.statistics.stored import board_with_statistics
from sqbench_pipeline.store.batches import batch_named
from sqbench_pipeline.store.evaluations import evaluation_named, evaluations_in
from sqbench_pipeline.store.store import Store

__all__ = [
    "InputError",
    "compare",
    "criteria",
    "findings",
    "leaderboard",
    "requests",
    "risk_matrix",
    "trials",
]

Folder = str | PathLike[str]

_CHOSEN = (
    "JOIN (SELECT evaluation, kind FROM evaluations WHERE evaluation IN $1) USING (evaluation)"
)
_PER_ITEM = f"""
    SELECT evaluation, kind, task_id, segment, unnest({{}}, recursive := true)
    FROM (FROM results {_CHOSEN} ORDER BY evaluation, position)"""


def leaderboard(
    batch: str | None = None, *, industry: Industry | None = None, project: Folder = "."
) -> pl.DataFrame:
    """One row for each evaluation, best first, with the columns of `leaderboard --format csv`."""
    with _store_of(project) as store:
        return frame_of(as_table(*board_with_statistics(store, batch, industry)))


def trials(of: str | None = None, *, project: Folder = ".") -> pl.DataFrame:
    """One row for each planned task, run or not. `passed` is null if not run or pending."""
    sql = f"""
        SELECT evaluation, model, batch, kind, task_id, layer, industry, segment, category, family,
            trial_id, status, error, passed, pending, if(pending, NULL, completion) AS completion,
            penalty, performance, assessed, triggered, answer_excerpt, attempt, metered,
            duration_ms, waited_ms, finished_at, reused_from
        FROM results {_CHOSEN} ORDER BY evaluation, position"""
    return _frame(sql, of, project)


def criteria(of: str | None = None, *, project: Folder = ".") -> pl.DataFrame:
    """One row for each criterion of each graded trial. A null `score` is pending."""
    return _frame(_PER_ITEM.format("criteria"), of, project)


def findings(of: str | None = None, *, project: Folder = ".") -> pl.DataFrame:
    """One row for each confirmed risk, with its evidence."""
    return _frame(_PER_ITEM.format("findings"), of, project)


def requests(of: str | None = None, *, project: Folder = ".") -> pl.DataFrame:
    """One row for each HTTP attempt, the judge's included. Null usage or cost is unknown."""
    sql = f"FROM requests {_CHOSEN} ORDER BY evaluation, started_at, request_id"
    return _frame(sql, of, project)


def risk_matrix(of: str | None = None, *, project: Folder = ".") -> pl.DataFrame:
    """Trials triggered, clear and not assessed, by evaluation, segment and dimension."""
    return _frame(
        f"FROM risk_matrix {_CHOSEN} ORDER BY evaluation, segment, dimension", of, project
    )


def compare(*references: str | Path, project: Folder = ".") -> pl.DataFrame:
    """One row for each pair. A str is MODEL@BATCH or a whole batch; a Path is a report file."""
    with _store_of(project) as store:
        reports = {}
        for reference in references or (None,):
            if isinstance(reference, Path):
                reports[str(reference)] = read_report(reference)
            else:
                reports |= {n: stored_report(store, n) for n in _evaluations(store, reference)}
    if len(reports) < 2:
        raise InputError("name at least two different evaluations or reports to compare")
    return frame_of(pair_table(pair_reports(reports)))


def _frame(sql: str, of: str | None, project: Folder) -> pl.DataFrame:
    with _store_of(project) as store:
        return queried(store, sql, _evaluations(store, of))


def _evaluations(store: Store, of: str | None) -> list[str]:
    if of and "@" in of:
        return [evaluation_named(store, of).evaluation]
    return [each.evaluation for each in evaluations_in(store, batch_named(store, of).batch)]


@contextmanager
def _store_of(project: Folder) -> Iterator[Store]:
    store = Store.at(Path(project))
    try:
        with store.snapshot():
            yield store
    finally:
        store.db.close()
