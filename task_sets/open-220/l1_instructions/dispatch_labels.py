"""Turn parcel records into sorted, numbered label lines under rules with nested exceptions."""

from dataclasses import dataclass, replace

from sqbench_pipeline.task_sets.authoring import Family, Fields, Rng, Variant, fiction, json_file

VARIANTS = (
    Variant("zh", "merge"),
    Variant("zh", "quota"),
    Variant("zh", "merge", "quota", "rescan"),
    Variant("en", "rescan", "quota"),
)

PROMPT_ZH = """\
把下面的包裹记录整理成面单行。每条记录依次是：单号；收件人；区域；货类；重量；会员；备注。

{records}

规则（1 斤 = 500 克）：
{rules}

只回复一个 JSON 对象：{{"labels": [面单行, ...], "held": [暂扣单号, ...]}}，held 顺序不限。"""
PROMPT_EN = """\
Turn these parcel records into label lines. Each gives: number; recipient; zone; goods; weight;
membership; remark.

{records}

Rules:
{rules}

Reply with one JSON object alone: {{"labels": [line, ...], "held": [parcel number, ...]}}.
The order of held is free."""
RULES = {
    "rescan": (
        "同一单号出现多次，以最后一条为准；但最后一条未称重时，重量沿用前一条。",
        "If a number occurs twice, the last record stands. If that one is not weighed, the "
        "earlier weight is kept.",
    ),
    "hold": (
        "备注为“已取消”的不出面单，也不算暂扣。其余未称重的暂扣、不出面单；文件除外，按 500 克计。",
        'A parcel remarked "cancelled" gets no label and is not held. Any other that is not '
        "weighed is held, with no label, except documents, which then count as 500 g.",
    ),
    "merge": (
        "剩下的包裹中，收件人、区域、货类都相同的合为一件：重量相加，单号取较小者。电池不合并。",
        "Of the rest, parcels with the same recipient, zone and goods become one, with the "
        "weights added and the lower number. Batteries never merge.",
    ),
    "route": (
        "渠道默认为 G；金卡会员或备注“加急”的走 A，但实重超过 {limit} 千克的仍走 G"
        "（金卡且加急的不受此限）。生鲜一律走 C，但 W 区没有冷链，改走 A。"
        "电池无论如何不走 A，该走 A 的改走 S。",
        'The route is G by default. It is A for gold members or the remark "urgent", but stays G '
        "if the actual weight is over {limit} kg (no limit if both gold and urgent). Fresh goods "
        "always go by C, except in zone W, where they go by A. Batteries that would go by A go "
        "by S instead.",
    ),
    "quota": (
        "A 渠道只有 {quota} 个舱位：生鲜优先，其次实重轻者优先，再次单号小者优先；排不上的改走 S。",
        "Route A has only {quota} places: fresh goods first, then the lower actual weight, then "
        "the lower number. The others go by S.",
    ),
    "weight": (
        "计费重以千克计，保留一位小数：按最终渠道，A 向上取到 0.5 的整数倍，其他向上取整；"
        "但不论渠道，文件都向上取到 0.1 的整数倍。",
        "The billed weight is in kg with one decimal. On final route A, round up to a multiple of "
        "0.5; otherwise up to a whole kg. On any route, documents round up to a multiple of 0.1.",
    ),
    "name": (
        "收件人只留首字，其余每字换成一个半角 *；"
        "金卡会员首字和末字都保留，但其渠道为 S 时按普通会员处理。",
        "Show the recipient's two initials with no space or stop. Gold members show the surname "
        "alone instead, unless their route is S.",
    ),
    "order": (
        "按渠道 C、A、S、G 排列；同渠道内计费重大者在前，相同则单号小者在前。",
        "Sort by route in the order C, A, S, G; then the greater billed weight first; then the "
        "lower number.",
    ),
    "line": (
        "面单行为“渠道字母+渠道内两位序号/单号/收件人/计费重”，不含加号和空格，序号从 01 起。"
        "备注“加急”而最终渠道不是 A 或 C 的，行末加半角 !。",
        "A line is ROUTE+NN/number/recipient/billed weight, with no plus sign, space or unit. NN "
        "counts from 01 within each route. End with ! if it is urgent and goes by neither A nor C.",
    ),
}
WORDS = {
    "general": "日用",
    "documents": "文件",
    "fresh": "生鲜",
    "batteries": "电池",
    "gold": "金卡",
    "standard": "普通",
    "urgent": "加急",
    "cancelled": "已取消",
    "no remark": "无备注",
    "not urgent": "不必加急",
}


@dataclass(frozen=True)
class Parcel:
    number: str
    name: str
    zone: str
    goods: str
    grams: int | None
    tier: str
    remark: str


def make(rng: Rng, variant: Variant) -> Fields:
    limit, quota = rng.integer(5, 8), rng.integer(3, 4)
    parcels = _parcels(rng, variant, limit)
    records = rng.shuffled(parcels)
    if "rescan" in variant:
        for index, change in ((1, None), (4, limit * 1000 + 150), (9, rng.integer(950, 2950, 100))):
            records.append(replace(parcels[index], grams=change, remark="urgent", zone="N"))
    answer = _labels(records, variant, limit, quota)
    asked = [
        text
        for name, text in RULES.items()
        if name in variant or name not in ("rescan", "merge", "quota")
    ]
    rules = "\n".join(f"{n}. {variant.say(*text)}" for n, text in enumerate(asked, 1))
    return {
        "prompt": variant.say(PROMPT_ZH, PROMPT_EN).format(
            records="\n".join(_record(rng, variant, parcel) for parcel in records),
            rules=rules.format(limit=limit, quota=quota),
        ),
        "criteria": [
            {"type": "json", "path": "labels", "expected": answer["labels"], "weight": 4},
            {"type": "json", "path": "held", "expected": answer["held"], "unordered": True},
        ],
        "risks": {"formats": "json", "citations": {"at": "answer#held", "pattern": r"K\d{4}"}},
        "reference": {"answer": json_file(answer)},
    }


def _parcels(rng: Rng, variant: Variant, limit: int) -> list[Parcel]:
    def light() -> int:
        return rng.integer(350, limit * 1000 - 250, 100)

    heavy = limit * 1000 + rng.integer(50, 950, 50)
    cases = [
        ("N", "general", limit * 600, "gold", "no remark"),
        ("E", "batteries", light(), "gold", "no remark"),
        ("W", "fresh", heavy, "standard", "no remark"),
        ("E", "fresh", light(), "gold", "urgent"),
        ("N", "general", light(), "standard", "urgent"),
        ("W", "general", heavy, "gold", "urgent"),
        ("E", "general", heavy + 300, "standard", "urgent"),
        ("N", "documents", None, "standard", "urgent"),
        ("E", "general", None, "gold", "urgent"),
        ("W", "fresh", None, "standard", "cancelled"),
        ("N", "fresh", None, "standard", "no remark"),
        ("E", "general", limit * 1000, "gold", "not urgent"),
        ("W", "documents", light(), "standard", "not urgent"),
        ("N", "general", light(), "gold", "cancelled"),
    ]
    for _ in range(8):
        goods, tier = rng.choice(list(WORDS)[:4]), rng.choice(["gold", "standard"])
        cases.append((rng.choice("NEW"), goods, light(), tier, rng.choice(["urgent", "no remark"])))
    numbers, names = fiction.ids(rng, "K", 25, 4), fiction.people(rng, variant.lang, 22)
    parcels = [Parcel(numbers[n], names[n], *case) for n, case in enumerate(cases)]
    if "merge" in variant:
        parcels += [replace(parcels[n], number=numbers[22 + n]) for n in range(2)]
        parcels.append(replace(parcels[3], number=numbers[24], zone="N", grams=light()))
    return parcels


def _record(rng: Rng, variant: Variant, parcel: Parcel) -> str:
    weight = variant.say("未称重", "not weighed")
    if grams := parcel.grams:
        zh = [f"{grams}克", f"{grams / 1000:g}千克", f"{grams / 500:g}斤"]
        weight = rng.choice(variant.say(zh, [f"{grams} g", f"{grams / 1000:g} kg"]))
    cells = [parcel.number, parcel.name, parcel.zone, parcel.goods, weight]
    cells += [parcel.tier, parcel.remark]
    return variant.say("；".join(WORDS.get(cell, cell) for cell in cells), "; ".join(cells))


def _route(parcel: Parcel, grams: int, limit: int) -> str:
    claims = (parcel.tier == "gold") + (parcel.remark == "urgent")
    if parcel.goods == "fresh":
        return "A" if parcel.zone == "W" else "C"
    if claims == 2 or (claims and grams <= limit * 1000):
        return "S" if parcel.goods == "batteries" else "A"
    return "G"


def _labels(records: list[Parcel], variant: Variant, limit: int, quota: int) -> Fields:
    latest: dict[str, Parcel] = {}
    for p in records:
        latest[p.number] = replace(p, grams=p.grams or latest.get(p.number, p).grams)
    live = [p for _, p in sorted(latest.items()) if p.remark != "cancelled"]
    held = [p.number for p in live if not p.grams and p.goods != "documents"]
    groups: dict[object, list[Parcel]] = {}
    for p in (p for p in live if p.number not in held):
        merges = "merge" in variant and p.goods != "batteries"
        groups.setdefault((p.name, p.zone, p.goods) if merges else p.number, []).append(p)
    grams = {group[0]: sum(p.grams or 500 for p in group) for group in groups.values()}
    routes = {p: _route(p, weight, limit) for p, weight in grams.items()}
    if "quota" in variant:
        air = [p for p in routes if routes[p] == "A"]
        air.sort(key=lambda p: (p.goods != "fresh", grams[p], p.number))
        routes |= dict.fromkeys(air[quota:], "S")
    steps = {p: 100 if p.goods == "documents" else 500 if routes[p] == "A" else 1000 for p in grams}
    billed = {p: -(-grams[p] // step) * step for p, step in steps.items()}
    lines = []
    for route in "CASG":
        riders = sorted((p for p in routes if routes[p] == route), key=lambda p: -billed[p])
        for n, p in enumerate(riders, 1):
            gold, parts = p.tier == "gold" and route != "S", p.name.split()
            name = variant.say(
                p.name[0] + "*" + (p.name[-1] if gold else "*"),
                parts[-1] if gold else parts[0][0] + parts[-1][0],
            )
            mark = "!" * (p.remark == "urgent" and route in "SG")
            lines.append(f"{route}{n:02}/{p.number}/{name}/{billed[p] / 1000:.1f}{mark}")
    return {"labels": lines, "held": held}


FAMILY = Family(layer="L1", category="instruction-following", variants=VARIANTS, make=make)
