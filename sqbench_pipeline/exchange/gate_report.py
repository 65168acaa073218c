"""A stored evaluation as the report that the gate and the checks read."""

from sqbench_pipeline.exchange.gate_rows import report_rows
from sqbench_pipeline.gate.report import FORMAT_VERSION, Figures, Report, parse_report
from sqbench_pipeline.hashing import sha256_of
from sqbench_pipeline.leaderboard.ranking import standings
from sqbench_pipeline.store.batches import batch_named
from sqbench_pipeline.store.database import Row
from sqbench_pipeline.store.evaluations import Evaluation, evaluation_named
from sqbench_pipeline.store.store import Store, until_changed

_PARTS = """
    SELECT sitting_id AS part_id, strftime(started_at, '%Y-%m-%dT%H:%M:%SZ') AS started_at,
        source_sha256, ended_at IS NOT NULL AS ended, stopped_because,
        coalesce(case_ids, []) AS case_ids, coalesce(errors, []) AS errors,
        coalesce(unknown_usage, 0) AS unknown_usage, coalesce(trial_ids, '') AS trial_ids
    FROM sittings
    LEFT JOIN (
        SELECT sitting_id, list(task_id ORDER BY task_id) AS case_ids,
            list({'case_id': task_id, 'error': error} ORDER BY task_id)
                FILTER (status = 'error') AS errors,
            string_agg(trial_id ORDER BY trial_id) AS trial_ids
        FROM trials WHERE evaluation = $1 GROUP BY sitting_id
    ) USING (sitting_id)
    LEFT JOIN (
        SELECT sitting_id, count(*) - count(total_tokens) AS unknown_usage
        FROM requests WHERE evaluation = $1 AND NOT by_judge GROUP BY sitting_id
    ) USING (sitting_id)
    WHERE evaluation = $1 AND config_sha256 = $2 ORDER BY sittings.started_at"""


@until_changed
def stored_report(store: Store, name: str) -> Report:
    return parse_report(report_data(store, name), file=name)


def report_data(store: Store, name: str) -> Row:
    with store.snapshot():
        evaluation = evaluation_named(store, name)
        batch = batch_named(store, evaluation.batch)
        standing = next(row for row in standings(store, batch.batch) if row.evaluation == name)
        rows, parts = report_rows(store, evaluation), _parts(store, evaluation)
        manifest = store.column(
            """SELECT (task_id, turn_count, [input_sha256, grading_sha256]) FROM task_manifest
            WHERE batch = $1 ORDER BY task_id""",
            batch.batch,
        )
    sources = sorted({part["source_sha256"] for part in parts if part["case_ids"]})
    suite: Row = {
        "task_set": batch.task_set,
        "case_ids": [task_id for task_id, _, _ in manifest],
        "planned": standing.planned,
        "executed": standing.executed,
        "complete": standing.complete,
        "source_changed_during_run": not standing.source_stable,
        "case_sha256": batch.manifest_sha256,
        "seed": batch.seed,
        "scorer_version": evaluation.scorer_version,
        "retry_policy": _retry_policy(evaluation),
        "request_timeout_seconds": evaluation.request_timeout_s,
        "billing_budget": {"unknown_usage": standing.unknown_requests > 0},
        "case_turns": {task_id: turns for task_id, turns, _ in manifest if turns > 1},
        "manifest": {task_id: hashes for task_id, _, hashes in manifest},
        "parts": parts,
    }
    if suite["case_turns"]:
        suite["turns_planned"] = sum(suite["case_turns"].values())
        suite["turns_executed"] = sum(len(row.get("turn_results", ())) for row in rows)
    return {
        "format_version": FORMAT_VERSION,
        "model": evaluation.model,
        "batch": batch.batch,
        "kind": evaluation.kind,
        "ts": f"{standing.run_at:%Y%m%d-%H%M%S}",
        "provenance": {"source_sha256": sources[0] if len(sources) == 1 else sha256_of(sources)},
        "figures": standing.model_dump(mode="json", include=set(Figures.model_fields)),
        "suite": suite,
        "results": rows,
    }


def _parts(store: Store, evaluation: Evaluation) -> list[Row]:
    """Each sitting, with a hash of who it was and which trials it made."""
    parts = store.rows(_PARTS, evaluation.evaluation, evaluation.config_sha256)
    for part in parts:
        part["sha256"] = sha256_of([part["part_id"], part["source_sha256"], part.pop("trial_ids")])
    return parts


def _retry_policy(evaluation: Evaluation) -> str | None:
    if evaluation.retries is None:
        return None
    return f"up to {evaluation.retries} retries, only when no answer came"
