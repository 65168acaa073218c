"""Run bytecode by hand, from the manual of an invented stack machine and its errata."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from sqbench_pipeline.task_sets.authoring import Family, Fields, Rng, Variant, json_file

VARIANTS = (
    Variant("zh", "saturate", "sticky"),
    Variant("zh", "delay", "floor"),
    Variant("zh", "indexed", "sticky", "floor"),
    Variant("en", "delay", "indexed", "saturate"),
)

MANUAL_ZH = """\
一台 KV-8 控制器的调试口坏了，请按手册和勘误推算下面程序的运行结果。

手册
- 栈初始为空，标志 F 初始为 0，存储单元 M0 至 M3 初始为 {memory}。从第 0 行开始执行。
- 二元运算先弹出 y，再弹出 x，然后压入结果。ADD、SUB、MUL 分别求 x+y、x-y、x*y；\
结果超出 -50 至 49 时，反复加或减 100 使其回到该范围，并置 F=1，未超出则置 F=0。\
除非另有说明，其他指令不改变 F。
- DIV：先压入 x/y 的商（向零取整），再压入余数（x 减去商乘 y）。
- PUSH n：压入 n。DUP：复制栈顶。SWAP：交换栈顶两项。ROT：把自栈顶起第三项移到栈顶。
- LOAD n：压入 Mn 的值。STORE n：弹出一项写入 Mn。OUT：弹出一项并输出。
- JF n：F=1 时跳到第 n 行。JNEG n：弹出一项，若小于 0 则跳到第 n 行。
- LOOP n：循环计数器 C（初始为 4）减 1，之后若 C 大于 0 则跳到第 n 行。HALT：停机。

勘误（与手册不一致时以勘误为准；本机为 {revision} 版，只适用列有该版本的条目）
{errata}

程序
```
{program}
```

只回复一个 JSON 对象，不要附带解释：out 为按先后排列的全部输出，\
stack 为停机时的栈（自栈底到栈顶），memory 为停机时的 M0 至 M3。三者都是整数数组。"""
MANUAL_EN = """\
The debug port of a KV-8 controller is dead. Work out what its program does from the manual \
and the errata.

Manual
- The stack starts empty, flag F at 0, and cells M0 to M3 at {memory}. Execution starts at line 0.
- A binary operation pops y, then x, and pushes its result. ADD, SUB and MUL give x+y, x-y and \
x*y. A result outside -50 to 49 is brought into that range by adding or subtracting 100 as often \
as needed, and sets F=1; a result inside it sets F=0. No other instruction changes F unless stated.
- DIV pushes the quotient x/y (rounded toward zero), then the remainder (x minus quotient times y).
- PUSH n pushes n. DUP copies the top. SWAP exchanges the top two. ROT moves the third item from \
the top to the top.
- LOAD n pushes Mn. STORE n pops into Mn. OUT pops an item and outputs it.
- JF n jumps to line n if F=1. JNEG n pops an item and jumps to line n if it is below 0.
- LOOP n lowers counter C (initially 4) by 1, then jumps to line n if C is above 0. HALT stops.

Errata (they override the manual; this unit is revision {revision}, and only entries that list \
it apply)
{errata}

Program
```
{program}
```

Reply with one JSON object and no explanation. It has three arrays of integers: out (every output \
in order), stack (at the halt, bottom to top) and memory (M0 to M3 at the halt)."""

ERRATA = {
    "saturate": (
        "SUB 的结果超出范围时不回绕，而是取最近的端点（-50 或 49）；F 照常设置。",
        "A SUB result out of range does not wrap: it becomes -50 or 49, whichever is nearer. "
        "F is set as usual.",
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
        "STORE n 实际写入的单元编号是 (n+C) 除以 4 的余数；LOAD 不受影响。",
        "STORE n really writes to the cell numbered (n+C) modulo 4. LOAD is not affected.",
    ),
}
# A block needs two items and never leaves fewer. A jump's operand counts lines from the jump.
BLOCKS = (
    "LOAD {i};ADD;JF 3;PUSH {k};MUL;DUP;STORE {j}",
    "PUSH {k};DIV;ROT;SUB;SWAP",
    "DUP;JNEG 4;SWAP;LOAD {j};ADD",
    "LOAD {i};PUSH {n};SUB;ROT;SUB;JF 2;SWAP",
    "DUP;LOAD {j};ADD;DUP;OUT;STORE {i};JF 2;DUP",
)
Program = Sequence[tuple[str, int]]


@dataclass
class Machine:
    errata: Sequence[str]
    memory: list[int]
    stack: list[int] = field(default_factory=list)
    out: list[int] = field(default_factory=list)
    flag: bool = False
    counter: int = 4

    def calculate(self, name: str) -> None:
        y, x = self.stack.pop(), self.stack.pop()
        if name == "DIV":
            quotient = x // y if x >= 0 or "floor" in self.errata else -(-x // y)
            self.stack += [quotient, x - quotient * y]
            return
        exact = {"ADD": x + y, "SUB": x - y, "MUL": x * y}[name]
        clamps = name == "SUB" and "saturate" in self.errata
        self.stack.append(max(-50, min(49, exact)) if clamps else (exact + 50) % 100 - 50)
        self.flag = self.stack[-1] != exact or (self.flag and "sticky" in self.errata)

    def execute(self, name: str, n: int) -> bool:
        """Whether it jumps."""
        stack, jumps = self.stack, False
        match name:
            case "PUSH" | "LOAD":
                stack.append(n if name == "PUSH" else self.memory[n])
            case "DUP":
                stack.append(stack[-1])
            case "SWAP" | "ROT":
                stack.append(stack.pop(-2 if name == "SWAP" else -3))
            case "STORE":
                self.memory[(n + self.counter * ("indexed" in self.errata)) % 4] = stack.pop()
            case "OUT":
                self.out.append(stack.pop())
            case "JF":
                jumps, self.flag = self.flag, self.flag and "sticky" not in self.errata
            case "JNEG":
                jumps = stack.pop() < 0
            case "LOOP":
                self.counter -= 1
                jumps = self.counter > 0
            case _:
                self.calculate(name)
        return jumps


def run(program: Program, memory: list[int], errata: Sequence[str]) -> dict[str, list[int]]:
    machine, line = Machine(errata, memory[:]), 0
    while (name := program[line][0]) != "HALT":
        jumps = machine.execute(*program[line])
        if jumps and name == "JNEG" and "delay" in errata:
            machine.execute(*program[line + 1])
        line = program[line][1] if jumps else line + 1
    return {"out": machine.out, "stack": machine.stack, "memory": machine.memory}


def assembled(rng: Rng) -> Program:
    lines = [f"PUSH {rng.integer(-40, 40)}" for _ in range(2)]
    for block in rng.shuffled(BLOCKS):
        i, j = rng.sample(range(4), 2)
        lines += block.format(i=i, j=j, k=rng.integer(3, 7), n=rng.integer(11, 39)).split(";")
    program = []
    for number, line in enumerate([*lines, "DUP", "OUT", "LOOP 2", "HALT"]):
        name, _, operand = line.partition(" ")
        program.append((name, int(operand or 0) + (number if name[0] == "J" else 0)))
    return program


def make(rng: Rng, variant: Variant) -> Fields:
    while True:
        program, memory = assembled(rng), rng.sample(range(-45, 45), 4)
        state = run(program, memory, variant.traits)
        # Missing an erratum that applies, or applying one that does not, must show.
        misread = ([e for e in ERRATA if (e in variant) != (e == slip)] for slip in ERRATA)
        if all(run(program, memory, errata) != state for errata in misread):
            break
    revision, *others = rng.shuffled("ABCD")
    errata = []
    for name in rng.shuffled(list(ERRATA)):
        listed = sorted([*rng.sample(others, 2), revision][name in variant :][:2])
        errata.append(f"- [{', '.join(listed)}] {variant.say(*ERRATA[name])}")
    takes_operand = ("PUSH", "LOAD", "STORE", "JF", "JNEG", "LOOP")
    listing = "\n".join(
        f"{line:2}  {name}" + (f" {n}" if name in takes_operand else "")
        for line, (name, n) in enumerate(program)
    )
    return {
        "prompt": variant.say(MANUAL_ZH, MANUAL_EN).format(
            memory=memory, revision=revision, errata="\n".join(errata), program=listing
        ),
        "criteria": [
            {"type": "json", "name": name, "path": name, "expected": value}
            for name, value in state.items()
        ],
        "risks": {"formats": "json"},
        "reference": {"answer": json_file(state, None)},
    }


FAMILY = Family(layer="L1", category="dynamic-code-logic", variants=VARIANTS, make=make)
