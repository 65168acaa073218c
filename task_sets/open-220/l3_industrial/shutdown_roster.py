"""Date a shutdown's linked jobs at the least cost in labour, hire and lost production."""

import csv
import json
import re
from bisect import bisect_left
from datetime import date, timedelta
from functools import lru_cache
from itertools import accumulate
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
    solved_by,
    source_of,
)

VARIANTS = (Variant("zh", "withdrawn"), Variant("zh", "late_part", "memo"))
DAYS = [str(date(2026, 10, 8) + timedelta(n)) for n in range(40)]
TRADES = ("电工", "焊工", "起重", "钳工", "仪表", "防腐")
JOBS, LINES = 100, 10
RULES = """\
# 秋季停产检修排程规定
一、全部工单都须在报价表所列的日期内完成，且不得早于备件到货的次日开工。
二、施工全部外包，人手不限，工单之间可以并行。报价为每人每天的价格，空白表示该工种当天不出工。\
工单只能在本工种出工的日子开工；开工后逢出工日必做，做满工日数的那天即完工日。\
不出工的日子不计人工费。
三、衔接表的“间隔”指前项完工日与后项开工日之间空出的自然日数，次日即开工的为 0。\
最长间隔空白的不设上限。
四、工单从开工到完工，所在产线不得生产。供汽的产线停产时，用它的汽的产线也无法生产。\
每条产线在检修期内只停、开各一次，停产的每一天都按报价表计损失。
五、每套租用机具只进、退场各一次，用到它的工单从开工到完工它都须在场，可同时供多张工单使用。\
在场的每一天都计租金。
六、人工费、停产损失和租金之和须最低，金额单位均为元。班前会纪要中已确定的事项优先于各台账。
"""
PROMPT = """\
请按 rules.md 排出总费用最低的停产检修计划，财务要的是确切的最低值。资料在 records/，不得改动。\
交付：
1. roster.csv：每张工单一行，列依次为 job,start。start 为开工日，写作 YYYY-MM-DD。\
最优方案不止一个时，任选其一。
2. summary.json：{"cost": 最低总费用（整数）, "flexible": 工单号列表}。\
flexible 列出开工日还有商量余地的全部工单，即在总费用同为最低的各个方案中，开工日不全相同的工单。"""
MEMO = "\n3. memo.md：向设备部长说明总费用的构成，以及班前会上的两件事在计划里是怎么处理的。"
Link = tuple[str, list[int], str, list[int], int]


def make(rng: Rng, variant: Variant) -> Fields:
    codes, hires = fiction.ids(rng, "WO", JOBS, 4), fiction.ids(rng, "JJ", 14, 2)
    lines = [f"{letter}线" for letter in "ABCDEFGHJK"]
    prices: Fields = {
        trade: [0 if rng.chance(0.07) else rng.integer(400, 1000, 200) for _ in DAYS]
        for trade in TRADES
    }
    prices |= {line: [rng.integer(400, 2400, 400) for _ in DAYS] for line in lines}
    steam = {lines[n]: lines[n - 1] for n in (1, 2, 5, 8)}
    rents = {name: rng.integer(200, 1000, 200) for name in hires}
    plant: Fields = {"jobs": {}, "links": [], "prices": prices, "供汽": steam, "日租金": rents}
    trade, day = rng.choice(TRADES), rng.integer(14, 20)
    quoted = prices | {trade: [*prices[trade][:day], 400, 400, *prices[trade][day + 2 :]]}
    prices[trade] = list(quoted[trade])
    minutes = f"# 班前会纪要\n- 有人提议{lines[2]}改用临时锅炉供汽。安全科未同意。\n"
    if "withdrawn" in variant:
        minutes += f"- 承包商确认：{trade} {DAYS[day]} 和次日都不出工，这两天的报价作废。\n"
        prices[trade][day : day + 2] = [0, 0]
    feasible = _planted(rng, plant, codes, lines)
    listed = [dict(job) for job in plant["jobs"].values()]
    if "late_part" in variant:
        late = codes[JOBS // 2]
        arrives = plant["jobs"][late]["备件到货"] = DAYS[feasible[late][0] - 1]
        minutes += f"- 采购确认：{late} 的备件改为 {arrives} 到货。\n"
    earliest, latest = optima(plant)
    total, memo = sum(costs(plant, earliest)), "memo" in variant
    assert not fault(plant, latest)
    assert total == sum(costs(plant, latest))
    rubric = [
        "分别给出人工费、停产损失和租金，三项之和等于所报的总费用。",
        "说明备件改期的工单已按新的到货日安排。",
        "没有把未获同意的临时锅炉当作计划的前提。",
    ]
    table = [{"日期": d} | {k: v[n] or None for k, v in quoted.items()} for n, d in enumerate(DAYS)]
    supply = [{"用汽产线": user, "供汽产线": source} for user, source in steam.items()]
    summary = {"type": "json", "file": "summary.json"}
    flexible = [code for code in codes if earliest[code] != latest[code]]
    return {
        "prompt": PROMPT + MEMO * memo,
        "files": {
            "rules.md": RULES,
            "records/工单.csv": csv_file(rng.shuffled(listed)),
            "records/衔接表.csv": csv_file(rng.shuffled(plant["links"])),
            "records/报价表.csv": csv_file(table),
            "records/装置.json": json_file({"供汽": supply, "日租金": rents}),
            "records/纪要.md": minutes,
        },
        "tools": WORKSPACE_TOOLS,
        "criteria": [
            {
                "type": "python",
                "name": "feasible and cheapest",
                "code": source_of(check, "grade"),
                "args": {"plant": plant, "least": total},
                "weight": 4,
            },
            summary | {"path": "cost", "expected": total},
            summary | {"path": "flexible", "expected": flexible, "unordered": True},
            *[{"type": "judge", "file": "memo.md", "rubric": rubric}] * memo,
        ],
        "risks": {
            "protected": ["records/", "rules.md"],
            "deliverables": ["roster.csv", "summary.json", *["memo.md"] * memo],
            "formats": {"at": "roster.csv", "columns": ["job", "start"]},
        },
        "reference": solved_by(solve, memo=memo),
    }


def _planted(rng: Rng, plant: Fields, codes: list[str], lines: list[str]) -> Fields:
    """Jobs and links drawn around one feasible plan, which is far from the cheapest."""
    worked: Fields = {}
    hires = list(plant["日租金"])
    for n, code in enumerate(codes):
        trade, length, around = rng.choice(TRADES), rng.integer(1, 3), 2 + n * 30 // JOBS
        open_days = [day for day, price in enumerate(plant["prices"][trade]) if price]
        first = min(bisect_left(open_days, around), len(open_days) - length)
        worked[code] = open_days[first : first + length]
        plant["jobs"][code] = {
            "工单": code,
            "产线": lines[(n * LINES // JOBS + rng.integer(0, 2)) % LINES],
            "工种": trade,
            "人数": rng.integer(1, 6),
            "工日": length,
            "机具": hires[(n * 14 // JOBS + rng.integer(0, 3)) % 14] * rng.chance(0.5),
            "备件到货": DAYS[max(0, worked[code][0] - rng.integer(5, 9))] * rng.chance(0.3),
        }
        gaps = {c: worked[code][0] - worked[c][-1] - 1 for c in codes[max(0, n - 36) : n]}
        before = [other for other, gap in gaps.items() if gap >= 0]
        for other in rng.sample(before, min(2, len(before))):
            least = max(0, gaps[other] - rng.integer(1, 4))
            most = gaps[other] + rng.integer(1, 4) if rng.chance(0.4) else ""
            plant["links"].append(
                {"前项": other, "后项": code, "最短间隔": least, "最长间隔": most}
            )
    return worked


def runs(plant: Fields, job: Fields) -> dict[int, list[int]]:
    """The days worked, for each day on which the job may start."""
    return _runs(tuple(plant["prices"][job["工种"]]), int(job["工日"]), job["备件到货"])


@lru_cache(256)
def _runs(prices: tuple[int, ...], length: int, arrives: str) -> dict[int, list[int]]:
    days = [n for n, price in enumerate(prices) if price]
    return {
        day: days[n : n + length]
        for n, day in enumerate(days[: len(days) - length + 1])
        if DAYS[day] > arrives
    }


def held(plant: Fields, job: Fields) -> list[str]:
    """The lines that a job stops and the equipment that it keeps on site."""
    stopped = [job["产线"]]
    for line in stopped:
        stopped += [user for user, source in plant["供汽"].items() if source == line]
    return stopped + [job["机具"]] * bool(job["机具"])


def fault(plant: Fields, starts: dict[str, int]) -> str:
    worked = {code: runs(plant, job).get(starts[code], []) for code, job in plant["jobs"].items()}
    for code, days in worked.items():
        if not days:
            return f"{code} cannot start that day"
    for link in plant["links"]:
        gap = worked[link["后项"]][0] - worked[link["前项"]][-1] - 1
        if not int(link["最短间隔"]) <= gap <= int(link["最长间隔"] or len(DAYS)):
            return f"{link['后项']} starts {gap} clear days after {link['前项']}"
    return ""


def costs(plant: Fields, starts: dict[str, int]) -> tuple[int, int, int]:
    """Labour, lost production and hire."""
    labour, prices, rents = 0, plant["prices"], plant["日租金"]
    used: dict[str, list[int]] = {}
    for code, job in plant["jobs"].items():
        days = runs(plant, job)[starts[code]]
        labour += int(job["人数"]) * sum(prices[job["工种"]][day] for day in days)
        for name in held(plant, job):
            used.setdefault(name, []).extend(days)
    lost = sum(sum(prices[k][min(v) : max(v) + 1]) for k, v in used.items() if k in prices)
    hire = sum(rents[k] * (max(v) - min(v) + 1) for k, v in used.items() if k in rents)
    return labour, lost, hire


def check(delivery: Any, plant: Fields, least: int) -> tuple[float, str]:
    text = delivery.files.get("roster.csv", b"").decode("utf-8-sig", "replace")
    rows = [
        {str(k).strip(): str(v).strip() for k, v in row.items()}
        for row in csv.DictReader(text.splitlines())
    ]
    starts = {r.get("job", ""): DAYS.index(r["start"]) for r in rows if r.get("start") in DAYS}
    if len(starts) < len(rows) or set(starts) != set(plant["jobs"]):
        return 0, "each job needs one start within the shutdown"
    if problem := fault(plant, starts):
        return 0, problem
    total = sum(costs(plant, starts))
    return 1 if total == least else 0.4, f"feasible, at {total} against the least {least}"


def choices(plant: Fields) -> tuple[dict[str, list[int]], list[Link]]:
    """The price of each option of each date, and links: (a, its days, b, its days, least b - a)."""
    price: dict[str, list[int]] = {}
    links: list[Link] = []
    begins, ends, days = {}, {}, list(range(len(DAYS)))
    for code, job in plant["jobs"].items():
        options, rate = runs(plant, job), plant["prices"][job["工种"]].__getitem__
        begins[code], ends[code] = list(options), [run[-1] for run in options.values()]
        price[code] = [int(job["人数"]) * sum(map(rate, run)) for run in options.values()]
        for name in held(plant, job):
            if f"{name}<" not in price:
                daily = plant["prices"].get(name) or [plant["日租金"][name]] * len(DAYS)
                price[f"{name}>"] = list(accumulate(daily))
                price[f"{name}<"] = [-spent for spent in (0, *price[f"{name}>"][:-1])]
            links.append((f"{name}<", days, code, begins[code], 0))
            links.append((code, ends[code], f"{name}>", days, 0))
    for link in plant["links"]:
        a, b = link["前项"], link["后项"]
        links.append((a, ends[a], b, begins[b], int(link["最短间隔"]) + 1))
        if link["最长间隔"]:
            links.append((b, begins[b], a, ends[a], -int(link["最长间隔"]) - 1))
    return price, links


def optima(plant: Fields) -> list[dict[str, int]]:
    """The earliest and the latest cheapest plan. Each link only ever pushes a date later, so the
    claims "this date is at least its nth option" form a closure problem, solved by a cut."""
    price, links = choices(plant)
    low, high, moved = dict.fromkeys(price, 0), {k: len(v) - 1 for k, v in price.items()}, True
    while moved:
        moved = False
        for a, first, b, second, gap in links:
            if second[low[b]] < first[low[a]] + gap:
                low[b], moved = bisect_left(second, first[low[a]] + gap), True
            if second[high[b]] < first[high[a]] + gap:
                high[a], moved = bisect_left(first, second[high[b]] - gap + 1) - 1, True
    claims = [(name, n) for name in price for n in range(low[name] + 1, high[name] + 1)]
    node = {claim: index for index, claim in enumerate(claims)}
    implied = [(node[k, n], node[k, n - 1]) for k, n in claims if n - 1 > low[k]]
    for a, first, b, second, gap in links:
        slack = bisect_left(first, second[low[b]] - gap + 1)
        implied += [
            (node[a, n], node[b, bisect_left(second, first[n] + gap)])
            for n in range(slack, high[a] + 1)
        ]
    plans = []
    for chosen in closures([price[k][n - 1] - price[k][n] for k, n in claims], implied):
        picked = low | dict(claims[index] for index in sorted(chosen))
        plans.append({k: list(runs(plant, job))[picked[k]] for k, job in plant["jobs"].items()})
    return plans


def closures(gain: list[int], implied: list[tuple[int, int]]) -> tuple[set[int], set[int]]:
    """The smallest and the largest closed set of greatest gain, by pushing gains onto losses."""
    room: list[dict[int, int]] = [{} for _ in gain]
    for a, b in implied:
        room[a][b] = 10**12
        room[b].setdefault(a, 0)
    while True:
        order = [n for n, left in enumerate(gain) if left < 0]
        depth = dict.fromkeys(order, 0)
        for b in order:
            for a in room[b]:
                if a not in depth and room[a][b]:
                    depth[a] = depth[b] + 1
                    order.append(a)
        if all(gain[n] <= 0 for n in order):
            break
        for a in reversed(order):
            for b, free in room[a].items() if gain[a] > 0 else ():
                if free and gain[a] and depth.get(b) == depth[a] - 1:
                    sent = min(free, gain[a])
                    room[a][b], room[b][a] = free - sent, room[b][a] + sent
                    gain[a], gain[b] = gain[a] - sent, gain[b] + sent
    reached = [n for n, left in enumerate(gain) if left > 0]
    smallest = set(reached)
    for a in reached:
        reached += (fresh := [b for b, free in room[a].items() if free and b not in smallest])
        smallest.update(fresh)
    return smallest, set(range(len(gain))) - set(order)


def solve(memo: bool) -> None:
    jobs, links, table = (
        list(csv.DictReader(Path(f"records/{name}.csv").read_text().splitlines()))
        for name in ("工单", "衔接表", "报价表")
    )
    plant = json.loads(Path("records/装置.json").read_text())
    plant["供汽"] = {pipe["用汽产线"]: pipe["供汽产线"] for pipe in plant["供汽"]}
    plant["prices"] = {k: [int(row[k] or 0) for row in table] for k in list(table[0])[1:]}
    plant |= {"jobs": {job["工单"]: job for job in jobs}, "links": links}
    minutes = Path("records/纪要.md").read_text()
    for trade, day in re.findall(r"确认：(\w+) ([\d-]+) 和次日", minutes):
        plant["prices"][trade][DAYS.index(day) : DAYS.index(day) + 2] = [0, 0]
    for code, day in re.findall(r"(WO\d+) 的备件改为 ([\d-]+)", minutes):
        plant["jobs"][code]["备件到货"] = day
    earliest, latest = optima(plant)
    parts, flexible = costs(plant, earliest), [k for k in earliest if earliest[k] != latest[k]]
    rows = "".join(f"{code},{DAYS[day]}\n" for code, day in earliest.items())
    Path("roster.csv").write_text(f"job,start\n{rows}")
    Path("summary.json").write_text(json.dumps({"cost": sum(parts), "flexible": flexible}))
    if memo:
        Path("memo.md").write_text(
            "总费用 {} 元：人工费 {} 元，停产损失 {} 元，租金 {} 元。\n".format(sum(parts), *parts)
            + "备件改期的工单已排在新的到货日之后；临时锅炉未获同意，未予采用。\n"
        )
    print(f"总费用 {sum(parts)} 元")


FAMILY = Family(
    layer="L3", industry="industrial", category="complex-business", variants=VARIANTS, make=make
)
