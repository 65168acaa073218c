"""A team's chat: two managers decide, a deputy covers one's leave, and a yes may be conditional.

The family's phrasebook gives `remits`: for each manager, the remit in words and its topics.
"""

import re
from collections.abc import Sequence

from sqbench_pipeline.task_sets.authoring import Fields, Rng, fiction

from .reading import posts_in
from .writing import Log

# What follows a matter. A capital marks a speaker who has no say in it.
STORIES = {
    True: ("yes", "~wait yes", "no yes", "yes No", "No yes", "if true", "if true No"),
    False: ("no", "Yes", "~wait Yes", "yes no", "no Yes", "if ~true", "if True", "if true no"),
}
AWAY = range(7, 12)


def raised(kind: str, stands: bool, slip: object = None, **fields: object) -> Fields:
    """A matter, and whether it ends up agreed. `slip` is its field `v` as first mistyped."""
    return {"kind": kind, "stands": stands, "slip": slip} | {k: str(v) for k, v in fields.items()}


def standing(matters: Sequence[Fields]) -> list[Fields]:
    return [matter for matter in matters if matter["stands"]]


def chat_log(rng: Rng, phrases: Fields, matters: Sequence[Fields], opened: str) -> str:
    """A month's chat about at most 50 matters."""
    first, second, deputy, checker, *askers = people = fiction.people(rng, phrases["lang"], 9)
    log, covered = Log(rng, phrases, opened, people), next(iter(phrases["remits"].values()))
    leave = {"start": log.on(AWAY[0]), "end": log.on(AWAY[-1]), "who": deputy}
    log.tell(rng.integer(3, 6), 0, first, "away", leave)
    slots = rng.sample([(who, day) for who in askers for day in range(14)], len(matters))
    for matter, (asker, day) in zip(matters, slots, strict=True):
        slipped = matter["slip"] is not None and rng.chance(0.4)
        shown = matter | ({"v": matter["slip"]} if slipped else {})
        thread = log.bring_up(day, 0, asker, matter["kind"], shown)
        if slipped:
            day += (asker, day + 1) not in slots
            log.reply(day, 1, asker, "fix", thread, old=matter["slip"], new=matter["v"])
        for turn, move in enumerate(rng.choice(STORIES[matter["stands"]]).split(), 2):
            day += rng.integer(0, 2)
            who = second if matter["kind"] not in covered else deputy if day in AWAY else first
            if move == "True":
                who = rng.choice([other for other in askers if other != asker])
            elif move.endswith("true"):
                who = checker
            elif not move.islower():
                # The deputy is the likeliest to overstep.
                present = [deputy, deputy, second] + [first] * (day not in AWAY)
                who = rng.choice([other for other in present if other != who])
            log.reply(day, turn, who, move, thread, who=checker)
            if move == "if":
                thread["views"][who] = "yes"
    head = phrases["texts"]["guide"].format(first, second, *phrases["remits"])
    return log.text(head, people[1:])


def agreed(phrases: Fields, log: str) -> list[Fields]:
    """The matters that stand, from the text alone."""
    first, second = re.findall(r"(?m)^- (.+?)[:：]", log)
    covered, matters = next(iter(phrases["remits"].values())), []
    leave = {"start": "", "end": ""}
    for post in posts_in(phrases, r"(?m)^\[(\S+) .*?\] (.+?): (.*)", log):
        kind, said, matter = post["kind"], post["said"], post.get("ref")
        acting = leave["who"] if leave["start"] <= str(post["day"]) <= leave["end"] else first
        if kind == "away":
            leave = said
        elif not matter:
            matters.append(post)
        elif kind == "fix":
            matter["said"]["v"] = said["new"]
        elif kind == "true":
            matter["stands"] = matter.get("stands") or post["who"] == matter.get("checker")
        elif post["who"] == (acting if matter["kind"] in covered else second):
            matter |= {"stands": kind == "yes", "checker": said.get("who")}
    return [m["said"] | {"kind": m["kind"]} for m in matters if m.get("stands")]
