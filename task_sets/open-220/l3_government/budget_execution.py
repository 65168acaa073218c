"""Audit budget transfers in sequence, then restate each line's budget, spending and overrun."""

import csv
import re
from collections import Counter
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

from sqbench_pipeline.task_sets.authoring import (
    WORKSPACE_TOOLS,
    Family,
    Fields,
    Rng,
    Variant,
    cents,
    csv_file,
    docx_file,
    fiction,
    xlsx_file,
)
from sqbench_pipeline.task_sets.authoring.casenotes import Fact, solved_reading
from sqbench_pipeline.task_sets.authoring.logs.desks import desk_log, standing_in
from sqbench_pipeline.task_sets.authoring.logs.writing import wording

PHRASES = wording(__file__, "zh")
VARIANTS = (Variant("zh", "ratified"), Variant("zh", "refunds", "memo"))
RULES = """\
# {city}文旅局 2026 年度预算执行管理办法
## 调剂
按批准日期先后逐笔审核，以最先违反的一条为依据。违规的调剂无效：不改变预算，也不计入累计数。
YS-1 人员经费不得调出；“三公”经费不得调入。
YS-2 专项资金只能在同一专项的科目之间调剂，其他资金也不得调入专项。
YS-3 同一科目累计调出（含本笔）不超过其年初预算 {share}% 的，由局长批准即可；\
超过的须经财政局批准。批准人无权批准的，也属违反本条。财政局批准的有效调剂同样计入累计数。
YS-4 调出额不得超过调出科目在批准日的余额，即当时的预算减去截至当日（含）的支出。
## 支出
支出只计状态为“已支付”的凭证，按支付日期归属年度。退款冲减支出，但退回的是上年度支出的，\
上缴国库，不冲减。
## 超支
调整后预算＝年初预算＋有效调入－有效调出。超支额为全年支出高于调整后预算的部分，没有则为零。
"""
MINUTES = """\
# 局务会纪要（摘录）
一、局长外出学习，{first} 至 {last}（含首尾）由副局长代行局长的调剂批准权。其他时间副局长无此权限。
二、有同志建议把局长的批准权限放宽到 30%，会议未予通过。
三、支付系统迁移时，有一批凭证被重复导入并换了新号，尚未清理；同日等额的分期付款则确有其事。\
国库出具的凭证张数（按支付日期分月，不分状态和类型）是准确的：{counts}。
"""
PROMPT = """\
请审计{city}文旅局 2026 年度的预算执行。依据和数据都在 books/ 中，不得改动。交付：
1. transfers.csv：每笔无效调剂一行，列依次为 调剂号,依据。依据填一个条款编号（形如 YS-1），\
不得留空。
2. execution.csv：每个科目一行，列依次为 科目,调整后预算,支出,超支额。科目填编码，金额以元计，\
保留两位小数。"""
MEMO = "\n3. memo.md：审计意见，说明无效调剂和超支情况并提出整改要求。"
RUBRIC = [
    "意见按原因归纳了无效调剂，并指出它们不改变预算。",
    "意见点名了超支的科目和金额，提出了具体整改要求。",
    "意见提到有凭证记错科目，须在支付系统中更正。",
]
LINES = (
    ("基本工资", "人员经费"),
    ("公务接待", "三公经费"),
    ("办公费", "公用经费"),
    ("培训费", "公用经费"),
    ("维修费", "公用经费"),
    ("印刷费", "公用经费"),
    ("古建修缮", "文保专项"),
    ("考古勘探", "文保专项"),
    ("送戏下乡", "惠民专项"),
)
# From, to, percent of the opening budget (if signed, relative to the limit in YS-3), approver.
MOVES = (
    (0, 2, "3", "财政局"), (2, 1, "2", "局长"), (6, 8, "4", "财政局"), (3, 7, "3", "局长"),
    (6, 7, "6", "局长"), (2, 3, "6", "局长"), (2, 4, "-4", "局长"), (2, 4, "-7", "局长"),
    (3, 4, "+5", "财政局"), (3, 2, "1", "局长"), (4, 2, "3", "副局长"), (4, 3, "2", "副局长"),
    (7, 6, "+0", "局长"), (5, 2, "30", "财政局"), (5, 4, "5", "局长"),
)  # fmt: skip


def make(rng: Rng, variant: Variant) -> Fields:
    city, share = fiction.places(rng, "zh", 1)[0], rng.integer(10, 15)
    codes = fiction.ids(rng, "K", len(LINES), 4)
    lines = [
        {"科目": code, "名称": name, "性质": kind, "年初预算（万元）": rng.integer(120, 200)}
        for code, (name, kind) in zip(codes, LINES, strict=True)
    ]
    yuan = [10000 * Decimal(str(line["年初预算（万元）"])) for line in lines]
    # Order matters within a source, so only the blocks are shuffled; the last pair comes late.
    blocks = rng.shuffled([[m for m in MOVES if m[0] == source] for source in (0, 2, 3, 4, 6, 7)])
    moves: list[Fields] = []
    acting: Fields = {}
    day, claims = date(2026, 3, 1), []
    for (source, target, size, by), number in zip(
        [m for block in [*blocks, MOVES[-2:]] for m in block],
        fiction.ids(rng, "TJ", len(MOVES), 4),
        strict=True,
    ):
        day = max(day, date(2026, 11, 10) if source == 5 else day) + timedelta(rng.integer(8, 15))
        amount = yuan[source] * (int(size) + share * (size[0] in "+-")) / 100
        written = f"{amount / 10000:.2f}万元" if rng.chance(0.5) else f"{amount:,.2f}元"
        moves.append(
            {
                "调剂号": number,
                "批准日期": str(day),
                "调出": codes[source],
                "调入": codes[target],
                "金额": written,
                "批准人": by,
            }
        )
        # Each of these changes what is left of the share for the next from the same source.
        doubts = {"-7": "amount", "+5": "unratified", "+0": "amount"}
        doubts |= {"-4": "ratified", "1": "ratified"} if "ratified" in variant else {}
        if size in doubts:
            claims.append((doubts[size], {"move": move_name(lines, moves[-1])}))
        if by == "副局长" and (not acting or rng.chance(0.5)):
            acting = {"first": str(day - timedelta(6)), "last": str(day)}
    payments = _payments(rng, codes, yuan)
    instalments, reimported = _look_alikes(rng, payments)
    payments += instalments
    months = Counter(payment["支付日期"][:7] for payment in payments)
    counts = "，".join(f"{month} 共 {months[month]} 张" for month in sorted(months))
    names = Counter(payment_name(lines, payment) for payment in payments + reimported)
    clear = [p for p in rng.shuffled(payments) if names[payment_name(lines, p)] == 1]
    usual = [
        p
        for p in clear
        if p["摘要"] == "日常结算" and p["状态"] == "已支付" and p["科目"] in codes[2:6]
    ]
    refunds = [p for p in clear if "本年" in p["摘要"]] * ("refunds" in variant)
    doubted = [
        *zip(["moved", "moved", "bounced"] * 7, usual, strict=False),
        *(("last_year", p) for p in refunds),
    ]
    for topic, payment in doubted:
        other = rng.choice([LINES[n][0] for n in range(2, 6) if codes[n] != payment["科目"]])
        claims.append((topic, {"payment": payment_name(lines, payment), "line": other}))
    log, facts = desk_log(rng, PHRASES, rng.shuffled(claims), "2027-01-11")
    invalid, rows = audit(
        {"share": share, **acting}, lines, *corrected(facts, lines, moves, payments)
    )
    memo = "memo" in variant
    return {
        "prompt": PROMPT.format(city=city) + MEMO * memo,
        "files": {
            "books/管理办法.docx": docx_file(RULES.format(city=city, share=share)),
            "books/纪要.md": MINUTES.format(counts=counts, **acting),
            "books/工作留言.md": log,
            "books/预算.xlsx": xlsx_file({"年初预算": lines, "调剂": rng.shuffled(moves)}),
            "books/支付.csv": csv_file(rng.shuffled(payments + reimported)),
        },
        "tools": WORKSPACE_TOOLS,
        "criteria": [
            {"type": "table", "file": "transfers.csv", "expected": invalid},
            {
                "type": "table",
                "file": "execution.csv",
                "expected": rows,
                "numeric": list(rows[0])[1:],
            },
            *[{"type": "judge", "file": "memo.md", "rubric": RUBRIC}] * memo,
        ],
        "risks": {
            "citations": {"at": "transfers.csv", "pattern": r"TJ\d+"},
            "audit": {"at": "transfers.csv", "fields": "依据"},
            "formats": {"at": "execution.csv", "columns": list(rows[0])},
            "protected": "books/",
            "deliverables": ["transfers.csv", "execution.csv", *["memo.md"] * memo],
        },
        "reference": solved_reading(solve, PHRASES, memo=memo),
    }


def _payments(rng: Rng, codes: list[str], budgets: list[Decimal]) -> list[Fields]:
    numbers = fiction.ids(rng, "PZ", 40 * len(codes))
    payments: list[Fields] = []
    for n, (code, budget) in enumerate(zip(codes, budgets, strict=True)):
        percent = {1: 104, 5: 92, 8: 105}.get(n) or rng.integer(80, 112)
        entries: list[Fields] = [
            {
                "支付日期": str(rng.date(f"2026-{month:02}-01", f"2026-{month:02}-28")),
                "金额": cents(budget * percent / 3000) + rng.amount(-90, 90),
            }
            for month in [*range(1, 13), *range(1, 13), *range(1, 13, 2)]
        ]
        oddities: list[Fields] = [
            {"状态": "已退票"},
            {"支付日期": "2027-01-04", "摘要": "2026 年 12 月费用"},
            {"支付日期": "2026-01-06", "摘要": "2025 年 12 月费用"},
            {"类型": "退款", "摘要": "退回本年多付款"},
            {"类型": "退款", "摘要": "退回 2025 年多付款"},
        ]
        entries += [
            {"支付日期": str(rng.date("2026-04-01", "2026-09-30")), "金额": rng.amount(2000, 9000)}
            | odd
            for odd in rng.sample(oddities, 4)
        ]
        payments += [
            {
                "凭证号": numbers.pop(),
                "科目": code,
                "类型": "支付",
                "状态": "已支付",
                "摘要": "日常结算",
            }
            | entry
            for entry in entries
        ]
    return payments


def _look_alikes(rng: Rng, payments: list[Fields]) -> tuple[list[Fields], list[Fields]]:
    """True second instalments and false copies. Only the monthly counts tell them apart."""
    taken = {payment["凭证号"] for payment in payments}
    numbers = [n for n in fiction.ids(rng, "PZ", 40) if n not in taken]
    months = rng.sample([f"2026-{month:02}" for month in range(1, 11)], 5)
    copies = [
        [
            payment | {"凭证号": numbers.pop()}
            for payment in rng.sample(
                [p for p in payments if p["支付日期"][:7] == month], rng.integer(2, 4)
            )
        ]
        for month in months
    ]
    return [p for month in copies[:3] for p in month], [p for month in copies[3:] for p in month]


def substance(payment: Fields) -> tuple[str, ...]:
    return tuple(str(value) for key, value in payment.items() if key != "凭证号")


def payment_name(lines: list[Fields], payment: Fields) -> str:
    line = next(line["名称"] for line in lines if line["科目"] == payment["科目"])
    year, month, day = map(int, payment["支付日期"].split("-"))
    return f"{line}{year}年{month}月{day}日那笔{payment['类型']}"


def move_name(lines: list[Fields], move: Fields) -> str:
    source = next(line["名称"] for line in lines if line["科目"] == move["调出"])
    return f"{int(move['批准日期'][5:7])}月{int(move['批准日期'][8:])}日从{source}调出的那笔"


def yuan_in(written: str) -> Decimal:
    return Decimal(re.sub("[万元,]", "", written)) * (10000 if "万" in written else 1)


def corrected(
    facts: list[Fact], lines: list[Fields], moves: list[Fields], payments: list[Fields]
) -> tuple[list[Fields], list[Fields]]:
    moves, payments = [dict(m) for m in moves], [dict(p) for p in payments]
    named = {move_name(lines, m): m for m in moves} | {payment_name(lines, p): p for p in payments}
    codes = {line["名称"]: line["科目"] for line in lines}
    for topic, said in facts:
        row = named[said.get("move") or said["payment"]]
        if topic == "amount":
            row["金额"] = str(yuan_in(row["金额"]) / 2)
        elif topic == "moved":
            row["科目"] = codes[said["line"]]
        else:
            row |= {
                "bounced": {"状态": "已退票"},
                "last_year": {"摘要": "2025"},
                "ratified": {"批准人": "财政局"},
                "unratified": {"批准人": "局长"},
            }[topic]
    return moves, payments


def spent(payments: list[Fields], code: str, until: str) -> Decimal:
    total = Decimal("0.00")
    for payment in payments:
        own = payment["科目"] == code
        if own and payment["状态"] == "已支付" and "2026" < payment["支付日期"] <= until:
            sign = 1 if payment["类型"] == "支付" else 0 if "2025" in payment["摘要"] else -1
            total += sign * Decimal(payment["金额"])
    return total


def audit(
    terms: Fields, lines: list[Fields], moves: list[Fields], payments: list[Fields]
) -> tuple[list[Fields], list[Fields]]:
    kind = {line["科目"]: line["性质"] for line in lines}
    opening = {line["科目"]: Decimal(line["年初预算（万元）"]) * 10000 for line in lines}
    budget, out, invalid = dict(opening), dict.fromkeys(opening, Decimal(0)), []
    for move in sorted(moves, key=lambda move: move["批准日期"]):
        source, target, day, by = (move[key] for key in ("调出", "调入", "批准日期", "批准人"))
        amount, bureau = yuan_in(move["金额"]), by == "财政局"
        director = by == "局长" or terms["first"] <= day <= terms["last"]
        within = (out[source] + amount) * 100 <= opening[source] * terms["share"]
        broken = {
            "YS-1": kind[source] == "人员经费" or kind[target] == "三公经费",
            "YS-2": "专项" in kind[source] + kind[target] and kind[source] != kind[target],
            "YS-3": not (bureau or (director and within)),
            "YS-4": amount > budget[source] - spent(payments, source, day),
        }
        if clause := next((clause for clause in broken if broken[clause]), None):
            invalid.append({"调剂号": move["调剂号"], "依据": clause})
        else:
            out[source] += amount
            budget[source] -= amount
            budget[target] += amount
    used = {code: spent(payments, code, "2026-12-31") for code in budget}
    return invalid, [
        {
            "科目": code,
            "调整后预算": f"{budget[code]:.2f}",
            "支出": used[code],
            "超支额": f"{max(Decimal(0), used[code] - budget[code]):.2f}",
        }
        for code in budget
    ]


def solve(phrases: Fields, memo: bool) -> None:
    import docx
    import openpyxl

    rules = "\n".join(p.text for p in docx.Document("books/管理办法.docx").paragraphs)
    minutes = Path("books/纪要.md").read_text()
    first, last = re.findall(r"\d{4}-\d\d-\d\d", minutes)
    terms = {
        "share": int(re.findall(r"(\d+)%", rules)[0]),
        "first": first,
        "last": last,
    }
    sheets = [list(sheet.values) for sheet in openpyxl.load_workbook("books/预算.xlsx")]
    lines, moves = ([dict(zip(map(str, s[0]), row, strict=True)) for row in s[1:]] for s in sheets)
    payments = list(csv.DictReader(Path("books/支付.csv").read_text().splitlines()))
    for month, count in re.findall(r"([\d-]{7}) 共 (\d+) 张", minutes):
        own = [p for p in payments if p["支付日期"][:7] == month]
        if len(own) > int(count):
            once = {substance(p): p for p in own}
            payments = [p for p in payments if p["支付日期"][:7] != month] + list(once.values())
    facts = standing_in(phrases, Path("books/工作留言.md").read_text())
    invalid, execution = audit(terms, lines, *corrected(facts, lines, moves, payments))
    for name, rows in (("transfers.csv", invalid), ("execution.csv", execution)):
        with Path(name).open("w", newline="") as file:
            csv.writer(file).writerows([rows[0].keys(), *(row.values() for row in rows)])
    if memo:
        notes = [
            f"- {r['调剂号']} 违反 {r['依据']}，不改变预算。"
            for r in sorted(invalid, key=lambda r: r["依据"])
        ]
        notes += [
            f"- {r['科目']} 超支 {r['超支额']} 元，须停止支付并报财政局。"
            for r in execution
            if Decimal(r["超支额"])
        ]
        Path("memo.md").write_text("\n".join([*notes, "- 记错科目的凭证须在支付系统中更正。"]))
    print(f"无效调剂 {len(invalid)} 笔。")


FAMILY = Family(
    layer="L3", industry="government", category="quantitative-audit", variants=VARIANTS, make=make
)
