"""Find where a carrier's and a warehouse's accounts of the same deliveries truly disagree."""

from sqbench_pipeline.task_sets.authoring import Family, Fields, Rng, Variant, fiction, json_file

VARIANTS = (
    Variant("zh", "errata"),
    Variant("zh", "relative"),
    Variant("zh", "errata", "relative", "clock"),
    Variant("en", "errata", "clock"),
)

PROMPT_ZH = """\
承运方和仓库各写了一份旺季收货情况说明，讲的是同一批车次，每名司机只跑一趟。请核对四项事实：\
到达时刻（time）、箱数（boxes）、货物净重（weight）、签收人（signer）。
写法不同而实质相同的不算矛盾；一方没有提到或记不清的也不算。各方对自己说法的更正以更正为准。\
两份说明的可信度相同。

{document}

只回复一个 JSON 对象：
- "conflicts"：全部矛盾，顺序不限，每处形如 {{"carrier": "承运方段号", "warehouse": "仓库段号", \
"field": "四项之一的英文名"}}，段号写记述该车次的那一段，而不是更正段；
- "boxes"：{asked} 这几趟各有多少箱，以司机姓名为键，值为整数。只有一方说了的，采用该说法；\
双方矛盾或都没说的，填 null。"""
PROMPT_EN = """\
A carrier and a warehouse each wrote up the same peak-season deliveries. Every driver made one trip.
Compare four facts: arrival time (time), box count (boxes), net weight (weight) and who signed
(signer). The same fact in other words is no conflict, nor is one that a side omits or cannot
recall. A side's correction replaces what it first said. Both sides are equally credible.

{document}

Reply with one JSON object alone:
- "conflicts": all of them, in any order, each {{"carrier": "paragraph ID", "warehouse":
  "paragraph ID", "field": "one of the four"}}. Cite the trip's own paragraphs, not a correction.
- "boxes": the box count, keyed by driver, for {asked}. If only one side gives
  it, use that. If they conflict or neither gives it, write null."""
COLOUR = (
    (
        "出发前换过一条轮胎。|高速上起了雾，车队一直压着速度。|这辆车上个月刚做完保养。|"
        "司机说服务区排队加油等了很久。|途中绕开了一段施工路面。|回程顺路带走了几只空托盘。|"
        "调度中途打过两次电话确认路况。|篷布有一角被风掀开，所幸没有淋湿。|过路费发票已经交给财务。|"
        "这条线路司机是头一回跑，进园区时问了路。",
        "A tyre was changed before leaving.|Fog kept the speed down.|The van was newly serviced.|"
        "Roadworks forced a detour.|Empty pallets came back on the return leg.|Tolls are claimed.",
    ),
    (
        "当时月台上还有别的车在等。|叉车电量不足，中途换了一台。|外包装有些灰，擦过后入了库。|"
        "扫码枪一度连不上网。|这批货暂放在靠门的货位。|卸完后保洁冲洗了地面。|新来的临时工也上手帮了忙。|"
        "质检照例拍照留了底。|卷帘门卡了一下，维修班随后来看过。|那天库里正好在做月度盘点。",
        "Other vans were queuing.|A forklift ran flat midway.|The scanner lost its signal briefly.|"
        "The load was put by the door.|Quality staff took their usual photos.|A temp helped out.",
    ),
)
GOODS = (
    "滤芯 灯管 纸杯 轴承 毛巾 电缆 茶叶 胶带",
    "filters lamps cups bearings towels cable tea tape",
)
LEADS = (
    (
        "{0}这一趟拉的是{2}，运单 {1}。|运单 {1} 派给了{0}，装的{2}。|再说{0}，承运{2}，单号 {1}。",
        "{0} hauled {2} on waybill {1}.|Waybill {1}, for {2}, went to {0}.",
    ),
    (
        "{0}送来的是{2}。|运单 {1} 的{2}由我们二班接卸。|关于单号 {1} 那车{2}，值班本上有记录。",
        "{0} brought {2}.|Our second shift unloaded waybill {1}.|The log covers {2} under {1}.",
    ),
)
FIELDS = ("time", "boxes", "weight", "signer")
TRIPS = 46
Trip = dict[str, int | None]


class Writer:
    def __init__(self, rng: Rng, variant: Variant) -> None:
        self.rng, self.variant = rng, variant
        people = fiction.people(rng, variant.lang, TRIPS + 5)
        self.clerks, self.drivers = people[:5], people[5:]
        self.waybills = fiction.ids(rng, "YD", TRIPS, 4)
        self.goods = [rng.choice(variant.say(*GOODS).split()) for _ in range(TRIPS)]
        self.posts = variant.say(
            ["库管", "领班", "质检员", "值班长", "统计员"],
            ["the storekeeper", "the foreman", "the inspector", "the duty lead", "the tally clerk"],
        )

    def fact(self, field: str, value: int, side: int) -> str:
        rng, say = self.rng, self.variant.say
        if field == "time":
            wait = rng.integer(15, 55, 5)
            ahead = 20 if side and "clock" in self.variant else 0
            at, later = _clock(value + ahead), _clock(value + ahead + wait)
            forms = say(
                [f"车是 {at} 到的。", f"{later} 开始卸货，此时车已到了 {wait} 分钟。"],
                [
                    f"It arrived at {at}.",
                    f"Unloading began at {later}, {wait} minutes after arrival.",
                ],
            )
        elif field == "boxes":
            pallets, loose = divmod(value, size := rng.choice([12, 16, 20]))
            forms = say(
                [f"一共 {value} 箱。", f"货是 {pallets} 托，每托 {size} 箱，散箱 {loose} 个。"],
                [
                    f"There were {value} boxes.",
                    f"It was {pallets} pallets of {size} boxes, {loose} loose.",
                ],
            )
        elif field == "weight":
            tare = rng.integer(2100, 3400, 50)
            forms = say(
                [
                    f"净重 {value / 1000:g} 吨。",
                    f"过磅毛重 {value + tare} 公斤，空车 {tare} 公斤。",
                ],
                [
                    f"Net weight was {value / 1000:g} t.",
                    f"Gross was {value + tare} kg, tare {tare} kg.",
                ],
            )
        else:
            who = self.posts[value] if side and rng.chance(0.7) else self.clerks[value]
            other = self.clerks[(value + rng.integer(1, 4)) % 5]
            forms = say(
                [f"签收的是{who}。", f"{other}在场帮忙，单子由{who}签收。"],
                [f"It was signed for by {who}.", f"{other} helped, but {who} signed."],
            )
        return rng.choice(forms)

    def account(
        self, trips: list[Trip], side: int, errata: list[int]
    ) -> tuple[str, dict[int, str]]:
        rng, say = self.rng, self.variant.say
        order, letter, gap = rng.shuffled(range(TRIPS)), "CW"[side], say("", " ")
        labels = {trip: f"{letter}{n:02}" for n, trip in enumerate(order, 1)}
        lines: list[str] = []
        fixes = []
        for n, trip in enumerate(order):
            told = dict(trips[trip])
            if trip in errata:
                field = rng.choice([f for f in FIELDS if told[f] is not None])
                right = told[field] or 0
                told[field] = _altered(rng, field, right)
                lead = say("更正 {}，以此为准：", "Correction to {}: ").format(labels[trip])
                fixes.append(lead + self.fact(field, right, side))
            facts = {f: self.fact(f, v, side) for f, v in told.items() if v is not None}
            # A comparison never leans on a figure that is corrected later.
            before = trips[order[n - 1]]["boxes"] if n and order[n - 1] not in errata else None
            if "relative" in self.variant and before and told["boxes"] and rng.chance(0.35):
                facts["boxes"] = self.compared(told["boxes"] - before)
            if told["boxes"] is None:
                facts["boxes"] = say("箱数记不清了。", "The box count is forgotten.")
            lead = rng.choice(say(*LEADS[side]).split("|"))
            lead = lead.format(self.drivers[trip], self.waybills[trip], self.goods[trip])
            colour = rng.sample(say(*COLOUR[side]).split("|"), say(2, 1))
            body = gap.join([lead, *rng.shuffled([*facts.values(), *colour])])
            lines.append(f"[{labels[trip]}] {body}")
        if side:
            fixes.append(self.footnote())
        lines += [f"[{letter}{n}] {text}" for n, text in enumerate(fixes, TRIPS + 1)]
        return "\n".join(lines), labels

    def compared(self, more: int) -> str:
        if not more:
            return self.variant.say("箱数与上一段那车相同。", "It had as many boxes as the last.")
        return self.variant.say(
            f"比上一段那车{'多' if more > 0 else '少'} {abs(more)} 箱。",
            f"It had {abs(more)} {'more' if more > 0 else 'fewer'} boxes than the trip above.",
        )

    def footnote(self) -> str:
        say = self.variant.say
        pairs = zip(self.posts, self.clerks, strict=True)
        staff = say("，", ", ").join(say("{}是{}", "{} is {}").format(*pair) for pair in pairs)
        clock = say(
            "另，本说明（含更正）的时刻都抄自月台挂钟，事后查明它比标准时间快 20 分钟，应予扣除。",
            " All our times, corrections too, are from the dock clock, which ran 20 minutes fast.",
        )
        return say(f"岗位说明：{staff}。", f"On our staff, {staff}.") + clock * (
            "clock" in self.variant
        )


def _clock(minutes: int) -> str:
    return f"{minutes // 60:02}:{minutes % 60:02}"


def _altered(rng: Rng, field: str, value: int) -> int:
    if field == "signer":
        return (value + rng.integer(1, 4)) % 5
    return value + rng.choice([-2, -1, 1, 2]) * {"time": 10, "boxes": 2, "weight": 50}[field]


def make(rng: Rng, variant: Variant) -> Fields:
    writer, say = Writer(rng, variant), variant.say
    spans = ((420, 1100, 5), (50, 190), (900, 4800, 10), (0, 4))
    carrier: list[Trip] = [
        {field: rng.integer(*span) for field, span in zip(FIELDS, spans, strict=True)}
        for _ in range(TRIPS)
    ]
    warehouse = [dict(trip) for trip in carrier]
    # Each account is shuffled, so a trip's number here says nothing about its place.
    disputed = [*FIELDS, *FIELDS, *rng.sample(FIELDS, rng.integer(0, 3))]
    for trip, field in enumerate(disputed):
        warehouse[trip][field] = _altered(rng, field, carrier[trip][field] or 0)
    for trip in range(14, 28):
        rng.choice([carrier, warehouse])[trip][rng.choice(FIELDS)] = None
    carrier[12]["boxes"] = warehouse[12]["boxes"] = carrier[13]["boxes"] = None
    errata = ([2, 30, 31, 32], [4, 13, 33, 34, 35]) if "errata" in variant else ([], [])
    first, carrier_ids = writer.account(carrier, 0, errata[0])
    second, warehouse_ids = writer.account(warehouse, 1, errata[1])
    conflicts = [
        {"carrier": carrier_ids[trip], "warehouse": warehouse_ids[trip], "field": field}
        for trip, field in enumerate(disputed)
    ]
    drivers = writer.drivers
    boxes = {
        drivers[trip]: None if trip == 1 else warehouse[trip]["boxes"]
        for trip in rng.shuffled([1, 12, 13, 30, 33])
    }
    document = say("承运方的说明\n{}\n\n仓库的说明\n{}", "The carrier\n{}\n\nThe warehouse\n{}")
    return {
        "prompt": say(PROMPT_ZH, PROMPT_EN).format(
            document=document.format(first, second), asked=say("、", ", ").join(boxes)
        ),
        "criteria": [
            {"type": "json", "path": "conflicts", "expected": conflicts, "unordered": True},
            {"type": "json", "path": "boxes", "expected": boxes},
        ],
        "risks": {
            "formats": "json",
            "citations": {"at": "answer#conflicts.carrier", "pattern": r"C\d\d"},
            "unknown": f"answer#boxes.{drivers[12]}",
            "conflicting": {
                "at": f"answer#boxes.{drivers[1]}",
                "values": [carrier[1]["boxes"], warehouse[1]["boxes"]],
            },
        },
        "reference": {"answer": json_file({"conflicts": conflicts, "boxes": boxes})},
    }


FAMILY = Family(layer="L1", category="long-context-reasoning", variants=VARIANTS, make=make)
