"""`sqbench compare`: are these reports comparable, and is a lead between them real?"""

import json
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from sqbench_pipeline.cli.gate import put_checks
from sqbench_pipeline.cli.references import file_of, report_of
from sqbench_pipeline.cli.terminal import put, put_line, put_table
from sqbench_pipeline.cli.trend import put_trend, trend_json
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.names import model_and_batch

if TYPE_CHECKING:
    from sqbench_pipeline.gate.comparison import Side
    from sqbench_pipeline.statistics.reported import PairedReports
    from sqbench_pipeline.statistics.trend import Trend


def command(
    references: Annotated[
        list[str], typer.Argument(metavar="REF REF...", help="Report files or MODEL@BATCH.")
    ],
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit 1 unless all are of one complete experiment.")
    ] = False,
    form: Annotated[Literal["table", "json"], typer.Option("--format")] = "table",
) -> None:
    """Say whether results are comparable, whether each lead is real, and which tasks flipped."""
    from sqbench_pipeline.exchange.outputs import put_text
    from sqbench_pipeline.exchange.pairs import pair_objects
    from sqbench_pipeline.gate.comparison import MEANING, compare
    from sqbench_pipeline.gate.output import check_rows
    from sqbench_pipeline.statistics.reported import pair_reports

    if len(references) < 2:
        raise InputError("name at least two reports to compare")
    reports = {name: report_of(name) for name in references}
    comparison = compare(reports, strict=strict)
    paired = pair_reports(reports) if comparison.sides else None
    trends = _trends(list(reports)) if paired else []
    if form == "json":
        found = {
            "weighted": paired and paired.weighted,
            "pairs": pair_objects(paired) if paired else [],
            "pair_notes": paired.notes if paired else [],
            "trends": [trend_json(trend) for trend in trends],
        }
        put_text([json.dumps(comparison.as_json() | found, indent=2), "\n"], None)
    else:
        put("Comparable." if comparison.comparable else "Not strictly comparable.")
        put_checks(check_rows([check for check in comparison.checks if not check.passed]))
        if paired:
            _put_sides(comparison.sides)
            _put_pairs(paired)
        for trend in trends:
            put()
            put_trend(trend)
        put(f"\n{MEANING}")
    raise typer.Exit(1 if strict and not comparison.comparable else 0)


def _trends(references: list[str]) -> list["Trend"]:
    """One for each model that is named in several stored batches."""
    by_model = defaultdict(list)
    for name in references:
        if not file_of(name):
            by_model[model_and_batch(name)[0]].append(name)
    if not (repeated := [names for names in by_model.values() if len(names) > 1]):
        return []

    from sqbench_pipeline.statistics.trend import trend
    from sqbench_pipeline.store.store import Store

    return [trend(Store.at(Path.cwd()), names) for names in repeated]


def _put_pairs(paired: "PairedReports") -> None:
    from sqbench_pipeline.statistics.table import PAIR_HEADER, pair_cells, verdict

    tested = [pair for pair in paired.pairs if not pair.no_verdict_because]
    if tested:
        score = "weighted pass@1" if paired.weighted else "pass rate"
        put(f"\nFirst minus second, in points of {score}:")
        put_table(PAIR_HEADER, map(pair_cells, tested), left=2)
        put()
        if len(tested) == 1:
            put_line(verdict(tested[0], tested[0].first, tested[0].second))
        corrected = f", corrected for {len(tested):,} pairs" if len(tested) > 1 else ""
        put(f"p decides: a paired permutation test by family{corrected}.")
        put("McNemar p ignores weights, families and the number of pairs.")
        for note in paired.notes:
            put_line(note)
    for reason in dict.fromkeys(pair.no_verdict_because for pair in paired.pairs):
        if reason:
            put_line(f"No verdict for {reason}.")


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
