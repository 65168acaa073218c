"""Simulate families of correlated tasks, and count how often the statistics are right.

    python benchmarks/interval_coverage.py [--runs 2000]

Exits 1 if any 95% interval covers the truth less than 93% of the time.
"""

import argparse
import sys
from collections import defaultdict
from decimal import Decimal
from itertools import product
from random import Random
from statistics import fmean

from sqbench_pipeline.scoring.policies import Weights
from sqbench_pipeline.segments import INDUSTRIES, LAYERS
from sqbench_pipeline.statistics.intervals import Estimator
from sqbench_pipeline.statistics.layout import PLAIN, Layout, Outcomes
from sqbench_pipeline.statistics.paired import compare_all

OVERALL = Weights(L1=Decimal("0.2"), L2=Decimal("0.6"), L3=Decimal("0.2"))
INDUSTRY = Weights(L1=Decimal("0.1"), L2=Decimal("0.3"), L3=Decimal("0.6"))
SIZES = {"L1": 100, "L2": 60, "L3": 60}
RATES = [(0.9, 0.6, 0.18), (0.5, 0.5, 0.5), (0.99, 0.95, 0.8), (0.7, 0.3, 0.02), (0.1, 0.03, 0.005)]
CORRELATIONS = [0, 0.2, 0.5, 0.9]
SHAPES = ["within industries", "across industries", "across layers"]


def task_set(shape, random):
    """220 tasks in families of one to five, as (segment, family)."""
    segments = ["L1"] * SIZES["L1"] + ["L2"] * SIZES["L2"]
    segments += [f"L3-{name}" for name in INDUSTRIES for _ in range(SIZES["L3"] // 4)]
    reach = dict(zip(SHAPES, (None, 2, 0), strict=True))[shape]
    groups = defaultdict(list)
    for segment in segments:
        groups[segment[:reach]].append(segment)
    tasks = []
    for members in groups.values():
        random.shuffle(members)
        while members:
            size, family = random.randint(1, 5), f"f{len(tasks)}"
            tasks += [(segment, family) for segment in members[:size]]
            del members[:size]
    return tasks


def luck(tasks, correlation, random):
    """A number from 0 to 1 for each task. Two of a family share theirs with this chance."""
    shared, chance, draw = defaultdict(random.random), correlation**0.5, random.random
    return [shared[family] if draw() < chance else draw() for _, family in tasks]


def outcomes(name, tasks, lucks, rates):
    marks = ("01"[drawn < rates[task[0][:2]]] for task, drawn in zip(tasks, lucks, strict=True))
    return Outcomes(name, "".join(marks))


def truth(scale, rates):
    return sum(float(weight) * rates[scope[:2]] for scope, weight in scale.items())


def coverage(shape, rates, correlation, runs):
    """For each figure: the share of intervals that held the truth, and their mean width."""
    random = Random(f"{shape}{rates}{correlation}")
    tasks, rates = task_set(shape, random), dict(zip(LAYERS, rates, strict=True))
    layout = Layout(*zip(*tasks, strict=True))
    scales = {layer: {layer: PLAIN[""]} for layer in LAYERS}
    scales["weighted"] = layout.weighted(OVERALL)
    scales["industry"] = layout.weighted(INDUSTRY, "finance")
    weaker = {layer: rate * 0.85 for layer, rate in rates.items()}
    seen = defaultdict(list)
    for _ in range(runs):
        first, second = rivals(tasks, correlation, random, rates, weaker)
        estimator = Estimator(layout, first)
        for name, scale in scales.items():
            seen[name].append((estimator.interval(scale), truth(scale, rates)))
        [pair] = compare_all(layout, scales["weighted"], [first, second])
        seen["difference"].append((pair.interval, 0.15 * truth(scales["weighted"], rates)))
    return {
        name: (
            fmean(low <= true <= high for (low, high), true in found),
            fmean(high - low for (low, high), _ in found),
        )
        for name, found in seen.items()
    }


def rivals(tasks, correlation, random, *rates):
    """Models that find about half of the families equally hard."""
    common, models = luck(tasks, correlation, random), []
    for number, own_rates in enumerate(rates):
        own, alike = luck(tasks, correlation, random), defaultdict(lambda: random.random() < 0.7)
        lucks = [common[at] if alike[family] else own[at] for at, (_, family) in enumerate(tasks)]
        models.append(outcomes(f"m{number}", tasks, lucks, own_rates))
    return models


def false_leads(correlation, runs, models=2):
    """Among equal models: how often any lead is called real, and how often by McNemar's test."""
    random = Random(f"{correlation}{models}")
    tasks, rates = task_set(SHAPES[1], random), dict(zip(LAYERS, RATES[0], strict=True))
    layout = Layout(*zip(*tasks, strict=True))
    scale = layout.weighted(OVERALL)
    found = [
        compare_all(layout, scale, rivals(tasks, correlation, random, *[rates] * models))
        for _ in range(runs)
    ]
    ours = fmean(any(pair.leader for pair in pairs) for pairs in found)
    return ours, fmean(any(pair.mcnemar_p <= 0.05 for pair in pairs) for pairs in found)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=2000)
    runs, figures = parser.parse_args().runs, defaultdict(list)
    for scenario in product(SHAPES, RATES, CORRELATIONS):
        found = coverage(*scenario, runs)
        print(*scenario, *(f"{n} {c:.1%} ({w:.2f})" for n, (c, w) in found.items()), flush=True)
        for name, result in found.items():
            figures[name].append(result)
    print("\nfigure: lowest coverage, mean coverage, mean width (least to most)")
    for name, results in figures.items():
        covered, widths = zip(*results, strict=True)
        spread = f"{fmean(widths):.3f} ({min(widths):.3f} to {max(widths):.3f})"
        print(f"{name}: {min(covered):.1%}, {fmean(covered):.1%}, {spread}")
    print("\nmodels, correlation: false leads by our test, and by uncorrected McNemar")
    for models, correlation in product((2, 6), CORRELATIONS):
        ours, mcnemar = false_leads(correlation, runs, models)
        print(f"{models}, {correlation}: {ours:.1%}, {mcnemar:.1%}")
    return any(covered < 0.93 for results in figures.values() for covered, _ in results)


if __name__ == "__main__":
    sys.exit(main())
