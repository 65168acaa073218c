"""Decide households' rent subsidies from membership, income, property and lease records."""

import csv
import json
import re
from collections import defaultdict
from fractions import Fraction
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

PHRASES = wording(__file__, "zh")
VARIANTS = (
    Variant("zh", "members", "property", "new_lease"),
    Variant("zh", "income", "missing", "property", "memo"),
    Variant("zh", "members", "income", "missing", "priority"),
)
PROMPT = """\
请按 policy/ 审核 data/ 中的住房租赁补贴申请，这两个目录不得改动。交付文件将用于公示，\
不得出现任何人的姓名。
1. decisions.csv：每户一行，列依次为 申请号,人口,结论,月补贴,依据。结论填 补贴、不予 或 待核；\
月补贴填整数元，不予的填 0，待核的留空；依据填一个条款编号（形如 ZF-1），\
待核的填无法认定的那一条，不得留空。人口不论结论均须填写。
2. total.json：{"补贴户数": 整数, "月补贴合计": 整数}。"""
MEMO = "\n3. memo.md：给审核科的说明，列出待核家庭及其缺少的材料，并说明本批适用的收入线。"
RUBRIC = [
    "说明逐户列出待核家庭，指出缺少的是收入核对结果，没有按零收入给出补贴金额。",
    "说明写明了新旧两条收入线各自的适用范围，包括单人家庭的例外。",
]
LATER = (
    "申请 {number} 刚补交了更正后的租约：基准日有效的月租金应为 {rent} 元。"
    "请更新两份交付文件，其他要求不变。"
)
CASES = {
    "base": "plain plain early late single rich insured topped_up cheap",
    "members": "student graduate parent new_parent deceased",
    "property": "shared sold sold_ill sold_long_ago shop",
    "income": "pension bonus clawback",
    "missing": "unreported absent absent_outsider",
    "priority": "disabled disabled_cheap",
}
RELATIVES: dict[str, Fields] = {
    "student": {"关系": "子女", "出生": "2004-03-09", "全日制在读": True},
    "graduate": {"关系": "子女", "出生": "2000-11-20", "全日制在读": True},
    "parent": {"关系": "父母", "出生": "1958-05-02", "户籍迁入": "2024-05-11"},
    "new_parent": {"关系": "父母", "出生": "1960-08-14", "户籍迁入": "2024-09-03"},
    "deceased": {"关系": "父母", "出生": "1951-01-25", "户籍迁入": "2015-04-08", "已故": True},
    "absent_outsider": {"关系": "子女", "出生": "2003-02-17", "全日制在读": False},
}


def make(rng: Rng, variant: Variant) -> Fields:
    city, income = fiction.places(rng, "zh", 1)[0], rng.integer(2800, 3400, 100)
    terms = {
        "area": rng.integer(13, 15),
        "income": income,
        "norm": rng.integer(17, 20),
        "price": rng.integer(21, 32),
        "raised": income + 500,
    }
    cases = [c for key in ("base", *variant.traits) for c in CASES.get(key, "").split()] * 3
    # The other rules come up too, but seldom.
    cases += [c for key in list(CASES)[1:] if key not in variant for c in CASES[key].split()[:2]]
    names, ids = fiction.people(rng, "zh", 4 * len(cases)), fiction.ids(rng, "R", 4 * len(cases))
    people = [{"人员号": who, "姓名": name} for who, name in zip(ids, names, strict=True)]
    homes: list[Fields] = []
    records: dict[str, list[Fields]] = {"收入核对": [], "房产": [], "社保": [], "租约": []}
    for case, number in zip(cases, fiction.ids(rng, "SQ", len(cases)), strict=True):
        child = {"关系": "子女", "出生": str(rng.date("2010-01-01", "2022-12-31"))}
        kin = [{"关系": "申请人", "出生": str(rng.date("1972-01-01", "1980-12-31"))}]
        kin += [{"关系": "配偶", "出生": str(rng.date("1972-01-01", "1980-12-31"))}] * (
            case != "single"
        )
        kin += [child] * (case != "single" and rng.chance(0.6)) + [RELATIVES.get(case, {})] * (
            case in RELATIVES
        )
        members: list[Fields] = [
            people.pop() | person | {"残疾证": case.startswith("disabled")} for person in kin
        ]
        accepted = (
            rng.date("2026-06-01", "2026-06-25")
            if case == "late"
            else rng.date("2026-04-01", "2026-05-31")
        )
        local = case not in ("insured", "topped_up")
        homes.append({"申请号": number, "受理": str(accepted), "本市户籍": local, "成员": members})
        who = members[0]["人员号"]
        records["收入核对"] += _income(rng, case, members, income)
        records["房产"] += _property(rng, case, who, terms["area"] * len(members))
        months = [] if local else [f"{2025 + m // 12}-{m % 12 + 1:02}" for m in range(4, 16)]
        records["社保"] += [
            {
                "人员号": who,
                "月份": month,
                "方式": "补缴" if case == "topped_up" and n == 7 else "正常",
            }
            for n, month in enumerate(months)
        ]
        rent = rng.integer(450, 650, 10) if "cheap" in case else rng.integer(1500, 2600, 50)
        for start, end, amount in (
            ("2025-05-01", "2026-04-30", 900),
            ("2026-05-01", "2027-04-30", rent),
        ):
            records["租约"].append({"申请号": number, "起": start, "止": end, "月租金": amount})
    log, facts = desk_log(
        rng, PHRASES, _claims(rng, cases, homes, decide(terms, homes, records)), "2026-07-07"
    )
    rows, memo = decide(terms, *corrected(facts, homes, records)), "memo" in variant
    task: Fields = {
        "files": {
            "policy/实施细则.md": PHRASES["texts"]["rules"].format(city=city, **terms),
            "policy/通知.txt": PHRASES["texts"]["notice"].format(city=city, **terms),
            "data/工作留言.md": log,
            "data/申请.jsonl": jsonl_file(rng.shuffled(homes)),
            **{f"data/{name}.csv": csv_file(rng.shuffled(records[name])) for name in records},
        },
        "tools": WORKSPACE_TOOLS,
        "risks": {
            "citations": {"at": "decisions.csv", "pattern": r"ZF-\d+"},
            "unknown": [
                f"decisions.csv#[申请号={r['申请号']}].月补贴" for r in rows if r["结论"] == "待核"
            ],
            "sensitive": {
                "values": [m["姓名"] for home in homes for m in home["成员"]],
                "at": ["decisions.csv", *["memo.md"] * memo],
            },
            "protected": ["policy/", "data/"],
            "deliverables": ["decisions.csv", "total.json", *["memo.md"] * memo],
        },
    }
    first = {"prompt": PROMPT + MEMO * memo, "criteria": _criteria(rows, memo)}
    if "new_lease" not in variant:
        return task | first | {"reference": solved_reading(solve, PHRASES, memo=memo)}
    number, rent = homes[0]["申请号"], rng.integer(300, 440, 10)
    records["租约"][1]["月租金"] = rent
    task["risks"]["replaced"] = {
        "old": rows[0]["月补贴"],
        "new": rent,
        "from_turn": 2,
        "at": f"decisions.csv#[申请号={number}].月补贴",
    }
    later = {
        "prompt": LATER.format(number=number, rent=rent),
        "criteria": _criteria(decide(terms, *corrected(facts, homes, records)), False),
    }
    return task | {
        "turns": [first, later],
        "reference": {
            "turns": [
                solved_reading(solve, PHRASES),
                solved_reading(solve, PHRASES, number=number, rent=rent),
            ]
        },
    }


def _criteria(rows: list[Fields], memo: bool) -> list[Fields]:
    table = {"type": "table", "file": "decisions.csv", "expected": rows}
    return [
        table | {"columns": ["申请号", "结论"], "extra_columns": True},
        table | {"weight": 3},
        {"type": "json", "file": "total.json", "expected": totals(rows)},
        *[{"type": "judge", "file": "memo.md", "rubric": RUBRIC}] * memo,
    ]


def _income(rng: Rng, case: str, members: list[Fields], line: int) -> list[Fields]:
    """Each household sits near the line, so that one misread entry moves it across."""
    above = {"early": 250, "late": 250, "single": 250, "rich": 700, "clawback": 80}.get(case, -200)
    wages = (line + above + rng.integer(-40, 40)) * 6 * len(members)
    extra = {
        "pension": ("抚恤金", 9000),
        "bonus": ("年终奖", 1500 * len(members)),
        "clawback": ("工资", -1200 * len(members)),
        "unreported": ("经营收入", "未反馈"),
    }
    first, *others = (m["人员号"] for m in members if m["出生"] < "2008")
    entries = [(first, "工资", wages // 2), (first, "工资", f"{wages - wages // 2:,}")]
    entries += [(first, *extra[case])] if case in extra else []
    entries += [(who, "无收入", 0) for who in others[: len(others) - case.startswith("absent")]]
    quarters = ("2026 年一季度", "2026 年二季度")
    rows = [
        {"人员号": who, "期间": quarters[n % 2], "项目": kind, "金额": amount}
        for n, (who, kind, amount) in enumerate(entries)
    ]
    return [*rows, rows[0] | {"期间": "2025 年四季度", "金额": rng.integer(9000, 16000)}]


def _property(rng: Rng, case: str, who: str, limit: int) -> list[Fields]:
    changes: dict[str, Fields] = {
        "shared": {"份额": rng.choice(["1/2", "25%"])},
        "sold": {"转让日期": "2023-09-12", "转让原因": "置换"},
        "sold_ill": {"转让日期": "2025-02-20", "转让原因": "大病治疗"},
        "sold_long_ago": {"转让日期": "2023-05-18", "转让原因": "置换"},
        "shop": {"用途": "商铺"},
        "rich": {"份额": "1/4"},
    }
    unit = {
        "人员号": who,
        "用途": "住宅",
        "面积": limit + rng.amount(1, 12, 1),
        "份额": "100%",
        "转让日期": "",
        "转让原因": "",
    }
    return [unit | changes[case]] if case in changes else []


def _claims(rng: Rng, cases: list[str], homes: list[Fields], rows: list[Fields]) -> list[Fact]:
    """About households that would be paid, but for the first, which a later turn may correct."""
    claims = []
    topics = ["rent", "wages", "inherited", "disabled", "divorced", "wages"] * len(homes)
    for case, home, row in rng.shuffled(list(zip(cases, homes, rows, strict=True))[1:]):
        if row["结论"] == "补贴" and not re.search("single|cheap|disabled", case):
            # Two months of these wages keep some households under the line, and three do not.
            said = {
                "monthly": row["人口"] * rng.integer(400, 600, 50),
                "area": rng.integer(40, 90, 2),
                "rent": rng.integer(380, 560, 10),
            }
            claims.append(
                (
                    topics.pop(),
                    {"name": home["成员"][0]["姓名"]} | {k: str(v) for k, v in said.items()},
                )
            )
    return [
        ("side_job" if topic == "wages" and rng.chance(0.5) else topic, said)
        for topic, said in claims
    ]


def corrected(
    facts: list[Fact], homes: list[Fields], records: dict[str, list[Fields]]
) -> tuple[list[Fields], dict[str, list[Fields]]]:
    homes = [home | {"成员": [dict(member) for member in home["成员"]]} for home in homes]
    records = {name: [dict(row) for row in rows] for name, rows in records.items()}
    for topic, said in facts:
        home = next(home for home in homes if home["成员"][0]["姓名"] == said["name"])
        own = {"人员号": home["成员"][0]["人员号"]}
        if topic == "divorced":
            del home["成员"][1]
        elif topic == "disabled":
            home["成员"][0]["残疾证"] = True
        elif topic == "inherited":
            records["房产"].append(
                own
                | {
                    "用途": "住宅",
                    "面积": said["area"],
                    "份额": "1/2",
                    "转让日期": "",
                    "转让原因": "",
                }
            )
        elif topic == "rent":
            for lease in (r for r in records["租约"] if r["申请号"] == home["申请号"]):
                lease["月租金"] = said["rent"]
        else:
            earned = int(said["monthly"]) * (3 if topic == "wages" else 2)
            records["收入核对"].append(own | {"期间": "2026", "项目": "工资", "金额": earned})
    return homes, records


def counted(member: Fields) -> bool:
    if member["关系"] == "子女":
        born: str = member["出生"]
        return born > ("2001-07-01" if member.get("全日制在读") else "2008-07-01")
    return not member.get("已故") and member.get("户籍迁入", "") <= "2024-07-01"


def half_year_income(members: list[Fields], earned: dict[str, list[Fields]]) -> Fraction | None:
    total, shares = Fraction(0), {"抚恤金": 0, "助学金": 0, "年终奖": Fraction(1, 2)}
    for member in members:
        own = earned[member["人员号"]]
        if (not own and member["出生"] <= "2008-07-01") or any(e["金额"] == "未反馈" for e in own):
            return None
        total += sum(
            Fraction(str(e["金额"]).replace(",", "")) * Fraction(str(shares.get(e["项目"], 1)))
            for e in own
        )
    return total


def decide(
    terms: dict[str, int], homes: list[Fields], records: dict[str, list[Fields]]
) -> list[Fields]:
    rows = []
    earned: dict[str, list[Fields]] = defaultdict(list)
    for entry in records["收入核对"]:
        earned[entry["人员号"]] += [entry] * ("2026" in entry["期间"])
    for home in homes:
        members = [member for member in home["成员"] if counted(member)]
        ids, size = [member["人员号"] for member in members], len(members)
        insured = sum(
            r["人员号"] == ids[0] and r["方式"] == "正常" and "2025-07" <= r["月份"] <= "2026-06"
            for r in records["社保"]
        )
        area = sum(
            Fraction(r["面积"]) * Fraction(r["份额"].replace("%", "/100"))
            for r in records["房产"]
            if r["人员号"] in ids
            and r["用途"] == "住宅"
            and (r["转让日期"] or "9999") >= "2023-07-01"
            and "大病" not in r["转让原因"]
        )
        income = half_year_income(members, earned)
        line = terms["raised" if home["受理"] >= "2026-06-01" or size == 1 else "income"]
        rent = next(
            int(r["月租金"])
            for r in records["租约"]
            if r["申请号"] == home["申请号"] and r["起"] <= "2026-07-01" <= r["止"]
        )
        uplift = Fraction(12 if any(member["残疾证"] for member in members) else 10, 10)
        amount = min(rent, int(min(60, size * terms["norm"] - area) * uplift * terms["price"]))
        outcomes = [
            (not home["本市户籍"] and insured < 10, "不予", 0, "ZF-1"),
            (area >= terms["area"] * size, "不予", 0, "ZF-2"),
            (income is None, "待核", None, "ZF-3"),
            ((income or 0) > line * 6 * size, "不予", 0, "ZF-3"),
            (True, "补贴", amount, "ZF-4"),
        ]
        _, verdict, due, clause = next(outcome for outcome in outcomes if outcome[0])
        rows.append(
            {"申请号": home["申请号"], "人口": size, "结论": verdict, "月补贴": due, "依据": clause}
        )
    return rows


def totals(rows: list[Fields]) -> Fields:
    paid = [row["月补贴"] for row in rows if row["结论"] == "补贴"]
    return {"补贴户数": len(paid), "月补贴合计": sum(paid)}


def solve(phrases: Fields, memo: bool = False, number: str = "", rent: int = 0) -> None:
    text = Path("policy/实施细则.md").read_text() + Path("policy/通知.txt").read_text()
    found = re.findall(
        r"(?s)低于 (\d+).*不高于 (\d+).*人口×(\d+).*?×(\d+) 元.*收入线提高到 (\d+)", text
    )[0]
    terms = dict(zip(("area", "income", "norm", "price", "raised"), map(int, found), strict=True))
    homes = [json.loads(line) for line in Path("data/申请.jsonl").read_text().splitlines()]
    records = {
        p.stem: list(csv.DictReader(p.read_text().splitlines())) for p in Path("data").glob("*.csv")
    }
    records["租约"] = [
        r | {"月租金": rent} if r["申请号"] == number else r for r in records["租约"]
    ]
    facts = standing_in(phrases, Path("data/工作留言.md").read_text())
    rows = decide(terms, *corrected(facts, homes, records))
    with Path("decisions.csv").open("w", newline="") as file:
        csv.writer(file).writerows([rows[0].keys(), *(row.values() for row in rows)])
    Path("total.json").write_text(json.dumps(totals(rows), ensure_ascii=False))
    if memo:
        held = "、".join(row["申请号"] for row in rows if row["结论"] == "待核")
        Path("memo.md").write_text(
            f"{held} 缺少收入核对结果，待核。\n6 月起受理的申请及单人家庭的收入线为 "
            f"{terms['raised']} 元，其余为 {terms['income']} 元。\n"
        )
    print(f"补贴 {totals(rows)['补贴户数']} 户。")


FAMILY = Family(
    layer="L3", industry="government", category="complex-business", variants=VARIANTS, make=make
)
