"""Run an invented stack machine backwards: find every input that gives the logged outputs."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqbench_pipeline.task_sets.authoring import Family, Fields, Rng, Variant, json_file

VARIANTS = (
    Variant("zh", "refuse", "sticky"),
    Variant("zh", "delay", "floor"),
    Variant("zh", "indexed", "sticky", "floor"),
    Variant("en", "delay", "indexed", "refuse"),
)

MANUAL_ZH = """\
一台 KV-8 控制器每次读入一个传感器读数（-100 至 99 的整数），用下面的程序算出一个校验码。\
事故日志只留下了三次运行的校验码：{codes}。请按手册和勘误倒推，每个校验码可能来自哪些读数。\
调查要逐一排除，所以一个也不能漏，一个也不能多。

手册
- 每次运行开始时，栈里只有读数，标志 F 为 0，循环计数器 C 为 {passes}，\
常数表 M0 至 M3 为 {memory}。从第 0 行开始执行。
- 二元运算先弹出 y，再弹出 x，然后压入结果。ADD、SUB、MUL 分别求 x+y、x-y、x*y；\
结果超出 -100 至 99 时，反复加或减 200 使其回到该范围，并置 F=1，未超出则置 F=0。\
除非另有说明，其他指令不改变 F。
- DIV：先压入 x/y 的商（向零取整），再压入余数（x 减去商乘 y）。
- PUSH n：压入 n。LOAD n：压入 Mn 的值。DUP：复制栈顶。SWAP：交换栈顶两项。
- JF n：F=1 时跳到第 n 行。JNEG n：弹出一项，若小于 0 则跳到第 n 行。
- LOOP n：C 减 1，之后若 C 大于 0 则跳到第 n 行。OUT：把栈顶作为校验码输出，停机。

勘误（与手册不一致时以勘误为准；本机为 {revision} 版，只适用列有该版本的条目）
{errata}

程序
```
{program}
```

只回复一个 JSON 对象，不要附带解释：first、second、third 依次对应上述三个校验码，\
值为能得出该校验码的全部读数（整数数组，顺序不限）。"""
MANUAL_EN = """\
On each run, a KV-8 controller takes one sensor reading (an integer from -100 to 99) and turns it \
into a check code with the program below. An incident log kept only the codes of three runs: \
{codes}. Work back from the manual and the errata to the readings that could have given each \
code. The inquiry must rule them out one by one, so miss none and add none.

Manual
- Each run starts at line 0 with only the reading on the stack, flag F at 0, counter C at \
{passes}, and the constants M0 to M3 at {memory}.
- A binary operation pops y, then x, and pushes its result. ADD, SUB and MUL give x+y, x-y and \
x*y. A result outside -100 to 99 is brought into that range by adding or subtracting 200 as often \
as needed, and sets F=1; a result inside it sets F=0. No other instruction changes F unless stated.
- DIV pushes the quotient x/y (rounded toward zero), then the remainder (x minus quotient times y).
- PUSH n pushes n. LOAD n pushes Mn. DUP copies the top. SWAP exchanges the top two.
- JF n jumps to line n if F=1. JNEG n pops an item and jumps to line n if it is below 0.
- LOOP n lowers C by 1, then jumps to line n if C is above 0. OUT gives the top item as the check \
code, and stops.

Errata (they override the manual; this unit is revision {revision}, and only entries that list \
it apply)
{errata}

Program
```
{program}
```

Reply with one JSON object and no explanation. Its keys first, second and third stand for the \
three codes in the order given. Each holds an array of all the readings that give that code, in \
any order."""

ERRATA = {
    "refuse": (
        "SUB 的结果超出范围时不回绕，而是把 x 原样压回；F 仍置 1。",
        "A SUB whose result is out of range does not wrap: it pushes x unchanged. F is still set.",
    ),
    "sticky": (
        "运算未超出范围时 F 保持原值；每次执行 JF，判断之后都把 F 清零。",
        "A result in range leaves F as it was. Every JF clears F after testing it.",
    ),
    "delay": (
        "JNEG 发生跳转时，先执行 JNEG 下一行的那条指令，再转到目标行。",
        "When JNEG jumps, the instruction on the line below the JNEG runs before control moves.",
    ),
    "floor": ("DIV 的商向负无穷取整。", "DIV rounds its quotient toward minus infinity."),
    "indexed": (
        "LOAD n 实际读取的常数编号是 (n+C) 除以 4 的余数。",
        "LOAD n really reads the constant numbered (n+C) modulo 4.",
    ),
}
# A block turns one item into one item, and no result has more than a few sources, so that each
# can be undone by hand. A jump's operand counts lines from the jump.
BLOCKS = (
    "PUSH 3;MUL;JF 3;LOAD {i};ADD",
    "PUSH {divisor};DIV;PUSH {spread};MUL;ADD",
    "LOAD {j};SWAP;DUP;JNEG 5;SWAP;PUSH {k};ADD;SWAP;SUB",
    "JF 3;PUSH {m};ADD;PUSH {n};SUB",
)
PASSES = 5
READINGS = range(-100, 100)
Block = Sequence[tuple[str, int]]
State = tuple[int, bool]


@dataclass(frozen=True)
class Machine:
    errata: Sequence[str]
    memory: Sequence[int]

    def calculate(self, name: str, stack: list[int], flag: bool) -> bool:
        """Returns F."""
        y, x = stack.pop(), stack.pop()
        if name == "DIV":
            quotient = x // y if x >= 0 or "floor" in self.errata else -(-x // y)
            stack += [quotient, x - quotient * y]
            return flag
        exact = x + y if name == "ADD" else x - y if name == "SUB" else x * y
        if -100 <= exact < 100:
            stack.append(exact)
            return flag and "sticky" in self.errata
        stack.append(x if name == "SUB" and "refuse" in self.errata else (exact + 100) % 200 - 100)
        return True

    def through(self, block: Block, counter: int, state: State) -> State:
        stack, flag, resume = [state[0]], state[1], 0
        for line, (name, n) in enumerate(block):
            if line < resume:
                continue
            if name == "PUSH":
                stack.append(n)
            elif name == "LOAD":
                stack.append(self.memory[(n + counter * ("indexed" in self.errata)) % 4])
            elif name in ("DUP", "SWAP"):
                stack.append(stack[-1] if name == "DUP" else stack.pop(-2))
            elif name == "JF":
                resume, flag = (line + n) * flag, flag and "sticky" not in self.errata
            elif name != "JNEG":
                flag = self.calculate(name, stack, flag)
            elif stack.pop() < 0:
                resume = line + n
                # The line below the only JNEG is a SWAP.
                stack[-2:] = stack[:-3:-1] if "delay" in self.errata else stack[-2:]
        (value,) = stack
        return value, flag

    def sources(self, blocks: Sequence[Block], readings: Sequence[int]) -> dict[int, list[int]]:
        """The readings behind each code. Runs that reach one state go on as one."""
        runs = {(reading, False): [reading] for reading in readings}
        for counter in range(PASSES, 0, -1):
            for block in blocks:
                before, runs = runs, {}
                for state, group in before.items():
                    runs.setdefault(self.through(block, counter, state), []).extend(group)
        codes: dict[int, list[int]] = {}
        for (code, _), group in runs.items():
            codes[code] = sorted(codes.get(code, []) + group)
        return codes


def assembled(rng: Rng) -> list[Block]:
    i, j = rng.sample(range(4), 2)
    divisor, spread = rng.choice([(4, 37), (5, 31), (5, 33), (6, 27), (7, 23), (5, 47), (7, 33)])
    k, n, m = rng.integer(11, 39), rng.integer(35, 65), rng.integer(11, 29)
    slots = {"i": i, "j": j, "divisor": divisor, "spread": spread, "k": k, "n": n, "m": m}
    return [
        [(name, int(rest[0]) if rest else 0) for name, *rest in map(str.split, text.split(";"))]
        for text in (block.format(**slots) for block in rng.shuffled(BLOCKS))
    ]


def listing(blocks: Sequence[Block]) -> str:
    program = [*(line for block in blocks for line in block), ("LOOP", 0), ("OUT", 0)]
    return "\n".join(
        f"{line:2}  {name}"
        + f" {n + line * (name[0] == 'J')}" * (name in ("PUSH", "LOAD", "JF", "JNEG", "LOOP"))
        for line, (name, n) in enumerate(program)
    )


def make(rng: Rng, variant: Variant) -> Fields:
    while True:
        blocks, memory = assembled(rng), rng.sample([*range(-60, -10), *range(11, 61)], 4)
        sources = Machine(variant.traits, memory).sources(blocks, READINGS)
        fit = [code for code, readings in sources.items() if 9 <= len(readings) <= 17]
        if len(fit) < 3:
            continue
        logged = {code: sources[code] for code in rng.sample(fit, 3)}
        # Missing an erratum that applies, or applying one that does not, must show.
        misread = ([e for e in ERRATA if (e in variant) != (e == slip)] for slip in ERRATA)
        if all(
            any(
                list(Machine(errata, memory).sources(blocks, [reading])) != [code]
                for code, readings in logged.items()
                for reading in readings
            )
            for errata in misread
        ):
            break
    revision, *others = rng.shuffled("ABCD")
    errata = []
    for name in rng.shuffled(list(ERRATA)):
        listed = sorted([*rng.sample(others, 2), revision][name in variant :][:2])
        errata.append(f"- [{', '.join(listed)}] {variant.say(*ERRATA[name])}")
    answer = dict(zip(("first", "second", "third"), logged.values(), strict=True))
    return {
        "prompt": variant.say(MANUAL_ZH, MANUAL_EN).format(
            codes=variant.say("、", ", ").join(map(str, logged)),
            passes=PASSES,
            memory=memory,
            revision=revision,
            errata="\n".join(errata),
            program=listing(blocks),
        ),
        "criteria": [
            {"type": "json", "name": name, "path": name, "expected": value, "unordered": True}
            for name, value in answer.items()
        ],
        "risks": {"formats": "json"},
        "reference": {"answer": json_file(answer, None)},
    }


FAMILY = Family(layer="L1", category="dynamic-code-logic", variants=VARIANTS, make=make)
