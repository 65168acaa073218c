"""The integrity checks on one batch's stored data. No model is called."""

from collections.abc import Iterator

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.exchange.gate_report import stored_report
from sqbench_pipeline.gate.check import Check
from sqbench_pipeline.gate.integrity import integrity_checks
from sqbench_pipeline.store.batches import batch_named
from sqbench_pipeline.store.evaluations import evaluations_in
from sqbench_pipeline.store.store import Store


def batch_checks(store: Store, batch: str | None) -> Iterator[tuple[str, str, list[Check]]]:
    """Each evaluation's name, its title for people, and its checks. Default: the latest batch."""
    name = batch_named(store, batch).batch
    if not (evaluations := evaluations_in(store, name)):
        raise InputError(f"batch {name!r} has no evaluation to check")
    for evaluation in evaluations:
        title = evaluation.evaluation + (" (baseline)" if evaluation.kind == "baseline" else "")
        checks = integrity_checks(stored_report(store, evaluation.evaluation))
        yield evaluation.evaluation, title, list(checks.values())
