"""sqbench report"""

from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from sqbench_pipeline.cli.options import BatchArgument
from sqbench_pipeline.cli.terminal import put, say
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.wording import some

if TYPE_CHECKING:
    from sqbench_pipeline.store.store import Store


def command(
    batch: BatchArgument = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="DIR", help="Default: .sqbench/reports/BATCH."),
    ] = None,
    lang: Annotated[
        Literal["en", "zh"] | None, typer.Option(help="Default: the tasks' language.")
    ] = None,
    public: Annotated[
        bool, typer.Option("--public", help="Leave out all task text, answers and transcripts.")
    ] = False,
) -> None:
    """Write the HTML report, which opens from disk, and a one-file summary.html to send on."""
    from sqbench_pipeline.report.building import write_report
    from sqbench_pipeline.report.folder import other_files, usual_folder
    from sqbench_pipeline.store.batches import batch_named
    from sqbench_pipeline.store.store import Store

    if public and output is None:
        raise InputError("--public needs a folder of its own; add --output DIR")
    store = Store.at(Path.cwd())
    name = batch_named(store, batch).batch
    folder = output or usual_folder(store, name)
    put(str(write_report(store, name, folder, lang=lang, public=public)))
    say(f"One page to send on: {folder / 'summary.html'}")
    if not public:
        say("The folder holds the tasks and their answers. To publish, use --public.")
    elif others := other_files(folder):
        say(f"note: these are not part of the report, and were left as they are: {some(others)}")


def put_report(store: "Store", batch: str, just_gated: Collection[str] = ()) -> None:
    """Refresh the batch's report and print its path. The results stand whatever happens here."""
    import shlex

    again = f"sqbench report {shlex.quote(batch)}"
    try:
        from sqbench_pipeline.report.building import refresh_report

        index, whole = refresh_report(store, batch, just_gated)
    except Exception as error:
        say(f"note: the report was not updated ({error}). Try: {again}")
        return
    put(f"Report: {index.relative_to(Path.cwd()) if index.is_relative_to(Path.cwd()) else index}")
    if not whole:
        say(f"note: to save time, it leaves out some transcripts. For all of them: {again}")
