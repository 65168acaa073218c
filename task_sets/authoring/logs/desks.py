"""An office's message log: a statement stands if the desk in charge says so last. People move.

The family's phrasebook gives `desks`, each with the topics that it decides, and `remit`, the same
in the reader's words. A desk with no topics only brings things up.
"""

import re
from collections import Counter
from collections.abc import Sequence

from sqbench_pipeline.task_sets.authoring import Fields, Rng
from sqbench_pipeline.task_sets.authoring.casenotes import Fact

from .reading import posts_in
from .writing import Log

# Who states a thing, then what follows. Capitals are outside the desk in charge, and a `hint` only
# looks like a statement.
STORIES = {
    True: (
        "state", "State yes", "state no yes", "state No", "State no yes", "state ~wait",
        "State No yes", "State ~wait yes",
    ),
    False: (
        "hint", "hint", "Hint ~wait", "State", "state no", "state withdraw", "State ~wait",
        "State yes no", "State Yes", "state no Yes", "state no ~wait",
    ),
}  # fmt: skip


def desk_log(
    rng: Rng, phrases: Fields, claims: Sequence[Fact], opened: str
) -> tuple[str, list[Fact]]:
    """The log, and the claims that stand: every other one of each topic, from the first."""
    desks = list(phrases["desks"])
    mover, *staff = rng.sample(phrases["texts"]["staff"], 2 * len(desks) + 1)
    log, moved = Log(rng, phrases, opened, [mover, *staff]), rng.integer(6, 10)
    seats = [(name, desks[n // 2], 0) for n, name in enumerate(staff)]
    seats += [(mover, desks[0], 0), (mover, desks[1], moved)]

    def speaker(day: int, topic: str, move: str, author: str = "") -> tuple[int, str]:
        """The first day from `day` on which someone can make the move, and who does."""
        while True:
            remits = {name: phrases["desks"][desk] for name, desk, since in seats if since <= day}
            fit = [name for name in remits if (topic in remits[name]) == move.islower()]
            fit = [name for name in fit if name != author and (remits[name] or not author)]
            # Whoever is changing desks is the likeliest to speak out of turn.
            if free := log.free(day, fit + [mover] * (mover in fit and not move.islower())):
                return day, rng.choice(free)
            day += 1

    seen: Counter[str] = Counter()
    standing, threads = [], []
    for topic, said in claims:
        seen[topic] += 1
        standing += [(topic, said)] * (seen[topic] % 2)
        opening, *moves = rng.choice(STORIES[seen[topic] % 2 == 1]).split()
        day, author = speaker(rng.integer(0, 15), topic, opening)
        shown = "~" * (opening.lower() == "hint") + topic
        threads.append((day, topic, log.bring_up(day, 0, author, shown, said), moves))
    for day, topic, matter, moves in threads:
        for move in moves:
            day, who = speaker(day + rng.integer(1, 4), topic, move, matter["who"])
            if move == "withdraw" and matter["who"] != mover and log.free(day, [matter["who"]]):
                log.reply(day, 0, matter["who"], move, matter)
            else:
                log.reply(day, 0, who, move.replace("withdraw", "no"), matter)
    roster = "".join(
        phrases["texts"]["moved" if since else "seat"].format(who=who, desk=desk, day=log.on(since))
        for who, desk, since in seats
    )
    head = phrases["texts"]["guide"].format(remit=phrases["remit"]) + roster
    return log.text(head, [mover, *staff]), standing


def standing_in(phrases: Fields, log: str) -> list[Fact]:
    """What `desk_log` returned, from the text alone."""
    seats, matters = re.findall(r"(?m)^- (.+?): (.+?)(?: \(([\d-]{10}).*)?$", log), []
    for post in posts_in(phrases, r"(?m)^\[(\S+) .*?\] (.+)\n(.+)", log):
        desk = [d for who, d, since in seats if who == post["who"] and since <= str(post["day"])]
        matter = post.get("ref", post)
        matters += [matter] * (matter is post)
        if matter["kind"] in phrases["desks"][desk[-1]]:
            matter["stands"] = matter is post or post["kind"] == "yes"
    return [(matter["kind"], matter["said"]) for matter in matters if matter.get("stands")]
