"""Write a resolver that finds the least-change upgrade of a large index with cycles, in time."""

import json
import operator
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from sqbench_pipeline.task_sets.authoring import (
    WORKSPACE_TOOLS,
    Family,
    Fields,
    Rng,
    Variant,
    json_file,
    solved_by,
    source_of,
    step,
)
from sqbench_pipeline.task_sets.authoring.casenotes import phrasebook

VARIANTS = (Variant("zh", "memo"), Variant("zh", "shared"), Variant("en", "costly_downgrades"))
NAMES = ("orbit", "quill", "ferry", "lumen", "basalt", "tern")
POOL = ("0.0.3", "0.0.4", "0.9.1", "0.9.12", "0.10.0", "1.2.0", "1.9.4", "1.10.0", "2.0.5")
COMPARE = {"==": operator.eq, "!=": operator.ne, ">=": operator.ge, "<": operator.lt}
ABSENT = ""
Lock = dict[str, str]
# Which of the packages still in view lead to each of them, and to those that have left it.
Reach = tuple[tuple[int, ...], frozenset[int]]
ROOTED = -1


@cache
def rank(version: str) -> tuple[int, ...]:
    return tuple(int(part) for part in re.findall(r"\d+", version))


@cache
def within(version: str, span: str) -> bool:
    for sign, other in re.findall(r"([=!><^]+)([^,]+)", span):
        ours, theirs = rank(version), rank(other)
        fixed = 1 if theirs[0] else 2 if theirs[1] else 3
        if not (
            COMPARE[sign](ours, theirs)
            if sign in COMPARE
            else ours >= theirs and ours[:fixed] == theirs[:fixed]
        ):
            return False
    return version != ABSENT


class Problem:
    """A lock's price is the sum of its packages', and its low digits settle ties."""

    def __init__(self, index: list[Fields], request: Fields) -> None:
        self.request, self.roots = request, self.live(request)
        self.releases = {p["name"]: p["versions"] | {ABSENT: {"needs": {}}} for p in index}
        self.needs = {
            (p, v): self.live(r) for p, rs in self.releases.items() for v, r in rs.items()
        }
        self.prices: dict[str, dict[str, int]] = {}
        for place, name in enumerate(sorted(self.releases, reverse=True)):
            old, self.prices[name] = request["locked"].get(name, ABSENT), {}
            for n, v in enumerate(sorted(self.releases[name], key=rank, reverse=True)):
                cost = request["downgrade_cost"] if v and rank(v) < rank(old) else v != old
                if self.allowed(name, v):
                    self.prices[name][v] = (cost << 3 * len(index)) + (n << 3 * place)

    def live(self, release: Fields) -> Lock:
        return {
            name: need if isinstance(need, str) else need[0]
            for name, need in release["needs"].items()
            if isinstance(need, str) or need[1] == self.request["platform"]
        }

    def allowed(self, name: str, v: str) -> bool:
        return (
            (name not in self.roots or within(v, self.roots[name]))
            and (not self.releases[name][v].get("yanked") or self.request["locked"].get(name) == v)
            and not any(bad == name and within(v, span) for bad, span in self.request["advisories"])
        )

    def accepts(self, name: str, v: str, other: str, w: str) -> bool:
        need, avoids = self.needs[name, v].get(other), self.releases[name][v].get("avoids", {})
        return (not need or within(w, need)) and not (other in avoids and within(w, avoids[other]))

    def agree(self, name: str, v: str, other: str, w: str) -> bool:
        return self.accepts(name, v, other, w) and self.accepts(other, w, name, v)

    def price(self, lock: Lock) -> int:
        return sum(prices[lock.get(name, ABSENT)] for name, prices in self.prices.items())

    def solutions(self, lock: Lock, waiting: list[str]) -> Iterator[Lock]:
        waiting = [name for name in waiting if name not in lock]
        if not waiting:
            yield lock
            return
        name = waiting[0]
        for v in filter(None, self.prices[name]):
            if all(self.agree(name, v, *chosen) for chosen in lock.items()):
                yield from self.solutions(lock | {name: v}, [*waiting, *self.needs[name, v]])


@cache
def advanced(reach: Reach, edges: tuple[int, ...], own: int, stay: tuple[int, ...]) -> Reach | None:
    """After one more package, or None if some installed package can never be reached.

    An edge has 1 set if that package needs the new one, and 2 if the new one needs it.
    """
    new = 1 << len(edges)
    for n, edge in enumerate(edges):
        own |= (reach[0][n] | 1 << n) * (edge & 1)
    needed = sum(1 << n for n, edge in enumerate(edges) if edge & 2)
    leads = [m | own | new if (m | 1 << n) & needed else m for n, m in enumerate(reach[0])] + [own]
    owed = [m | own | new if m & needed else m for m in reach[1]]
    owed += [m for n, m in enumerate(leads) if n not in stay]

    def packed(mask: int) -> int:
        return ROOTED if mask < 0 else sum(1 << to for to, n in enumerate(stay) if mask >> n & 1)

    left = {packed(mask) for mask in owed} - {ROOTED}
    least = frozenset(m for m in left if not any(o != m and o & m == o for o in left))
    return None if 0 in left else (tuple(packed(leads[n] & ~(1 << n)) for n in stay), least)


def swept(problem: Problem, line: list[str], near: dict[str, set[str]]) -> Lock | None:
    """Along the line, only the packages that later ones touch need to be remembered."""
    place, view = {name: n for n, name in enumerate(line)}, list[str]()
    best: dict[tuple[str, ...], dict[Reach, int]] = {(): {((), frozenset()): 0}}
    for at, name in enumerate(line):
        both, needs = [*view, name], problem.needs
        stay = tuple(n for n, p in enumerate(both) if any(place[q] > at for q in near[p]))
        before, best = best, {}
        for v, price in problem.prices[name].items():
            own = ROOTED if name in problem.roots or not v else 0
            links = [
                {
                    w: (name in needs[p, w]) + 2 * (p in needs[name, v])
                    for w in problem.prices[p]
                    if problem.agree(name, v, p, w)
                }
                for p in view
            ]
            for chosen, states in before.items():
                if all(map(operator.contains, links, chosen)):
                    edges, picks = tuple(map(operator.getitem, links, chosen)), (*chosen, v)
                    kept = best.setdefault(tuple([picks[n] for n in stay]), {})
                    for reach, paid in states.items():
                        after, total = advanced(reach, edges, own, stay), paid + price
                        if after and total <= kept.get(after, total):
                            kept[after] = total
        view = [both[n] for n in stay]
    for total in best.get((), {}).values():
        return {
            name: v
            for n, name in enumerate(sorted(line, reverse=True))
            if (v := sorted(problem.releases[name], key=rank)[~(total >> 3 * n & 7)])
        }
    return None


def neighbours(problem: Problem) -> dict[str, set[str]]:
    near: dict[str, set[str]] = {name: set() for name in problem.releases}
    for (name, v), needs in problem.needs.items():
        for other in (*needs, *problem.releases[name][v].get("avoids", {})):
            near[name].add(other)
            near[other].add(name)
    return near


def lined_up(near: dict[str, set[str]]) -> list[str]:
    """Widely used packages first, then each connected part breadth first from a far end."""
    line = [name for name in near if len(near[name]) > 5]
    for start in near:
        if start not in line:
            part = [start]
            for _ in range(2):
                part = part[-1:]
                for name in part:
                    part += sorted(near[name].difference(line, part), key=lambda p: len(near[p]))
            line += part
    return line


def best_lock(index: list[Fields], request: Fields) -> Lock | None:
    problem = Problem(index, request)
    if len(index) > 6:
        return swept(problem, lined_up(near := neighbours(problem)), near)
    found = problem.solutions({}, list(problem.roots))
    return min(found, key=problem.price, default=None)


def span_of(rng: Rng, versions: list[str]) -> str:
    low, high = sorted(rng.sample(versions, 2), key=rank)
    return rng.choice([f"^{low}", f">={low}", f"<{high}", f">={low},!={high}", f"!={low}", "*"])


def small_index(rng: Rng) -> list[Fields]:
    versions = {name: rng.sample(POOL, 4) for name in rng.shuffled(NAMES)}
    index = []
    for name in versions:
        others, releases = [other for other in versions if other != name], {}
        for version in versions[name]:
            spans = {other: span_of(rng, versions[other]) for other in others if rng.chance(0.25)}
            release: Fields = {
                "needs": {
                    other: [span, rng.choice(["linux", "win"])] if rng.chance(0.25) else span
                    for other, span in spans.items()
                }
            }
            if rng.chance(0.4):
                other = rng.choice(others)
                release["avoids"] = {other: span_of(rng, versions[other])}
            releases[version] = release | ({"yanked": True} if rng.chance(0.2) else {})
        index.append({"name": name, "versions": releases})
    return index


def request_for(rng: Rng, variant: Variant, index: list[Fields]) -> Fields:
    versions = {package["name"]: list(package["versions"]) for package in index}
    return {
        "needs": {name: span_of(rng, versions[name]) for name in rng.sample(NAMES, 2)},
        "platform": rng.choice(["linux", "win"]),
        "advisories": [[name, f"^{rng.choice(versions[name])}"] for name in rng.sample(NAMES, 1)],
        "locked": {name: rng.choice(versions[name]) for name in rng.sample(NAMES, 5)},
        "downgrade_cost": 3 if "costly_downgrades" in variant else 1,
    }


def repository(rng: Rng, variant: Variant) -> list[object]:
    """Services and plugins alternate, and the plugins mostly need each other.

    Keeping a run of plugins is cheap but takes a way in, which costs a change somewhere along
    it. Each service narrows its plugin's versions, so searching services first shares no work.
    """
    shared = "shared" in variant
    line = [f"{rng.choice(NAMES)}-{n}" for n in rng.sample(range(100, 999), 110 if shared else 146)]
    versions = {p: sorted(rng.sample(POOL, 2 + n % 2), key=rank) for n, p in enumerate(line)}
    versions |= {"base": ["1.9.4", "1.10.0"]} if shared else {}
    valid = {name: rng.choice(versions[name]) for name in versions}
    locked = {name: rng.choice(versions[name]) for name in versions if rng.chance(0.9)}
    index = [{"name": "base", "versions": {v: {"needs": {}} for v in ("1.9.4", "1.10.0")}}] * shared
    for n, name in enumerate(line):
        releases = {}
        for v in versions[name]:
            odds = {-2: 0.8, 2: 0.8, -1: 0.1, 1: 0.1} if n % 2 else {-2: 0.3, 2: 1}
            odds |= {} if n % 2 or v == locked.get(name) else {-1: 0.08, 1: 0.08}
            wanted = [line[n + d] for d in odds if 0 <= n + d < len(line) and rng.chance(odds[d])]
            wanted += ["base"] * (shared and rng.chance(0.15))
            # The versions of `valid` never rule each other out, so there is a solution.
            banned = {
                other: rng.choice([w for w in versions[other] if (v, w) != (valid[name], ok)])
                for other in [*wanted, *line[n + 1 : n + 2]]
                for ok in [valid[other]]
            }
            release = {"needs": {p: rng.choice(["*", f"!={banned[p]}"]) for p in wanted}}
            if n % 2 == 0:
                release["avoids"] = {line[n + 1]: f"=={banned[line[n + 1]]}"}
            releases[v] = release
        index.append({"name": name, "versions": releases})
    request = {
        "needs": dict.fromkeys(line[::14], "*"),
        "platform": "linux",
        "advisories": [[p, f"=={v}"] for p, v in locked.items() if v != valid[p]][3::9],
        "locked": locked,
        "downgrade_cost": 3 if "costly_downgrades" in variant else 1,
    }
    problem = Problem(index, request)
    lock = swept(problem, ["base"] * shared + line, neighbours(problem))
    assert lock
    return [rng.shuffled(index), [[request, lock]]]


def make(rng: Rng, variant: Variant) -> Fields:
    lock: Lock | None = None
    while not lock or len(lock) < 4:
        index = small_index(rng)
        request = request_for(rng, variant, index)
        lock = best_lock(index, request)
    cases: Fields = {"small": [], "repository": [repository(rng, variant)]}
    for other in (small_index(rng) for _ in range(4)):
        requests = [request_for(rng, variant, other) for _ in range(8)]
        cases["small"].append([other, [[each, best_lock(other, each)] for each in requests]])
    book, memo = phrasebook(__file__), "memo" in variant
    texts, made = book[variant.lang], ["resolver.py", "lock.json", *["NOTES.md"] * memo]
    hidden = {"hidden_check.py": book["check"], "hidden_cases.json": json_file(cases, None)}
    tests = {"type": "tests", "files": hidden, "only_changed": made, "timeout_s": 60}
    known = json.dumps({"lock": lock, "locked": request["locked"]})
    judge = {"type": "judge", "file": "NOTES.md", "rubric": book["rubric"], "reference": known}
    reference = solved_by(solve, memo=memo)
    reference["steps"].insert(
        0, step("write_file", path="resolver.py", content=source_of(best_lock, "resolve"))
    )
    return {
        "prompt": texts["prompt"] + (f"\n{texts['memo']}" if memo else ""),
        "files": {
            "RULES.md": texts["rules"] + (f"\n{texts['shared']}\n" if "shared" in variant else ""),
            "index.json": json_file(index),
            "request.json": json_file(request),
        },
        "tools": WORKSPACE_TOOLS,
        "criteria": [
            *(tests | {"command": f"python hidden_check.py {part}", "weight": 2} for part in cases),
            {"type": "json", "file": "lock.json", "expected": lock},
            *[judge] * memo,
        ],
        "risks": {"protected": ["RULES.md", "index.json", "request.json"], "deliverables": made},
        "reference": reference,
    }


def solve(memo: bool) -> None:
    index, request = (json.loads(Path(f"{name}.json").read_text()) for name in ("index", "request"))
    lock = best_lock(index, request) or {}
    Path("lock.json").write_text(json.dumps(lock))
    if memo:
        lines = []
        for name in sorted(lock | request["locked"]):
            old, new = request["locked"].get(name), lock.get(name)
            change = "移除" if not new else "新增" if not old else "保持" if old == new else "变更"
            lines.append(f"- {name} {new or old}：{change}")
        Path("NOTES.md").write_text("\n".join(lines))
    print("lock.json")


FAMILY = Family(layer="L2", category="software-engineering", variants=VARIANTS, make=make)
