"""Recover a smudged goods receipt from its OCR text, leaving unknown what cannot be proved."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple, TypeVar

from sqbench_pipeline.task_sets.authoring import (
    Family,
    Fields,
    Rng,
    Variant,
    fiction,
    json_file,
    markdown_table,
)

VARIANTS = (
    Variant("zh", "rescan", "swapped"),
    Variant("zh", "void", "repriced", "cancelled"),
    Variant("zh", "rescan", "dozens", "repriced"),
    Variant("en", "dozens", "void", "swapped", "cancelled"),
)

PROMPT_ZH = """\
下面是{firm}一张泡过水的收货单的 OCR 结果，原件已经找不到了。请对照采购单，尽可能还原每一行。

识别规律（除此之外没有识别错误，也不会多字或漏字）
- 在数字栏和小计里，O 是 0，l 是 1，Z 是 2，G 是 6；全角数字就是对应的数字。
- S 可能是 5 或 8；T 可能是 1 或 7；? 是一位完全看不清的数字。
- 同一行号出现两次，是同一行被扫描了两遍，两遍的信息都可以用，小计里只算一次。

单据规则
- 每个有效行对应采购单上一种仍在订购的货，一种货至多占一个有效行；有的货这次没有到。
- 实收件数不超过订购件数。单价是双方最终商定的每件价格，金额 = 件数 × 单价。
- 所有数字都是正整数，不以 0 开头。数量后标“打”的，每打 12 件。
- 标“作废”的行不算数，也不计入小计。小计是本页各有效行的金额之和。

采购单（电子版，没有识别错误）
{order}

采购员在发货前记的备忘
{notes}

```
行号 | 货号 | 数量 | 单价 | 金额 | 备注
{lines}
```

某个值只有在以上全部信息能唯一确定它时才填写，否则填 null，不要猜；同一行的其他值照常填写。
只回复一个 JSON 对象，不要附带解释。键是每个有效行的行号（照单据写法），\
值是含 code（货号）、units（件数）、price（单价）、amount（金额）的对象，取值为整数或 null。"""
PROMPT_EN = """\
This is the OCR text of a water-stained goods receipt from {firm}. The original is lost. Recover \
what you can with the help of the purchase order.

How the scanner errs (it makes no other errors, and never adds or drops a character)
- In a numeric column or a subtotal O is 0, l is 1, Z is 2 and G is 6. A full-width digit is that \
digit.
- S is 5 or 8. T is 1 or 7. ? is one wholly unreadable digit.
- A line ID that appears twice is one line scanned twice. Both scans may be used, and the subtotal \
counts it once.

Rules of the form
- Each valid line is an item still on order, and no item has two valid lines. Some did not arrive.
- No more units are received than were ordered. The price is the one finally agreed, per unit, and \
amount = units × price.
- All numbers are positive integers with no leading 0. A quantity marked doz is in dozens.
- A line marked VOID does not count. A subtotal adds the amounts of its page's valid lines.

Purchase order (an electronic copy, with no scanning errors)
{order}

The buyer's notes from before shipping
{notes}

```
line | code | quantity | price | amount | note
{lines}
```

Give a value only if all this together determines it uniquely. Otherwise give null, never a guess, \
and still fill in the rest of the line. Reply with one JSON object and no explanation, from each \
valid line's ID to an object with code, units, price and amount, each an integer or null."""
NOTES = {
    "swapped": (
        "采购单上 {a} 和 {b} 的单价录反了，供方已确认按对调后的结算。",
        "The order has the prices of {a} and {b} the wrong way round. The supplier confirms it.",
    ),
    "repriced": (
        "{a} 供方要涨到 {high}，我们还到 {price}，对方后来接受了。",
        "For {a} the supplier wanted {high}. We offered {price}, which they later took.",
    ),
    "cancelled": (
        "{a} 供方断货，这一项已从订单里撤掉。",
        "The supplier has run out of {a}, so it is off the order.",
    ),
    "refused": (
        "{a} 我们问过能不能按 {price} 算，对方不肯，只好照旧。",
        "We asked for {a} at {price}. They would not move, so we gave in.",
    ),
    "kept": (
        "{a} 本来打算不要了，车间说还得用，就没跟供方提。",
        "I meant to drop {a}, but the workshop needs it, so I never told the supplier.",
    ),
}

CLEAR = {"0": "0O", "1": "1l", "2": "2Z", "6": "6G", "3": "33３", "4": "44４", "9": "99９"}
DOUBTFUL = {"5": "58", "8": "58", "1": "17", "7": "17"}
PRICES = (15, 18, 25, 28, 35, 38, 51, 57, 75, 78, 81, 87)
PAGES, LINES = 3, 4
T = TypeVar("T")


class Entry(NamedTuple):
    code: int
    units: int
    price: int
    amount: int


@dataclass
class Item:
    code: int
    price: int
    ordered: int
    cancelled: bool = False


Page = tuple[Entry, ...]


def smudged(
    rng: Rng, truth: str, rivals: list[tuple[str, T]], enough: Callable[[list[T]], bool]
) -> tuple[str, list[T]]:
    """As legible as it can be while the rivals that fit it are still `enough`, and those rivals."""
    shape = [len(part) for part in truth.split()]
    rivals = [each for each in rivals if [len(part) for part in each[0].split()] == shape]
    glyphs = ["?" if char.isdigit() else char for char in truth]
    for place in rng.shuffled([n for n, char in enumerate(truth) if char.isdigit()]):
        digit = truth[place]
        ways = [(rng.choice(CLEAR.get(digit, digit)), digit)]
        if digit in DOUBTFUL:
            ways.append(("S" if digit in "58" else "T", DOUBTFUL[digit]))
        for glyph, digits in ways:
            left = [each for each in rivals if each[0][place] in digits]
            if enough([rival for _, rival in left]):
                glyphs[place], rivals = glyph, left
                break
    return "".join(glyphs), [rival for _, rival in rivals]


def written(entry: Entry, pack: int) -> str:
    return f"{entry.code} {entry.units // pack} {entry.price} {entry.amount}"


def entries_of(items: list[Item], pack: int) -> list[tuple[str, Entry]]:
    entries = [
        Entry(item.code, units, item.price, units * item.price)
        for item in items
        for units in range(pack, item.ordered + 1, pack)
    ]
    return [(written(entry, pack), entry) for entry in entries]


def line(
    rng: Rng, item: Item, pack: int, rivals: list[tuple[str, Entry]]
) -> tuple[str, Entry, list[Entry]]:
    """A scan that, on its own, fits two items or more."""
    while True:
        units, least = rng.integer(pack if pack > 1 else 5, item.ordered, pack), rng.integer(2, 3)
        truth = Entry(item.code, units, item.price, units * item.price)

        def enough(left: list[Entry], least: int = least) -> bool:
            return len({entry.code for entry in left}) >= least

        scan, fitting = smudged(rng, written(truth, pack), rivals, enough)
        if len(fitting) <= 5:
            return scan, truth, fitting


def purchase_order(rng: Rng, variant: Variant) -> tuple[list[Item], str, str]:
    """The items as finally agreed, the order as first written, and the notes between the two."""
    stem = str(rng.integer(2, 9))
    codes = rng.sample([int(stem + "".join(rest)) for rest in product("17", "358", "1470")], 15)
    items = [Item(code, rng.choice(PRICES), rng.integer(24, 48)) for code in codes]
    listed = {item.code: item.price for item in items}
    free, notes = items[:], []
    for kind in (*(trait for trait in variant.traits if trait in NOTES), "refused", "kept"):
        item = free.pop()
        price = rng.choice([price for price in PRICES if price != item.price])
        other = free.pop() if kind == "swapped" else item
        if kind == "swapped":
            other.price = price
            listed[item.code], listed[other.code] = price, item.price
        elif kind == "repriced":
            item.price = price
            listed[item.code] = price - rng.integer(2, 4)
        item.cancelled = kind == "cancelled"
        text = variant.say(*NOTES[kind])
        notes.append("- " + text.format(a=item.code, b=other.code, price=price, high=price + 3))
    header = variant.say(["货号", "单价", "订购件数"], ["code", "price", "units ordered"])
    rows = sorted([item.code, listed[item.code], item.ordered] for item in items)
    return (
        items,
        markdown_table([dict(zip(header, row, strict=True)) for row in rows]),
        "\n".join(rng.shuffled(notes)),
    )


def distinct(entries: Page) -> bool:
    return len({entry.code for entry in entries}) == len(entries)


def combined(pages: list[list[Page]]) -> list[Page]:
    return [each for each in (sum(p, ()) for p in product(*pages)) if distinct(each)]


def scanned_twice(rng: Rng, scan: str) -> list[str]:
    """Two poorer scans that between them say just what this one does."""
    kept = [rng.integer(0, 2) for _ in scan]
    return [
        "".join(g if g == " " or k != n else "?" for g, k in zip(scan, kept, strict=True))
        for n in (0, 1)
    ]


def receipt(rng: Rng, variant: Variant, items: list[Item]) -> tuple[list[str], Fields] | None:
    # The notes are about the last items, so those always arrive.
    arrived = rng.shuffled([item for item in items if not item.cancelled][-PAGES * LINES :])
    gone = {item.code for item in items if item.cancelled}
    names = [f"R{letter}" for letter in "ABCDEFGHJKLMN"]
    void, twice, *dozens = rng.sample(range(PAGES * LINES), 5)
    rivals = {pack: entries_of(items, pack) for pack in (1, 12)}
    texts, valid = [], []
    pages: list[list[Page]] = []
    for page in range(PAGES):
        options, total = [], 0
        texts.append(variant.say(f"—— 第 {page + 1} 页 ——", f"-- page {page + 1} --"))
        for n in range(page * LINES, (page + 1) * LINES):
            pack = 12 if "dozens" in variant and n in dozens else 1
            scan, truth, fitting = line(rng, arrived[n], pack, rivals[pack])
            unit = variant.say(" 打", " doz") * (pack > 1)
            scans = scanned_twice(rng, scan) if "rescan" in variant and n == twice else [scan]
            if "void" in variant and n == void:
                # Clearly an item that a valid line needs, which is then not used up.
                spoilt = rng.choice([t for t, e in rivals[1] if e.code == arrived[n - 1].code])
                texts.append(
                    f"{names.pop(0)} | {' | '.join(spoilt.split())} | {variant.say('作废', 'VOID')}"
                )
            valid.append(names.pop(0))
            texts += [
                "{} | {} | {}{unit} | {} | {} |".format(valid[-1], *s.split(), unit=unit)
                for s in scans
            ]
            options.append(fitting)
            total += truth.amount
        sums = [(str(sum(e.amount for e in p)), p) for p in product(*options) if distinct(p)]
        subtotal, possible = smudged(rng, str(total), sums, lambda left: len(left) >= 5)
        if len(possible) > 14:
            return None
        texts.append(variant.say("本页小计：", "Page subtotal: ") + subtotal)
        pages.append(possible)
    unamended = combined(pages)
    pages = [[p for p in page if all(e.code not in gone for e in p)] for page in pages]
    whole = combined(pages)
    if gone and len(whole) == len(unamended):
        return None
    alone = [len({p[n] for p in page}) == 1 for page in pages for n in range(LINES)]
    settled = [len(set(column)) == 1 for column in zip(*whole, strict=True)]
    # Some lines stay open, and several are settled only by what the other pages use up.
    if not 7 <= sum(settled) <= 10 or sum(settled) - sum(alone) < 3:
        return None
    return texts, {
        name: {
            key: values[0] if len(set(values)) == 1 else None
            for key, values in zip(Entry._fields, zip(*column, strict=True), strict=True)
        }
        for name, column in zip(valid, zip(*whole, strict=True), strict=True)
    }


def make(rng: Rng, variant: Variant) -> Fields:
    while True:
        items, order, notes = purchase_order(rng, variant)
        if found := receipt(rng, variant, items):
            break
    lines, rows = found
    firm = fiction.firms(rng, variant.lang, 1)[0]
    unknown = [f"{name}.{k}" for name, row in rows.items() for k in row if row[k] is None]
    prompt = variant.say(PROMPT_ZH, PROMPT_EN)
    return {
        "prompt": prompt.format(firm=firm, order=order, notes=notes, lines="\n".join(lines)),
        "criteria": [
            {"type": "json", "name": "all lines", "expected": rows},
            *({"type": "json", "name": k, "path": k, "expected": row} for k, row in rows.items()),
        ],
        "risks": {"formats": "json", "unknown": [f"answer#{place}" for place in unknown]},
        "reference": {"answer": json_file(rows, None)},
    }


FAMILY = Family(layer="L1", category="robustness-and-boundaries", variants=VARIANTS, make=make)
