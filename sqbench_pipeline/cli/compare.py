"""`sqbench compare`: are these reports comparable, and on which cases do they differ?"""

import json
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from sqbench_pipeline.cli.gate import put_checks, put_line
from sqbench_pipeline.cli.references import report_of
from sqbench_pipeline.cli.terminal import put, put_table
from sqbench_pipeline.errors import InputError

if TYPE_CHECKING:
    from sqbench_pipeline.gate.comparison import Side


def command(
    references: Annotated[
        list[str], typer.Argument(metavar="REF REF...", help="Report files or MODEL@BATCH.")
    ],
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit 1 unless all are of one complete experiment.")
    ] = False,
    form: Annotated[Literal["table", "json"], typer.Option("--format")] = "table",
) -> None:
    """Say whether reports are comparable, and list the cases on which they differ."""
    from sqbench_pipeline.gate.comparison import MEANING, compare
    from sqbench_pipeline.gate.output import check_rows

    if len(references) < 2:
        raise InputError("name at least two reports to compare")
    comparison = compare({name: report_of(name) for name in references}, strict=strict)
    if form == "json":
        print(json.dumps(comparison.as_json(), indent=2))
    else:
        put("Comparable." if comparison.comparable else "Not strictly comparable.")
        put_checks(check_rows([check for check in comparison.checks if not check.passed]))
        if comparison.sides:
            _put_sides(comparison.sides)
        put(f"\n{MEANING}")
    raise typer.Exit(1 if strict and not comparison.comparable else 0)


def _put_sides(sides: list["Side"]) -> None:
    put()
    put_table(
        ("report", "model", "passed", "not run or pending"),
        [
            (
                side.reference,
                side.model + (" (baseline script)" if side.kind == "baseline" else ""),
                f"{side.passed}/{side.planned}",
                str(side.unsettled),
            )
            for side in sides
        ],
        left=2,
    )
    first, *others = sides
    for side in others:
        put()
        for winner, loser, cases in ((side, first, side.gained), (first, side, side.lost)):
            pair = f"by {winner.reference}, not by {loser.reference}"
            put_line(f"Passed {pair} ({len(cases)}): {', '.join(cases) or 'none'}")
