"""Date and order events from shuffled recollections that place each one relative to another."""

from dataclasses import dataclass
from datetime import date, timedelta

from sqbench_pipeline.task_sets.authoring import Family, Fields, Rng, Variant, fiction, json_file

VARIANTS = (
    Variant("zh", "weekday", "corrected"),
    Variant("zh", "working", "planned"),
    Variant("zh", "weekday", "month_end", "planned", "corrected"),
    Variant("en", "working", "month_end", "corrected"),
)

PROMPT_ZH = """\
公司编写门店发展史，收集了下面这些回忆，顺序是乱的。每家店的每件事只发生过一次，各店办事的先后不尽相同。
“之后 N 天”是日期加 N，“之前”同理。一周从星期一开始。工作日指星期一至星期五，不考虑节假日，\
从次日数起（星期六之后的第 1 个工作日是星期一）。后来的更正优先；原定的日子不等于实际的日子。

{document}

请回答：
- dates：下列各事的实际日期（YYYY-MM-DD），以 q1 至 q5 为键；凭这些回忆推不出的填 null。
{questions}
- order：把下列各事从早到晚排列，写成字母的列表。
{listed}
- anchor：推算 q1 时，最终依据的那个写明日期的段落编号。
只回复一个含这三个键的 JSON 对象。"""
PROMPT_EN = """\
These recollections, in no order, were gathered for a history of our shops. Each event happened
once at each shop, and shops did things in different orders. "N days after" adds N to the date.
Weeks start on Monday. Working days are Monday to Friday, with no holidays, counted from the next
day, so the first after a Saturday is Monday. A correction overrides what it corrects, and a
planned day is not the actual one.

{document}

Give:
- dates: each event's actual date (YYYY-MM-DD) under the keys q1 to q5, or null if it cannot be
  derived.
{questions}
- order: the letters of these events as a list, earliest first.
{listed}
- anchor: the ID of the paragraph whose explicit date q1 finally rests on.
Reply with one JSON object alone, with these three keys."""
SHOPS = (
    "河西 东站 南湖 北苑 老街 滨江 西山 新港",
    "Quay Mill Park Abbey Bridge Heath Market Canal",
)
EVENTS = (
    """\
更换招牌|吊车来得比说好的早，整条街都出来看。|新灯箱亮起来，隔着路口都看得见。
消防演练|烟饼点得太多，邻居差点真报了警。|大家头一回摸灭火器，手忙脚乱。
冷柜到货|门框窄了两指，只好把门先卸下来。|送货师傅叮嘱静置半天才能通电。
收银系统切换|老会员的积分是一条条对出来的。|怕出岔子，柜台下还备着手写单。
店长交接|钥匙有一大串，光认锁就花了半天。|前任留下一本记满熟客喜好的本子。
仓库大盘点|角落里翻出一箱早就报损的雨伞。|数到后半夜，账实总算对上了。
屋顶补漏|之前一下雨就得摆盆接水。|沥青味散了很久，顾客没少抱怨。
外卖上线|第一单是隔壁理发店点的。|打印机响个不停，谁都不敢走开。
社区义卖|孩子们画的帆布袋最先卖完。|桌子是从居委会借的，还回去时擦得锃亮。
电路改造|墙里的旧线一碰就掉皮。|停电那阵子，雪糕全寄放在别家。
会员答谢会|准备的凳子不够，不少人一直站着。|头奖让一位天天来买豆浆的大爷抽走了。
卫生抽检|检查的人连排水沟盖板都掀开看了。|那份报告后来一直贴在进门的地方。""",
    """\
sign change|The crane came early and the street turned out.|You could see it from the junction.
fire drill|A neighbour nearly rang the brigade.|None of us had held an extinguisher.
freezer delivery|The door had to come off its hinges.|It stood half a day before we plugged it in.
till upgrade|We checked loyalty points one by one.|Paper slips waited under the counter.
manager handover|Matching keys to locks took hours.|We inherited a notebook on the regulars.
stocktake|A box of written-off umbrellas turned up.|It balanced well after midnight.
roof repair|Until then rain meant buckets.|The smell of tar hung about for ages.
delivery launch|The barber next door ordered first.|The printer never stopped.
charity sale|The children's tote bags sold out first.|We borrowed every table in the street.
rewiring|The old cable crumbled at a touch.|Our ice cream lodged with a rival.
members' evening|We ran out of chairs.|Our oldest customer won the hamper.
hygiene check|They even lifted the drain covers.|The report hung by the door for years.""",
)
LEADS = (
    "{0}回忆：|据{0}说：|{0}翻着旧笔记讲道：|{0}在来信中写道：|电话里，{0}告诉我们：",
    "{0} recalls: |{0} writes: |From the diary of {0}: |{0} told us by phone: ",
)
RELATIONS = {
    "after": (
        "{a}是在{b}之后 {n} 天。|{b}过去 {n} 天，就到了{a}的日子。|{b}比{a}早 {n} 天。",
        "{a} came {n} days after {b}.|{b} was {n} days earlier than {a}.",
    ),
    "before": (
        "{a}是在{b}之前 {n} 天。|{a}过后 {n} 天，才轮到{b}。",
        "{a} was {n} days before {b}.|{b} followed {a} by {n} days.",
    ),
    "weekday": (
        "{a}在{b}那一周的下一周，星期{w}。",
        "{a} fell on {w} of the week after the week of {b}.",
    ),
    "working": ("{a}是{b}之后的第 {n} 个工作日。", "{a} was {n} working days after {b}."),
    "month_end": (
        "{a}比{b}当月的最后一天晚 {n} 天。",
        "{a} was {n} days after the last day of the month of {b}.",
    ),
    "planned": (
        "{a}原定在{b}之后 {m} 天，实际比原定又晚了 {k} 天。",
        "{a} was planned for {m} days after {b}, but slipped by {k} days.",
    ),
}
WEEKDAYS = ("一 二 三 四 五 六 日", "Monday Tuesday Wednesday Thursday Friday Saturday Sunday")
ANCHORS, ADRIFT = 3, 12


@dataclass(frozen=True)
class Event:
    name: str
    day: date
    root: int
    depth: int


def _shifted(day: date, kind: str, n: int) -> date:
    if kind == "weekday":
        return day + timedelta(7 - day.weekday() + n % 7)
    if kind == "month_end":
        return (day.replace(day=28) + timedelta(4)).replace(day=1) + timedelta(n - 1)
    if kind == "working":
        following = (day + timedelta(k) for k in range(1, 2 * n + 4))
        return [later for later in following if later.weekday() < 5][n - 1]
    return day + timedelta(-n if kind == "before" else n)


def _relation(rng: Rng, variant: Variant, kind: str, names: tuple[str, str], n: int) -> str:
    text = rng.choice(variant.say(*RELATIONS[kind]).split("|"))
    weekday = variant.say(*WEEKDAYS).split()[n % 7]
    text = text.format(a=names[0], b=names[1], n=n, w=weekday, m=n - n // 2, k=n // 2)
    return text[0].upper() + text[1:]


def _history(rng: Rng, variant: Variant, ids: list[str]) -> tuple[list[Event], list[str]]:
    say, start = variant.say, rng.date("2021-03-01", "2024-09-30")
    kinds = ["after", "before", *(trait for trait in variant.traits if trait in RELATIONS)]
    rows = [row.split("|") for row in say(*EVENTS).split("\n")]
    happenings = rng.shuffled([(shop, row) for shop in say(*SHOPS).split() for row in rows])
    people = fiction.people(rng, variant.lang, 14)
    events: list[Event] = []
    paragraphs, corrections = [], []
    for index, (shop, (what, *colour)) in enumerate(happenings):
        name = say(f"{shop}店{what}", f"the {shop} shop's {what}")
        if index <= ANCHORS:
            event = Event(name, start + timedelta(rng.integer(0, 40)), index, 0)
            weekday = say(*WEEKDAYS).split()[event.day.weekday()]
            text = say(
                f"{name}有单据可查，是 {event.day}，星期{weekday}。",
                f"A receipt dates {name} to {weekday} {event.day}.",
            )
            if index == ANCHORS:
                text = say(f"{name}是哪天，我实在想不起来。", f"I cannot recall the day of {name}.")
        else:
            root = ANCHORS if index <= ANCHORS + ADRIFT else index % ANCHORS
            base = rng.choice([e for e in events if e.root == root and e.depth < 9][-4:])
            kind, n = rng.choice(kinds), rng.integer(4, 19)
            event = Event(name, _shifted(base.day, kind, n), root, base.depth + 1)
            text = _relation(rng, variant, kind, (name, base.name), n)
            if "corrected" in variant and kind in ("after", "before") and rng.chance(0.35):
                text = _relation(rng, variant, kind, (name, base.name), n + rng.integer(2, 6))
                fix = say(
                    "更正：{} 里的天数记错了，应为 {} 天。",
                    "Correction: the days in {} should be {}.",
                )
                corrections.append(fix.format(ids[index], n))
        events.append(event)
        aside = say(f"说起那次{what}，", f" I remember that {what} well. ") + say("", " ").join(
            rng.sample(colour, say(2, 1))
        )
        lead = rng.choice(say(*LEADS).split("|")).format(rng.choice(people))
        paragraphs.append(f"[{ids[index]}] {lead}{text}{aside}")
    late = [f"[{ids[-n]}] {text}" for n, text in enumerate(corrections, 1)]
    return events, [*rng.shuffled(paragraphs), *late]


def make(rng: Rng, variant: Variant) -> Fields:
    ids = [f"P{n}" for n in rng.sample(range(100, 900), 200)]
    events, paragraphs = _history(rng, variant, ids)
    deep = rng.shuffled([event for event in events if event.root < ANCHORS and event.depth >= 5])
    adrift = max((e for e in events if e.root == ANCHORS), key=lambda event: event.depth)
    asked = [deep[0], *rng.shuffled([*deep[1:4], adrift])]
    on_distinct_days = list({event.day: event for event in deep[4:]}.values())
    listed = dict(zip("ABCDEF", on_distinct_days, strict=False))
    dates = {f"q{n}": None if e is adrift else str(e.day) for n, e in enumerate(asked, 1)}
    answer = {
        "dates": dates,
        "order": sorted(listed, key=lambda letter: listed[letter].day),
        "anchor": ids[asked[0].root],
    }
    return {
        "prompt": variant.say(PROMPT_ZH, PROMPT_EN).format(
            document="\n".join(paragraphs),
            questions="\n".join(f"  q{n}: {event.name}" for n, event in enumerate(asked, 1)),
            listed="\n".join(f"  {letter}: {event.name}" for letter, event in listed.items()),
        ),
        "criteria": [
            *({"type": "json", "path": f"dates.{q}", "expected": day} for q, day in dates.items()),
            {"type": "json", "path": "order", "expected": answer["order"], "weight": 3},
            {"type": "json", "path": "anchor", "expected": answer["anchor"]},
        ],
        "risks": {
            "formats": "json",
            "citations": {"at": "answer#anchor", "pattern": r"P\d{3}"},
            "unknown": [f"answer#dates.{q}" for q, day in dates.items() if day is None],
        },
        "reference": {"answer": json_file(answer)},
    }


FAMILY = Family(layer="L1", category="long-context-reasoning", variants=VARIANTS, make=make)
