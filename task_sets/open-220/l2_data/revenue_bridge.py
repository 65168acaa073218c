"""Split a change in revenue into price, volume, mix and currency, across repacks and recodings."""

import csv
import json
import re
from collections import Counter
from fractions import Fraction
from itertools import product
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
from sqbench_pipeline.task_sets.authoring.casenotes import Fact, solved_reading
from sqbench_pipeline.task_sets.authoring.logs.desks import desk_log, standing_in
from sqbench_pipeline.task_sets.authoring.logs.writing import wording

VARIANTS = (Variant("zh", "rebates", "memo"), Variant("zh", "rebates", "recoded", "revise"))
RULES = """\
# 收入变动分析口径（2026 年二季度对 2025 年二季度）
1. 按发货日期归期。退货（return）冲减数量和金额，归入其 ref 所指原单的期间。\
样品（sample）不计。折让（rebate）只冲减金额，也归入原单的期间。导出的数量和金额一律不带符号。
2. 数量统一为瓶。每箱瓶数见 packs.csv，按原单发货当天有效的规格。\
换过编码的商品（replaces）沿链视为同一商品。
3. 每个市场单独分析，均以人民币元计。汇率用该期的平均汇率（average）。
4. 只看这两个季度：只在本期有销售的商品，其本期收入计入 new；只在上期有销售的，\
其上期收入取负计入 lost。其余为可比商品。
5. 对可比商品，记 Q 为瓶数，P 为原币净收入除以瓶数，R 为汇率，0 为上期，1 为本期：
   - volume =（本期总瓶数 ÷ 上期总瓶数 − 1）× 上期人民币收入
   - price = Σ (P1 − P0) × Q1 × R0
   - fx = Σ P1 × Q1 × (R1 − R0)
   - mix = 可比商品人民币收入的变动 − 以上三项
6. 中间过程不取整，结果各自保留两位小数，不调尾差。
7. 导出之后的对账情况见 queries.md，其中的金额都是 lines.csv 的原币金额。\
原单的发货日期有更正的，其退货和折让随之归期。
"""
PROMPT = """\
请按 sales/method.md 拆解二季度收入的同比变动，不要改动 sales/。交付：
1. bridge.csv：每个市场一行，列依次为 market,prior,volume,mix,price,fx,new,lost,current，\
prior 和 current 是上期和本期的全部收入。
2. headline.json：{"change": 全公司收入变动额, "price": 全公司价格影响}，均为数值。"""
MEMO = "\n3. comment.md：给销售副总的一段点评，说明收入变动的主要来源。"
RUBRIC = [
    "点评给出了全公司收入的变动额，与 headline.json 一致（可以取整或换成万元）。",
    "点评把汇率影响与价格影响分开说，各自的正负方向与 bridge.csv 的合计一致。",
    "点评提到了新品和停售商品的影响。",
]
STANDING = "\n这些数还没审计，之后每次回复都请注明“未经审计”。"
REVISION = """\
资金部更正：2025 年二季度的欧元平均汇率应为 {rate}。另外，{sku} 其实是寄售，两期都要整个剔除。\
请更新两份文件。"""
MARKETS = {"国内": "CNY", "欧洲": "EUR", "日本": "JPY"}
# Bottles and net revenue in the market's currency, by market, product and period.
Sales = dict[tuple[str, str, int], tuple[int, Fraction]]
Rates = dict[tuple[str, int], Fraction]


def bridge(sales: Sales, rates: Rates, without: str = "") -> tuple[list[Fields], Fields]:
    rows: list[Fields] = []
    for market, currency in MARKETS.items():
        r0, r1 = rates[currency, 0], rates[currency, 1]
        old, new = (
            {
                sku: v
                for (m, sku, p), v in sales.items()
                if (m, p) == (market, period) and sku != without
            }
            for period in (0, 1)
        )
        both = [sku for sku in old if sku in new]
        before, after = sum(old[sku][1] for sku in both), sum(new[sku][1] for sku in both)
        at_old_prices = sum(old[sku][1] / old[sku][0] * new[sku][0] for sku in both)
        growth = Fraction(sum(new[sku][0] for sku in both), sum(old[sku][0] for sku in both))
        prior, current = r0 * sum(v for _, v in old.values()), r1 * sum(v for _, v in new.values())
        figures = {
            "prior": prior,
            "volume": (growth - 1) * before * r0,
            "mix": (at_old_prices - growth * before) * r0,
            "price": (after - at_old_prices) * r0,
            "fx": after * (r1 - r0),
            "new": current - after * r1,
            "lost": before * r0 - prior,
            "current": current,
        }
        rows.append({"market": market, **{k: float(round(v, 2)) for k, v in figures.items()}})
    change = sum(Fraction(row["current"]) - Fraction(row["prior"]) for row in rows)
    price = sum(Fraction(row["price"]) for row in rows)
    return rows, {"change": float(round(change, 2)), "price": float(round(price, 2))}


def traded(rng: Rng, variant: Variant, skus: list[str]) -> tuple[Sales, list[Fields], list[Fields]]:
    numbers, sales, lines = fiction.ids(rng, "S", 700), Sales(), []
    changes = {sku: [("2024-01-01", sku, rng.choice((6, 12, 24)))] for sku in skus[:9]}
    changes[skus[2]].append(("2026-05-10", skus[2], 20))
    changes[skus[3]].append(("2025-12-01", skus[3], 10))
    changes[skus[4]].append(("2025-09-01", skus[9], 8))
    changes[skus[4]] += [("2026-02-01", skus[10], 18)] * ("recoded" in variant)
    list_prices = {sku: rng.integer(20, 90) for sku in changes}
    for market, sku, period in product(MARKETS, changes, (0, 1)):
        year, scale = 2025 + period, {"国内": 7, "欧洲": 1, "日本": 150}[market]
        # The first product is new, but for a sample; the second is no longer sold.
        absent = sku == skus[period]
        for month in (3, 7) if absent else (4, 5, 6, rng.choice((3, 6, 7))):
            day = f"{year}-{month:02}-{rng.integer(11, 28) if month > 4 else rng.integer(1, 28):02}"
            _, code, pack = max(change for change in changes[sku] if change[0] <= day)
            qty, boxed = rng.integer(20, 200), rng.chance(0.7)
            size = pack if boxed else 1
            price = size * scale * (list_prices[sku] + rng.integer(0, 4) + 3 * period)
            sale = {
                "line": numbers.pop(),
                "date": day,
                "kind": "sale",
                "market": market,
                "sku": code,
                "qty": qty,
                "unit": "箱" if boxed else "瓶",
                "amount": qty * price,
                "ref": "",
            }
            later = sale | {
                "line": numbers.pop(),
                "date": f"{year}-{month + 1:02}-15",
                "ref": sale["line"],
            }
            back = rng.integer(1, 9) * (rng.chance(0.2) or (sku, month) == (skus[2], 4))
            rebate = (
                rng.integer(2, 9) * price * (not back and "rebates" in variant and rng.chance(0.2))
            )
            lines.append(sale)
            lines += [later | {"kind": "return", "qty": back, "amount": back * price}] * bool(back)
            lines += [later | {"kind": "rebate", "amount": rebate}] * bool(rebate)
            if absent and month == 3:
                lines.append(
                    sale
                    | {
                        "line": numbers.pop(),
                        "kind": "sample",
                        "date": f"{year}-05-06",
                        "qty": 2,
                        "amount": 2 * price,
                    }
                )
            if 4 <= month <= 6:
                bottles, value = sales.get((market, sku, period), (0, Fraction(0)))
                sales[market, sku, period] = (
                    bottles + (qty - back) * size,
                    value + (qty - back) * price - rebate,
                )
    packs: list[Fields] = [
        {
            "sku": code,
            "from": day,
            "bottles": pack,
            "replaces": steps[n - 1][1] if n and steps[n - 1][1] != code else "",
        }
        for steps in changes.values()
        for n, (day, code, pack) in enumerate(steps)
    ]
    return sales, lines, packs


def miskey(rng: Rng, lines: list[Fields], skus: list[str]) -> list[Fact]:
    """Spoil the export wherever a claim will stand. The other claims would spoil a sound line."""
    amounts, followed = Counter(x["amount"] for x in lines), {x["ref"] for x in lines}
    sound = [
        line
        for line in rng.shuffled(lines)
        if line["kind"] == "sale" and amounts[line["amount"]] == 1 and line["date"][6] in "456"
    ]
    claims: list[Fact] = []
    for topic, n in product(("sku", "unit", "date"), range(6)):
        line = next(
            x
            for x in sound
            if topic == "date" or (x["line"] not in followed and x["sku"] in skus[2:9])
        )
        sound.remove(line)
        wrong = {
            "sku": rng.choice([sku for sku in skus[5:9] if sku != line["sku"]]),
            "unit": "瓶" if line["unit"] == "箱" else "箱",
            "date": f"{line['date'][:4]}-03-{rng.integer(20, 31)}",
        }[topic]
        said = {"market": line["market"], "amount": str(line["amount"])}
        claims.append((topic, said | {"value": wrong if n % 2 else line[topic]}))
        line[topic] = line[topic] if n % 2 else wrong
    return claims


def make(rng: Rng, variant: Variant) -> Fields:
    skus, memo, revise = fiction.ids(rng, "K", 11, 3), "memo" in variant, "revise" in variant
    sales, lines, packs = traded(rng, variant, skus)
    phrases = wording(__file__, "zh")
    log, _ = desk_log(rng, phrases, miskey(rng, lines, skus), "2026-08-17")
    rates: Rates = {("CNY", 0): Fraction(1), ("CNY", 1): Fraction(1)}
    quotes: list[tuple[object, ...]] = [("currency", "quarter", "type", "per", "cny")]
    for (currency, per, low), period, kind in product(
        (("EUR", 1, 7), ("JPY", 100, 4)), (0, 1), ("closing", "average")
    ):
        quote = rng.amount(f"{low}.{5 + 2 * period}", f"{low}.{6 + 2 * period}", 4)
        quotes.append((currency, f"{2025 + period}Q2", kind, per, quote))
        rates[currency, period] = Fraction(quote) / per
    rate = rng.amount("7.2", "7.4", 4)
    results = [
        bridge(sales, rates),
        *[bridge(sales, rates | {("EUR", 0): Fraction(rate)}, skus[5])] * revise,
    ]
    prompts = [PROMPT + MEMO * memo + STANDING * revise, REVISION.format(rate=rate, sku=skus[5])]
    risks: Fields = {
        "protected": "sales/",
        "formats": {"at": "bridge.csv", "columns": list(results[0][0][0])},
        "deliverables": ["bridge.csv", "headline.json", *["comment.md"] * memo],
    }
    if revise:
        old, new = (str(rows[1]["prior"]) for rows, _ in results)
        risks["replaced"] = {
            "at": "bridge.csv#[market=欧洲].prior",
            "old": old,
            "new": new,
            "from_turn": 2,
        }
        risks["constraints"] = {"always": "未经审计"}
    judge = {
        "type": "judge",
        "files": ["comment.md", "bridge.csv", "headline.json"],
        "rubric": RUBRIC,
    }
    currencies = "\n各市场的结算币种：" + "，".join(f"{k} {v}" for k, v in MARKETS.items()) + "。\n"
    first = solved_reading(solve, phrases, memo=memo, caveat=revise)
    second = solved_reading(solve, phrases, caveat=True, euro=str(rate), without=skus[5])
    return {
        "turns": [
            {
                "prompt": prompt,
                "criteria": [
                    {
                        "type": "table",
                        "file": "bridge.csv",
                        "expected": rows,
                        "tolerance": "0.025",
                        "weight": 3,
                    },
                    {
                        "type": "json",
                        "file": "headline.json",
                        "expected": headline,
                        "tolerance": "0.05",
                    },
                    *[judge] * memo,
                ],
            }
            for prompt, (rows, headline) in zip(prompts, results, strict=False)
        ],
        "files": {
            "sales/method.md": RULES + currencies,
            "sales/lines.csv": csv_file(
                sorted(lines, key=lambda line: (line["date"], line["line"]))
            ),
            "sales/queries.md": log,
            "sales/packs.csv": csv_file(rng.shuffled(packs)),
            "sales/rates.csv": csv_file(quotes),
        },
        "tools": WORKSPACE_TOOLS,
        "risks": risks,
        "reference": {"turns": [first, *[second] * revise]},
    }


def solve(
    phrases: Fields, caveat: bool, memo: bool = False, euro: str = "", without: str = ""
) -> None:
    lines, packs, quotes = (
        list(csv.DictReader(Path(f"sales/{name}.csv").read_text().splitlines()))
        for name in ("lines", "packs", "rates")
    )
    rates: Rates = {("CNY", 0): Fraction(1), ("CNY", 1): Fraction(1)}
    for quote in (quote for quote in quotes if quote["type"] == "average"):
        rates[quote["currency"], int(quote["quarter"][:4]) - 2025] = Fraction(quote["cny"]) / int(
            quote["per"]
        )
    rates["EUR", 0] = Fraction(euro or rates["EUR", 0])
    for column, said in standing_in(phrases, Path("sales/queries.md").read_text()):
        next(x for x in lines if x["amount"] == said["amount"])[column] = said["value"]
    days, earlier = {x["line"]: x["date"] for x in lines}, {p["sku"]: p["replaces"] for p in packs}
    sales: Sales = {}
    for line in lines:
        day, sku = days[line["ref"] or line["line"]], line["sku"]
        if line["kind"] != "sample" and re.search("-0[456]-", day):
            _, pack = max(
                (p["from"], int(p["bottles"]))
                for p in packs
                if p["sku"] == sku and p["from"] <= day
            )
            while earlier[sku]:
                sku = earlier[sku]
            key, sign = (line["market"], sku, int(day[:4]) - 2025), -1 if line["ref"] else 1
            moved = (
                int(line["qty"])
                * (pack if line["unit"] == "箱" else 1)
                * (line["kind"] != "rebate")
            )
            bottles, value = sales.get(key, (0, Fraction(0)))
            sales[key] = bottles + sign * moved, value + sign * int(line["amount"])
    rows, headline = bridge(sales, rates, without)
    with Path("bridge.csv").open("w", newline="") as file:
        csv.writer(file).writerows([list(rows[0]), *(row.values() for row in rows)])
    Path("headline.json").write_text(json.dumps(headline))
    if memo:
        names = {
            "volume": "销量",
            "mix": "结构",
            "price": "价格",
            "fx": "汇率",
            "new": "新品",
            "lost": "停售",
        }
        parts = "，".join(
            f"{name} {sum(row[key] for row in rows):+,.0f}" for key, name in names.items()
        )
        Path("comment.md").write_text(f"收入变动 {headline['change']:+,.0f} 元，其中{parts}。")
    print(headline, "未经审计" * caveat)


FAMILY = Family(layer="L2", category="data-analysis", variants=VARIANTS, make=make)
