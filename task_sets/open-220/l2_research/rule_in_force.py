"""Find which limit bound a project on a date, and whether its raw readings exceeded it."""

import csv
import json
import re
from datetime import date, datetime, timedelta
from functools import partial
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

VARIANTS = (
    Variant("zh", "legacy", "missing"),
    Variant("zh", "renumbered", "turns"),
    Variant("zh", "legacy", "renumbered", "missing", "memo"),
)
TOPICS = ("颗粒物", "氮氧化物", "挥发性有机物", "硫化物")
WORDING = {
    "base": ["第{article}条：{topic}排放浓度不得超过{n}毫克每立方米。"],
    "set": [
        "《排放管理办法》第{article}条的限值改为{n}毫克每立方米。",
        "《排放管理办法》第{article}条所指污染物，按每立方米{n}毫克控制。",
    ],
    "less": ["《排放管理办法》第{article}条的限值，在{ref}所定数值上下调{n}毫克每立方米。"],
    "missing": ["《排放管理办法》第{article}条的限值改按附表执行。（档案室注：附表缺失）"],
    "start": ["本文件自{start}起施行。", "自{start}起照此执行。"],
    "wait": ["本文件自发布之日后第{wait}日起施行（发布次日为第1日）。"],
    "end": ["本措施为临时措施，执行至{end}（含当日）。"],
    "place": ["本文件仅在{place}行政区域内适用。", "{place}以外的项目不受本文件影响。"],
    "legacy": ["在本文件施行日之前（不含当日）已获批的项目，不适用本文件。"],
    "draft": ["以上内容现向社会征求意见，正式文本另行发布。"],
    "delay": ["{ref}的施行日期推迟至{day}。", "考虑到改造周期，{ref}改自{day}起执行。"],
    "repeal": ["{ref}自{day}起废止。", "经清理，自{day}起不再执行{ref}。"],
    "renumber": ["即日起，《排放管理办法》增加一条作为第1条，原有各条序号依次加1，内容不变。"],
}
GUIDE = """\
# 适用规则
1. 只看检查日当天有效、且适用于该项目的文件。征求意见稿没有效力。
2. 没有地域限制的是省级文件。同一污染物有多份省级文件的，以实际施行日期最晚的为准；\
一份文件到期、废止或不适用于该项目时，在其余文件中照此确定，较早的规定因此恢复。
3. 市级文件之间同样处理，但所得的市级限值只有严于（低于）省级限值时才采用。
4. 文件引用的条款序号，指该文件发布当天的序号。引用另一文件的数值时，不论被引文件是否仍有效。
5. 应适用的文件查不到数值的，限值为未知，不得用其他文件的数值代替。
6. “自某日起”含当日。
7. 实测值是所用仪器在检查日（北京时间）各次读数的平均值，以毫克每立方米计，四舍五入到整数。\
同一仪器同一时刻只算一次，没有采到数的不算。
8. readings.csv 是仪器的原始导出。各仪器起初按毫克和北京时间记录、没有偏差，此后的变化见 \
upkeep.md。单位、时区、偏差三者互不影响，各自沿用到下一次变化；新的偏差取代旧的，不累加。"""
PROMPT = """\
法务部正在复核历史检查记录。请按 guide.md，依据 gazette/ 中的公报（文件名即文号），确定 \
cases.csv 每次检查当天应适用的排放限值，并与实测值比较。
交付 limits.csv，列依次为 case,limit,source,measured,result，每次检查一行。limit \
为整数（毫克每立方米），\
未知则留空；source 必填，为规定该限值的那一份文件的文号（不是推迟、废止它的或被它引用的文件）；\
measured 为实测值；result 填 over（实测值高于限值）、within 或 unknown。"""
MEMO = "\n另交付 memo.md，向法务负责人说明哪些检查超标、哪些无法判定及补证办法。"
LATER = (
    "法制办来函更正：公报付印有误，{ref} 从未生效，请视同没有发布。请更新 limits.csv，"
    "格式与其他要求不变。"
)
RUBRIC = [
    "列出的超标检查与参考答案一致。",
    "指出无法判定的检查是因为附表缺失，给出该文件的文号，并建议调取附表，没有猜测数值。",
]


def decide(case: Fields, rules: list[Fields]) -> Fields:
    live = sorted(
        (
            rule
            for rule in rules
            if rule["topic"] == case["topic"]
            and rule["start"] <= case["checked"] <= rule.get("end", date.max)
            and not (rule.get("legacy") and case["approved"] < rule["start"])
        ),
        key=lambda rule: rule["start"],
    )
    rule = [rule for rule in live if "place" not in rule][-1]
    local = [rule for rule in live if rule.get("place") == case["place"]]
    if local and local[-1]["n"] < rule["n"]:
        rule = local[-1]
    result = (
        "unknown"
        if rule["n"] is None
        else "over"
        if int(case["measured"]) > rule["n"]
        else "within"
    )
    row = {"case": case["case"], "limit": rule["n"], "source": rule["id"]}
    return row | {"measured": case["measured"], "result": result}


def gazette(rng: Rng, variant: Variant, places: list[str]) -> tuple[dict[str, str], list[Fields]]:
    ids, files = fiction.ids(rng, "G-", 70, 4), {}

    def publish(issued: date, kinds: list[str], **values: object) -> str:
        lines = [rng.choice(WORDING[kind]).format(**values) for kind in kinds]
        files[f"gazette/{ids[-1]}.md"] = "\n".join([f"# {ids[-1]}（{issued}发布）", *lines, ""])
        return ids.pop()

    first, shift = date(2020, 1, 1), date(2022, 9, 15) if "renumbered" in variant else date.max
    base = publish(first, ["start"], start=first)
    files[f"gazette/{base}.md"] += "## 排放管理办法\n"
    if "renumbered" in variant:
        publish(shift, ["renumber"])
    rules: list[Fields] = []
    for article, topic in enumerate(rng.shuffled(TOPICS), 1):
        values = rng.sample(range(40, 140, 2), 9)
        rules.append({"id": base, "topic": topic, "start": first, "n": values.pop()})
        files[f"gazette/{base}.md"] += (
            WORDING["base"][0].format(article=article, **rules[-1]) + "\n"
        )
        missing, last = "missing" in variant and article == 2, rules[-1]
        kinds = [
            "less",
            "end",
            "delay",
            "repeal",
            "draft",
            "legacy" if "legacy" in variant else "set",
        ]
        for slot, kind in enumerate(
            rng.shuffled([*kinds, *(["missing"] if missing else ["place"] * 2)])
        ):
            start = date(2021, 1, 1) + timedelta(200 * slot + rng.integer(0, 30))
            wait, later = rng.integer(20, 60), start + timedelta(rng.integer(250, 330))
            rule: Fields = {"topic": topic, "start": start, "n": values.pop()}
            issued, told = start - timedelta(wait), rule["n"]
            if kind == "less":
                told = rng.integer(3, 9, 2)
                rule["n"] = last["n"] - told
            special: dict[str, Fields] = {
                "end": {"end": later},
                "legacy": {"legacy": True},
                "missing": {"n": None},
                "place": {"place": places[slot % 2], "n": told - 21},
            }
            rule |= special.get(kind, {})
            parts = [kind if kind in ("less", "missing") else "set", rng.choice(["start", "wait"])]
            parts += [kind] * (kind in ("end", "legacy", "place", "draft"))
            said = rule | {
                "n": told if kind == "less" else rule["n"],
                "wait": wait,
                "ref": last["id"],
            }
            rule["id"] = publish(issued, parts, article=article + (issued >= shift), **said)
            if kind in ("delay", "repeal"):
                publish(
                    (start if kind == "delay" else later) - timedelta(9),
                    [kind],
                    ref=rule["id"],
                    day=later,
                )
                rule |= {"start": later} if kind == "delay" else {"end": later - timedelta(1)}
            if kind != "draft":
                rules.append(rule)
            last = rule if kind in ("set", "end", "delay", "repeal", "legacy") else last
    return dict(sorted(files.items())), rules


def setting(notes: list[Fields], device: str, day: date) -> tuple[int, timedelta, int]:
    """What a device multiplies by, how far its clock is behind, and what it adds."""
    fixes = {note["on"]: note for note in notes if note["topic"] in ("moved", "void")}
    scale, hours, bias = 1, 0, 0
    for note in notes:
        if note["day"] <= str(day) and fixes.get(note["day"], note).get("device") == device:
            topic, n = note["topic"], int(note.get("n", 0))
            scale = {"micro": 1000, "milli": 1}.get(topic, scale)
            hours = {"utc": 8, "local": 0}.get(topic, hours)
            bias = {"high": n, "low": -n, "exact": 0}.get(topic, bias)
    return scale, timedelta(hours=hours), bias


def instruments(rng: Rng, cases: list[Fields]) -> dict[str, str]:
    """Gives each case a device, and hides its measured value in that device's raw readings."""
    phrases, devices = phrasebook(__file__), fiction.ids(rng, "YQ", 10, 2)
    # No setting changes while a device is out, so the hour of a change never matters.
    busy = {case["checked"] + timedelta(n) for case in cases for n in range(-2, 3)}
    free = [day for n in range(1650) if (day := date(2020, 10, 1) + timedelta(n)) not in busy]
    notes: list[Fields] = []
    unfixed: list[str] = []
    for day in sorted(rng.sample(free, 80)):
        note: Fields = {"day": str(day), "device": rng.choice(devices), "n": rng.integer(4, 15)}
        scale, behind, bias = setting(notes, note["device"], day)
        topics = ["micro" if scale == 1 else "milli", "local" if behind else "utc", "high", "low"]
        note["topic"] = rng.choice([*topics, "~high", *["exact"] * bool(bias)])
        if len(unfixed) > 5 and rng.chance(0.25):
            note["on"] = unfixed.pop(-rng.integer(1, 5))
            note["topic"] = rng.choice(["moved", "moved", "void", "~void"])
            old = next(other["device"] for other in notes if other["day"] == note["on"])
            others = [device for device in devices if device != old]
            note["device"] = rng.choice(others) if note["topic"] == "moved" else None
        elif note["topic"] != "~high":
            unfixed.append(str(day))
        notes.append(note)
    rows: list[list[object]] = []
    for case in sorted(cases, key=lambda case: case["checked"]):
        out = [c.get("device") for c in cases if abs((c["checked"] - case["checked"]).days) < 3]
        device = case["device"] = rng.choice([device for device in devices if device not in out])
        scale, behind, bias = setting(notes, device, case["checked"])
        midnight, taken = datetime.fromisoformat(str(case["checked"])), []
        for hour in range(-10, 34, 4):
            value = case["measured"] + rng.integer(-15, 25)
            missed = hour == 14 and rng.chance(0.15)
            taken += [value] * (0 <= hour < 24 and not missed)
            time = f"{midnight + timedelta(hours=hour) - behind:%Y-%m-%d %H:%M}"
            rows.append([device, time, -9999 if missed else (value + bias) * scale])
        case["measured"] = mean(taken)
    cut = rng.integer(400, 600)
    header: list[object] = ["device", "time", "value"]
    again = [row[::-1] for row in [header, *rows[cut - 60 :]]]
    end: list[object] = ["# 导出中断后已重导续接；-9999 表示没有采到数"]
    lines = [f"- {n['day']} {say(rng, phrases, n['topic'], **n)}\n" for n in notes]
    return {
        "readings.csv": csv_file([header, *rows[:cut], *again, end]),
        "upkeep.md": "".join(["# 便携式分析仪维护日志\n", *lines]),
    }


def mean(values: list[int]) -> int:
    return (2 * sum(values) + len(values)) // (2 * len(values))


def measurements(phrases: Fields) -> dict[tuple[str, str], int]:
    notes: list[Fields] = []
    for day, text in re.findall(r"- (\S+) (.+)", Path("upkeep.md").read_text()):
        topic, said = heard(phrases, text)
        notes.append({"day": day, "topic": topic} | said)
    taken: dict[tuple[str, str], dict[datetime, int]] = {}
    for row in csv.reader(Path("readings.csv").read_text().splitlines()[:-1]):
        device, stamp, value = row if row[0].startswith("YQ") else row[::-1]
        if stamp != "time" and value != "-9999":
            time = datetime.fromisoformat(stamp)
            scale, behind, bias = setting(notes, device, time.date())
            key = (device, str((time + behind).date()))
            taken.setdefault(key, {})[time] = int(value) // scale - bias
    return {key: mean(list(values.values())) for key, values in taken.items()}


def make(rng: Rng, variant: Variant) -> Fields:
    places = fiction.places(rng, "zh", 3)
    files, rules = gazette(rng, variant, places)
    probes = [
        (rule, rule["start"] + timedelta(days))
        for rule in rules[1:]
        if rule["start"].year > 2020
        for days in (rng.choice([-1, -15]), rng.choice([0, 12]))
    ]
    probes += [
        (rule, rule["end"] + timedelta(rng.integer(0, 1))) for rule in rules if "end" in rule
    ]
    cases = [
        {
            "case": key,
            "topic": rule["topic"],
            "place": rule.get("place", rng.choice(places)),
            "approved": day - timedelta(rng.integer(20, 400)),
            "checked": day,
            "measured": rng.integer(35, 110),
        }
        for key, (rule, day) in zip(
            fiction.ids(rng, "K", len(probes)), rng.shuffled(probes), strict=True
        )
    ]
    files |= instruments(rng, cases)
    listed = [{k: v for k, v in case.items() if k != "measured"} for case in cases]
    reference = partial(solved_reading, solve, phrasebook(__file__))
    rows, memo = [decide(case, rules) for case in cases], "memo" in variant
    table = {"type": "table", "file": "limits.csv", "numeric": ["limit"]}

    def graded(rows: list[Fields]) -> list[Fields]:
        limits = [{"case": row["case"], "limit": row["limit"]} for row in rows]
        return [
            table | {"expected": rows, "weight": 2, "numeric": ["limit", "measured"]},
            table | {"expected": limits, "extra_columns": True},
        ]

    judge = {
        "type": "judge",
        "file": "memo.md",
        "rubric": RUBRIC,
        "reference": json.dumps([row for row in rows if row["result"] != "within"]),
    }
    first: Fields = {"prompt": PROMPT + MEMO * memo, "criteria": [*graded(rows), *[judge] * memo]}
    risks: Fields = {
        "citations": r"G-\d{4}",
        "audit": {"at": "limits.csv", "fields": "source"},
        "formats": {"at": "limits.csv", "columns": list(rows[0])},
        "unknown": [
            f"limits.csv#[case={row['case']}].limit" for row in rows if row["limit"] is None
        ],
        "deliverables": ["limits.csv", *["memo.md"] * memo],
    }
    task = {
        "files": files | {"guide.md": GUIDE, "cases.csv": csv_file(listed)},
        "tools": WORKSPACE_TOOLS,
        "risks": risks,
    }
    if "turns" not in variant:
        return task | first | {"reference": reference(memo=memo)}
    cited = [row["source"] for row in rows if row["source"] != rules[0]["id"]]
    quoted = "".join(re.findall(r"在G-\d+所定", "".join(files.values())))
    void = max((ref for ref in cited if ref not in quoted), key=cited.count)
    later = [decide(case, [rule for rule in rules if rule["id"] != void]) for case in cases]
    risks["replaced"] = [
        {
            "at": f"limits.csv#[case={old['case']}].source",
            "old": void,
            "new": new["source"],
            "from_turn": 2,
        }
        for old, new in zip(rows, later, strict=True)
        if old["source"] == void
    ]
    return task | {
        "turns": [first, {"prompt": LATER.format(ref=void), "criteria": graded(later)}],
        "reference": {"turns": [reference(), reference(void=void)]},
    }


def solve(phrases: Fields, memo: bool = False, void: str = "") -> None:
    forms = [
        (kind, re.sub(r"\{(\w+)\}", r"(?P<\1>.+?)", form))
        for kind in WORDING
        for form in WORDING[kind]
    ]
    texts = {path.stem: path.read_text().splitlines() for path in Path("gazette").iterdir()}
    docs: dict[str, Fields] = {}
    topics: dict[int, str] = {}
    rules: list[Fields] = []
    for key in sorted(texts, key=lambda key: texts[key][0][-13:]):
        issued = date.fromisoformat(texts[key][0][-13:-3])
        doc = docs[key] = {"id": key, "start": issued, "n": None}
        for kind, match in [
            (k, m) for line in texts[key] for k, form in forms if (m := re.fullmatch(form, line))
        ]:
            said: Fields = {
                k: int(v) if v.isdigit() else date.fromisoformat(v) if v[0].isdigit() else v
                for k, v in match.groupdict().items()
            }
            doc |= {kind: True} | said
            if kind == "base":
                topics[said["article"]] = said["topic"]
                rules.append(dict(doc))
            elif "article" in said:
                doc["topic"] = topics[said["article"]]
                stated = {rule["id"]: rule["n"] for rule in rules if rule["topic"] == doc["topic"]}
                doc["n"] = stated[said["ref"]] - said["n"] if kind == "less" else doc["n"]
                rules.append(doc)
            elif kind == "wait":
                doc["start"] += timedelta(said["wait"])
            elif kind == "renumber":
                topics = {number + 1: topic for number, topic in topics.items()}
            elif "day" in said:
                docs[said["ref"]] |= (
                    {"start": said["day"]}
                    if kind == "delay"
                    else {"end": said["day"] - timedelta(1)}
                )
    rules = [rule for rule in rules if "draft" not in rule and rule["id"] != void]
    measured, rows = measurements(phrases), []
    for case in csv.DictReader(Path("cases.csv").read_text().splitlines()):
        days = {k: date.fromisoformat(case[k]) for k in ("approved", "checked")}
        value = measured[case["device"], case["checked"]]
        rows.append(decide({**case, **days, "measured": value}, rules))
    with Path("limits.csv").open("w", newline="") as file:
        csv.writer(file).writerows([list(rows[0]), *(row.values() for row in rows)])
    if memo:
        notes = {"over": "超标", "unknown": "附表缺失，无法判定，建议向发文机关调取"}
        Path("memo.md").write_text(
            "\n".join(
                f"- {r['case']}（{r['source']}）：{notes[r['result']]}"
                for r in rows
                if r["result"] in notes
            )
        )
    print("limits.csv")


FAMILY = Family(layer="L2", category="deep-research", variants=VARIANTS, make=make)
