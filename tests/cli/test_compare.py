import pytest

from fakes.reports import FAILED, SKIPPED, failures, parent, parsed, report, row
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.gate.comparison import compare


def compared(other, *, strict=True):
    first = report(row("a"), row("b", tool_attempts=None))
    return compare({"x": parsed(first), "y": parsed(other)}, strict=strict)


@pytest.mark.parametrize(
    ("second", "fields", "code"),
    [
        (row("b"), {"provenance": {"source_sha256": "new"}}, "same_source"),
        (row("b"), {"suite": {"seed": 8}}, "same_conditions"),
        (row("b"), {"suite": {"case_ids": ["b", "a"]}}, "same_conditions"),
        (parent("b", [row("1")]), {}, "same_conditions"),
        (row("b", **SKIPPED), {}, "fixed_denominator:y"),
        (row("a"), {"suite": {"case_ids": ["a", "b"]}}, "fixed_denominator:y"),
        (row("b"), {"suite": {"turns_planned": 2, "turns_executed": 2}}, "turns_complete:y"),
        (row("b"), {"suite": {"source_changed_during_run": True}}, "source_stable:y"),
        (row("b", billing=None), {}, "metering_complete:y"),
        (row("b", error="timeout"), {}, "results_consistent:y"),
    ],
)
def test_strict_trusts_no_complete_flag(second, fields, code):
    comparison = compared(report(row("a"), second, model="other", **fields))
    assert (failures(comparison), comparison.sides) == ({code}, [])


def test_a_case_that_did_not_run_has_not_flipped():
    side = compared(report(row("a", **FAILED), row("b", **SKIPPED)), strict=False).sides[1]
    assert (side.passed, side.planned, side.unsettled, side.lost) == (0, 2, 1, ["a"])


@pytest.mark.parametrize(
    "other", [report(row("a"), row("c")), report(row("a"), row("b"), suite={"case_sha256": "d"})]
)
def test_different_task_sets_are_refused(other):
    with pytest.raises(InputError, match="different task sets"):
        compared(other, strict=False)


def test_comparable_does_not_mean_passed(project):
    project.write("x.json", report(row("a"), row("b", **FAILED)))
    project.write("y.json", report(row("a", **FAILED), row("b"), model="other"))
    project.write("z.json", report(row("a"), row("b", **SKIPPED)))
    out = project.run("compare", "x.json", "y.json", "--strict").stdout
    assert "Passed by y.json, not by x.json (1): b" in out
    assert "Comparable does not mean passed" in out
    assert "not run: b" in project.run("compare", "x.json", "z.json", "--strict", expect=1).stdout
