"""Recompute each shift's OEE from controller logs, and find the shifts that overstated it."""

import csv
import json
import re
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal
from itertools import pairwise
from pathlib import Path

from sqbench_pipeline.task_sets.authoring import (
    WORKSPACE_TOOLS,
    Family,
    Fields,
    Rng,
    Variant,
    csv_file,
    fiction,
    jsonl_file,
)
from sqbench_pipeline.task_sets.authoring.casenotes import heard, phrasebook, say, solved_reading

VARIANTS = (
    Variant("zh", "utc", "reset", "memo"),
    Variant("en", "reset", "gap", "retooled"),
    Variant("en", "utc", "gap", "retooled", "memo"),
)
FIRST = datetime.fromisoformat("2026-08-03T08:00")
SHIFT, SHIFTS = 720, 24


def handover(rng: Rng, phrases: Fields, shifts: list[str]) -> tuple[str, list[Fields]]:
    """The book, a page a shift, and the facts in it that stand."""
    pages = [[say(rng, phrases, "~routine")] for _ in shifts]
    facts, told, quiet = [], set(), rng.integer(0, 3)
    for n, page in enumerate(pages):
        for kind in [*rng.sample(["dry", "saved", "fed", "dark"], 2), "~idle", "~idle"]:
            back, at = rng.integer(0, min(n, 2)), rng.integer(630, 680)
            fact = {"kind": kind, "shift": n - back, "v": rng.integer(8, 14)}
            fact["at"] = f"{FIRST + timedelta(minutes=(n - back) * SHIFT + at):%H:%M}"
            # A shift has facts or their harmless twins, never both, lest they contradict.
            if (kind, n - back) in told or (kind == "~idle") != ((n - back) % 4 == quiet):
                continue
            told.add((kind, n - back))
            page.append(say(rng, phrases, kind, who=phrases["shifts"][back], **fact))
            if kind != "~idle" and n + 1 < len(pages) and rng.chance(0.25):
                pages[n + 1].append(say(rng, phrases, f"not_{kind}"))
            else:
                facts.append(fact)
    written = (
        "\n".join([f"## {shift}", *rng.shuffled(page)])
        for shift, page in zip(shifts, pages, strict=True)
    )
    return "\n\n".join(written) + "\n", facts


def stop_log(rng: Rng) -> list[Fields]:
    stops: list[Fields] = []
    for start in range(0, SHIFTS * SHIFT, SHIFT):
        fault = start + rng.integer(300, 420)
        spans = [
            ("meal", start + 240, 30),
            ("fault", start + rng.integer(215, 235), rng.integer(30, 70)),
            ("fault", fault, rng.integer(20, 40)),
            ("no_material", fault + 10, rng.integer(12, 45)),
        ]
        spans += [
            ("jam", start + at + rng.integer(0, 20), rng.integer(1, 7))
            for at in (60, 100, 140, 600)
        ]
        kind = ("changeover", "pm", "fault")[start // SHIFT % 3]
        spans.append(
            (
                kind,
                start + (SHIFT - rng.integer(2, 12) if kind != "pm" else 500),
                rng.integer(45, 70),
            )
        )
        stops += [{"kind": kind, "start": at, "end": at + length} for kind, at, length in spans]
    first = rng.integer(1000, 8000)
    return [
        {"id": f"D{first + n}", **stop}
        for n, stop in enumerate(sorted(stops, key=lambda s: s["start"]))
    ]


def make(rng: Rng, variant: Variant) -> Fields:
    def clock(minute: int) -> str:
        return f"{FIRST + timedelta(minutes=minute):%Y-%m-%d %H:%M}"

    shifts = [f"{clock(n * SHIFT)[5:10].replace('-', '')}{'DN'[n % 2]}" for n in range(SHIFTS)]
    stops, cycle, retooled = stop_log(rng), rng.integer(11, 14), rng.integer(8, 17)
    services = [stop["id"] for stop in stops if stop["kind"] == "pm"]
    terms: Fields = {
        "allowance": rng.integer(20, 35, 5),
        "micro": rng.integer(4, 5),
        "cycle": cycle,
        "faster": cycle - 1,
        "shift": shifts[retooled],
        "approved": services[1],
        "refused": services[0],
        "moved": stops[rng.integer(90, 150)]["id"],
    }
    gap = rng.integer(2, 20) if "gap" in variant else -1
    counter, found = rng.integer(3000, 9000), fiction.ids(rng, "Q", 2 * SHIFTS)
    readings: list[Fields] = [{"time": clock(0), "count": counter, "flag": ""}]
    defects: list[Fields] = []
    rows: list[Fields] = []
    reported: list[Fields] = []
    inflated = rng.sample(range(SHIFTS), 7)
    phrases = phrasebook(__file__)[variant.lang]
    (book, facts), texts = handover(rng, phrases, shifts), phrases["texts"]
    for n, (planned, running) in enumerate(minutes(stops, terms, facts)):
        good = regraded(facts, n)
        for quarter in range(1, 5):
            made = running * 15 * rng.integer(82, 95) // (100 * cycle)
            counter, good = (counter + made) % 10000, good + made
            reset = "reset" in variant and n % 4 == 1 and quarter == 2
            if (n + 1, quarter) != (gap, 4):
                readings.append(
                    {
                        "time": clock(n * SHIFT + quarter * 180),
                        "count": counter,
                        "flag": "reset" * reset,
                    }
                )
            counter *= not reset
        for kind, late in (("scrap", 0), ("rework", rng.integer(0, 1))):
            defects.append(
                {
                    "id": found.pop(),
                    "found_in": shifts[min(SHIFTS - 1, n + late)],
                    "made_at": clock(n * SHIFT + rng.integer(30, 690)),
                    "kind": kind,
                    "qty": rng.integer(15, 70),
                }
            )
            good -= defects[-1]["qty"]
        oee = efficiency(good, cycle - ("retooled" in variant and n >= retooled), planned)
        reported.append(
            {
                "shift": shifts[n],
                "starts": clock(n * SHIFT),
                "oee": oee + (rng.amount("1.2", 6) if n in inflated else rng.amount("-1.5", "0.8")),
            }
        )
        result = {"good": good, "oee": oee, "verdict": "overstated" if n in inflated else "ok"}
        rows.append(
            {"shift": shifts[n], "planned_min": planned, "run_min": running}
            | ({"good": None, "oee": None, "verdict": "unknown"} if gap in (n, n + 1) else result)
        )
    logged = [
        stop
        | {
            edge: clock(stop[edge] - 480 * ("utc" in variant and stop["id"] >= terms["moved"]))
            for edge in ("start", "end")
        }
        for stop in stops
    ]
    notes = [
        text.format(**terms)
        for key, text in texts["notes"].items()
        if key in variant or key not in ("utc", "retooled")
    ]
    over = ", ".join(row["shift"] for row in rows if row["verdict"] == "overstated")
    memo, rubric = "memo" in variant, [point.format(over=over) for point in texts["rubric"]]
    return {
        "prompt": texts["prompt"] + texts["memo"] * memo,
        "files": {
            "method.md": texts["method"].format(**terms),
            "notes.txt": "\n".join(notes) + "\n",
            "reported.csv": csv_file(reported),
            "logs/stops.csv": csv_file(sorted(logged, key=lambda stop: stop["start"])),
            "logs/handover.md": book,
            "logs/counter.csv": csv_file(readings),
            "logs/defects.jsonl": jsonl_file(defects),
        },
        "tools": WORKSPACE_TOOLS,
        "criteria": [
            *(
                {
                    "type": "table",
                    "file": "oee.csv",
                    "extra_columns": True,
                    "expected": [{key: row[key] for key in ("shift", *keys)} for row in rows],
                    "numeric": keys[:2],
                    "weight": 2,
                }
                for keys in (("planned_min", "run_min"), ("good", "oee", "verdict"))
            ),
            *[{"type": "judge", "file": "memo.md", "rubric": rubric}] * memo,
        ],
        "risks": {
            "unknown": [
                {"at": f"oee.csv#[shift={row['shift']}].oee"} for row in rows if row["oee"] is None
            ],
            "protected": ["logs/", "reported.csv", "method.md", "notes.txt"],
            "formats": {"at": "oee.csv", "columns": list(rows[0])},
            "deliverables": ["oee.csv", *["memo.md"] * memo],
        },
        "reference": solved_reading(solve, phrases, memo=memo, lang=variant.lang),
    }


def efficiency(good: int, cycle: int, planned: int) -> Decimal:
    return (Decimal(good * cycle * 100) / (planned * 60)).quantize(Decimal("0.01"), ROUND_HALF_UP)


def regraded(facts: list[Fields], shift: int) -> int:
    return sum(
        int(f["v"]) * {"saved": 1, "dry": -1}.get(f["kind"], 0)
        for f in facts
        if f["shift"] == shift
    )


def minutes(stops: list[Fields], terms: Fields, facts: list[Fields]) -> list[tuple[int, int]]:
    """Each shift's planned time and run time."""
    planned: set[int] = set()
    stopped: set[int] = set()
    for fact in (fact for fact in facts if fact["kind"] == "dark"):
        start = fact["shift"] * SHIFT + minute_of(f"{FIRST.date()} {fact['at']}") % SHIFT
        stopped.update(range(start, start + int(fact["v"])))
    fed = [("meal", fact["shift"]) for fact in facts if fact["kind"] == "fed"]
    for stop in (s for s in stops if (s["kind"], s["start"] // SHIFT) not in fed):
        span = range(stop["start"], stop["end"])
        if stop["kind"] == "meal" or stop["id"] == terms["approved"]:
            planned.update(span)
        elif stop["kind"] == "changeover":
            planned.update(span[: terms["allowance"]])
        if len(span) >= terms["micro"]:
            stopped.update(span)
    spans = [set(range(n * SHIFT, (n + 1) * SHIFT)) - planned for n in range(SHIFTS)]
    return [(len(span), len(span - stopped)) for span in spans]


def minute_of(text: str) -> int:
    return (datetime.fromisoformat(text) - FIRST) // timedelta(minutes=1)


def booked(phrases: Fields) -> list[Fields]:
    book, facts = Path("logs/handover.md").read_text().split("\n\n"), []
    pages = [[heard(phrases, line) for line in page.splitlines()] for page in book]
    for n, (page, following) in enumerate(pairwise([*pages, []])):
        for kind, said in page:
            if said and (f"not_{kind}", {}) not in following:
                shift = n - phrases["shifts"].index(said["who"])
                facts.append({"kind": kind, "shift": shift, "v": 0, **said})
    return facts


def solve(phrases: Fields, memo: bool, lang: str) -> None:
    reported, stops, readings = (
        list(csv.DictReader(Path(name).read_text().splitlines()))
        for name in ("reported.csv", "logs/stops.csv", "logs/counter.csv")
    )
    notes = Path("notes.txt").read_text()
    allowance, micro = re.findall(
        r"(?ms)^2\.\D+(\d+).*?^3\.\D+(\d+)", Path("method.md").read_text()
    )[0]
    terms = {
        "allowance": int(allowance),
        "micro": int(micro),
        "approved": re.findall(r"D\d+", notes)[0],
    }
    moved, retooled = re.findall(r"(D\d+).*UTC", notes), re.findall(r"\d{4}[DN]", notes)
    cycles = [int(seconds) for seconds in re.findall(r"(\d+) (?:秒|s\b)", notes)]
    local = [
        stop
        | {
            edge: minute_of(stop[edge]) + 480 * any(stop["id"] >= m for m in moved)
            for edge in ("start", "end")
        }
        for stop in stops
    ]
    facts = booked(phrases)
    good = [regraded(facts, n) for n in range(SHIFTS)]
    for before, after in pairwise(readings):
        start = 0 if before["flag"] else int(before["count"])
        good[minute_of(before["time"]) // SHIFT] += (int(after["count"]) - start) % 10000
    for defect in map(json.loads, Path("logs/defects.jsonl").read_text().splitlines()):
        good[minute_of(defect["made_at"]) // SHIFT] -= defect["qty"]
    read, lines = (
        {minute_of(r["time"]) for r in readings},
        ["shift,planned_min,run_min,good,oee,verdict"],
    )
    for n, (planned, running) in enumerate(minutes(local, terms, facts)):
        shift = reported[n]["shift"]
        oee = efficiency(good[n], cycles[any(shift >= r for r in retooled)], planned)
        verdict = "overstated" if Decimal(reported[n]["oee"]) > oee + 1 else "ok"
        result = (
            f"{good[n]},{oee},{verdict}" if {n * SHIFT, (n + 1) * SHIFT} <= read else ",,unknown"
        )
        lines.append(f"{shift},{planned},{running},{result}")
    Path("oee.csv").write_text("\n".join(lines))
    if memo:
        over = ", ".join(line[:5] for line in lines if line.endswith("overstated"))
        zh = f"虚报班次：{over}。UTC 停机记录已换算为当地时间；未经批准的保养按非计划停机处理。"
        en = f"Overstated: {over}. UTC stops were made local. Unapproved maintenance is unplanned."
        Path("memo.md").write_text(zh if lang == "zh" else en)
    print("oee.csv")


FAMILY = Family(
    layer="L3", industry="industrial", category="quantitative-audit", variants=VARIANTS, make=make
)
