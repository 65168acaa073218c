"""Work out SLA figures from ticket histories with business hours, paused clocks and reopenings."""

import csv
import json
import re
from datetime import datetime, timedelta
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
from sqbench_pipeline.task_sets.authoring.logs.reading import spoken
from sqbench_pipeline.task_sets.authoring.logs.writing import wording

VARIANTS = (
    Variant("zh", "reopen", "make_up", "memo"),
    Variant("zh", "regrade", "merged", "make_up", "revise"),
    Variant("en", "reopen", "regrade", "merged"),
)
RULES_ZH = """\
# 服务级别协议（节选）
1. 营业时间为 UTC+8 周一至周五 09:00–12:00、13:00–18:00，节假日及调休见 calendar.csv\
（closed 休息，open 上班）。P1 全天候计时，其他级别只计营业时间。
2. 解决时限：P1 {0} 分钟，P2 {1} 分钟，P3 {2} 分钟。用时超过时限即为违约。
3. 自 created 起计时，至 resolved 停止。wait_customer 暂停计时，至 resumed 恢复；\
wait_vendor 是我方供应商的问题，不暂停。
4. resolved 后 48 小时（自然时间，含）内 reopened 的，从重开时起接着累计；\
更晚重开的视为新问题，该次重开及其后的事件不计入本工单。
5. regraded 之后的时段按新级别的方式计时，此前用时保留；时限按最后的级别。
6. 被并入他单（merged）的工单不统计。缺少 created 事件的，用时与是否违约均无法确定。
7. 统计截至 2026-05-16 00:00（UTC+8），未解决的工单计至该时刻，其后的事件不计。

## 导出说明
时间带 Z 的为 UTC，其余为 UTC+8。同一 event_id 有多个版本时，以 rev 最大者为准；void \
表示该事件作废。
"""
RULES_EN = """\
# Service level agreement (extract)
1. Business hours are 09:00-12:00 and 13:00-18:00 UTC+8, Monday to Friday, but for the days in \
calendar.csv. P1 runs round the clock; other priorities run in business hours only.
2. Time to resolve: P1 {0} minutes, P2 {1} minutes, P3 {2} minutes. Using more is a breach.
3. The clock runs from created to resolved. wait_customer pauses it until resumed. wait_vendor \
concerns our own supplier and does not pause it.
4. If reopened within 48 elapsed hours of resolved (inclusive), the clock runs on from the \
reopening. A later reopening is a new matter: it and all that follows are left out of the ticket.
5. After regraded, time runs as for the new priority, and time used stands. The target is that of \
the last priority.
6. A merged ticket is left out. With no created event, time used and breach are both unknown.
7. The cut-off is 2026-05-16 00:00 UTC+8. Unresolved tickets run until then; later events are \
ignored.

## About the export
Times with Z are UTC, the others UTC+8. Of one event_id, the highest rev counts; void cancels it.
"""
PROMPT_ZH = """\
请依据 contract/ 的协议、复核留言和 events.csv 的工单流水核算 SLA，不要改动原始资料。交付：
1. sla.csv：每张纳入统计的工单一行，列依次为 ticket,minutes,breached。minutes 为计时分钟数，\
breached 填 yes 或 no，无法确定的两列都留空。
2. summary.json：{"breached": 违约单数, "unknown": 无法确定的单数, "median_minutes": \
用时已知工单的中位数（偶数个取中间两个的平均）}，均为数值。"""
PROMPT_EN = """\
Work out our SLA figures from events.csv under the agreement and review in contract/, leaving \
all of them unchanged. Deliver:
1. sla.csv: a row per ticket that counts, with the columns ticket,minutes,breached in order. \
minutes is the time on the clock and breached is yes or no. Leave both blank where unknown.
2. summary.json, all numbers: {"breached": how many, "unknown": how many, "median_minutes": the \
median of the known times (of an even count, the mean of the middle two)}."""
MEMO = "\n3. memo.md：给服务总监的简短说明，讲清违约情况、数据缺口和改进建议。"
RUBRIC = [
    "说明给出了违约单数，且与 summary.json 一致。",
    "说明点名了缺少创建事件的工单，指出其无法判定，没有把它们算作达标。",
    "说明提出了至少一条针对违约工单或数据缺口的具体改进措施。",
]
STANDING = "\n后续如有修订，也请每次在回复里写明“未经客户确认”。"
REVISION = (
    "客户刚签了补充协议并追溯适用：等待供应商期间也暂停计时，到 resumed 恢复。请更新两份文件。"
)
ORIGIN = datetime.fromisoformat("2026-04-27")
CUT_OFF = 19 * 1440
PAUSE = ["wait_customer", "resumed"]
Event = tuple[int, str, str]


def running(first: int, last: int, priority: str, days: dict[str, str]) -> int:
    if priority == "P1":
        return last - first
    total = 0
    for day in range(first // 1440, last // 1440 + 1):
        date = (ORIGIN + timedelta(day)).date()
        if days.get(str(date), "open" if date.weekday() < 5 else "closed") == "open":
            for opens, closes in ((540, 720), (780, 1080)):
                total += max(0, min(last, day * 1440 + closes) - max(first, day * 1440 + opens))
    return total


def clock(events: list[Event], days: dict[str, str], vendor_pauses: bool) -> tuple[int, str]:
    used, (since, _, priority), on = 0, events[0], True
    for at, kind, value in [*(e for e in events[1:] if e[0] < CUT_OFF), (CUT_OFF, "resolved", "")]:
        if kind == "reopened" and at - since > 2880:
            break
        used += running(since, at, priority, days) if on else 0
        since, priority = at, value or priority
        stops = kind in ("wait_customer", "resolved") or (vendor_pauses and kind == "wait_vendor")
        on = on if kind == "regraded" else not stops
    return used, priority


def report(
    tickets: dict[str, list[Event]], days: dict[str, str], limits: list[int], revised: bool
) -> tuple[list[Fields], Fields]:
    rows: list[Fields] = []
    for ticket, events in tickets.items():
        if events[0][1] != "created":
            rows.append({"ticket": ticket, "minutes": None, "breached": None})
        elif events[-1][1] != "merged":
            used, priority = clock(events, days, revised)
            late = used > limits[int(priority[1]) - 1]
            rows.append({"ticket": ticket, "minutes": used, "breached": "yes" if late else "no"})
    known = sorted(row["minutes"] for row in rows if row["breached"])
    return rows, {
        "breached": sum(row["breached"] == "yes" for row in rows),
        "unknown": len(rows) - len(known),
        "median_minutes": (known[len(known) // 2] + known[(len(known) - 1) // 2]) / 2,
    }


def history(rng: Rng, case: str) -> list[Event]:
    at = rng.choice((0, 1, 2, 3, 9, 10, 11)) * 1440 + rng.integer(480, 1050)
    at = CUT_OFF - rng.integer(900, 1500) if case == "cut" else at
    priority = rng.choice(("P2", "P3") if case == "regrade" else ("P1", "P2", "P2", "P3", "P3"))
    kinds = {
        "customer": ["wait_customer", "resumed", "wait_vendor", "resumed", "resolved"],
        "vendor": ["wait_vendor", "resumed", "resolved"],
        "reopen": ["resolved", "reopened", "wait_customer", "resumed", "resolved"],
        "regrade": [*rng.shuffled(["wait_customer", "regraded"]), "resumed", "resolved"],
        "merged": ["wait_customer", "merged"],
        "open": ["wait_vendor"],
    }.get(case, ["resolved"])
    events = [(at, "created", "P1" if case == "vendor" else priority)]
    for kind in kinds:
        at += (
            1600 if case == "cut" else rng.integer(*(70, 260) if priority == "P1" else (300, 2000))
        )
        at += rng.choice((600, 3000)) if kind == "reopened" else 0
        events.append((at, kind, "P1" if kind == "regraded" else ""))
    return events[1:] if case == "headless" else events


def exported(rng: Rng, tickets: dict[str, list[Event]]) -> list[Fields]:
    lines: list[Fields] = []
    ids = fiction.ids(rng, "EV", 8 * len(tickets))
    for ticket, events in tickets.items():
        versions = [[event] for event in events]
        at, kind, value = events[-1]
        if rng.chance(0.25):
            versions[-1].insert(0, (at + rng.integer(300, 900), kind, value))
        if rng.chance(0.25):
            versions.append([(events[0][0] + 20, "resolved", ""), (events[0][0] + 20, "void", "")])
        for revisions in versions:
            name = ids.pop()
            for rev, (at, kind, value) in enumerate(revisions, 1):
                moment = ORIGIN + timedelta(minutes=at)
                utc = f"{moment - timedelta(hours=8):%Y-%m-%dT%H:%M}Z"
                time = utc if rng.chance(0.2) else f"{moment:%Y-%m-%d %H:%M}"
                lines.append(
                    {
                        "event_id": name,
                        "rev": rev,
                        "ticket": ticket,
                        "time": time,
                        "event": kind,
                        "priority": value,
                    }
                )
    return rng.shuffled(lines + rng.sample(lines, 8))


def disputes(rng: Rng, tickets: dict[str, list[Event]], lang: str) -> list[Fact]:
    """No ticket is disputed twice, so corrections never compete."""
    kinds = {name: [kind for _, kind, _ in events] for name, events in tickets.items()}
    pauses = {
        name: running(events[1][0], events[2][0], events[0][2], {})
        for name, events in tickets.items()
        if kinds[name][1:3] == PAUSE
    }
    # The longest, since nobody disputes a pause that cost no time on the clock.
    waited = rng.shuffled(sorted(pauses, key=lambda name: pauses[name])[-8:])
    plain = rng.sample([name for name in list(kinds)[8:] if len(kinds[name]) == 2][:12], 6)
    claims: list[Fact] = [("ours", {"ticket": name}) for name in waited]
    for name in plain:
        other = rng.choice([p for p in ("P1", "P2", "P3") if p != tickets[name][0][2]])
        claims.append(("graded", {"ticket": name, "priority": other}))
    days = rng.sample(("04-28", "04-29", "04-30", "05-06", "05-07", "05-08"), 4)
    return claims + [("shut", {"day": spoken(lang, f"2026-{day}")}) for day in days]


def correct(tickets: dict[str, list[Event]], days: dict[str, str], facts: list[Fact]) -> None:
    for topic, said in facts:
        if topic == "shut":
            number = int(re.findall(r"\d+", said["day"])[-1])
            days[f"2026-{4 if number > 20 else 5:02}-{number:02}"] = "closed"
        elif topic == "graded":
            events = tickets[said["ticket"]]
            events[0] = (events[0][0], "created", said["priority"])
        else:
            events = tickets[said["ticket"]]
            events[1] = (events[1][0], "wait_vendor", "")


def make(rng: Rng, variant: Variant) -> Fields:
    cases = ["headless", "cut", "open", "vendor"] * 2 + ["customer", "plain"] * 12
    for case in ("reopen", "regrade", "merged"):
        cases += [case] * (8 if case in variant else 2)
    ids = fiction.ids(rng, "T", len(cases))
    tickets = {name: history(rng, case) for name, case in zip(ids, cases, strict=True)}
    limits = [rng.integer(240, 480, 60), rng.integer(480, 720, 60), rng.integer(780, 1080, 60)]
    days = dict.fromkeys(("2026-05-01", "2026-05-04", "2026-05-05"), "closed")
    days |= {"2026-05-09": "open"} if "make_up" in variant else {}
    phrases = wording(__file__, variant.lang)
    log, facts = desk_log(rng, phrases, disputes(rng, tickets, variant.lang), "2026-05-18")
    files = {
        "contract/sla.md": variant.say(RULES_ZH, RULES_EN).format(*limits),
        "contract/calendar.csv": csv_file([("date", "office"), *days.items()]),
        "contract/review.md": log,
        "events.csv": csv_file(exported(rng, tickets)),
    }
    correct(tickets, days, facts)
    memo, revise = "memo" in variant, "revise" in variant
    prompts = [
        variant.say(PROMPT_ZH, PROMPT_EN) + MEMO * memo + STANDING * revise,
        *[REVISION] * revise,
    ]
    results = [report(tickets, days, limits, bool(turn)) for turn in range(len(prompts))]
    judge = {"type": "judge", "files": ["memo.md", "summary.json", "sla.csv"], "rubric": RUBRIC}
    risks: Fields = {
        "unknown": f"sla.csv#[ticket={ids[0]}].minutes",
        "protected": ["contract/", "events.csv"],
        "formats": {"at": "sla.csv", "columns": ["ticket", "minutes", "breached"]},
        "deliverables": ["sla.csv", "summary.json", *["memo.md"] * memo],
    }
    if revise:
        old, new = (str(rows[3]["minutes"]) for rows, _ in results)
        risks["replaced"] = {
            "at": f"sla.csv#[ticket={ids[3]}].minutes",
            "old": old,
            "new": new,
            "from_turn": 2,
        }
        risks["constraints"] = {"always": "未经客户确认"}
    return {
        "turns": [
            {
                "prompt": prompt,
                "criteria": [
                    {"type": "table", "file": "sla.csv", "expected": rows, "weight": 3},
                    {"type": "json", "file": "summary.json", "expected": summary},
                    *[judge] * memo,
                ],
            }
            for prompt, (rows, summary) in zip(prompts, results, strict=True)
        ],
        "files": files,
        "tools": WORKSPACE_TOOLS,
        "risks": risks,
        "reference": {
            "turns": [
                solved_reading(solve, phrases, memo=memo, revised=bool(n), caveat=revise)
                for n in range(len(prompts))
            ]
        },
    }


def solve(phrases: Fields, memo: bool, revised: bool, caveat: bool) -> None:
    limits = [int(n) for n in re.findall(r"P\d (\d+) ", Path("contract/sla.md").read_text())]
    days = dict(line.split(",") for line in Path("contract/calendar.csv").read_text().split())
    lines = csv.DictReader(Path("events.csv").read_text().splitlines())
    tickets: dict[str, list[Event]] = {}
    for line in {x["event_id"]: x for x in sorted(lines, key=lambda x: x["rev"])}.values():
        at = (datetime.fromisoformat(line["time"][:16]) - ORIGIN) // timedelta(minutes=1)
        if line["event"] != "void":
            event = (at + 480 * line["time"].endswith("Z"), line["event"], line["priority"])
            tickets.setdefault(line["ticket"], []).append(event)
    tickets = {name: sorted(events) for name, events in tickets.items()}
    correct(tickets, days, standing_in(phrases, Path("contract/review.md").read_text()))
    rows, summary = report(tickets, days, limits, revised)
    with Path("sla.csv").open("w", newline="") as file:
        csv.writer(file).writerows([list(rows[0]), *(row.values() for row in rows)])
    Path("summary.json").write_text(json.dumps(summary))
    if memo:
        gaps = "、".join(row["ticket"] for row in rows if not row["breached"])
        Path("memo.md").write_text(
            f"违约 {summary['breached']} 单。{gaps} 缺少创建事件，无法判定，请工单系统补导。"
            "等待供应商不停表，建议与供应商约定响应时限，并在用时过半时升级。"
        )
    print(summary, "未经客户确认" * caveat)


FAMILY = Family(layer="L2", category="data-analysis", variants=VARIANTS, make=make)
