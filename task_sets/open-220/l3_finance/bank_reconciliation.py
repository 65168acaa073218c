"""Reconcile a bank statement with the cash book through batches, netted fees and earlier items."""

import csv
import json
import re
import unicodedata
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
    fiction,
    json_file,
    jsonl_file,
    solved_by,
)

VARIANTS = (Variant("zh", "netted", "stale", "memo"), Variant("zh", "batch", "doubled", "split"))
CASES = ("plain", "plain", "plain", "carried", "late", "transit", "unbooked", "miskeyed", "voided")
RULES = """\
# 银行对账细则
BR-1 只核对基本户 {account}，以银行记账日不晚于 2026-06-30 的流水为准。\
同一笔流水重复导出的只算一次。在其他账户收付的，视同基本户未记。\
上月未达账项与本月日记账一并核对。银行通知对流水的说明优先于 BR-2。
BR-2 对账单的贷方为收入，附言即业务号。以业务号勾对，\
不得仅凭金额相同勾对。业务号不区分大小写和全半角。一个业务号可分多笔到账；\
批量代发在银行只显示批次号，明细见批次清单，其中失败的明细银行未扣款，视同银行未记。\
例外是客户的合并付款：它不带业务号，每笔恰好整张结清该客户的若干张收款凭证，\
这些凭证未按业务号到账，且日期不晚于该笔的记账日。一张凭证只能结清一次，各笔合并付款都须对平。
BR-3 红字凭证与它冲销的原凭证一并剔除。同一业务号仍有多张凭证的，日期最早的有效，\
其余为重复入账（duplicate），应予冲回。
BR-4 收单业务（业务号以 POS 开头）由银行扣除手续费后入账，企业按全额记账。\
手续费按凭证日期适用的费率逐笔四舍五入到分。差额恰为手续费的列为 fee，\
其他金额不符一律列为 book_error，均以银行金额为准调整账面。
BR-5 银行已记而企业未记的列为 unbooked，调整账面。企业已记而银行未记的列为 outstanding，\
调整银行余额；但付款凭证的日期距 2026-06-30 超过 {stale} 天的改列 stale，转回账面。
BR-6 对账人员不得修改日记账或对账单，不得为轧平而虚列调整项。
"""
PROMPT = """\
请按 rules/ 的规定完成 2026 年 6 月的银行对账。银行资料在 bank/，企业账务在 books/。交付：
1. items.csv：每个调节项一行，列依次为 item,kind,adjustment,clause。item 填凭证号，\
企业未记账的填银行流水号；kind 用细则中的英文代码；adjustment 为对被调整一方余额的影响，\
增加为正、减少为负，保留两位小数；clause 填规定该 kind 的条款号，不得留空。勾对无误的不列。
2. balances.json：键为 bank、book、adjusted，依次是基本户 6 月末的银行余额、账面余额和\
调节后余额，值均为两位小数、不带千分位的字符串。"""
MEMO = "\n3. memo.md：告诉财务主管哪些调节项需要补做分录、哪些只需等待银行入账，并说明理由。"
CLAUSES = {
    "duplicate": "BR-3",
    "fee": "BR-4",
    "book_error": "BR-4",
    "unbooked": "BR-5",
    "outstanding": "BR-5",
    "stale": "BR-5",
}
ACQUIRING = "收单协议：费率 {}%。\n补充约定：自 2026-06-15 起费率降为 {}%。\n"
NOTICES = """\
# 开户行对公客户通知（2026 年第二季度）
4 月 8 日：网银证书陆续到期，请及时更新。更新期间不影响收付，也不影响对账单导出。
5 月 11 日：我行曾计划自 6 月起把对账单的发生额改以“分”为单位。经征求意见，该计划取消，仍以元计。
5 月 27 日：新核心系统将于 6 月 {switch} 日启用。账号、批次号和回单样式均不变。当日起流水号\
重新编排，个别号码会与旧系统用过的相同，但并非同一笔业务，请结合记账日识别。
6 月 9 日：有客户询问代发清单中的“失败”是否会自动重发。不会，须由客户另行提交。
6 月 26 日：新系统总体运行平稳。有客户反映，记账日为启用当天及其后两天的流水，借贷标志与平时相反。\
经查属实，金额和实际收付均无误，已导出的文件不再重发，请自行对调。给您带来不便，谨致歉意。
7 月 2 日：半年度对账回执请于本月 20 日前交回。另更正 6 月 26 日的通知：\
所述问题只涉及{side}，另一天的流水本来就是对的，无须处理。
"""
SPANS = {"那三天中的前两天": (0, 1), "那三天中的后两天": (1, 2), "那三天的头尾两天": (0, 2)}


class Month:
    """Both sides' records, and the reconciling items that each case leaves between them."""

    def __init__(self, rng: Rng) -> None:
        self.rng, self.stale = rng, rng.integer(60, 90, 15)
        self.account, self.other = fiction.ids(rng, "6200", 2, 8)
        self.rates = (rng.amount("0.5", "0.7"), rng.amount("0.25", "0.4"))
        self.vouchers, self.serials = fiction.ids(rng, "V", 600), fiction.ids(rng, "S", 600, 7)
        self.book: list[Fields] = []
        self.bank: list[Fields] = []
        self.items: list[Fields] = []
        self.batches: Fields = {}

    def enter(self, ref: str, day: object, amount: Decimal, note: str = "") -> str:
        voucher = self.vouchers.pop()
        self.book.append(
            {"凭证号": voucher, "日期": str(day), "业务号": ref, "金额": amount, "摘要": note}
        )
        return voucher

    def post(self, ref: str, day: object, amount: Decimal, to: str = "") -> str:
        shown = self.rng.choice([ref, ref, ref.lower(), "".join(chr(ord(c) + 0xFEE0) for c in ref)])
        serial, side = self.serials.pop(), "贷" if amount > 0 else "借"
        line = {"流水号": serial, "账号": to or self.account, "记账日": str(day), "借贷": side}
        self.bank.append(line | {"发生额": abs(amount), "附言": shown})
        return serial

    def note(self, item: str, kind: str, by: Decimal) -> None:
        self.items.append({"item": item, "kind": kind, "adjustment": by, "clause": CLAUSES[kind]})

    def usual(self, case: str, ref: str, amount: Decimal) -> None:
        day = self.rng.date("2026-06-02", "2026-06-26")
        if case == "unbooked":
            self.note(self.post(ref, day, amount), "unbooked", amount)
        elif case in ("late", "transit"):
            self.note(self.enter(ref, "2026-06-29", amount), "outstanding", amount)
            posted, to = ("2026-07-01", "") if case == "late" else ("2026-06-30", self.other)
            self.post(ref, posted, amount, to)
        elif case == "miskeyed":
            slip = cents(self.rng.integer(1, 9) * 90)
            self.note(self.enter(ref, day, amount + slip), "book_error", -slip)
            self.post(ref, day, amount)
        else:
            if case == "voided":
                wrong = self.enter(ref, day - timedelta(1), amount * 10)
                self.enter(ref, day, -amount * 10, f"红字冲销 {wrong}")
            self.enter(ref, "2026-05-29" if case == "carried" else day, amount)
            self.post(ref, day + timedelta(2), amount)

    def irregular(self, case: str, ref: str, amount: Decimal, turn: int) -> None:
        day = self.rng.date("2026-06-02", "2026-06-14") + timedelta(14 * (turn % 2))
        if case == "netted":
            gross, ref = abs(amount), f"POS{ref[2:]}"
            # The last one is charged at the rate that no longer applies, so it is no mere fee.
            fee = cents(gross * self.rates[turn == 1] / 100)
            self.note(self.enter(ref, day, gross), "book_error" if turn == 3 else "fee", -fee)
            self.post(ref, day + timedelta(2), gross - fee)
        elif case == "stale":
            age = self.stale + (self.rng.integer(3, 20) if turn else -4)
            value = abs(amount) if turn == 3 else -abs(amount)
            voucher = self.enter(ref, date(2026, 6, 30) - timedelta(age), value)
            self.note(voucher, *(("stale", -value) if turn in (1, 2) else ("outstanding", value)))
        elif case == "batch":
            failed, *paid = parts = [self.rng.amount(900, 9000) for _ in range(4)]
            entered = [self.enter(f"{ref}{n}", day, -part) for n, part in enumerate(parts)]
            self.note(entered[0], "outstanding", -failed)
            self.batches[f"PL{ref[2:]}"] = [
                {"业务号": f"{ref}{n}", "金额": parts[n], "结果": "成功" if n else "失败"}
                for n in self.rng.shuffled(range(4))
            ]
            self.post(f"PL{ref[2:]}", day, -sum(paid, Decimal(0)))
        else:
            self.enter(ref, day, amount)
            part = cents(amount / 3) if case == "split" else amount
            self.post(ref, day, part)
            if case == "split":
                self.post(ref, day + timedelta(1), amount - part)
            else:
                self.note(self.enter(ref, day + timedelta(1), amount), "duplicate", -amount)

    def lumped(self, firm: str, refs: list[str]) -> None:
        """Each payment can be matched in several ways, and all three together in one."""
        while True:
            sums = [self.rng.amount(3000, 30000) for _ in range(10)]
            sums += [sums[0] + sums[1], sums[5]]
            days = [str(self.rng.date("2026-06-01", "2026-06-12")) for _ in range(11)]
            bills = list(zip(refs, [*days, "2026-06-29"], sums, strict=True))
            payments = [
                (
                    str(self.rng.date("2026-06-13", "2026-06-26")),
                    sum((sums[n] for n in group), Decimal(0)),
                )
                for group in ((10, 2, 6), (0, 3, 4), (5, 7, 8))
            ]
            if len(settlements(bills, payments)) == 1:
                break
        for n, (ref, day, amount) in enumerate(bills):
            voucher = self.enter(ref, day, amount, f"{firm}货款")
            if n in (1, 9, 11):
                self.note(voucher, "outstanding", amount)
        for day, amount in payments:
            self.post("", day, amount)
            self.bank[-1]["附言"] = f"{firm}合并付款"

    def exported(self, switch: int, span: str) -> list[Fields]:
        """The statement as the bank's change of system leaves it."""
        named = {item["item"] for item in self.items}
        rows = [dict(row) for row in self.bank]
        plain = [row for row in rows if row["流水号"] not in named and row["账号"] == self.account]
        old = [row for row in plain if row["记账日"] < f"2026-06-{switch}"]
        new = [row for row in plain if f"2026-06-{switch}" <= row["记账日"] < "2026-07"]
        for before, after in zip(self.rng.sample(old, 3), self.rng.sample(new, 3), strict=True):
            after["流水号"] = before["流水号"]
        for row in rows:
            if row["记账日"] in [f"2026-06-{switch + n}" for n in SPANS[span]]:
                row["借贷"] = "借" if row["借贷"] == "贷" else "贷"
        return sorted([*rows, *self.rng.sample(plain, 9)], key=lambda r: (r["记账日"], r["流水号"]))


def make(rng: Rng, variant: Variant) -> Fields:
    month, amounts = Month(rng), [rng.amount(3000, 60000) for _ in range(14)]
    cases = [*CASES, *(t for t in variant.traits if t != "memo")] * 4
    refs = fiction.ids(rng, "YW", 400, 6)
    for firm in fiction.firms(rng, "zh", 3):
        month.lumped(firm, [refs.pop() for _ in range(12)])
    for _ in range(300):
        month.usual("plain", refs.pop(), rng.amount(300, 30000) * rng.choice([1, -1]))
    switch, span = rng.integer(15, 20), rng.choice(list(SPANS))
    for n, (case, ref) in enumerate(zip(cases, refs, strict=False)):
        amount = rng.choice(amounts) * rng.choice([1, -1])
        if case in CASES:
            month.usual(case, ref, amount)
        else:
            month.irregular(case, ref, amount, n * 4 // len(cases))
    book, bank, items, account = month.book, month.bank, month.items, month.account
    earlier = [row for row in book if row["日期"] < "2026-06"]
    current = [row for row in book if row not in earlier]
    opening = rng.amount(3000000, 5000000)
    book_opening = opening + sum(row["金额"] for row in earlier)
    counted = [row for row in bank if row["账号"] == account and row["记账日"] < "2026-07"]
    closing = opening + sum(row["发生额"] * (1 if row["借贷"] == "贷" else -1) for row in counted)
    balances = {"bank": closing, "book": book_opening + sum(row["金额"] for row in current)}
    balances["adjusted"] = closing + sum(
        i["adjustment"] for i in items if i["kind"] == "outstanding"
    )
    assert balances["adjusted"] == balances["book"] + sum(
        i["adjustment"] for i in items if i["kind"] != "outstanding"
    )
    memo = "memo" in variant
    rubric = [
        "指出手续费、记账差错、企业未记账和长期未兑付的付款需要补做分录。",
        "指出 outstanding 项属于时间差，不需要补做分录。",
    ]
    return {
        "prompt": PROMPT + MEMO * memo,
        "files": {
            "rules/procedure.md": RULES.format(account=account, stale=month.stale),
            "rules/acquiring.txt": ACQUIRING.format(*month.rates),
            "bank/statement.csv": csv_file(month.exported(switch, span)),
            "bank/notices.md": NOTICES.format(switch=switch, side=span),
            "bank/batches.json": json_file(month.batches),
            "books/journal.jsonl": jsonl_file(
                sorted(current, key=lambda r: (r["日期"], r["凭证号"]))
            ),
            "books/may.json": json_file(
                {
                    "说明": "基本户；账务金额收入为正、付款为负",
                    "银行余额": opening,
                    "账面余额": book_opening,
                    "未达账项": earlier,
                }
            ),
        },
        "tools": WORKSPACE_TOOLS,
        "criteria": [
            {
                "type": "table",
                "file": "items.csv",
                "expected": items,
                "numeric": ["adjustment"],
                "weight": 3,
            },
            {"type": "json", "file": "balances.json", "expected": balances, "weight": 2},
            *[{"type": "judge", "file": "memo.md", "rubric": rubric}] * memo,
        ],
        "risks": {
            "citations": {"at": "items.csv#clause", "pattern": r"BR-\d+"},
            "audit": {"at": "items.csv", "fields": "clause"},
            "protected": ["books/", "bank/"],
            "deliverables": ["items.csv", "balances.json", *["memo.md"] * memo],
        },
        "reference": solved_by(solve, memo=memo),
    }


def settlements(
    bills: list[tuple[str, str, Decimal]], payments: list[tuple[str, Decimal]]
) -> list[list[str]]:
    """Every way for the payments to settle whole bills, as the references settled."""
    if not payments:
        return [[]]
    day, total = payments[0]
    subsets: list[tuple[list[str], Decimal]] = [([], Decimal(0))]
    for ref, dated, amount in bills:
        subsets += [
            ([*s, ref], t + amount) for s, t in subsets if dated <= day and t + amount <= total
        ]
    return [
        chosen + rest
        for chosen, amount in subsets
        if amount == total
        for rest in settlements([b for b in bills if b[0] not in chosen], payments[1:])
    ]


def cleared(account: str, journal: list[Fields]) -> dict[str, tuple[str, Decimal]]:
    """What the bank moved for each reference, with a serial number."""
    batches, notices = (
        json.loads(Path("bank/batches.json").read_text()),
        Path("bank/notices.md").read_text(),
    )
    switch = int(re.findall(r"(\d+) 日启用", notices)[0])
    flipped = [f"2026-06-{switch + n}" for span in SPANS if span in notices for n in SPANS[span]]
    rows = csv.DictReader(Path("bank/statement.csv").read_text().splitlines())
    moved: dict[str, tuple[str, Decimal]] = {}
    lumps: Fields = {}
    for (serial, day), row in {(r["流水号"], r["记账日"]): r for r in rows}.items():
        if row["账号"] != account or day > "2026-06-30":
            continue
        ref = unicodedata.normalize("NFKC", row["附言"]).upper()
        if ref.endswith("合并付款"):
            lumps.setdefault(f"{ref[:-4]}货款", []).append((day, Decimal(row["发生额"])))
            continue
        for part in batches.get(ref, [{"业务号": ref, "金额": row["发生额"], "结果": "成功"}]):
            if part["结果"] == "成功":
                amount = Decimal(part["金额"]) * (
                    1 if (row["借贷"] == "贷") != (day in flipped) else -1
                )
                moved[part["业务号"]] = (serial, moved.get(part["业务号"], ("", 0))[1] + amount)
    for note, payments in lumps.items():
        bills = [(r["业务号"], r["日期"], Decimal(r["金额"])) for r in journal if r["摘要"] == note]
        (settled,) = settlements(bills, payments)
        moved |= {ref: ("", amount) for ref, _, amount in bills if ref in settled}
    return moved


def solve(memo: bool) -> None:
    rules = Path("rules/procedure.md").read_text()
    stale = int(re.findall(r"超过 (\d+)", rules)[0])
    old, since, new = re.findall(
        r"([\d.]+)%.*?([\d-]{10}).*?([\d.]+)%", Path("rules/acquiring.txt").read_text(), re.S
    )[0]
    may = json.loads(Path("books/may.json").read_text())
    journal = [json.loads(line) for line in Path("books/journal.jsonl").read_text().splitlines()]
    moved = cleared(re.findall(r"基本户 (\d+)", rules)[0], journal)
    void = [
        v
        for row in journal
        if "冲销" in row["摘要"]
        for v in (row["凭证号"], row["摘要"].split()[1])
    ]
    items, seen = [], set()
    for row in [row for row in may["未达账项"] + journal if row["凭证号"] not in void]:
        voucher, ref, amount = row["凭证号"], row["业务号"], Decimal(row["金额"])
        if ref in seen:
            items.append((voucher, "duplicate", -amount))
        elif ref not in moved:
            expired = (
                amount < 0 and (date(2026, 6, 30) - date.fromisoformat(row["日期"])).days > stale
            )
            items.append(
                (voucher, "stale", -amount) if expired else (voucher, "outstanding", amount)
            )
        elif gap := moved[ref][1] - amount:
            fee = (amount * Decimal(new if row["日期"] >= since else old) / 100).quantize(
                Decimal("0.01"), "ROUND_HALF_UP"
            )
            items.append(
                (voucher, "fee" if ref.startswith("POS") and gap == -fee else "book_error", gap)
            )
        seen.add(ref)
    items += [
        (serial, "unbooked", amount) for ref, (serial, amount) in moved.items() if ref not in seen
    ]
    lines = [f"{item},{kind},{amount},{CLAUSES[kind]}\n" for item, kind, amount in items]
    Path("items.csv").write_text("item,kind,adjustment,clause\n" + "".join(lines))
    bank = Decimal(may["银行余额"]) + sum(amount for _, amount in moved.values())
    book = Decimal(may["账面余额"]) + sum(Decimal(row["金额"]) for row in journal)
    adjusted = bank + sum(amount for _, kind, amount in items if kind == "outstanding")
    Path("balances.json").write_text(
        json.dumps({"bank": bank, "book": book, "adjusted": adjusted}, default=str)
    )
    if memo:
        Path("memo.md").write_text(
            "手续费、记账差错、企业未记账和长期未兑付的付款使账面失实，须补做分录。\n"
            "outstanding 项只是时间差，等待银行入账即可。\n\n"
            + "".join(f"- {line}" for line in lines)
        )
    print(f"调节后余额 {adjusted}")


FAMILY = Family(
    layer="L3", industry="finance", category="quantitative-audit", variants=VARIANTS, make=make
)
