"""Write a lobby-screen notice under eight or nine interlocking constraints."""

import re
from collections import Counter
from datetime import timedelta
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
请为大堂电子屏写一则停电检修通知。今天是 {today}（星期一）。物业先后发来这些消息：
“检修定在下周{day}，{clock} 到场，到场 {lead} 分钟后断电。临时工位在 {old} 室，值班分机 {phone}。”
“{old} 室被占了，临时工位改到 {room} 室。”{later}

屏幕排版很死板，以下要求须同时满足。“字”只指汉字，数字、字母、标点都不算。只回复通知本身。
{rules}"""
BRIEF_EN = """\
Write a power-cut notice for the lobby screen. Today is Monday {today}. Facilities wrote, in order:
"Maintenance is on {day} of next week. We arrive at {clock} and cut the power {lead} minutes later.
Temporary desks are in room {old}; the duty extension is {phone}."
"Room {old} is taken, so the desks move to {room}." {later}

The screen is rigid, so meet all of these at once. A word is an unbroken run of letters, in any
case; dates, times, numbers and room codes are not words. Reply with the notice alone.
{rules}"""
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
        '"Maintenance" occurs exactly three times, on three lines of which no two are adjacent.',
    ),
    "banned": ("不得出现这些字：{banned}。", "Never use these words: {banned}."),
    "heads": (
        "各行第一个字依次为：{heads}。",
        "The lines' first words start with {heads}, in order.",
    ),
    "tails": ("各行最后一个字依次为：{tails}。", "The lines' last words end in {tails}, in order."),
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
    if "repeats" in wanted:
        met["repeats"] = got["repeats"] <= wanted["repeats"]
    broken = [name for name, held in met.items() if not held]
    return 1 - len(broken) / len(met), f"broken constraints: {', '.join(broken) or 'none'}"


def make(rng: Rng, variant: Variant) -> Fields:
    today = rng.date("2026-01-05", "2027-11-30")
    today -= timedelta(today.weekday())
    weekday, delay = rng.integer(0, 4), rng.integer(8, 13) * ("postponed" in variant)
    arrival, lead = rng.integer(490, 590, 5), rng.integer(35, 85, 10)
    old, room = (f"B{n}" for n in rng.sample(range(201, 620), 2))
    phone = str(rng.integer(6100, 8999))
    day, cut = today + timedelta(7 + weekday + delay), _clock(arrival + lead)
    lines = [
        rng.choice(options.split("|")).format(day, cut, room, phone)
        for options in variant.say(LINES_ZH, LINES_EN).splitlines()
    ]
    witness = measured(lines, variant.lang)
    names = [name for name in ("lengths", "facts", *variant.traits) if name in witness]
    wanted = {name: witness[name] for name in names}
    usual = variant.say(list("的了请是将在于"), ["the", "please", "and", "a", "will", "be", "to"])
    wanted["banned"] = [w for w in usual if not any(w in row for row in witness["units"])]
    shown = {
        name: variant.say("、", ", ").join(map(str, value)) if isinstance(value, list) else value
        for name, value in wanted.items()
    }
    asked = [name for name in RULES if name in wanted or name in ("lines", "topics", "keyword")]
    later = variant.say(
        f"\n“配件没到，日期比原定顺延 {delay} 个自然日，其余不变。”",
        f'\n"Parts are late: the date slips by {delay} calendar days. Nothing else changes."',
    )
    days = variant.say("一 二 三 四 五", "Monday Tuesday Wednesday Thursday Friday").split()
    prompt = variant.say(BRIEF_ZH, BRIEF_EN).format(
        today=today,
        day=days[weekday],
        clock=_clock(arrival),
        lead=lead,
        old=old,
        room=room,
        phone=phone,
        later=later if delay else "",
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
