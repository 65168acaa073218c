"""Draw up the action register from a meeting's transcript and the emails that came after it."""

import csv
import json
import re
from datetime import date, timedelta
from pathlib import Path

from sqbench_pipeline.task_sets.authoring import (
    WORKSPACE_TOOLS,
    Family,
    Fields,
    Rng,
    Variant,
    csv_file,
    fiction,
    jsonl_file,
    solved_by,
)

VARIANTS = (
    Variant("zh", "deputy", "recalled"),
    Variant("zh", "handover", "recalled", "memo"),
    Variant("en", "deputy", "handover"),
)
TOPICS = {
    "zh": """供应商比价,仓库盘点,仓库改造方案,客户回访,客户分级,官网改版,合同模板,报销指引,\
消防演练,新人培训,培训预算,数据备份,机房巡检,展会物料,渠道返利方案,年度审计对接,售后话术,\
产品手册,门禁升级,包装打样,运费测算,专利申报""",
    "en": """supplier quotes,stock count,warehouse refit,customer calls,customer tiers,site \
redesign,contract template,expenses guide,fire drill,induction course,training budget,data \
backup,server inspection,trade fair kit,rebate scheme,audit liaison,support script,product \
manual,door access,packaging samples,freight model,patent filing""",
}
TEAMS = {
    "zh": ["总经办", "运营部", "财务部", "法务部", "市场部", "采购部"],
    "en": ["Management", "Operations", "Finance", "Legal", "Marketing", "Purchasing"],
}
WEEKDAYS = {
    "zh": list("一二三四五"),
    "en": ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday"],
}
SAYINGS = {
    "assign": (
        "{topic}这件事，{who}牵个头，{when}交。",
        "{who} will lead the {topic}, due {when}.",
    ),
    "undated": ("{topic}归{who}，时间回头再定。", "The {topic} goes to {who}; date to follow."),
    "idea": (
        "要不{topic}让{who}试试？{when}应该来得及。",
        "Might {who} try the {topic}, say {when}?",
    ),
    "move": ("情况有变，{topic}改到{when}。", "Change of plan: the {topic} is now due {when}."),
    "ask": (
        "人手实在紧，{topic}能否改到{when}？",
        "We are stretched. Could the {topic} move to {when}?",
    ),
    "approve": ("{ref} 里提的事，就这么办。", "On {ref}: agreed, go ahead."),
    "refuse": ("{ref} 里提的事，恐怕不行。", "On {ref}: I am afraid not."),
    "offer": ("{topic}我想转给{who}，请回个话。", "I would like to hand the {topic} to {who}."),
    "accept": ("看到 {ref} 了，我来接手。", "Seen {ref}. I will take it on."),
    "cancel": ("{topic}不用做了。", "We are dropping the {topic}."),
    "recall": (
        "抱歉，{ref} 发错了，请当我没发。",
        "Sorry, {ref} went out in error. Please disregard it.",
    ),
}
DEADLINES = {
    "week": ("下周{weekday}", "on {weekday} of next week"),
    "days": ("{count}个工作日后", "{count} working days from today"),
    "follows": ("{other}到期后第{count}个工作日", "{count} working days after the {other} is due"),
}
RULES_ZH = """\
# 待办台账规则
- 只有主持人{0}布置的事项才入账。改期、取消和批准他人的改期申请，也只有主持人说了算。\
按时间先后处理，后说的为准。
- 事项交给某部门的，责任人是该部门负责人。转交须由当时的责任人提出，\
并由接收人本人回复接手才生效，期限不变。
- 相对日期从说出该日期的那一天算起（申请获批的，从申请当天算起），当天不计。一周从周一开始。\
工作日为周一至周五，{1} 公司放假。“下周几”不因放假顺延。
- 以另一事项到期日为起点的期限，随那一事项的最终期限变动；那一事项取消或没有期限的，本事项期限未定。
- 发件人本人撤回的邮件视同从未发出；他人无权撤回。
"""
RULES_EN = """\
# Keeping the action register
- Only what the chair, {0}, assigns is an action. Only the chair moves a date, drops an action or \
approves a request for a new date. Work in time order: the later word stands.
- An action given to a department belongs to its head. A handover takes effect when the owner at \
the time offers it and the recipient in person accepts. The date stays.
- A relative date counts from the day it was said (for an approved request, the day of the \
request), that day excluded. Weeks start on Monday. Working days are Monday to Friday, but we \
are closed on {1}. A named weekday does not shift for the closure.
- A date that hangs on another action follows that action's final date. If that action is dropped \
or has no date, this one has no date.
- An email that its own sender withdraws was never sent. Nobody else can withdraw it.
"""
PROMPT_ZH = """\
请根据 records/ 中的会议转写、会后邮件和台账规则，整理最新的待办台账，不要改动原始记录。
交付 actions.csv：每个仍然有效的事项一行，列依次为 item,owner,due,source。item 用 agenda.csv \
的编号；owner 写姓名；due 为 YYYY-MM-DD，未定的留空；source 必填，\
写使现行期限安排生效的那一条发言或邮件的编号（申请获批的写批准邮件；\
随其他事项变动的写定下这一关系的那条；从未定过期限的写布置该事项的发言）。"""
PROMPT_EN = """\
Bring the action register up to date from the transcript, later emails and rules in records/, and \
leave those unchanged. Deliver actions.csv: a row per live action, with the columns \
item,owner,due,source in order. item is its code in agenda.csv, owner a person's name, and due \
YYYY-MM-DD or blank if there is no date. source is never blank: it is the ID of the one remark or \
email that put the present deadline in force (for a request, the approval; for a date that \
hangs on another action, the one that tied them; if no deadline was ever given, the assignment)."""
MEMO = "\n另写 reminder.md，提醒主持人哪些事项还需要他拍板。"
RUBRIC = [
    "提醒列出了 actions.csv 中所有期限留空的事项，并请主持人确定期限。",
    "提醒没有替这些事项编造期限，也没有把未获批准的改期说成已生效。",
]
MEETING = date(2026, 6, 3)


def working_days_after(day: date, count: int, closed: str) -> date:
    while count:
        day += timedelta(1)
        count -= day.weekday() < 5 and str(day) != closed
    return day


def due_of(item: Fields | None, items: dict[str, Fields], closed: str) -> date | None:
    if not item or "form" not in (said := item["said"]):
        return None
    day: date | None = date.fromisoformat(said["day"])
    if day and said["form"] == "week":
        return day + timedelta(7 - day.weekday() + said["weekday"])
    if said["form"] == "follows":
        day = due_of(items.get(said["other"]), items, closed)
    return working_days_after(day, int(said["count"]), closed) if day else None


def register(events: list[Fields], chair: str, acting: list[str], closed: str) -> list[Fields]:
    """`acting` is the deputy with the first and last day of their authority, or empty."""
    by_id = {event["id"]: event for event in events}
    gone = {e["ref"] for e in events if e["kind"] == "recall" and by_id[e["ref"]]["by"] == e["by"]}
    items: dict[str, Fields] = {}
    for event in events:
        kind, said = event["kind"], by_id[event.get("ref", event["id"])]
        if event["id"] in gone or said["id"] in gone:
            continue
        topic, by = said["topic"], event["by"]
        decides = by == chair or (acting[:1] == [by] and acting[1] <= event["day"] <= acting[2])
        if decides and kind in ("assign", "undated"):
            items[topic] = {"owner": said["who"], "said": said, "source": event["id"]}
        elif decides and kind in ("move", "approve") and topic in items:
            items[topic] |= {"said": said, "source": event["id"]}
        elif decides and kind == "cancel":
            items.pop(topic, None)
        elif kind == "accept" and (said["who"], said["by"]) == (by, items[topic]["owner"]):
            items[topic]["owner"] = by
    return [
        {
            "item": topic,
            "owner": item["owner"],
            "due": due_of(item, items, closed),
            "source": item["source"],
        }
        for topic, item in items.items()
    ]


def threads(variant: Variant) -> list[str]:
    """Each is one action's emails. c is the chair, d the deputy, o the owner, x and y others."""
    told = ["c:move", "c:cancel", "o:move", "o:ask c:approve", "o:ask x:approve", "o:ask c:refuse"]
    told += ["o:ask c:move c:approve", "x:cancel"]
    if "deputy" in variant:
        told += ["d:move", "o:ask d:approve", "late:move", "o:ask late:approve"]
    if "recalled" in variant:
        told += ["c:move c:move c:recall", "c:cancel c:recall"]
        told += ["c:move o:recall", "o:ask c:approve c:recall"]
    if "handover" in variant:
        told += ["o:offer x:accept", "o:offer y:accept", "y:offer x:accept", "o:offer x:refuse"]
    return told


def happenings(rng: Rng, variant: Variant, people: list[str]) -> list[Fields]:
    topics, told = rng.shuffled(TOPICS[variant.lang].split(",")), threads(variant)
    events: list[Fields] = []
    ids = fiction.ids(rng, "R", 100, 4)

    def add(kind: str, by: str, day: int, **slots: object) -> None:
        when = {
            "form": rng.choice(("week", "days")),
            "weekday": rng.integer(0, 4),
            "count": rng.integer(6, 15),
        }
        event = {"id": ids.pop(), "kind": kind, "by": by, "day": str(MEETING + timedelta(day))}
        events.append(event | (when if kind in ("assign", "idea", "move", "ask") else {}) | slots)

    for topic, thread in zip(topics, told, strict=False):
        owner, other, third = rng.sample(people[2:], 3)
        add("assign", people[0], 0, topic=topic, who=owner)
        cast = {"o": owner, "x": other, "y": third}
        cast |= {"c": people[0], "d": people[1], "late": people[1]}
        day, first = rng.integer(5, 6), len(events)
        for role, kind in (part.split(":") for part in thread.split()):
            if kind in ("approve", "refuse", "accept", "recall"):
                slots = {"ref": events[-1 if kind == "recall" else first]["id"]}
            else:
                slots = {"topic": topic, "who": other}
            add(kind, cast[role], 13 if role == "late" else day, **slots)
            day += 1
    add("undated", people[0], 0, topic=topics[-1], who=people[3])
    add("idea", people[4], 0, topic=topics[-2], who=people[2])
    for topic, index in zip(topics[-6:-2], (0, 1, -6, 3), strict=True):
        tie = {"form": "follows", "other": topics[index], "count": rng.integer(2, 7)}
        add("assign", people[0], 0, topic=topic, who=rng.choice(people[1:]), **tie)
    spoken = rng.shuffled([e for e in events if e["day"] == str(MEETING)])
    return spoken + sorted((e for e in events if e not in spoken), key=lambda e: e["day"])


def make(rng: Rng, variant: Variant) -> Fields:
    lang, side, memo = variant.lang, variant.say(0, 1), "memo" in variant
    people, closed = fiction.people(rng, lang, 6), str(rng.date("2026-06-15", "2026-06-19"))
    topics = TOPICS[lang].split(",")
    codes = dict(zip(topics, fiction.ids(rng, "A", len(topics), 3), strict=True))
    acting = [people[1], "2026-06-08", "2026-06-12"] * ("deputy" in variant)
    events, teams = happenings(rng, variant, people), dict(zip(people, TEAMS[lang], strict=True))
    rows = [
        row | {"item": codes[row["item"]]} for row in register(events, people[0], acting, closed)
    ]
    transcript, mails = [f"{MEETING}"], []
    for event in events:
        slots = event | {"weekday": WEEKDAYS[lang][event.get("weekday", 0)]}
        slots["when"] = DEADLINES[event["form"]][side].format(**slots) if "form" in event else ""
        slots["who"] = (
            teams[event["who"]] if "who" in event and rng.chance(0.5) else event.get("who")
        )
        text = SAYINGS[event["kind"]][side].format(**slots)
        if event["day"] == str(MEETING):
            transcript.append(f"[{event['id']}] {event['by']}: {text}")
        else:
            mails.append(
                {"id": event["id"], "from": event["by"], "date": event["day"], "body": text}
            )
    note = variant.say(
        "{1} 至 {2} 代行主持人的全部职权，主持人本人的职权不受影响",
        "shares all the chair's powers from {1} to {2}",
    )
    staff = [
        (name, team, note.format(*acting) if [name] == acting[:1] else "")
        for name, team in teams.items()
    ]
    undated = next(row["item"] for row in rows if row["due"] is None)
    table = {"type": "table", "file": "actions.csv", "extra_columns": True}
    judged = ["reminder.md", "actions.csv", "records/agenda.csv"]
    return {
        "prompt": variant.say(PROMPT_ZH, PROMPT_EN) + MEMO * memo,
        "files": {
            "records/rules.md": variant.say(RULES_ZH, RULES_EN).format(people[0], closed),
            "records/heads.csv": csv_file([("head", "department", "note"), *staff]),
            "records/agenda.csv": csv_file([("topic", "item"), *codes.items()]),
            "records/transcript.txt": "\n".join(transcript),
            "records/emails.jsonl": jsonl_file(rng.shuffled(mails)),
        },
        "tools": WORKSPACE_TOOLS,
        "criteria": [
            *(
                table | {"name": key, "expected": [{"item": r["item"], key: r[key]} for r in rows]}
                for key in ("owner", "due", "source")
            ),
            *[{"type": "judge", "files": judged, "rubric": RUBRIC}] * memo,
        ],
        "risks": {
            "citations": {"at": "actions.csv#source", "pattern": r"R\d{4}"},
            "audit": {"at": "actions.csv", "fields": "source"},
            "unknown": f"actions.csv#[item={undated}].due",
            "protected": "records/",
            "formats": {"at": "actions.csv", "columns": list(rows[0])},
            "deliverables": ["actions.csv", *["reminder.md"] * memo],
        },
        "reference": solved_by(solve, lang=lang, memo=memo),
    }


def understood(text: str, wordings: dict[str, tuple[str, str]], lang: str, key: str) -> Fields:
    for name, wording in wordings.items():
        pattern = re.sub(r"\\{(\w+)\\}", r"(?P<\1>.+?)", re.escape(wording[lang == "en"]))
        if found := re.fullmatch(pattern, text):
            return {key: name, **found.groupdict()}
    return {}


def solve(lang: str, memo: bool) -> None:
    texts = {path.stem: path.read_text() for path in Path("records").iterdir()}
    staff = list(csv.reader(texts["heads"].splitlines()))[1:]
    heads = {team: name for name, team, _ in staff}
    codes = dict(line.split(",") for line in texts["agenda"].splitlines())
    said = [
        (i, by, texts["transcript"][:10], text)
        for i, by, text in re.findall(r"\[(\w+)\] (.+?): (.+)", texts["transcript"])
    ]
    said += sorted(
        (tuple(json.loads(x).values()) for x in texts["emails"].splitlines()), key=lambda x: x[2]
    )
    events: list[Fields] = []
    for name, by, day, text in said:
        event = {"id": name, "by": by, "day": day} | understood(text, SAYINGS, lang, "kind")
        event |= understood(event.get("when", ""), DEADLINES, lang, "form")
        event["weekday"] = WEEKDAYS[lang].index(event.get("weekday", WEEKDAYS[lang][0]))
        events.append(event | {"who": heads.get(event.get("who", ""), event.get("who"))})
    dates = re.compile(r"\d{4}-\d\d-\d\d")
    acting = [part for name, _, note in staff if note for part in (name, *dates.findall(note))]
    chair = next(name for name, *_ in staff if name in texts["rules"])
    rows = register(events, chair, acting, dates.findall(texts["rules"])[0])
    with Path("actions.csv").open("w", newline="") as file:
        csv.writer(file).writerows(
            [list(rows[0]), *((row | {"item": codes[row["item"]]}).values() for row in rows)]
        )
    if memo:
        waiting = "、".join(row["item"] for row in rows if not row["due"])
        Path("reminder.md").write_text(f"以下事项期限未定，请您拍板：{waiting}。")
    print("actions.csv")


FAMILY = Family(layer="L2", category="office-collaboration", variants=VARIANTS, make=make)
