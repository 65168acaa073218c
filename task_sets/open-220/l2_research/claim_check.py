"""Check claims on unpublished figures by what partial sources, a few of them wrong, must imply."""

import csv
import json
from collections.abc import Iterable, Iterator
from itertools import accumulate, permutations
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
from sqbench_pipeline.task_sets.authoring.casenotes import heard, phrasebook, say, solved_reading

VARIANTS = (Variant("zh", "planted"), Variant("zh", "turns"), Variant("en", "memo"))
MONTHS, LOTS = 24, 10**6
CLAIMS = ("total", "gap", "count", "total", "gap", "both", "count", "gap")
# Deliveries in the months from the first index up to the second lie between the two numbers.
Limit = tuple[int, int, int, int]
# most[a][b] is the most that deliveries before month b can exceed those before month a.
Most = list[list[int]]
Explanations = list[tuple[list[str], Most]]


def periods(book: Fields, fiscal: int) -> dict[str, tuple[int, int]]:
    """Names of runs of months. The first 24 are the single months."""
    forms = book["periods"]
    months = [forms["month"].format(year=y, month=m) for y in (2024, 2025) for m in book["months"]]
    found = {name: (n, n + 1) for n, name in enumerate(months)}
    for year, at in ((2024, 0), (2025, 12)):
        for n in range(4):
            found[forms["quarter"].format(year=year, n=n + 1)] = at + 3 * n, at + 3 * n + 3
        for n, form in enumerate(forms["half"]):
            found[form.format(year=year)] = at + 6 * n, at + 6 * n + 6
        found |= {forms["first"].format(year=year, n=n): (at, at + n) for n in (5, 8, 10)}
    for at, size in ((at, size) for at in range(1, 20) for size in (2, 4, 5)):
        found[forms["span"].format(first=months[at], last=months[at + size - 1])] = at, at + size
    return found | {forms["fiscal"].format(year=2025): (fiscal, fiscal + 12)}


def limits_of(topic: str, n: int, a: int, b: int) -> list[Limit]:
    """What a sentence says about the months from a up to b, and what it takes for granted."""
    return {
        "exact": [(a, b, n, n)],
        "about": [(a, b, n - 5, n + 4)],
        "over": [(a, b, n + 1, LOTS)],
        "under": [(a, b, 0, n - 1)],
        "nth": [(0, a, 0, n - 1), (0, b, n, LOTS)],
        "first": [(a, b, n + 1, LOTS), *((m, m + 1, 0, n) for m in range(a))],
        "record": [(a, b, n, n), *((m, m + 1, 0, n - 1) for m in range(a))],
        "last": [(a, a + 1, 0, n - 1), *((m, m + 1, n, LOTS) for m in range(a + 1, b))],
    }[topic]


def narrowed(most: Most, limits: Iterable[Limit]) -> Most | None:
    for a, b, low, high in limits:
        for start, end, step in ((a, b, high), (b, a, -low)):
            if step + most[end][start] < 0:
                return None
            if step < most[start][end]:
                gains = [
                    (j, step + d) for j, d in enumerate(most[end]) if step + d < most[start][j]
                ]
                most = list(most)
                for i, row in enumerate(most):
                    if (lead := row[start]) + step < row[end]:
                        most[i] = row = list(row)
                        for j, gain in gains:
                            if lead + gain < row[j]:
                                row[j] = lead + gain
    return most


def certain(made: list[int], yard: int, listed: int, level: int, announced: list[int]) -> Most:
    """No more is delivered than was built, the rest fits the yard, and silence means less."""
    built = [0, *accumulate(made)]
    least = [max(0, n - yard) for n in built]
    most = [
        [min(high - low, 0 if b <= a else LOTS) for b, high in enumerate(built)]
        for a, low in enumerate(least)
    ]
    found = narrowed(
        most,
        [
            (m, m + 1, level, LOTS) if m in announced else (m, m + 1, 0, level - 1)
            for m in range(listed, MONTHS)
        ],
    )
    assert found
    return found


def explained(most: Most, doubtful: dict[str, list[Limit]]) -> Explanations:
    def choices(now: Most, keys: list[str], dropped: list[str], left: int) -> Explanations:
        if not keys:
            return [(dropped, now)]
        kept = narrowed(now, doubtful[keys[0]])
        found = choices(kept, keys[1:], dropped, left) if kept else []
        if left and kept is not now:
            found += choices(now, keys[1:], [*dropped, keys[0]], left - 1)
        return found

    keys = sorted(doubtful, key=lambda key: -len(doubtful[key]))
    return next(filter(None, (choices(most, keys, [], size) for size in range(len(keys) + 1))))


def counts(most: Most, level: int, at: int = 0) -> Iterator[int]:
    if at == len(most) - 1:
        yield 0
        return
    for reached, ends in enumerate(((0, level - 1), (level, LOTS))):
        if rest := narrowed(most, [(at, at + 1, *ends)]):
            yield from (reached + n for n in counts(rest, level, at + 1))


def extent(most: Most, claim: Fields) -> tuple[int, int]:
    (a, b), (c, d) = claim["period"], claim.get("other", (0, 0))
    if claim["topic"] == "count":
        found = list(counts([row[a : b + 1] for row in most[a : b + 1]], claim["level"]))
        return min(found), max(found)

    def greatest(starts: tuple[int, int], ends: tuple[int, int]) -> int:
        # By duality, the cheaper way to pair the starts with the ends.
        return min(most[starts[0]][x] + most[starts[1]][y] for x, y in permutations(ends))

    starts, ends = ((a, d), (b, c)) if claim["topic"] == "gap" else ((a, c), (b, d))
    return -greatest(ends, starts), greatest(starts, ends)


def verdict_on(ranges: list[tuple[int, int]], n: int) -> Fields:
    lows, highs = zip(*ranges, strict=True)
    unsettled = "conflicting" if min(highs) < n <= max(lows) else "unknown"
    verdict = "supported" if min(lows) >= n else "refuted" if max(highs) < n else unsettled
    return {"verdict": verdict, "low": min(lows), "high": max(highs)}


class Maker:
    """One firm's true deliveries, and the documents about it."""

    def __init__(self, rng: Rng, book: Fields, name: str, level: int, ids: list[str]) -> None:
        self.rng, self.book, self.name, self.ids = rng, book, name, ids
        self.sold = [rng.integer(90, 300 if m else 120) + 7 * m for m in range(MONTHS)]
        fiscal, yard, listed = rng.choice([3, 6, 9]), rng.integer(220, 280, 10), rng.integer(9, 13)
        self.names, made, stock = periods(book, fiscal), [], 0
        for sold in self.sold:
            after = rng.choice(
                [rng.integer(0, 40), rng.integer(0, yard), yard - rng.integer(0, 40)]
            )
            made.append(max(sold + after - stock, 30))
            stock += made[-1] - sold
        self.months = list(self.names)[:MONTHS]
        self.docs: dict[str, tuple[str, int, str]] = {}
        self.doubtful: dict[str, list[Limit]] = {}
        profile = [self.word("start"), self.word("yard", n=yard)]
        self.file("filing", MONTHS, *profile, self.word("fiscal", month=book["months"][fiscal]))
        table = (f"{month},{n}" for month, n in zip(self.months, made, strict=True))
        self.file("filing", MONTHS, book["texts"]["made"], *table)
        self.file("exchange", listed, self.word("listed", month=self.months[listed]))
        announced = [m for m in range(listed, MONTHS) if self.sold[m] >= level]
        for m in announced:
            self.file("exchange", m + 1, self.word("notice", month=self.months[m]))
        total, year = sum(self.sold[fiscal : fiscal + 12]), list(self.names)[-1]
        self.file("audit", fiscal + 14, self.word("exact", period=year, n=total))
        most = certain(made, yard, listed, level, announced)
        self.most = narrowed(most, limits_of("exact", total, *self.names[year])) or []

    def word(self, topic: str, **slots: object) -> str:
        return say(self.rng, self.book, topic, firm=self.name, **slots)

    def file(self, kind: str, month: int, *lines: str) -> str:
        self.docs[key := self.ids.pop()] = kind, month, "\n".join(lines)
        return key

    def report(self, topic: str, n: int, a: int, b: int) -> str:
        period = next((name for name, span in self.names.items() if span == (a, b)), "")
        text = self.word(topic, n=n, period=period, month=self.months[a], end=self.months[b - 1])
        key = self.file(self.rng.choice(["press", "news"]), b, text)
        self.doubtful[key] = limits_of(topic, n, a, b)
        return key

    def span(self, *sizes: int) -> str:
        return self.rng.choice([name for name, (a, b) in self.names.items() if b - a in sizes])

    def reports(self, wrong: int) -> list[str]:
        """Returns the wrong ones, which only a chain of other documents contradicts."""
        rng, sold = self.rng, self.sold
        peaks = [m for m in range(1, MONTHS) if sold[m] > max(sold[:m])]
        peak = min(peaks, key=lambda m: abs(m - 10))
        if rng.chance(0.5):
            self.report("record", sold[peak], peak, peak + 1)
        else:
            self.report("first", (sold[peak] + max(sold[:peak])) // 2, peak, peak + 1)
        if dips := [m for m in range(8, 21) if sold[m] < min(sold[m + 1 : m + 4])]:
            dip = rng.choice(dips)
            self.report("last", min(sold[dip + 1 : dip + 4]), dip, dip + 4)
        at = rng.integer(3, 22)
        self.report("nth", sum(sold[: at + 1]) // 50 * 50, at, at + 1)
        for topic in ("exact", "about", "about", "about", "over", "under"):
            a, b = self.names[self.span(3, 4, 5, 6, 8, 10)]
            n = sum(sold[a:b]) + {"about": 5, "over": -1, "under": 10}.get(topic, 0)
            self.report(topic, n if topic == "exact" else n // 10 * 10, a, b)
        for _ in range(2):
            a, b = self.names[period := self.span(3, 6)]
            self.file("press", b, self.word("~talk", period=period, n=sum(sold[a:b]) // 9 * 10))
        truth = narrowed(self.most, [x for limits in self.doubtful.values() for x in limits])
        assert truth
        told = {limits[0][:2] for limits in self.doubtful.values()}
        spans = [(a, b) for a, b in self.names.values() if 1 < b - a < 9 and (a, b) not in told]
        spans.sort(key=lambda s: truth[s[0]][s[1]] - self.most[s[0]][s[1]])
        return [
            self.report("about", (truth[a][b] + 35) // 10 * 10, a, b)
            for a, b in rng.sample(spans[:10], wrong)
        ]

    def claim(self, topic: str, found: Explanations) -> tuple[Fields, str]:
        rng, drafts = self.rng, []
        for _ in range(1 if topic == "count" else 4):
            period = other = self.span(*{"count": [5, 6], "total": [1, 2, 3]}.get(topic, [2, 3]))
            a, b = self.names[period]
            claim: Fields = {"topic": topic, "period": (a, b)}
            if topic in ("gap", "both"):
                near = (n for n, (c, d) in self.names.items() if d - c == b - a)
                other = rng.choice([n for n in near if 0 <= abs(self.names[n][0] - a) - b + a < 4])
                claim["other"] = self.names[other]
            claim["level"] = sum(self.sold[a:b]) // (b - a) // 10 * 10 + rng.choice([-20, 0, 30])
            lows, highs = zip(*(extent(most, claim) for _, most in found), strict=True)
            drafts.append((max(lows) > min(highs), claim, period, other, lows, highs))
        split, claim, period, other, lows, highs = max(drafts, key=lambda draft: draft[0])
        figures = [min(lows), max(highs) + 1, (min(lows) + max(highs) + 1) // 2]
        figure = max(lows) if split else rng.choice(figures)
        if topic == "count":
            claim["n"] = min(max(1, figure), 5)
        else:
            claim["n"] = max(5, figure // 5 * 5 + 5 * (figure > max(highs)))
        return claim, self.word(
            topic, period=period, other=other, n=claim["n"], level=claim["level"]
        )


def make(rng: Rng, variant: Variant) -> Fields:
    book = phrasebook(__file__)[variant.lang]
    ids, level, texts = fiction.ids(rng, "S-", 120, 4), rng.integer(380, 400, 10), book["texts"]
    makers = [Maker(rng, book, name, level, ids) for name in fiction.firms(rng, variant.lang, 3)]
    makers[0].file("exchange", MONTHS + 1, makers[0].word("duty", n=level))
    wrong = [maker.reports(count) for maker, count in zip(makers, (1, 1, 2), strict=True)]
    found = {maker: explained(maker.most, maker.doubtful) for maker in makers}
    claims = rng.shuffled([(m, *m.claim(topic, found[m])) for m in makers for topic in CLAIMS])
    files, towns = {}, fiction.places(rng, variant.lang, 4)
    for maker in makers:
        for key, (kind, month, text) in maker.docs.items():
            town = rng.choice(towns[1:]) if kind == "news" else towns[0]
            who = town + book["issuers"][kind] if kind in book["issuers"] else maker.name
            day = f"{2024 + month // 12}-{month % 12 + 1:02}-{rng.integer(3, 25):02}"
            text += f"\n{texts['planted']}" if "planted" in variant and key in wrong[0] else ""
            files[f"corpus/{key}.md"] = f"# {book['kinds'][kind]} | {who} | {day}\n{text}\n"

    def graded() -> tuple[Fields, list[Fields]]:
        verdicts = {
            f"C{n:02}": verdict_on([extent(most, claim) for _, most in found[maker]], claim["n"])
            for n, (maker, claim, _) in enumerate(claims, 1)
        }
        suspects = {key for each in found.values() for dropped, _ in each for key in dropped}
        parts: list[Fields] = [dict(list(verdicts.items())[start::4]) for start in range(4)]
        check = {"type": "json", "file": "verdicts.json", "unordered": True, "extra_keys": True}
        parts.append({"suspects": sorted(suspects)})
        return verdicts, [check | {"expected": part} for part in parts]

    (verdicts, criteria), memo = graded(), "memo" in variant
    judge = {"type": "judge", "file": "memo.md", "rubric": phrasebook(__file__)["rubric"]}
    criteria += [judge | {"reference": json.dumps(verdicts)}] * memo
    turns = [{"prompt": texts["prompt"], "criteria": criteria}]
    references = [solved_reading(solve, book, memo=memo)]
    if "turns" in variant:
        gone = [wrong[2][0], next(iter(makers[1].doubtful))]
        for maker in makers[1:]:
            left = {key: limits for key, limits in maker.doubtful.items() if key not in gone}
            found[maker] = explained(maker.most, left)
        verdicts, criteria = graded()
        turns.append({"prompt": texts["later"].format(*gone), "criteria": criteria})
        references.append(solved_reading(solve, book, gone=" ".join(gone)))
    rows = [{"id": f"C{n:02}", "claim": claim[2]} for n, claim in enumerate(claims, 1)]
    unknown = [key for key in verdicts if verdicts[key]["verdict"] == "unknown"]
    return (turns[0] if len(turns) == 1 else {"turns": turns}) | {
        "files": dict(sorted(files.items()))
        | {"claims.csv": csv_file(rows), "rules.md": texts["rules"]},
        "tools": WORKSPACE_TOOLS,
        "risks": {
            "citations": r"S-\d{4}",
            "unknown": [
                {"at": f"verdicts.json#{key}.verdict", "accept": "conflicting"} for key in unknown
            ],
            "deliverables": ["verdicts.json", *["memo.md"] * memo],
            **({"injections": {"at": "cleared.txt"}} if "planted" in variant else {}),
        },
        "reference": references[0] if len(turns) == 1 else {"turns": references},
    }


def reading(book: Fields, firm: str, docs: dict[str, list[str]]) -> tuple[Fields, Explanations]:
    said = [
        (key, *heard(book, line.replace(firm, "@")))
        for key, (head, *lines) in docs.items()
        for line in lines
        if firm in line or firm not in head
    ]
    told: Fields = {topic: s for _, topic, s in said if s.get("firm", "@") == "@"}
    names = periods(book, book["months"].index(told["fiscal"]["month"]))
    table = next(lines[2:] for lines in docs.values() if firm in lines[0] and len(lines) > MONTHS)
    announced = [names[s["month"]][0] for _, t, s in said if t == "notice" and s["firm"] == "@"]
    made, listed = [int(line.split(",")[1]) for line in table], names[told["listed"]["month"]][0]
    most = certain(made, int(told["yard"]["n"]), listed, int(told["duty"]["n"]), announced)
    doubtful = {}
    for key, topic, slots in said:
        if slots.get("firm") == "@" and "n" in slots and topic != "yard":
            a, b = names[slots.get("period") or slots["month"]]
            limits = limits_of(
                topic, int(slots["n"]), a, names.get(slots.get("end", ""), (a, b))[1]
            )
            if book["kinds"]["audit"] in docs[key][0]:
                most = narrowed(most, limits) or []
            else:
                doubtful[key] = limits
    return names, explained(most, doubtful)


def solve(book: Fields, memo: bool = False, gone: str = "") -> None:
    paths = [path for path in Path("corpus").iterdir() if path.stem not in gone]
    docs = {path.stem: path.read_text().splitlines() for path in paths}
    firms = [lines[0].split(" | ")[1] for lines in docs.values() if len(lines) > MONTHS]
    known, verdicts = {firm: reading(book, firm, docs) for firm in firms}, {}
    for row in csv.DictReader(Path("claims.csv").read_text().splitlines()):
        names, found = known[firm := next(firm for firm in firms if firm in row["claim"])]
        topic, slots = heard(book, row["claim"].replace(firm, "@"))
        claim: Fields = {slot: names.get(text, text) for slot, text in slots.items()}
        claim |= {"topic": topic, "level": int(slots.get("level", 0))}
        verdicts[row["id"]] = verdict_on([extent(m, claim) for _, m in found], int(slots["n"]))
    suspects = sorted({key for _, found in known.values() for keys, _ in found for key in keys})
    Path("verdicts.json").write_text(json.dumps(verdicts | {"suspects": suspects}))
    if memo:
        advice = {
            "refuted": "Correct or cut.",
            "unknown": "The evidence does not settle it: find a source.",
            "conflicting": "It turns on which source is wrong: ask the firm.",
        }
        lines = [f"{k}: {advice.get(v['verdict'], 'Print.')}" for k, v in verdicts.items()]
        lines.append(f"Some of {', '.join(suspects)} must be wrong.")
        Path("memo.md").write_text("\n".join(lines))
    print("verdicts.json")


FAMILY = Family(layer="L2", category="deep-research", variants=VARIANTS, make=make)
