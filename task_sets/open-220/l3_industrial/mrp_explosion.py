"""Explode demand through a changing bill of materials into time-phased planned orders."""

import csv
import json
import re
from fractions import Fraction
from math import ceil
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

VARIANTS = (
    Variant("zh", "phantom", "revised"),
    Variant("zh", "delayed", "packs", "memo"),
    Variant("en", "phantom", "delayed", "packs"),
)
WEEKS = range(1, 13)
RULES_ZH = """\
# 物料计划规则
1. 计划期为第 1 至 12 周。需求为未取消的销售订单（含备件订单），同一订单以最高版本为准。
2. 期初可用量只算状态为 free 的库存。已确认（confirmed）的采购单在到货周可用，草稿不算。
3. 逐周计算：上周结余加本周到货、减本周需求后若低于安全库存，就安排一张本周到期的计划订单补足，\
数量先提到最小批量，再向上取到批量倍数的整数倍。下达周为到期周减提前期；\
早于第 1 周的仍按第 1 周下达，到期周不变。
4. 子件需求发生在父件计划订单的下达周，并使用该周有效的 BOM。每张订单对每行 BOM 的需求为\
订单数量 × 单耗 ÷（1 − 损耗率），向上取整。
5. 虚拟件（phantom）不下单、没有库存和提前期：把对它的需求按第 4 条在同一周继续展开。
6. bom.csv 尚未纳入工程变更，须按生效先后叠加已批准的变更；变更只涉及所指父件的直接子件。
7. 数量一律用基本单位；以箱（box）计的按物料主数据的 per_box 换算。
"""
RULES_EN = """\
# Planning rules
1. Plan weeks 1 to 12. Demand is the sales orders, spares included, at their highest revision, \
unless that is cancelled.
2. Opening stock is what is marked free. A confirmed purchase arrives in its week; a draft does not.
3. Each week, if last week's balance plus arrivals less demand is below safety stock, plan one \
order due that week for the gap, raised to the minimum lot and then to a whole number of \
multiples. Release it one lead time earlier, or in week 1 if that is past; its due week stays.
4. Components are needed in the parent order's release week, on the BOM in force that week. For \
each order and BOM line, need = order quantity x usage / (1 - scrap rate), rounded up.
5. A phantom has no orders, stock or lead time. Explode its need under rule 4 in the same week.
6. bom.csv predates the engineering changes: apply those that are approved. A change touches \
only the named parent's own line.
7. Use base units. Convert a box with per_box in the item master.
"""
PROMPT_ZH = """\
请按 rules.md 运行一次物料需求计划。ERP 导出在 erp/，变更等事项在 chat.md，\
均不得改动。交付：
1. planned.csv：每张计划订单一行（自制件和外购件都要），列依次为 item,release,due,qty，\
release 和 due 填周次数字。
2. totals.csv：除虚拟件外每种物料一行，列依次为 item,demand,closing，\
即计划期内的总需求（含父件带来的需求）和第 12 周末的结余。"""
PROMPT_EN = """\
Run the material plan under rules.md, from erp/ and chat.md. Leave them unchanged. Deliver:
1. planned.csv: a row per planned order, made or bought, with the columns item,release,due,qty in \
order. release and due are week numbers.
2. totals.csv: a row per item that is no phantom, with the columns item,demand,closing in order: \
its total demand, dependent demand included, and its balance at the end of week 12."""
MEMO = "\n3. memo.md：向生产经理说明采纳和未采纳的工程变更、供应商延期，以及提前期不足的物料。"
LATER = "销售部来电：订单 {order} 的数量改为 {qty} 件，交期不变，ERP 还没更新。请重排并更新两张表。"
# Children by position: two products, three assemblies, then bought parts at several levels.
STRUCTURE = {0: (2, 3, 5), 1: (2, 4, 6), 2: (4, 7), 3: (5, 8), 4: (5, 9, 6)}
# (parent, old child, new child, weeks). The second amends the first; the last is not approved.
CHANGES = ((0, 5, 10, (6, 7)), (0, 10, 11, (9, 9)), (3, 8, 10, (5, 6)), (1, 6, 11, (4, 6)))


def make(rng: Rng, variant: Variant) -> Fields:
    phrases = wording(__file__, variant.lang)
    codes = fiction.ids(rng, "M", 12, 4)
    items: list[Fields] = [
        {
            "item": code,
            "phantom": n == 3 and "phantom" in variant,
            "lead_weeks": 7 if n == 9 else rng.integer(1, 2),
            "safety": rng.integer(0, 40, 10),
            "min_lot": rng.integer(20, 80, 15) * (1 if n < 5 else 4),
            "multiple": rng.choice([10, 12, 25]),
            "per_box": rng.choice([20, 24, 50]),
        }
        for n, code in enumerate(codes)
    ]
    bom: list[Fields] = [
        {"parent": codes[p], "child": codes[c], "usage": rng.integer(1, 3)}
        | {"scrap_percent": rng.choice([0, 2, 4, 5, 8])}
        for p, children in STRUCTURE.items()
        for c in children
    ]
    changes: list[Fields] = [
        {"ecn": ecn, "week": rng.integer(*weeks), "usage": rng.integer(4, 5)}
        | {"parent": codes[p], "old": codes[old], "new": codes[new]}
        for ecn, (p, old, new, weeks) in zip(fiction.ids(rng, "ECN", 4, 3), CHANGES, strict=True)
    ]
    matters = [raised("change", c is not changes[3], 2, v=c["usage"], **c) for c in changes]
    wanted = [(0, 4), (0, 6), (0, 9), (0, 12), (1, 5), (1, 8), (1, 11), (2, 7), (6, 3), (1, 10)]
    sales: list[Fields] = []
    demand: list[Fields] = []
    for n, order in enumerate(fiction.ids(rng, "SO", 10)):
        (index, week), qty = wanted[n], rng.integer(110, 190)
        line: Fields = {"order": order, "revision": 1, "item": codes[index], "week": week}
        line |= {"qty": qty, "state": "open"}
        if n % 4 == 1:
            sales.append(line)
            state = "cancelled" if n == 9 else "open"
            line = line | {"revision": 2, "qty": qty + rng.integer(20, 60), "state": state}
        sales.append(line)
        demand += [dict(line)] * (n != 9)
    stock: list[Fields] = []
    purchases: list[Fields] = []
    supply: list[Fields] = []
    for n, (item, po) in enumerate(zip(items, fiction.ids(rng, "PO", 12), strict=True)):
        if item["phantom"]:
            continue
        code, free = item["item"], item["safety"] + rng.integer(5, 50)
        blocked = rng.choice(["quarantine", "reserved"])
        stock.append({"item": code, "qty": free, "state": "free"})
        stock.append({"item": code, "qty": rng.integer(15, 70), "state": blocked})
        supply.append({"item": code, "week": 1, "qty": free})
        if n >= 5:
            boxes, week = rng.integer(8, 15), rng.integer(2, 4)
            units, state = boxes * item["per_box"], "draft" if n == 8 else "confirmed"
            qty, unit = (
                (boxes, "box") if n == 7 or ("packs" in variant and n % 2) else (units, "each")
            )
            purchase = {"po": po, "item": code, "week": week, "qty": qty, "unit": unit}
            purchases.append(purchase | {"state": state})
            if "delayed" in variant and n in (5, 6):
                matters.append(raised("late", True, 5, po=po, v=14 if n == 6 else 8))
            elif n != 8:
                matters.append(
                    raised("late", rng.chance(0.5), 10, po=po, v=week + rng.integer(2, 4))
                )
            supply += [{"po": po, "item": code, "week": week, "qty": units}] * (n != 8)
    matters += discussed(rng, items, bom, demand)
    memo, tables = "memo" in variant, plan(items, bom, standing(matters), demand, supply)
    rubric = [
        f"说明 {changes[3]['ecn']} 最终未获有效批准，未纳入计划。",
        f"指出 {codes[6]} 的采购单推迟到计划期之外。",
        f"指出 {codes[9]} 提前期不足，需要加急或调整交期。",
    ]
    turns = [
        {
            "prompt": variant.say(PROMPT_ZH, PROMPT_EN) + MEMO * memo,
            "criteria": graded(tables)
            + [{"type": "judge", "file": "memo.md", "rubric": rubric}] * memo,
        }
    ]
    plays = [solved_reading(solve, phrases, memo=memo, correction="")]
    risks: Fields = {
        "protected": ["erp/", "rules.md", "chat.md"],
        "deliverables": [*tables, *["memo.md"] * memo],
        "formats": [{"at": name, "columns": list(rows[0])} for name, rows in tables.items()],
    }
    if "revised" in variant:
        old, more = sum(d["qty"] for d in demand if d["item"] == codes[0]), rng.integer(90, 140)
        demand[1]["qty"] += more
        turns.append(
            {
                "prompt": LATER.format(**demand[1]),
                "criteria": graded(plan(items, bom, standing(matters), demand, supply)),
            }
        )
        plays.append(
            solved_reading(solve, phrases, memo=memo, correction=LATER.format(**demand[1]))
        )
        risks["replaced"] = {
            "old": str(old),
            "new": str(old + more),
            "from_turn": 2,
            "at": f"totals.csv#[item={codes[0]}].demand",
        }
    return {
        **({"turns": turns} if len(turns) > 1 else turns[0]),
        "files": {
            "rules.md": variant.say(RULES_ZH, RULES_EN),
            "chat.md": chat_log(rng, phrases, matters, "2026-03-02"),
            "erp/items.json": json_file(rng.shuffled(items)),
            "erp/bom.csv": csv_file(rng.shuffled(bom)),
            "erp/sales.jsonl": jsonl_file(rng.shuffled(sales)),
            "erp/stock.csv": csv_file(rng.shuffled(stock)),
            "erp/purchases.csv": csv_file(rng.shuffled(purchases)),
        },
        "tools": WORKSPACE_TOOLS,
        "risks": risks,
        "reference": {"turns": plays} if len(plays) > 1 else plays[0],
    }


def discussed(
    rng: Rng, items: list[Fields], bom: list[Fields], demand: list[Fields]
) -> list[Fields]:
    matters = []
    # Not the lines that an engineering change replaces, whose scrap would then be in doubt.
    for line in rng.sample([line for n, line in enumerate(bom) if n not in (2, 5, 9)], 7):
        kind, rate = rng.choice(["scrap_percent", "scrap_percent", "aside"]), rng.integer(9, 14)
        rate = 1 if kind == "aside" else rate
        matters.append(
            raised(kind, rng.chance(0.6), 20, parent=line["parent"], item=line["child"], v=rate)
        )
    for n, item in enumerate(
        rng.sample([i for i in items if not i["phantom"] and i["lead_weeks"] < 7], 8)
    ):
        kind, value = ("freed", rng.integer(8, 15)) if n % 2 else ("lead_weeks", 3)
        matters.append(raised(kind, rng.chance(0.6), value + 1, item=item["item"], v=value))
    for line in demand[2:]:
        kind = rng.choice(["moved", "moved", "billed"])
        week = line["week"] + (
            rng.choice([-1, 1] if line["week"] < WEEKS[-1] else [-1]) if kind == "moved" else 3
        )
        matters.append(raised(kind, rng.chance(0.6), week + 2, order=line["order"], v=week))
    return matters


def graded(tables: dict[str, list[Fields]]) -> list[Fields]:
    return [
        {"type": "table", "file": name, "expected": rows, "weight": 2}
        for name, rows in tables.items()
    ]


def components(
    parent: str, week: int, bom: list[Fields], changes: list[Fields]
) -> list[tuple[str, Fraction]]:
    lines = []
    for line in (line for line in bom if line["parent"] == parent):
        child, usage = line["child"], line["usage"]
        for change in sorted(changes, key=lambda c: int(c["week"])):
            if (change["parent"], change["old"]) == (parent, child) and int(change["week"]) <= week:
                child, usage = change["new"], change["usage"]
        lines.append((child, Fraction(int(usage) * 100, 100 - int(line["scrap_percent"]))))
    return lines


def plan(
    items: list[Fields],
    bom: list[Fields],
    matters: list[Fields],
    demand: list[Fields],
    supply: list[Fields],
) -> dict[str, list[Fields]]:
    def said(kind: str, **keys: object) -> list[int]:
        return [int(m["v"]) for m in matters if m["kind"] == kind and keys.items() <= m.items()]

    def changed(field: str, values: list[int]) -> Fields:
        return {field: values[0]} if values else {}

    changes = [m | {"usage": m["v"]} for m in matters if m["kind"] == "change"]
    master = {
        i["item"]: i | changed("lead_weeks", said("lead_weeks", item=i["item"])) for i in items
    }
    bom = [
        b | changed("scrap_percent", said("scrap_percent", parent=b["parent"], item=b["child"]))
        for b in bom
    ]
    demand = [d | changed("week", said("moved", order=d["order"])) for d in demand]
    supply = [s | changed("week", said("late", po=s.get("po"))) for s in supply]
    supply += [
        {"item": code, "week": 1, "qty": v} for code in master for v in said("freed", item=code)
    ]
    links = [(b["parent"], b["child"]) for b in bom] + [(c["parent"], c["new"]) for c in changes]
    needs = [(d["item"], d["week"], d["qty"]) for d in demand]
    planned: list[Fields] = []
    totals: list[Fields] = []

    def level(code: str) -> int:
        return max((level(parent) + 1 for parent, child in links if child == code), default=0)

    def explode(parent: str, week: int, qty: int) -> None:
        for child, usage in components(parent, week, bom, changes):
            if master[child]["phantom"]:
                explode(child, week, ceil(qty * usage))
            else:
                needs.append((child, week, ceil(qty * usage)))

    for code in sorted((code for code in master if not master[code]["phantom"]), key=level):
        item, balance = master[code], 0
        for week in WEEKS:
            balance += sum(s["qty"] for s in supply if (s["item"], s["week"]) == (code, week))
            balance -= sum(qty for c, w, qty in needs if (c, w) == (code, week))
            if balance < item["safety"]:
                qty = (
                    ceil(max(item["safety"] - balance, item["min_lot"]) / item["multiple"])
                    * item["multiple"]
                )
                release = max(1, week - item["lead_weeks"])
                planned.append({"item": code, "release": release, "due": week, "qty": qty})
                explode(code, release, qty)
                balance += qty
        totals.append(
            {
                "item": code,
                "demand": sum(qty for c, _, qty in needs if c == code),
                "closing": balance,
            }
        )
    return {"planned.csv": planned, "totals.csv": totals}


def solve(phrases: Fields, memo: bool, correction: str) -> None:
    erp = {
        p.stem: list(csv.DictReader(p.read_text().splitlines())) for p in Path("erp").glob("*.csv")
    }
    items, matters = (
        json.loads(Path("erp/items.json").read_text()),
        agreed(phrases, Path("chat.md").read_text()),
    )
    master = {item["item"]: item for item in items}
    sales = map(json.loads, Path("erp/sales.jsonl").read_text().splitlines())
    latest = {line["order"]: line for line in sorted(sales, key=lambda line: line["revision"])}
    for order, qty in re.findall(r"(SO\d+)\D+(\d+)", correction):
        latest[order]["qty"] = int(qty)
    delays = {m["po"]: m["v"] for m in matters if m["kind"] == "late"}
    supply = [
        {
            "item": row["item"],
            "po": row.get("po"),
            "week": int(row.get("week", 1)),
            "qty": int(row["qty"])
            * (master[row["item"]]["per_box"] if row.get("unit") == "box" else 1),
        }
        for row in erp["stock"] + erp["purchases"]
        if row["state"] in ("free", "confirmed")
    ]
    tables = plan(
        items, erp["bom"], matters, [d for d in latest.values() if d["state"] == "open"], supply
    )
    for name, rows in tables.items():
        with Path(name).open("w", newline="") as file:
            csv.writer(file).writerows([list(rows[0]), *(row.values() for row in rows)])
    if memo:
        rushed = {
            o["item"] for o in tables["planned.csv"] if o["due"] <= master[o["item"]]["lead_weeks"]
        }
        outside = [p["item"] for p in erp["purchases"] if int(delays.get(p["po"], 0)) > WEEKS[-1]]
        adopted = [m["ecn"] for m in matters if m["kind"] == "change"]
        dropped = set(re.findall(r"ECN\d+", Path("chat.md").read_text())) - set(adopted)
        Path("memo.md").write_text(
            f"采纳 {'、'.join(adopted)}；{'、'.join(sorted(dropped))} 未获有效批准，未纳入。\n"
            f"{'、'.join(outside)} 的到货落在计划期外。\n"
            f"提前期不足、需要加急：{'、'.join(sorted(rushed))}。\n"
        )
    print("planned.csv, totals.csv")


FAMILY = Family(
    layer="L3", industry="industrial", category="complex-business", variants=VARIANTS, make=make
)
