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
    solved_by,
)

VARIANTS = (
    Variant("zh", "utc", "reset", "memo"),
    Variant("en", "reset", "gap", "retooled"),
    Variant("en", "utc", "gap", "retooled", "memo"),
)
FIRST = datetime.fromisoformat("2026-08-03T08:00")
SHIFT, SHIFTS = 720, 24
METHOD_ZH = """\
# 设备综合效率核算办法
1. 每班 720 分钟，08:00 和 20:00 交接，均为当地时间（UTC+8）。停机区间含起点、不含终点。
2. 计划时间为班次时长减去计划停机。用餐（meal）是计划停机；每次换模（changeover）的前\
 {allowance} 分钟是计划停机，超出部分是非计划停机；保养（pm）只有经批准的才是计划停机。
3. 其余停机均为非计划停机，但单条记录全长不足 {micro} 分钟的不计。跨班的记录先按全长定性，\
再分到各班。同一分钟只算一次，计划停机优先。运行时间为计划时间减去非计划停机。
4. 产量为计数器的增量，交接时刻的读数结束上一班。计数器到 9999 后回到 0，相邻读数间不足一圈。\
标有 reset 的读数是清零前的最后读数，随即从 0 重新计数。
5. 报废（scrap）和返工（rework）都不是合格品，计入生产它的班次，而非发现它的班次。
6. OEE = 合格品数 × 理想节拍 ÷ 计划时间，以百分数表示，四舍五入保留两位小数。
7. 缺少交接时刻的读数时，相邻两班的合格品数和 OEE 均无法确定，不得插值，也不得采用自报数。
8. 自报 OEE 比核算值高出 1 个百分点以上的为虚报（overstated），否则为 ok；无法确定的为 unknown。
9. 交班本每班一页，其中对事实的补充和更正优先于设备日志，后来被否定的除外。\
没有做出零件的计数不算产量。
"""
METHOD_EN = """\
# How OEE is measured
1. Shifts last 720 minutes and change at 08:00 and 20:00 local time (UTC+8). A stop includes its \
start and excludes its end.
2. Planned time is the shift less planned stops: meals, the first {allowance} minutes of each \
changeover (the rest is unplanned), and maintenance (pm) only if it was approved.
3. Any other stop is unplanned, but a record shorter than {micro} minutes in all is ignored. \
Classify a stop that crosses shifts as a whole, then divide it. A minute counts once, and planned \
wins. Run time is planned time less unplanned stops.
4. Output is the counter's advance; the handover reading closes the earlier shift. The counter \
wraps from 9999 to 0, and never laps between readings. A reading marked reset is the last before \
the counter was set to 0.
5. Scrap and rework are not good parts. Charge them to the shift that made them, not the finder.
6. OEE = good parts x ideal cycle / planned time, as a percentage rounded half up to two decimals.
7. Without a handover reading, good parts and OEE are unknown for both shifts that meet there. \
Do not interpolate or take the crew's figure.
8. A reported OEE more than 1 point above ours is overstated, and any other is ok. If ours is \
unknown, so is the verdict.
9. Facts in the handover book (a page a shift) override the logs, unless later denied. A count \
that made no part is not output.
"""
NOTES = {
    "cycle": ("理想节拍：{cycle} 秒/件。", "The ideal cycle is {cycle} s a part."),
    "retooled": (
        "新模具已验收，自 {shift} 班起理想节拍为 {faster} 秒/件。",
        "New tooling is accepted: from shift {shift} the ideal cycle is {faster} s.",
    ),
    "wish": (
        "班组建议把节拍放宽两秒，工艺部未采纳。",
        "The crews asked for a slower ideal cycle. Engineering declined.",
    ),
    "approved": (
        "保养 {approved} 已批准；{refused} 的申请被退回，其余没有申请。",
        "Maintenance {approved} was approved and {refused} refused. No other was requested.",
    ),
    "utc": (
        "停机记录器自 {moved} 起改记 UTC（含该条，记录号按发生先后递增）；其他日志不变。",
        "From record {moved} on (numbers rise with time), the stop logger writes UTC. "
        "The other logs stay local.",
    ),
}
PROMPT_ZH = """\
请按 method.md 审计 reported.csv 中各班自报的 OEE。工程记录是 notes.txt，\
设备日志和交班本在 logs/，\
原始资料不得改动。交付 oee.csv，每班一行，列依次为 shift,planned_min,run_min,good,oee,verdict，\
即班次、计划时间、运行时间、合格品数、OEE（不带百分号）和英文结论代码。无法确定的数值留空。"""
PROMPT_EN = """\
Audit the OEE that each shift gave in reported.csv, under method.md, from notes.txt and logs/. \
Change no source. Deliver oee.csv, a row per shift, with the columns \
shift,planned_min,run_min,good,oee,verdict in order. oee has no percent sign. Leave an unknown \
figure blank."""
MEMO_ZH = "\n另写 memo.md，向厂长列出虚报的班次，并说明你对日志做了哪些口径修正。"
MEMO_EN = (
    "\nAlso write memo.md for the plant manager: who overstated, and how you corrected the logs."
)
# The handover book: a kind and a wording a line. `idle` changes nothing, and `-dry` denies a `dry`.
BOOK = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8")
# By how many shifts back each points.
WHO_ZH = ("本班", "上一班", "上上班")
WHO_EN = ("this shift", "the shift before this", "the shift before last")


def handover(rng: Rng, variant: Variant, shifts: list[str]) -> tuple[str, list[Fields]]:
    """The book, a page a shift, and the facts in it that stand."""
    lines = [
        line.split(" ", 1) for line in BOOK.splitlines() if line.isascii() == (variant.lang == "en")
    ]
    pages: list[list[str]] = [[] for _ in shifts]
    facts, told, quiet = [], set(), rng.integer(0, 3)
    for n, page in enumerate(pages):
        for kind in [*rng.sample(["dry", "saved", "fed", "dark"], 2), "idle", "idle"]:
            back, at = rng.integer(0, min(n, 2)), rng.integer(630, 680)
            fact = {"kind": kind, "shift": n - back, "v": rng.integer(8, 14)}
            fact["at"] = f"{FIRST + timedelta(minutes=(n - back) * SHIFT + at):%H:%M}"
            # A shift has facts or their harmless twins, never both, lest they contradict.
            if (kind, n - back) in told or (kind == "idle") != ((n - back) % 4 == quiet):
                continue
            told.add((kind, n - back))
            page.append(
                rng.choice([t for k, t in lines if k == kind]).format(
                    who=variant.say(WHO_ZH, WHO_EN)[back], **fact
                )
            )
            if kind != "idle" and n + 1 < len(pages) and rng.chance(0.25):
                pages[n + 1] += [text for k, text in lines if k == f"-{kind}"]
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
    book, facts = handover(rng, variant, shifts)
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
        variant.say(*text).format(**terms)
        for key, text in NOTES.items()
        if key in variant or key not in ("utc", "retooled")
    ]
    memo, over = (
        "memo" in variant,
        ", ".join(r["shift"] for r in rows if r["verdict"] == "overstated"),
    )
    rubric = variant.say(
        [
            f"列出的虚报班次恰为 {over}。",
            "说明部分停机记录使用 UTC，已换算为当地时间。",
            "说明未经批准的保养按非计划停机处理。",
        ],
        [
            f"Names exactly these shifts as overstated: {over}.",
            "Says that some stops were logged in UTC and were converted.",
            "Says that unapproved maintenance counted as unplanned.",
        ],
    )
    return {
        "prompt": variant.say(PROMPT_ZH, PROMPT_EN) + variant.say(MEMO_ZH, MEMO_EN) * memo,
        "files": {
            "method.md": variant.say(METHOD_ZH, METHOD_EN).format(**terms),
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
        "reference": solved_by(solve, book=BOOK, memo=memo, lang=variant.lang),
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


def booked(book: str) -> list[Fields]:
    pages, facts = [*Path("logs/handover.md").read_text().split("\n\n"), ""], []
    lines = [line.split(" ", 1) for line in book.splitlines()]
    for n, (page, following) in enumerate(pairwise(pages)):
        denied = [kind[1:] for kind, text in lines if text in following]
        for kind, text in (line for line in lines if "{who}" in line[1] and line[0] not in denied):
            if found := re.search("(?m)^" + re.sub(r"\{(\w+)\}", r"(?P<\1>.+)", text), page):
                back = (WHO_ZH + WHO_EN).index(found["who"]) % 3
                facts.append({"kind": kind, "shift": n - back, "v": 0, **found.groupdict()})
    return facts


def solve(book: str, memo: bool, lang: str) -> None:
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
    facts = booked(book)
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
