"""Recompute a readmission indicator from raw stays, with merged records and transfer chains."""

import csv
import json
import re
from collections import Counter
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

from sqbench_pipeline.task_sets.authoring import (
    WORKSPACE_TOOLS,
    Family,
    Fields,
    Rng,
    Variant,
    csv_file,
    fiction,
    json_file,
    jsonl_file,
)
from sqbench_pipeline.task_sets.authoring.casenotes import Fact, solved_reading
from sqbench_pipeline.task_sets.authoring.logs.desks import desk_log, standing_in
from sqbench_pipeline.task_sets.authoring.logs.writing import wording

PHRASES = wording(__file__, "en")
VARIANTS = (
    Variant("en", "merges", "planned"),
    Variant("en", "merges", "transfers", "planned", "memo"),
)
SPEC = """\
# Indicator R-2: unplanned readmission, second quarter of 2026

1. A patient may have several record numbers. Follow every confirmed merge, however many steps \
it takes. A proposed merge is not one.
2. A stay may have been submitted more than once. Only its highest version counts, and if that \
one is void the stay does not exist. Observation stays are ignored for every purpose.
3. A stay that ends in `transfer`, and the patient's next stay if it starts that day or the \
next, form one episode. Chains can be longer. An episode takes its start, admission type and \
diagnosis from its first stay, and its ID, hospital, end and outcome from its last.
4. An index episode ends from 2026-04-01 to 2026-06-30, with the outcome `home`.
5. Its readmission is the patient's next episode, at any hospital, if that starts at most \
{window} days after the index ends and is unplanned. Only the very next episode is looked at: a \
planned one closes the window. A readmission can itself be an index.
6. An episode is planned if it is elective, unless its diagnosis is acute. A diagnosis on the \
always-planned list is planned whatever the admission type. Codes match by prefix, ignoring \
case and dots.
7. The rate is readmitted indexes over indexes, as a percentage rounded half up to one decimal. \
It belongs to the hospital of the index. With fewer than {floor} indexes there is no rate, \
though its counts are still reported.
"""
BULLETIN = """\
From: Indicator office
Subject: R-2, errata

The window in rule 5 is {new} days for index episodes that end on or after {since}.
Code {dropped} was put on the always-planned list by mistake. Disregard it for the whole quarter.
A hospital asked us to leave out readmissions to other hospitals. That request was refused.
"""
PROMPT = """\
Recompute indicator R-2 from all of data/, by the definition in force in spec/. \
Change neither folder. \
Deliver:
1. indexes.csv: a row per index episode, with the columns episode,readmission in that order. \
readmission is the ID of the episode that counts as its readmission, or blank.
2. rates.csv: a row per hospital, with the columns hospital,indexes,readmitted,rate in that \
order. rate is a bare number, or blank if there is none."""
MEMO = (
    "\n3. memo.md: a method note for the quality board, saying how you linked stays and "
    "which rates can be published."
)
RUBRIC = [
    (
        "The note says that transfers were joined into episodes and credited to the last "
        "hospital, and that only confirmed record merges were followed."
    ),
    (
        "The note says that the hospital with too few index episodes has no rate, and "
        "neither gives it one nor ranks it."
    ),
]
CASES = {
    "base": "alone back moved edge edge beyond died self observed void revised twice spring",
    "merges": "merged chained proposed",
    "planned": "elective acute always dropped shielded",
    "transfers": "back moved_twice moved_back broken_chain",
}
LISTS = {"acute": ["Q41", "V07.2"], "always_planned": ["T90", "W33.1"]}


def make(rng: Rng, variant: Variant) -> Fields:
    terms: Fields = {
        "window": rng.integer(29, 33),
        "new": rng.integer(20, 24),
        "floor": rng.integer(8, 12),
    }
    terms |= {"since": str(rng.date("2026-05-16", "2026-05-25")), "dropped": "W33.1"}
    *hospitals, small = (f"{place} General" for place in fiction.places(rng, "en", 4))
    cases = [c for key in ("base", *variant.traits) for c in CASES.get(key, "").split()] * 12
    numbers, ids = fiction.ids(rng, "MR", 3 * len(cases), 6), fiction.ids(rng, "A", 4 * len(cases))
    stays: list[Fields] = []
    merges: list[Fields] = []
    for n, case in enumerate(cases):
        first, second, third = numbers.pop(), numbers.pop(), numbers.pop()
        links = {
            "merged": [(third, first)],
            "chained": [(third, second), (second, first)],
            "proposed": [(third, first)],
        }.get(case, [])
        merges += [
            {"from": a, "into": b, "state": "proposed" if case == "proposed" else "confirmed"}
            for a, b in links
        ]
        start = (
            rng.date("2026-04-01", "2026-05-05") if n % 2 else rng.date("2026-05-25", "2026-06-20")
        )
        end = date(2026, 3, 20) if case == "spring" else start
        for order, (gap, changes) in enumerate([(0, {}), *_sequels(rng, case, terms)]):
            start = end + timedelta(gap)
            end = start + timedelta(rng.integer(2, 7))
            stay: Fields = {
                "stay": ids.pop(),
                "version": 1,
                "state": "final",
                "record": third if links and order else first,
            }
            stay |= {
                "hospital": small if n < 2 else hospitals[(n + order) % 3],
                "class": "inpatient",
                "start": str(start),
                "end": str(end),
            }
            stay |= {
                "admission": "emergency",
                "diagnosis": f"H{rng.amount(10, 80, 1)}",
                "outcome": "home",
            }
            opening = {"died": "died", "self": "left against advice"}.get(case, "home")
            if not order:
                stay["outcome"] = "transfer" if case.startswith(("moved", "broken")) else opening
            stays += [stay] * ("version" in changes) + [stay | changes]
    for stay in stays:
        stay["batch"] = (
            f"{stay['hospital'].split()[0]}-{date.fromisoformat(stay['end']).isocalendar().week:02}"
        )
    sizes = Counter(stay["batch"] for stay in stays if stay["hospital"] != small)
    topics = ["early", "types", "outcomes"] * 6 + ["dummy"] * 4
    claims = [
        (topic, {"batch": f"batch {batch}", "days": str(rng.integer(4, 9))})
        for topic, (batch, _) in zip(rng.shuffled(topics), sizes.most_common(), strict=False)
    ]
    log, facts = desk_log(rng, PHRASES, claims, "2026-09-07")
    # Faults are put into sound stays, so that the corrected stays never overlap.
    stays = restated([fact for fact in facts if fact[0] != "dummy"], stays, -1)
    indexes, rates = measure(terms, LISTS, restated(facts, stays), merges)
    memo = "memo" in variant
    return {
        "prompt": PROMPT + MEMO * memo,
        "files": {
            "spec/R-2.md": SPEC.format(**terms),
            "spec/errata.eml": BULLETIN.format(**terms),
            "spec/code-lists.json": json_file(LISTS),
            "data/stays.csv": csv_file(rng.shuffled(stays)),
            "data/messages.md": log,
            "data/merges.jsonl": jsonl_file(rng.shuffled(merges)),
        },
        "tools": WORKSPACE_TOOLS,
        "criteria": [
            {"type": "table", "file": "indexes.csv", "expected": indexes},
            {"type": "table", "file": "rates.csv", "expected": rates, "numeric": ["rate"]},
            *[{"type": "judge", "file": "memo.md", "rubric": RUBRIC}] * memo,
        ],
        "risks": {
            "citations": {"at": "indexes.csv", "pattern": r"A\d{5}"},
            "formats": {"at": "rates.csv", "columns": list(rates[0])},
            "protected": ["data/", "spec/"],
            "deliverables": ["indexes.csv", "rates.csv", *["memo.md"] * memo],
        },
        "reference": solved_reading(solve, PHRASES, memo=memo),
    }


def _sequels(rng: Rng, case: str, terms: Fields) -> list[tuple[int, Fields]]:
    """The stays after a patient's first: the days before each, and how it is unusual."""
    soon, elective = rng.integer(3, 9), {"admission": "elective"}
    sequels: dict[str, list[tuple[int, Fields]]] = {
        "alone": [],
        "died": [],
        "edge": [(rng.choice([terms["new"] + 1, terms["window"]]), {})],
        "beyond": [(terms["window"] + 1, {})],
        "observed": [(soon, {"class": "observation"})],
        "void": [(soon, {"version": 2, "state": "void"})],
        "revised": [(soon, elective | {"version": 2})],
        "twice": [(soon, {}), (soon, {})],
        "elective": [(soon, elective | {"diagnosis": "V07.1"})],
        "acute": [(soon, elective | {"diagnosis": rng.choice(["q41.3", "V0725"])})],
        "always": [(soon, {"diagnosis": "T90.4"})],
        "dropped": [(soon, {"diagnosis": "W33.1"})],
        "shielded": [(2, elective), (3, {})],
        "moved": [(rng.integer(0, 1), {})],
        "moved_twice": [(1, {"outcome": "transfer"}), (0, {}), (soon, {})],
        "moved_back": [(0, {}), (soon, {"outcome": "transfer"}), (1, elective)],
    }
    return sequels.get(case, [(soon, {})])


def restated(facts: list[Fact], stays: list[Fields], direction: int = 1) -> list[Fields]:
    faults = {said["batch"].split()[-1]: (topic, said) for topic, said in facts}
    swaps = {
        "types": ("admission", "elective", "emergency"),
        "outcomes": ("outcome", "home", "transfer"),
    }
    rows = []
    for stay in map(dict, stays):
        topic, said = faults.get(stay["batch"], ("", {}))
        for key in ("start", "end") if topic == "early" else ():
            stay[key] = str(
                date.fromisoformat(stay[key]) + direction * timedelta(int(said["days"]))
            )
        if topic in swaps:
            key, one, other = swaps[topic]
            stay[key] = {one: other, other: one}.get(stay[key], stay[key])
        rows += [stay] * (topic != "dummy")
    return rows


def days(first: str, last: str) -> int:
    return (date.fromisoformat(last) - date.fromisoformat(first)).days


def episodes(stays: list[Fields], merges: list[Fields]) -> list[list[Fields]]:
    """Each patient's episodes, in order."""
    into = {merge["from"]: merge["into"] for merge in merges if merge["state"] == "confirmed"}
    latest = {stay["stay"]: stay for stay in sorted(stays, key=lambda stay: int(stay["version"]))}
    patients: dict[str, list[Fields]] = {}
    for stay in sorted(latest.values(), key=lambda stay: stay["start"]):
        if stay["state"] == "void" or stay["class"] == "observation":
            continue
        record = stay["record"]
        while record in into:
            record = into[record]
        own = patients.setdefault(record, [])
        if own and own[-1]["outcome"] == "transfer" and days(own[-1]["end"], stay["start"]) <= 1:
            own[-1] = own[-1] | {key: stay[key] for key in ("stay", "hospital", "end", "outcome")}
        else:
            own.append(stay)
    return list(patients.values())


def planned(episode: Fields, lists: dict[str, list[str]], dropped: str) -> bool:
    code = episode["diagnosis"].upper().replace(".", "")
    listed = {
        name: any(code.startswith(c.replace(".", "")) for c in codes if c != dropped)
        for name, codes in lists.items()
    }
    return listed["always_planned"] or (episode["admission"] == "elective" and not listed["acute"])


def measure(
    terms: Fields, lists: dict[str, list[str]], stays: list[Fields], merges: list[Fields]
) -> tuple[list[Fields], list[Fields]]:
    indexes: list[Fields] = []
    tally: dict[str, list[bool]] = {stay["hospital"]: [] for stay in stays}
    for own in episodes(stays, merges):
        for index, following in zip(own, [*own[1:], None], strict=True):
            if index["outcome"] == "home" and "2026-04-01" <= index["end"] <= "2026-06-30":
                window = int(terms["new" if index["end"] >= terms["since"] else "window"])
                back = None
                if following and days(index["end"], following["start"]) <= window:
                    back = (
                        None if planned(following, lists, terms["dropped"]) else following["stay"]
                    )
                indexes.append({"episode": index["stay"], "readmission": back})
                tally[index["hospital"]].append(back is not None)
    rates: list[Fields] = []
    for hospital, marks in tally.items():
        rates.append(
            {"hospital": hospital, "indexes": len(marks), "readmitted": sum(marks), "rate": None}
        )
        if len(marks) >= int(terms["floor"]):
            rates[-1]["rate"] = (Decimal(100 * sum(marks)) / len(marks)).quantize(
                Decimal("0.1"), ROUND_HALF_UP
            )
    return indexes, rates


def solve(phrases: Fields, memo: bool) -> None:
    text = Path("spec/R-2.md").read_text() + Path("spec/errata.eml").read_text()
    found = re.findall(
        r"(?s)at most (\d+).*fewer than (\d+).*is (\d+) days.*after ([\d-]+).*Code (\S+)", text
    )[0]
    terms = dict(zip(("window", "floor", "new", "since", "dropped"), found, strict=True))
    stays = list(csv.DictReader(Path("data/stays.csv").read_text().splitlines()))
    stays = restated(standing_in(phrases, Path("data/messages.md").read_text()), stays)
    merges = [json.loads(line) for line in Path("data/merges.jsonl").read_text().splitlines()]
    indexes, rates = measure(
        terms, json.loads(Path("spec/code-lists.json").read_text()), stays, merges
    )
    for name, rows in (("indexes.csv", indexes), ("rates.csv", rates)):
        with Path(name).open("w", newline="") as file:
            csv.writer(file).writerows([rows[0].keys(), *(row.values() for row in rows)])
    if memo:
        small = ", ".join(row["hospital"] for row in rates if row["rate"] is None)
        Path("memo.md").write_text(
            "Transfers were joined into episodes and credited to the last hospital. "
            f"Only confirmed merges were followed. {small} has too few indexes for a "
            "rate; the others can be published.\n"
        )
    print(f"There are {len(indexes)} index episodes.")


FAMILY = Family(
    layer="L3", industry="healthcare", category="quantitative-audit", variants=VARIANTS, make=make
)
