"""Follow a spreadsheet through edits, and find every slip that would push its total one way."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise

from sqbench_pipeline.task_sets.authoring import (
    Family,
    Fields,
    Rng,
    Variant,
    json_file,
    markdown_table,
)

# One trait a turn: its edits, then the kind of slip that it asks about.
VARIANTS = (
    Variant("zh", "copy move copy clear", "insert copy copy drag", "blank copy insert delete"),
    Variant("zh", "move copy insert drag", "copy copy blank delete", "delete copy move clear"),
    Variant("zh", "insert copy move delete", "undo copy blank clear", "copy delete copy drag"),
    Variant("en", "copy move blank drag", "copy insert copy clear", "undo delete copy delete"),
)

RULES_ZH = """\
我在复核一张差额表，想知道一次手误能让合计偏到哪里去。我会分几轮告诉你做了哪些操作，\
操作依次累积，地址均指操作当时的位置。规则：
- “合计”是 E 列所有数值之和，出错的单元格跳过不计。
- 所示各行之下都是空单元格。单独引用空单元格得到数值 0；区域里的空单元格被 SUM、MAX、COUNT 忽略。\
COUNT 统计数值的个数；区域全空时三者都得 0。
- 复制：公式中不带 $ 的行号随粘贴位置平移，带 $ 的不变；目标单元格被覆盖。
- 剪切到空单元格：原处变空；所有单独引用它的地方（无论是否带 $）改指新位置；\
区域引用不变，原本就指向新位置的引用也不变。
- 插入或删除整行：所有引用（无论是否带 $）继续指向原来的单元格，区域的两个端点各自如此。\
单独引用的单元格被删除，该引用变为 #REF!；区域的端点被删除，区域收缩到剩下的行。
- #REF! 向所有用到它的公式传递，包括 SUM 和 MAX；但 COUNT 忽略区域内的错误值，\
IF 只计算条件和选中的分支，IFERROR 只在第一个参数出错时取第二个。

{table}"""
RULES_EN = """\
I am reviewing a variance sheet, and want to know how far one slip could move its total. I will \
describe edits over several turns. They accumulate, and each address means the position at the \
time of that edit. Rules:
- The total is the sum of the numbers in column E, skipping cells in error.
- The rows below those shown are empty. A single-cell reference to an empty cell gives the number \
0. SUM, MAX and COUNT skip empty cells in a range, and give 0 if all are empty. COUNT counts \
numbers.
- Copy: row numbers without $ shift with the paste, those with $ stay. The target is overwritten.
- Cut to an empty cell: the source empties, and every single-cell reference to it, with or without \
$, follows it. Ranges do not change, nor do references that already point at the target.
- Inserting or deleting a row: every reference, with or without $, keeps pointing at the same \
cell, as does each end of a range. A single-cell reference to a deleted cell becomes #REF!. A \
range that loses an end shrinks to the rows left.
- #REF! spreads to every formula that uses it, SUM and MAX included. But COUNT skips errors in its \
range, IF evaluates only its test and the chosen branch, and IFERROR gives its second argument \
only if the first is an error.

{table}"""
SLIPS = {
    "clear": (
        "清空了 A 至 D 列的某一个非空单元格",
        "cleared one non-empty cell in columns A to D",
        "被清空单元格的地址",
        "the address of the cleared cell",
    ),
    "drag": (
        "把 B 至 E 列的某一个公式复制到了它正下方的那一格（不论那一格是否为空）",
        "copied one formula in columns B to E into the cell just below it (empty or not)",
        "被复制的源单元格的地址",
        "the address of the source cell",
    ),
    "delete": (
        "删除了某一个有内容的整行",
        "deleted one whole row that is not empty",
        "被删的行号（只写数字）",
        "the number of the deleted row (digits only)",
    ),
}
ASK = (
    "做完这些之后，假如有人不小心{0}，哪些情形会使合计比现在{4}？每种情形单独考虑；"
    "这只是假设，不改动表格。只回复一个 JSON 对象，不要附带解释：total 为现在的合计（整数）；"
    "slips 为一个对象，不多不少地列出这些情形，键为{2}，值为那时的合计（整数）。",
    "After these edits, suppose that someone accidentally {1}. Which such slips would make the "
    "total {5} than it is now? Take each alone; they are hypothetical and leave the sheet as "
    "it is. Reply with one JSON object and no explanation: total is the present total (an "
    "integer), and slips is an object of exactly those slips, from {3} to the total that it "
    "would give (an integer).",
)
ROWS = 8
Address = tuple[str, int]


@dataclass(frozen=True)
class Ref:
    """One row, or the two ends of a range, each with whether it has a $. No rows is #REF!."""

    column: str
    rows: tuple[tuple[int, bool], ...]

    def __str__(self) -> str:
        return ":".join(f"{self.column}{'$' * fixed}{row}" for row, fixed in self.rows)


Cell = int | tuple[str, tuple[Ref, ...]]
Sheet = dict[Address, Cell]
Values = dict[Address, int | None]
RUNNING, PEAK = "=SUM({})-{}", "=MAX({})-{}"
CHOICE, GUARDED = "=IF({}>{},{},COUNT({}))", "=IFERROR({}-{},{})"


def filled(values: Values, ref: Ref) -> list[int | None]:
    if not ref.rows:
        return [None]
    column, rows = ref.column, range(ref.rows[0][0], ref.rows[-1][0] + 1)
    return [values[column, row] for row in rows if (column, row) in values]


def figure(values: Values, ref: Ref, peak: bool = False) -> int | None:
    if len(ref.rows) == 1:
        return values.get((ref.column, ref.rows[0][0]), 0)
    found = filled(values, ref)
    numbers = [value for value in found if value is not None]
    if len(numbers) < len(found):
        return None
    return max(numbers, default=0) if peak else sum(numbers)


def result(values: Values, form: str, refs: tuple[Ref, ...]) -> int | None:
    x, y = figure(values, refs[0], form == PEAK), figure(values, refs[1])
    if x is None or y is None:
        return figure(values, refs[2]) if form == GUARDED else None
    if form != CHOICE:
        return x - y
    if x > y:
        return figure(values, refs[2])
    # Ranges start three rows long and lose at most two, so COUNT never meets a lost range.
    assert refs[3].rows
    return sum(value is not None for value in filled(values, refs[3]))


def calculated(sheet: Sheet) -> Values:
    """None is #REF!. Formulas read only columns to their left, so one pass settles all."""
    values: Values = {}
    for address in sorted(sheet):
        cell = sheet[address]
        values[address] = cell if isinstance(cell, int) else result(values, *cell)
    return values


def total_of(sheet: Sheet) -> int:
    return sum(value or 0 for (column, _), value in calculated(sheet).items() if column == "E")


def rewritten(cell: Cell, change: Callable[[Ref], Ref]) -> Cell:
    return cell if isinstance(cell, int) else (cell[0], tuple(map(change, cell[1])))


def with_row(sheet: Sheet, at: int, by: int) -> Sheet:
    """A row inserted above `at` (by 1), or row `at` deleted (by -1)."""

    def follow(ref: Ref) -> Ref:
        rows = [row for row, _ in ref.rows]
        if by < 0 and all(row == at for row in rows):
            return replace(ref, rows=())
        stays = at if by < 0 and min(rows, default=0) == at else 0
        ends = tuple((row + by * (row >= at and row != stays), fixed) for row, fixed in ref.rows)
        return Ref(ref.column, ends)

    return {
        (column, row + by * (row >= at)): rewritten(cell, follow)
        for (column, row), cell in sheet.items()
        if by > 0 or row != at
    }


def copied(sheet: Sheet, source: Address, down: int) -> Sheet:
    pasted = rewritten(
        sheet[source],
        lambda ref: Ref(ref.column, tuple((r if f else r + down, f) for r, f in ref.rows)),
    )
    return sheet | {(source[0], source[1] + down): pasted}


def cleared(sheet: Sheet, address: Address) -> Sheet:
    return {other: cell for other, cell in sheet.items() if other != address}


def edited(rng: Rng, sheet: Sheet, kind: str) -> tuple[Sheet, tuple[str, str]]:
    # A row that was only just inserted has nothing pointing at it, so deleting it tests little.
    row = rng.choice([row for row in range(2, ROWS) if ("E", row) in sheet])
    number = rng.integer(3, 25)
    if kind == "insert":
        return with_row(sheet, row, 1) | {("A", row): number}, (
            f"在第 {row} 行上方插入一个空行，然后在 A{row} 输入 {number}。",
            f"Insert an empty row above row {row}, then type {number} in A{row}.",
        )
    if kind == "delete":
        return with_row(sheet, row, -1), (f"删除第 {row} 行。", f"Delete row {row}.")
    columns = "BCD" if kind == "copy" else "A"
    source = column, row = rng.choice([a for a in sorted(sheet) if a[0] in columns and a[1] < 7])
    rest = cleared(sheet, source)
    if kind == "blank":
        return rest, (f"清空 A{row} 的内容。", f"Clear the contents of A{row}.")
    if kind == "move":
        to = max(r for c, r in sheet if c == "A") + 1

        def follow(ref: Ref) -> Ref:
            is_it = [(ref.column, r) for r, _ in ref.rows] == [source]
            return replace(ref, rows=((to, ref.rows[0][1]),)) if is_it else ref

        moved = {address: rewritten(cell, follow) for address, cell in rest.items()}
        return moved | {("A", to): sheet[source]}, (
            f"把 A{row} 剪切到 A{to}。",
            f"Cut A{row} and paste it in A{to}.",
        )
    to = row + rng.integer(1, 2)
    return copied(sheet, source, to - row), (
        f"把 {column}{row} 复制到 {column}{to}。",
        f"Copy {column}{row} to {column}{to}.",
    )


def first_sheet(rng: Rng) -> Sheet:
    def formula(form: str, near: str, far: str) -> Cell:
        x, y, z = (
            Ref(column, ((row, rng.chance(0.3)),))
            for column, row in zip(
                (near, rng.choice([near, near, far]), rng.choice([near, far])),
                rng.sample(range(1, ROWS + 1), 3),
                strict=True,
            )
        )
        top = rng.integer(1, ROWS - 2)
        span = Ref(near, ((top, rng.chance(0.4)), (min(ROWS, top + rng.integer(2, 3)), False)))
        return form, {CHOICE: (x, y, z, span), GUARDED: (x, y, z)}.get(form, (span, y))

    sheet: Sheet = {("A", row): rng.integer(2, 25) for row in range(1, ROWS + 1)}
    for far, near, column in ("AAB", "ABC", "BCD", "CDE"):
        forms = rng.shuffled([RUNNING, PEAK, CHOICE, GUARDED] * 2)
        sheet |= {(column, row): formula(form, near, far) for row, form in enumerate(forms, 1)}
    return sheet


def slipped(sheet: Sheet, kind: str) -> dict[str, Sheet]:
    if kind == "delete":
        return {str(row): with_row(sheet, row, -1) for row in sorted({row for _, row in sheet})}
    if kind == "clear":
        return {f"{c}{r}": cleared(sheet, (c, r)) for c, r in sorted(sheet) if c != "E"}
    return {f"{c}{r}": copied(sheet, (c, r), 1) for c, r in sorted(sheet) if c != "A"}


def turn(rng: Rng, variant: Variant, states: list[Sheet], plan: str) -> tuple[str, Fields] | None:
    """Adds the turn's edits to `states`, unless this sheet offers none worth asking about."""
    *kinds, slip = plan.split()
    for _ in range(12):
        after, lines = states[:], list[str]()
        for kind in kinds:
            if kind == "undo":
                sheet = after[-2]
                words = ("撤销上一轮的最后一步操作。", "Undo the last edit of the previous turn.")
            else:
                sheet, words = edited(rng, after[-1], kind)
            after.append(sheet)
            lines.append(f"{len(lines) + 1}. {variant.say(*words)}")
        idle = any(old == new for old, new in pairwise(after))
        if idle or list(calculated(sheet).values()).count(None) > 6:
            continue
        total = total_of(sheet)
        totals = {name: total_of(each) for name, each in slipped(sheet, slip).items()}
        over = {name: value for name, value in totals.items() if value > total}
        under = {name: value for name, value in totals.items() if value < total}
        found = max(over, under, key=len)
        way = ("大", "greater") if found is over else ("小", "less")
        if len(found) >= (4 if slip == "delete" else 9):
            states[:] = after
            prompt = "\n".join([*lines, "", variant.say(*ASK).format(*SLIPS[slip], *way)])
            return prompt, {"total": total, "slips": found}
    return None


def make(rng: Rng, variant: Variant) -> Fields:
    turns: list[tuple[str, Fields]] = []
    while len(turns) < len(variant.traits):
        states, turns = [first_sheet(rng)], []
        for plan in variant.traits:
            if not (asked := turn(rng, variant, states, plan)):
                break
            turns.append(asked)
    rows: list[list[object]] = [["", *"ABCDE"]]
    for row in range(1, ROWS + 1):
        cells = (states[0][column, row] for column in "ABCDE")
        rows.append([row, *(c if isinstance(c, int) else c[0].format(*c[1]) for c in cells)])
    opening = variant.say(RULES_ZH, RULES_EN).format(table=markdown_table(rows)) + "\n\n"
    return {
        "turns": [
            {
                "prompt": prompt if n else opening + prompt,
                "criteria": [
                    {"type": "json", "path": path, "expected": answer[path], "weight": weight}
                    for path, weight in (("total", 1), ("slips", 3))
                ],
            }
            for n, (prompt, answer) in enumerate(turns)
        ],
        "risks": {"formats": "json"},
        "reference": {"turns": [{"answer": json_file(answer, None)} for _, answer in turns]},
    }


FAMILY = Family(layer="L1", category="dynamic-code-logic", variants=VARIANTS, make=make)
