"""sqbench import"""

import math
from decimal import Decimal
from pathlib import Path
from typing import Annotated

import typer

from sqbench_pipeline.cli.options import BatchOption
from sqbench_pipeline.cli.terminal import put, say
from sqbench_pipeline.errors import InputError


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE")],
    name: Annotated[
        str | None, typer.Option("--as", metavar="NAME", help="Default: the file's own model.")
    ] = None,
    batch: BatchOption = None,
    scorer: Annotated[
        str | None, typer.Option(help="The recorded score that counts. Default: the main one.")
    ] = None,
    pass_at: Annotated[
        float | None, typer.Option(help="The lowest score that passes, on the file's own scale.")
    ] = None,
) -> None:
    """Import an Inspect log, promptfoo's results, or transcripts in OpenAI's message format."""
    from sqbench_pipeline.cli.board import put_board
    from sqbench_pipeline.cli.progress import Progress
    from sqbench_pipeline.cli.report import put_report
    from sqbench_pipeline.importing.reading import holds_attempt_records
    from sqbench_pipeline.importing.recording import import_file
    from sqbench_pipeline.importing.remarks import remarks_on
    from sqbench_pipeline.importing.task_sets import Scale
    from sqbench_pipeline.project import Project
    from sqbench_pipeline.store.store import Store

    if pass_at is not None and not math.isfinite(pass_at):
        raise InputError("--pass-at needs a finite number")
    if holds_attempt_records(file):
        from sqbench_pipeline.cli.attempts import analyze

        say("These are attempt records. They hold no answers, so they are checked, not stored.")
        return analyze([file])
    project = Project(Path.cwd())
    store = Store.at(project.root)
    scale = Scale(scorer, None if pass_at is None else Decimal(repr(pass_at)))
    imported = import_file(store, project, file, name, batch, scale)
    for note in imported.notes:
        say(f"note: {note}")

    from sqbench_pipeline.launcher.graph import Graph

    complete = True
    for each, evaluations in imported.batches.items():
        config = {"task_manifest": {"batch": each}}
        Graph(store, project, Progress(), config).score(each, evaluations)
        for evaluation in evaluations:
            say(f"imported {evaluation} from {imported.harness}")
            for remark in remarks_on(store, evaluation, imported.criterion):
                say(f"note: {remark}")
        if len(imported.batches) > 1:
            put(f"\n{each}")
        board = put_board(store, each)
        put_report(store, each)
        complete &= all(row.complete for row in board if row.evaluation in evaluations)
    raise typer.Exit(0 if complete else 1)
