"""Turn hourly meter registers with gaps, spikes, rollovers and swaps into daily consumption."""

import csv
import re
from datetime import datetime, timedelta
from fractions import Fraction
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
)
from sqbench_pipeline.task_sets.authoring.casenotes import heard, phrasebook, say, solved_reading

VARIANTS = (Variant("zh", "resent", "frozen"), Variant("en", "slow_clock", "frozen"))
RULES_ZH = """\
# 电表数据整理规程
1. readings.csv 是整点表底，五位整数，超过 99999 后从 0 继续。电量（kWh）= 表底增量 × \
倍率（期初倍率见 meters.csv）。同一电表同一时刻有多条的，以 received 最晚的为准。status 不是 ok \
的读数无效。
2. 顺着时间逐条检查：自上一条有效读数起的平均功率（按走字只增不减计）超过 max_kw 的，本条无效。\
首条读数可信。
3. 相邻两条有效读数相隔不超过 4 小时的，电量平均分到其间各小时；相隔不止 1 小时的，这些小时算估算。\
相隔更久的，其间各小时电量未知。
4. 一天从 00:00 到 24:00，峰段为 08:00–11:00 和 18:00–21:00。某项合计所含的小时中有未知的，\
该项留空。
5. 现场情况见 field_notes.txt，按安装位置称呼电表，所记时刻为标准时间，后来的更正优先。\
换表时，readings.csv 在该时刻的读数是旧表止码。换表或换互感器后，自该时刻起用新倍率；max_kw 不变。\
通信模块重发旧值期间（起止均含）的读数无效。
"""
RULES_EN = """\
# Cleaning meter data
1. readings.csv holds the register on the hour: five digits, going on from 0 after 99999. \
Energy in kWh is the advance times the multiplier (at first, the one in meters.csv). Of several \
readings for one meter and time, the one received last counts. A reading whose status is not ok \
is invalid.
2. Go through in time order. A reading is invalid if the mean power since the last valid one, \
taking the register only ever to advance, is over max_kw. The first reading is sound.
3. Where valid readings are at most 4 hours apart, spread the energy evenly over the hours \
between. If they are over 1 hour apart, those hours are estimated. Over 4, those hours are unknown.
4. A day runs from 00:00 to 24:00. Peak hours are 08:00-11:00 and 18:00-21:00. A total that \
includes an unknown hour is left blank.
5. field_notes.txt names meters by their place and gives true times; later corrections prevail. \
When a meter is replaced, the reading at that time is the old one's last. A new meter's or \
transformer's multiplier applies from then on; max_kw stays. While a modem repeats a stale value \
(both ends included), readings are invalid.
6. clocks.csv gives the stamp from which (inclusive) a meter's clock is 1 hour slow. Correct \
this first.
"""
PROMPT_ZH = """\
请按 meters/procedure.md 整理 2026-07-01 至 2026-07-07 的用电数据，不要改动 meters/。\
交付 daily.csv：每块表每天一行，列依次为 meter,date,kwh,peak_kwh,estimated_hours，\
即全天电量、峰段电量（都保留两位小数）和当天估算的小时数（未知的小时不算估算）。"""
PROMPT_EN = """\
Clean the meter data for 2026-07-01 to 2026-07-07 as meters/procedure.md says, leaving that folder \
unchanged. Deliver daily.csv: a row per meter and day, with the columns \
meter,date,kwh,peak_kwh,estimated_hours in order. These are the day's energy and its peak energy, \
both to two decimals, and how many of its hours are estimated (an unknown hour is not)."""
ORIGIN, HOURS, PEAK = datetime.fromisoformat("2026-07-01"), 168, (8, 9, 10, 18, 19, 20)
WRAP = 100_000


def stamp(hour: int) -> str:
    return f"{ORIGIN + timedelta(hours=hour):%Y-%m-%d %H:%M}"


def daily(meter: str, energy: dict[int, int]) -> list[Fields]:
    """`energy` is the kWh used so far, at each hour that has a valid reading."""
    used, estimated = dict[int, Fraction](), list[int]()
    for first, last in pairwise(sorted(energy)):
        if last - first <= 4:
            used |= dict.fromkeys(
                range(first, last), Fraction(energy[last] - energy[first], last - first)
            )
            estimated += range(first, last) if last - first > 1 else ()
    rows = []
    for day in range(7):
        row: Fields = {"meter": meter, "date": stamp(24 * day)[:10]}
        for name, part in (("kwh", range(24)), ("peak_kwh", PEAK)):
            hours = [24 * day + hour for hour in part]
            row[name] = (
                float(round(sum(used[h] for h in hours), 2))
                if all(h in used for h in hours)
                else None
            )
        rows.append(row | {"estimated_hours": sum(hour // 24 == day for hour in estimated)})
    return rows


def faults_of(rng: Rng, frozen: bool) -> dict[int, str]:
    """Each day but the last starts one run of bad hours, across peak time or midnight."""
    runs = [
        ["missing"] * 5,
        ["missing"] * 3,
        ["missing", "spike", "missing", "missing"],
        ["dip", "flagged"],
        ["spike"] * 2,
    ]
    runs.append(["frozen"] * 3 if frozen else ["flagged"])
    faults: dict[int, str] = {}
    for day, run in enumerate(rng.shuffled(runs)):
        faults |= dict(enumerate(run, 24 * day + rng.choice((7, 10, 17, 20, 22, 23))))
    return faults


def moment(phrases: Fields, hour: int, today: int) -> str:
    """An hour as a note written on `today` puts it."""
    return str(phrases["days"][today - hour // 24].format(f"{hour % 24:02}:00"))


def field_notes(rng: Rng, phrases: Fields, jobs: list[Fields], places: list[str]) -> str:
    """Some jobs are first put down to the wrong meter, and some that are noted never happened."""
    notes: dict[tuple[int, str], str] = {}
    staff = fiction.people(rng, phrases["lang"], 20)

    def write(day: int, text: str) -> Fields:
        who = rng.choice([name for name in staff if (day, name) not in notes])
        notes[day, who] = text
        return {"who": who, "day": stamp(24 * day)[:10]}

    def note(job: Fields, topic: str, place: str) -> tuple[int, Fields]:
        day = job["until" if "until" in job else "at"] // 24 + rng.integer(0, 1)
        times = {key: moment(phrases, job[key], day) for key in ("at", "until") if key in job}
        return day, write(day, say(rng, phrases, topic, **job | times | {"place": place}))

    for job in jobs:
        other = rng.choice([place for place in places if place != job["place"]])
        misplaced = rng.chance(0.4)
        day, ref = note(job, job["kind"], other if misplaced else job["place"])
        if misplaced or rng.chance(0.4):
            topic, place = ("moved", job["place"]) if misplaced else ("~moved", other)
            write(day + rng.integer(1, 4), say(rng, phrases, topic, place=place, **ref))
        later = 24 * rng.integer(0, 5) + rng.integer(1, 20)
        unreal = job | {"at": later, "until": later + 2, "factor": rng.choice((15, 25, 60))}
        struck = rng.chance(0.4)
        day, ref = note(unreal, "~" * (not struck) + job["kind"], other)
        if struck:
            write(day + rng.integer(1, 4), say(rng, phrases, "struck", **ref))
    return "".join(
        f"[{stamp(24 * day)[:10]}] {who}: {text}\n" for (day, who), text in sorted(notes.items())
    )


def make(rng: Rng, variant: Variant) -> Fields:
    readings, meters, log, rows = [], [], list[Fields](), []
    phrases, clocks = phrasebook(__file__)[variant.lang], list[Fields]()
    places = rng.shuffled(phrases["places"])
    for index, meter in enumerate(fiction.ids(rng, "EM", len(places), 3)):
        factor, register = (
            rng.choice((20, 30, 40)),
            WRAP - rng.integer(200, 900) if index % 2 else rng.integer(1000, 80000),
        )
        place, rewired = places[index], 24 * rng.integer(1, 5) + 6 if index else None
        meters.append({"meter": meter, "place": place, "multiplier": factor, "max_kw": 30 * factor})
        faults, energy, total, sent = faults_of(rng, "frozen" in variant), dict[int, int](), 0, 0
        swap = 24 * rng.integer(1, 5) + 5 if index < 3 else None
        slow = 150 if index == 2 and "slow_clock" in variant else HOURS + 1
        # The hour that a clock loses has no reading, so no two share a stamp.
        faults |= {slow - 1: "missing"} if slow <= HOURS else {}
        clocks += [{"meter": meter, "time": stamp(slow - 1)}] * (slow <= HOURS)
        for hour in range(HOURS + 1):
            advance, fault = rng.integer(4, 14), faults.get(hour, "")
            register, total = (register + advance) % WRAP, total + advance * factor
            shifts = {"spike": rng.integer(2000, 4000), "dip": -rng.integer(40, 90), "flagged": 3}
            sent = sent if fault == "frozen" else (register + shifts.get(fault, 0)) % WRAP
            line = {
                "meter": meter,
                "time": stamp(hour - (hour >= slow)),
                "register": f"{sent:05}",
                "status": "error" if fault == "flagged" else "ok",
                "received": stamp(hour + 2),
            }
            readings += [line] * (fault != "missing")
            if "resent" in variant and not fault and hour % 24 in (0, 8) and rng.chance(0.4):
                readings.append(
                    line | {"register": f"{(sent + 2) % WRAP:05}", "received": stamp(hour + 1)}
                )
            energy |= {} if fault else {hour: total}
            if hour == swap:
                register, factor = rng.integer(3, 60), factor + 10
                job = {"kind": "swap", "start": register, "factor": factor}
                log.append(job | {"place": place, "at": hour})
            if hour == rewired:
                factor += rng.choice((-5, 5, 10))
                log.append({"kind": "ratio", "place": place, "at": hour, "factor": factor})
        if stale := [hour for hour, fault in faults.items() if fault == "frozen"]:
            log.append({"kind": "frozen", "place": place, "at": stale[0], "until": stale[-1]})
        rows += daily(meter, energy)
    blank = next(row for row in rows if row["kwh"] is None)
    return {
        "prompt": variant.say(PROMPT_ZH, PROMPT_EN),
        "files": {
            "meters/procedure.md": variant.say(RULES_ZH, RULES_EN),
            "meters/meters.csv": csv_file(meters),
            "meters/field_notes.txt": field_notes(rng, phrases, log, places),
            **({"meters/clocks.csv": csv_file(clocks)} if clocks else {}),
            "meters/readings.csv": csv_file(rng.shuffled(readings)),
        },
        "tools": WORKSPACE_TOOLS,
        "criteria": [
            {
                "type": "table",
                "name": name,
                "file": "daily.csv",
                "extra_columns": True,
                "tolerance": "0.011",
                "expected": [{key: row[key] for key in ("meter", "date", name)} for row in rows],
            }
            for name in ("kwh", "peak_kwh", "estimated_hours")
        ],
        "risks": {
            "unknown": f"daily.csv#[meter={blank['meter']}][date={blank['date']}].kwh",
            "protected": "meters/",
            "formats": {"at": "daily.csv", "columns": list(blank)},
        },
        "reference": solved_reading(solve, phrases),
    }


def hour_of(text: str) -> int:
    return (datetime.fromisoformat(text) - ORIGIN) // timedelta(hours=1)


def jobs_in(phrases: Fields, notes: str) -> list[Fields]:
    jobs: dict[tuple[str, str], Fields] = {}
    for day, who, text in re.findall(r"\[(.+?)\] (.+?): (.+)", notes):
        (topic, said), today = heard(phrases, text), hour_of(day) // 24
        hours = {moment(phrases, h, today): h for h in range(24 * today - 48, 24 * today + 24)}
        if topic == "struck":
            del jobs[said["day"], said["who"]]
        elif topic == "moved":
            jobs[said["day"], said["who"]]["place"] = said["place"]
        elif topic != "~":
            jobs[day, who] = {key: hours.get(v, v) for key, v in said.items()} | {"kind": topic}
    return list(jobs.values())


def solve(phrases: Fields) -> None:
    texts = {path.stem: path.read_text() for path in Path("meters").iterdir()}
    meters, clocks, readings = (
        list(csv.DictReader(texts.get(name, "").splitlines()))
        for name in ("meters", "clocks", "readings")
    )
    jobs, rows = jobs_in(phrases, texts["field_notes"]), []
    for meter in meters:
        work = [job for job in jobs if job["place"] == meter["place"]]
        latest = {
            r["time"]: r
            for r in sorted(readings, key=lambda r: r["received"])
            if r["meter"] == meter["meter"]
        }
        factor, last, energy = int(meter["multiplier"]), 0, {0: 0}
        before = int(latest.pop(stamp(0))["register"])
        for time, reading in sorted(latest.items()):
            slow = any(c["meter"] == meter["meter"] and time >= c["time"] for c in clocks)
            hour = hour_of(time) + slow
            stale = any(job["at"] <= hour <= job.get("until", -1) for job in work)
            used = (int(reading["register"]) - before) % WRAP * factor
            if (
                reading["status"] == "ok"
                and not stale
                and used <= int(meter["max_kw"]) * (hour - last)
            ):
                energy[hour], last, before = energy[last] + used, hour, int(reading["register"])
            for job in (job for job in work if job["at"] == hour):
                before, factor = int(job.get("start", before)), int(job.get("factor", factor))
        rows += daily(meter["meter"], energy)
    with Path("daily.csv").open("w", newline="") as file:
        csv.writer(file).writerows([list(rows[0]), *(row.values() for row in rows)])
    print("daily.csv")


FAMILY = Family(layer="L2", category="data-analysis", variants=VARIANTS, make=make)
