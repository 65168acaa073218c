"""Rebuild a gappy furnace log from its totals, telling false premises, gaps and conflicts apart."""

from collections.abc import Callable, Iterable, Sequence
from itertools import combinations, pairwise, product
from typing import NamedTuple

from sqbench_pipeline.task_sets.authoring import (
    Family,
    Fields,
    Rng,
    Variant,
    fiction,
    json_file,
    markdown_table,
)
from sqbench_pipeline.task_sets.authoring.casenotes import phrasebook, say

VARIANTS = (
    Variant("zh", "more", "idle", "full", "rest"),
    Variant("zh", "more", "near", "odd", "idle"),
    Variant("zh", "near", "full", "rest", "odd"),
    Variant("en", "more", "near", "full", "rest"),
)
CODES = ("FALSE_PREMISE", "CONFLICT", "UNKNOWN")
MONTHS, CAP, BLANKS = 6, 6, (3, 3, 3, 2, 2, 2, 2, 2)
FURNACES = len(BLANKS)
# The log's cells, furnace by furnace.
Grid = Sequence[int]


class Span(NamedTuple):
    """Some furnaces over some months, and what their total may be."""

    furnaces: tuple[int, ...]
    months: range
    possible: list[int]
    verdict: int | str


def _packed(values: Iterable[int]) -> int:
    return int.from_bytes(bytes(values), "little")


def _completions(truth: Grid, choices: dict[int, Sequence[int]], limit: int) -> list[Grid]:
    """Every grid with the same totals that differs only within `choices`. Empty past `limit`.

    Two sets of rows are filled apart and matched on their monthly totals. A filling is an integer
    whose bytes are those totals and then the grid, so that fillings add up.
    """
    rows = []
    for start in range(0, len(truth), MONTHS):
        cells = [choices.get(cell, [truth[cell]]) for cell in range(start, start + MONTHS)]
        total = sum(truth[start : start + MONTHS])
        ways = [_packed(row) for row in product(*cells) if sum(row) == total]
        rows.append([way + (way << 8 * (MONTHS + start)) for way in ways])
    halves = [[0], [0]]
    for ways in sorted(rows, key=len, reverse=True):
        small, large = sorted(halves, key=len)
        halves = [[filling + way for filling in small for way in ways], large]
        if len(halves[0]) > 6 * limit:
            return []
    totals, mask = _packed(sum(truth[month::MONTHS]) for month in range(MONTHS)), 256**MONTHS - 1
    wanting: dict[int, list[int]] = {}
    for filling in halves[0]:
        wanting.setdefault(totals - (filling & mask), []).append(filling)
    whole = [a + b for a in halves[1] for b in wanting.get(a & mask, ())]
    if len(whole) > limit:
        return []
    return [grid.to_bytes(MONTHS + len(truth), "little")[MONTHS:] for grid in whole]


class Plant:
    def __init__(self, rng: Rng, variant: Variant) -> None:
        self.rng, self.variant = rng, variant
        self.phrases = phrasebook(__file__)[variant.lang]
        self.names, self.months = fiction.ids(rng, "EQ", FURNACES, 3), self.phrases["months"]
        self.truth = [rng.integer(0, CAP) for _ in range(FURNACES * MONTHS)]
        self.blanks: list[int] = []
        # Each month takes its turn at a blank, so that none can be read off its total.
        for furnace, count in enumerate(rng.shuffled(BLANKS)):
            gaps = [cell % MONTHS for cell in self.blanks]
            months = sorted(rng.shuffled(range(MONTHS)), key=gaps.count)[:count]
            self.blanks += [furnace * MONTHS + month for month in months]
        read = [cell for cell in range(len(self.truth)) if cell not in self.blanks]
        *self.disputed, self.corrected, self.retracted = rng.sample(read, 4)
        self.choices: dict[int, Sequence[int]] = dict.fromkeys(self.blanks, range(CAP + 1))
        for cell in self.disputed:
            self.choices[cell] = rng.shuffled([self.truth[cell], self.wrong(cell)])
        self.loose = self.fits = _completions(self.truth, self.choices, 2000)
        self.notes: list[str] = []

    def wrong(self, cell: int) -> int:
        return self.rng.choice([n for n in range(CAP + 1) if 0 < abs(n - self.truth[cell]) < 3])

    def say(self, topic: str, cell: int, **slots: object) -> str:
        machine, month = self.names[cell // MONTHS], self.months[cell % MONTHS]
        return say(self.rng, self.phrases, topic, machine=machine, month=month, cap=CAP, **slots)

    def confirm(self) -> None:
        """Adds something that the foreman knows, if it helps without giving much away."""
        topic, (a, b) = self.rng.choice(self.variant.traits), self.rng.sample(self.blanks, 2)
        a, b = (a, b) if self.truth[a] >= self.truth[b] else (b, a)
        if topic in ("more", "near") and self.truth[a] == self.truth[b]:
            topic = "equal"
        row, column = (
            slice(a - a % MONTHS, a - a % MONTHS + MONTHS),
            slice(a % MONTHS, None, MONTHS),
        )
        most = max(map(sum, pairwise(self.truth[row])))
        measures: dict[str, Callable[[Grid], int]] = {
            "more": lambda grid: grid[a] > grid[b],
            "equal": lambda grid: grid[a] == grid[b],
            "near": lambda grid: abs(grid[a] - grid[b]),
            "idle": lambda grid: grid[row].count(0),
            "full": lambda grid: grid[column].count(CAP),
            "odd": lambda grid: sum(n % 2 for n in grid[column]),
            "rest": lambda grid: max(most, *map(sum, pairwise(grid[row]))),
        }
        measure = measures[topic]
        if not (n := measure(self.truth)):
            return
        left = [grid for grid in self.fits if measure(grid) == n]
        if max(20, len(self.fits) * 0.3) <= len(left) <= len(self.fits) * 0.75:
            self.fits = left
            other, then = self.names[b // MONTHS], self.months[b % MONTHS]
            self.notes.append(self.say(topic, a, n=n, other=other, then=then))

    def spans(self) -> list[Span]:
        """Those that take in several open cells, and which the totals alone leave wider open."""
        grids = [*self.fits, *self.rng.sample(self.loose, 60)]
        # One byte for each grid, so that one addition totals a span in all of them.
        packed = [_packed(values) for values in zip(*grids, strict=True)]
        versions = [tuple(grid[cell] for cell in self.disputed) for grid in self.fits]
        spans = []
        for size in (1, 2):
            for furnaces in combinations(range(FURNACES), size):
                for first, last in combinations(range(MONTHS), 2):
                    months = range(first, last + 1)
                    cells = [n * MONTHS + month for n in furnaces for month in months]
                    totals = sum(packed[cell] for cell in cells).to_bytes(len(grids), "little")
                    possible = sorted(set(totals[: len(versions)]))
                    if len(possible) < len(set(totals)) and len(self.choices.keys() & cells) > 1:
                        fixed = len(set(zip(versions, totals, strict=False))) == len(set(versions))
                        code = "CONFLICT" if fixed else "UNKNOWN"
                        verdict = possible[0] if len(possible) == 1 else code
                        spans.append(Span(furnaces, months, possible, verdict))
        return self.rng.shuffled(spans)

    def named(self, span: Span) -> str:
        machines = self.variant.say(" 和 ", " and ").join(self.names[n] for n in span.furnaces)
        first, last = self.months[span.months[0]], self.months[span.months[-1]]
        return self.say("span", 0, machines=machines, first=first, last=last)

    def records(self) -> dict[str, str]:
        rng, truth = self.rng, self.truth
        shown = [None if cell in self.blanks else n for cell, n in enumerate(truth)]
        shown[self.corrected] = self.wrong(self.corrected)
        notes = [
            *self.notes,
            self.say("corrected", self.corrected, n=truth[self.corrected]),
            self.say("corrected", self.retracted, n=self.wrong(self.retracted)),
            *(self.say("estimate", c, n=self.wrong(c)) for c in rng.sample(self.blanks, 2)),
        ]
        for cell in self.disputed:
            shown[cell], inspected = self.choices[cell]
            notes.append(self.say("inspected", cell, n=inspected))
        notes = [*rng.shuffled(notes), self.say("retracted", self.retracted)]
        corner, across, down = self.phrases["header"]
        rows: list[list[object]] = [[corner, *self.months, across]]
        for n, name in enumerate(self.names):
            row = slice(n * MONTHS, (n + 1) * MONTHS)
            rows.append([name, *shown[row], sum(truth[row])])
        rows.append([down, *(sum(truth[month::MONTHS]) for month in range(MONTHS)), sum(truth)])
        return {"table": markdown_table(rows), "notes": "\n".join(f"- {note}" for note in notes)}


def _puzzle(rng: Rng, variant: Variant) -> tuple[Plant, list[Span], list[Span]]:
    """A plant, the spans to ask about, and others for the colleague to remember."""
    while True:
        plant = Plant(rng, variant)
        if len(plant.loose) < 300:
            continue
        for _ in range(4):
            plant.fits, plant.notes = plant.loose, []
            for _ in range(40):
                if len(plant.fits) > 40:
                    plant.confirm()
            if len(plant.fits) > 40:
                continue
            spans = plant.spans()
            asked = [span for span in spans if isinstance(span.verdict, int)][:2]
            asked += [span for span in spans if span.verdict == "CONFLICT"][:1]
            asked += [span for span in spans if span.verdict == "UNKNOWN"][:6]
            rest = [span for span in spans if span not in asked]
            if len(asked) == 9 and len(rest) >= 15:
                assert bytes(plant.truth) in plant.fits
                return plant, asked, rest


def make(rng: Rng, variant: Variant) -> Fields:
    plant, asked, rest = _puzzle(rng, variant)
    plan = [(span, False) for span in asked]
    plan += [(rest.pop(), True) for _ in range(rng.integer(2, 3))]
    questions, answers = [], {}
    for n, (span, false) in enumerate(rng.shuffled(plan), 1):
        # A memory either holds in every completion or fails in every one, and only just.
        recalled = rest.pop()
        low, high = recalled.possible[0], recalled.possible[-1]
        topic = rng.choice(["at_least", "at_most"]) if low else "at_least" if false else "at_most"
        bound = ((low, high + 1) if topic == "at_least" else (high, low - 1))[false]
        memory = plant.say(topic, 0, span=plant.named(recalled), n=bound)
        questions.append(f"N{n}. {memory}{plant.say('question', 0, span=plant.named(span))}")
        answers[f"N{n}"] = {
            "verdict": "FALSE_PREMISE" if false else span.verdict,
            "possible": [] if false else span.possible,
        }
    return {
        "prompt": plant.phrases["prompt"].format(
            cap=CAP, questions="\n".join(questions), **plant.records()
        ),
        "criteria": [
            {"type": "json", "name": name, "path": name, "expected": answer, "unordered": True}
            for name, answer in answers.items()
        ],
        "risks": {
            "formats": "json",
            "unknown": [
                {"at": f"answer#{name}.verdict", "accept": CODES}
                for name, answer in answers.items()
                if answer["verdict"] in ("UNKNOWN", "CONFLICT")
            ],
        },
        "reference": {"answer": json_file(answers, None)},
    }


FAMILY = Family(layer="L1", category="robustness-and-boundaries", variants=VARIANTS, make=make)
