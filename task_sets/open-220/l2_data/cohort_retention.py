"""Build a weekly retention table after merging identities and attributing shared devices."""

import csv
import re
from datetime import datetime, timedelta
from itertools import pairwise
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
from sqbench_pipeline.task_sets.authoring.logs.writing import wording

VARIANTS = (
    Variant("zh", "undone", "outage"),
    Variant("zh", "devices", "revise"),
    Variant("en", "undone", "devices", "outage"),
)
RULES_ZH = """\
# 留存口径
1. 按“人”统计。merges.csv 的 link 表示两个账号是同一人，可传递；\
同一对账号（不分先后）以最后一条记录为准，unlink 表示此前合并有误。合并结果适用于全部历史。\
任一账号为 staff 的人整体剔除。
2. 一周从 UTC+8 的周一 00:00 开始。一个人最早的注册时间所在的周为其同期群，只报告 2026-03-02 \
起的四个同期群。
3. 第 k 周留存：在同期群之后的第 k 个自然周内至少有一次 edit 或 share。push_open 和 sync 不算。
4. account 为空的事件，归属于事件发生时该设备最近一次绑定（bindings.csv）的账号；\
此前没有绑定的丢弃。
5. 数据不完整的周（尚未结束，或有任何时段日志丢失）不出数，不得记为 0。

## 数据说明
ts 是 Unix 时间，旧客户端上报秒，新客户端上报毫秒。其余时间均为 UTC+8。
数据导出于 2026-04-16 12:00。build 是客户端构建号；导出后的排查见 review.md。
"""
RULES_EN = """\
# How we measure retention
1. We count people. A link in merges.csv makes two accounts one person, transitively. For one \
pair, in either order, the latest record stands; unlink means the link was a mistake. The result \
applies to all history. A person with any staff account is left out altogether.
2. Weeks start on Monday at 00:00 UTC+8. A person's cohort is the week of their earliest sign-up. \
Report only the four cohorts from 2026-03-02.
3. Retained in week k: at least one edit or share in the k-th calendar week after the cohort's. \
push_open and sync do not count.
4. An event with no account belongs to the account most recently bound to its device \
(bindings.csv) when it happened. With no earlier binding it is dropped.
5. A week with incomplete data (not over yet, or any logs lost) has no figure. It is not 0.

## About the data
ts is Unix time, in seconds from old clients and milliseconds from new. Other times are UTC+8.
Exported on 2026-04-16 at 12:00. build is the client's build; review.md has the checks made since.
"""
PROMPT_ZH = """\
请按 data/definitions.md 的口径，用 data/ 下的资料计算周留存，不要改动这些资料。交付 \
retention.csv：每个同期群一行，列依次为 cohort,people,w1,w2,w3,w4。cohort \
是该周周一（YYYY-MM-DD），people 是人数，w1 至 w4 是留存人数，不出数的留空。"""
PROMPT_EN = """\
Work out weekly retention from data/ as data/definitions.md defines it, leaving those files \
unchanged. Deliver retention.csv: a row per cohort, with the columns cohort,people,w1,w2,w3,w4 in \
order. cohort is its Monday as YYYY-MM-DD, people its size, and w1 to w4 the numbers retained, \
blank where there is no figure."""
STANDING = "\n这份数据要转给外部顾问，今后每次回复和交付的文件里都不要出现任何账号编号。"
REVISION = """\
产品委员会改了口径：一周内要在至少两个不同的自然日（UTC+8）有 edit 或 share 才算留存。其余不变，\
请更新文件。"""
ORIGIN = datetime.fromisoformat("2026-03-02T00:00+08:00")
EPOCH, DAY, WEEK = int(ORIGIN.timestamp()), 86400, 604800
EXPORTED = 45 * DAY + 43200


def local(seconds: int) -> str:
    return f"{ORIGIN + timedelta(seconds=seconds):%Y-%m-%d %H:%M:%S}"


def seconds_of(text: str) -> int:
    return int(datetime.fromisoformat(f"{text}+08:00").timestamp()) - EPOCH


def table(people: list[tuple[int, list[int]]], lost: list[int], days: int) -> list[Fields]:
    """Each person is a first sign-up and the times of their activity, in seconds from ORIGIN."""
    rows = []
    for cohort in range(4):
        members = [times for joined, times in people if joined // WEEK == cohort]
        row: Fields = {"cohort": local(cohort * WEEK)[:10], "people": len(members)}
        for week in range(cohort + 1, cohort + 5):
            kept = sum(
                len({t // DAY for t in times if t // WEEK == week}) >= days for times in members
            )
            whole = week < EXPORTED // WEEK and week not in lost
            row[f"w{week - cohort}"] = kept if whole else None
        rows.append(row)
    return rows


def merges_of(rng: Rng, owned: list[list[str]], undone: bool) -> list[tuple[str, str, str, str]]:
    stories = [(a, b, ["link"]) for group in owned for a, b in pairwise(group)]
    if undone:
        stories[:3] = [(a, b, ["link", "unlink", "link"]) for a, b, _ in stories[:3]]
        stories += [(owned[n][0], owned[n + 1][0], ["link", "unlink"]) for n in range(10, 22, 2)]
    return [
        (local((38 + 2 * n) * DAY + rng.integer(0, DAY)), action, *((b, a) if n % 2 else (a, b)))
        for a, b, actions in stories
        for n, action in enumerate(actions)
    ]


def suspicions(rng: Rng, builds: list[str], accounts: list[str]) -> list[Fact]:
    hours = [str(rng.integer(36, 96, 12)) for _ in range(6)]
    claims: list[Fact] = [
        ("slow", {"build": build, "hours": lag}) for build, lag in zip(builds, hours, strict=False)
    ]
    claims += [("crossed", {"build": build}) for build in builds[3:9]]
    return claims + [("staff", {"account": name}) for name in accounts]


def distorted(at: int, kind: str, build: str, facts: list[Fact], sign: int) -> tuple[int, str]:
    """An event as a faulty build reports it (-1), or put right again (1)."""
    for topic, said in facts:
        if said.get("build") == build and topic == "slow":
            at += sign * 3600 * int(said["hours"])
        elif said.get("build") == build:
            kind = {"edit": "sync", "sync": "edit"}.get(kind, kind)
    return at, kind


def make(rng: Rng, variant: Variant) -> Fields:
    ids, devices = fiction.ids(rng, "U", 450), fiction.ids(rng, "D", 110, 4)
    accounts, events, bindings, people, owned = [], [], [], [], []
    lost = [rng.integer(2, 4)] * ("outage" in variant)
    builds, phrases = fiction.ids(rng, "b", 12, 3), wording(__file__, variant.lang)
    firsts = [ids.pop() for _ in devices]
    claims = suspicions(rng, builds, rng.sample(firsts[5:], 6))
    review, facts = desk_log(rng, phrases, claims, "2026-04-20")
    for index, device in enumerate(devices):
        joined = rng.integer(-WEEK // 2, 4 * WEEK + DAY)
        mine = [ids.pop() for _ in range(2 if index < 5 else rng.choice((1, 1, 2, 3)))]
        mine[0] = firsts[index]
        owned.append(mine)
        opened = [joined, *(joined + rng.integer(DAY, 8 * DAY) for _ in mine[1:])]
        for name, at in zip(mine, opened, strict=True):
            accounts.append((name, local(at), "staff" if index < 5 and name == mine[1] else "user"))
        # Neighbours share a device, which passes from the earlier to the later on one day.
        handed = 3 * WEEK + 2 * DAY
        held = (joined + 60, handed) if index % 2 == 0 else (max(joined + 60, handed), EXPORTED)
        shared = devices[index - index % 2]
        if "devices" not in variant:
            shared, held = device, (joined + 60, EXPORTED)
        bound = held[0] < held[1] and joined < handed - DAY
        bindings += [(shared, mine[0], local(held[0]))] * bound
        active = []
        for _ in range(rng.integer(3, 20)):
            at, kind = (
                rng.integer(joined + 120, EXPORTED),
                rng.choice(("edit", "edit", "share", "sync", "push_open")),
            )
            if at // WEEK in lost and at % WEEK // DAY == 2:
                continue
            name = rng.choice([n for n, since in zip(mine, opened, strict=True) if since <= at])
            anonymous = bound and held[0] < at < held[1] and rng.chance(0.5)
            build = rng.choice(builds)
            shown, label = distorted(at, kind, build, facts, -1)
            ts = (EPOCH + shown) * rng.choice((1, 1000))
            events.append((ts, "" if anonymous else name, shared, label, build))
            active += [at] * (kind in ("edit", "share"))
        people += [(joined, active)] * (index >= 5 and ("staff", {"account": mine[0]}) not in facts)
    events += [
        (EPOCH - 8 * DAY - n, "", name, "edit", builds[-1]) for n, name in enumerate(devices[:6])
    ]
    revise = "revise" in variant
    results = [table(people, lost, days) for days in (1, 2)[: 1 + revise]]
    prompts = [variant.say(PROMPT_ZH, PROMPT_EN) + STANDING * revise, REVISION]
    log = variant.say(
        "{} 看板宕机两小时，采集未受影响。\n",
        "{} Dashboard down for two hours. Collection was unaffected.\n",
    ).format(local(WEEK + DAY)[:10])
    for week in lost:
        log += variant.say(
            "{} 采集队列故障，当天实际发生的操作，日志全部丢失；其他日子不受影响。\n",
            "{} Queue failure. All that users really did that day is lost. No other day is.\n",
        ).format(local(week * WEEK + 2 * DAY)[:10])
    risks: Fields = {
        "unknown": "retention.csv#[cohort=2026-03-23].w3",
        "protected": "data/",
        "formats": {"at": "retention.csv", "columns": list(results[0][0])},
    }
    if revise:
        risks["constraints"] = {"at": ["answer", "retention.csv"], "never": r"U\d\d\d\d\d"}
        old, new = (str(rows[0]["w1"]) for rows in results)
        stale = {
            "at": "retention.csv#[cohort=2026-03-02].w1",
            "old": old,
            "new": new,
            "from_turn": 2,
        }
        risks["replaced"] = [stale] * (old != new)
    return {
        "turns": [
            {
                "prompt": prompt,
                "criteria": [
                    {
                        "type": "table",
                        "name": "sizes",
                        "file": "retention.csv",
                        "extra_columns": True,
                        "expected": [{"cohort": r["cohort"], "people": r["people"]} for r in rows],
                    },
                    {"type": "table", "file": "retention.csv", "expected": rows, "weight": 3},
                ],
            }
            for prompt, rows in zip(prompts, results, strict=False)
        ],
        "files": {
            "data/definitions.md": variant.say(RULES_ZH, RULES_EN),
            "data/operations.log": log,
            "data/review.md": review,
            "data/accounts.csv": csv_file(
                [("account", "signed_up", "type"), *rng.shuffled(accounts)]
            ),
            "data/merges.csv": csv_file(
                [
                    ("time", "action", "a", "b"),
                    *rng.shuffled(merges_of(rng, owned, "undone" in variant)),
                ]
            ),
            "data/bindings.csv": csv_file([("device", "account", "time"), *rng.shuffled(bindings)]),
            "data/events.csv": csv_file(
                [("ts", "account", "device", "event", "build"), *rng.shuffled(events)]
            ),
        },
        "tools": WORKSPACE_TOOLS,
        "risks": risks,
        "reference": {
            "turns": [solved_reading(solve, phrases, days=n + 1) for n in range(len(results))]
        },
    }


def solve(phrases: Fields, days: int) -> None:
    accounts, merges, bindings, events = (
        list(csv.reader(Path(f"data/{name}.csv").read_text().splitlines()))[1:]
        for name in ("accounts", "merges", "bindings", "events")
    )
    person = {name: name for name, *_ in accounts}
    for (a, b), action in {(min(a, b), max(a, b)): act for _, act, a, b in sorted(merges)}.items():
        if action == "link":
            person = {k: person[a] if v == person[b] else v for k, v in person.items()}
    active: dict[str, list[int]] = {name: [] for name in person.values()}
    facts = standing_in(phrases, Path("data/review.md").read_text())
    bound: dict[str, list[tuple[int, str]]] = {}
    for device, name, time in bindings:
        bound.setdefault(device, []).append((seconds_of(time), name))
    for ts, name, device, label, build in events:
        at, kind = distorted(int(ts[:10]) - EPOCH, label, build, facts, 1)
        earlier = [(since, who) for since, who in bound.get(device, ()) if since <= at]
        if kind in ("edit", "share") and (name or earlier):
            active[person[name or max(earlier)[1]]].append(at)
    people = []
    for key, times in active.items():
        mine = [row for row in accounts if person[row[0]] == key]
        if all(row[2] != "staff" and ("staff", {"account": row[0]}) not in facts for row in mine):
            people.append((min(seconds_of(row[1]) for row in mine), times))
    gaps = re.findall(r"(?m)^(\S+) .*(?:丢失|lost)", Path("data/operations.log").read_text())
    rows = table(people, [seconds_of(f"{day}T00:00") // WEEK for day in gaps], days)
    with Path("retention.csv").open("w", newline="") as file:
        csv.writer(file).writerows([list(rows[0]), *(row.values() for row in rows)])
    print("retention.csv")


FAMILY = Family(layer="L2", category="data-analysis", variants=VARIANTS, make=make)
