"""Draw up the action register from a meeting's transcript and the emails that came after it."""

import csv
import json
import re
from collections import Counter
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
)
from sqbench_pipeline.task_sets.authoring.casenotes import heard, phrasebook, say, solved_reading

VARIANTS = (
    Variant("zh", "deputy", "recalled"),
    Variant("zh", "handover", "recalled", "memo"),
    Variant("en", "deputy", "handover"),
)
TEAMS = {
    "zh": ["总经办", "运营部", "财务部", "法务部", "市场部", "采购部"],
    "en": ["Management", "Operations", "Finance", "Legal", "Marketing", "Purchasing"],
}
WEEKDAYS = {
    "zh": list("一二三四五"),
    "en": ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday"],
}
DEADLINES = {
    "week": ("下周{weekday}", "{weekday} of next week"),
    "days": ("{count}个工作日后", "{count} working days from today"),
    "follows": ("{other}到期后第{count}个工作日", "{count} working days after the {other} is due"),
}
RULES_ZH = """\
# 待办台账规则
- 只有主持人{0}布置的事项才入账。改期、取消和批准他人的改期申请，也只有主持人说了算。\
按时间先后处理，后说的为准；\
获批的申请按批准的时间排先后。
- 事项交给某部门的，责任人是该部门负责人。转交须由当时的责任人提出，\
并由接收人本人回复接手才生效，期限不变。
- 相对日期从说出该日期的那一天算起（申请获批的，从申请当天算起），当天不计。一周从周一开始。\
工作日为周一至周五，{1} 公司放假。“下周几”不因放假顺延。
- 以另一事项到期日为起点的期限，随那一事项的最终期限变动；那一事项取消或没有期限的，本事项期限未定。
- 发件人本人撤回的邮件视同从未发出；他人无权撤回。大家说“第几封”时按发出时间数，撤回的也数在内。
"""
RULES_EN = """\
# Keeping the action register
- Only what the chair, {0}, assigns is an action. Only the chair moves a date, drops an action or \
approves a request for a new date. Work in time order: the later word stands, and a request \
ranks by the time of its approval.
- An action given to a department belongs to its head. A handover takes effect when the owner at \
the time offers it and the recipient in person accepts. The date stays.
- A relative date counts from the day it was said (for an approved request, the day of the \
request), that day excluded. Weeks start on Monday. Working days are Monday to Friday, but we \
are closed on {1}. A named weekday does not shift for the closure.
- A date that hangs on another action follows that action's final date. If that action is dropped \
or has no date, this one has no date.
- An email that its own sender withdraws was never sent. Nobody else can withdraw it. \
When people number a day's emails they go by time of sending, and count withdrawn ones too.
"""
PROMPT_ZH = """\
请根据 records/ 中的会议转写、会后邮件和台账规则，整理最新的待办台账，不要改动原始记录。
交付 actions.csv：每个仍然有效的事项一行，列依次为 item,owner,due,source。item 用 agenda.csv \
的编号；owner 写姓名；due 为 YYYY-MM-DD，未定的留空；source 必填，\
写使现行期限安排生效的那一条发言或邮件的编号（申请获批的写批准邮件；\
随其他事项变动的写定下这一关系的那条，\
即使那一事项已取消；从未定过期限的写布置该事项的发言）。"""
PROMPT_EN = """\
Bring the action register up to date from the transcript, later emails and rules in records/, and \
leave those unchanged. Deliver actions.csv: a row per live action, with the columns \
item,owner,due,source in order. item is its code in agenda.csv, owner a person's name, and due \
YYYY-MM-DD or blank if there is no date. source is never blank: it is the ID of the one remark or \
email that put the present deadline in force (for a request, the approval; for a date that \
hangs on another action, the one that tied them, even if the other was dropped; if no deadline \
was ever given, the assignment)."""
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
        if event["id"] in gone or said["id"] in gone or "~" in kind:
            continue
        topic, by = said.get("topic", ""), event["by"]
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
    told = ["c:move c:~move", "c:cancel", "o:move c:~cancel", "o:ask c:approve c:~recall"]
    told += ["o:ask x:approve c:~approve", "o:ask c:~approve c:refuse"]
    told += ["o:ask c:move c:approve", "x:cancel c:~move"]
    if "deputy" in variant:
        told += ["d:move", "o:ask d:approve", "late:move", "o:ask late:approve"]
    if "recalled" in variant:
        told += ["c:move c:move c:recall", "c:cancel c:recall"]
        told += ["c:move o:recall", "o:ask c:approve c:recall"]
    if "handover" in variant:
        told += ["o:offer x:accept", "o:offer y:accept", "y:offer x:accept", "o:offer x:~accept"]
    return told


def happenings(rng: Rng, variant: Variant, people: list[str], topics: list[str]) -> list[Fields]:
    topics, told = rng.shuffled(topics), threads(variant)
    events: list[Fields] = []
    ids = fiction.ids(rng, "R", 100, 4)

    def add(kind: str, by: str, day: int, **slots: object) -> None:
        when = {
            "form": rng.choice(("week", "days")),
            "weekday": rng.integer(0, 4),
            "count": rng.integer(6, 15),
        }
        event = {"id": ids.pop(), "kind": kind, "by": by, "day": str(MEETING + timedelta(day))}
        events.append(
            event | (when if kind in ("assign", "idea", "move", "~move", "ask") else {}) | slots
        )

    for topic, thread in zip(topics, told, strict=False):
        owner, other, third = rng.sample(people[2:], 3)
        add("assign", people[0], 0, topic=topic, who=owner)
        cast = {"o": owner, "x": other, "y": third}
        cast |= {"c": people[0], "d": people[1], "late": people[1]}
        day, first = rng.integer(5, 6), len(events)
        for role, kind in (part.split(":") for part in thread.split()):
            if kind.lstrip("~") in ("approve", "refuse", "accept", "recall"):
                slots = {"ref": events[-1 if "recall" in kind else first]["id"]}
            else:
                slots = {"topic": topic, "who": other}
            add(kind, cast[role], 13 if role == "late" else day, **slots)
            day += 1
    add("undated", people[0], 0, topic=topics[-1], who=people[3])
    add("idea", people[4], 0, topic=topics[-2], who=people[2])
    for topic, index in zip(topics[-6:-2], (0, 1, -6, 3), strict=True):
        tie = {"form": "follows", "other": topics[index], "count": rng.integer(2, 7)}
        add("assign", people[0], 0, topic=topic, who=rng.choice(people[1:]), **tie)
    for topic, index in zip(topics[-4:-2], (-6, 4), strict=True):
        tie = {"form": "follows", "other": topics[index], "count": rng.integer(2, 7)}
        add("move", people[0], rng.integer(5, 9), topic=topic, **tie)
    spoken = rng.shuffled([e for e in events if e["day"] == str(MEETING)])
    return spoken + sorted((e for e in events if e not in spoken), key=lambda e: e["day"])


def pointers_to(phrases: Fields, events: list[Fields], writer: str) -> dict[str, str]:
    """How a reply names each email: by its sender, its day and its place in the sender's day."""
    seen, names = Counter[tuple[str, str]](), {}
    for event in events:
        seen[event["by"], event["day"]] += 1
        nth = seen[event["by"], event["day"]]
        by = phrases["self"] if event["by"] == writer else event["by"]
        names[event["id"]] = phrases["pointer"].format(nth=nth, by=by, day=event["day"])
    return names


def make(rng: Rng, variant: Variant) -> Fields:
    lang, side, memo = variant.lang, variant.say(0, 1), "memo" in variant
    people, closed = fiction.people(rng, lang, 6), str(rng.date("2026-06-15", "2026-06-19"))
    phrases = phrasebook(__file__)[lang]
    topics = list(phrases["topics"])
    codes = dict(zip(topics, fiction.ids(rng, "A", len(topics), 3), strict=True))
    acting = [people[1], "2026-06-08", "2026-06-12"] * ("deputy" in variant)
    events, teams = (
        happenings(rng, variant, people, topics),
        dict(zip(people, TEAMS[lang], strict=True)),
    )
    rows = [
        row | {"item": codes[row["item"]]} for row in register(events, people[0], acting, closed)
    ]
    transcript, mails = [f"{MEETING}"], list[Fields]()
    pointers = {name: pointers_to(phrases, events, name) for name in people}
    for event in events:
        slots = event | {"weekday": WEEKDAYS[lang][event.get("weekday", 0)]}
        for key in ("topic", "other"):
            if key in event and (event["day"] != str(MEETING) or rng.chance(0.3)):
                slots[key] = phrases["topics"][event[key]]
        slots["ref"] = pointers[event["by"]].get(event.get("ref", ""))
        slots["when"] = DEADLINES[event["form"]][side].format(**slots) if "form" in event else ""
        slots["who"] = (
            teams[event["who"]] if "who" in event and rng.chance(0.5) else event.get("who")
        )
        text = say(rng, phrases, event["kind"], **slots)
        if event["day"] == str(MEETING):
            transcript.append(f"[{event['id']}] {event['by']}: {text}")
        else:
            sent = f"{event['day']} {8 + len(mails) // 6:02}:{len(mails) % 6}{rng.integer(0, 9)}"
            mails.append({"id": event["id"], "from": event["by"], "date": sent, "body": text})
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
        "reference": solved_reading(solve, phrases, lang=lang, memo=memo),
    }


def understood(text: str, wordings: dict[str, tuple[str, str]], lang: str, key: str) -> Fields:
    for name, wording in wordings.items():
        pattern = re.sub(r"\\{(\w+)\\}", r"(?P<\1>.+?)", re.escape(wording[lang == "en"]))
        if found := re.fullmatch(pattern, text):
            return {key: name, **found.groupdict()}
    return {}


def solve(phrases: Fields, lang: str, memo: bool) -> None:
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
        kind, slots = heard(phrases, text)
        event: Fields = {"id": name, "by": by, "day": day[:10], "kind": kind, **slots}
        event |= understood(event.get("when", ""), DEADLINES, lang, "form")
        event["weekday"] = WEEKDAYS[lang].index(event.get("weekday", WEEKDAYS[lang][0]))
        events.append(event | {"who": heads.get(event.get("who", ""), event.get("who"))})
    for event in events:
        names = phrases["topics"] | pointers_to(phrases, events, event["by"])
        meant = {wording: key for key, wording in names.items()}
        event |= {k: meant.get(event[k], event[k]) for k in ("topic", "other", "ref") if k in event}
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
