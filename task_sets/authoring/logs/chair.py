"""A discussion in which proposals are adopted, dropped and revived while the final say moves.

The family's phrasebook gives each proposal's wording under `say`, as a topic with no slots,
and has a `proof` for each.
"""

import re

from sqbench_pipeline.task_sets.authoring import Fields, Rng, fiction

from .reading import posts_in
from .writing import Log

MOVES = ("yes", "yes", "yes", "no", "no", "alike", "~wait", "~wait")


def discussion(rng: Rng, phrases: Fields) -> tuple[str, list[str]]:
    """The record, and the proposals that stand: at least three do and two do not."""
    people, waiting = fiction.people(rng, phrases["lang"], 6), list(phrases["texts"]["proof"])
    log = Log(rng, phrases, f"2026-{rng.choice(['01-05', '03-02', '03-16'])}", people)
    chief, day, count, waiting = people[0], 0, 9 * len(waiting), rng.shuffled(waiting)
    handovers = {count // 3 + 1: "handover", count // 2 + 1: "~handover"}
    handovers[3 * count // 4 + 1] = "handover"
    for turn in range(count):
        day += rng.integer(0, 1)
        if waiting and (turn < 2 or turn % 5 == 0):
            day += 1
            log.bring_up(day, turn, rng.choice(people[3:]), waiting.pop(), {})
        elif turn in handovers:
            heir = rng.choice([name for name in people[:3] if name != chief])
            log.tell(day, turn, chief, handovers[turn], {"heir": heir})
            chief = heir if handovers[turn] == "handover" else chief
        else:
            one, other = rng.sample(log.raised, 2)
            others = [name for name in people[:4] if name not in (one["who"], other["who"])]
            who, move = chief if rng.chance(0.5) else rng.choice(others), rng.choice(MOVES)
            # Nobody says again what they have said, or rules what is ruled already.
            said = {True: "yes", False: "no"}.get(one.get("stands", ""))
            if move == (said if who == chief else one["views"].get(who)):
                move = "no" if move == "yes" else "yes"
            if who == chief and move != "~wait":
                one["stands"] = other.get("stands", False) if move == "alike" else move == "yes"
            move = move if who == chief else move.title()
            log.reply(day, turn, who, move, one, other=log.name(other, day, who))
    adopted = [matter["topic"] for matter in log.raised if matter.get("stands")]
    if not 3 <= len(adopted) <= len(log.raised) - 2:
        return discussion(rng, phrases)
    head = phrases["texts"]["guide"] + phrases["chair"] + people[0] + "\n"
    return log.text(head, people[:3]), adopted


def adopted_in(phrases: Fields, record: str) -> list[str]:
    """What `discussion` returned, from the text alone."""
    chief, matters = re.findall(phrases["chair"] + "(.+)", record)[0], []
    for post in posts_in(phrases, r"(?m)^- (\S+) .*?\| (.+?) \| (.+)", record):
        if post["kind"] == "handover":
            chief = post["said"]["heir"]
        elif "ref" not in post:
            matters.append(post)
        elif post["who"] == chief:
            alike = post["kind"] == "alike" and post["other"].get("stands")
            post["ref"]["stands"] = alike or post["kind"] == "yes"
    return [matter["kind"] for matter in matters if matter.get("stands")]
