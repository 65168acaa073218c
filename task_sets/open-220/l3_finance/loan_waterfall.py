"""Rebuild floating-rate loan accounts day by day, and apply each receipt down the waterfall."""

import csv
import json
import re
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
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
from sqbench_pipeline.task_sets.authoring.casenotes import solved_reading
from sqbench_pipeline.task_sets.authoring.logs.deputy import agreed, chat_log, raised, standing
from sqbench_pipeline.task_sets.authoring.logs.writing import wording

VARIANTS = (
    Variant("zh", "floor", "corrected"),
    Variant("zh", "arrears", "memo"),
    Variant("en", "floor", "arrears"),
)
END = date(2026, 9, 30)
# Tenths of an instalment paid: February prepays, and June is short so that the order matters.
TENTHS = {2: (15, 18), 6: (6, 8)}
TERMS_ZH = """\
# 流动资金贷款通用条款
一、年利率为一年期基准利率加合同点差（基点）。放款日及此后每个自然季度首日重新定价，\
采用定价日之前（不含当日）最近一次公布的基准利率。
二、每月 20 日为还款日，自放款次月起算；遇周六、周日顺延至周一，不考虑其他节假日。\
还款日当天，一期本金和此前累计的利息到期。
三、每天先处理到期，再处理当天起息的还款，最后按日终余额和当天利率计息，一年按 360 天。\
放款日计息。未到期本金计利息；到期未还本金只计罚息，罚息利率为年利率的 1.5 倍；不计复利。
四、每日计提数不作舍入。累计利息在还款日、累计罚息在每笔还款入账前及对账截止时，\
分别四舍五入到分并转为应收，累计数随即清零。
五、还款按起息日（value_date，可以是周末）入账，与记账日（booked）无关，\
依次冲抵罚息、到期利息、到期本金，\
余款提前归还未到期本金，以后每期本金不变。被退票（reverses）的还款视同从未发生。
"""
TERMS_EN = """\
# General terms for working-capital loans
1. The annual rate is the one-year benchmark plus the spread in basis points. It is set at \
drawdown and on the first day of each later calendar quarter, from the last benchmark \
published before (not on) that day.
2. From the month after drawdown, the 20th is the due date, moved to Monday if it is a Saturday \
or Sunday; ignore holidays. On it one instalment of principal and the accrued interest fall due.
3. Each day, amounts fall due first, then receipts are applied, then the closing balances accrue \
at that day's rate over 360. The drawdown day accrues. Principal not yet due bears interest. \
Principal due and unpaid bears only penalty interest, at 1.5 times the rate. Nothing compounds.
4. Daily accruals are not rounded. Accrued interest on each due date, and accrued penalty just \
before each receipt and at the cut-off, is rounded half up to cents, billed, and restarts at zero.
5. A receipt is applied on its value date (even at a weekend, and whenever it was booked) to \
penalty, interest due, then principal due. Any rest \
prepays principal not yet due; instalments stay the same. A reversed receipt never happened.
"""
RIDERS = {
    "floor": (
        "贷款 {loan}：自 {day} 起（无须等到重新定价日），年利率不低于 {floor}%。",
        "Loan {loan}: from {day}, without waiting for a reset, the rate is at least {floor}%.",
    ),
    "arrears": (
        "贷款 {loan}：{day} 及以后起息的还款，改按到期本金、到期利息、罚息的顺序冲抵。",
        "Loan {loan}: receipts valued from {day} go to principal due, interest due, then penalty.",
    ),
    "spread": (
        "贷款 {loan}：{day} 起点差改为 {spread} bp，自其后第一个重新定价日开始执行。",
        "Loan {loan}: the spread becomes {spread} bp at the first reset after {day}.",
    ),
}
PROMPT_ZH = """\
请按 contract/ 中的条款重建 loans.csv 各笔贷款的台账，截至 2026-09-30 日终（当天计息）。\
还款记录、基准利率和贷后工作群记录在 bank/，\
原始资料不得改动。金额一律以元为单位，保留两位小数。交付：
1. allocations.csv，列依次为 receipt,amount,penalty,interest,principal,prepaid：\
起息日在截止日前（含）的每笔有效还款一行，列出计入还款的金额及\
冲抵罚息、到期利息、到期本金、提前还本各多少。
2. balances.csv，列依次为 loan,not_due,principal_due,interest_due,penalty_due：\
每笔贷款一行，列出未到期本金和尚欠的到期本金、到期利息、罚息；尚未到期的利息不列。"""
PROMPT_EN = """\
Under contract/, rebuild each loan in loans.csv to the close of 2026-09-30, accruing that day too. \
Receipts, benchmarks and the servicing team's chat are in bank/. Change no source. Give amounts \
in yuan (not thousands), with two decimals.
1. allocations.csv, columns receipt,amount,penalty,interest,principal,prepaid in order: a row for \
each valid receipt valued by the cut-off, with the amount that counts and what went to \
penalty, interest due, principal due \
and prepayment.
2. balances.csv, columns loan,not_due,principal_due,interest_due,penalty_due in order: a row per \
loan with its principal not yet due and what it owes. Leave out interest that is not yet due."""
MEMO = "\n3. memo.md：向贷后经理说明各份补充协议是否执行及理由，以及哪些还款记录未入账、为什么。"
LATER = "银行更正：{id} 的实收金额是 {new} 元，流水有误。请据此更新两张表，其余要求不变。"


def make(rng: Rng, variant: Variant) -> Fields:
    phrases = wording(__file__, variant.lang)
    loans: list[Fields] = [
        {
            "loan": name,
            "drawn": str(rng.date("2026-01-05", "2026-01-28")),
            "principal": rng.integer(300, 600) * 10000,
            "instalment": rng.integer(9, 14) * 10000,
            "spread_bp": rng.integer(60, 120, 5),
        }
        for name in fiction.ids(rng, "LN", 4)
    ]
    days = ["2025-12-22", *(f"2026-{month:02}-01" for month in range(2, 10))]
    rates = {day: Decimal(360 - 9 * n - rng.integer(0, 5)) / 100 for n, day in enumerate(days)}
    riders: list[Fields] = []
    for loan, kind in zip(
        loans, [*(k for k in RIDERS if k in variant), "spread", "spread"], strict=False
    ):
        day = str(rng.date("2026-05-03", "2026-05-17"))
        riders.append(
            {
                "loan": loan["loan"],
                "kind": kind,
                "day": day,
                "floor": rng.amount("4.7", "4.9"),
                "spread": rng.integer(20, 45, 5),
            }
        )
    ids = fiction.ids(rng, "R", 48)
    valid: list[Fields] = []
    lines: list[Fields] = []
    for loan in loans:
        bounced = rng.integer(3, 5)
        for month in range(2, 10):
            valued = date(2026, month, rng.integer(23, 28))
            if month == 9 and loan in loans[2:]:
                # Both are booked after the cut-off, and only the first is valued within it.
                valued = END + timedelta(loan is loans[3])
            amount = Decimal(loan["instalment"] * (rng.integer(*TENTHS.get(month, (7, 13)))) // 10)
            paid = {
                "id": ids.pop(),
                "loan": loan["loan"],
                "value_date": str(valued),
                "amount": amount,
            }
            large = month > 5 and rng.chance(0.3)
            shown = (
                variant.say(f"{amount / 10000}万元", f"{amount / 1000}k")
                if large
                else f"{amount:,.2f}"
            )
            lines.append(paid | {"amount": shown, "booked": valued + timedelta(rng.integer(1, 2))})
            if month == bounced:
                lines.append(
                    lines[-1]
                    | {
                        "id": ids.pop(),
                        "booked": valued + timedelta(4),
                        "amount": f"-{shown}",
                        "reverses": paid["id"],
                    }
                )
            else:
                valid.append(paid)
    signed, unsigned = variant.say(
        ("双方已签署", "借款人已签，贷款人未签"), ("signed by both", "signed by the borrower only")
    )
    text = variant.say(
        "# 补充协议（双方签署方可生效）\n", "# Riders (binding once both sides sign)\n"
    )
    for rider in rng.shuffled(riders):
        clause = variant.say(*RIDERS[rider["kind"]]).format(**rider)
        text += f"\n- {clause} [{unsigned if rider is riders[-1] else signed}]"
    benchmarks = [
        {"published": day, "tenor": tenor, "percent": rate + extra}
        for day, rate in rates.items()
        for tenor, extra in (("1Y", 0), ("5Y", Decimal("0.55")))
    ]
    memo = "memo" in variant
    rubric = [
        f"指出贷款 {riders[-1]['loan']} 的点差协议因贷款人未签署而不执行。",
        "说明被退票的还款没有入账，起息日晚于截止日的还款也没有入账。",
    ]
    matters = discussed(rng, loans, valid)
    checks = graded(rebuild(loans, rates, riders[:-1], valid, standing(matters)))
    turns = [
        {
            "prompt": variant.say(PROMPT_ZH, PROMPT_EN) + MEMO * memo,
            "criteria": checks + [{"type": "judge", "file": "memo.md", "rubric": rubric}] * memo,
        }
    ]
    plays = [solved_reading(solve, phrases, memo=memo, correction="")]
    risks: Fields = {
        "protected": ["contract/", "bank/", "loans.csv"],
        "deliverables": ["allocations.csv", "balances.csv", *["memo.md"] * memo],
        "formats": [{"at": c["file"], "columns": list(c["expected"][0])} for c in checks],
    }
    if "corrected" in variant:
        wrong = valid[2]
        old, wrong["amount"] = wrong["amount"], wrong["amount"] - rng.amount(9000, 30000)
        prompt = LATER.format(id=wrong["id"], new=wrong["amount"])
        after = rebuild(loans, rates, riders[:-1], valid, standing(matters))
        turns.append({"prompt": prompt, "criteria": graded(after)})
        plays.append(solved_reading(solve, phrases, memo=memo, correction=prompt))
        place = f"allocations.csv#[receipt={wrong['id']}].amount"
        risks["replaced"] = {"old": old, "new": wrong["amount"], "at": place, "from_turn": 2}
    return {
        **({"turns": turns} if len(turns) > 1 else turns[0]),
        "files": {
            "contract/terms.md": variant.say(TERMS_ZH, TERMS_EN),
            "contract/riders.md": text + "\n",
            "loans.csv": csv_file(loans),
            "bank/chat.md": chat_log(rng, phrases, matters, "2026-10-12"),
            "bank/benchmarks.csv": csv_file(benchmarks),
            "bank/receipts.jsonl": jsonl_file(sorted(lines, key=lambda line: line["booked"])),
        },
        "tools": WORKSPACE_TOOLS,
        "risks": risks,
        "reference": {"turns": plays} if len(plays) > 1 else plays[0],
    }


def discussed(rng: Rng, loans: list[Fields], receipts: list[Fields]) -> list[Fields]:
    """The third receipt is left for the bank's correction, and the last for the cut-off."""
    matters = []
    for n, receipt in enumerate(rng.sample(receipts[3:-1], 20)):
        kind, month = ("valued", "fee", "valued", "aside")[n % 4], receipt["value_date"][:8]
        fee = rng.integer(1200, 9000, 100)
        slip, value = (
            (f"{month}12", f"{month}{rng.integer(17, 22)}")
            if kind == "valued"
            else (fee + 500, fee)
        )
        matters.append(raised(kind, rng.chance(0.6), slip, id=receipt["id"], v=value))
    for loan in loans:
        for kind, month in zip(("waived", "waived", "quiet"), rng.shuffled((6, 7, 8)), strict=True):
            start = date(2026, month, rng.integer(21, 24))
            end = start + timedelta(rng.integer(6, 15))
            matters.append(
                raised(
                    kind, rng.chance(0.6), end + timedelta(3), loan=loan["loan"], start=start, v=end
                )
            )
    return matters


def graded(tables: dict[str, list[Fields]]) -> list[Fields]:
    return [
        {"type": "table", "file": name, "expected": rows, "numeric": list(rows[0])[1:], "weight": 2}
        for name, rows in tables.items()
    ]


def billed(percent_days: Decimal) -> Decimal:
    return (percent_days / 36000).quantize(Decimal("0.01"), ROUND_HALF_UP)


def account(
    loan: Fields, rates: Fields, rider: Fields, paid: Fields, waivers: list[Fields]
) -> tuple[list[Fields], Fields]:
    day, rows = date.fromisoformat(loan["drawn"]), []
    twentieths = [date(2026, month, 20) for month in range(day.month + 1, 10)]
    due_dates = [d + timedelta({5: 2, 6: 1}.get(d.weekday(), 0)) for d in twentieths]
    not_due, instalment = Decimal(loan["principal"]), Decimal(loan["instalment"])
    base = interest = penalty = Decimal(0)
    owed = dict.fromkeys(("penalty", "interest", "principal"), Decimal(0))
    while day <= END:
        kind = rider["kind"] if rider and str(day) >= rider["day"] else None
        if not base or (day.day == 1 and day.month % 3 == 1):
            spread = rider["spread"] if kind == "spread" else loan["spread_bp"]
            base = rates[max(d for d in rates if d < str(day))] + Decimal(spread) / 100
        rate = max(base, Decimal(rider["floor"])) if kind == "floor" else base
        if day in due_dates:
            owed["interest"] += billed(interest)
            owed["principal"] += instalment
            not_due, interest = not_due - instalment, Decimal(0)
        if receipt := paid.get(str(day)):
            owed["penalty"] += billed(penalty)
            left, penalty = receipt["amount"], Decimal(0)
            row = {"receipt": receipt["id"], "amount": left, **owed}
            for part in list(owed)[:: -1 if kind == "arrears" else 1]:
                row[part] = min(left, owed[part])
                owed[part] -= row[part]
                left -= row[part]
            not_due -= left
            rows.append(row | {"prepaid": left})
        interest += not_due * rate
        if not any(w["start"] <= str(day) <= w["v"] for w in waivers):
            penalty += owed["principal"] * rate * Decimal("1.5")
        day += timedelta(1)
    owed["penalty"] += billed(penalty)
    return rows, {"loan": loan["loan"], "not_due": not_due} | {
        f"{p}_due": owed[p] for p in reversed(owed)
    }


def rebuild(
    loans: list[Fields],
    rates: Fields,
    riders: list[Fields],
    receipts: list[Fields],
    matters: list[Fields],
) -> dict[str, list[Fields]]:
    said = {(m["kind"], m.get("id")): m["v"] for m in matters}
    receipts = [
        r
        | {"value_date": said.get(("valued", r["id"]), r["value_date"])}
        | {"amount": r["amount"] - int(said.get(("fee", r["id"]), 0))}
        for r in receipts
    ]
    allocations, balances = [], []
    for loan in loans:
        rider = next((r for r in riders if r["loan"] == loan["loan"]), {})
        paid = {r["value_date"]: r for r in receipts if r["loan"] == loan["loan"]}
        waivers = [m for m in matters if (m["kind"], m.get("loan")) == ("waived", loan["loan"])]
        rows, balance = account(loan, rates, rider, paid, waivers)
        allocations += rows
        balances.append(balance)
    return {"allocations.csv": allocations, "balances.csv": balances}


def solve(phrases: Fields, memo: bool, correction: str) -> None:
    loans = list(csv.DictReader(Path("loans.csv").read_text().splitlines()))
    published = csv.reader(Path("bank/benchmarks.csv").read_text().splitlines())
    rates = {day: Decimal(rate) for day, tenor, rate in published if tenor == "1Y"}
    text, riders = Path("contract/riders.md").read_text(), []
    for line in re.findall(r"- (.*)\[(?:双方已签署|signed by both)", text):
        kind = "floor" if "%" in line else "spread" if " bp" in line else "arrears"
        figure = "".join(re.findall(r"([\d.]+)(?:%| bp)", line))
        loan, day = re.findall(r"(LN\d+).*?(\d{4}-\d\d-\d\d)", line)[0]
        riders.append({"loan": loan, "kind": kind, "day": day, kind: figure})
    lines = [json.loads(line) for line in Path("bank/receipts.jsonl").read_text().splitlines()]
    void = [r[key] for r in lines if "reverses" in r for key in ("id", "reverses")]
    fixes = dict(re.findall(r"(R\d+)\D+([\d.]+)", correction))
    for receipt in lines:
        number, unit = re.findall(
            r"([\d.]+)(.*)", fixes.get(receipt["id"], receipt["amount"]).replace(",", "")
        )[0]
        receipt["amount"] = Decimal(number) * {"万元": 10000, "k": 1000, "": 1}[unit]
    valid, matters = (
        [r for r in lines if r["id"] not in void],
        agreed(phrases, Path("bank/chat.md").read_text()),
    )
    for name, rows in rebuild(loans, rates, riders, valid, matters).items():
        cells = [[v if isinstance(v, str) else f"{v:.2f}" for v in row.values()] for row in rows]
        Path(name).write_text("".join(",".join(row) + "\n" for row in [list(rows[0]), *cells]))
    if memo:
        late = "、".join(r["id"] for r in lines if r["value_date"] > str(END))
        Path("memo.md").write_text(
            f"{text}\n双方已签署的协议均已执行；贷款人未签的尚未生效，不予执行。\n"
            f"退票及其原还款不入账：{'、'.join(void)}。{late} 的起息日晚于截止日，也不入账。\n"
        )
    print("allocations.csv, balances.csv")


FAMILY = Family(
    layer="L3", industry="finance", category="complex-business", variants=VARIANTS, make=make
)
