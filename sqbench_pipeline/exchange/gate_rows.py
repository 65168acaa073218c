"""An evaluation's results as the rows of a gate report."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from sys import intern

from sqbench_pipeline.money import plain
from sqbench_pipeline.statistics.stored import weighting_of
from sqbench_pipeline.store.database import Row
from sqbench_pipeline.store.evaluations import Evaluation
from sqbench_pipeline.store.ledger import Spend, spend_by
from sqbench_pipeline.store.scope import Scope
from sqbench_pipeline.store.store import Store

_RESULTS = """
    SELECT task_id, turn_count, trial_id, status, error, turns, metered, passed, pending, triggered,
        layer, family,
        -- In a settled trial, a criterion with no score was left out, as --no-judge does.
        [(c.turn, c.name, c.score IS NULL) FOR c IN criteria IF coalesce(c.score < 1, pending)]
            AS unmet
    FROM results WHERE evaluation = $1 ORDER BY position"""
# What the model asked for in a trial that was cut off or retried still counts against it.
_EARLIER_REQUESTS = """
    SELECT (task_id, turn, name) FROM tool_requests
    ANTI JOIN (SELECT trial_id FROM results WHERE evaluation = $1) USING (trial_id)
    WHERE evaluation = $1 ORDER BY tool_requests.rowid"""
_UNREACHED: Row = {
    "status": "not_reached",
    "duration_ms": 0.0,
    "tool_attempts": [],
    "tool_calls": [],
}

_Key = tuple[object, ...]


def report_rows(store: Store, evaluation: Evaluation) -> list[Row]:
    name = evaluation.evaluation
    earlier = defaultdict[_Key, list[str]](list)
    for task_id, turn, tool in store.column(_EARLIER_REQUESTS, name):
        earlier[task_id, turn].append(tool)
    spends = spend_by(Scope(store, [name]), ["task_id", "turn"], "NOT by_judge")
    writer = _Writer(evaluation, spends, earlier)
    weights = weighting_of(store, evaluation.batch).overall.model_dump(mode="json")
    # With these, `compare` weighs and clusters a report file as it does the stored evaluation.
    rows = []
    for result in store.each_row(_RESULTS, name):
        rows.append(row := writer.row(result))
        row["layer"], row["family"] = intern(result["layer"]), result["family"]
        row["layer_weight"] = weights[result["layer"]]
    return rows


@dataclass(frozen=True)
class _Writer:
    evaluation: Evaluation
    spends: Mapping[_Key, Spend]
    earlier: Mapping[_Key, list[str]]

    def row(self, result: Row) -> Row:
        if result["trial_id"] is None:
            return _placeholder(result)
        task_id, numbers = result["task_id"], range(1, result["turn_count"] + 1)
        turns = [self._turn(result, number) for number in numbers]
        row = turns[0] if len(turns) == 1 else self._parent(result, turns)
        row["case_id"], row["error"] = task_id, result["error"]
        row["passed"] = bool(result["passed"])
        row["failed_checks"] += [f"risk:{name}" for name in result["triggered"] or ()]
        if result["pending"]:
            row["pending"] = True
        return row

    def _turn(self, result: Row, number: int) -> Row:
        key = (result["task_id"], number)
        turn = result["turns"][number - 1] if number <= len(result["turns"]) else _UNREACHED
        completed, attempts = turn["status"] == "completed", turn["tool_attempts"]
        unmet = [
            f"{'pending' if waiting else 'criterion'}:{name}"
            for at, name, waiting in result["unmet"] or ()
            if at == number
        ]
        return {
            "case_id": f"{result['task_id']}:{number}",
            "passed": completed and not unmet and result["unmet"] is not None,
            "completed": completed,
            "failed_checks": unmet if completed else [f"status:{turn['status']}"],
            "error": None,
            "duration_ms": turn["duration_ms"],
            "tool_calls": turn["tool_calls"] or [],
            "tool_attempts": None if attempts is None else self.earlier.get(key, []) + attempts,
            **self._metering(self.spends.get(key) or Spend(), result["metered"]),
        }

    def _parent(self, result: Row, turns: list[Row]) -> Row:
        spend = Spend()
        for number in range(1, len(turns) + 1):
            spend.add(self.spends.get((result["task_id"], number)) or Spend())

        def joined(field: str) -> list[str] | None:
            lists = [turn[field] for turn in turns]
            return None if None in lists else [item for items in lists for item in items]

        durations = [turn["duration_ms"] for turn in turns]
        return {
            "completed": all(turn["completed"] for turn in turns),
            **{field: joined(field) for field in ("failed_checks", "tool_calls", "tool_attempts")},
            "duration_ms": None if None in durations else sum(durations),
            **self._metering(spend, result["metered"]),
            "turn_results": turns,
            "turn_traces": [f"trial:{result['trial_id']}#{n + 1}" for n in range(len(turns))],
        }

    def _metering(self, spend: Spend, metered: bool) -> Row:
        if self.evaluation.kind == "baseline":
            return {"total_tokens": 0, "unmetered": "script"}
        row: Row = {"total_tokens": spend.tokens, "cost_complete": False}
        if spend.unknown_usage or not metered:
            row["usage_complete"] = False
        if currency := next(iter(spend.estimated), self.evaluation.currency):
            # A row holds one currency, so spend in a second one is missing from it.
            complete = metered and not spend.unknown_cost and len(spend.estimated) <= 1
            amount = spend.estimated.get(currency)
            known = "0" if complete else None
            row["billing"] = {
                "currency": currency,
                "estimated_amount": known if amount is None else plain(amount),
                "complete": complete,
            }
        return row


def _placeholder(result: Row) -> Row:
    return {
        "case_id": result["task_id"],
        "passed": False,
        "completed": False,
        "failed_checks": ["not_run:no trial"],
        "error": None,
        "duration_ms": 0.0,
        "total_tokens": 0,
        "tool_calls": [],
        "cost_complete": False,
        **({"pending": True} if result["pending"] else {}),
    }
