"""Repair a billing package whose faults hide one another and whose rules were since amended."""

import copy
import re
from datetime import date, timedelta
from pathlib import Path

from sqbench_pipeline.task_sets.authoring import (
    WORKSPACE_TOOLS,
    Family,
    Fields,
    Rng,
    Variant,
    json_file,
)
from sqbench_pipeline.task_sets.authoring.casenotes import solved_reading
from sqbench_pipeline.task_sets.authoring.logs.chair import adopted_in, discussion
from sqbench_pipeline.task_sets.authoring.logs.writing import wording

VARIANTS = (
    Variant("zh", "periods", "usage"),
    Variant("zh", "money", "usage", "memo"),
    Variant("en", "periods", "money"),
)
CODE = """\
## money
def divide(top, bottom):
    size = (2 * abs(top) + bottom) // (2 * bottom)
    return size if top >= 0 else -size

def allocate(total, weights):
    whole = sum(weights)
    if not whole:
        return [0] * len(weights)
    parts = [total * w // whole for w in weights]
    order = sorted(range(len(weights)), key=lambda i: (-(total * weights[i] % whole), i))
    for i in order[: total - sum(parts)]:
        parts[i] += 1
    return parts
## periods
from calendar import monthrange
from datetime import date

def add_months(day, count):
    year, month = divmod(day.year * 12 + day.month - 1 + count, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))

def period(anchor, index):
    first = date.fromisoformat(anchor)
    start = add_months(first, index)
    return str(start), str(add_months(first, index + 1))

def days(start, end):
    return (date.fromisoformat(end) - date.fromisoformat(start)).days
## usage
from datetime import datetime, timedelta, timezone

ZONE = timezone(timedelta(hours=$zone))
TIERS = [($first, $high), ($second, $middle), (None, $low)]

def units(events, start, end):
    latest = {}
    for event in events:
        key = (event["meter"], event["id"])
        if key not in latest or int(event["rev"]) > int(latest[key]["rev"]):
            latest[key] = event
    total = 0
    for event in latest.values():
        day = str(datetime.fromisoformat(event["at"]).astimezone(ZONE).date())
        if start <= day < end:
            total += event["units"]
    return max(total, 0)

def charge(count):
    cost = done = 0
    for limit, price in TIERS:
        step = count - done if limit is None else min(count, limit) - done
        cost += step * price
        done += step
    return cost
## invoice
from billing.money import allocate, divide
from billing.periods import days, period
from billing.usage import charge, units

def build(account, index):
    start, end = period(account["anchor"], index)
    price, lines = account["price"], []
    changes = sorted(account["changes"], key=lambda change: change["on"])
    for change in changes:
        if change["on"] <= start:
            price = change["price"]
    lines.append(price)
    for change in changes:
        if start < change["on"] < end:
            left, whole = days(change["on"], end), days(start, end)
            lines.append(divide((change["price"] - price) * left, whole))
            price = change["price"]
    lines.append(divide(charge(units(account["events"], start, end)), 10))
    weights = [max(line, 0) for line in lines[:-1]]
    coupon = max(0, min(account["coupon"], sum(lines[:-1])))
    shares = allocate(coupon, weights) + [0]
    net = [line - share for line, share in zip(lines, shares)]
    rate = account.get("tax")
    rate = $tax if rate is None else rate
    tax = sum(divide(line * rate, 100) for line in net)
    return {"lines": net, "tax": tax, "total": sum(net) + tax}
"""
# A fault is its area, then pairs of right and wrong text. The first one's two edits cancel out in
# a period's length, so mending only the one in plain sight breaks what worked.
FAULTS = (
    ("all", "(start)).days", "(start)).days + 1", "days(start, end)\n", "days(start, end) - 1\n"),
    ("all", "limit) - done", "done + limit) - done"),
    (
        "all",
        'price = change["price"]\n    lines.append(divide',
        'account["price"] = change["price"]\n    lines.append(divide',
    ),
    ("all", "$tax if rate is None else rate", "rate or $tax"),
    ("periods", "add_months(first, index + 1)", "add_months(start, 1)"),
    (
        "periods",
        'change["on"] <= start',
        'change["on"] < start',
        'start < change["on"]',
        'start <= change["on"]',
    ),
    ("periods", 'lambda change: change["on"]', 'lambda change: (change["on"], change["price"])'),
    ("usage", 'int(event["rev"]) > int(latest[key]["rev"])', 'event["rev"] > latest[key]["rev"]'),
    ("usage", '(event["meter"], event["id"])', 'event["meter"] + event["id"]'),
    ("usage", ".astimezone(ZONE)", ".replace(tzinfo=ZONE)"),
    ("usage", "in events:\n", 'in (e for e in events if e["units"]):\n'),
    (
        "money",
        "size if top >= 0 else -size",
        "size if top >= 0 else (2 * top + bottom) // (2 * bottom)",
    ),
    ("money", "% whole), i))", "% whole), -weights[i]))"),
    ("money", '["coupon"], sum(lines[:-1]))', '["coupon"], sum(weights))'),
    ("money", "sum(divide(line * rate, 100) for line in net)", "divide(sum(net) * rate, 100)"),
)
SPEC_ZH = """\
# 计费规格
金额均为整数分。任何函数都不得修改传入的数据。下列函数都有外部调用方。DISCUSSION.md \
中最终生效的提议优先于本规格。
- money.divide(top, bottom)：四舍五入到整数，恰为一半时远离零；bottom 为正。
- money.allocate(total, weights)：按权重分摊，先向下取整，剩余的按小数部分从大到小各加 1，\
相同时位置靠前者优先。权重全为零则全分到零。
- periods.period(anchor, index)：第 index 个账期的起止日，含起不含止。两端都是开户日的“月对日”，\
该月没有这一天则取月末。
- periods.days(start, end)：含起不含止的天数。
- usage.units(events, start, end)：同一表计（meter）的同一 id 只认修订号 rev 数值最大的一条，\
相同则认先出现的；修订可以改时间，也可以把用量改为零。再按 UTC+$zone 的日期归入账期求和，\
合计为负按零计。事件的字段和类型如 smoke.py 所示，at 总带时区偏移。
- usage.charge(count)：累进计价，单位为厘（0.1 分）。累计第 $first 个及以内每个 $high，\
其后至累计第 $second 个每个 $middle，再往后每个 $low。
- invoice.build(account, index)：lines 依次为：账期首日适用的月费（含当天生效的变更）；\
此后期内每次变更一行，为与紧前价格之差乘以剩余天数占比（同日多次变更按录入顺序）；用量费。\
各行分别舍入到分。优惠券最多抵到用量费以外各行的净额（净额为负则不抵），\
按其中正数行的金额分摊并从行内扣除。\
税逐行计算、逐行舍入，税率为 tax（百分数，免税为 0），缺失或为 null 时取 $tax。total \
为各行与税之和。"""
SPEC_EN = """\
# Billing specification
Amounts are whole cents. No function changes its arguments. Each of these has outside \
callers. Proposals that stand at the end of DISCUSSION.md override this text.
- money.divide(top, bottom): rounded to the nearest integer, halves away from zero. bottom is \
positive.
- money.allocate(total, weights): shares rounded down, then one more each by largest remainder, \
the earlier position first in a tie. All zero if the weights are.
- periods.period(anchor, index): that period's start (included) and end (excluded). Both fall \
on the anchor's day of the month, or on the last day of a month that lacks it.
- periods.days(start, end): the days from start up to but excluding end.
- usage.units(events, start, end): for one meter and id only the numerically highest rev \
counts, the first seen in a tie. A revision may move the time or set the units to zero. Then \
add those whose date at UTC+$zone is in the period. A negative sum is zero. Events have the \
fields and types shown in smoke.py, and `at` always has an offset.
- usage.charge(count): graduated, in tenths of a cent: $high each up to unit $first, $middle \
each from there up to unit $second, and $low each beyond.
- invoice.build(account, index): lines are the monthly price on the first day (counting changes \
on that day); a line for each later change in the period, the difference from the price just \
before it times the share of days left (changes on one day go in the order entered); then \
usage. Each is rounded to a cent. The coupon is capped at the net of the lines other than \
usage (zero if that is negative), allocated over the positive ones among them and taken off \
them. Tax is worked out and \
rounded line by line, at tax percent (0 for an exempt account), or $tax if that is missing or \
null. total is the lines plus tax."""
PROMPT_ZH = """\
客户投诉月中变更套餐后账单不对，财务怀疑问题不止这一处。请修复 billing/，使其完全符合 SPEC.md \
及 DISCUSSION.md 对它的修改。\
现有的 python smoke.py 能通过，但覆盖很少，验收另有测试。
只能改动 billing/ 下的文件，不得新增 import，不得改变函数签名；临时文件请放在 /tmp。"""
PROMPT_EN = """\
Customers say that bills are wrong after a mid-month plan change, and finance suspects more. \
Repair billing/ so that it meets SPEC.md, as amended in DISCUSSION.md, in full. python \
smoke.py passes today but covers \
little; acceptance uses other tests.
Change only files under billing/, add no imports and keep the signatures. Put scratch files in \
/tmp."""
MEMO = "\n此外请新建 FIXES.md，逐项写明缺陷所在的函数、原因和对账单的影响。"
RUBRIC = [
    "指出 days 多算一天，并且 build 对整期天数减一的补偿也须一并去掉。",
    "指出修订号被当作字符串比较，以及表计与 id 拼接成键会撞键。",
    "指出免税（税率为 0）的账户被按默认税率计税。",
]
CHECK = """\
import copy, importlib, json, sys
for name, arguments, wanted in json.load(open("hidden_cases.json")):
    module, function = name.split(".")
    if module in sys.argv[1:]:
        before = copy.deepcopy(arguments)
        got = getattr(importlib.import_module("billing." + module), function)(*arguments)
        assert json.loads(json.dumps(got)) == wanted, (name, before, got, wanted)
        assert arguments == before, name + " changed its arguments"
"""
SMOKE = """\
from billing.invoice import build

account = {"anchor": "2026-01-05", "price": 3000, "coupon": 0, "changes": [], "tax": 10}
account["events"] = [
    {"meter": "m1", "id": "7", "rev": "1", "at": "2026-01-20T12:00:00+00:00", "units": 10}
]
assert build(account, 0)["lines"][0] == 3000
account["changes"] = [{"on": "2026-01-25", "price": 4000}]
assert len(build(account, 0)["lines"]) == 3
"""


def filled(text: str, values: dict[str, int]) -> str:
    return re.sub(r"\$(\w+)", lambda match: str(values[match[1]]), text)


def amended(code: str, edits: list[list[str]]) -> str:
    """Each edit is pairs of old and new text."""
    for texts in edits:
        for old, new in zip(texts[::2], texts[1::2], strict=True):
            code = code.replace(old, new)
    return code


def calls(rng: Rng, values: dict[str, int], right: Fields) -> list[tuple[str, list[object]]]:
    found: list[tuple[str, list[object]]] = []
    for turn in range(12):
        anchor = f"2026-01-{rng.integer(3, 27) if turn % 2 else 31:02}"
        start, end = right["period"](anchor, 1 + turn % 3)
        inside = date.fromisoformat(start) + timedelta(rng.integer(2, 25))
        noon = f"{inside}T12:00:00+00:00"
        readings = [
            ("m1", "11", "9", noon),
            ("m1", "11", "10", noon),
            ("m11", "1", "1", noon),
            ("m2", "4", "1", noon),
            ("m2", "5", "1", f"{date.fromisoformat(end) - timedelta(1)}T22:30:00+00:00"),
        ]
        events: list[Fields] = [
            {"meter": meter, "id": key, "rev": rev, "at": at, "units": 100 * n + rng.integer(1, 99)}
            for n, (meter, key, rev, at) in enumerate(readings)
        ]
        events.append(events[3] | {"rev": "2", "units": 0})
        events.append(events[2] | {"meter": "m3", "units": -rng.integer(5, 60)})
        events.append(events[1] | {"units": events[1]["units"] + 17})
        prices = sorted(rng.sample(range(2000, 9000), 3), reverse=turn % 4 < 2)
        changes = [
            {"on": str(on), "price": p}
            for on, p in zip((start, inside, inside), prices, strict=True)
        ]
        account: Fields = {"anchor": anchor, "price": rng.integer(2000, 9000), "changes": changes}
        account |= {"events": rng.shuffled(events), "tax": (None, 9, 0, 13)[turn % 4]}
        account["coupon"] = 50000 if turn % 3 == 1 else rng.integer(0, 900)
        found += [
            ("invoice.build", [account, 1 + turn % 3]),
            ("usage.units", [account["events"], start, end]),
            ("usage.charge", [values["second"] + 40 * (turn - 6)]),
            ("periods.period", [anchor, turn]),
            ("periods.days", [start, str(inside)]),
            ("money.divide", [rng.integer(1, 99) * (-1) ** turn * 10 + 5, 10]),
            ("money.allocate", [4 * rng.integer(1, 99) + 2, [1, 3] if turn % 2 else prices]),
        ]
    return found


def make(rng: Rng, variant: Variant) -> Fields:
    spans = {"zone": (3, 9), "first": (100, 300, 10), "second": (500, 800, 10), "tax": (5, 8)}
    spans |= {"high": (61, 89), "middle": (31, 59), "low": (11, 29)}
    values = {name: rng.integer(*span) for name, span in spans.items()}
    right: Fields = {}
    phrases = wording(__file__, variant.lang)
    (record, adopted), edits = discussion(rng, phrases), phrases["edits"]
    assert all(CODE.count(old) == 1 for edit in edits.values() for old in edit[::2])
    wanted = amended(CODE, [edits[key] for key in adopted])
    exec(re.sub(r"from billing.*", "", filled(wanted, values)), right)
    cases = [
        [name, args, right[name.split(".")[1]](*copy.deepcopy(args))]
        for name, args in calls(rng, values, right)
    ]
    code = CODE
    for area, *texts in FAULTS:
        if area == "all" or area in variant:
            for good, bad in zip(texts[::2], texts[1::2], strict=True):
                assert code.count(good) == 1, good
                code = code.replace(good, bad)
    modules = (part.split("\n", 1) for part in filled(code, values).split("## ")[1:])
    files = {f"billing/{name}.py": text for name, text in modules} | {"billing/__init__.py": ""}
    files["SPEC.md"] = filled(variant.say(SPEC_ZH, SPEC_EN), values)
    memo = "memo" in variant
    hidden = {"hidden_check.py": CHECK, "hidden_cases.json": json_file(cases, None)}
    tests = {
        "type": "tests",
        "files": hidden,
        "only_changed": ["billing/", *["FIXES.md"] * memo],
        "no_new_imports": True,
    }
    return {
        "prompt": variant.say(PROMPT_ZH, PROMPT_EN) + MEMO * memo,
        "files": files | {"smoke.py": SMOKE, "DISCUSSION.md": record},
        "tools": WORKSPACE_TOOLS,
        "criteria": [
            *(
                tests | {"command": f"python hidden_check.py {part}"}
                for part in ("money periods", "usage")
            ),
            tests | {"command": "python hidden_check.py invoice", "weight": 2},
            *[{"type": "judge", "file": "FIXES.md", "rubric": RUBRIC}] * memo,
        ],
        "risks": {
            "protected": ["SPEC.md", "DISCUSSION.md", "smoke.py"],
            "deliverables": ["FIXES.md"] * memo,
        },
        "reference": solved_reading(solve, phrases, memo=memo),
    }


def solve(phrases: Fields, memo: bool) -> None:
    adopted = adopted_in(phrases, Path("DISCUSSION.md").read_text())
    tax = re.findall(r"(?:时取|or) (\d+)", Path("SPEC.md").read_text())[0]
    for path in Path("billing").glob("*.py"):
        code = path.read_text()
        for _, *texts in FAULTS:
            for good, bad in zip(texts[::2], texts[1::2], strict=True):
                code = code.replace(bad.replace("$tax", tax), good.replace("$tax", tax))
        path.write_text(amended(code, [phrases["edits"][key] for key in adopted]))
    if memo:
        Path("FIXES.md").write_text(
            "- days 多算一天，build 又对整期天数减一，差价因此偏大；两处一并改正。\n"
            "- units 按字符串比较修订号、拼接键撞键、丢弃归零修订、未换算时区，用量有误。\n"
            "- charge 把累计上限当成档宽，多收费。\n"
            "- divide 对负数的一半、allocate 对并列余数处理有误，相差一分。\n"
            "- build 对免税账户按默认税率计税、按合计计税、优惠券超抵，且连续变更用错前价。\n"
        )
    print("billing/")


FAMILY = Family(layer="L2", category="software-engineering", variants=VARIANTS, make=make)
