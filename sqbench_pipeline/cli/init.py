"""`sqbench init`: write a starter project."""

import shlex
from pathlib import Path
from typing import Annotated

import typer


def command(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]")] = Path(),
    table: Annotated[
        Path | None,
        typer.Option("--from", help="Your cases, to copy with a criterion proposed for each row."),
    ] = None,
    preset: Annotated[
        list[str] | None,
        typer.Option(help="A provider to set up, such as qwen or ollama. Default: deepseek."),
    ] = None,
    base_url: Annotated[
        str | None, typer.Option(help="Your own endpoint, which speaks OpenAI's chat protocol.")
    ] = None,
    model: Annotated[str | None, typer.Option(help="The model's ID at that endpoint.")] = None,
    api_key_env: Annotated[
        str | None, typer.Option(help="The variable that holds its key, if it needs one.")
    ] = None,
) -> None:
    """Write a starter project. Nothing is overwritten."""
    from sqbench_pipeline.cli.terminal import put
    from sqbench_pipeline.starter import contents
    from sqbench_pipeline.starter.writing import write_new

    endpoint = {"base_url": base_url, "model": model, "api_key_env": api_key_env}
    chosen = contents.chosen_models(preset or [], endpoint)
    tasks, cases, proposed = "tasks.csv", contents.TASKS.encode(), None
    if table:
        from sqbench_pipeline.starter.proposals import with_proposals

        tasks = f"{Path(table.name.removesuffix('.gz')).stem}-tasks.xlsx"
        cases, proposed = with_proposals(table)
    files = {
        "sqbench.yaml": contents.settings_text(chosen, tasks).encode(),
        ".env.example": contents.env_text(chosen).encode(),
        tasks: cases,
    }
    done = write_new(folder, files)
    for name, action in done.items():
        put(f"{action} {folder / name}")
    if proposed is not None and done[tasks] == "kept":
        put(f"\nTo propose criteria again, move {tasks} away first.")
    elif proposed:
        counts = ", ".join(f"{count} {kind}" for kind, count in proposed.most_common())
        put(f"\nProposed criteria: {counts}. Review the criterion column of {tasks}.")
    put("\nNext:")
    if folder != Path():
        put(f"  cd {shlex.quote(str(folder))}")
    models = "-m MODEL"
    if done["sqbench.yaml"] == "wrote":
        models = " ".join(f"-m {name}" for name in chosen)
        if keys := ", ".join(contents.key_names(chosen)):
            copy = "" if (folder / ".env").exists() else "cp .env.example .env  "
            put(f"  {copy}# set {keys} in .env")
    if proposed and proposed["judge"]:
        put("  # set `judge:` in sqbench.yaml, since some of the answers are sentences")
    put(f"  sqbench run {shlex.quote(tasks)} {models}")
