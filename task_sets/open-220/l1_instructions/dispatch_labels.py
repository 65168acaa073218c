"""Turn parcel records and a shift's chat about them into sorted, numbered label lines."""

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

记录导出后，值班群里还有这些消息，先按顺序改好记录再套规则。重量只认司磅的，\
加急、取消、区域、会员只认客服的；别人的话要等有权的人同意，\
到同意那一刻才照当时的记录执行。询问和打算不算数。\
被本人收回的消息视为从未发出，其后的改动据此重算。每件包裹只有一个备注，新的顶替旧的。

{chat}

规则（1 斤 = 500 克）：
{rules}

只回复一个 JSON 对象：{{"labels": [面单行, ...], "held": [暂扣单号, ...]}}，held 顺序不限。"""
PROMPT_EN = """\
Turn these parcel records into label lines. Each gives: number; recipient; zone; goods; weight;
membership; remark.

{records}

The shift's chat came after the export. Apply it to the records in order, before the rules. Only
Scales can change a weight, and only Service a remark, zone or membership. Anyone else's word is
applied only when the right desk agrees, to the records as they then stand. Questions and intentions
change nothing. A message that its sender takes back was never sent: rework later ones without it.
A parcel has one remark, and a new one replaces the old.

{chat}

Rules:
{rules}

Reply with one JSON object alone: {{"labels": [line, ...], "held": [parcel number, ...]}}.
The order of held is free."""
RULES = {
    "rescan": (
        "同一单号出现多次，以最后一条为准；但最后一条未称重时，重量沿用前一条。本条先于群消息处理。",
        "If a number occurs twice, the last record stands. If that one is not weighed, the "
        "earlier weight is kept. Do this before applying the chat.",
    ),
    "hold": (
        "备注为“已取消”的不出面单，也不算暂扣。其余未称重的暂扣、不出面单；文件除外，按 500 克计。",
        'A parcel remarked "cancelled" gets no label and is not held. Any other that is not '
        "weighed is held, with no label, except documents, which then count as 500 g.",
    ),
    "merge": (
        "剩下的包裹中，收件人、区域、货类都相同的合为一件：重量相加，单号、会员和备注都取单号较小的那件。电池不合并。",
        "Of the rest, parcels with the same recipient, zone and goods become one, with the "
        "weights added and the lower number with its membership and remark. Batteries never merge.",
    ),
    "route": (
        "渠道默认为 G；金卡会员或备注“加急”的走 A，但实重超过 {limit} 千克的仍走 G"
        "（金卡且加急的不受此限）。生鲜不论轻重一律走 C，但 W 区没有冷链，不论轻重改走 A。"
        "电池无论如何不走 A，该走 A 的改走 S。",
        'The route is G by default. It is A for gold members or the remark "urgent", but stays G '
        "if the actual weight is over {limit} kg (no limit if both gold and urgent). Fresh goods "
        "of any weight go by C, or by A in zone W. Batteries that would go by A go "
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
CHAT = {
    "urgent": (
        "{0}客户等着用，按加急发。|{0}不能再拖了，标上加急。",
        "The customer cannot wait for {0}; mark it urgent.|Rush {0}: it is urgent now.",
    ),
    "not urgent": (
        "{0}客户说不赶时间，备注改成不必加急。|{0}照常发，不取消，也不必加急。",
        "No hurry on {0}; remark it not urgent.|Send {0} as usual: neither cancelled nor urgent.",
    ),
    "cancelled": (
        "{0}客户不要了，取消。|{0}已经退款，按取消处理。",
        "The customer no longer wants {0}; cancel it.|We refunded {0}, so treat it as cancelled.",
    ),
    "zone": (
        "{0}改送 {1} 区。|{0}地址填错了，实际在 {1} 区。",
        "Redirect {0} to zone {1}.|The address on {0} is really in zone {1}.",
    ),
    "tier": ("{0}查到有金卡，按金卡算。", "A gold card has turned up for {0}; treat it as gold."),
    "grams": (
        "{0}刚上过秤，{1} 克。|{0}以 {1} 克为准。",
        "I just weighed {0}: {1} g.|Take {1} g for {0}.",
    ),
    "more": (
        "{0}加了层包装，比现在记的重 {1} 克。",
        "After repacking, {0} is {1} g more than it now shows.",
    ),
    "swap": (
        "{0}和{1}现在记的重量弄反了，对调一下。",
        "The weights now shown for {0} and {1} are the wrong way round.",
    ),
    "agree": ("{0} 核实了，照办。|{0} 说得对，改吧。", "Checked {0}; do it.|{0} is right."),
    "stall": (
        "{0} 我看到了，还没核实。|{0} 先别动。",
        "Seen {0}; not checked yet.|Hold off on {0}.",
    ),
    "retract": (
        "我发的 {0} 看错单了，收回。|{0} 当我没说。",
        "I had the wrong parcel in {0}; I take it back.|Forget what I said in {0}.",
    ),
    "idle": (
        "{0}要不要加急？客户还没回话。|{0}的客户说可能要取消，明天再定。|{0}掂着不止记的那么重，有空再称。",
        "Should {0} be urgent? No reply yet.|The customer may cancel {0}, and decides tomorrow.|"
        "I think {0} feels heavy; I may weigh it later.",
    ),
}
DESKS = (("司磅", "Scales"), ("客服", "Service"), ("司机", "Driver"))
WEIGHINGS = ("grams", "more", "swap")


@dataclass(frozen=True)
class Parcel:
    number: str
    name: str
    zone: str
    goods: str
    grams: int | None
    tier: str
    remark: str


@dataclass(frozen=True)
class Edit:
    id: str
    desk: int
    kind: str
    number: str
    value: int | str


class Chat:
    def __init__(self, rng: Rng, variant: Variant, parcels: dict[str, Parcel]) -> None:
        self.rng, self.variant, self.parcels = rng, variant, parcels
        self.lines: list[str] = []
        self.edits: list[Edit] = []
        self.open: list[Edit] = []
        self.own: list[Edit] = []
        # The talk keeps returning to a few parcels, so that the order of its messages matters.
        self.busy = rng.sample([number for number, p in parcels.items() if p.grams], 8)
        kinds = [*WEIGHINGS, "urgent", "not urgent", "cancelled", "zone", "tier", "more", "swap"]
        for kind in rng.shuffled(kinds * 2):
            self.change(kind)
            self.react()

    def post(self, desk: int, kind: str, *values: object) -> str:
        say, number = self.variant.say, f"#{len(self.lines) + 1}"
        text = self.rng.choice(say(*CHAT[kind]).split("|")).format(*values)
        self.lines.append(f"{number} {say(*DESKS[desk])}: {text}")
        return number

    def called(self, number: str) -> str:
        name, say = self.parcels[number].name, self.variant.say
        if sum(p.name == name for p in self.parcels.values()) > 1 or self.rng.chance(0.25):
            return say(f"{number} 这件", number)
        return say(f"寄给{name}的那件", f"the parcel for {name}")

    def change(self, kind: str) -> None:
        rng, (number, other) = self.rng, self.rng.sample(self.busy, 2)
        values: dict[str, int | str] = {
            "grams": rng.integer(450, 8950, 100),
            "more": rng.integer(250, 950, 50),
            "swap": other,
            "zone": rng.choice([zone for zone in "NEW" if zone != self.parcels[number].zone]),
        }
        value, right = values.get(kind, kind), int(kind not in WEIGHINGS)
        desk = right if rng.chance(0.6) else rng.choice([1 - right, 2])
        shown = self.called(other) if kind == "swap" else value
        edit = Edit(self.post(desk, kind, self.called(number), shown), desk, kind, number, value)
        for pile in (self.edits, self.own) if desk == right else (self.open,):
            pile.append(edit)

    def react(self) -> None:
        rng = self.rng
        if len(self.open) > 1 and rng.chance(0.7):
            edit = self.open.pop(0)
            right = int(edit.kind not in WEIGHINGS)
            desk = right if rng.chance(0.75) else 3 - right - edit.desk
            self.post(desk, reply := rng.choice(["agree", "agree", "stall"]), edit.id)
            self.edits += [edit] * (desk == right and reply == "agree")
        elif len(self.own) > 3 and rng.chance(0.3):
            edit = self.own.pop(rng.integer(0, len(self.own) - 3))
            self.post(edit.desk, "retract", edit.id)
            self.edits.remove(edit)
        elif rng.chance(0.3):
            self.post(rng.integer(0, 2), "idle", self.called(rng.choice(list(self.parcels))))

    def applied(self) -> dict[str, Parcel]:
        now = dict(self.parcels)
        for edit in self.edits:
            p, value = now[edit.number], edit.value
            if isinstance(value, int):
                p = replace(p, grams=value + (p.grams or 0) * (edit.kind == "more"))
            elif edit.kind == "swap":
                p, now[value] = (
                    replace(p, grams=now[value].grams),
                    replace(now[value], grams=p.grams),
                )
            elif edit.kind == "zone":
                p = replace(p, zone=value)
            else:
                p = replace(p, tier="gold") if edit.kind == "tier" else replace(p, remark=value)
            now[edit.number] = p
        return now


def make(rng: Rng, variant: Variant) -> Fields:
    limit, quota = rng.integer(5, 8), rng.integer(3, 4)
    parcels = _parcels(rng, variant, limit)
    records = rng.shuffled(parcels)
    if "rescan" in variant:
        for index, change in ((1, None), (4, limit * 1000 + 150), (9, rng.integer(950, 2950, 100))):
            records.append(replace(parcels[index], grams=change, remark="urgent", zone="N"))
    latest: dict[str, Parcel] = {}
    for p in records:
        latest[p.number] = replace(p, grams=p.grams or latest.get(p.number, p).grams)
    chat = Chat(rng, variant, latest)
    answer = _labels(chat.applied(), variant, limit, quota)
    asked = [
        text
        for name, text in RULES.items()
        if name in variant or name not in ("rescan", "merge", "quota")
    ]
    rules = "\n".join(f"{n}. {variant.say(*text)}" for n, text in enumerate(asked, 1))
    return {
        "prompt": variant.say(PROMPT_ZH, PROMPT_EN).format(
            records="\n".join(_record(rng, variant, parcel) for parcel in records),
            chat="\n".join(chat.lines),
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


def _labels(latest: dict[str, Parcel], variant: Variant, limit: int, quota: int) -> Fields:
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
