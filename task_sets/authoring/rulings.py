"""A discussion in which proposals are adopted, dropped and revived while the final say moves."""

import re
from datetime import timedelta

from sqbench_pipeline.task_sets.authoring import Fields, Lang, Rng, fiction
from sqbench_pipeline.task_sets.authoring.casenotes import heard, phrasebook, say

TOPICS = ("agree", "agree", "agree", "refuse", "refuse", "alike", "~agree", "~refuse")


def wording(lang: Lang) -> Fields:
    return dict(phrasebook(__file__)[lang])


def names_of(phrases: Fields, raised: list[Fields], one: Fields) -> list[str]:
    """The ways to point at a proposal, given those raised so far."""
    own = [other for other in raised if other["who"] == one["who"]]
    forms = phrases["names"][: 2 + (own[-1] is one)]
    return [form.format(nth=own.index(one) + 1, **one) for form in forms]


def discussion(rng: Rng, lang: Lang, proposals: dict[str, str]) -> tuple[str, list[str]]:
    """The record, and the keys of the proposals that stand: at least three do and two do not."""
    phrases, people = wording(lang), fiction.people(rng, lang, 6)
    chief, day = people[0], rng.date("2026-01-05", "2026-03-01")
    lines, waiting = [phrases["head"].format(chief=chief)], rng.shuffled(list(proposals))
    raised: list[Fields] = []
    count = 9 * len(proposals)
    for turn in range(count):
        day += timedelta(rng.integer(1, 2))
        if waiting and (turn < 2 or turn % 5 == 0):
            who, key = rng.choice(people[3:]), waiting.pop()
            raised.append({"who": who, "on": str(day), "key": key, "stands": False})
            text = say(rng, phrases, "propose", text=proposals[key])
        elif turn in (count // 3 + 1, count // 2 + 1, 3 * count // 4 + 1):
            who, heir = chief, rng.choice([name for name in people[:3] if name != chief])
            topic = "~handover" if turn == count // 2 + 1 else "handover"
            text, chief = say(rng, phrases, topic, heir=heir), heir if topic[0] != "~" else chief
        else:
            who, topic = chief if rng.chance(0.5) else rng.choice(people[:4]), rng.choice(TOPICS)
            one, other = rng.sample(raised, 2)
            ref, second = (rng.choice(names_of(phrases, raised, p)) for p in (one, other))
            text = say(rng, phrases, topic, ref=ref, other=second)
            if who == chief and topic[0] != "~":
                one["stands"] = other["stands"] if topic == "alike" else topic == "agree"
        lines.append(f"- {day} | {who} | {text}")
    record, adopted = "\n".join([*lines, ""]), [p["key"] for p in raised if p["stands"]]
    if not 3 <= len(adopted) <= len(proposals) - 2:
        return discussion(rng, lang, proposals)
    assert standing(phrases, record) == [proposals[key] for key in adopted]
    return record, adopted


def standing(phrases: Fields, record: str) -> list[str]:
    """The texts of the proposals that stand, read back from the record alone."""
    chief = re.findall(phrases["head"].format(chief="(.+)"), record)[0]
    raised: list[Fields] = []
    for day, who, text in re.findall(r"^- (\S+) \| (.+?) \| (.+)", record, re.MULTILINE):
        topic, said = heard(phrases, text)
        if topic == "propose":
            raised.append({"who": who, "on": day, "text": said["text"], "stands": False})
        elif who == chief and topic == "handover":
            chief = said["heir"]
        elif who == chief and topic != "~":
            named = {name: p for p in raised for name in names_of(phrases, raised, p)}
            stands = named[said["other"]]["stands"] if topic == "alike" else topic == "agree"
            named[said["ref"]]["stands"] = stands
    return [p["text"] for p in raised if p["stands"]]
