"""sqbench doctor"""

from pathlib import Path
from typing import Annotated

import typer

from sqbench_pipeline.errors import InputError


def command(
    model: Annotated[
        list[str] | None, typer.Option("--model", "-m", help="Default: every model.")
    ] = None,
    offline: Annotated[bool, typer.Option("--offline", help="Send nothing.")] = False,
) -> None:
    """Check the configuration, keys, endpoints and sandbox. Sends one tiny request a model."""
    from sqbench_pipeline.cli.terminal import put_table
    from sqbench_pipeline.operations.diagnosis import diagnose
    from sqbench_pipeline.project import FILE_NAME, Project

    project = Project(Path.cwd())
    if not (project.root / FILE_NAME).exists():
        raise InputError(f"not found in {project.root}; run `sqbench init`", file=FILE_NAME)
    lines = diagnose(project, model or list(project.settings.models), send=not offline)
    put_table(("", "subject", "detail"), lines, left=3)
    raise typer.Exit(1 if any(level == "FAIL" for level, _, _ in lines) else 0)
