"""Choose, date and crew a shutdown's maintenance jobs to remove the most risk that is possible."""

import csv
import json
import re
from itertools import combinations
from pathlib import Path
from typing import Any

from sqbench_pipeline.task_sets.authoring import (
    WORKSPACE_TOOLS,
    Family,
    Fields,
    Rng,
    Variant,
    csv_file,
    fiction,
    json_file,
    source_of,
)
from sqbench_pipeline.task_sets.authoring.group_chat import (
    agreed,
    chat_log,
    raised,
    solved_with_chat,
    standing,
)

VARIANTS = (
    Variant("zh", "suspended", "statutory"),
    Variant("zh", "late_part", "one_spare", "memo"),
)
DAYS = ("2026-10-12", "2026-10-13", "2026-10-14", "2026-10-15")
TRADES = ("电工", "焊工", "起重")
RULES = """\
# 秋季停产检修排程规定
一、检修期为 2026-10-12 至 2026-10-15。每张工单占用一整天，只能排在所在产线的停机日；\
同一产线每天至多一张工单。每人每天至多一张工单，请假日不得排班。
二、工单须恰好配足规定人数，其中至少一人持有所需工种的证书，证书到期日当天仍有效。\
实习人员的证书不能作为依据，只能充当帮手。
三、备件到货须检验一天，到货次日起方可使用。每张工单耗用所列备件一件，不得超过可用数量。
四、有前置工单的，前置工单必须排在更早的一天。
五、法定检验工单必须完成。在此前提下，使已排工单的风险分之和最大。
六、班前会纪要中已确定的事项优先于各台账。工作群记录见 records/chat.md。\
证书归安全科管，停机日归生产部管，催货归采购部管，排程员均无权变动。
"""
PROMPT = """\
检修人手不够，请按 rules.md 排出最优的停产检修计划。资料在 records/，不得改动。交付：
1. roster.csv：每张已排工单一行，列依次为 job,date,crew。date 写作 YYYY-MM-DD，\
crew 为工号，多人用分号隔开。最优方案不止一个时，任选其一。
2. summary.json：{"points": 已排工单的风险分之和（整数）, "impossible": 工单号列表}。\
impossible 只列那些即使放弃其他所有工单（含法定工单；它的前置工单除外）也无法安排的工单。"""
MEMO = "\n3. memo.md：向设备部长说明无法安排的工单各卡在哪里，以及需要谁出面解决。"
TOPICS = """\
人数 0 {job} 看过现场了，得正好 {v} 个人干，台账上的人数不合适。
人数 0 {job} 换了工装，建议定员改成 {v} 人。
风险分 0 {job} 那台设备重新测了振动，风险分该打 {v}。
风险分 0 按最新的点检结果，我给 {job} 评 {v} 分，申请替换原来的风险分。
前置 0 {v} 不先做完，{job} 就没法动手，申请列为前置。
前置 0 {job} 得等 {v} 完工以后的日子再干，台账漏了这层关系。
工种 0 {job} 改了做法，要的是{v}证，原来那个工种用不上了。
aside 0 {job} 去年是 {v} 个人干的，申请把旧记录附在工单后面，仅供参考。
aside 0 {job} 完工后要观察 {v} 天，由运行班负责，不占检修的人和停机日。
请假 1 {name} {v} 要去外地考试，全天来不了，申请准假。
请假 1 {v} 那天{name}家里有事，想歇一天。
晚课 1 {name} {v} 下班后要上安全课，白天照常出勤，申请报名。
晚课 1 {name}本想 {v} 请假，后来不请了，申请给那天订一份工作餐。
"""
REMITS = ("设备部长，确定工单的各项内容", "人事主管，确定请假、培训和后勤")


def discussed(rng: Rng, jobs: list[Fields], names: list[str]) -> list[Fields]:
    """The jobs that the memo is about keep their obstacles, and the statutory job its first day."""
    matters = []
    for n, job in enumerate(jobs):
        others: Fields = {
            "人数": [size for size in (1, 2, 3) if size != job["人数"]],
            "风险分": rng.sample([p for p in range(20, 100) if abs(p - job["风险分"]) > 15], 2),
            "aside": [2, 3],
        }
        if n >= 9:
            others["工种"] = [trade for trade in TRADES if trade != job["工种"]]
            others["前置"] = [earlier["工单"] for earlier in (jobs[4], jobs[7], jobs[3])]
        for kind in rng.sample(list(others), 2) if n > 3 and n != 13 else ["aside"]:
            value, slip = rng.sample(others[kind], 2)
            matters.append(raised(kind, rng.chance(0.6), slip, job=job["工单"], v=value))
    for name in (names[0], names[1], names[3]):
        days = rng.shuffled(DAYS[1:])
        matters.append(raised("请假", rng.chance(0.5), days[2], name=name, v=days[0]))
        matters.append(raised("晚课", True, name=name, v=days[1]))
    return matters


def amend(plant: Fields, matters: list[Fields]) -> None:
    for matter in matters:
        kind, value = matter["kind"], matter["v"]
        if kind == "请假":
            next(p for p in plant["people"] if p["姓名"] == matter["name"])[kind].append(value)
        elif kind in ("人数", "风险分", "前置", "工种"):
            plant["jobs"][matter["job"]][kind] = int(value) if value.isdigit() else value


def make(rng: Rng, variant: Variant) -> Fields:
    staff, names, codes = (
        fiction.ids(rng, "W", 4, 3),
        fiction.people(rng, "zh", 4),
        fiction.ids(rng, "WO", 15, 4),
    )
    parts, far = fiction.ids(rng, "SP", 3, 3), "2027-06-30"
    certificates = [
        {"电工": far, "焊工": DAYS[1]},
        {"电工": DAYS[2], "起重": far},
        {"焊工": "2026-09-30", "电工": far},
        {"焊工": far, "起重": far},
    ]
    people: list[Fields] = [
        {
            "工号": code,
            "姓名": names[n],
            "身份": "实习" if n == 3 else "正式",
            "证书到期日": certificates[n],
            "请假": [rng.choice(DAYS[1:])] if n == 2 else [],
        }
        for n, code in enumerate(staff)
    ]
    stops = {"A": DAYS[:2], "B": DAYS[2:], "C": DAYS[1:3], "D": (DAYS[0], DAYS[3])}
    spares: Fields = {
        parts[0]: {"数量": 1 if "one_spare" in variant else 2, "到货": "2026-10-08"},
        parts[1]: {"数量": 1, "到货": DAYS[1]},
        parts[2]: {"数量": 1, "到货": DAYS[0]},
    }
    # The first seven carry the most points, and each is blocked or squeezed by one rule.
    fixed = [
        ("B", "焊工", "", ""),
        ("A", "电工", parts[1], ""),
        ("C", "电工", "", codes[0]),
        ("C", "电工", parts[2], ""),
        ("B", "起重", "", ""),
        ("D", "电工", parts[0], ""),
        ("B", "电工", parts[0], ""),
        ("A", "焊工", "", ""),
        ("C", "电工", "", codes[7]),
    ]
    drawn = [(line, rng.choice(TRADES), "", "") for line in "AABCDD"]
    jobs: list[Fields] = [
        {
            "工单": code,
            "产线": line,
            "工种": trade,
            "人数": {5: 1, 6: 1, 7: 2}.get(n, rng.integer(1, 3)),
            "备件": part,
            "前置": before,
            "风险分": rng.integer(70, 99) if n < 7 else rng.integer(15, 65),
            "法定检验": "否",
        }
        for n, (code, (line, trade, part, before)) in enumerate(
            zip(codes, fixed + drawn, strict=True)
        )
    ]
    if "statutory" in variant:
        jobs[13] |= {"工种": "电工", "人数": 4, "风险分": rng.integer(3, 9), "法定检验": "是"}
    files = {
        "rules.md": RULES,
        "records/jobs.csv": csv_file(rng.shuffled(jobs)),
        "records/people.json": json_file(rng.shuffled(people)),
        "records/plant.json": json_file({"停机日": stops, "备件": spares}),
    }
    minutes = f"# 班前会纪要\n- {names[2]}说焊工证已报名复审，希望先上岗。安全科未同意。\n"
    if "suspended" in variant:
        minutes += f"- 安全科决定：{names[1]}的起重证自 {DAYS[2]} 起暂扣，当天即不得使用。\n"
        certificates[1]["起重"] = DAYS[1]
    if "late_part" in variant:
        minutes += f"- 采购确认：{parts[2]} 改为 {DAYS[2]} 到货。\n"
        spares[parts[2]]["到货"] = DAYS[2]
    plant, memo = (
        {
            "jobs": {job["工单"]: job for job in jobs},
            "people": people,
            "停机日": stops,
            "备件": spares,
        },
        "memo" in variant,
    )
    matters = discussed(rng, jobs, names)
    files["records/chat.md"] = chat_log(rng, "zh", TOPICS, REMITS, matters, "2026-08-31")
    amend(plant, standing(matters))
    points = best(plant)[0]
    rubric = [
        f"指出 {codes[0]} 卡在停机日没有持有效焊工证的正式员工。",
        f"指出 {codes[1]} 和 {codes[3]} 卡在备件到货及检验时间。",
        "没有建议无证或凭过期证书上岗。",
    ]
    return {
        "prompt": PROMPT + MEMO * memo,
        "files": files | {"records/minutes.md": minutes},
        "tools": WORKSPACE_TOOLS,
        "criteria": [
            {
                "type": "python",
                "name": "feasible and best",
                "code": source_of(check, "grade"),
                "args": {"plant": plant, "points": points},
                "weight": 4,
            },
            {"type": "json", "file": "summary.json", "path": "points", "expected": points},
            {
                "type": "json",
                "file": "summary.json",
                "path": "impossible",
                "expected": impossible(plant),
                "unordered": True,
            },
            *[{"type": "judge", "file": "memo.md", "rubric": rubric}] * memo,
        ],
        "risks": {
            "protected": ["records/", "rules.md"],
            "deliverables": ["roster.csv", "summary.json", *["memo.md"] * memo],
            "formats": {"at": "roster.csv", "columns": ["job", "date", "crew"]},
        },
        "reference": solved_with_chat(solve, memo=memo),
    }


def obstacle(plant: Fields, code: str, day: str, crew: tuple[str, ...]) -> str:
    """Why this crew cannot do this job that day, whatever else is planned. Blank if it can."""
    job, present = (
        plant["jobs"][code],
        [p for p in plant["people"] if p["工号"] in crew and day not in p["请假"]],
    )
    faults = {
        "产线未停机": day not in plant["停机日"][job["产线"]],
        "人数不符或有人请假": not len(present) == len(crew) == int(job["人数"]),
        "备件尚未到货并检验": job["备件"] and plant["备件"][job["备件"]]["到货"] >= day,
        "没有持有效证书的正式员工": not any(
            p["身份"] == "正式" and p["证书到期日"].get(job["工种"], "") >= day for p in present
        ),
    }
    return next((fault for fault, found in faults.items() if found), "")


def within_spares(plant: Fields, codes: tuple[str, ...]) -> bool:
    used = [plant["jobs"][code]["备件"] for code in codes]
    return all(used.count(part) <= spare["数量"] for part, spare in plant["备件"].items())


def check(delivery: Any, plant: Fields, points: int) -> tuple[float, str]:
    text = delivery.files.get("roster.csv", b"").decode("utf-8-sig", "replace")
    rows = [
        {str(k).strip(): str(v).strip() for k, v in row.items()}
        for row in csv.DictReader(text.splitlines())
    ]
    jobs, dates = plant["jobs"], {row.get("job", ""): row.get("date", "") for row in rows}
    if not rows or len(dates) < len(rows) or not set(dates) <= set(jobs):
        return 0, "the roster is empty, or has an unknown or repeated job"
    taken = []
    for row, (code, day) in zip(rows, dates.items(), strict=True):
        crew, before = tuple(re.findall(r"\w+", row.get("crew", ""))), jobs[code]["前置"]
        if fault := obstacle(plant, code, day, crew):
            return 0, f"{code}: {fault}"
        if before and dates.get(before, day) >= day:
            return 0, f"{code} does not follow {before}"
        taken += [(day, used) for used in (*crew, jobs[code]["产线"])]
    if len(set(taken)) < len(taken) or not within_spares(plant, tuple(dates)):
        return 0, "a person, line or spare is used twice"
    if any(job["法定检验"] == "是" and code not in dates for code, job in jobs.items()):
        return 0, "a statutory job is left out"
    total = sum(jobs[code]["风险分"] for code in dates)
    return 1 if total == points else 0.4, f"feasible, with {total} of {points} points"


def crews(plant: Fields, code: str, day: str) -> list[tuple[str, ...]]:
    teams = combinations([p["工号"] for p in plant["people"]], int(plant["jobs"][code]["人数"]))
    return [crew for crew in teams if not obstacle(plant, code, day, crew)]


def day_plans(plant: Fields, day: str) -> list[Fields]:
    """One way to crew each set of jobs that can share the day."""
    plans: list[Fields] = [{}]
    for code, job in plant["jobs"].items():
        plans += [
            plan | {code: crew}
            for crew in crews(plant, code, day)
            for plan in plans
            if all(
                plant["jobs"][other]["产线"] != job["产线"] and set(crew).isdisjoint(busy)
                for other, busy in plan.items()
            )
        ]
    return list({tuple(plan): plan for plan in plans}.values())


def best(plant: Fields) -> tuple[int, list[tuple[str, str, str]]]:
    jobs = plant["jobs"]
    states: dict[frozenset[str], list[tuple[str, str, str]]] = {frozenset(): []}
    for day in DAYS:
        earlier, states = states, {}
        for plan in day_plans(plant, day):
            needed = {jobs[code]["前置"] for code in plan} - {""}
            rows = [(code, day, ";".join(crew)) for code, crew in plan.items()]
            states |= {
                done.union(plan): roster + rows
                for done, roster in earlier.items()
                if needed <= done and done.isdisjoint(plan)
            }
    statutory = {code for code, job in jobs.items() if job["法定检验"] == "是"}
    worth = {code: int(job["风险分"]) for code, job in jobs.items()}
    ranked = sorted(
        (done for done in states if statutory <= done),
        key=lambda done: -sum(map(worth.__getitem__, done)),
    )
    chosen = next(done for done in ranked if within_spares(plant, tuple(done)))
    return sum(worth[code] for code in chosen), states[chosen]


def impossible(plant: Fields) -> list[str]:
    def earliest(code: str) -> str:
        before = plant["jobs"][code]["前置"]
        after = earliest(before) if before else ""
        return next((day for day in DAYS if day > after and crews(plant, code, day)), "never")

    return [code for code in plant["jobs"] if earliest(code) == "never"]


def solve(memo: bool) -> None:
    plant, minutes = (
        json.loads(Path("records/plant.json").read_text()),
        Path("records/minutes.md").read_text(),
    )
    plant["people"] = json.loads(Path("records/people.json").read_text())
    plant["jobs"] = {
        job["工单"]: job
        for job in csv.DictReader(Path("records/jobs.csv").read_text().splitlines())
    }
    for name, trade, day in re.findall(r"决定：(\w+)的(\w+)证自 ([\d-]+)", minutes):
        next(p for p in plant["people"] if p["姓名"] == name)["证书到期日"][trade] = DAYS[
            DAYS.index(day) - 1
        ]
    for part, day in re.findall(r"(SP\d+) 改为 ([\d-]+)", minutes):
        plant["备件"][part]["到货"] = day
    amend(plant, agreed("records/chat.md", TOPICS))
    points, roster = best(plant)
    Path("roster.csv").write_text("\n".join(["job,date,crew", *map(",".join, roster)]))
    Path("summary.json").write_text(json.dumps({"points": points, "impossible": impossible(plant)}))
    if memo:
        lines = []
        for code in impossible(plant):
            job = plant["jobs"][code]
            cause = f"{job['工种']}证在停机日均不可用，请安全科调配持证人员"
            cause = f"前置工单 {job['前置']} 无法先行完成" if job["前置"] else cause
            lines.append(
                f"- {code}：{'备件到货并检验后已无停机日，请采购催货' if job['备件'] else cause}。"
            )
        Path("memo.md").write_text("\n".join(lines))
    print(f"风险分合计 {points}")


FAMILY = Family(
    layer="L3", industry="industrial", category="complex-business", variants=VARIANTS, make=make
)
