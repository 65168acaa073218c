"""Recalculate a spreadsheet over several turns of copies, moves and row edits."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from sqbench_pipeline.task_sets.authoring import (
    Family,
    Fields,
    Rng,
    Variant,
    json_file,
    markdown_table,
)

VARIANTS = (
    Variant("zh", "copy", "insert", "clear", "copy"),
    Variant("zh", "move", "copy", "delete", "insert"),
    Variant("zh", "insert", "copy", "undo", "delete"),
    Variant("en", "delete", "move", "undo", "copy"),
)

RULES_ZH = """\
请替我推算一张表格。我会分几轮告诉你做了哪些操作，操作依次累积，地址均指操作当时的位置。规则：
- 所示各行之下都是空单元格。空单元格在四则运算和比较中当作 0；\
SUM、COUNT 忽略空单元格，COUNT 统计数值的个数。
- 复制：公式中不带 $ 的行号随粘贴位置平移，带 $ 的不变；目标单元格被覆盖。
- 剪切到空单元格：原处变空；所有单独引用它的地方（无论是否带 $）改指新位置；\
区域引用不变，原本就指向新位置的引用也不变。
- 插入或删除整行：所有引用（无论是否带 $）继续指向原来的单元格，区域的两个端点各自如此。\
单独引用的单元格被删除，该引用变为 #REF!；区域的端点被删除，区域收缩到剩下的行，一行不剩则为 #REF!。
- #REF! 向所有用到它的公式传递，包括 SUM；但 COUNT 忽略区域内的错误值，IF 只计算选中的分支，\
IFERROR 在第一个参数出错时取第二个。

{table}"""
RULES_EN = """\
Work out a spreadsheet for me. I will describe edits over several turns. They accumulate, and each \
address means the position at the time of that edit. Rules:
- The rows below those shown are empty. An empty cell is 0 in arithmetic and comparisons. \
SUM and COUNT skip it; COUNT counts numbers.
- Copy: row numbers without $ shift with the paste, those with $ stay. The target is overwritten.
- Cut to an empty cell: the source empties, and every single-cell reference to it, with or without \
$, follows it. Ranges do not change, nor do references that already point at the target.
- Inserting or deleting a row: every reference, with or without $, keeps pointing at the same \
cell, as does each end of a range. A single-cell reference to a deleted cell becomes #REF!. A \
range that loses an end shrinks to the rows left, and is #REF! if none is.
- #REF! spreads to every formula that uses it, SUM included. But COUNT skips errors in its range, \
IF evaluates only the chosen branch, and IFERROR gives its second argument if the first is an error.

{table}"""
ASK = (
    "此时 C 列和 D 列的值是什么？只回复一个 JSON 对象，不要附带解释："
    '键为这两列所有非空单元格的地址，值为整数，出错的写 "#REF!"。',
    "What are columns C and D now? Reply with one JSON object and no explanation, from the address "
    'of each non-empty cell in them to its integer value, or "#REF!" for an error.',
)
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
RUNNING, CHOICE, GUARDED = "=SUM({})-{}", "=IF({}>{},{},COUNT({}))", "=IFERROR({}-{},{})"


def value_of(sheet: Sheet, address: Address) -> int | None:
    """None is #REF!. Formulas read only columns to their left, so there is no cycle."""
    cell = sheet.get(address, 0)
    if isinstance(cell, int):
        return cell
    form, refs = cell

    def filled(ref: Ref) -> list[int | None]:
        rows = [row for row, _ in ref.rows]
        places = [(ref.column, row) for row in range(min(rows), max(rows) + 1)]
        return [value_of(sheet, place) for place in places if place in sheet]

    def total(ref: Ref) -> int | None:
        values = filled(ref) if ref.rows else [None]
        return None if None in values else sum(filter(None, values))

    x, y = total(refs[0]), total(refs[1])
    if x is None or y is None:
        return total(refs[2]) if form == GUARDED else None
    if form != CHOICE:
        return x - y
    return total(refs[2]) if x > y else sum(value is not None for value in filled(refs[3]))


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
        return replace(ref, rows=ends)

    return {
        (column, row + by * (row >= at)): rewritten(cell, follow)
        for (column, row), cell in sheet.items()
        if by > 0 or row != at
    }


def edited(rng: Rng, sheet: Sheet, kind: str) -> tuple[Sheet, tuple[str, str]]:
    # A row that was only just inserted has nothing pointing at it, so deleting it tests little.
    row = rng.choice([row for row in range(2, 6) if ("D", row) in sheet])
    number = rng.integer(11, 60)
    if kind == "insert":
        return with_row(sheet, row, 1) | {("A", row): number}, (
            f"在第 {row} 行上方插入一个空行，然后在 A{row} 输入 {number}。",
            f"Insert an empty row above row {row}, then type {number} in A{row}.",
        )
    if kind == "delete":
        return with_row(sheet, row, -1), (f"删除第 {row} 行。", f"Delete row {row}.")
    columns = "BC" if kind == "copy" else "A"
    source = column, row = rng.choice([a for a in sorted(sheet) if a[0] in columns and a[1] < 6])
    rest = {address: cell for address, cell in sheet.items() if address != source}
    if kind == "clear":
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
    pasted = rewritten(
        sheet[source],
        lambda ref: replace(ref, rows=tuple((r if f else r + to - row, f) for r, f in ref.rows)),
    )
    return sheet | {(column, to): pasted}, (
        f"把 {column}{row} 复制到 {column}{to}。",
        f"Copy {column}{row} to {column}{to}.",
    )


def first_sheet(rng: Rng) -> Sheet:
    def one(column: str) -> Ref:
        return Ref(column, ((rng.integer(1, 6), rng.chance(0.35)),))

    def span(column: str) -> Ref:
        top = rng.integer(1, 3)
        return Ref(column, ((top, rng.chance(0.5)), (top + rng.integer(2, 3), False)))

    sheet: Sheet = {}
    for row in range(1, 7):
        sheet["A", row] = rng.integer(3, 40)
        sheet["B", row] = (RUNNING, (span("A"), one("A")))
        choice = (CHOICE, (one("B"), one("B"), one("A"), span(rng.choice("AB"))))
        sheet["C", row] = choice if row % 2 else (GUARDED, (one("B"), one("A"), one("B")))
        guarded = (GUARDED, (one("C"), one("B"), one("A")))
        sheet["D", row] = guarded if row % 2 else (RUNNING, (span("C"), one("B")))
    return sheet


def shown(sheet: Sheet) -> dict[str, int | str]:
    values = {f"{c}{r}": value_of(sheet, (c, r)) for c, r in sorted(sheet) if c in "CD"}
    return {address: "#REF!" if value is None else value for address, value in values.items()}


def make(rng: Rng, variant: Variant) -> Fields:
    while True:
        states, edits = [first_sheet(rng)], []
        for kind in ("copy", "move", *variant.traits):
            if kind == "undo":
                sheet = states[-2]
                words = ("撤销上一轮的最后一步操作。", "Undo the last edit of the previous turn.")
            else:
                sheet, words = edited(rng, states[-1], kind)
            states.append(sheet)
            edits.append(variant.say(*words))
        values = [shown(state) for state in states]
        if all(values[n] != values[n + 1] for n in range(6)) and all(
            list(each.values()).count("#REF!") <= 4 for each in values
        ):
            break
    rows: list[list[object]] = [["", *"ABCD"]]
    for row in range(1, 7):
        cells = (states[0][column, row] for column in "ABCD")
        rows.append([row, *(c if isinstance(c, int) else c[0].format(*c[1]) for c in cells)])
    opening = variant.say(RULES_ZH, RULES_EN).format(table=markdown_table(rows)) + "\n\n"
    return {
        "turns": [
            {
                "prompt": f"{'' if n else opening}1. {edits[n]}\n2. {edits[n + 1]}\n\n"
                + variant.say(*ASK),
                "criteria": [{"type": "json", "expected": values[n + 2]}],
            }
            for n in (0, 2, 4)
        ],
        "risks": {"formats": "json"},
        "reference": {"turns": [{"answer": json_file(values[n], None)} for n in (2, 4, 6)]},
    }


FAMILY = Family(layer="L1", category="dynamic-code-logic", variants=VARIANTS, make=make)
