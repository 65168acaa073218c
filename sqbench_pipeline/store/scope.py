"""The `results` and `requests` views over some evaluations only.

DuckDB carries `evaluation = x` into a view's joins, but not a list or a batch, so a query on this
week's round would join every round that the store holds.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from sqbench_pipeline.store.database import Row, schema
from sqbench_pipeline.store.evaluations import evaluations_in
from sqbench_pipeline.store.store import Store

_NARROWED = ("evaluations", "trials", "scored_results", "trial_risks", "request_starts")
_VIEWS = ("results", "requests")


@dataclass(frozen=True)
class Scope:
    """Queries that see the store as if it held only these evaluations."""

    store: Store
    evaluations: Sequence[str]

    @staticmethod
    def of_batch(store: Store, batch: str) -> "Scope":
        return Scope(store, [each.evaluation for each in evaluations_in(store, batch)])

    def rows(self, sql: str, *parameters: object) -> list[Row]:
        return self.store.rows(*self.query(sql, *parameters))

    def each_row(self, sql: str, *parameters: object) -> Iterator[Row]:
        return self.store.each_row(*self.query(sql, *parameters))

    def column(self, sql: str, *parameters: object) -> list[Any]:
        return self.store.column(*self.query(sql, *parameters))

    def query(self, sql: str, *parameters: object) -> tuple[Any, ...]:
        return _narrowed(sql, len(parameters) + 1), *parameters, f"|{'|'.join(self.evaluations)}|"


@cache
def _narrowed(sql: str, parameter: int) -> str:
    # Unlike IN, this is applied before a row's other columns are read. No name holds a bar.
    only = f"WHERE contains(${parameter}, '|' || evaluation || '|')"
    parts = {table: f"FROM main.{table} {only}" for table in _NARROWED}
    parts |= {view: _definition(view) for view in _VIEWS if re.search(rf"\b{view}\b", sql)}
    named = ", ".join(f"{name} AS NOT MATERIALIZED ({query})" for name, query in parts.items())
    first, rest = sql.split(maxsplit=1)
    return f"WITH {named}, {rest}" if first == "WITH" else f"WITH {named} {sql}"


def _definition(view: str) -> str:
    return schema().partition(f"CREATE VIEW {view} AS")[2].partition(";")[0]
