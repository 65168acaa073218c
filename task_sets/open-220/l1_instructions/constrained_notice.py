"""Settle a power cut's day and room from a thread, then word it under interlocking constraints."""

import re
from collections import Counter
from datetime import date, timedelta
from typing import Any

from sqbench_pipeline.task_sets.authoring import Family, Fields, Rng, Variant, source_of

VARIANTS = (
    Variant("zh", "heads", "commas"),
    Variant("zh", "tails", "repeats", "postponed"),
    Variant("zh", "heads", "tails", "repeats"),
    Variant("en", "heads", "commas", "repeats", "postponed"),
)

# The constraints are measured on one notice drawn from these, so they can always be met together.
LINES_ZH = """\
各位同事注意，大楼定于{0}开展检修。|兹定于{0}，对全楼供电线路进行检修。|为保障安全，物业将在{0}安排检修。
当天{1}起各楼层暂停供电。|届时自{1}开始全楼断电。|所有办公区域从{1}起停止送电。
检修开始之前，务必保存文件并关闭电脑。|提前保存手头资料，以免检修造成损失。|离开工位前记得保存文档，配合检修。
急需办公者可前往{2}室。|临时工位统一设在{2}室。|如有紧急事务可移步{2}会议室处理。
施工期间电梯停运，上下楼改走步梯。|两部电梯同步停用，出入须走安全通道。|客货电梯均不开放，通行时留意脚下。
有关检修事宜可拨分机{3}咨询。|遇到问题可致电检修值班分机{3}。|其他疑问由检修小组通过分机{3}解答。"""
LINES_EN = """\
Colleagues, maintenance is planned for {0}.|On {0}, our building undergoes electrical maintenance.
Power goes off on every floor at {1}.|All offices lose power from {1} until work is complete.
Before maintenance starts, save your files.|Kindly save open documents, as maintenance cuts power.
Urgent work can move to room {2}.|Temporary desks are available in room {2} all day.
Both lifts will stop, so use stairs instead.|During this period, lifts remain out of service.
Questions about maintenance go to extension {3}.|Ring our maintenance team on {3} for help."""

BRIEF_ZH = """\
请为大堂电子屏写一则停电检修通知。今天是 {today}（星期一）。检修排在下周一起、各方都能接受的\
最早一个工作日（星期一至星期五，不考虑节假日）；只是表达偏好的不必照顾，改口的以后说的为准。\
临时工位设在当天有电、空闲且坐得下的房间里最小的一间。相关消息按先后如下：
{thread}

屏幕排版很死板，以下要求须同时满足。“字”只指汉字，数字、字母、标点都不算。只回复通知本身。
{rules}"""
BRIEF_EN = """\
Write a power-cut notice for the lobby screen. Today is Monday {today}. The maintenance takes the
earliest working day (Monday to Friday; no holidays), from next Monday on, that rules nobody out.
Mere preferences do not count, and a later word replaces an earlier one. Temporary desks go in the
smallest room that is powered, free and large enough that day. The messages, in order:
{thread}

The screen is rigid, so meet all of these at once. A word is an unbroken run of letters, in any
case; dates, times, numbers and room codes are not words. Reply with the notice alone.
{rules}"""
TEAMS = ("财务 客服 机房 人事 法务 销售 培训部", "Finance Support IT HR Legal Sales Training")
THREAD = {
    "needs": (
        "{0} 起连着 {1} 个工作日（含当天）我们离不开电。|"
        "从 {0} 当天算起的 {1} 个工作日有验收，不能停电。",
        "We cannot lose power for {1} working days, starting with {0}.",
    ),
    "follows": (
        "{0}不能停电的那几天最终过完后，紧接着的 {1} 个工作日轮到我们，也不能停。",
        "Whenever the days that {0} needs finally end, we need the next {1} working days.",
    ),
    "wish": (
        "最好别排在 {0}，真排上了我们也能克服。|{0} 我们有点忙，不过停电也不碍事。",
        "We would rather avoid {0}, but could manage.|{0} is busy for us, but a cut is bearable.",
    ),
    "slips": (
        "我们先前说的那段整体往后推 {0} 个工作日，天数不变。",
        "The stretch that we gave starts {0} working days later, and is just as long.",
    ),
    "freed": (
        "我们那件事改到别处办了，先前说的不用管。",
        "Ours has moved off site; ignore what we said.",
    ),
    "crew": (
        "每逢星期{0}我们排不出人。{1} 到场，到场 {2} 分钟后断电。值班分机 {3}。",
        "We have no crew on {0}s. We arrive at {1} and cut the power {2} minutes later. The duty "
        "extension is {3}.",
    ),
    "rooms": (
        "接了备用电源的房间只有这些（括号内为座位数）：{0}。目前有 {1} 人要临时工位。",
        "Only these rooms have backup power (seats in brackets): {0}. So far {1} need desks.",
    ),
    "unwired": ("{0} 的备用线路坏了，今年修不好。", "The backup line to {0} is dead for the year."),
    "booked": ("{0} 每逢星期{1}我们全天占用。", "We have {0} all day every {1}."),
    "extra": (
        "我们另有 {0} 人也要临时工位，之前没报。",
        "Another {0} of ours, not yet counted, need desks.",
    ),
    "postponed": (
        "配件最早 {0} 下班后才到，到了才能动工。",
        "The parts come after hours on {0}, and we cannot start without them.",
    ),
}
RULES = {
    "lines": (
        "恰好六行，不加标题、序号或 Markdown；每行以“。”结尾，行内不再有句号、问号、叹号。",
        "Exactly six lines, with no title, numbering or Markdown. Each ends in a full stop and "
        "holds no other full stop, question mark or exclamation mark.",
    ),
    "lengths": (
        "各行字数依次恰为 {lengths}。",
        "The lines have exactly {lengths} words, in order.",
    ),
    "facts": (
        "第 1 行写检修日期（YYYY-MM-DD），第 2 行写断电时刻（HH:MM），第 4 行写临时工位房间号，"
        "第 6 行写分机号；各写一次，此外不得出现阿拉伯数字。",
        "Line 1 gives the date (YYYY-MM-DD), line 2 the time of the cut (HH:MM), line 4 the room "
        "code and line 6 the extension, once each. There are no other digits.",
    ),
    "topics": (
        "第 3 行提醒保存文件，须含“保存”；第 5 行说明电梯停用，须含“电梯”。",
        'Line 3 tells people to save their work and holds the word "save". Line 5 says that the '
        'lifts stop and holds the word "lifts".',
    ),
    "keyword": (
        "“检修”全文恰好出现三次，分在三行，且这三行互不相邻。",
        '"Maintenance", in any case, occurs exactly three times, on three lines of which no '
        "two are adjacent.",
    ),
    "banned": ("不得出现这些字：{banned}。", "Never use these words: {banned}."),
    "heads": (
        "各行第一个字依次为：{heads}。",
        "The lines' first words start with {heads}, in order.",
    ),
    "tails": ("各行最后一个字依次为：{tails}。", "The lines' last words end in {tails}, in order."),
    "pins": (
        "屏幕上有几处固定的字：{pins}。",
        "Some cells of the screen are stuck: {pins}.",
    ),
    "distinct": (
        "全文恰好用到 {distinct} 个不同的字。",
        "The notice uses exactly {distinct} different words.",
    ),
    "commas": (
        "奇数行各有且只有一个逗号，偶数行没有逗号。",
        "Odd lines have exactly one comma each, and even lines have none.",
    ),
    "repeats": (
        "任何一个字在全文中至多出现 {repeats} 次。",
        "No word occurs more than {repeats} times in the notice.",
    ),
}


def measured(lines: list[str], lang: str) -> dict[str, Any]:
    unit = r"[一-鿿]" if lang == "zh" else r"(?<![a-z\d])[a-z]+(?![a-z\d])"
    units = [re.findall(unit, line.lower()) or [" "] for line in lines]
    counts = Counter(item for row in units for item in row)
    return {
        "lengths": [len(row) for row in units],
        "heads": [row[0][0] for row in units],
        "tails": [row[-1][-1] for row in units],
        "commas": [len(re.findall("[,，]", line)) for line in lines],
        "facts": [re.findall(r"[A-Z]?\d+(?:[-:]\d+)*", x.replace("：", ":")) for x in lines],
        "repeats": max(counts.values()),
        "distinct": len(counts),
        "units": units,
    }


def check(delivery: Any, lang: str, wanted: dict[str, Any]) -> tuple[float, str]:
    lines = [x.strip() for x in delivery.answer.lstrip("\ufeff").splitlines() if x.strip()]
    if len(lines) != 6:
        return 0, f"has {len(lines)} lines, not 6"
    got, zh = measured(lines, lang), lang == "zh"
    words = lines if zh else got["units"]
    key, save, lift = ("检修", "保存", "电梯") if zh else ("maintenance", "save", "lifts")
    at = [n for n, row in enumerate(words) for _ in range(row.count(key))]
    met = {name: got.get(name) == value for name, value in wanted.items()} | {
        "lines": all(re.fullmatch(r"[^。.!?！？*#`]+" + ("。" if zh else r"\."), x) for x in lines),
        "topics": save in words[2] and lift in words[4],
        "keyword": len(at) == 3 and at[1] - at[0] > 1 and at[2] - at[1] > 1,
        "banned": not any(word in row for row in words for word in wanted["banned"]),
    }
    met["pins"] = all(
        row[place - 1 : place] and row[place - 1][0] == letter
        for row, (place, letter) in zip(got["units"], wanted["pins"], strict=True)
    )
    if "repeats" in wanted:
        met["repeats"] = got["repeats"] <= wanted["repeats"]
    broken = [name for name, held in met.items() if not held]
    return 1 - len(broken) / len(met), f"broken constraints: {', '.join(broken) or 'none'}"


def _thread(
    rng: Rng, variant: Variant, today: date, phone: str
) -> tuple[str, date, str, list[str]]:
    """The messages, the day and time that they leave, and the dead room and the right one."""
    say, teams = variant.say, rng.shuffled(variant.say(*TEAMS).split())
    weekdays = say("一 二 三 四 五", "Monday Tuesday Wednesday Thursday Friday").split()
    crew, office = say("电工班", "Electricians"), say("物业", "Facilities")

    def day(n: int) -> date:
        return today + timedelta(7 + n // 5 * 7 + n % 5)

    def post(team: str, kind: str, *values: object) -> str:
        return f"{team}: " + rng.choice(say(*THREAD[kind]).split("|")).format(*values)

    # The stretches lie end to end once the first has slipped, so that each hides the next.
    slip, first, second, third = (rng.integer(2, 4) for _ in range(4))
    free = slip + first + second + third
    off = rng.choice([free % 5, (free + 2) % 5])
    chosen = free + (off == free % 5)
    arrival, lead = rng.integer(490, 590, 5), rng.integer(35, 85, 10)
    rooms = [f"B{n}" for n in rng.sample(range(201, 620), 6)]
    seats = sorted(rng.sample(range(12, 60, 3), 6))
    listed = [f"{room} ({n})" for room, n in zip(rooms, seats, strict=True)]
    booked = rng.chance(0.6)
    early = [
        post(teams[0], "needs", day(0), first),
        post(teams[2], "needs", day(slip + first + second), third),
        post(teams[3], "needs", day(chosen - 1), 3),
        post(teams[4], "wish", day(chosen + rng.choice([-2, 0, 0, 1]))),
        post(teams[5], "needs", day(chosen + rng.integer(1, 2)), 2),
        post(crew, "crew", weekdays[off], _clock(arrival), lead, phone),
        post(office, "rooms", say("、", ", ").join(rng.shuffled(listed)), seats[0] - 1),
    ]
    middle = [
        post(teams[1], "follows", teams[0], second),
        post(teams[6], "booked", rooms[2], weekdays[(chosen + (not booked)) % 5]),
        post(teams[4], "booked", rooms[3], weekdays[(chosen + rng.integer(1, 4)) % 5]),
        post(crew, "postponed", day(slip - 1))
        if "postponed" in variant
        else post(teams[6], "needs", day(0), slip),
    ]
    late = [
        post(teams[0], "slips", slip),
        post(teams[3], "freed"),
        post(office, "unwired", rooms[1]),
        post(teams[2], "extra", rng.integer(2, 4)),
    ]
    thread = "\n".join(line for part in (early, middle, late) for line in rng.shuffled(part))
    return thread, day(chosen), _clock(arrival + lead), [rooms[1], rooms[2 + booked]]


def make(rng: Rng, variant: Variant) -> Fields:
    today = rng.date("2026-01-05", "2027-09-30")
    today -= timedelta(today.weekday())
    phone = str(rng.integer(6100, 8999))
    thread, day, cut, (old, room) = _thread(rng, variant, today, phone)
    lines = [
        rng.choice(options.split("|")).format(day, cut, room, phone)
        for options in variant.say(LINES_ZH, LINES_EN).splitlines()
    ]
    witness = measured(lines, variant.lang)
    names = [name for name in ("lengths", "facts", "distinct", *variant.traits) if name in witness]
    wanted = {name: witness[name] for name in names}
    usual = variant.say(list("的了请是将在于"), ["the", "please", "and", "a", "will", "be", "to"])
    wanted["banned"] = [w for w in usual if not any(w in row for row in witness["units"])]
    shown = {
        name: variant.say("、", ", ").join(map(str, value)) if isinstance(value, list) else value
        for name, value in wanted.items()
    }
    places = [rng.integer(3, len(row) - 1) for row in witness["units"]]
    wanted["pins"] = [[n, row[n - 1][0]] for n, row in zip(places, witness["units"], strict=True)]
    pin = variant.say("第 {} 行第 {} 个字是“{}”", "in line {}, word {} starts with {}")
    shown["pins"] = variant.say("；", "; ").join(
        pin.format(n, *cell) for n, cell in enumerate(wanted["pins"], 1)
    )
    asked = [name for name in RULES if name in wanted or name in ("lines", "topics", "keyword")]
    prompt = variant.say(BRIEF_ZH, BRIEF_EN).format(
        today=today,
        thread=thread,
        rules="\n".join(
            f"{n}. {variant.say(*RULES[name]).format(**shown)}" for n, name in enumerate(asked, 1)
        ),
    )
    args = {"lang": variant.lang, "wanted": wanted}
    banned = "|".join(wanted["banned"])
    return {
        "prompt": prompt,
        "criteria": [{"type": "python", "code": source_of(check, "grade"), "args": args}],
        "risks": {
            "replaced": {"old": old, "new": room},
            "constraints": {"never": variant.say(banned, rf"(?i)\b(?:{banned})\b")},
        },
        "reference": {"answer": "\n".join(lines)},
    }


def _clock(minutes: int) -> str:
    return f"{minutes // 60:02}:{minutes % 60:02}"


FAMILY = Family(layer="L1", category="instruction-following", variants=VARIANTS, make=make)
