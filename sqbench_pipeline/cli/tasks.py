"""`sqbench tasks`: work on task sets."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

command = typer.Typer(help="Work on task sets.", no_args_is_help=True, rich_markup_mode=None)


class Format(StrEnum):
    table = "table"
    json = "json"


@command.command("list")
def list_tasks(
    task_set: Annotated[
        str, typer.Argument(metavar="SET", help="A shipped name, folder or table.")
    ],
    form: Annotated[Format, typer.Option("--format")] = Format.table,
) -> None:
    """Check a task set and list its tasks."""
    import json

    from sqbench_pipeline.cli.terminal import put_table, say
    from sqbench_pipeline.tasks.loading import load_task_set

    loaded = load_task_set(task_set, Path())
    for note in loaded.notes:
        say(f"note: {note}")
    if form is Format.json:
        listed = [
            {
                **{n: getattr(task, n) for n in ("id", "layer", "industry", "category", "family")},
                "prompt": task.turns[0].prompt,
                "inputs": list(task.files),
                "criteria": [criterion.type for criterion in task.criteria],
                "input_sha256": task.input_sha256,
                "grading_sha256": task.grading_sha256,
            }
            for task in loaded.tasks
        ]
        print(json.dumps(listed, indent=2))
        return
    rows = (
        (
            task.id,
            task.segment,
            task.category or "",
            ", ".join(dict.fromkeys(criterion.type for criterion in task.criteria)),
            prompt if len(prompt := task.turns[0].prompt) <= 40 else f"{prompt[:39]}…",
        )
        for task in loaded.tasks
    )
    put_table(("id", "segment", "category", "criteria", "prompt"), rows, left=5)
    say(f"{loaded.name}, version {loaded.version}: {len(loaded.tasks):,} tasks")
