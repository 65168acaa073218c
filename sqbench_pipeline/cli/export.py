"""sqbench export"""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from sqbench_pipeline.cli.options import EvaluationArgument

Form = Literal["trials", "report", "attempts", "attempts-csv"]


def command(
    evaluation: EvaluationArgument,
    form: Annotated[Form, typer.Option("--format")] = "trials",
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Default: stdout.")] = None,
) -> None:
    """Write an evaluation's trials (JSON lines), gate report or attempt records."""
    from collections.abc import Iterable

    from sqbench_pipeline.cli.terminal import say
    from sqbench_pipeline.gate.saving import save_texts
    from sqbench_pipeline.store.store import Store

    store = Store.at(Path.cwd())
    pieces: Iterable[str]
    if form == "trials":
        from sqbench_pipeline.exchange.trial_lines import trial_lines

        pieces = (f"{line}\n" for line in trial_lines(store, evaluation))
    elif form == "report":
        from sqbench_pipeline.exchange.gate_report import report_data
        from sqbench_pipeline.exchange.json_text import json_text

        pieces = [json_text(report_data(store, evaluation), indent=2), "\n"]
    else:
        from sqbench_pipeline.exchange.attempts.export import attempts_csv, attempts_json

        text, note = (attempts_json if form == "attempts" else attempts_csv)(store, evaluation)
        pieces = [text]
        say(note)
    if output:
        save_texts({output: "".join(pieces)})
    else:
        sys.stdout.writelines(pieces)
