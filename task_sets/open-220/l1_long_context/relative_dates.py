"""Bound the dates of events from vague recollections and shop rules, with one rumour false."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from sqbench_pipeline.task_sets.authoring import Family, Fields, Rng, Variant, fiction, json_file
from sqbench_pipeline.task_sets.authoring.casenotes import phrasebook, say

VARIANTS = (
    Variant("zh", "week", "working", "corrected"),
    Variant("zh", "working", "paused"),
    Variant("zh", "week", "working", "paused", "corrected"),
    Variant("en", "week", "working", "paused", "corrected"),
)
SHOPS, KINDS, CROSS_LINKS, RUMOURS, ASKED = 4, 10, 16, 7, 12
# Days count from a Monday. The last event has no latest day, so the horizon alone ends it.
EVENTS, HORIZON = SHOPS * KINDS, 260
Bounds = tuple[list[int], list[int]]


class Link(NamedTuple):
    """Event `a` lies `low` to `high` days, working days or weeks after event `b`."""

    kind: str
    a: int
    b: int
    low: int
    high: int

    def span(self, day: int) -> tuple[int, int]:
        if self.kind == "week":
            monday = (day // 7 + self.low) * 7
            return monday, monday + 6
        if self.kind == "working":
            weeks, weekday = divmod(_working(day) + self.low, 5)
            return 7 * weeks + weekday, 7 * weeks + weekday
        return day + self.low, day + self.high

    def holds(self, days: Sequence[int]) -> bool:
        first, last = self.span(days[self.b])
        return first <= days[self.a] <= last


def _working(day: int) -> int:
    return day // 7 * 5 + min(day % 7, 4)


def _tightened(bounds: Bounds, links: Sequence[Link], free: Sequence[set[int]]) -> Bounds | None:
    """None if nothing fits. No span falls as its day rises, so each bound is a whole history."""
    (early, late), before = (list(side) for side in bounds), None
    while before != (early, late):
        before = (early[:], late[:])
        for link in links:
            a, b, span = link.a, link.b, link.span
            early[a] = max(early[a], span(early[b])[0])
            late[a] = min(late[a], span(late[b])[1])
            while early[b] <= late[b] and span(early[b])[1] < early[a]:
                early[b] += 1
            while early[b] <= late[b] and span(late[b])[0] > late[a]:
                late[b] -= 1
        for event, days in enumerate(free):
            while early[event] not in days and early[event] <= late[event]:
                early[event] += 1
            if early[event] > late[event]:
                return None
            while late[event] not in days:
                late[event] -= 1
    return early, late


class History:
    def __init__(self, rng: Rng, variant: Variant) -> None:
        self.rng, self.variant = rng, variant
        self.phrases = phrasebook(__file__)[variant.lang]
        self.monday = date(2021, 1, 4).toordinal() + 7 * rng.integer(0, 200)
        shops = rng.sample(self.phrases["shops"], SHOPS)
        kinds = rng.sample(list(self.phrases["events"]), KINDS)
        shut = {shop: rng.integer(0, 6) for shop in shops}
        only = {kind: sorted(rng.sample(range(7), rng.integer(3, 4))) for kind in kinds[:6]}
        weekdays, comma = self.phrases["weekdays"], variant.say("、", ", ")
        self.notes = [self.say("shut", shop=s, day=weekdays[day]) for s, day in shut.items()]
        self.notes += [
            self.say("only", what=kind, days=comma.join(weekdays[day] for day in days))
            for kind, days in only.items()
        ]
        self.events = rng.shuffled([(shop, kind) for shop in shops for kind in kinds])
        self.names = [self.phrases["name"].format(shop=s, what=k) for s, k in self.events]
        self.free: list[set[int]] = []
        self.days: list[int] = []
        for shop, kind in self.events:
            usual = [day for day in only.get(kind, range(7)) if day != shut[shop]]
            self.free.append({week + day for week in range(0, HORIZON, 7) for day in usual})
            after = max(self.days, default=50)
            self.days.append(next(d for d in range(after + 1, after + 8) if d % 7 in usual))
        for kind in kinds[5:] if "paused" in variant else ():
            self.pause(kind)

    def say(self, topic: str, **slots: object) -> str:
        return say(self.rng, self.phrases, topic, **slots)

    def dated(self, day: int) -> date:
        return date.fromordinal(self.monday + day)

    def pause(self, kind: str) -> None:
        events = [n for n, event in enumerate(self.events) if event[1] == kind]
        first = self.days[self.rng.choice(events)] + self.rng.choice([-4, 1])
        days = range(first, first + 4)
        if all(self.days[event] not in days for event in events):
            low, high = self.dated(days[0]), self.dated(days[-1])
            self.notes.append(self.say("paused", what=kind, low=low, high=high))
            for event in events:
                self.free[event].difference_update(days)

    def link(self, a: int, b: int) -> Link:
        rng, first, last = self.rng, self.days[b], self.days[a]
        kind = rng.choice(["gap"] * 4 + [k for k in ("week", "working") if k in self.variant])
        if kind == "week" and (weeks := last // 7 - first // 7) <= 2:
            return Link(kind, a, b, weeks, weeks)
        if kind == "working" and last % 7 < 5:
            return Link(kind, a, b, *[_working(last) - _working(first)] * 2)
        width = rng.integer(4, 7)
        low = max(2, last - first - rng.integer(1, width - 1)) if last - first > 1 else 1
        return Link("gap", a, b, low, low + width)

    def pair(self, taken: Sequence[Link]) -> tuple[int, int]:
        while True:
            b = self.rng.integer(0, EVENTS - 5)
            a = b + self.rng.integer(3, 11)
            if a < EVENTS - 1 and all((a, b) != (link.a, link.b) for link in taken):
                return a, b

    def rumour(self, taken: Sequence[Link], error: int = 0) -> Link:
        a, b = self.pair(taken)
        low = max(1, self.days[a] - self.days[b] - self.rng.integer(0, 3) + error)
        return Link("gap", a, b, low, low + 3)

    def told(self, link: Link, topic: str | None = None) -> str:
        week = self.phrases["weeks"][link.low] if link.kind == "week" else ""
        a, b = self.names[link.a], self.names[link.b]
        return self.say(topic or link.kind, a=a, b=b, low=link.low, high=link.high, week=week)

    def evidence(self) -> tuple[list[Link], Bounds]:
        rng = self.rng
        links = [self.link(a, max(0, a - rng.integer(2, 5))) for a in range(1, EVENTS - 1)]
        for _ in range(CROSS_LINKS):
            links.append(self.link(*self.pair(links)))
        b = rng.integer(EVENTS - 12, EVENTS - 6)
        links.append(Link("later", EVENTS - 1, b, self.days[-1] - self.days[b] - 2, HORIZON))
        early, late = [0] * EVENTS, [HORIZON] * EVENTS
        for event in (rng.integer(0, 8), rng.integer(24, EVENTS - 2)):
            early[event] = self.days[event] - rng.integer(2, 6)
            late[event] = self.days[event] + rng.integer(2, 6)
            low, high = self.dated(early[event]), self.dated(late[event])
            self.notes.append(self.say("dated", a=self.names[event], low=low, high=high))
        bounds = _tightened((early, late), links, self.free)
        assert bounds
        assert min(bounds[0]) > 7
        assert max(bounds[1][:-1]) < HORIZON - 7
        return links, bounds

    def rumours(self, links: list[Link], firm: Bounds) -> tuple[list[Link], dict[Link, Bounds]]:
        """The false one fits the reliable notes, and clashes only with other hearsay."""
        while True:
            true: list[Link] = []
            for _ in range(RUMOURS - 1):
                true.append(self.rumour(links + true))
            known = _tightened(firm, links + true, self.free)
            assert known
            for _ in range(25):
                false = self.rumour(links + true, self.rng.choice([-6, -5, -4, 4, 5, 6]))
                if _tightened(known, [false, *links, *true], self.free):
                    continue
                if not (base := _tightened(firm, [false, *links], self.free)):
                    continue
                cases = {false: known}
                for doubted in true:
                    rest = [false, *(link for link in true if link != doubted), *links]
                    if case := _tightened(base, rest, self.free):
                        cases[doubted] = case
                if 2 <= len(cases) <= 3:
                    return [false, *true], cases

    def document(self, links: list[Link], rumours: dict[Link, str], ids: list[str]) -> str:
        rng, people = self.rng, fiction.people(self.rng, self.variant.lang, 14)
        notes = [(ids.pop(), "firm", note) for note in self.notes]
        notes += [(label, "hearsay", self.told(link)) for link, label in rumours.items()]
        corrections = []
        for link in links:
            label, error = ids.pop(), 0
            if "corrected" in self.variant and link.kind == "gap" and rng.chance(0.12):
                error = rng.integer(1, 3)
                corrections.append(self.say("correction", id=label, low=link.low, high=link.high))
            copied = link._replace(low=link.low + error, high=link.high + error)
            notes.append((label, "firm", self.told(copied)))
        for _ in range(6):
            notes.append((ids.pop(), "firm", self.told(self.rumour(links, 5), "planned")))
        for name, (_, kind) in zip(self.names, self.events, strict=True):
            colour = self.say("colour", a=name, text=rng.choice(self.phrases["events"][kind]))
            notes.append((ids.pop(), "firm", colour))
        paragraphs = [
            f"[{label}] {self.say(source, who=rng.choice(people), text=text)}"
            for label, source, text in rng.shuffled(notes)
        ]
        return "\n".join(paragraphs + [f"[{ids.pop()}] {text}" for text in corrections])


def make(rng: Rng, variant: Variant) -> Fields:
    history, ids = History(rng, variant), fiction.ids(rng, "P", 180, 3)
    links, firm = history.evidence()
    rumours, cases = history.rumours(links, firm)
    for doubted, bounds in cases.items():
        for days in bounds:
            assert [link for link in links + rumours if not link.holds(days)] == [doubted]
    early = [min(bounds[0][event] for bounds in cases.values()) for event in range(EVENTS)]
    late = [max(bounds[1][event] for bounds in cases.values()) for event in range(EVENTS)]
    assert all(a <= day <= b for a, day, b in zip(early, history.days, late, strict=True))

    def interest(event: int) -> int:
        """How many different bounds it gets, without the hearsay and under each suspect."""
        return len({(lows[event], highs[event]) for lows, highs in (firm, *cases.values())})

    ranked = sorted(rng.shuffled(range(EVENTS - 1)), key=interest, reverse=True)
    asked = rng.shuffled([*ranked[: ASKED - 4], *rng.sample(ranked[ASKED - 4 :], 3), EVENTS - 1])
    labels = {link: ids.pop() for link in rumours}
    dates = {
        f"q{n}": {
            "earliest": history.dated(early[event]),
            "latest": history.dated(late[event]) if event < EVENTS - 1 else None,
        }
        for n, event in enumerate(asked, 1)
    }
    suspects = sorted(labels[link] for link in cases)
    return {
        "prompt": history.phrases["prompt"].format(
            year=history.dated(history.days[EVENTS // 2]).year,
            count=RUMOURS,
            monday=history.dated(49),
            document=history.document(links, labels, ids),
            questions="\n".join(f"  q{n}: {history.names[e]}" for n, e in enumerate(asked, 1)),
        ),
        "criteria": [
            *({"type": "json", "path": f"dates.{q}", "expected": v} for q, v in dates.items()),
            {"type": "json", "path": "suspects", "expected": suspects, "unordered": True},
        ],
        "risks": {
            "formats": "json",
            "citations": {"at": "answer#suspects", "pattern": r"P\d{3}"},
            "unknown": [f"answer#dates.{q}.latest" for q in dates if not dates[q]["latest"]],
        },
        "reference": {"answer": json_file({"suspects": suspects, "dates": dates})},
    }


FAMILY = Family(layer="L1", category="long-context-reasoning", variants=VARIANTS, make=make)
