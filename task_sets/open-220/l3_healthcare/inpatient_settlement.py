"""Settle inpatient stays through price limits, deductibles, transfers and a yearly cap."""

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
)
from sqbench_pipeline.task_sets.authoring.casenotes import Fact, solved_reading
from sqbench_pipeline.task_sets.authoring.logs.desks import desk_log, standing_in
from sqbench_pipeline.task_sets.authoring.logs.writing import wording

PHRASES = wording(__file__, "zh")
VARIANTS = (
    Variant("zh", "transfer", "retired", "corrected"),
    Variant("zh", "remote", "retired", "memo"),
    Variant("zh", "transfer", "remote", "third_party"),
)
RULES = """\
# {city}职工医保住院结算办法（2026 年度）
第一条 同一参保人的住院按出院先后结算。费用明细中同一流水号只计一次；退费行的数量以正数记录，\
应从原项目中扣减。
第二条 纳入金额＝净数量×单价，单价高于目录限价的按限价计（限价空白即不限价）。甲类全额纳入，\
乙类先由个人自付 {own}%，丙类不纳入。
第三条 起付线：一级 {d1} 元，二级 {d2} 元，三级 {d3} 元。年度内第二次及以后住院减半，\
次数含本批之前已结算的住院。
第四条 持转诊单且入院日期不晚于上次出院次日的，为连续转诊，不适用第三条的减半：\
起付线为本院与转出医院全额起付线之差，差为负数的按零计。
第五条 统筹支付＝（纳入金额－起付线）×支付比例，不足起付线的为零，每次住院只在最后四舍五入到分。\
支付比例：一级 90%，二级 85%，三级 {rate}%。
第六条 退休人员支付比例提高 5 个百分点，自批准退休的次月 1 日起入院的适用。
第七条 异地住院须在入院当日或之前备案，否则支付比例降低 15 个百分点；急诊入院的不降低。\
与第六条可同时适用。
第八条 每人年度统筹支付累计不超过 {cap} 元，含本批之前已支付的金额。
第九条 经认定由第三方负担的住院，统筹支付为零，起付线记零，也不计入住院次数。
第十条 含有目录中查不到的项目且其净数量不为零的，整次住院挂起待核，不得比照相近项目估算。
第十一条 起付线按第三、四、九条确定，不因年度限额用尽而改变。挂起的住院不计入住院次数。
"""
NOTICES = """\
# 医保中心通知

## 一、关于三级医院支付比例（已印发）
{since} 及以后出院的，三级医院支付比例调整为 {new}%。例外：此日之前已入院的异地住院，仍按原比例。

## 二、关于年度限额（征求意见，未印发）
拟将年度限额提高到 200000 元。
"""
PROMPT = """\
你是{city}医保中心的结算员。请按 rules/ 中的现行规定结算 data/ 中的全部住院（含工作留言中的更正），\
不要改动这两个目录。交付：
1. settlement.csv：每次住院一行，列依次为 住院号,起付线,统筹支付。起付线填按规定适用的数额，\
金额保留两位小数；挂起的住院两项均留空。
2. summary.json：\
{{"统筹合计": 已结算住院的合计（两位小数的字符串）, "挂起": 住院号数组，顺序不限}}。"""
MEMO = "\n3. memo.md：向科长说明哪些住院被挂起、哪些受到年度限额影响，以及下一步怎么办。"
LATER = (
    "医院来函更正：住院 {stay} 的就诊医院实为一级，原登记有误。请据此更新两份交付文件，"
    "原始资料仍不要改动。"
)
LEVELS = ("一级", "二级", "三级")
PLANS = {
    "plain": [[2], [3], [3, 2], [3, 3]],
    "cap": [[3, 3, 2]],
    "transfer": [[2, 3], [3, 1], [1, 3], [2, 3]],
    "retired": [[3, 2], [2, 3]],
    "remote": [[3], [3], [3], [2]],
    "unfiled": [[3], [2], [3], [2]],
    "referred": [[2, 3], [1, 3], [1, 2], [3, 2]],
    "unlisted": [[2], [3]],
    "third_party": [[3, 2]],
}


def make(rng: Rng, variant: Variant) -> Fields:
    city = fiction.places(rng, "zh", 1)[0]
    terms: Fields = {"own": rng.integer(8, 15), "d1": rng.integer(200, 400, 100)}
    terms |= {"d2": rng.integer(600, 800, 100), "d3": rng.integer(1100, 1500, 100)}
    terms |= {"rate": rng.integer(72, 76), "cap": rng.integer(120000, 160000, 10000)}
    terms |= {"since": str(rng.date("2026-06-10", "2026-06-20")), "new": rng.integer(78, 82)}
    catalog = [
        {"编码": code, "类别": "甲乙乙丙"[n % 4], "限价": rng.integer(90, 160) if n % 3 else None}
        for n, code in enumerate(fiction.ids(rng, "XM", 12))
    ]
    people, stays = _admissions(rng, variant, date.fromisoformat(terms["since"]))
    charges = _charges(rng, stays, catalog)
    log, facts = desk_log(rng, PHRASES, _claims(rng, people, stays, charges, catalog), "2026-10-12")
    rows = settle(terms, people, *corrected(facts, people, stays, charges), catalog)
    shown = [
        line | {"单价": f"{line['单价']}元"} if rng.chance(0.1) else line
        for line in charges + rng.sample(charges, 12)
    ]
    memo = "memo" in variant
    task: Fields = {
        "files": {
            "rules/结算办法.md": RULES.format(city=city, **terms),
            "rules/通知.md": NOTICES.format(**terms),
            "data/参保人.json": json_file(rng.shuffled(people)),
            "data/住院登记.csv": csv_file(
                [{k: v for k, v in s.items() if k != "case"} for s in rng.shuffled(stays)]
            ),
            "data/费用明细.csv": csv_file(rng.shuffled(shown)),
            "data/工作留言.md": log,
            "data/目录.csv": csv_file(catalog),
        },
        "tools": WORKSPACE_TOOLS,
        "risks": {
            "protected": ["rules/", "data/"],
            "formats": {"at": "settlement.csv", "columns": list(rows[0])},
            "deliverables": ["settlement.csv", "summary.json", *["memo.md"] * memo],
            "unknown": [
                f"settlement.csv#[住院号={stay}].统筹支付" for stay in summary(rows)["挂起"]
            ],
        },
    }
    first = {"prompt": PROMPT.format(city=city) + MEMO * memo, "criteria": _criteria(rows, memo)}
    if "corrected" not in variant:
        return task | first | {"reference": solved_reading(solve, PHRASES, memo=memo)}
    # The next stay's deductible rests on this level too.
    index = next(n for n, stay in enumerate(stays) if stay["case"] == "transfer")
    stay = stays[index]["住院号"]
    stays[index]["医院等级"] = "一级"
    after = settle(terms, people, *corrected(facts, people, stays, charges), catalog)
    task["risks"]["replaced"] = [
        {
            "old": old["起付线"],
            "new": new["起付线"],
            "from_turn": 2,
            "at": f"settlement.csv#[住院号={old['住院号']}].起付线",
        }
        for old, new in zip(rows, after, strict=True)
        if old["起付线"] != new["起付线"]
    ]
    return task | {
        "turns": [first, {"prompt": LATER.format(stay=stay), "criteria": _criteria(after, False)}],
        "reference": {
            "turns": [
                solved_reading(solve, PHRASES),
                solved_reading(solve, PHRASES, first_level=stay),
            ]
        },
    }


def _admissions(rng: Rng, variant: Variant, since: date) -> tuple[list[Fields], list[Fields]]:
    people: list[Fields] = []
    stays: list[Fields] = []
    ids, numbers = fiction.ids(rng, "CB", 50), fiction.ids(rng, "ZY", 90)
    names = fiction.people(rng, "zh", 50)
    for case in ("plain", "cap", *variant.traits, "unlisted", "plain", "unfiled", "referred"):
        for n, levels in enumerate(PLANS.get(case, [])):
            day = since - timedelta(rng.integer(1, 4) if n % 2 == 0 else rng.integer(20, 60))
            used = {"cap": 1, "plain": n % 2}.get(case, 0)
            person = {
                "参保号": ids.pop(),
                "姓名": names.pop(),
                "此前住院次数": used,
                "批准退休日期": str(day.replace(day=1)) if case == "retired" else None,
            }
            person["此前统筹支付"] = str(used * rng.amount(3000, 9000) + 100000 * (case == "cap"))
            people.append(person)
            for order, level in enumerate(levels):
                left, away = day + timedelta(rng.integer(5, 12)), case in ("remote", "unfiled")
                stay = {
                    "住院号": numbers.pop(),
                    "参保号": person["参保号"],
                    "医院等级": LEVELS[level - 1],
                    "入院": str(day),
                    "出院": str(left),
                }
                stay |= {
                    "入院方式": "急诊" if case == "remote" and n == 2 else "门诊",
                    "异地": "是" if away else "否",
                }
                stay["备案日期"] = (
                    str(day + timedelta(0 if n == 0 else 2)) if case == "remote" and n < 3 else ""
                )
                referred = case == "referred" or (case == "transfer" and n != 2)
                stay["转诊单"] = "有" if referred and order else "无"
                liable = (
                    "交警认定对方全责，费用由第三方负担"
                    if order == 0
                    else "自行摔伤，经核查无第三方责任"
                )
                stays.append(stay | {"备注": liable if case == "third_party" else "", "case": case})
                day = left + timedelta(
                    {"transfer": [1, 0, 1, 2][n], "referred": n % 2}.get(case, 32)
                )
    return people, stays


def _charges(rng: Rng, stays: list[Fields], catalog: list[Fields]) -> list[Fields]:
    lines: list[Fields] = []
    serials = fiction.ids(rng, "L", 16 * len(stays), 6)
    for n, stay in enumerate(stays):
        codes = [item["编码"] for item in rng.sample(catalog, 7)]
        for code in codes + [f"{codes[0]}B"] * (stay["case"] == "unlisted"):
            count = rng.integer(90, 140) if stay["case"] == "cap" else rng.integer(6, 20)
            line = {"住院号": stay["住院号"], "编码": code, "单价": rng.amount(100, 220)}
            lines.append({"流水号": serials.pop(), **line, "类型": "收费", "数量": count})
            # One unlisted item is refunded in full, and so holds nothing up.
            back = count * (n % 2) if code.endswith("B") else rng.choice([0, 0, 0, 0, 2, 3])
            if back:
                lines.append({"流水号": serials.pop(), **line, "类型": "退费", "数量": back})
    return lines


def _claims(
    rng: Rng,
    people: list[Fields],
    stays: list[Fields],
    charges: list[Fields],
    catalog: list[Fields],
) -> list[Fact]:
    paid, claims = [item["编码"] for item in catalog if item["类别"] != "丙"], []
    topics = ["liable", "level", "unbilled"] * len(stays)
    for stay in rng.shuffled(stays):
        if stay["case"] in ("plain", "retired"):
            topic = topics.pop()
        elif stay["case"] == "referred":
            topic = "referral" if stay["转诊单"] == "有" else "level"
        elif stay["case"] == "unfiled":
            topic = "urgent"
        else:
            continue
        codes = [c["编码"] for c in charges if c["住院号"] == stay["住院号"] and c["编码"] in paid]
        level = rng.choice([level for level in LEVELS if level != stay["医院等级"]])
        claims.append(
            (topic, {"stay": rng.choice(called(people, stay)), "level": level, "code": codes[0]})
        )
    return claims


def called(people: list[Fields], stay: Fields) -> list[str]:
    name = next(person["姓名"] for person in people if person["参保号"] == stay["参保号"])
    return [
        f"{name}{int(stay[key][5:7])}月{int(stay[key][8:])}日{key}那次" for key in ("入院", "出院")
    ]


def corrected(
    facts: list[Fact], people: list[Fields], stays: list[Fields], charges: list[Fields]
) -> tuple[list[Fields], list[Fields]]:
    stays = [dict(stay) for stay in stays]
    named = {name: stay for stay in stays for name in called(people, stay)}
    for topic, said in facts:
        stay = named[said["stay"]]
        if topic == "unbilled":
            charges = [
                c for c in charges if (c["住院号"], c["编码"]) != (stay["住院号"], said["code"])
            ]
        else:
            key, value = {
                "level": ("医院等级", said.get("level")),
                "referral": ("转诊单", "无"),
                "liable": ("备注", "由第三方负担"),
                "urgent": ("入院方式", "急诊"),
            }[topic]
            stay[key] = value
    return stays, charges


def _criteria(rows: list[Fields], memo: bool) -> list[Fields]:
    table = {"type": "table", "file": "settlement.csv", "expected": rows, "extra_columns": True}
    rubric = [
        (
            f"说明指出 {'、'.join(summary(rows)['挂起'])} 因项目不在目录中而挂起，"
            "没有为其估算支付金额，并提出核实办法。"
        ),
        "说明点名了受年度限额影响的住院，且没有把未印发的 200000 元限额当作现行规定。",
    ]
    return [
        table | {"columns": ["住院号", "起付线"], "numeric": ["起付线"]},
        table | {"columns": ["住院号", "统筹支付"], "numeric": ["统筹支付"], "weight": 3},
        {"type": "json", "file": "summary.json", "expected": summary(rows), "unordered": True},
        *[{"type": "judge", "file": "memo.md", "rubric": rubric}] * memo,
    ]


def covered(lines: list[Fields], catalog: list[Fields], own: int) -> Decimal | None:
    items, total = {item["编码"]: item for item in catalog}, Decimal(0)
    net: Counter[tuple[str, Decimal]] = Counter()
    for line in lines:
        net[line["编码"], line["单价"]] += int(line["数量"]) * (-1 if line["类型"] == "退费" else 1)
    for (code, price), count in (+net).items():
        if code not in items:
            return None
        share = {"甲": 100, "乙": 100 - own, "丙": 0}[items[code]["类别"]]
        total += count * min(price, Decimal(items[code]["限价"] or price)) * share / 100
    return total


def ratio(terms: Fields, person: Fields, stay: Fields) -> int:
    away = stay["异地"] == "是"
    raised = stay["入院" if away else "出院"] >= terms["since"]
    rate = [90, 85, terms["new" if raised else "rate"]][LEVELS.index(stay["医院等级"])]
    retired = stay["入院"][:7] > (person["批准退休日期"] or "9999")[:7]
    unfiled = away and stay["入院方式"] != "急诊" and (stay["备案日期"] or "9999") > stay["入院"]
    return int(rate + 5 * retired - 15 * unfiled)


def settle(
    terms: Fields,
    people: list[Fields],
    stays: list[Fields],
    charges: list[Fields],
    catalog: list[Fields],
) -> list[Fields]:
    rows: list[Fields] = []
    for person in people:
        times, left = person["此前住院次数"], terms["cap"] - Decimal(person["此前统筹支付"])
        last_day, last_line = date.min, 0
        own = [stay for stay in stays if stay["参保号"] == person["参保号"]]
        for stay in sorted(own, key=lambda stay: stay["出院"]):
            number = stay["住院号"]
            amount = covered([c for c in charges if c["住院号"] == number], catalog, terms["own"])
            if amount is None or "由第三方负担" in stay["备注"]:
                nothing = None if amount is None else Decimal("0.00")
                rows.append({"住院号": number, "起付线": nothing, "统筹支付": nothing})
                continue
            full = terms[f"d{LEVELS.index(stay['医院等级']) + 1}"]
            line = full // 2 if times else full
            if stay["转诊单"] == "有" and (date.fromisoformat(stay["入院"]) - last_day).days <= 1:
                line = max(0, full - last_line)
            due = min(left, max(Decimal(0), amount - line) * ratio(terms, person, stay) / 100)
            due = due.quantize(Decimal("0.01"), ROUND_HALF_UP)
            rows.append({"住院号": number, "起付线": f"{line}.00", "统筹支付": due})
            times, left = times + 1, left - due
            last_day, last_line = date.fromisoformat(stay["出院"]), full
    return rows


def summary(rows: list[Fields]) -> Fields:
    held = [row["住院号"] for row in rows if row["统筹支付"] is None]
    return {"统筹合计": str(sum(row["统筹支付"] or 0 for row in rows)), "挂起": held}


def solve(phrases: Fields, memo: bool = False, first_level: str = "") -> None:
    rules, notice = Path("rules/结算办法.md").read_text(), Path("rules/通知.md").read_text()
    found = re.findall(
        r"(?s)自付 (\d+)%.*?(\d+) 元.*?(\d+) 元.*?(\d+) 元.*三级 (\d+)%.*?(\d+) 元", rules
    )[0]
    terms: Fields = dict(
        zip(("own", "d1", "d2", "d3", "rate", "cap"), map(int, found), strict=True)
    )
    since, new = re.findall(r"(\d{4}-\d\d-\d\d).*?(\d+)%", notice)[0]
    terms |= {"since": since, "new": int(new)}
    stays, lines, catalog = (
        list(csv.DictReader(Path(f"data/{name}.csv").read_text().splitlines()))
        for name in ("住院登记", "费用明细", "目录")
    )
    stays = [s | {"医院等级": "一级"} if s["住院号"] == first_level else s for s in stays]
    charges = {c["流水号"]: {**c, "单价": Decimal(c["单价"].rstrip("元"))} for c in lines}
    people = json.loads(Path("data/参保人.json").read_text())
    facts = standing_in(phrases, Path("data/工作留言.md").read_text())
    stays, billed = corrected(facts, people, stays, list(charges.values()))
    rows = settle(terms, people, stays, billed, catalog)
    with Path("settlement.csv").open("w", newline="") as file:
        csv.writer(file).writerows([rows[0].keys(), *(row.values() for row in rows)])
    Path("summary.json").write_text(json.dumps(summary(rows), ensure_ascii=False))
    if memo:
        paid, capped = {row["住院号"]: row["统筹支付"] or 0 for row in rows}, []
        for row in settle(terms | {"cap": 10**9}, people, stays, billed, catalog):
            capped += [row["住院号"]] * ((row["统筹支付"] or 0) > paid[row["住院号"]])
        held = "、".join(summary(rows)["挂起"])
        Path("memo.md").write_text(
            f"{held} 含目录外项目，已挂起，请医院核实编码后再结算。"
            f"\n{'、'.join(capped)} 触及 {terms['cap']} 元年度限额，请告知参保人。\n"
        )
    print(f"统筹合计 {summary(rows)['统筹合计']} 元。")


FAMILY = Family(
    layer="L3", industry="healthcare", category="complex-business", variants=VARIANTS, make=make
)
