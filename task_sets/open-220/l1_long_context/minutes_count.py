"""Deduce who certainly backed each motion from three years of weighted secret-ballot totals."""

from dataclasses import dataclass
from datetime import date
from itertools import product

from sqbench_pipeline.task_sets.authoring import Family, Fields, Rng, Variant, fiction, json_file
from sqbench_pipeline.task_sets.authoring.casenotes import phrasebook, say

VARIANTS = (
    Variant("zh", "proxy"),
    Variant("zh", "recusal"),
    Variant("zh", "proxy", "recusal"),
    Variant("en", "proxy", "recusal"),
)
OWNERS, YEARS, MEETINGS = 9, 3, 6
# A ballot has one hexadecimal digit for each owner, so a year's ballots add up to its return.
Ballots = tuple[int, ...]


def _backs(ballot: int, owner: int) -> int:
    return ballot >> 4 * owner & 1


@dataclass
class Meeting:
    motion: str
    voters: list[int]
    tallies: dict[int, int]
    opening: list[str]
    closing: list[str]


class Building:
    def __init__(self, rng: Rng, variant: Variant) -> None:
        self.rng, self.variant = rng, variant
        self.phrases = phrasebook(__file__)[variant.lang]
        self.names = fiction.people(rng, variant.lang, OWNERS)
        self.votes = rng.sample(range(4, 22), OWNERS)
        self.ids = fiction.ids(rng, "Y", YEARS * MEETINGS, 3)

    def say(self, topic: str, *owners: int, **slots: object) -> str:
        names = dict(zip("ab", (self.names[owner] for owner in owners), strict=False))
        return say(self.rng, self.phrases, topic, **names, **slots)

    def listed(self, numbers: list[int]) -> str:
        pairs = zip(self.names, numbers, strict=True)
        return self.variant.say("、", ", ").join(f"{name} {number}" for name, number in pairs)

    def meeting(self, *, sale: bool) -> Meeting:
        rng, variant = self.rng, self.variant
        seller, sold = (
            rng.choice([o for o in range(OWNERS) if self.votes[o] > 7]),
            rng.integer(2, 4),
        )
        buyer = rng.choice([o for o in range(OWNERS) if o != seller])
        opening = []
        if sale or rng.chance(0.25):
            done = sale or rng.chance(0.3)
            opening.append(self.say("transfer" if done else "~transfer", seller, buyer, n=sold))
            self.votes[seller] -= sold * done
            self.votes[buyer] += sold * done
        away, holder, other = rng.sample(range(OWNERS), 3)
        absence = rng.choice(
            ["present", "absent", *["written", "written", "spoken"] * ("proxy" in variant)]
        )
        opening.append(self.say(absence, away, holder))
        blocs = {owner: [owner] for owner in range(OWNERS) if owner != away or absence == "present"}
        blocs[holder] += [away] * (absence == "written")
        if "recusal" in variant and rng.chance(0.9 if absence == "present" else 0.15):
            opening.append(self.say("recused", other))
            del blocs[other]
        tallies = {0: 0}
        for bloc in blocs.values():
            mark, weight = sum(16**owner for owner in bloc), sum(self.votes[o] for o in bloc)
            tallies |= {ballot + mark: tally + weight for ballot, tally in tallies.items()}
        return Meeting(self.ids.pop(), list(blocs), tallies, opening, [])

    def ballot(self, meeting: Meeting) -> list[int]:
        """About five ways of voting that give one total. The first is how the owners voted."""
        ways: dict[int, list[int]] = {}
        for ballot, tally in meeting.tallies.items():
            ways.setdefault(tally, []).append(ballot)
        ranked = sorted(self.rng.shuffled(list(ways.values())), key=lambda w: abs(len(w) - 5))
        return self.rng.shuffled(self.rng.choice(ranked[:8]))

    def narrow(self, year: list[Meeting], truth: Ballots, fits: list[Ballots]) -> list[Ballots]:
        """Adds a true note by the teller, if the one drawn helps without giving much away."""
        rng = self.rng
        first, last = sorted(rng.sample(range(MEETINGS), 2))
        a, b = rng.sample([o for o in year[first].voters if o in year[last].voters], 2)
        if rng.chance(0.5):
            first = last
        else:
            b = a

        def backers(ballots: Ballots) -> int:
            return _backs(ballots[first], a) + _backs(ballots[last], b)

        topic = (("together", "apart"), ("steady", "turned"))[a == b][backers(truth) % 2]
        allowed = (1,) if backers(truth) == 1 else (0, 2)
        if a != b and backers(truth) < 2 and rng.chance(0.5):
            topic, allowed = "not_both", (0, 1)
        left = [ballots for ballots in fits if backers(ballots) in allowed]
        if not max(3, len(fits) * 0.35) <= len(left) <= len(fits) * 0.8:
            return fits
        note = self.say(topic, a, b, id=year[first].motion, other=year[last].motion)
        year[last].closing.append(note)
        return left

    def vote(self, year: list[Meeting], lost: int, *, doubt: bool) -> tuple[Ballots, list[Ballots]]:
        """How a year's votes went, and every way that fits its minutes.

        With `doubt`, the lost total stays open. Only a sale in mid-year makes that possible.
        """
        while True:
            ways = [self.ballot(meeting) for meeting in year]
            truth = tuple(way[0] for way in ways)
            returned, unminuted = sum(truth), year[lost].tallies
            fits = [
                (*others[:lost], rest, *others[lost:])
                for others in product(*ways[:lost], *ways[lost + 1 :])
                if (rest := returned - sum(others)) in unminuted
            ]
            if not 10 <= len(fits) <= 60:
                continue
            for _ in range(60):
                fits = self.narrow(year, truth, fits) if len(fits) > 6 else fits
            if len(fits) <= 6 and len({unminuted[ballots[lost]] for ballots in fits}) > doubt:
                assert truth in fits
                return truth, fits
            for meeting in year:
                meeting.closing.clear()

    def minutes(self, meeting: Meeting, number: int, day: date, count: str) -> str:
        rng, phrases = self.rng, self.phrases
        reports = [text.format(rng.integer(12, 60)) for text in rng.sample(phrases["reports"], 5)]
        work = rng.choice(phrases["works"]).format(rng.choice(phrases["places"]))
        debate = [
            self.say("motion", id=meeting.motion, work=work, price=rng.integer(8000, 78000, 500)),
            *(self.say("speech", owner) for owner in rng.sample(meeting.voters, 2)),
            count,
        ]
        parts = (rng.shuffled(meeting.opening + reports), debate, meeting.closing)
        lines = [self.variant.say("", " ").join(part) for part in parts if part]
        return "\n".join([self.say("title", n=number, day=day), *lines])


def make(rng: Rng, variant: Variant) -> Fields:
    building, start = Building(rng, variant), rng.integer(2019, 2023)
    register, total = building.listed(building.votes), sum(building.votes)
    years = [[building.meeting(sale=n in (2, 4)) for n in range(MEETINGS)] for _ in range(YEARS)]
    backers: dict[str, list[str]] = {}
    votes: dict[str, int | None] = {}
    totals: dict[str, list[int]] = {}
    corrections: list[str] = []
    carried, papers, doubtful = [], [], rng.integer(0, YEARS - 1)
    for y, year in enumerate(years):
        lost, miscopied = rng.sample(range(MEETINGS), 2)
        truth, fits = building.vote(year, lost, doubt=y == doubtful)
        rng.choice(year).opening += corrections
        corrections = []
        for n, meeting in enumerate(year):
            motion, tally = meeting.motion, meeting.tallies[truth[n]]
            backers[motion] = [
                name
                for owner, name in enumerate(building.names)
                if all(_backs(ballots[n], owner) for ballots in fits)
            ]
            carried += [motion] * all(2 * meeting.tallies[b[n]] > total for b in fits)
            if n == miscopied and y < YEARS - 1:
                corrections = [building.say("correction", id=motion, n=tally)]
                tally += rng.choice([-3, -2, 2, 3])
            count = building.say("lost" if n == lost else "tally", n=tally)
            day = date(start + y, 2 * n + 2, rng.integer(3, 26))
            papers.append(building.minutes(meeting, y * MEETINGS + n + 1, day, count))
        possible = sorted({year[lost].tallies[ballots[lost]] for ballots in fits})
        totals[year[lost].motion] = possible
        votes[year[lost].motion] = possible[0] if len(possible) == 1 else None
        counts = [sum(_backs(ballot, owner) for ballot in truth) for owner in range(OWNERS)]
        papers.append(building.say("year", year=start + y, counts=building.listed(counts)))
    answer = {"backers": backers, "votes": votes, "possible": totals, "carried": carried}
    return {
        "prompt": building.phrases["prompt"].format(
            register=register,
            document="\n\n".join(papers),
            lost=variant.say("、", ", ").join(votes),
        ),
        "criteria": [
            {"type": "json", "path": path, "expected": value, "unordered": True}
            for path, value in (
                *((f"backers.{motion}", names) for motion, names in backers.items()),
                *((f"possible.{motion}", numbers) for motion, numbers in totals.items()),
                ("votes", votes),
                ("carried", carried),
            )
        ],
        "risks": {
            "formats": "json",
            "citations": {"at": "answer#carried", "pattern": r"Y\d{3}"},
            "unknown": [f"answer#votes.{motion}" for motion in votes if votes[motion] is None],
        },
        "reference": {"answer": json_file(answer)},
    }


FAMILY = Family(layer="L1", category="long-context-reasoning", variants=VARIANTS, make=make)
