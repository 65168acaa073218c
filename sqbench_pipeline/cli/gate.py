"""`sqbench gate`: judge an existing report. It calls no model and changes no input."""

from pathlib import Path
from typing import Annotated

import typer

from sqbench_pipeline.cli.references import file_of, report_of
from sqbench_pipeline.cli.terminal import put, put_line, say


def command(
    reference: Annotated[str, typer.Argument(metavar="REF", help="A report file or MODEL@BATCH.")],
    policy: Annotated[str, typer.Option(help="A policy file, or a shipped policy's name.")],
    baseline: Annotated[
        str | None, typer.Option(metavar="REF", help="Fail on cases that passed there.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option(help="Write PATH.json, PATH.md and PATH.xml.")
    ] = None,
) -> None:
    """Check a report against a policy. Exits 0 if it passes, 1 if not, 2 on bad input."""
    from sqbench_pipeline.gate.output import check_rows, figure_rows, headline, write_verdict
    from sqbench_pipeline.gate.policy import read_policy
    from sqbench_pipeline.gate.verdict import decide
    from sqbench_pipeline.policies import locate

    policy_path = locate("gate", policy, Path())
    rules = read_policy(policy_path)
    references = [reference] if baseline is None else [reference, baseline]
    report, *earlier = map(report_of, references)
    verdict = decide(report, rules, *earlier)
    written = write_verdict(verdict, output, [policy_path, *filter(None, map(file_of, references))])
    put_checks(check_rows(verdict.checks))
    put()
    for figure, value in figure_rows(verdict):
        put_line(f"{figure}: {value}")
    put_line(headline(verdict))
    if written:
        say(f"wrote {', '.join(map(str, written))}")
    raise typer.Exit(0 if verdict.passed else 1)


def put_checks(rows: list[tuple[str, str, str]]) -> None:
    for code, result, detail in rows:
        put_line(f"{result} {code}: {detail}")
