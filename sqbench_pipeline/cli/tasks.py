"""`sqbench tasks`: work on task sets."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from sqbench_pipeline.cli.options import SeedOption, TaskSetArgument
from sqbench_pipeline.cli.terminal import put, put_table, say

if TYPE_CHECKING:
    from sqbench_pipeline.tasks.task_set import TaskSet

command = typer.Typer(help="Work on task sets.", no_args_is_help=True, rich_markup_mode=None)

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")]
Groups = Annotated[list[str] | None, typer.Option("--group", help="Only this folder of families.")]
Families = Annotated[list[str] | None, typer.Option("--family", help="Only this family.")]
Tasks = Annotated[list[str] | None, typer.Option("--task", help="Only this task.")]


def _load(name: str, seed: int | None, *only: list[str] | None) -> "TaskSet":
    from sqbench_pipeline.tasks.generated import Selection
    from sqbench_pipeline.tasks.loading import load_task_set

    loaded = load_task_set(name, Path(), seed=seed, only=Selection(*(n or () for n in only)))
    for note in loaded.notes:
        say(f"note: {note}")
    return loaded


@command.command("list")
def list_tasks(
    task_set: TaskSetArgument,
    form: Annotated[Literal["table", "json"], typer.Option("--format")] = "table",
    seed: SeedOption = None,
    groups: Groups = None,
    families: Families = None,
    tasks: Tasks = None,
) -> None:
    """Check a task set and list its tasks."""

    loaded = _load(task_set, seed, groups, families, tasks)
    if form == "json":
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
        put(json.dumps(listed, indent=2))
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


@command.command()
def verify(
    task_set: TaskSetArgument,
    seeds: Annotated[list[int] | None, typer.Option("--seed", help="Can be repeated.")] = None,
    groups: Groups = None,
    families: Families = None,
    tasks: Tasks = None,
    risks: Annotated[bool, typer.Option("--risks", help="List what each can trigger.")] = False,
) -> None:
    """Check that right work passes, wrong work fails and no answer leaks."""
    from sqbench_pipeline.verification.verifying import verify_tasks

    failed = False
    chosen: list[int | None] = [*seeds] if seeds else [None]
    for seed in chosen:
        loaded = _load(task_set, seed, groups, families, tasks)
        sound = 0
        for result in verify_tasks(loaded.tasks, risks=risks):
            for problem in result.problems:
                put(f"FAIL {result.task_id}: {problem}")
            if not result.checked:
                put(f"skip {result.task_id}: it has no automatic criterion")
            elif risks:
                put(f"risks {result.task_id}: {', '.join(result.dimensions) or 'none'}")
            failed |= bool(result.problems)
            sound += result.checked and not result.problems
        name = loaded.name if loaded.seed is None else f"{loaded.name}, seed {loaded.seed}"
        put(f"{name}: {sound:,} of {len(loaded.tasks):,} tasks verified")
    raise typer.Exit(int(failed))


@command.command()
def export(
    task_set: TaskSetArgument,
    folder: Folder,
    seed: SeedOption = None,
    blind: Annotated[bool, typer.Option("--blind", help="Only what a model would see.")] = False,
    groups: Groups = None,
    families: Families = None,
    tasks: Tasks = None,
) -> None:
    """Write a task set as one folder for each task."""
    from sqbench_pipeline.sandbox.tools import SPECS
    from sqbench_pipeline.tasks.exporting import export_blind, export_set

    loaded = _load(task_set, seed, groups, families, tasks)
    if blind:
        export_blind(loaded, folder, SPECS)
    else:
        export_set(loaded, folder)
    say(f"Wrote {len(loaded.tasks):,} tasks to {folder}")


@command.command()
def new(folder: Folder) -> None:
    """Start a task folder from a small example."""
    from sqbench_pipeline.tasks.scaffolding import scaffold_task

    scaffold_task(folder)
    say(f"Edit {folder / 'task.yaml'}, then check it: sqbench tasks verify {folder}")
