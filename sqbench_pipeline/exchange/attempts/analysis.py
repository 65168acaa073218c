"""What each configuration's requests add up to, and which configurations can be compared."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from decimal import Context, Decimal
from functools import reduce
from itertools import combinations
from typing import Any

from sqbench_pipeline.exchange.attempts.records import STATUSES, Attempts, Config, Record
from sqbench_pipeline.gate.rows import EXACT
from sqbench_pipeline.gate.totals import nearest_rank
from sqbench_pipeline.money import plain
from sqbench_pipeline.wording import some

SMALL_SET = 100

# Other tools name these fields in their own ways, so they are recognised by what they speak of.
_BUDGET = re.compile(r"budget|token|timeout|reasoning|thinking|effort|cache|temperature", re.I)
_SHARE = Context(prec=12)


def analyze(attempts: Attempts) -> dict[str, Any]:
    """`attempts` holds no placeholders."""
    groups = defaultdict[tuple[str, str], list[Record]](list)
    for record in attempts.records:
        groups[record.dataset_id, record.config_id].append(record)
    datasets = defaultdict[str, dict[str, set[str]]](dict)
    for (dataset, config), records in groups.items():
        datasets[dataset][config] = {record.sample_id for record in records}
    configs = {config.config_id: config for config in attempts.configs}
    comparisons = []
    for dataset, samples in datasets.items():
        for one, other in combinations(samples, 2):
            reasons = _obstacles(configs[one], configs[other], samples[one] ^ samples[other])
            pair = {"datasetId": dataset, "configIds": [one, other]}
            comparisons.append(pair | {"comparable": not reasons, "reasons": reasons})
    return {
        "schemaVersion": 1,
        "kind": "benchmark-attempts-analysis",
        "configs": [_summary(records) for records in groups.values()],
        "comparisons": comparisons,
        "notes": _notes(datasets),
    }


def _summary(records: Sequence[Record]) -> dict[str, Any]:
    statuses = Counter(record.status for record in records)
    times = sorted(record.elapsed_ms for record in records if record.elapsed_ms is not None)
    bills = [record.billed_usd for record in records if record.billed_usd is not None]
    billed, complete = reduce(EXACT.add, bills, Decimal(0)), len(bills) == len(records)
    passed = len({record.sample_id for record in records if record.passed})

    def share(count: int) -> str | None:
        return plain(_SHARE.divide(billed, count)) if complete and count else None

    return {
        "datasetId": records[0].dataset_id,
        "configId": records[0].config_id,
        "attempts": len(records),
        "statuses": {status: statuses[status] for status in STATUSES},
        "passedAttempts": sum(record.passed is True for record in records),
        "tasks": len({record.sample_id for record in records}),
        "passedTasks": passed,
        "timedAttempts": len(times),
        "p50ElapsedMs": nearest_rank(times, 50),
        "p95ElapsedMs": nearest_rank(times, 95),
        "billedAttempts": len(bills),
        "billedUsd": plain(billed) if bills else None,
        "billedComplete": complete,
        "billedUsdPerAttempt": share(len(records)),
        "billedUsdPerPassedTask": share(passed),
    }


def _obstacles(one: Config, other: Config, unshared: set[str]) -> list[str]:
    reasons = [f"only one ran {some(sorted(unshared))}"] if unshared else []
    for config in (one, other):
        if not config.budget_mapping_verified:
            reasons.append(f"{config.config_id} does not have budgetMappingVerified")
        elif config.protocol is None:
            reasons.append(f"{config.config_id} names no protocol")
    # Two protocols spell their parameters differently; the verified budget fields speak for them.
    if one.protocol == other.protocol and one.parameters != other.parameters:
        reasons.append("their parameters differ")
    ours, theirs = (
        config.model_dump(by_alias=True, exclude={"budget_mapping_verified"})
        for config in (one, other)
    )
    fields = sorted(filter(_BUDGET.search, ours.keys() | theirs.keys()))
    return reasons + [f"their {key} differs" for key in fields if ours.get(key) != theirs.get(key)]


def _notes(datasets: dict[str, dict[str, set[str]]]) -> list[str]:
    notes = ["Configurations are compared only within one dataset, and are never ranked."]
    for dataset, samples in datasets.items():
        if (size := len(set().union(*samples.values()))) < SMALL_SET:
            notes.append(
                f"{dataset} has {size} tasks: too few to say which model is better overall."
            )
    return notes
