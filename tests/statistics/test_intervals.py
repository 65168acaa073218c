import runpy
from fractions import Fraction
from math import comb
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sqbench_pipeline.segments import LAYERS
from sqbench_pipeline.statistics.intervals import Estimator
from sqbench_pipeline.statistics.layout import PLAIN, Layout, Outcomes

SIMULATION = runpy.run_path(Path(__file__).parents[2] / "benchmarks" / "interval_coverage.py")
WEIGHTS = dict(zip(LAYERS, map(Fraction, ("0.2", "0.6", "0.2")), strict=True))


def interval(marks, families=None, segments=None, scale=PLAIN):
    layout = Layout(segments or ["L1"] * len(marks), families or [None] * len(marks))
    return Estimator(layout, Outcomes("m", marks)).interval(scale)


def test_independent_tasks_get_the_textbook_agresti_coull_interval():
    assert interval("1" * 50 + "0" * 50) == pytest.approx((0.40383, 0.59617), abs=1e-5)
    assert interval("0" * 60) == pytest.approx((0, 0.07198), abs=1e-4)
    assert interval("1" * 60) == pytest.approx((0.92802, 1), abs=1e-4)


def test_exact_coverage_on_sixty_independent_tasks_holds_at_every_rate():
    found = [interval("1" * passed + "0" * (60 - passed)) for passed in range(61)]
    for p in (n / 500 for n in range(1, 500)):
        held = (k for k, (low, high) in enumerate(found) if low <= p <= high)
        assert sum(comb(60, k) * p**k * (1 - p) ** (60 - k) for k in held) >= 0.93


@pytest.mark.parametrize("passes", ["0000000000", "1110000000", "1111111111"])
def test_copies_of_a_task_add_no_certainty(passes):
    families = [f"f{n}" for n in range(10) for _ in range(5)]
    low, high = interval("".join(mark * 5 for mark in passes), families)
    assert low <= interval(passes).low
    assert high >= interval(passes).high


def test_a_family_that_spans_layers_widens_the_weighted_interval():
    marks, segments = "1100" * 15, [layer for layer in LAYERS for _ in range(20)]
    apart = interval(marks, None, segments, WEIGHTS)
    together = interval(marks, [f"f{n % 20}" for n in range(60)], segments, WEIGHTS)
    assert together == pytest.approx(interval("1100" * 5))
    assert together.low < apart.low < apart.high < together.high


@given(
    st.lists(
        st.tuples(st.sampled_from(LAYERS), st.sampled_from([None, *"abcd"]), st.sampled_from("01")),
        max_size=25,
    ),
    st.sampled_from("01"),
)
def test_an_interval_holds_its_score_has_width_and_ignores_order(tasks, mark):
    tasks += [(layer, "a", mark) for layer in LAYERS]

    def of(tasks):
        segments, families, marks = zip(*tasks, strict=True)
        return interval("".join(marks), families, segments, WEIGHTS)

    passes = {layer: [int(task[2]) for task in tasks if task[0] == layer] for layer in LAYERS}
    score = float(sum(WEIGHTS[n] * sum(passes[n]) / len(passes[n]) for n in LAYERS))
    low, high = of(tasks)
    assert 0 <= low <= score <= high <= 1
    assert high - low > 0.05
    assert of(tasks[::-1]) == pytest.approx((low, high))


@pytest.mark.parametrize(
    "scenario",
    [("within industries", (0.9, 0.6, 0.18), 0.9), ("across industries", (0.7, 0.3, 0.02), 0.5)],
)
def test_intervals_cover_the_truth_with_correlated_families(scenario):
    for figure, (covered, width) in SIMULATION["coverage"](*scenario, 600).items():
        assert covered >= 0.93, figure
        assert width < 0.45, figure


def test_equal_models_rarely_get_a_real_lead_where_mcnemar_often_gives_one():
    ours, mcnemar = SIMULATION["false_leads"](0.9, 600)
    assert ours <= 0.065
    assert mcnemar > 0.15
