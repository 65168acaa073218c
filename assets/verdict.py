"""The asset that says whether an evaluation may be released."""

from collections.abc import Iterator

import dagster as dg

from sqbench_pipeline.assets.checks import CheckEvent, check_events, check_spec
from sqbench_pipeline.assets.partitions import by_model
from sqbench_pipeline.assets.rankings import leaderboard
from sqbench_pipeline.gate.check import Check, Fault
from sqbench_pipeline.project import Project
from sqbench_pipeline.runs.gating import Gating
from sqbench_pipeline.runs.order import GateOrder
from sqbench_pipeline.runs.watcher import Watcher
from sqbench_pipeline.store.store import Store


class GateConfig(dg.Config, GateOrder):
    pass


@dg.asset(
    deps=[leaderboard],
    partitions_def=by_model,
    backfill_policy=dg.BackfillPolicy.single_run(),
    check_specs=[check_spec("gate_verdict", "gate_passed", "The evaluation meets its policy.")],
    group_name="verdict",
    kinds={"duckdb"},
)
def gate_verdict(
    context: dg.AssetExecutionContext,
    config: GateConfig,
    store: dg.ResourceParam[Store],
    models: dg.ResourceParam[Project],
    progress: dg.ResourceParam[Watcher],
) -> Iterator[dg.MaterializeResult[None] | CheckEvent]:
    """One row is one decision on an evaluation under a policy, with each of its checks."""
    gating, outcomes = Gating(store, models.root, config), {}
    for name in context.partition_keys:
        verdict, stem = gating.decide(name)
        progress.decided(name, verdict, stem)
        failed = [check for check in verdict.checks if not check.passed]
        faults = [Fault(f"{check.code}: {check.detail}", check.case_ids) for check in failed]
        outcomes[name] = Check.of("gate_passed", faults, f"meets {verdict.policy.name}")
        metadata = {"passed": verdict.passed, "policy": verdict.policy.name}
        context.add_asset_metadata(metadata, partition_key=name)
    yield dg.MaterializeResult()
    yield from check_events("gate_verdict", "gate_passed", outcomes)
