"""`sqbench attempts`: plan, check and analyze attempt records. Nothing here sends a request."""

import json
import os
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from sqbench_pipeline.cli.options import SeedOption, TaskSetArgument
from sqbench_pipeline.cli.terminal import put, put_line, put_table, say
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.wording import counted

command = typer.Typer(no_args_is_help=True, help="Plan, check and analyze attempt records.")

Files = Annotated[list[Path], typer.Argument(metavar="FILE...", help="JSON, CSV or xlsx records.")]
Configs = Annotated[Path | None, typer.Option(help="The configs, which a table does not hold.")]


@command.command()
def plan(
    task_set: TaskSetArgument,
    models: Annotated[list[str], typer.Option("--model", "-m", help="Repeat for each model.")],
    rounds: Annotated[int, typer.Option(min=1)] = 1,
    output: Annotated[Path, typer.Option(help="The folder for the templates.")] = Path("attempts"),
    seed: SeedOption = None,
) -> None:
    """Write a blank row for each case, model and round, and a template for the configs."""
    from sqbench_pipeline.exchange.attempts.plan import dataset_id, plan_files
    from sqbench_pipeline.files.saving import save_texts
    from sqbench_pipeline.tasks.loading import load_task_set

    loaded = load_task_set(task_set, Path.cwd(), seed=seed)
    dataset = dataset_id(loaded.name, loaded.manifest_sha256)
    files = plan_files(dataset, [task.id for task in loaded.tasks], models, rounds)
    texts = {output / name: text for name, text in files.items()}
    for path in filter(os.path.lexists, texts):
        raise InputError("exists already and may be filled in; choose another --output", file=path)
    save_texts(texts)
    say(f"planned {len(loaded.tasks) * len(models) * rounds:,} rows; none is a request or a result")
    for path in texts:
        put(str(path))


@command.command("import")
def import_(
    files: Files,
    configs: Configs = None,
    output: Annotated[Path | None, typer.Option(help="Default: standard output.")] = None,
) -> None:
    """Check records in full and write them as standard JSON, without the placeholders."""
    from sqbench_pipeline.exchange.attempts.reading import read_attempts
    from sqbench_pipeline.exchange.outputs import put_text
    from sqbench_pipeline.files.saving import save_texts

    attempts, notes = read_attempts(files, configs)
    if output is None:
        put_text([attempts.as_json()], None)
    else:
        save_texts({output: attempts.as_json()}, [*files, *filter(None, [configs])])
    say("; ".join([counted(len(attempts.records), "request"), *notes]))


@command.command()
def analyze(
    files: Files,
    configs: Configs = None,
    form: Annotated[Literal["table", "json"], typer.Option("--format")] = "table",
) -> None:
    """Give attempts, statuses, latency and billed cost for each configuration."""
    from sqbench_pipeline.exchange.attempts import analysis
    from sqbench_pipeline.exchange.attempts.reading import read_attempts

    attempts, notes = read_attempts(files, configs)
    say("; ".join([counted(len(attempts.records), "request"), *notes]))
    result = analysis.analyze(attempts)
    if form == "json":
        put(json.dumps(result, indent=2))
        return
    if rows := [_cells(summary) for summary in result["configs"]]:
        put_table(list(rows[0]), [list(row.values()) for row in rows], left=2)
        put()
    for pair in result["comparisons"]:
        verdict = (
            f"not comparable: {'; '.join(pair['reasons'])}" if pair["reasons"] else "comparable"
        )
        put_line(f"On {pair['datasetId']}, {' and '.join(pair['configIds'])} are {verdict}")
    for note in result["notes"]:
        put_line(note)


def _cells(summary: dict[str, Any]) -> dict[str, str]:
    partial = summary["billedUsd"] is not None and not summary["billedComplete"]
    times = {f"{rank} ms": summary[f"{rank}ElapsedMs"] for rank in ("p50", "p95")}
    cells = {
        "dataset": summary["datasetId"],
        "config": summary["configId"],
        "attempts": summary["attempts"],
        **summary["statuses"],
        "passed attempts": summary["passedAttempts"],
        "passed tasks": f"{summary['passedTasks']}/{summary['tasks']}",
        **{name: None if ms is None else round(ms) for name, ms in times.items()},
        "billed USD": f"at least {summary['billedUsd']}" if partial else summary["billedUsd"],
        "per attempt": summary["billedUsdPerAttempt"],
        "per passed task": summary["billedUsdPerPassedTask"],
    }
    return {name: "unknown" if value is None else str(value) for name, value in cells.items()}
