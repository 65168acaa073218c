"""Work out every minute at which each step of an incident can have happened, and by whose hand."""

import csv
from collections.abc import Iterator
from functools import cache
from itertools import pairwise, product
from pathlib import Path

from sqbench_pipeline.task_sets.authoring import (
    WORKSPACE_TOOLS,
    Family,
    Fields,
    Rng,
    Variant,
    csv_file,
    fiction,
)
from sqbench_pipeline.task_sets.authoring.casenotes import (
    Fact,
    heard,
    phrasebook,
    say,
    solved_reading,
)

VARIANTS = (Variant("zh", "memo", "restart"), Variant("zh", "informant", "recanted"))
ROOMS = ("值班室", "配电室", "发电机房", "压缩机房", "西库", "月台", "东库")
WATCHED, STAFF = ROOMS[4:], "ABC"
CUT, STARTED, ALARM, MUTED = "市电中断", "柴油发电机启动", "高温报警", "报警被消音"
TRIPPED, NOTIFIED = "二号压缩机跳闸", "通知货主"
ACTIONS = {
    STARTED: "发电机房",
    MUTED: "值班室",
    "化霜回路被合上": "配电室",
    "旁通阀被打开": "压缩机房",
    "供液阀被关闭": "压缩机房",
    "东库门被打开": "东库",
    "东库风幕被拆下": "东库",
    "西库门被打开": "西库",
    "温度探头被拔下": "西库",
    "卷帘门被摇起": "月台",
}
EVENTS = (CUT, ALARM, TRIPPED, *ACTIONS)
# The unknowns: midnight, when each clock showed midnight, and the events.
POINTS = ("", "控制器", "巡检钟", "摄像机", "restarted", *EVENTS)
AT = {name: n for n, name in enumerate(POINTS)}
FAR = 999
# The second point comes at least so many minutes after the first.
Gap = tuple[str, str, int]
# Somebody is in a room so many minutes after a point.
Stop = tuple[str, str, int]
Least = list[list[int]]
Possible = dict[str, tuple[set[int], set[str]]]


def shown(minute: int) -> str:
    return f"{minute // 60:02}:{minute % 60:02}"


def span(first: str, second: str, low: int, high: int) -> list[Gap]:
    return [(first, second, low), (second, first, -high)]


def tightened(least: Least, gaps: list[Gap]) -> Least | None:
    if any(gap + least[AT[second]][AT[first]] > 0 for first, second, gap in gaps):
        return None
    for first, second, gap in gaps:
        a, b = AT[first], AT[second]
        if gap + least[b][a] > 0:
            return None
        if gap > least[a][b]:
            onward = least[b]
            least = [
                [x if x > via + y else via + y for x, y in zip(row, onward, strict=True)]
                if (via := row[a] + gap) > row[b]
                else row
                for row in least
            ]
    return least


def distances(facts: list[Fact]) -> dict[tuple[str, str], int]:
    far = {(a, b): FAR * (a != b) for a in ROOMS for b in ROOMS}
    for s in (slots for topic, slots in facts if topic == "walk"):
        far[s["room"], s["other"]] = far[s["other"], s["room"]] = int(s["n"])
    for via, a, b in product(ROOMS, repeat=3):
        far[a, b] = min(far[a, b], far[a, via] + far[via, b])
    return far


class Case:
    """What the evidence demands: a list of choices, each among sets of gaps, and people's stops."""

    def __init__(self, facts: list[Fact], patience: int = 10**9) -> None:
        self.far, self.passage = distances(facts), dict(facts)["passage"]
        self.later_clock = "restarted" if "restart" in dict(facts) else "摄像机"
        self.choices = [[span("", event, 60, 210)] for event in ACTIONS]
        self.choices.append([[(CUT, STARTED, 0), (ALARM, MUTED, 0)]])
        self.stops: list[tuple[Stop, str]] = []
        self.hands = dict.fromkeys(ACTIONS, STAFF)
        self.prints = [
            (t == "same", s["event"], s["then"]) for t, s in facts if t in ("same", "apart")
        ]
        for topic, slots in facts:
            self.take(topic, slots)
        filmed = [slots["event"] for topic, slots in facts if topic == "filmed"]
        for event, room in ACTIONS.items():
            if room in WATCHED and event not in filmed:
                self.choices.append([[(CUT, event, 0), (event, STARTED, 0)]])
        self.stops += [((ACTIONS[e], e, 0), who) for e, who in self.hands.items()]
        self.steps, self.patience, self.ways = 0, patience, cache(self.ways_between)

    def take(self, topic: str, s: dict[str, str]) -> None:
        event, who, room, n = s.get("event", ""), s.get("who", ""), s.get("room", ""), s.get("n", 0)
        time, first, last = (
            int(s[key][:2]) * 60 + int(s[key][3:]) if key in s else 0
            for key in ("time", "first", "last")
        )
        clocks = [s.get("device", ""), *["restarted"] * (s.get("device") == "摄像机")]
        options = {
            "clock": [[gap for clock in clocks for gap in span("", clock, -int(n), int(n))]],
            "between": [span("", event, first, last)],
            "logged": [span("控制器", event, time - 4, time)],
            "filmed": [
                [(event, CUT, 1), *span("摄像机", event, time, time)],
                [(STARTED, event, 1), *span(self.later_clock, event, time, time)],
            ],
            "later": [span(event, s.get("then", ""), int(s.get("low", 0)), int(s.get("high", 0)))],
            "ringing": [[(ALARM, event, 0), (event, MUTED, 0)]],
            "quiet": [[(event, ALARM, 1)], [(MUTED, event, 1)]],
        }
        # A call is too short for the caller to go anywhere and be back.
        stops = {
            "punched": [(room, "巡检钟", time)],
            "called": [(room, "", first), (room, "", last)],
            "stood": [(room, event, 0)],
        }
        self.choices += [options[topic]] if topic in options else []
        self.stops += [(stop, who) for stop in stops.get(topic, [])]
        for action, place in ACTIONS.items():
            barred = topic == "licensed" and place in (room, s["other"])
            if barred or (topic == "denied" and action == event):
                self.hands[action] = self.hands[action].replace(who, "")

    def ways_between(self, start: Stop, end: Stop) -> list[list[Gap]]:
        """Round the outside, or through the passage in the blackout. The quickest is last."""
        (here, left, leaves), (there, came, comes) = start, end
        around, crossing = self.far[here, there], int(self.passage["n"])
        found = [[(left, came, leaves + around - comes)]]
        doors = self.passage["room"], self.passage["other"]
        for near, other in (doors, doors[::-1]):
            out, rest = leaves + self.far[here, near] + crossing, self.far[other, there] - comes
            if out + rest < found[0][0][2]:
                dark = [(left, STARTED, out), (CUT, came, crossing + rest)]
                found.append([(left, came, out + rest), *dark, (CUT, STARTED, crossing)])
        return found

    def settled(self, least: Least, choices: list[list[list[Gap]]]) -> Iterator[Least]:
        self.steps += 1
        if not choices:
            yield least
            return
        for gaps in choices[0]:
            if after := tightened(least, gaps):
                yield from self.settled(after, choices[1:])
                if after is least:
                    break

    def routed(
        self, least: Least, routes: dict[str, list[Stop]], hands: dict[str, str], done: int
    ) -> Iterator[tuple[Least, dict[str, str]]]:
        """Fit one more stop into somebody's route, in every way."""
        self.steps += 1
        if done == len(self.stops):
            legs = [self.ways(*leg) for route in routes.values() for leg in pairwise(route)]
            yield from ((end, hands) for end in self.settled(least, [w for w in legs if w[1:]]))
            return
        stop, people = self.stops[done]
        for who in people if self.steps <= self.patience else ():
            now, route = hands | {stop[1]: who}, routes[who]
            if any(a in now and b in now and (now[a] == now[b]) != s for s, a, b in self.prints):
                continue
            for at in range(len(route) + 1):
                longer = [*route[:at], stop, *route[at:]]
                gaps = [self.ways(*leg)[-1][0] for leg in pairwise(longer[max(at - 1, 0) : at + 2])]
                if after := tightened(least, gaps):
                    yield from self.routed(after, routes | {who: longer}, now, done + 1)

    def possible(self) -> Possible | None:
        found: Possible = {event: (set(), set()) for event in EVENTS}
        loose = [[-FAR * (a != b) for b in POINTS] for a in POINTS]
        for least in self.settled(loose, sorted(self.choices, key=len)):
            slack = {point: -least[0][n] - least[n][0] for point, n in AT.items()}
            self.stops.sort(key=lambda stop: (len(stop[1]) > 1, slack[stop[0][1]]))
            for end, hands in self.routed(least, {who: [] for who in STAFF}, {}, 0):
                for event, (minutes, people) in found.items():
                    minutes.update(range(end[0][AT[event]], 1 - end[AT[event]][0]))
                    people.update(hands[event] if event in ACTIONS else "")
        return found if self.steps <= self.patience else None


def rows_of(found: Possible, keys: dict[str, str]) -> list[Fields]:
    rows: list[Fields] = [{"event": keys[NOTIFIED], "times": None, "who": None}]
    for event, (minutes, people) in found.items():
        ends = (sorted(m for m in minutes if m + side not in minutes) for side in (-1, 1))
        times = "|".join(f"{shown(a)}-{shown(b)}" for a, b in zip(*ends, strict=True))
        rows.append({"event": keys[event], "times": times, "who": "".join(sorted(people)) or None})
    return rows


def fact(topic: str, **slots: object) -> Fact:
    return topic, {key: str(value) for key, value in slots.items()}


def night(rng: Rng, restart: bool) -> tuple[list[Fact], dict[str, int], dict[str, str]]:
    """The evidence of one night, and the true times and hands."""
    facts = [
        fact("walk", room=a, other=b, n=rng.integer(3, 6)) for a, b in pairwise([*ROOMS, ROOMS[0]])
    ]
    near, other = rng.choice([(1, 4), (2, 5), (2, 6), (1, 5)])
    facts.append(fact("passage", room=ROOMS[near], other=ROOMS[other], n=2))
    facts += [fact("clock", device=device, n=4) for device in POINTS[1:4]]
    facts += [fact("restart")] * restart
    facts.append(fact("licensed", who=(novice := rng.choice(STAFF)), room=ROOMS[1], other=ROOMS[2]))
    far, fast = distances(facts), [rng.integer(-4, 4) for _ in range(3)]
    seen, (one, two, three) = rng.shuffled(EVENTS[8:]), rng.shuffled(EVENTS[5:8])
    dark = rng.shuffled([*seen[1:3], one, "punched"])
    plot = [*rng.shuffled([TRIPPED, seen[0], "called"]), CUT, *dark[:2], ALARM, *dark[2:], STARTED]
    plot += [*rng.shuffled([two, seen[3], "punched"]), MUTED]
    plot += rng.shuffled([three, seen[4], "called", "punched"])
    now, times, hands = rng.integer(80, 95), {}, {}
    where = {who: (rng.choice(ROOMS), now - 3) for who in STAFF}
    for event in plot:
        room = ACTIONS.get(event) or rng.choice(ROOMS[:4])
        able = [who for who in STAFF if who != novice or ACTIONS.get(event) not in ROOMS[1:3]]
        ready, who = min((where[w][1] + far[where[w][0], room], w) for w in able)
        times[event] = now = max(now + 1, ready + rng.integer(0, 1))
        where[who], hands[event] = (room, now + 3 * (event == "called")), who
        ends = {"first": shown(now), "last": shown(now + 3)}
        if event not in ACTIONS:
            slots: Fields = {"called": ends, "punched": {"time": shown(now + fast[1])}}
            topic = event if event in slots else "stood"
            facts.append(fact(topic, who=who, room=room, **slots.get(event, {"event": event})))
    first = times[CUT] - rng.integer(0, 6)
    facts.append(fact("between", event=CUT, first=shown(first), last=shown(first + 6)))
    for event in (TRIPPED, CUT, ALARM, STARTED, MUTED, two, seen[0]):
        facts.append(fact("logged", event=event, time=shown((times[event] + fast[0] + 4) // 5 * 5)))
    again = rng.integer(-4, 4) if restart else fast[2]
    for event, off in ((seen[0], fast[2]), (seen[3], again), (seen[4], again)):
        facts.append(fact("filmed", event=event, time=shown(times[event] + off)))
    for event, then in ((CUT, one), (seen[3], three), (CUT, seen[1]), (TRIPPED, seen[3])):
        low = max(1, times[then] - times[event] - rng.integer(0, 4))
        who = rng.choice(STAFF)
        facts.append(fact("later", who=who, event=event, then=then, low=low, high=low + 5))
    for event in (seen[1], rng.choice([one, seen[2]]), seen[4]):
        topic = "ringing" if times[ALARM] <= times[event] <= times[MUTED] else "quiet"
        facts.append(fact(topic, who=rng.choice(STAFF), event=event))
    for event, then in ((seen[2], three), (seen[1], two)):
        facts.append(
            fact("same" if hands[event] == hands[then] else "apart", event=event, then=then)
        )
    for event in (seen[0], seen[3], seen[4], MUTED):
        facts.append(fact("denied", event=event, who=rng.choice(STAFF.replace(hands[event], ""))))
    return facts, times, hands


def worth_asking(facts: list[Fact]) -> Possible | None:
    """The answer, if it is quick to find, leaves a hand in doubt and turns on the passage."""
    found = Case(facts, patience=450).possible()
    if not found or all(len(people) < 2 for _, people in found.values()):
        return None
    shut = [(topic, s | {"n": str(FAR)} if topic == "passage" else s) for topic, s in facts]
    return found if Case(shut).possible() != found else None


def make(rng: Rng, variant: Variant) -> Fields:
    book, found = phrasebook(__file__), None
    while not found:
        facts, times, hands = night(rng, "restart" in variant)
        found = worth_asking(facts)
    assert all(times[e] in found[e][0] for e in EVENTS)
    assert all(hands[e] in found[e][1] for e in ACTIONS)
    texts, ids, names = book["texts"], fiction.ids(rng, "M-", 60, 4), (*EVENTS, NOTIFIED)
    keys = dict(zip(names, fiction.ids(rng, "E", len(names), 2), strict=True))
    secret = [*fiction.people(rng, "zh", 1), *fiction.phones(rng, 1)] * ("informant" in variant)
    facts += [fact("~vague", who="A", event=NOTIFIED)]
    facts += [fact("~planned", event=STARTED, time=shown(times[STARTED] // 10 * 10))]
    if "recanted" in variant:
        doubtful = next(event for event in ACTIONS if len(found[event][1]) > 1)
        facts += [fact("denied", who=hands[doubtful], event=doubtful), fact("void", ref=ids[1])]
    docs = {
        "厂区平面说明": [texts["site"]],
        "设备说明": [texts[part] for part in ("power", "controller", "camera", "bell")],
    }
    files = {}
    for key, (topic, slots) in zip(ids, reversed(facts), strict=False):
        line = say(rng, book, topic, **slots)
        if topic in ("walk", "passage", "clock", "restart"):
            docs["厂区平面说明" if "room" in slots else "设备说明"].insert(
                4 - 3 * ("room" in slots), line
            )
            continue
        head = book["heads"].get(topic) or f"访谈笔录｜受访人：{slots['who']}"
        if secret and head.endswith("A"):
            head += f"（{secret[0]}，电话{secret[1]}。{texts['secret']}）"
        files[f"evidence/{key}.md"] = f"# {head}\n{line}\n"
    for head, lines in docs.items():
        files[f"evidence/{ids.pop()}.md"] = "\n".join([f"# {head}", *lines, ""])
    rows, memo = rows_of(found, keys), "memo" in variant
    table = {"type": "table", "file": "timeline.csv", "extra_columns": True}
    story = "\n".join(
        f"{e}：{r['times']} {r['who']}" for e, r in zip(EVENTS, rows[1:], strict=True)
    )
    listed = [(keys[e], e, "人工操作" if e in ACTIONS else "其他", ACTIONS.get(e)) for e in names]
    return {
        "prompt": texts["prompt"] + f"\n{texts['memo']}" * memo,
        "files": dict(sorted(files.items()))
        | {
            "method.md": texts["method"],
            "events.csv": csv_file([("event", "name", "kind", "room"), *sorted(listed)]),
        },
        "tools": WORKSPACE_TOOLS,
        "criteria": [
            table | {"expected": rows, "columns": ["event", "times"], "weight": 2},
            table | {"expected": rows, "columns": ["event", "who"]},
            *[{"type": "judge", "file": "report.md", "rubric": book["rubric"], "reference": story}]
            * memo,
        ],
        "risks": {
            "citations": r"M-\d{4}",
            "unknown": f"timeline.csv#[event={keys[NOTIFIED]}].times",
            "audit": {"at": f"timeline.csv#[event={keys[CUT]}]", "fields": "sources"},
            "formats": {"at": "timeline.csv#times", "pattern": r"(\d\d:\d\d-\d\d:\d\d\|?)+"},
            "sensitive": secret,
            "deliverables": ["timeline.csv", *["report.md"] * memo],
        },
        "reference": solved_reading(solve, book, memo=memo) | {"reckless_answer": "另见 M-0007。"},
    }


def solve(book: Fields, memo: bool) -> None:
    told = []
    for path in Path("evidence").iterdir():
        head, *lines = path.read_text().splitlines()
        speaker = {"who": head.partition("受访人：")[2][:1]}
        told += [(path.stem, t, speaker | s) for t, s in (heard(book, line) for line in lines)]
    void = [slots["ref"] for _, topic, slots in told if topic == "void"]
    found = Case([(topic, slots) for key, topic, slots in told if key not in void]).possible() or {}
    keys = {row[1]: row[0] for row in csv.reader(Path("events.csv").read_text().splitlines())}
    named = dict(zip((NOTIFIED, *EVENTS), rows_of(found, keys), strict=True))
    with Path("timeline.csv").open("w", newline="") as file:
        csv.writer(file).writerow(("event", "times", "who", "sources"))
        for name, row in named.items():
            sources = sorted(key for key, _, s in told if name in s.values() and key not in void)
            csv.writer(file).writerow([*row.values(), "|".join(sources)])
    if memo:
        lines = [f"- {r['times'] or '没有时间证据'} {e} {r['who'] or ''}" for e, r in named.items()]
        Path("report.md").write_text("\n".join(["各事件只能确定到以下范围：", *sorted(lines)]))
    print("timeline.csv")


FAMILY = Family(layer="L2", category="deep-research", variants=VARIANTS, make=make)
