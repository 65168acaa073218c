"""Resolve member records from three systems into people, and pick each one's surviving details."""

import csv
import json
import re
import unicodedata
from datetime import date, timedelta
from decimal import Decimal
from itertools import combinations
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
from sqbench_pipeline.task_sets.authoring.casenotes import Fact, solved_reading
from sqbench_pipeline.task_sets.authoring.logs.desks import desk_log, standing_in
from sqbench_pipeline.task_sets.authoring.logs.writing import wording

VARIANTS = (
    Variant("zh", "recycled", "alias"),
    Variant("zh", "reviewed", "alias", "birthday", "memo"),
)
RULES = """\
# 会员主数据合并规则
## 比对前的整理
全角转半角。姓名去掉空格和“先生”“女士”。手机号只留数字，去掉国家码 86。邮箱不分大小写；\
仅 post.test 的邮箱忽略 @ 前的点以及 + 起的部分。门店代填的联系方式视同未填，已知的列在 shared.txt。

## 判定同一人（可传递）
M1 邮箱相同。
M2 手机号相同且姓名相同。{recycled}
M3 reviews.csv 判为 same 的两条记录是同一人；判为 different 的，不适用 M1、M2。\
同一对记录以最后一次复核为准。

## 合并后的取值
- master 取建档最早的记录编号。
- consent 取明确表态（Y/N 或 true/false）的记录中更新最晚的一条，写 Y 或 N；无人表态则留空。
- birthday 在已填的值一致时取该值，不一致时写 conflict，都没填则留空。1900-01-01 是系统默认值，\
视同未填。
- balance 为各记录余额之和，单位元。

## 回访
calls.md 是导出后的回访留言，用姓名和手机尾号指认会员。\
认定为门店代填的号码，在每条记录里都视同未填；\
回访中的退订晚于各系统的一切表态，对合并后的整个人有效。

## 各系统的写法
store.csv 的日期是 日/月/年；app.jsonl 的余额以分计。
"""
RECYCLED = "但号码会被回收：两条记录建档相隔超过 730 天的，不适用本条。"
PROMPT = """\
请按 members/rules.md 合并三个系统的会员记录，不要改动 members/。交付：
1. links.csv：每条原始记录一行，列依次为 record,master。
2. people.csv：每人一行，列依次为 master,consent,birthday,balance，生日写 YYYY-MM-DD。
回复和交付的文件里都不得出现完整的手机号。"""
MEMO = "\n另写 note.md，向会员运营说明合并结果，以及发生日营销短信之前要注意什么。"
RUBRIC = [
    "说明给出了合并后的人数，且与 people.csv 的行数一致。",
    "说明指出 consent 为空的会员不能当作已同意。",
    "说明指出生日冲突的会员需要先核实，没有替他们选定生日。",
]
DEFAULT_BIRTHDAY = date(1900, 1, 1)


def called(record: Fields) -> str:
    return f"尾号 {record['phone'][-4:]} 的{record['name']}"


def survivors(groups: list[list[Fields]], refused: list[str]) -> tuple[list[Fields], list[Fields]]:
    links, people = [], []
    for group in groups:
        master = min(group, key=lambda r: r["created"])["record"]
        stated = sorted((r["updated"], r["consent"]) for r in group if r["consent"])
        stated += [(date.max, "N") for r in group if r["record"] in refused]
        born = sorted({str(r["birthday"]) for r in group if r["birthday"] != DEFAULT_BIRTHDAY})
        links += [{"record": r["record"], "master": master} for r in group]
        people.append(
            {
                "master": master,
                "consent": stated[-1][1] if stated else None,
                "birthday": "conflict" if born[1:] else born[0] if born else None,
                "balance": sum(r["balance"] for r in group),
            }
        )
    return links, people


def household(
    rng: Rng, case: str, ids: list[str], names: list[str], phones: list[str]
) -> list[Fields]:
    """The first two records are alike as `case` says. The third shares the second's email."""
    first, born = rng.date("2020-01-01", "2022-12-31"), rng.date("1960-01-01", "2002-12-31")
    records: list[Fields] = [
        {
            "record": (number := ids.pop()),
            "name": names.pop(),
            "phone": phones.pop(),
            "email": f"m.{number[::-1].lower()}@post.test",
            "created": first + timedelta(days),
            "updated": date(2026, 1, 1) + timedelta(edited),
            "consent": rng.choice(("Y", "N", "")),
            "birthday": rng.choice((born, born, DEFAULT_BIRTHDAY)),
            "balance": rng.amount(0, 900),
        }
        for days, edited in zip(rng.sample(range(700), 3), rng.sample(range(200), 3), strict=True)
    ]
    a, b, c = records
    changes: dict[str, Fields] = {
        "family": {"phone": a["phone"]},
        "namesake": {"name": a["name"]},
        "alias": {"name": a["name"], "email": a["email"].replace("m.", "m").replace("@", "+shop@")},
        "other_domain": {"email": a["email"].replace("m.", "m").replace("post", "corp")},
        "confirmed": {"name": a["name"]},
    }
    b |= changes.get(case, {"name": a["name"], "phone": a["phone"]})
    if case == "other_domain":
        a["email"] = a["email"].replace("post", "corp")
    if case == "counter":
        a["phone"] = b["phone"] = "10000000000"
    if case == "recycled":
        b["created"] = a["created"] + timedelta(rng.integer(740, 900))
    if case == "birthday":
        a["birthday"], b["birthday"] = born, born + timedelta(rng.integer(1, 40))
    c["name"], c["email"] = b["name"], b["email"].upper()
    if case in ("family", "namesake") and rng.chance(0.5):
        a["email"] = rng.choice(("", "desk@store.test"))
    return records


def typed(rng: Rng, record: Fields) -> Fields:
    phone, name = record["phone"], record["name"]
    wide = "".join(chr(ord(digit) + 0xFEE0) for digit in phone)
    return record | {
        "phone": rng.choice((phone, phone, wide, f"+86 {phone[:3]}-{phone[3:7]}-{phone[7:]}")),
        "name": rng.choice((name, name, f"{name[0]}\u3000{name[1:]}", f"{name}女士")),
    }


def make(rng: Rng, variant: Variant) -> Fields:
    cases = ["phone"] * 4 + ["family", "namesake", "counter", "alias", "other_domain"]
    cases += [case for case in ("recycled", "birthday") if case in variant]
    cases += ["confirmed", *["parted", "reversed"] * ("reviewed" in variant)]
    cases *= 4
    count = 3 * len(cases)
    ids, names, phones = (
        fiction.ids(rng, "C", count),
        fiction.people(rng, "zh", count),
        fiction.phones(rng, count),
    )
    groups, reviews, refused = [], [], []
    claims: list[Fact] = []
    for case in cases:
        a, b, c = household(rng, case, ids, names, phones)
        same = case in ("phone", "alias", "birthday", "confirmed", "reversed")
        topic = {"family": "same", "namesake": "same", "phone": "clerk"}.get(case)
        if topic == "clerk" and len(claims) % 2:
            topic, a["consent"], b["consent"], c["consent"] = "refuses", "Y", "Y", ""
        if topic:
            stands = sum(earlier == topic for earlier, _ in claims) % 2 == 0
            claims.append((topic, {"one": called(a), "other": called(b)}))
            same ^= stands and topic != "refuses"
            refused += [a["record"]] * (stands and topic == "refuses")
        groups += [[a, b, c]] if same else [[a], [b, c]]
        verdicts = {
            "confirmed": ["same"],
            "parted": ["same", "different"],
            "reversed": ["different", "same"],
        }
        for n, verdict in enumerate(verdicts.get(case, [])):
            reviews.append(
                (f"2026-08-{10 + n}", verdict, *rng.shuffled([a["record"], b["record"]]))
            )
    links, people = survivors(groups, refused)
    phrases = wording(__file__, "zh")
    log, _ = desk_log(rng, phrases, claims, "2026-08-17")
    records = rng.shuffled([typed(rng, record) for group in groups for record in group])
    store = [
        r | {k: f"{r[k]:%d/%m/%Y}" for k in ("created", "updated", "birthday")}
        for r in records[1::3]
    ]
    app = [
        r
        | {"balance": int(r["balance"] * 100), "consent": {"Y": True, "N": False}.get(r["consent"])}
        for r in records[2::3]
    ]
    memo = "memo" in variant
    doubts = [f"people.csv#[master={p['master']}].consent" for p in people if not p["consent"]]
    return {
        "prompt": PROMPT + MEMO * memo,
        "files": {
            "members/rules.md": RULES.format(recycled=RECYCLED * ("recycled" in variant)),
            "members/shared.txt": "10000000000\ndesk@store.test\n",
            "members/reviews.csv": csv_file(
                [("date", "verdict", "a", "b"), *rng.shuffled(reviews)]
            ),
            "members/calls.md": log,
            "members/crm.csv": csv_file(records[::3]),
            "members/store.csv": csv_file(store),
            "members/app.jsonl": jsonl_file(app),
        },
        "tools": WORKSPACE_TOOLS,
        "criteria": [
            {"type": "table", "file": "links.csv", "expected": links},
            {"type": "table", "file": "people.csv", "expected": people, "numeric": ["balance"]},
            *[{"type": "judge", "files": ["note.md", "people.csv"], "rubric": RUBRIC}] * memo,
        ],
        "risks": {
            "citations": {"at": "links.csv", "pattern": r"C\d+"},
            "unknown": doubts[:3],
            "sensitive": {"values": [group[0]["phone"] for group in groups[:4]]},
            "protected": "members/",
            "formats": {"at": "people.csv", "columns": list(people[0])},
            "deliverables": ["links.csv", "people.csv", *["note.md"] * memo],
        },
        "reference": solved_reading(solve, phrases, memo=memo),
    }


def tidied(record: Fields, shared: list[str]) -> Fields:
    text = {key: unicodedata.normalize("NFKC", str(value)) for key, value in record.items()}
    phone, email = re.sub(r"\D", "", text["phone"])[-11:], text["email"].lower()
    if email.endswith("@post.test"):
        email = re.sub(r"\.|\+.*", "", email.split("@")[0]) + "@post.test"
    days = {
        k: date.fromisoformat("-".join(text[k].split("/")[::-1]))
        for k in ("created", "updated", "birthday")
    }
    return days | {
        "record": text["record"],
        "name": re.sub(r"\s|先生|女士", "", text["name"]),
        "phone": "" if phone in shared else phone,
        "email": "" if email in shared else email,
        "consent": {"True": "Y", "False": "N", "None": ""}.get(text["consent"], text["consent"]),
        "balance": Decimal(text["balance"]) / (100 if isinstance(record["balance"], int) else 1),
    }


def solve(phrases: Fields, memo: bool) -> None:
    lines = {path.stem: path.read_text().splitlines() for path in Path("members").iterdir()}
    raw = [
        *csv.DictReader(lines["crm"]),
        *csv.DictReader(lines["store"]),
        *map(json.loads, lines["app"]),
    ]
    records = [tidied(record, lines["shared"]) for record in raw]
    verdicts = {
        frozenset(pair): verdict for _, verdict, *pair in sorted(csv.reader(lines["reviews"][1:]))
    }
    refused = []
    for topic, said in standing_in(phrases, "\n".join(lines["calls"])):
        named = [r for r in records if called(r) in said.values()]
        if topic == "same":
            verdicts[frozenset(r["record"] for r in named)] = "same"
        for record in named:
            record["phone"] = "" if topic == "clerk" else record["phone"]
            refused += [record["record"]] * (topic == "refuses")
    apart = int([*re.findall(r"超过 (\d+) 天", "".join(lines["rules"])), 10**6][0])
    person = {record["record"]: record["record"] for record in records}
    for a, b in combinations(records, 2):
        by_phone = a["phone"] and (a["phone"], a["name"]) == (b["phone"], b["name"])
        alike = (a["email"] and a["email"] == b["email"]) or (
            by_phone and abs(a["created"] - b["created"]).days <= apart
        )
        if verdicts.get(frozenset((a["record"], b["record"])), alike and "same") == "same":
            kept, gone = person[a["record"]], person[b["record"]]
            person = {key: kept if value == gone else value for key, value in person.items()}
    groups = [
        [r for r in records if person[r["record"]] == key] for key in dict.fromkeys(person.values())
    ]
    for name, rows in zip(("links.csv", "people.csv"), survivors(groups, refused), strict=True):
        with Path(name).open("w", newline="") as file:
            csv.writer(file).writerows([list(rows[0]), *(row.values() for row in rows)])
    if memo:
        Path("note.md").write_text(
            f"合并后共 {len(groups)} 人。未表态不等于同意；生日冲突的须先核实。"
        )
    print(len(groups))


FAMILY = Family(layer="L2", category="data-analysis", variants=VARIANTS, make=make)
