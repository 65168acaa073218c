"""sqbench export"""

from pathlib import Path
from typing import Annotated, Literal

import typer

from sqbench_pipeline.cli.options import EvaluationArgument

Form = Literal["trials", "csv", "xlsx", "parquet", "md", "report", "attempts", "attempts-csv"]
_TABLES = ("csv", "xlsx", "parquet", "md")


def command(
    evaluation: EvaluationArgument,
    form: Annotated[
        Form | None, typer.Option("--format", help="Default: by --output's ending, else trials.")
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Default: stdout.")] = None,
) -> None:
    """Write an evaluation's trials (as JSON lines or a table), gate report or attempt records."""
    from sqbench_pipeline.cli.terminal import say
    from sqbench_pipeline.exchange.outputs import form_of, put_table, put_text
    from sqbench_pipeline.store.store import Store

    store, chosen = Store.at(Path.cwd()), form or form_of(output, *_TABLES) or "trials"
    if chosen in _TABLES:
        from sqbench_pipeline.exchange.trial_table import for_reading, trial_table

        trials = trial_table(store, evaluation)
        for note in put_table(for_reading(trials) if chosen == "md" else trials, chosen, output):
            say(note)
    elif chosen == "trials":
        from sqbench_pipeline.exchange.trial_lines import trial_lines

        put_text((f"{line}\n" for line in trial_lines(store, evaluation)), output)
    elif chosen == "report":
        from sqbench_pipeline.exchange.gate_report import report_data
        from sqbench_pipeline.exchange.json_text import json_text

        put_text([json_text(report_data(store, evaluation), indent=2), "\n"], output)
    else:
        from sqbench_pipeline.exchange.attempts.export import attempts_csv, attempts_json

        text, note = (attempts_json if chosen == "attempts" else attempts_csv)(store, evaluation)
        say(note)
        put_text([text], output)
