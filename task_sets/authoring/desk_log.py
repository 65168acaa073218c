"""An office's message log, where a statement stands only if the desk in charge says so last.

The family's phrasebook adds `lang`, `desks` (each with the topics that it decides) and `remit`
(the same in the reader's words). Replies point back by sender and day, never by subject.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import date, timedelta

from sqbench_pipeline.task_sets.authoring import Fields, Rng
from sqbench_pipeline.task_sets.authoring.casenotes import (
    Fact,
    heard,
    phrasebook,
    say,
    solved_reading,
)

# Who speaks, in order. Capitals are the desk in charge: S states, Y upholds, N overrules,
# W puts off, and L only looks like a statement.
STANDS = ("S", "sY", "SNY", "Sn", "sNY", "SW", "snY", "sWY")
FALLS = ("L", "SN", "sW", "L", "sYN", "sy", "SNy", "SNW", "lW", "s")
REPLIES = {"y": "upheld", "n": "overruled", "w": "~put_off"}
MONTHS = "January February March April May June July August September October November December"
WEEKDAYS = {
    "zh": ("周一", "周二", "周三", "周四", "周五"),
    "en": ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday"),
}


def spoken(lang: str, day: date | str) -> str:
    """A day as people say it, without the year."""
    month, number = int(str(day)[5:7]), int(str(day)[8:10])
    return f"{month}月{number}日" if lang == "zh" else f"{number} {MONTHS.split()[month - 1]}"


def _names_for(lang: str, day: date, today: date) -> list[str]:
    """The ways to point at an earlier working day, the most natural last."""
    zh, weekday = lang == "zh", WEEKDAYS[lang][day.weekday()]
    weeks = ((today - day).days + day.weekday()) // 7
    names = [spoken(lang, day) if zh else f"on {spoken(lang, day)}"]
    names += [f"本{weekday}" if zh else f"on {weekday} this week"] * (weeks == 0)
    names += [f"上{weekday}" if zh else f"on {weekday} of last week"] * (weeks == 1)
    return names + ["昨天" if zh else "yesterday"] * ((today - day).days == 1)


def _with_replies(phrases: Fields) -> Fields:
    common: Fields = phrasebook(__file__)[phrases["lang"]]
    return common | phrases | {"say": phrases["say"] | common["say"]}


def desk_log(
    rng: Rng, phrases: Fields, claims: Sequence[Fact], opened: str
) -> tuple[str, list[Fact]]:
    """The log, and the claims that stand: every other one of each topic, from the first."""
    phrases = _with_replies(phrases)
    lang, desks = phrases["lang"], list(phrases["desks"])
    days = [date.fromisoformat(opened) + timedelta(n) for n in range(120)]
    days = [day for day in days if day.weekday() < 5]
    mover, *staff = rng.sample(phrases["staff"], 2 * len(desks) + 1)
    moved = rng.integer(6, 10)
    posts = [(name, desks[n // 2], 0) for n, name in enumerate(staff)]
    posts += [(mover, desks[0], 0), (mover, desks[1], moved)]
    messages: dict[tuple[int, str], str] = {}

    def slot(day: int, topic: str, in_charge: bool) -> tuple[int, str]:
        """Nobody writes twice in a day, so that a sender and a day name one message."""
        while True:
            desk_of = {name: desk for name, desk, since in posts if since <= day}
            fit = [n for n, d in desk_of.items() if (topic in phrases["desks"][d]) == in_charge]
            if free := [name for name in fit if (day, name) not in messages]:
                return day, rng.choice(free)
            day += 1

    seen: Counter[str] = Counter()
    standing = []
    for topic, slots in claims:
        seen[topic] += 1
        standing += [(topic, slots)] * (seen[topic] % 2)
        opening, *replies = list(rng.choice(STANDS if seen[topic] % 2 else FALLS))
        day, _ = first = slot(rng.integer(0, 15), topic, opening.isupper())
        messages[first] = say(rng, phrases, "~" * (opening in "Ll") + topic, **slots)
        for reply in replies:
            day, sender = slot(day + rng.integer(1, 4), topic, reply.isupper())
            messages[day, sender] = say(
                rng,
                phrases,
                REPLIES[reply.lower()],
                who=phrases["self"] if sender == first[1] else first[1],
                when=rng.choice(_names_for(lang, days[first[0]], days[day])[-2:]),
            )
    roster = [
        f"- {name}: {desk}" + f" ({days[n]}{phrases['on']})" * bool(n) for name, desk, n in posts
    ]
    entries = [
        f"[{days[day]} {WEEKDAYS[lang][days[day].weekday()]}] {sender}\n{text}\n"
        for (day, sender), text in sorted(
            rng.shuffled(list(messages.items())), key=lambda m: m[0][0]
        )
    ]
    return "\n".join(
        [phrases["guide"].format(remit=phrases["remit"]), *roster, "", *entries]
    ), standing


def standing_in(phrases: Fields, log: str) -> list[Fact]:
    """What `desk_log` returned, from the text alone."""
    posts = re.findall(r"(?m)^- (.+?): (.+?)(?: \(([\d-]{10}).*)?$", log)
    claims: dict[tuple[str, date], Fact] = {}
    stands = {}
    for day, sender, text in re.findall(r"(?m)^\[(\S+) \S+\] (.+)\n(.+)", log):
        (topic, slots), today = heard(phrases, text), date.fromisoformat(day)
        desk = [desk for name, desk, since in posts if name == sender and since <= day][-1]
        if topic in ("upheld", "overruled"):
            who = sender if slots["who"] == phrases["self"] else slots["who"]
            (key,) = (
                (name, then)
                for name, then in claims
                if name == who and slots["when"] in _names_for(phrases["lang"], then, today)
            )
            if claims[key][0] in phrases["desks"][desk]:
                stands[key] = topic == "upheld"
        elif topic != "~":
            claims[sender, today], stands[sender, today] = (
                (topic, slots),
                topic in phrases["desks"][desk],
            )
    return [claim for key, claim in claims.items() if stands[key]]


def solved_from_log(
    solve: Callable[..., object], phrases: Fields, **options: str | int | bool
) -> Fields:
    return solved_reading(solve, _with_replies(phrases), standing_in, **options)
