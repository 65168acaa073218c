"""Gating a scheduled batch: each model is held to its last accepted evaluation."""

import shlex

from sqbench_pipeline.gate.policy import COMPLETENESS
from sqbench_pipeline.gate.verdict import Verdict
from sqbench_pipeline.names import model_and_batch
from sqbench_pipeline.operations.schedules import opened_by, schedule_of
from sqbench_pipeline.project import Project
from sqbench_pipeline.runs.order import GateOrder
from sqbench_pipeline.store.batches import batch_named
from sqbench_pipeline.store.store import Store


def last_accepted(store: Store, evaluation: str) -> str | None:
    """The model's latest earlier evaluation by the same schedule whose latest gate passed.

    `--no-gate` decides only that an evaluation is complete, so it neither accepts nor rejects.
    """
    model, batch = model_and_batch(evaluation)
    accepted = store.column(
        """SELECT (evaluation, batch) FROM gate_verdict JOIN evaluations USING (evaluation)
        WHERE model = $1 AND batch < $2 AND policy <> $3
        GROUP BY evaluation, batch HAVING arg_max(passed, decided_at) ORDER BY batch DESC""",
        model,
        batch,
        COMPLETENESS,
    )
    return next((name for name, other in accepted if opened_by(other) == opened_by(batch)), None)


def scheduled_gate(store: Store, project: Project, evaluation: str, given: GateOrder) -> GateOrder:
    """In a scheduled batch, what the order leaves open is the schedule's to say."""
    schedule = schedule_of(project, model_and_batch(evaluation)[1])
    if schedule is None or given.no_gate:
        return given
    baseline = given.baseline or last_accepted(store, evaluation)
    return GateOrder(policy=given.policy or schedule.policy, baseline=baseline)


def way_out(store: Store, evaluation: str, order: GateOrder, verdict: Verdict) -> list[str]:
    """What to do when a baseline fails the gate, as it would fail every later batch's too."""
    failed = {check.code for check in verdict.checks if not check.passed}
    if "baseline_compatible" in failed:
        why = f"{order.baseline} cannot be compared with it: the tasks, policy or settings changed"
    elif "case_regressions" in failed:
        why = f"it is held to {order.baseline}"
    else:
        return []
    model, batch = model_and_batch(evaluation)
    command = ["sqbench", "run", batch_named(store, batch).source, "-m", model, "--batch", batch]
    command += ["--policy", order.policy] if order.policy else []
    return [f"{why}. To accept it as the new baseline, gate it alone: {shlex.join(command)}"]
