"""The asset checks on each evaluation. Their rules are the gate's own."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import dagster as dg
from dagster._core.definitions.asset_checks.asset_check_evaluation import AssetCheckEvaluation
from dagster._core.definitions.asset_checks.asset_check_evaluation import (
    AssetCheckEvaluationTargetMaterializationData as Target,
)

from sqbench_pipeline.assets.origins import NO_DATA, Context, with_data
from sqbench_pipeline.assets.partitions import by_model, keys_of
from sqbench_pipeline.exchange.gate_report import stored_report
from sqbench_pipeline.gate.check import Check
from sqbench_pipeline.gate.integrity import integrity_checks
from sqbench_pipeline.gate.markdown import escaped
from sqbench_pipeline.store.store import Store

MAX_NAMED_TASKS = 1000
_CLAIMS = {
    "fixed_denominator": "Every planned task has one trial and a score. If not, there is no rank.",
    "metering_complete": "Every request's usage and cost is known. This never changes a score.",
    "turns_complete": "Every turn of a multi-turn task is accounted for.",
    "results_consistent": "Every pass is a real one, and each task's totals are its turns' sums.",
    "tool_evidence_recorded": "Every trial records which tools were requested.",
    "source_stable": "The code under test did not change during the run.",
}

CheckEvent = dg.AssetCheckResult | AssetCheckEvaluation


def check_spec(asset: str, name: str, claim: str) -> dg.AssetCheckSpec:
    """Not blocking: a failed evaluation still gets its verdict, and the others their ranks."""
    return dg.AssetCheckSpec(name, asset=asset, description=claim, partitions_def=by_model)


def check_events(
    context: Context, asset: str, outcomes: Mapping[str, Mapping[str, Check]]
) -> Iterator[CheckEvent]:
    """`outcomes` holds each evaluation's checks by name.

    Over a range a result has no partition, so each partition's is also reported alone. A backfill
    gives a range even to a run of one key.
    """
    for name in next(iter(outcomes.values())):
        failed = {e: checks[name] for e, checks in outcomes.items() if not checks[name].passed}
        if len(outcomes) == 1:
            (only,) = (checks[name] for checks in outcomes.values())
            metadata, description = _offenders(only), only.detail
        else:
            metadata = {"tasks": {e: _offenders(check)["tasks"] for e, check in failed.items()}}
            description = "; ".join(f"{e}: {check.detail}" for e, check in failed.items())
        yield dg.AssetCheckResult(
            passed=not failed,
            asset_key=asset,
            check_name=name,
            metadata=metadata,
            description=escaped(description),  # the UI reads a description as Markdown
        )
    if not context.has_partition_key:
        yield from by_partition(context, asset, {e: c.values() for e, c in outcomes.items()})


def by_partition(
    context: Context, asset: str, outcomes: Mapping[str, Iterable[Check]]
) -> Iterator[AssetCheckEvaluation]:
    """The UI shows a result only if it points at its partition's latest materialization."""
    targets = _latest(context, asset, list(outcomes))
    for evaluation, checks in outcomes.items():
        # One query finds them all if they were materialized together, as they mostly are.
        target = targets.get(evaluation) or _latest(context, asset, [evaluation]).get(evaluation)
        for check in checks:
            yield AssetCheckEvaluation(
                dg.AssetKey(asset),
                check.code,
                check.passed,
                _offenders(check),
                target_materialization_data=target,
                description=escaped(check.detail),
                partition=evaluation,
            )


def _latest(context: Context, asset: str, keys: list[str]) -> dict[str | None, Target]:
    wanted = dg.AssetRecordsFilter(dg.AssetKey(asset), asset_partitions=keys)
    records = context.instance.fetch_materializations(wanted, limit=len(keys)).records
    return {
        r.partition_key: Target(storage_id=r.storage_id, run_id=r.run_id, timestamp=r.timestamp)
        for r in reversed(records)
    }


def no_data(code: str) -> Check:
    return Check(code, False, NO_DATA)


def _offenders(check: Check) -> dict[str, Any]:
    return {"offending": len(check.case_ids), "tasks": list(check.case_ids[:MAX_NAMED_TASKS])}


@dg.multi_asset_check(
    name="sqbench_integrity",
    specs=[check_spec("leaderboard", name, claim) for name, claim in _CLAIMS.items()],
    op_tags={"dagster/priority": "1"},  # before the gate, whose failure may end the run
)
def integrity(
    context: dg.AssetCheckExecutionContext, sqbench_store: dg.ResourceParam[Store]
) -> Iterator[CheckEvent]:
    names = keys_of(step := context.op_execution_context)
    known = with_data(step, sqbench_store, names)
    checks = {name: integrity_checks(stored_report(sqbench_store, name)) for name in known}
    absent = {claim: no_data(claim) for claim in _CLAIMS}
    yield from check_events(step, "leaderboard", {name: checks.get(name, absent) for name in names})
