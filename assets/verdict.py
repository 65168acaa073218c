"""The asset that says whether an evaluation may be released."""

from collections.abc import Iterator
from typing import Any

import dagster as dg

from sqbench_pipeline.assets.checks import CheckEvent, check_events, check_spec, no_data
from sqbench_pipeline.assets.origins import from_cli, raise_alert, refresh_reports, with_data
from sqbench_pipeline.assets.partitions import by_model, keys_of
from sqbench_pipeline.assets.rankings import leaderboard
from sqbench_pipeline.gate.check import Check, Fault
from sqbench_pipeline.gate.markdown import table
from sqbench_pipeline.gate.output import check_rows, headline
from sqbench_pipeline.gate.verdict import Verdict
from sqbench_pipeline.operations.acceptance import scheduled_gate, way_out
from sqbench_pipeline.project import Project
from sqbench_pipeline.runs.gating import Gating
from sqbench_pipeline.runs.order import GateOrder
from sqbench_pipeline.runs.watcher import Watcher
from sqbench_pipeline.store.store import Store

_CHECK = "gate_passed"


class GateConfig(dg.Config, GateOrder):
    pass


@dg.asset(
    deps=[leaderboard],
    partitions_def=by_model,
    # A run for each, so that a failed gate turns its own partition red and no other.
    backfill_policy=dg.BackfillPolicy.multi_run(1),
    check_specs=[check_spec("gate_verdict", _CHECK, "The evaluation meets its policy.")],
    group_name="verdict",
    kinds={"duckdb"},
)
def gate_verdict(
    context: dg.AssetExecutionContext,
    config: GateConfig,
    sqbench_store: dg.ResourceParam[Store],
    sqbench_models: dg.ResourceParam[Project],
    sqbench_progress: dg.ResourceParam[Watcher],
) -> Iterator[dg.MaterializeResult[None] | dg.AssetObservation | CheckEvent]:
    """One row is one decision on an evaluation under a policy, with each of its checks."""
    store, project, cli = sqbench_store, sqbench_models, from_cli(context)
    outcomes = dict.fromkeys(keys_of(context), no_data(_CHECK))
    described = {}
    for name in with_data(context, store, list(outcomes)):
        order = config if cli else scheduled_gate(store, project, name, config)
        verdict, stem = Gating(store, project.root, order).decide(name)
        sqbench_progress.decided(name, verdict, stem)
        failed = [check for check in verdict.checks if not check.passed]
        faults = [Fault(f"{check.code}: {check.detail}", check.case_ids) for check in failed]
        if failed and not cli:
            raise_alert(context, project, name, verdict.checks)
            faults += map(Fault, way_out(store, name, order, verdict))
        outcomes[name] = Check.of(_CHECK, faults, f"meets {verdict.policy.name}")
        described[name] = _described(verdict, order)
    if not cli:
        refresh_reports(context, store, described)
    refused = [f"{name}: {check.detail}" for name, check in outcomes.items() if not check.passed]
    reports = check_events(context, "gate_verdict", {e: {_CHECK: c} for e, c in outcomes.items()})
    if cli or not refused:
        for name, metadata in described.items():
            context.add_asset_metadata(metadata, partition_key=name)
        yield dg.MaterializeResult()
        yield from reports
        return
    for name, metadata in described.items():
        yield dg.AssetObservation(context.asset_key, partition=name, metadata=metadata)
    yield from reports
    raise dg.Failure("\n".join(["The gate failed.", *refused]), allow_retries=False)


def _described(verdict: Verdict, order: GateOrder) -> dict[str, Any]:
    checks = table(("Check", "Result", "Detail"), check_rows(verdict.checks))
    return {
        "verdict": headline(verdict),
        "passed": verdict.passed,
        "policy": verdict.policy.name,
        "baseline": order.baseline or "none",
        "checks": dg.MetadataValue.md(checks),
    }
