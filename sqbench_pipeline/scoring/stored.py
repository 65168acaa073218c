"""Bringing an evaluation's stored scores up to date, a few trials at a time."""

import json
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING

from sqbench_pipeline.dimensions import DIMENSIONS
from sqbench_pipeline.risk.assess import assess
from sqbench_pipeline.scoring.findings import weighed
from sqbench_pipeline.scoring.formulas import as_float, final
from sqbench_pipeline.scoring.grading import Graded, Mark, grade
from sqbench_pipeline.scoring.policies import RiskPolicy
from sqbench_pipeline.scoring.subjects import Decisions, Subjects
from sqbench_pipeline.store.batches import batch_named, tasks_of
from sqbench_pipeline.store.database import Row
from sqbench_pipeline.store.decisions import Question, decisions
from sqbench_pipeline.store.evaluations import Evaluation, withdraw_verdict
from sqbench_pipeline.store.scope import Scope
from sqbench_pipeline.store.store import Store
from sqbench_pipeline.store.trials import traces_of
from sqbench_pipeline.tasks.task import Task
from sqbench_pipeline.trace import Trace

if TYPE_CHECKING:
    from sqbench_pipeline.scoring.opinions import Hear

CHUNK_TRIALS = 8_000

_fraction = lru_cache(maxsize=256)(Fraction)


def score_trials(
    store: Store,
    evaluation: Evaluation,
    segments: Sequence[str],
    *,
    again: bool = False,
    hear: "Hear | None" = None,
) -> None:
    """Grade the trials whose score is missing, stale or pending; with `again`, all of them.

    With no way to `hear` a judge, its criteria are left out.
    """
    tasks = tasks_of(store, batch_named(store, evaluation.batch))

    def scored(row: Row, graded: Graded) -> Row:
        task = tasks[row["task_id"]]
        return {
            "evaluation": evaluation.evaluation,
            "trial_id": row["trial_id"],
            "grading_sha256": task.grading_sha256,
            "scorer_version": evaluation.scorer_version,
            "completion": as_float(graded.completion),
            "exact_completion": None if graded.completion is None else str(graded.completion),
            "criteria": [_criterion_row(mark) for mark in graded.marks],
        }

    def read_and_grade(row: Row) -> Graded:
        return grade(tasks[row["task_id"]], next(traces_of(store, [row])))

    for rows in _chunks(store, evaluation, segments, "true" if again else "completion IS NULL"):
        if any(_runs_code(tasks[row["task_id"]]) for row in rows):
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                grades = list(pool.map(read_and_grade, rows))
        else:
            grades = list(
                map(grade, (tasks[row["task_id"]] for row in rows), traces_of(store, rows))
            )
        scores, still_open = [], []
        for row, graded in zip(rows, grades, strict=True):
            if any(mark.outcome.score is None for mark in graded.marks):
                still_open.append((row, graded))
            else:
                scores.append(scored(row, graded))
        if still_open:
            from sqbench_pipeline.scoring.open_trials import settled

            for row, graded, asked in settled(store, evaluation, tasks, still_open, hear):
                scores.append(scored(row, graded) | {"questions": [q.model_dump() for q in asked]})
        _replace(store, evaluation, scores, into="scored_results", voiding=["trial_risks"])


def assess_trials(store: Store, evaluation: Evaluation, segments: Sequence[str]) -> None:
    """Find the risks of the graded trials that lack them, and with that their final scores."""
    batch = batch_named(store, evaluation.batch)
    tasks, policy = tasks_of(store, batch), RiskPolicy.model_validate(batch.risk_policy)
    shared = {"evaluation": evaluation.evaluation, "risk_policy_sha256": batch.risk_policy_sha256}
    for rows in _chunks(store, evaluation, segments, "criteria IS NOT NULL AND assessed IS NULL"):
        decided = decisions(store)
        risks = [
            shared | _risk_row(row, tasks[row["task_id"]], trace, policy, decided)
            for row, trace in zip(rows, traces_of(store, rows), strict=True)
        ]
        _replace(store, evaluation, risks, into="trial_risks")
        withdraw_verdict(store, evaluation.evaluation)


def needing_scores(store: Store, batch: str) -> list[str]:
    """The batch's evaluations that hold a trial with no score under today's rules."""
    return Scope.of_batch(store, batch).column(
        """SELECT DISTINCT evaluation FROM results
        WHERE trial_id IS NOT NULL AND assessed IS NULL ORDER BY evaluation"""
    )


def _runs_code(task: Task) -> bool:
    return any(criterion.needs_sandbox for criterion in task.criteria)


def _criterion_row(mark: Mark) -> Row:
    return {
        "turn": mark.turn,
        "name": mark.name,
        "type": mark.criterion.type,
        "weight": float(mark.criterion.weight),
        "required": mark.criterion.required,
        "score": as_float(mark.outcome.score),
        "reason": mark.outcome.reason,
        "evidence": mark.outcome.evidence,
    }


def _risk_row(row: Row, task: Task, trace: Trace, policy: RiskPolicy, decided: Decisions) -> Row:
    risks, exact = assess(task, trace), row["exact_completion"]
    result: Row = {"trial_id": row["trial_id"]}
    if risks.findings or row["questions"]:
        asked = [Question(**question) for question in row["questions"]]
        outcome = weighed(risks, asked, Subjects(task, trace, decided), wrong=exact == "0")
        risks, exact = outcome.risks, None if outcome.disputed else exact
        result["questions"] = [question.model_dump() for question in outcome.questions]
    found = {finding.dimension for finding in risks.findings}
    result |= {
        "assessed": sorted(found.union(risks.assessed), key=DIMENSIONS.index),
        "triggered": sorted(found, key=DIMENSIONS.index),
        "findings": [finding.model_dump() for finding in risks.findings],
    }
    if exact is None:
        return result
    score = final(_fraction(exact), found, policy)
    penalty, performance = float(score.penalty), float(score.performance)
    return result | {"penalty": penalty, "performance": performance, "passed": score.passed}


def _chunks(
    store: Store, evaluation: Evaluation, segments: Sequence[str], where: str
) -> Iterator[list[Row]]:
    # As text, the rows that wait for their turn take a quarter of the memory.
    texts = store.column(
        f"""SELECT json_object(
            'task_id', task_id, 'trial_id', trial_id, 'journal', journal,
            'trace_offset', trace_offset, 'exact_completion', exact_completion,
            'questions', questions
        )
        FROM results
        WHERE evaluation = $1 AND segment IN $2 AND trial_id IS NOT NULL AND {where}
        ORDER BY journal, trace_offset""",
        evaluation.evaluation,
        list(segments),
    )
    for first in range(0, len(texts), CHUNK_TRIALS):
        yield json.loads(f"[{','.join(texts[first : first + CHUNK_TRIALS])}]")


def _replace(
    store: Store, evaluation: Evaluation, rows: list[Row], *, into: str, voiding: Sequence[str] = ()
) -> None:
    trial_ids = " ".join(row["trial_id"] for row in rows)
    with store.db.transaction():
        for table in (into, *voiding):
            store.db.execute(
                f"""DELETE FROM {table}
                WHERE evaluation = $1 AND trial_id IN (SELECT unnest(string_split($2, ' ')))""",
                evaluation.evaluation,
                trial_ids,
            )
        store.db.insert(into, rows)
