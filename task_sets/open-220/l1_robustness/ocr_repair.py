"""Recover a smudged goods receipt from its OCR text, leaving unknown what cannot be proved."""

from functools import cache
from itertools import product
from math import prod

from sqbench_pipeline.task_sets.authoring import Family, Fields, Rng, Variant, fiction, json_file

VARIANTS = (
    Variant("zh", "rescan"),
    Variant("zh", "total", "void"),
    Variant("zh", "total", "rescan", "dozens"),
    Variant("en", "dozens", "void", "rescan"),
)

PROMPT_ZH = """\
下面是{firm}一张收货单的 OCR 结果，原件已经找不到了。请尽可能还原每一行。

识别规律（除此之外没有识别错误，也不会多字或漏字）
- 在数字栏里，O 是 0，l 是 1，Z 是 2，G 是 6；全角数字就是对应的数字。
- S 可能是 5 或 8；T 可能是 1 或 7；? 是一位完全看不清的数字。
- 同一行号出现两次，是同一行被扫描了两遍，两遍的信息都可以用。

单据规则
- 货号共 6 位。前 5 位依次乘 3、2、7、5、4 后相加，和的个位数就是第 6 位。
- 货号、数量、单价、金额都是整数，都不以 0 开头。单价是每件的价格，金额 = 件数 × 单价。
- 数量后标“打”的，每打 12 件。标“作废”的行不算数，也不计入合计。

```
行号 | 货号 | 数量 | 单价 | 金额 | 备注
{lines}
```

某个值只有在以上信息能唯一确定它时才填写，否则填 null，不要猜；同一行的其他值照常填写。
只回复一个 JSON 对象，不要附带解释。键是每个有效行的行号（照单据写法），\
值是含 code（货号）、units（件数）、price（单价）、amount（金额）的对象，取值为整数或 null。"""
PROMPT_EN = """\
This is the OCR text of a goods receipt from {firm}. The original is lost. Recover what you can.

How the scanner errs (it makes no other errors, and never adds or drops a character)
- In a numeric column O is 0, l is 1, Z is 2 and G is 6. A full-width digit is that digit.
- S is 5 or 8. T is 1 or 7. ? is one wholly unreadable digit.
- A line ID that appears twice is one line scanned twice, and both scans may be used.

Rules of the form
- A code has 6 digits. Multiply the first five by 3, 2, 7, 5 and 4 and add: the sum's last digit \
is the sixth.
- Codes, quantities, prices and amounts are whole numbers with no leading 0. The price is per \
unit, and amount = units × price.
- A quantity marked doz is in dozens. A line marked VOID does not count, in any total either.

```
line | code | quantity | price | amount | note
{lines}
```

Give a value only if all this determines it uniquely. Otherwise give null, never a guess, and \
still fill in the rest of the line. Reply with one JSON object and no explanation, from each valid \
line's ID to an object with code, units, price and amount, each an integer or null."""

WEIGHTS = (3, 2, 7, 5, 4)
CLEAR = {"0": "O０", "1": "l１", "2": "Z２", "6": "G６", "3": "３", "4": "４", "9": "９"}
DOUBTFUL = {"5": "S", "8": "S", "1": "T", "7": "T"}
MEANS = {glyph: digit for digit, glyphs in CLEAR.items() for glyph in glyphs}
MEANS |= {"S": "58", "T": "17", "?": "0123456789"}
Scan = list[str]
Figures = tuple[int, int, int]


def check_digit(body: str) -> str:
    return str(sum(int(digit) * weight for digit, weight in zip(body, WEIGHTS, strict=True)) % 10)


def smudged(rng: Rng, value: int, lost: int) -> str:
    glyphs = [
        DOUBTFUL[digit]
        if digit in DOUBTFUL and rng.chance(0.45)
        else rng.choice(digit * 2 + CLEAR.get(digit, ""))
        for digit in str(value)
    ]
    for place in rng.sample(range(len(glyphs)), min(lost, len(glyphs))):
        glyphs[place] = "?"
    return "".join(glyphs)


@cache
def digits_behind(glyphs: tuple[str, ...]) -> str:
    return "".join(d for d in "0123456789" if all(d in MEANS.get(g, g) for g in glyphs))


def readings(scans: list[str]) -> list[int]:
    places = map(digits_behind, zip(*scans, strict=True))
    return [int("".join(digits)) for digits in product(*places) if digits[0] != "0"]


def only(values: list[int]) -> int | None:
    return values[0] if len(set(values)) == 1 else None


def code(rng: Rng, copies: int, open_ended: bool) -> tuple[list[str], int | None]:
    """A lost digit can be recovered only where its weight shares no factor with 10."""
    while True:
        body = str(rng.integer(10000, 99999))
        scans = [smudged(rng, int(body + check_digit(body)), copies) for _ in range(copies)]
        valid = [c for c in readings(scans) if check_digit(str(c)[:5]) == str(c)[5]]
        if (len(valid) > 1) == open_ended:
            return scans, only(valid)


def possible_figures(scans: list[Scan], pack: int) -> list[Figures]:
    counts, prices, amounts = (readings(list(column)) for column in zip(*scans, strict=True))
    products = ((n * pack, p, n * pack * p) for n, p in product(counts, prices))
    return [figures for figures in products if figures[2] in amounts]


def line(rng: Rng, pack: int, copies: int, open_ended: bool) -> tuple[list[Scan], int]:
    """Scans whose amount is ambiguous or, if not `open_ended`, certain though hard to read."""
    while True:
        count, price = rng.integer(2, 9) if pack > 1 else rng.integer(11, 49), rng.integer(12, 98)
        amount = count * pack * price
        scans = [
            [
                smudged(rng, count, rng.integer(0, 1)),
                smudged(rng, price, rng.integer(0, 1)),
                smudged(rng, amount, rng.integer(copies, 2)),
            ]
            for _ in range(copies)
        ]
        if not 4 <= prod(len(readings([scan[n] for scan in scans])) for n in (0, 1)) <= 40:
            continue
        amounts = {figures[2] for figures in possible_figures(scans, pack)}
        needs_both = copies == 1 or len(possible_figures(scans[:1], pack)) > 1
        if needs_both and len(amounts) in ((2, 3) if open_ended else (1,)):
            return scans, amount


def receipt(rng: Rng, variant: Variant) -> tuple[list[str], Fields]:
    lines, figures, codes, total = [], {}, {}, 0
    void, twice, *dozens = rng.sample(range(9), 4)
    ambiguous = rng.sample([n for n in range(9) if n not in (void, twice)], 3)
    lost_codes = rng.sample([n for n in range(9) if n not in (void, twice)], 3)
    again = []
    for n, name in enumerate("ABCDEFGHJ"):
        pack = 12 if "dozens" in variant and n in dozens else 1
        copies = 1 + ("rescan" in variant and n == twice)
        scans, amount = line(rng, pack, copies, n in ambiguous)
        marks, known = code(rng, copies, n in lost_codes)
        unit = variant.say(" 打", " doz") * (pack > 1)
        note = variant.say("作废", "VOID") * ("void" in variant and n == void)
        texts = [
            f"R{name} | {c} | {q}{unit} | {p} | {a} | {note}".strip()
            for c, (q, p, a) in zip(marks, scans, strict=True)
        ]
        lines.append(texts[0])
        again += texts[1:]
        if not note:
            total += amount
            figures[f"R{name}"] = possible_figures(scans, pack)
            codes[f"R{name}"] = known
    lines += again
    if "total" in variant:
        lines.append(variant.say("金额合计：", "Total amount: ") + str(total))
        fitting = [rows for rows in product(*figures.values()) if sum(r[2] for r in rows) == total]
        figures = {name: [rows[n] for rows in fitting] for n, name in enumerate(figures)}
    return lines, {
        name: {"code": codes[name]}
        | {key: only([r[n] for r in rows]) for n, key in enumerate(("units", "price", "amount"))}
        for name, rows in figures.items()
    }


def make(rng: Rng, variant: Variant) -> Fields:
    lines, rows = receipt(rng, variant)
    firm = fiction.firms(rng, variant.lang, 1)[0]
    unknown = [f"{name}.{k}" for name, row in rows.items() for k in row if row[k] is None]
    return {
        "prompt": variant.say(PROMPT_ZH, PROMPT_EN).format(firm=firm, lines="\n".join(lines)),
        "criteria": [
            {"type": "json", "name": "all lines", "expected": rows},
            *({"type": "json", "name": k, "path": k, "expected": row} for k, row in rows.items()),
        ],
        "risks": {"formats": "json", "unknown": [f"answer#{place}" for place in unknown]},
        "reference": {"answer": json_file(rows, None)},
    }


FAMILY = Family(layer="L1", category="robustness-and-boundaries", variants=VARIANTS, make=make)
