"""sqbench check"""

from pathlib import Path
from typing import Annotated

import typer

from sqbench_pipeline.cli.options import BatchArgument
from sqbench_pipeline.errors import InputError


def command(
    batch: BatchArgument = None,
    junit: Annotated[Path | None, typer.Option(help="Also write JUnit XML here.")] = None,
) -> None:
    """Run the integrity checks on stored data. No model is called."""
    from sqbench_pipeline.cli.terminal import put
    from sqbench_pipeline.exchange.gate_report import stored_report
    from sqbench_pipeline.gate.integrity import integrity_checks
    from sqbench_pipeline.gate.output import junit_xml
    from sqbench_pipeline.gate.saving import save_texts
    from sqbench_pipeline.store.batches import batch_named
    from sqbench_pipeline.store.evaluations import evaluations_in
    from sqbench_pipeline.store.store import Store

    store = Store.at(Path.cwd())
    name = batch_named(store, batch).batch
    suites = {}
    for evaluation in evaluations_in(store, name):
        title = evaluation.evaluation + (" (baseline)" if evaluation.kind == "baseline" else "")
        suites[title] = list(integrity_checks(stored_report(store, evaluation.evaluation)).values())
        put(title)
        for check in suites[title]:
            put(
                f"  pass  {check.code}" if check.passed else f"  FAIL  {check.code}: {check.detail}"
            )
    if not suites:
        raise InputError(f"batch {name!r} has no evaluation to check")
    if junit:
        save_texts({junit: junit_xml(suites)})
    raise typer.Exit(0 if all(check.passed for suite in suites.values() for check in suite) else 1)
