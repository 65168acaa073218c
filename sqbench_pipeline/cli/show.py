"""sqbench show"""

from pathlib import Path
from typing import Annotated

import typer

from sqbench_pipeline.cli.options import EvaluationArgument


def command(
    evaluation: EvaluationArgument,
    task: Annotated[str, typer.Argument(metavar="TASK")],
    files: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Save the delivered files in this new folder."),
    ] = None,
) -> None:
    """Show one trial: its transcript, criteria, findings and requests."""
    from sqbench_pipeline.cli.terminal import put
    from sqbench_pipeline.cli.trial_text import trial_text
    from sqbench_pipeline.exchange.trial_record import read_trial, save_delivered
    from sqbench_pipeline.store.store import Store

    trial = read_trial(Store.at(Path.cwd()), evaluation, task)
    if files:
        save_delivered(trial, files)
    for line in trial_text(trial):
        put(line)
