"""A stored evaluation as attempt records."""

from typing import Any

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.exchange.attempts.plan import dataset_id
from sqbench_pipeline.exchange.attempts.records import Attempts, Config, Record, Status
from sqbench_pipeline.money import plain
from sqbench_pipeline.providers.config import CAPS
from sqbench_pipeline.store.batches import batch_named, tasks_of
from sqbench_pipeline.store.database import Row
from sqbench_pipeline.store.evaluations import Evaluation, evaluation_named
from sqbench_pipeline.store.store import Store
from sqbench_pipeline.tasks.task import Task
from sqbench_pipeline.wording import counted

# A trial is decided by its last request. Probes and the judge's requests are no attempts at a task.
_REQUESTS = """
    SELECT q.request_id, q.task_id, q.outcome, q.duration_ms, q.billed_amount, q.billed_currency,
        r.status, r.passed,
        r.trial_id IS NOT DISTINCT FROM q.trial_id AND row_number() OVER (
            PARTITION BY q.task_id, q.trial_id ORDER BY q.started_at DESC, q.request_id DESC
        ) = 1 AS deciding,
        count(*) FILTER (q.outcome = 'answered') OVER (PARTITION BY q.task_id, q.trial_id)
            AS replies
    FROM requests q JOIN results r USING (evaluation, task_id)
    WHERE evaluation = $1 AND q.role = 'model'
    ORDER BY r.position, q.started_at, q.request_id"""


def attempts_json(store: Store, evaluation: str | Evaluation) -> tuple[str, str]:
    """The text, and a note on what was left out."""
    attempts, note = _attempts(store, evaluation)
    return attempts.as_json(), note


def attempts_csv(store: Store, evaluation: str | Evaluation) -> tuple[str, str]:
    """The text, and a note on what was left out."""
    attempts, note = _attempts(store, evaluation)
    return attempts.as_csv(), f"{note}. The CSV holds no configs: --format attempts has them"


def _attempts(store: Store, named: str | Evaluation) -> tuple[Attempts, str]:
    evaluation = evaluation_named(store, named) if isinstance(named, str) else named
    requests = store.rows(_REQUESTS, evaluation.evaluation)
    if not requests:
        raise InputError(f"{evaluation.evaluation} has no recorded requests, so no attempts")
    batch = batch_named(store, evaluation.batch)
    tasks = tasks_of(store, batch)
    single = {name for name, task in tasks.items() if _single_answer(task)}
    single -= {row["task_id"] for row in requests if row["deciding"] and row["replies"] > 1}
    requests = [row for row in requests if row["task_id"] in single]
    kept = [row for row in requests if _status(row) != "completed" or row["passed"] is not None]
    whose = {
        "datasetId": dataset_id(batch.task_set, batch.manifest_sha256),
        "configId": evaluation.evaluation,
    }
    left_out = {
        "tasks that take more than one answer": len(tasks) - len(single),
        "tasks with no request": len(single - {row["task_id"] for row in requests}),
        "replies that await review": len(requests) - len(kept),
        "charges not in USD": sum(row["billed_currency"] not in (None, "USD") for row in kept),
    }
    listed = ", ".join(f"{what} ({count:,})" for what, count in left_out.items() if count)
    records = [Record.model_validate(whose | _record(row)) for row in kept]
    note = f"{counted(len(records), 'request')}; left out: {listed or 'nothing'}"
    return Attempts([_config(evaluation)], records), note


def _single_answer(task: Task) -> bool:
    """One turn, and no tool that runs. A proposed tool call is itself the answer."""
    runs_tools = task.tools or task.forbidden_tools or task.mcp_servers
    return len(task.turns) == 1 and not runs_tools and all(t.proposed for t in task.business_tools)


def _status(row: Row) -> Status:
    if row["outcome"] == "http_error":
        return "http-error"
    if row["outcome"] != "answered" or not row["deciding"]:
        return "unknown"
    # A reply that the provider filtered has a definite end, and is graded as a failure.
    ends: dict[str, Status] = {"completed": "completed", "blocked": "completed"}
    return "truncated" if row["status"] == "truncated" else ends.get(row["status"], "unknown")


def _record(row: Row) -> dict[str, Any]:
    status = _status(row)
    billed = row["billed_amount"] if row["billed_currency"] == "USD" else None
    return {
        "trialId": row["request_id"],
        "sampleId": row["task_id"],
        "status": status,
        "passed": row["passed"] if status == "completed" else None,
        "elapsedMs": row["duration_ms"],
        "billedUsd": None if billed is None else plain(billed),
        "submitted": True,
    }


def _config(evaluation: Evaluation) -> Config:
    """Only a person can verify that two providers' budgets mean the same, so that stays false."""
    params = evaluation.params if isinstance(evaluation.params, dict) else {}
    caps = (params.get(key) for key in CAPS)
    effort, timeout_s = params.get("reasoning_effort"), evaluation.request_timeout_s
    return Config.model_validate(
        {
            "configId": evaluation.evaluation,
            "model": evaluation.config.get("model") or evaluation.model,
            "protocol": evaluation.config.get("protocol"),
            "parameters": params,
            "timeoutMs": timeout_s and timeout_s * 1000,
            "maxOutputTokens": next((cap for cap in caps if type(cap) is int and cap >= 0), None),
            "reasoningEffort": effort if isinstance(effort, str) and effort.strip() else None,
            "budgetMappingVerified": False,
        }
    )
