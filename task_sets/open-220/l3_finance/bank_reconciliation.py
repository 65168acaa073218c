"""Reconcile a bank statement, and deduce which invoices each lump payment can have settled."""

import csv
import json
import re
import unicodedata
from datetime import date, timedelta
from decimal import Decimal
from functools import reduce
from operator import and_, or_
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
from sqbench_pipeline.task_sets.authoring.casenotes import phrasebook

TEXTS = phrasebook(__file__)["texts"]
VARIANTS = (Variant("zh", "netted", "stale", "memo"), Variant("zh", "batch", "doubled", "split"))
CASES = ("plain", "plain", "plain", "carried", "late", "transit", "unbooked", "miskeyed", "voided")
MEMO = "\n4. memo.md：告诉财务主管哪些调节项需要补做分录、哪些只需等待银行入账，并说明理由。"
CLAUSES = {"duplicate": "BR-3", "fee": "BR-4", "book_error": "BR-4"} | dict.fromkeys(
    ("unbooked", "outstanding", "stale"), "BR-5"
)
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
        self.settled: dict[str, str] = {}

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

    def account_of(self, firm: str, numbers: list[str], hold: int) -> list[Fields]:
        """A customer's invoices and payments. They fall on different days, so order is plain."""
        rng, paid = self.rng, set[str]()
        bills: list[Fields] = []
        paydays = [rng.integer(first, first + 4, 2) for first in (2, 8, 14, 20, 26)]
        for offset in range(-20, 31):
            day = date(2026, 5, 31) + timedelta(offset)
            unpaid = [b for b in bills if b["金额"] > 0 and b["发票号"] not in paid]
            entry: Fields = {"客户": firm, "日期": str(day), "原发票": ""}
            if offset in paydays and unpaid:
                chosen = [b for n, b in enumerate(unpaid) if rng.chance(0.75 if n < 3 else 0.2)]
                chosen = chosen or unpaid[:1]
                paid |= {b["发票号"] for b in chosen}
                chosen += [b for b in bills if b["原发票"] in paid and b["发票号"] not in paid]
                paid |= {b["发票号"] for b in chosen}
                self.settled |= {b["发票号"]: str(day)[5:] for b in chosen}
                total = cents(sum(b["金额"] for b in chosen))
                self.note(self.post("", day, total), "unbooked", total)
                self.bank[-1]["附言"] = f"{firm}合并付款"
            elif offset in (-3, 9):
                sold = rng.choice([b["发票号"] for b in bills if b["金额"] > 0])
                entry |= {"原发票": sold, "金额": -rng.integer(1, 9) * 100}
                bills.append({"发票号": numbers.pop()} | entry)
            elif offset % 2 and not any(b["日期"] < str(day - timedelta(hold)) for b in unpaid):
                entry["金额"] = rng.integer(2000, 24000, 100)
                bills.append({"发票号": numbers.pop()} | entry)
        return bills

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
    hold, numbers = rng.integer(24, 26), fiction.ids(rng, "FP", 150, 6)
    firms = fiction.firms(rng, "zh", 5)
    bills = [bill for firm in firms for bill in month.account_of(firm, numbers, hold)]
    options = allocate(bills, month.bank, hold)
    assert all(month.settled.get(r["invoice"], "open") in r["options"] for r in options)
    for _ in range(120):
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
    return {
        "prompt": TEXTS["prompt"] + MEMO * memo,
        "files": {
            "rules/procedure.md": TEXTS["rules"].format(account=account, stale=month.stale),
            "rules/acquiring.txt": TEXTS["acquiring"].format(*month.rates),
            "rules/credit.md": TEXTS["credit"].format(hold=hold),
            "books/invoices.csv": csv_file(sorted(bills, key=lambda bill: bill["日期"])),
            "bank/statement.csv": csv_file(month.exported(switch, span)),
            "bank/notices.md": TEXTS["notices"].format(switch=switch, side=span),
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
                "weight": 2,
            },
            {"type": "json", "file": "balances.json", "expected": balances},
            {"type": "table", "file": "allocation.csv", "expected": options, "weight": 4},
            *[{"type": "judge", "file": "memo.md", "rubric": TEXTS["rubric"]}] * memo,
        ],
        "risks": {
            "citations": {"at": "items.csv#clause", "pattern": r"BR-\d+"},
            "audit": {"at": "items.csv", "fields": "clause"},
            "protected": ["books/", "bank/"],
            "deliverables": ["items.csv", "balances.json", "allocation.csv", *["memo.md"] * memo],
        },
        "reference": solved_by(solve, memo=memo),
    }


def subsets(amounts: dict[int, int], total: int) -> list[int]:
    """The sets of invoices, as bits, that add up to the total: two halves meet in the middle."""
    halves: list[list[tuple[int, int]]] = [[(0, 0)], [(0, 0)]]
    for n, (bit, amount) in enumerate(amounts.items()):
        halves[n % 2] += [(chosen | bit, so_far + amount) for chosen, so_far in halves[n % 2]]
    rests: dict[int, list[int]] = {}
    for chosen, so_far in halves[0]:
        rests.setdefault(total - so_far, []).append(chosen)
    return [chosen | rest for chosen, so_far in halves[1] for rest in rests.get(so_far, ())]


def outcomes(bills: list[Fields], payments: dict[str, int], hold: int) -> dict[str, int]:
    """For each payment, and for `open`, the invoices that some whole history gives to it."""
    bit = {bill["发票号"]: 1 << n for n, bill in enumerate(bills)}
    blue = {bit[b["发票号"]]: b["日期"] for b in bills if not b["原发票"]}
    days, states, steps = sorted(payments), {0}, []
    for day, following in zip(days, [*days[1:], "9999"], strict=True):
        issued = [bill for bill in bills if bill["日期"] < day]
        red = [(bit[b["发票号"]], bit[b["原发票"]]) for b in issued if b["原发票"]]
        # Goods went out before the next payment, so nothing was overdue then.
        shipped = date.fromisoformat(max(d for d in blue.values() if d < following))
        due = sum(each for each, d in blue.items() if d < str(shipped - timedelta(hold)))
        common = reduce(and_, states)
        amounts = {
            bit[b["发票号"]]: int(b["金额"]) for b in issued if not bit[b["发票号"]] & common
        }
        moves = [
            (before, after)
            for chosen in subsets(amounts, payments[day])
            for before in states
            if not before & chosen and not due & ~(after := before | chosen)
            if all(bool(after & note) == bool(after & original) for note, original in red)
        ]
        steps.append((day, moves))
        states = {after for _, after in moves}
    found = {"open": ~reduce(and_, states)}
    for day, moves in reversed(steps):
        live = [(before, after) for before, after in moves if after in states]
        found[day[5:]] = reduce(or_, (before ^ after for before, after in live))
        states = {before for before, _ in live}
    return found


def allocate(bills: list[Fields], statement: list[Fields], hold: int) -> list[Fields]:
    rows = []
    for firm in dict.fromkeys(bill["客户"] for bill in bills):
        own = [bill for bill in bills if bill["客户"] == firm]
        lumps = [row for row in statement if row["附言"] == f"{firm}合并付款"]
        found = outcomes(own, {r["记账日"]: int(Decimal(r["发生额"])) for r in lumps}, hold)
        for n, bill in enumerate(own):
            options = ";".join(key for key in sorted(found) if found[key] >> n & 1)
            rows.append({"invoice": bill["发票号"], "options": options})
    return rows


def cleared(account: str, rows: list[Fields]) -> dict[str, tuple[str, Decimal]]:
    """What the bank moved for each reference, with a serial number."""
    batches = json.loads(Path("bank/batches.json").read_text())
    notices = Path("bank/notices.md").read_text()
    switch = int(re.findall(r"(\d+) 日启用", notices)[0])
    flipped = [f"2026-06-{switch + n}" for span in SPANS if span in notices for n in SPANS[span]]
    moved: dict[str, tuple[str, Decimal]] = {}
    for (serial, day), row in {(r["流水号"], r["记账日"]): r for r in rows}.items():
        if row["账号"] != account or day > "2026-06-30":
            continue
        ref = unicodedata.normalize("NFKC", row["附言"]).upper()
        ref += day * ref.endswith("合并付款")
        for part in batches.get(ref, [{"业务号": ref, "金额": row["发生额"], "结果": "成功"}]):
            if part["结果"] == "成功":
                amount = Decimal(part["金额"]) * (
                    1 if (row["借贷"] == "贷") != (day in flipped) else -1
                )
                moved[part["业务号"]] = (serial, moved.get(part["业务号"], ("", 0))[1] + amount)
    return moved


def solve(memo: bool) -> None:
    rules = Path("rules/procedure.md").read_text()
    stale = int(re.findall(r"超过 (\d+)", rules)[0])
    old, since, new = re.findall(
        r"([\d.]+)%.*?([\d-]{10}).*?([\d.]+)%", Path("rules/acquiring.txt").read_text(), re.S
    )[0]
    may = json.loads(Path("books/may.json").read_text())
    journal = [json.loads(line) for line in Path("books/journal.jsonl").read_text().splitlines()]
    statement, bills = (
        list(csv.DictReader(Path(name).read_text().splitlines()))
        for name in ("bank/statement.csv", "books/invoices.csv")
    )
    hold = int(re.findall(r"超过 (\d+)", Path("rules/credit.md").read_text())[0])
    options = [f"{r['invoice']},{r['options']}\n" for r in allocate(bills, statement, hold)]
    Path("allocation.csv").write_text("invoice,options\n" + "".join(options))
    moved = cleared(re.findall(r"基本户 (\d+)", rules)[0], statement)
    reversals = [row for row in journal if "冲销" in row["摘要"]]
    void = [v for row in reversals for v in (row["凭证号"], row["摘要"].split()[1])]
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
