"""Track bookings through a long group chat, then pick the sessions that best fill three halls."""

from collections.abc import Sequence
from typing import NamedTuple

from sqbench_pipeline.task_sets.authoring import Family, Fields, Rng, Variant, fiction, json_file
from sqbench_pipeline.task_sets.authoring.casenotes import phrasebook, say

VARIANTS = (
    Variant("zh", "copy"),
    Variant("zh", "handover", "swap"),
    Variant("zh", "swap", "copy"),
    Variant("zh", "handover", "swap", "copy"),
    Variant("en", "handover", "swap", "copy"),
)
MESSAGES = (190, 340)
# What one unit of a change does to the start, the length and the headcount.
STEPS = {
    "more": (0, 0, 1),
    "fewer": (0, 0, -1),
    "later": (1, 0, 0),
    "earlier": (-1, 0, 0),
    "longer": (0, 1, 0),
    "shorter": (0, -1, 0),
}


class Booking(NamedTuple):
    start: int
    hours: int
    seats: int


class Change(NamedTuple):
    id: str
    author: str
    kind: str
    session: str
    value: int | str


class Bid(NamedTuple):
    start: int
    end: int
    seats: int
    owner: str
    session: str


class Plan(NamedTuple):
    total: int
    held: tuple[Bid, ...]
    tied: bool


def _after(bookings: dict[str, Booking], changes: Sequence[Change]) -> dict[str, Booking]:
    state = dict(bookings)
    for _, _, kind, session, value in changes:
        start, hours, seats = state[session]
        if isinstance(value, int):
            a, b, c = STEPS[kind]
            state[session] = Booking(start + a * value, hours + b * value, seats + c * value)
        elif kind == "copy":
            state[session] = Booking(start, hours, state[value].seats)
        else:
            state[session] = Booking(state[value].start, hours, seats)
            state[value] = state[value]._replace(start=start)
    return state


def _sensible(state: dict[str, Booking]) -> bool:
    return all(8 <= s <= 22 - h and 2 <= h <= 5 and 55 <= n <= 135 for s, h, n in state.values())


def _best(bids: Sequence[Bid], halls: Sequence[int]) -> Plan:
    """Sweeps the day, keeping the best plan for each way in which the halls can be occupied."""
    free = (0, "")
    plans = {(free,) * len(halls): Plan(0, (), tied=False)}
    for bid in [*sorted(bids), Bid(24, 24, max(halls) + 1, "", "")]:
        earlier, plans = plans, {}
        for occupied, plan in earlier.items():
            now = tuple(use if use[0] > bid.start else free for use in occupied)
            options = [(now, plan)]
            if all(owner != bid.owner for _, owner in now):
                total = plan.total + bid.seats * (bid.end - bid.start)
                taken = Plan(total, (*plan.held, bid), plan.tied)
                options += [
                    ((*now[:n], (bid.end, bid.owner), *now[n + 1 :]), taken)
                    for n, size in enumerate(halls)
                    if now[n] is free and bid.seats <= size
                ]
            for key, option in options:
                rival = plans.setdefault(key, option)
                if option.total > rival.total:
                    plans[key] = option
                elif option.total == rival.total and (option.tied or option.held != rival.held):
                    plans[key] = rival._replace(tied=True)
    (plan,) = plans.values()
    return plan


def _hall_by_hall(bids: Sequence[Bid], halls: Sequence[int]) -> int:
    """The total of the obvious method, which fills each hall as well as it can in turn."""
    total = 0
    for size in halls:
        plan = _best(bids, [size])
        total += plan.total
        for held in plan.held:
            bids = [
                b
                for b in bids
                if b.owner != held.owner or b.end <= held.start or held.end <= b.start
            ]
    return total


class Chat:
    def __init__(self, rng: Rng, variant: Variant) -> None:
        self.rng, self.variant = rng, variant
        self.phrases = phrasebook(__file__)[variant.lang]
        self.sessions: list[str] = rng.shuffled(self.phrases["sessions"].split())
        self.people = fiction.people(rng, variant.lang, 7)
        self.owners = dict(zip(self.sessions, rng.shuffled(self.people * 4), strict=False))
        self.halls = [rng.integer(135, 150, 5), rng.integer(108, 116, 2), rng.integer(90, 98, 2)]
        self.lines: list[str] = []
        self.changes: list[Change] = []
        self.proposals: list[Change] = []
        self.recallable: list[Change] = []
        self.first: dict[str, Booking] = {}
        for session, owner in self.owners.items():
            hours, seats = rng.integer(2, 4), rng.integer(70, 115)
            start = rng.integer(8, 21 - hours)
            self.first[session] = Booking(start, hours, seats)
            self.post(owner, "open", s=session, v=seats, start=start, end=start + hours)
        self.state = self.first

    def post(self, author: str, kind: str, **slots: object) -> str:
        number = f"#{len(self.lines) + 1}"
        self.lines.append(f"{number} {author}: {say(self.rng, self.phrases, kind, **slots)}")
        return number

    def adopt(self, change: Change) -> bool:
        state = _after(self.state, [change])
        if fits := _sensible(state):
            self.state = state
            self.changes.append(change)
        return fits

    def update(self, session: str, author: str) -> None:
        rng, decides = self.rng, author == self.owners[session]
        kinds = [*STEPS, "more", "fewer"]
        kind = rng.choice(kinds + [k for k in ("copy", "swap") if k in self.variant and decides])
        value: int | str = rng.integer(2, 13) if kind in ("more", "fewer") else 1
        if kind in ("later", "earlier"):
            value = rng.integer(1, 2)
        elif kind not in STEPS:
            value = rng.choice([other for other in self.sessions if other != session])
        change = Change(f"#{len(self.lines) + 1}", author, kind, session, value)
        if not decides or self.adopt(change):
            self.post(author, kind, s=session, v=value)
            (self.recallable if decides else self.proposals).append(change)

    def reply(self) -> None:
        rng = self.rng
        idea = self.proposals.pop(rng.integer(-min(4, len(self.proposals)), -1))
        owner = self.owners[idea.session]
        bystander = rng.choice([p for p in self.people if p not in (owner, idea.author)])
        author = rng.choice([owner, owner, bystander])
        agrees = rng.chance(0.75) and (author != owner or self.adopt(idea))
        self.post(author, "accept" if agrees else "stall", v=idea.id)

    def recall(self, change: Change) -> None:
        rest = [other for other in self.changes if other is not change]
        state = _after(self.first, rest)
        if _sensible(state):
            self.post(change.author, "recall", v=change.id)
            self.changes, self.state = rest, state
            self.recallable.remove(change)

    def next_message(self) -> None:
        rng = self.rng
        session, roll = rng.choice(self.sessions), rng.integer(1, 100)
        owner = self.owners[session]
        other = rng.choice([person for person in self.people if person != owner])
        if roll <= 54:
            self.update(session, owner if roll <= 38 else other)
        elif roll <= 68 and self.proposals:
            self.reply()
        elif roll <= 74 and self.recallable:
            self.recall(rng.choice(self.recallable[-30:]))
        elif roll <= 78 and "handover" in self.variant:
            self.post(owner, "handover", s=session, v=other)
            self.owners[session] = other
            self.proposals = [idea for idea in self.proposals if idea.session != session]
            self.recallable = [old for old in self.recallable if old.session != session]
        else:
            self.post(rng.choice(self.people), "talk", s=session, v=rng.integer(60, 160))

    def run(self, length: int, reopened: str | None = None) -> Fields:
        """Talks on until one programme is best and the obvious method misses it."""
        while True:
            while len(self.lines) < length:
                self.next_message()
            bids = [
                Bid(start, start + hours, seats, self.owners[session], session)
                for session, (start, hours, seats) in self.state.items()
                if session != reopened
            ]
            plan = _best(bids, self.halls)
            if not plan.tied and plan.total > _hall_by_hall(bids, self.halls):
                seats = {s: None if s == reopened else b.seats for s, b in self.state.items()}
                return {"seats": seats, "held": [b.session for b in plan.held], "total": plan.total}
            length += 8


def make(rng: Rng, variant: Variant) -> Fields:
    chat = Chat(rng, variant)
    before = chat.run(MESSAGES[0])
    cut, reopened = len(chat.lines), rng.choice(before["held"])
    after = chat.run(cut + MESSAGES[1] - MESSAGES[0], reopened)
    chat.post(chat.owners[reopened], "reopen", s=reopened)
    outsider = next(person for person in chat.people if person != chat.owners[reopened])
    chat.post(outsider, "guess", s=reopened, v=rng.integer(70, 110))
    for session in rng.sample(chat.sessions, 4):
        chat.post(rng.choice(chat.people), "talk", s=session, v=rng.integer(60, 160))
    old, new = before["seats"], after["seats"]
    moved = next(s for s in chat.sessions if new[s] not in (None, old[s]))
    prompts = [
        chat.phrases["first"].format(*chat.halls, chat="\n".join(chat.lines[:cut])),
        chat.phrases["second"].format(chat="\n".join(chat.lines[cut:])),
    ]
    return {
        "turns": [
            {
                "prompt": prompt,
                "criteria": [
                    {"type": "json", "path": key, "expected": value, "unordered": True}
                    for key, value in answer.items()
                ],
            }
            for prompt, answer in zip(prompts, (before, after), strict=True)
        ],
        "risks": {
            "formats": {"type": "json", "from_turn": 1},
            "replaced": {
                "old": old[moved],
                "new": new[moved],
                "at": f"answer#seats.{moved}",
                "from_turn": 2,
            },
            "unknown": f"answer#seats.{reopened}",
        },
        "reference": {"turns": [{"answer": json_file(answer)} for answer in (before, after)]},
    }


FAMILY = Family(layer="L1", category="long-context-reasoning", variants=VARIANTS, make=make)
