"""What the assets tell Dagster about each partition. Numbers are numbers, so that they plot."""

from collections.abc import Mapping, Sequence
from typing import Any

import dagster as dg

from sqbench_pipeline.assets.origins import NO_DATA
from sqbench_pipeline.gate import markdown
from sqbench_pipeline.hashing import sha256_of
from sqbench_pipeline.leaderboard.standing import Standing
from sqbench_pipeline.leaderboard.table import cells, label, notes
from sqbench_pipeline.leaderboard.tally import tallies
from sqbench_pipeline.names import model_and_batch
from sqbench_pipeline.store.batches import find_batch
from sqbench_pipeline.store.store import Store

_HEADLINE = {
    *("rank", "unranked_because", "planned", "executed", "passed", "pass_rate"),
    *("weighted_pass_at_1", "reliability", "hallucination_rate"),
}


def describe_segments(
    context: dg.AssetExecutionContext,
    store: Store,
    partitions: Mapping[str, Mapping[str, str]],
    *counts: str,
    under: Sequence[str] = (),
) -> None:
    """The data version is made of these counts and of the batch's conditions named in `under`."""
    contents = {}
    for name, tally in tallies(store, tuple(partitions)).items():
        batch = find_batch(store, model_and_batch(name)[1]) if under else None
        conditions = [getattr(batch, field) for field in under] if batch else []
        for segment, key in partitions[name].items():
            found = {what: tally.count(what, segment) for what in counts}
            context.add_asset_metadata(
                found if tally.segments else {"no_data": NO_DATA}, partition_key=key
            )
            contents[str(key)] = [found, conditions]
    version = dg.DataVersion(sha256_of(contents)[:16])
    context.op_execution_context.set_data_version(context.asset_key, version)


def board_page(board: Sequence[Standing]) -> dg.MarkdownMetadataValue:
    remarks = "".join(f"\n- Note: {markdown.escaped(line)}" for line in notes(board))
    return dg.MetadataValue.md(markdown.table(*cells(board)) + remarks)


def figures(row: Standing) -> dict[str, Any]:
    """A total with an unknown part takes another name, so that no plot shows it as the whole."""

    def total(name: str, complete: bool) -> str:
        return name if complete else f"{name}_known_part"

    found = {"model": label(row), **row.model_dump(include=_HEADLINE)}
    found |= {f"pass_at_1_{layer}": rate for layer, rate in row.pass_at_1.items()}
    found[total("total_tokens", row.tokens_complete)] = row.total_tokens
    for name, amounts, complete in (
        ("estimated_cost", row.estimated_costs, row.costs_complete),
        ("judge_cost", row.judge_costs, row.judge_costs_complete),
    ):
        found |= {total(f"{name}_{code}", complete): float(n) for code, n in amounts.items()}
    return {name: value for name, value in found.items() if value is not None}
