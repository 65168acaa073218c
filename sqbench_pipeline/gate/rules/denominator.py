"""Did every case, and every turn, run exactly once? No flag in the report is taken on trust."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from sqbench_pipeline.gate.check import Fault, among, when
from sqbench_pipeline.gate.report import Report


def coverage(report: Report, case_ids: Collection[str]) -> list[Fault]:
    expected = set(case_ids)
    return [
        *_listing("results", [row.case_id for row in report.rows], expected),
        *_listing("suite.case_ids", report.suite.case_ids, expected),
    ]


def _listing(where: str, listed: Sequence[str], expected: set[str]) -> list[Fault]:
    distinct = set(listed)
    if len(distinct) == len(listed) and distinct == expected:
        return []
    return [
        *among(f"missing from {where}", expected - distinct),
        *among(f"repeated in {where}", (name for name, n in Counter(listed).items() if n > 1)),
        *among(f"not expected in {where}", distinct - expected),
    ]


def execution(report: Report, planned: int) -> list[Fault]:
    suite, observed = report.suite, len(report.executed)
    counts = (
        f"expected {planned:,} executions, but the suite plans {suite.planned:,}"
        f" and reports {suite.executed:,}, and the results hold {observed:,}"
    )
    miscounted = {suite.planned, suite.executed, observed} != {planned}
    skipped = (row.case_id for row in report.rows if miscounted and row.placeholder)
    waiting = (case for case, row in report.rows_and_turns if row.pending is True)
    return [
        *when(miscounted, counts),
        *among("not run", skipped),
        *among("score pending", waiting),
        *when(not suite.complete, "the suite is not marked complete"),
    ]


def source_stability(report: Report) -> list[Fault]:
    return when(report.suite.source_changed_during_run, "the source changed during the run")


def turn_coverage(report: Report, case_turns: Mapping[str, int]) -> list[Fault]:
    """A case outside `case_turns` is expected to have no turns."""
    rows = [row for row in report.rows if row.turns or row.case_id in case_turns]
    absent = case_turns.keys() - {row.case_id for row in rows}
    miscounted = [row.case_id for row in rows if len(row.turns) != case_turns.get(row.case_id, 0)]
    traced = [(row.case_id, row.turn_traces or ()) for row in rows if row.case_id in case_turns]
    repeated = (r.case_id for r in rows if len({t.case_id for t in r.turns}) < len(r.turns))
    skipped = (r.case_id for r in rows if any(turn.placeholder for turn in r.descendants()))
    inner = ((row.case_id, turn) for row in rows for turn in row.descendants() if turn.turn_traces)
    miscounted += [case for case, turn in inner if len(turn.turn_traces or ()) != len(turn.turns)]
    suite, planned = report.suite, sum(case_turns.values())
    stated = [suite.turns_planned, suite.turns_executed]
    counts = "expected {} turns, but the suite plans {} and reports {}".format(
        planned, *("none" if count is None else count for count in stated)
    )
    return [
        *among("wrong number of turns", [*absent, *miscounted]),
        *among("wrong number of traces", (c for c, refs in traced if len(refs) != case_turns[c])),
        *among("empty trace", (c for c, refs in traced if not all(map(str.strip, refs)))),
        *among("repeated turn ID", repeated),
        *among("turn not run", skipped),
        *when(any((count or 0) != planned for count in stated), counts),
    ]
