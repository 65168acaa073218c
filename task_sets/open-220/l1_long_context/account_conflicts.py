"""Find where a carrier's and a warehouse's accounts of the same deliveries truly disagree."""

from sqbench_pipeline.task_sets.authoring import Family, Fields, Rng, Variant, fiction, json_file

VARIANTS = (
    Variant("zh", "withdrawn", "shifts"),
    Variant("zh", "transposed", "clock"),
    Variant("zh", "withdrawn", "transposed", "clock"),
    Variant("en", "transposed", "clock", "shifts"),
)

PROMPT_ZH = """\
承运方和仓库各写了一份旺季收货情况说明，讲的是同一批车次，每名司机只跑一趟。请核对四项事实：\
到达时刻（time）、箱数（boxes）、货物净重（weight）、签收人（signer）。
写法不同而实质相同的不算矛盾；一方没有提到或记不清的也不算。各方对自己说法的更正以更正为准。\
更正只涉及它提到的那项事实。拿另一趟作比较的，以本方对那一趟的最终说法（更正之后）为基准。\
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
recall. A side's correction replaces only the fact that it names. A comparison with another trip
rests on that side's own final, corrected account of that trip. Both sides are equally credible.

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
        "{0}送来的是{2}。|运单 {1} 的{2}由我们接卸。|关于单号 {1} 那车{2}，值班本上有记录。",
        "{0} brought {2}.|We unloaded waybill {1}.|The log covers {2} under {1}.",
    ),
)
FIELDS = ("time", "boxes", "weight", "signer")
COMPARISONS = {
    "time": (
        "比{0}晚到 {1} 分钟。|比{0}早到 {1} 分钟。",
        "It arrived {1} minutes after {0}.|It arrived {1} minutes before {0}.",
    ),
    "boxes": (
        "比{0}多 {1} 箱。|比{0}少 {1} 箱。",
        "It had {1} more boxes than {0}.|It had {1} fewer boxes than {0}.",
    ),
    "weight": (
        "净重比{0}多 {1} 公斤。|净重比{0}少 {1} 公斤。",
        "It carried {1} kg more, net, than {0}.|It carried {1} kg less, net, than {0}.",
    ),
    "signer": ("签收人与{0}是同一位。", "Whoever signed for {0} signed for this too."),
}
NOTES = {
    "correction": (
        "更正 {0}，以此为准：{1}|回头查了底单，{0} 有一处写错，实情是：{1}",
        "Correction to {0}: {1}|The slips show that {0} has an error, and should say: {1}",
    ),
    "hearsay": (
        "关于 {0}，有人另有说法：“{1}”核对底单后我们没有采信。",
        'Of {0}, one colleague says: "{1}" Having seen the slips, we do not accept that.',
    ),
    "withdrawn": (
        "{0} 那条更正是看串了行，不作数。|再次核对后，我们收回 {0}。",
        "{0} came from misreading a line; disregard it.|On a second look we take back {0}.",
    ),
    "transposed": (
        "{0} 和 {1} 两段的{2}抄反了，应当互换。",
        "The {2} in {0} and {1} were copied into each other's paragraphs.",
    ),
}
# People compare only trips that are much alike.
GAPS = {"time": range(1, 181), "boxes": range(2, 51), "weight": range(1, 1201), "signer": range(1)}
PLURALS = ("到达时刻 箱数 净重 签收人", "times counts weights signers")
TRIPS, SHIFT = 40, 13 * 60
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

    def fact(self, field: str, value: int, side: int, post: int | None = None) -> str:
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
            who = self.clerks[value] if post is None else self.posts[post]
            other = self.clerks[(value + rng.integer(1, 4)) % 5]
            forms = say(
                [f"签收的是{who}。", f"{other}在场帮忙，单子由{who}签收。"],
                [f"It was signed for by {who}.", f"{other} helped, but {who} signed."],
            )
        return rng.choice(forms)

    def note(self, kind: str, *values: str) -> str:
        return self.rng.choice(self.variant.say(*NOTES[kind]).split("|")).format(*values)

    def revised(
        self, trips: list[Trip], side: int, labels: dict[int, str]
    ) -> tuple[dict[tuple[int, str], int], list[str]]:
        """What the paragraphs say of each fact that a closing note takes up, and those notes."""
        rng, variant = self.rng, self.variant
        kinds = ["correction"] * 4 + ["hearsay"] * 2
        kinds += [kind for kind in variant.traits if kind in NOTES] * 2
        whole = rng.shuffled([n for n, trip in enumerate(trips) if None not in trip.values()])
        told, notes, retractions = {}, [], []
        for kind in rng.shuffled(kinds):
            trip, field = whole.pop(), rng.choice(FIELDS)
            right = trips[trip][field] or 0
            wrong = _altered(rng, field, right)
            if kind == "transposed":
                other = whole.pop()
                told[trip, field], told[other, field] = trips[other][field] or 0, right
                plural = variant.say(*PLURALS).split()[FIELDS.index(field)]
                notes.append(self.note(kind, labels[trip], labels[other], plural))
                continue
            told[trip, field], said = (wrong, right) if kind == "correction" else (right, wrong)
            form = "hearsay" if kind == "hearsay" else "correction"
            notes.append(self.note(form, labels[trip], self.fact(field, said, side)))
            if kind == "withdrawn":
                retractions.append(self.note(kind, f"{'CW'[side]}{TRIPS + len(notes)}"))
        return told, notes + retractions

    def facts(
        self, trips: list[Trip], side: int, told: dict[tuple[int, str], int]
    ) -> list[list[str]]:
        rng = self.rng
        facts: list[list[str]] = [[] for _ in trips]
        for field in FIELDS:
            # Revised facts come first, so that comparisons rest on them, and never in a loop.
            depths = {trip: 0 for trip, revised in told if revised == field}
            for n in rng.shuffled(range(TRIPS)):
                if (value := told.get((n, field), trips[n][field])) is None:
                    continue
                bases = [
                    base
                    for base, depth in depths.items()
                    if depth < 3 and abs((trips[base][field] or 0) - value) in GAPS[field]
                ]
                if n not in depths and bases and rng.chance(0.45):
                    base = rng.choice([*bases[:2], *bases[-2:]])
                    depths[n] = depths[base] + 1
                    facts[n].append(self.compared(field, base, value - (trips[base][field] or 0)))
                    continue
                arrival, post = trips[n]["time"], None
                if side and field == "signer" and arrival and n not in depths and rng.chance(0.8):
                    post = (value - 2 * ("shifts" in self.variant and arrival >= SHIFT)) % 5
                facts[n].append(self.fact(field, value, side, post))
                if rng.chance(0.2):
                    depths.setdefault(n, 0)
        return facts

    def account(self, trips: list[Trip], side: int) -> tuple[str, dict[int, str]]:
        rng, say = self.rng, self.variant.say
        order, letter, gap = rng.shuffled(range(TRIPS)), "CW"[side], say("", " ")
        labels = {trip: f"{letter}{n:02}" for n, trip in enumerate(order, 1)}
        told, notes = self.revised(trips, side, labels)
        facts, lines = self.facts(trips, side, told), []
        for trip in order:
            if trips[trip]["boxes"] is None:
                facts[trip].append(say("箱数记不清了。", "The box count is forgotten."))
            lead = rng.choice(say(*LEADS[side]).split("|"))
            lead = lead.format(self.drivers[trip], self.waybills[trip], self.goods[trip])
            colour = rng.sample(say(*COLOUR[side]).split("|"), say(2, 1))
            lines.append(
                f"[{labels[trip]}] {gap.join([lead, *rng.shuffled(facts[trip] + colour)])}"
            )
        notes += [self.footnote()] * side
        lines += [f"[{letter}{n}] {text}" for n, text in enumerate(notes, TRIPS + 1)]
        return "\n".join(lines), labels

    def compared(self, field: str, base: int, more: int) -> str:
        driver, waybill, say = self.drivers[base], self.waybills[base], self.variant.say
        names = say(
            [f"{driver}那车", f"运单 {waybill} 那车"], [f"{driver}'s van", f"waybill {waybill}"]
        )
        text = say(*COMPARISONS[field]).split("|")[more < 0]
        return text.format(self.rng.choice(names), abs(more))

    def footnote(self) -> str:
        say = self.variant.say
        early, late = (
            say("，", ", ").join(
                say("{}是{}", "{} is {}").format(post, self.clerks[(n + turn) % 5])
                for n, post in enumerate(self.posts)
            )
            for turn in (0, 2)
        )
        shifts = say(
            f"午后轮岗：按我方记录，标准时间 13:00 及以后到达的车，签收时{late}。",
            f" Posts rotate: for vans that by our account arrived at or after 13:00 true time, "
            f"{late}.",
        )
        clock = say(
            "另，本说明（含更正）的时刻都抄自月台挂钟，事后查明它比标准时间快 20 分钟，应予扣除。",
            " All our times, corrections too, are from the dock clock, which ran 20 minutes fast.",
        )
        staff = say(f"岗位说明：{early}。", f"On our staff, {early}.")
        return staff + shifts * ("shifts" in self.variant) + clock * ("clock" in self.variant)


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
    first, carrier_ids = writer.account(carrier, 0)
    second, warehouse_ids = writer.account(warehouse, 1)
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
