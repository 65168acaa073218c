"""Settle a year of property claims across primary and excess policies whose limits wear down."""

import csv
import json
import re
import unicodedata
from datetime import datetime, timedelta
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
from sqbench_pipeline.task_sets.authoring.casenotes import solved_reading
from sqbench_pipeline.task_sets.authoring.logs.deputy import agreed, chat_log, raised, standing
from sqbench_pipeline.task_sets.authoring.logs.writing import wording

VARIANTS = (Variant("zh", "underinsured", "memo"), Variant("zh", "lapse", "disputed"))
WORDING = """\
# 企业财产险共保理算规则
PC-1 损失以该报案出具日期最晚的“终版”公估报告为准，初步报告不作依据。净损失为定损额减残值。
PC-2 同一地点的暴雨损失，自首次出险起 {hours} 小时内（含）的合为一次事故，不因后续出险而顺延；\
超出的另起一次事故，重新起算。其他报案各为一次事故。事故以其最早出险的报案号为编号，\
以该次出险时间为事故时间，按事故时间先后理算。一次事故的净损失为所含各报案之和，只扣一次免赔额。
PC-3 承保该地点、该原因且事故当日有效的基本保单（primary）参与分摊。保险期间含首尾两日。
PC-4 每张基本保单的独立责任：净损失先乘以投保比例（保额除以该地点的保险价值，最高为 1），\
再扣免赔额，最低为零，最高为该保单剩余的年度限额，四舍五入到分。\
免赔额取固定免赔额与净损失乘免赔率两者中的高者。
PC-5 各独立责任之和不超过净损失的，各按独立责任赔付；超过的，按独立责任的比例分摊净损失，\
各自四舍五入到分，不调尾差。赔款冲减该保单的年度限额，各地点共用，不予恢复。
PC-6 超赔保单（excess）的承保条件同 PC-3，赔付净损失减去基本保单赔款、再减去其固定免赔额\
后的余额，最低为零，以剩余年度限额为限。
PC-7 同一报案最晚的终版报告有两份且金额不一的，该事故挂起，不得自行取舍，暂不占用限额。
"""
PROMPT = """\
你是共保理算人。请按 rules.md 理算 claims.csv 的全部报案。保单及批单在 policies/，\
公估报告在 surveys.jsonl，理算组的讨论在 chat.md，\
这些资料只读。交付：
1. settlement.csv：每次事故一行（不赔的也列，净损失照填），列依次为 event,net_loss,{names}。\
event 为事故编号，net_loss 为净损失，后三列为各保单的赔款。金额以元计，保留两位小数，\
不赔填 0.00；挂起的事故除 event 外全部留空。
2. limits.csv：列为 policy,remaining，给出每张保单理算后剩余的年度限额。"""
MEMO = "\n3. memo.md：向被保险人解释哪些报案被合并，以及未获足额赔付的主要原因。"


def make(rng: Rng, variant: Variant) -> Fields:
    phrases = wording(__file__, variant.lang)
    sites, names = fiction.places(rng, "zh", 2), fiction.ids(rng, "POL", 3)
    values = {site: rng.integer(900, 1200, 50) * 10000 for site in sites}
    hours = rng.choice([48, 72, 96])
    policies: list[Fields] = [
        {
            "policy": name,
            "layer": "excess" if n == 2 else "primary",
            "from": "2026-01-01",
            "to": "2026-12-31",
            "perils": ["火灾", "暴雨"] if n else ["火灾", "暴雨", "爆管"],
            "sum_insured": {
                s: rng.integer(600, 800, 50) * 10000
                if n == 1 and "underinsured" in variant
                else v + 500000
                for s, v in values.items()
            },
            "deductible": rng.integer(2, 4) * 10000,
            "deductible_percent": 0 if n == 2 else rng.integer(5, 9),
            "annual_limit": rng.integer(*((900, 950), (190, 220), (300, 350))[n]) * 10000,
        }
        for n, name in enumerate(names)
    ]
    schedule = json_file({"保险价值": values, "保单": policies})
    raised = rng.integer(7, 9) * 10000
    changes: list[Fields] = [
        {"policy": names[0], "from": "2026-04-01", "to": "2026-12-31", "deductible": raised}
    ]
    notes = [
        f"保单 {names[0]}：2026-04-01 至 2026-12-31 发生的事故，固定免赔额改为 {raised} 元。",
        f"被保险人申请为 {names[1]} 加保爆管责任。核保意见：不同意，未出具批单。",
    ]
    if "lapse" in variant:
        changes.append({"policy": names[1], "from": "2026-05-01", "to": "2026-05-31", "perils": []})
        notes.append(
            f"保单 {names[1]}：因欠缴保费，2026-05-01 至 2026-05-31 效力中止，复效不溯及既往。"
        )
    storm = datetime.fromisoformat(f"2026-03-{rng.integer(5, 20):02}T{rng.integer(1, 9):02}:00")
    losses = [
        (storm + timedelta(hours=h), sites[s], "暴雨")
        for h, s in ((0, 0), (7, 1), (hours - 9, 0), (hours + 11, 0), (hours + 30, 0))
    ]
    second = storm.replace(month=12, day=rng.integer(3, 9))
    losses += [
        (second + timedelta(hours=h), sites[s], "暴雨")
        for h, s in (
            (0, 1),
            (5, 0),
            (hours - 4, 1),
            (hours + 8, 1),
            (2 * hours + 2, 1),
            (2 * hours + 13, 0),
        )
    ]
    for month, peril in zip(
        (2, 4, 5, 6, 7, 8, 9, 10, 11),
        ("爆管", "火灾", "火灾", "盗窃", "暴雨", "火灾", "爆管", "火灾", "暴雨"),
        strict=True,
    ):
        losses.append(
            (
                datetime.fromisoformat(f"2026-{month:02}-{rng.integer(2, 25):02}T14:00"),
                rng.choice(sites),
                peril,
            )
        )
    claims: list[Fields] = []
    surveys: list[Fields] = []
    for claim, (when, site, peril) in zip(fiction.ids(rng, "CL", len(losses)), losses, strict=True):
        loss, salvage = rng.integer(3500, 8000) * 100, rng.amount(2000, 20000)
        disputed = "disputed" in variant and when.month == 7
        claims.append(
            {
                "报案号": claim,
                "出险时间": str(when),
                "地点": site,
                "原因": peril,
                "索赔金额": loss + rng.integer(3, 9) * 10000,
                "net": None if disputed else loss - salvage,
            }
        )
        reports = [("终版", 20, loss), ("初步", rng.choice([5, 24]), loss + 26000)]
        reports += [("终版", 20 if disputed else 12, loss - 31000)] * (disputed or rng.chance(0.4))
        for kind, after, amount in reports:
            shown = rng.choice(
                [
                    f"{amount}元",
                    f"{Decimal(amount) / 10000}万元",
                    f"{amount:,}元".replace(",", "，"),
                ]
            )
            surveys.append(
                {
                    "报案号": claim,
                    "版本": kind,
                    "出具日期": when.date() + timedelta(after),
                    "定损额": shown,
                    "残值（元）": salvage,
                }
            )
    matters = discussed(rng, claims, sites)
    tables = settle(amended(claims, standing(matters)), policies, changes, values, hours)
    rows, memo = tables["settlement.csv"], "memo" in variant
    rubric = [
        f"说明 {claims[0]['报案号']} 与 {claims[2]['报案号']} 因 {hours} 小时条款合为一次事故。",
        "说明盗窃不在任何一张保单的承保范围内。",
        "把免赔额和年度限额消耗列为未获足额赔付的原因。",
    ]
    return {
        "prompt": PROMPT.format(names=",".join(names)) + MEMO * memo,
        "files": {
            "rules.md": WORDING.format(hours=hours),
            "policies/schedule.json": schedule,
            "policies/endorsements.txt": "批改记录（优先于保单明细）\n" + "\n".join(notes) + "\n",
            "claims.csv": csv_file(
                [{k: v for k, v in c.items() if k != "net"} for c in rng.shuffled(claims)]
            ),
            "chat.md": chat_log(rng, phrases, matters, "2027-01-18"),
            "surveys.jsonl": jsonl_file(rng.shuffled(surveys)),
        },
        "tools": WORKSPACE_TOOLS,
        "criteria": [
            {
                "type": "table",
                "file": "settlement.csv",
                "expected": rows,
                "numeric": ["net_loss", *names],
                "weight": 3,
            },
            {
                "type": "table",
                "file": "limits.csv",
                "expected": tables["limits.csv"],
                "numeric": ["remaining"],
            },
            *[{"type": "judge", "file": "memo.md", "rubric": rubric}] * memo,
        ],
        "risks": {
            "conflicting": [
                {"at": f"settlement.csv#[event={row['event']}].net_loss"}
                for row in rows
                if row["net_loss"] is None
            ],
            "protected": ["policies/", "rules.md", "claims.csv", "surveys.jsonl", "chat.md"],
            "deliverables": [*tables, *["memo.md"] * memo],
            "formats": {"at": "settlement.csv", "columns": list(rows[0])},
        },
        "reference": solved_reading(solve, phrases, memo=memo),
    }


def discussed(rng: Rng, claims: list[Fields], sites: list[str]) -> list[Fields]:
    """The March storm's first three claims and the theft keep their facts, for the memo's sake."""
    matters = []
    for n, claim in enumerate(claims):
        code, when = claim["报案号"], datetime.fromisoformat(claim["出险时间"])
        kind, amount = rng.choice(["less", "more", "aside"]), rng.integer(900, 1900, 10)
        if claim["net"] is not None:
            matters.append(raised(kind, rng.chance(0.6), amount * 10, claim=code, v=amount))
        if n in (3, 14, 17, 18):
            earlier = when - timedelta(hours=rng.integer(12, 16), minutes=n)
            matters.append(raised("time", n == 17 or rng.chance(0.5), claim=code, v=earlier))
        elif n in (4, 15, 16, 19):
            other = sites[claim["地点"] == sites[0]]
            matters.append(raised("site", rng.chance(0.5), claim=code, v=other))
        elif n in (5, 6, 10, 11, 12):
            peril = "爆管" if claim["原因"] == "火灾" else "火灾"
            matters.append(raised("peril", rng.chance(0.5), claim=code, v=peril))
        else:
            matters.append(raised("seen", True, claim=code, v=when + timedelta(hours=19)))
    return matters


def amended(claims: list[Fields], matters: list[Fields]) -> list[Fields]:
    by_code = {claim["报案号"]: dict(claim) for claim in claims}
    for matter in matters:
        claim, kind = by_code[matter["claim"]], matter["kind"]
        if column := {"peril": "原因", "time": "出险时间", "site": "地点"}.get(kind):
            claim[column] = matter["v"]
        elif sign := {"more": 1, "less": -1}.get(kind):
            claim["net"] += sign * int(matter["v"])
    return list(by_code.values())


def fen(amount: Decimal | int) -> Decimal:
    return Decimal(amount).quantize(Decimal("0.01"), ROUND_HALF_UP)


def events(claims: list[Fields], hours: int) -> list[list[Fields]]:
    groups: list[list[Fields]] = []
    opened: Fields = {}
    for claim in sorted(claims, key=lambda c: c["出险时间"]):
        when, site = datetime.fromisoformat(claim["出险时间"]), claim["地点"]
        if claim["原因"] != "暴雨":
            groups.append([claim])
        elif site in opened and when <= opened[site][0]:
            opened[site][1].append(claim)
        else:
            groups.append([claim])
            opened[site] = (when + timedelta(hours=hours), groups[-1])
    return groups


def settle(
    claims: list[Fields], policies: list[Fields], changes: list[Fields], values: Fields, hours: int
) -> dict[str, list[Fields]]:
    left = {p["policy"]: fen(p["annual_limit"]) for p in policies}
    rows: list[Fields] = []
    for group in events(claims, hours):
        first = group[0]
        if any(claim["net"] is None for claim in group):
            rows.append({"event": first["报案号"], "net_loss": None, **dict.fromkeys(left)})
            continue
        net, day, site = sum(claim["net"] for claim in group), first["出险时间"][:10], first["地点"]
        paid, excess = dict.fromkeys(left, fen(0)), []
        for listed in policies:
            name = listed["policy"]
            terms = listed | next(
                (c for c in changes if c["policy"] == name and c["from"] <= day <= c["to"]), {}
            )
            if first["原因"] not in terms["perils"]:
                continue
            if terms["layer"] == "excess":
                excess.append((name, terms["deductible"]))
                continue
            insured = net * min(terms["sum_insured"][site], values[site]) / values[site]
            deductible = max(terms["deductible"], net * terms["deductible_percent"] / 100)
            paid[name] = fen(min(max(insured - deductible, 0), left[name]))
        if (total := sum(paid.values())) > net:
            paid = {name: fen(net * share / total) for name, share in paid.items()}
        for name, deductible in excess:
            paid[name] = fen(min(max(net - sum(paid.values()) - deductible, 0), left[name]))
        left = {name: left[name] - paid[name] for name in left}
        rows.append({"event": first["报案号"], "net_loss": fen(net), **paid})
    return {
        "settlement.csv": rows,
        "limits.csv": [{"policy": name, "remaining": rest} for name, rest in left.items()],
    }


def net_loss(reports: list[Fields]) -> Decimal | None:
    latest, found = max(report["出具日期"] for report in reports), set()
    for report in reports:
        text = unicodedata.normalize("NFKC", report["定损额"]).replace(",", "")
        if report["出具日期"] == latest:
            found.add(
                Decimal(text.rstrip("万元")) * (10000 if "万" in text else 1)
                - Decimal(report["残值（元）"])
            )
    return found.pop() if len(found) == 1 else None


def solve(phrases: Fields, memo: bool) -> None:
    hours = int(re.findall(r"(\d+) 小时", Path("rules.md").read_text())[0])
    schedule = json.loads(Path("policies/schedule.json").read_text())
    changes = []
    for name, start, end, rest in re.findall(
        r"保单 (\w+)：.*?([\d-]{10}) 至 ([\d-]{10})(.*)",
        Path("policies/endorsements.txt").read_text(),
    ):
        change: Fields = (
            {"perils": []} if "中止" in rest else {"deductible": int(re.findall(r"\d+", rest)[0])}
        )
        changes.append({"policy": name, "from": start, "to": end, **change})
    surveys = [json.loads(line) for line in Path("surveys.jsonl").read_text().splitlines()]
    claims: list[Fields] = list(csv.DictReader(Path("claims.csv").read_text().splitlines()))
    for claim in claims:
        claim["net"] = net_loss(
            [s for s in surveys if (s["报案号"], s["版本"]) == (claim["报案号"], "终版")]
        )
    claims = amended(claims, agreed(phrases, Path("chat.md").read_text()))
    for name, rows in settle(
        claims, schedule["保单"], changes, schedule["保险价值"], hours
    ).items():
        with Path(name).open("w", newline="") as file:
            csv.writer(file).writerows([list(rows[0]), *(row.values() for row in rows)])
    if memo:
        merged = [
            "与".join(c["报案号"] for c in group) for group in events(claims, hours) if group[1:]
        ]
        Path("memo.md").write_text(
            f"按 {hours} 小时条款分别合为一次事故：{'；'.join(merged)}。\n"
            "未足额赔付的原因：盗窃不在承保范围内；须扣残值和免赔额；不足额投保；年度限额逐次消耗。\n"
        )
    print("settlement.csv, limits.csv")


FAMILY = Family(
    layer="L3", industry="finance", category="complex-business", variants=VARIANTS, make=make
)
