"""`sqbench policy new`: freeze a gate policy for a task set."""

import os
import re
from decimal import Decimal
from itertools import count
from pathlib import Path
from typing import Annotated

import typer

from sqbench_pipeline.cli.options import SeedOption, TaskSetArgument
from sqbench_pipeline.cli.references import report_of
from sqbench_pipeline.cli.terminal import put, say
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.wording import printable

command = typer.Typer(no_args_is_help=True, help="Work on gate policies.")


@command.command()
def new(
    task_set: TaskSetArgument,
    measured: Annotated[
        str | None,
        typer.Option("--from", metavar="REF", help="Propose floors and limits from this report."),
    ] = None,
    headroom: Annotated[
        int, typer.Option(min=0, max=1000, help="Percent added to measured time, tokens and cost.")
    ] = 20,
    output: Annotated[
        Path | None, typer.Option(help="Default: policies/SET-release-vN.yaml, with the next N.")
    ] = None,
    seed: SeedOption = None,
) -> None:
    """Freeze a set's tasks as a new policy. An existing policy is never changed."""
    from sqbench_pipeline.files.saving import save_texts
    from sqbench_pipeline.gate.drafting import measured_fields, policy_text, release_fields
    from sqbench_pipeline.tasks.loading import load_task_set

    loaded = load_task_set(task_set, Path.cwd(), seed=seed)
    path = output or _next_version(loaded.name)
    if os.path.lexists(path):
        raise InputError("exists already; a changed policy needs a new version's name", file=path)
    turn_counts = {task.id: len(task.turns) for task in loaded.tasks}
    fields = release_fields(path.stem, loaded.name, loaded.manifest_sha256, turn_counts)
    comment = "Every task must pass, with complete metering and tool evidence."
    if measured is not None:
        report = report_of(measured)
        fields |= measured_fields(report, loaded.manifest_sha256, Decimal(headroom) / 100)
        comment = (
            f"Proposed from one evaluation, {printable(measured)} ({report.own.kind}). Review it.\n"
            f"Rates are as measured. Limits on time, tokens and cost are {headroom}% above."
        )
        if not fields["require_complete_billing"]:
            comment += "\nIts metering is incomplete, so none is required and cost has no limit."
    save_texts({path: policy_text(fields, comment, as_json=path.suffix.lower() == ".json")})
    say(comment)
    put(str(path))


def _next_version(task_set: str) -> Path:
    from sqbench_pipeline.policies import FOLDER

    stem = re.sub(r"[^\w.-]+", "-", task_set)
    names = (f"{stem}-release-v{version}.yaml" for version in count(1))
    folders = (Path("policies"), FOLDER / "gate")
    return folders[0] / next(n for n in names if not any((f / n).exists() for f in folders))
