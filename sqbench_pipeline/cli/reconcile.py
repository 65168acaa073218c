"""sqbench reconcile"""

from pathlib import Path
from typing import Annotated

import typer

from sqbench_pipeline.errors import InputError


def command(
    file: Annotated[Path, typer.Argument(help="A table of requests, with usage or charges.")],
    template: Annotated[
        bool, typer.Option("--template", help="Write FILE: the unknown requests, to fill in.")
    ] = False,
) -> None:
    """Append the usage or charges that the provider confirmed. Nothing recorded is changed."""
    from sqbench_pipeline.cli.report import put_report
    from sqbench_pipeline.cli.terminal import put, say
    from sqbench_pipeline.files.saving import save_texts
    from sqbench_pipeline.runs.reconciling import reconcile, unknown_requests_csv
    from sqbench_pipeline.store.store import Store
    from sqbench_pipeline.wording import counted

    store = Store.at(Path.cwd())
    if template:
        if file.exists():
            raise InputError("already exists; choose another name", file=file)
        sheet, unknown = unknown_requests_csv(store)
        save_texts({file: sheet})
        put(f"{file} lists {counted(unknown, 'request')} with unknown usage.")
        return
    settled = reconcile(store, file)
    for note in settled.notes:
        say(f"note: {note}")
    _, unknown = unknown_requests_csv(store)
    put(f"Settled {counted(settled.requests, 'request')}. {unknown:,} still have unknown usage.")
    for batch in settled.batches:
        put_report(store, batch)
