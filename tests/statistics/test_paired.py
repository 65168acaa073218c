import json
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fakes.reports import FAILED, SKIPPED, own_report, parsed, report, row
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.statistics import permutation
from sqbench_pipeline.statistics.layout import PLAIN, Layout, Outcomes
from sqbench_pipeline.statistics.paired import compare_all, rank_ranges
from sqbench_pipeline.statistics.permutation import holm, mcnemar, sign_flip
from sqbench_pipeline.statistics.reported import pair_reports


def pairs(*marks, families=None):
    layout = Layout(["L1"] * len(marks[0]), families or [None] * len(marks[0]))
    return compare_all(layout, PLAIN, [Outcomes(f"m{n}", each) for n, each in enumerate(marks)])


def test_one_against_nine_of_220_is_a_real_lead_and_the_ten_tasks_are_listed(project):
    ids = [f"t{n:03}" for n in range(220)]
    for name, failed in (("a", ids[1:10] + ids[150:]), ("b", ids[:1] + ids[150:])):
        rows = [row(i, **FAILED) if i in failed else row(i) for i in ids]
        project.write(f"{name}.json", report(*rows, model=name))
    [pair] = json.loads(project.run("compare", "a.json", "b.json", "--format", "json").stdout)[
        "pairs"
    ]
    assert pair["mcnemar_p"] == pair["p"] == 22 / 1024
    assert (pair["only_first"], pair["only_second"]) == (ids[:1], ids[1:10])
    assert (pair["leader"], pair["difference"]) == ("b.json", -8 / 220)
    assert pair["interval"]["low"] < -8 / 220 < pair["interval"]["high"] < 0
    out = project.run("compare", "a.json", "b.json").stdout
    assert "b.json leads a.json by 3.6 points. The lead is real (p 0.0215)." in out
    assert all(task_id in out for task_id in ids[:10])


@given(st.lists(st.integers(-9, 9) | st.integers(-(10**9), 10**9), max_size=9))
def test_the_permutation_p_equals_trying_every_swap(differences):
    sums = [sum(swap) for swap in product(*((d, -d) for d in differences))]
    expected = sum(abs(total) >= abs(sum(differences)) for total in sums) / len(sums)
    assert sign_flip(Counter(differences)) == (pytest.approx(expected), True)


@pytest.mark.parametrize(
    "differences",
    [
        {3: 130, -3: 100, 5: 60, -5: 50, 15: 30, -15: 22},
        {1: 200, -1: 180, 90: 4},
        {1: 150, -1: 90, 2: 50, -2: 40},
    ],
)
def test_past_the_exact_limit_the_p_stays_close(differences, monkeypatch):
    monkeypatch.setattr(permutation, "EXACT_BIT_OPERATIONS", 10**12)
    exact, _ = sign_flip(differences)
    monkeypatch.setattr(permutation, "EXACT_BIT_OPERATIONS", 0)
    assert sign_flip(differences) == (pytest.approx(exact, rel=0.1), False)


def test_mcnemar_and_holm_give_the_textbook_values():
    assert [mcnemar(0, 0), mcnemar(3, 4), mcnemar(0, 5), mcnemar(6, 0)] == [1, 1, 1 / 16, 1 / 32]
    assert mcnemar(5_100, 4_900) == pytest.approx(0.04659, abs=1e-4)
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])


def test_ten_flips_in_two_families_are_two_pieces_of_evidence():
    [pair] = pairs("1" * 10 + "0" * 90, "0" * 100, families=[f"f{n // 5}" for n in range(100)])
    assert (pair.p, pair.leader, pair.mcnemar_p) == (0.5, None, 2 / 1024)
    assert pair.interval.low < 0


def test_equal_results_are_level_but_not_certain():
    [pair] = pairs("10" * 50, "10" * 50)
    assert (pair.difference, pair.p, pair.leader) == (0, 1, None)
    assert pair.interval.low < -0.02
    assert pair.interval.high > 0.02


def test_among_351_pairs_large_leads_are_real_and_rank_ranges_follow():
    found = pairs(*("1" * (220 - 8 * n) + "0" * 8 * n for n in range(27)))
    assert (len(found), found[0].p, found[0].leader) == (351, 1 / 128, None)
    assert found[1].leader == "m0"
    ranges = rank_ranges([f"m{n}" for n in range(27)], found)
    assert (ranges["m0"], ranges["m10"], ranges["m26"]) == ((1, 2), (10, 12), (26, 27))


def test_the_weights_decide_who_leads():
    layout = Layout(["L1"] * 100 + ["L2"] * 20, [None] * 120)
    scale = {"L1": Fraction(1, 4), "L2": Fraction(3, 4)}
    many = Outcomes("many", "1" * 20 + "0" * 100)
    [pair] = compare_all(layout, scale, [many, Outcomes("heavy", "0" * 105 + "1" * 15)])
    assert (pair.leader, pair.difference) == ("heavy", 0.05 - 0.5625)


@pytest.mark.parametrize(
    ("other", "reason"),
    [
        (own_report(row("a"), row("b"), kind="baseline"), "scripted baseline"),
        (report(row("a"), row("b", **SKIPPED)), "1 of 2 tasks not run"),
        (own_report(row("a"), row("b", pending=True)), "not run or pending"),
        (report(row("a"), suite={"case_ids": ["a", "b"]}), "1 of 2 tasks not run"),
        (report(row("a"), row("b"), row("b"), suite={"case_ids": ["a", "b"]}), "repeated"),
        (report(row("a"), row("b"), suite={"source_changed_during_run": True}), "source changed"),
    ],
)
def test_scripts_and_incomplete_reports_get_no_verdict(other, reason):
    [pair] = pair_reports({"x": parsed(report(row("a"), row("b"))), "y": parsed(other)}).pairs
    assert reason in pair.no_verdict_because
    assert (pair.p, pair.difference, pair.leader) == (None, None, None)


def test_other_tasks_and_damaged_weights_are_refused():
    first = parsed(report(row("a")))
    with pytest.raises(InputError, match="different task sets"):
        pair_reports({"x": first, "y": parsed(report(row("b")))})
    with pytest.raises(InputError, match=r"y, .*case a.*layer_weight"):
        pair_reports({"x": first, "y": parsed(own_report(row("a", layer="L1", layer_weight=7)))})
