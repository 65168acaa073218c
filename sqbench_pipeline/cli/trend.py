"""sqbench trend"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from sqbench_pipeline.cli.terminal import put, put_table
from sqbench_pipeline.wording import some

if TYPE_CHECKING:
    from sqbench_pipeline.statistics.trend import Trend

MOST_LISTED = 50


def command(
    model: Annotated[str, typer.Argument(metavar="MODEL")],
    task_set: Annotated[
        str | None, typer.Option("--set", help="Default: that of the model's newest batch.")
    ] = None,
    form: Annotated[Literal["table", "json"], typer.Option("--format")] = "table",
) -> None:
    """Follow a model across the batches of one task set: scores, pass^k and unstable tasks."""
    from sqbench_pipeline.exchange.json_text import json_text
    from sqbench_pipeline.exchange.outputs import put_text
    from sqbench_pipeline.statistics.trend import trend_of_model
    from sqbench_pipeline.store.store import Store

    trend = trend_of_model(Store.at(Path.cwd()), model, task_set)
    if form == "json":
        put_text([json_text(trend_json(trend), indent=2), "\n"], None)
    else:
        put_trend(trend)


def trend_json(trend: "Trend") -> dict[str, Any]:
    return {
        "format_version": 1,
        "model": trend.model,
        "kind": trend.kind,
        "task_set": trend.task_set,
        "rounds": [
            vars(each) | {"interval": each.interval and each.interval._asdict()}
            for each in trend.rounds
        ],
        "pass_hat": trend.repeats.pass_hat,
        "unstable": [vars(task) for task in trend.repeats.unstable],
        "notes": trend.notes,
    }


def put_trend(trend: "Trend") -> None:
    from sqbench_pipeline.leaderboard.table import percent
    from sqbench_pipeline.statistics.table import interval_text

    put(f"{trend.model}{' (baseline)' if trend.kind == 'baseline' else ''} on {trend.task_set}\n")
    rows = [
        (
            each.batch,
            percent(each.score if each.score or each.interval else None),
            interval_text(each.interval),
            f"{each.passed:,}/{each.planned:,}",
            f"{each.reused:,}",
        )
        for each in trend.rounds
    ]
    put_table(("batch", "pass@1", "95% interval", "passed", "reused"), rows)
    put()
    pass_hat, unstable = trend.repeats.pass_hat, trend.repeats.unstable
    if len(pass_hat) > 1:
        put("The chance that k trials of a task all pass, with every task weighing the same:")
        put("  ".join(f"pass^{k} {rate:.3f}" for k, rate in pass_hat.items()))
    else:
        put("pass^k needs two independent trials of every task. Run the set in a new --batch.")
    if unstable or len(pass_hat) > 1:
        names = [f"{task.task_id} ({task.passed}/{task.trials})" for task in unstable]
        put(f"Unstable tasks ({len(names):,}): {some(names, MOST_LISTED) or 'none'}")
    for note in trend.notes:
        put(note)
