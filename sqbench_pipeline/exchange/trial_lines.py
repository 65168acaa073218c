"""An evaluation as JSON lines, one for each planned task."""

from collections.abc import Collection, Iterator

from sqbench_pipeline.exchange.json_text import json_text
from sqbench_pipeline.store.evaluations import evaluation_named
from sqbench_pipeline.store.ledger import Spend, spend_by
from sqbench_pipeline.store.scope import Scope
from sqbench_pipeline.store.store import Store
from sqbench_pipeline.store.trials import traces_of

FORMAT_VERSION = 1
_RESULTS = """
    SELECT task_id, layer, industry, category, family, status, error, pending, completion,
        coalesce(findings, []) AS findings, penalty, performance, passed,
        coalesce(assessed, []) AS assessed, coalesce(criteria, []) AS criteria,
        attempt, duration_ms, waited_ms, reused_from, metered, journal, trace_offset
    FROM results WHERE evaluation = $1 ORDER BY position"""


def is_exported_trial(fields: Collection[str]) -> bool:
    return all(name in fields for name in ("evaluation", "kind", "status", "scorer_version"))


def trial_lines(store: Store, name: str) -> Iterator[str]:
    with store.snapshot():
        evaluation = evaluation_named(store, name)
        spends = spend_by(Scope(store, [name]), ["task_id"], "NOT by_judge")
        rows = store.rows(_RESULTS, name)
    traces = traces_of(store, [dict(row) for row in rows if row["journal"]])
    for row in rows:
        ran, metered, _ = row.pop("journal"), row.pop("metered"), row.pop("trace_offset")
        spend = spends.get((row["task_id"],), Spend())
        if row["pending"]:
            row["completion"] = None
        line = {
            "format_version": FORMAT_VERSION,
            "evaluation": name,
            "kind": evaluation.kind,
            **row,
            "answer": next(traces).answer if ran else None,
            **spend.figures(all_seen=metered is not False),
            "scorer_version": evaluation.scorer_version,
        }
        yield json_text(line)
