"""sqbench check"""

from pathlib import Path
from typing import Annotated

import typer

from sqbench_pipeline.cli.options import BatchArgument


def command(
    batch: BatchArgument = None,
    junit: Annotated[Path | None, typer.Option(help="Also write JUnit XML here.")] = None,
) -> None:
    """Run the integrity checks on stored data. No model is called."""
    from sqbench_pipeline.cli.terminal import put
    from sqbench_pipeline.files.saving import save_texts
    from sqbench_pipeline.gate.output import junit_xml
    from sqbench_pipeline.operations.checking import batch_checks
    from sqbench_pipeline.store.store import Store

    suites = {title: checks for _, title, checks in batch_checks(Store.at(Path.cwd()), batch)}
    for title, checks in suites.items():
        put(title)
        for check in checks:
            failure = f"  FAIL  {check.code}: {check.detail}"
            put(f"  pass  {check.code}" if check.passed else failure)
    if junit:
        save_texts({junit: junit_xml(suites)})
    raise typer.Exit(0 if all(check.passed for suite in suites.values() for check in suite) else 1)
