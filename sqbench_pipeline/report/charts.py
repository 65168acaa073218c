"""Inline SVG. A bar's figures stand beside it as text, and a scatter plot has a table."""

from collections.abc import Callable, Iterator, Sequence
from math import floor, log10
from typing import NamedTuple

from sqbench_pipeline.report.markup import Html, h
from sqbench_pipeline.statistics.intervals import Interval

WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM = 520, 380, 46, 14, 14, 46
_Box = tuple[float, float, float, float]


class Point(NamedTuple):
    """With `at_least`, the true cost lies somewhere to the right."""

    name: str
    cost: float
    score: float
    interval: Interval | None
    at_least: bool
    description: str


def _at(share: float) -> str:
    return f"{share:.1%}"


_TRACK = h("line.track", x1=0, x2="100%", y1=8, y2=8)


def _bar(label: str, *shapes: Html | None) -> Html:
    return h("svg.bar", _TRACK, shapes, role="img", aria_label=label, height=16)


def interval_bar(score: float, interval: Interval | None, label: str) -> Html:
    """On a scale from 0 to 100%. A score with no interval is not final, and is hollow."""
    span = interval and h("line.span", x1=_at(interval.low), x2=_at(interval.high), y1=8, y2=8)
    return _bar(label, span, h("circle.dot" if span else "circle.ring", cx=_at(score), cy=8, r=4))


def gap_bar(completion: float, performance: float, label: str) -> Html:
    kept = h("rect.kept", x=0, y=3, height=10, width=_at(performance))
    lost = h("rect.lost", x=_at(performance), y=3, height=10, width=_at(completion - performance))
    return _bar(label, kept, lost)


def scatter(points: Sequence[Point], least: float, label: str, axis: str, log_axis: str) -> Html:
    """The scores' axis reaches down to `least`, so that charts side by side can share it."""
    costs = [point.cost for point in points]
    logarithmic = min(costs) > 0 and max(costs) > 20 * min(costs)
    ticks, share = _log_scale(costs) if logarithmic else _linear_scale(costs)
    lowest = min(floor(least * 5), 4) * 20

    def x(cost: float) -> float:
        return LEFT + share(cost) * (WIDTH - LEFT - RIGHT)

    def y(score: float) -> float:
        return TOP + (1 - score) / (1 - lowest / 100) * (HEIGHT - TOP - BOTTOM)

    shapes = [h("text.axis", log_axis if logarithmic else axis, x=WIDTH / 2, y=HEIGHT - 6)]
    for level in range(lowest, 101, 10 if lowest >= 40 else 20):
        at = y(level / 100)
        shapes.append(h("line.track", x1=LEFT, x2=WIDTH - RIGHT, y1=at, y2=at))
        shapes.append(h("text.level", f"{level}%", x=LEFT - 8, y=at + 4))
    for tick in ticks:
        text = f"{tick:,.10f}".rstrip("0").rstrip(".")
        shapes.append(h("text.axis", text, x=x(tick), y=HEIGHT - BOTTOM + 18))
    places = [(x(point.cost), y(point.score)) for point in points]
    for point, (px, _) in zip(points, places, strict=True):
        if point.interval:
            low, high = map(y, point.interval)
            shapes.append(h("line.whisker", x1=px, x2=px, y1=low, y2=high))
    taken = [(px - 5, py - 5, px + 5, py + 5) for px, py in places]
    for point, (px, py) in zip(points, places, strict=True):
        kind = "circle.ring" if point.at_least else "circle.dot"
        shapes.append(h(kind, h("title", point.description), cx=px, cy=py, r=4.5))
        shapes += _label(point.name, px, py, taken)
    return h("svg.plot", shapes, viewBox=f"0 0 {WIDTH} {HEIGHT}", role="img", aria_label=label)


def _linear_scale(costs: Sequence[float]) -> tuple[list[float], Callable[[float], float]]:
    most = max(costs) * 1.1 or 1.0
    unit = 10.0 ** floor(log10(most / 4))
    step = next(unit * times for times in (1, 2, 5, 10) if most / (unit * times) <= 5)
    return [step * at for at in range(floor(most / step) + 1)], lambda cost: cost / most


def _log_scale(costs: Sequence[float]) -> tuple[list[float], Callable[[float], float]]:
    low, high = log10(min(costs)) - 0.15, log10(max(costs)) + 0.15
    times = (1, 3) if high - low < 3 else (1,)
    ticks = [n * 10.0**power for power in range(floor(low), floor(high) + 1) for n in times]
    inside = [tick for tick in ticks if low <= log10(tick) <= high]
    return inside, lambda cost: (log10(cost) - low) / (high - low)


def _label(name: str, x: float, y: float, taken: list[_Box]) -> Iterator[Html]:
    """At the nearest free place. With none, the point keeps only its tooltip and its table row."""
    name = name if len(name) <= 26 else f"{name[:12]}…{name[-13:]}"
    width = sum(6.3 if character.isascii() else 12 for character in name)
    for rise in (0, -13, 13, -26, 26, -39, 39, -52, 52):
        for left in (x + 9, x - 9 - width):
            box = (left, y + rise - 6, left + width, y + rise + 6)
            inside = box[0] >= LEFT and box[2] <= WIDTH and 0 <= box[1] <= HEIGHT - BOTTOM - 12
            if inside and not any(_overlap(box, other) for other in taken):
                taken.append(box)
                end, anchor = (x + 9, "start") if left > x else (x - 9, "end")
                if rise:
                    yield h("line.leader", x1=x, y1=y, x2=end, y2=y + rise)
                yield h("text.name", name, x=end, y=y + rise + 4, text_anchor=anchor)
                return


def _overlap(one: _Box, other: _Box) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]
