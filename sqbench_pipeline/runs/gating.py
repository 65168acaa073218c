"""Gating a run's evaluations: which policy and baseline apply, and keeping the verdict."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.exchange.gate_report import stored_report
from sqbench_pipeline.exchange.references import referenced_report
from sqbench_pipeline.gate.output import write_verdict
from sqbench_pipeline.gate.policy import (
    Policy,
    check_baseline,
    check_scope,
    completeness_policy,
    default_policy,
    read_policy,
)
from sqbench_pipeline.gate.report import Report
from sqbench_pipeline.gate.verdict import Verdict, decide
from sqbench_pipeline.hashing import sha256_of
from sqbench_pipeline.names import evaluation_name, model_and_batch
from sqbench_pipeline.policies import locate
from sqbench_pipeline.runs.order import GateOrder
from sqbench_pipeline.store.batches import Batch, batch_named, find_batch
from sqbench_pipeline.store.evaluations import verdict_stem
from sqbench_pipeline.store.journal import now
from sqbench_pipeline.store.store import Store, forget


@dataclass(frozen=True)
class Gating:
    store: Store
    root: Path
    order: GateOrder

    def check_in_advance(
        self,
        batch: Batch,
        models: Collection[str],
        case_ids: Collection[str],
        selected_ids: Collection[str],
    ) -> Policy:
        """Refuse what could never pass. Only a policy given by name insists on the whole set."""
        if self.order.no_gate and (self.order.policy or self.order.baseline):
            raise InputError("--no-gate cannot be combined with --policy or --baseline")
        policy = self._policy(batch, case_ids)
        check_scope(
            policy,
            task_set=batch.task_set,
            manifest_sha256=batch.manifest_sha256,
            case_ids=case_ids,
            selected_ids=selected_ids if self.order.policy else case_ids,
        )
        for model in models:
            if self._baseline_name(model) == evaluation_name(model, batch.batch):
                raise InputError("--baseline names this very run; add --batch NEW")
            if baseline := self._baseline(model):
                check_baseline(policy, baseline)
                _require_same_experiment(baseline, model, batch)
        return policy

    def decide(self, evaluation: str) -> tuple[Verdict, Path]:
        """The verdict, and the stem of the files that now hold it."""
        model, batch = model_and_batch(evaluation)
        report = stored_report(self.store, evaluation)
        policy = self._policy(batch_named(self.store, batch), report.suite.case_ids)
        verdict = decide(report, policy, self._baseline(model))
        stem = verdict_stem(self.store, evaluation)
        write_verdict(verdict, stem, [])
        row = {
            "evaluation": evaluation,
            "decided_at": now(),
            "policy": policy.name,
            "policy_sha256": sha256_of(verdict.policy.snapshot()),
            "report_sha256": report.sha256,
            "baseline": self._baseline_name(model),
            "passed": verdict.passed,
            "checks": [check.as_json() for check in verdict.checks],
        }
        self.store.db.save_output("gate_verdict", [row], "false")
        forget(self.store, stored_report, evaluation)
        return verdict, stem

    def _policy(self, batch: Batch, case_ids: Collection[str]) -> Policy:
        if self.order.no_gate:
            return completeness_policy(case_ids)
        if name := self.order.policy or batch.gate_policy:
            return read_policy(locate("gate", name, self.root))
        return default_policy(case_ids)

    def _baseline_name(self, model: str) -> str | None:
        if self.order.baseline and find_batch(self.store, self.order.baseline):
            return evaluation_name(model, self.order.baseline)
        return self.order.baseline

    def _baseline(self, model: str) -> Report | None:
        name = self._baseline_name(model)
        return None if name is None else referenced_report(name, self.root, self.store)


def _require_same_experiment(baseline: Report, model: str, batch: Batch) -> None:
    """The gate would say the same, but only after every task had been paid for."""
    if baseline.model != model:
        raise InputError(
            f"the baseline is of {baseline.model!r}, not {model!r}. To hold several models each to "
            "its own, give --baseline the name of a batch"
        )
    if baseline.conditions.get("case_sha256") != batch.manifest_sha256:
        raise InputError(
            "the baseline was made on other tasks, so no regression can be counted. If only their "
            "grading has changed, regrade its batch first with `sqbench score BATCH`"
        )
