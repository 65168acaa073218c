"""An evaluation as a flat table, one row for each planned task."""

import json
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from sqbench_pipeline.exchange.json_text import json_text
from sqbench_pipeline.exchange.tables import Table
from sqbench_pipeline.exchange.trial_lines import trial_lines
from sqbench_pipeline.store.database import Row
from sqbench_pipeline.store.evaluations import evaluation_named
from sqbench_pipeline.store.store import Store
from sqbench_pipeline.tasks.task import Task

_COSTS = {"estimated_costs": "estimated_currency", "billed_costs": "billed_currency"}
_BEFORE_COSTS: dict[str, type] = {
    **dict.fromkeys(("task_id", "layer", "industry", "category", "family", "status"), str),
    **dict.fromkeys(("passed", "pending"), bool),
    **dict.fromkeys(("completion", "penalty", "performance"), float),
    **dict.fromkeys(("prompt", "answer", "unmet", "risks", "error"), str),
    **dict.fromkeys(("duration_ms", "waited_ms"), float),
    **dict.fromkeys(("attempt", "requests", "unknown_requests", "total_tokens"), int),
    "tokens_complete": bool,
}
_AFTER_COSTS: dict[str, type] = {
    "costs_complete": bool,
    **dict.fromkeys(("criteria", "findings", "assessed", "reused_from"), str),
    **dict.fromkeys(("evaluation", "kind", "scorer_version"), str),
    "format_version": int,
}
_FOR_READING = ("task_id", "kind", "layer", "status", "passed", "pending", "completion")
_FOR_READING_TEXT = ("answer", "unmet", "risks", "error")


def trial_table(store: Store, name: str) -> Table:
    """Prompts and answers are read from the journals as the rows are taken."""
    with store.snapshot():
        batch = evaluation_named(store, name).batch
        sql = "SELECT DISTINCT {} FROM requests WHERE evaluation = $1 AND NOT by_judge ORDER BY 1"
        costs = {
            f"{key}.{currency}": Decimal
            for key, column in _COSTS.items()
            for currency in store.column(sql.format(column), name)
            if currency
        }
    return Table("trials", _BEFORE_COSTS | costs | _AFTER_COSTS, _rows(store, name, batch))


def for_reading(trials: Table) -> Table:
    """The columns that fit on a page."""
    names = (*_FOR_READING, *_FOR_READING_TEXT)
    return replace(trials, columns={name: trials.columns[name] for name in names})


def _rows(store: Store, name: str, batch: str) -> Iterator[Row]:
    sql = "SELECT (task_id, (journal, task_offset)) FROM task_manifest WHERE batch = $1"
    places = dict(store.column(sql, batch))
    for row in map(json.loads, trial_lines(store, name)):
        [task] = store.read(Task, [places[row["task_id"]]])
        unmet = (c for c in row["criteria"] if c["score"] is not None and c["score"] < 1)
        yield {
            **row,
            "prompt": "\n\n".join(turn.prompt for turn in task.turns),
            "unmet": "\n".join(f"{c['name']}: {c['reason']}" for c in unmet),
            "risks": "\n".join(f"{f['dimension']}: {f['evidence']}" for f in row["findings"]),
            **{key: json_text(row[key]) for key in ("criteria", "findings", "assessed")},
            **{f"{key}.{code}": Decimal(sum_) for key in _COSTS for code, sum_ in row[key].items()},
        }
