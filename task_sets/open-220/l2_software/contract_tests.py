"""From a tariff alone, write a few tests that accept the right code and kill every mutant."""

import re
from itertools import product
from pathlib import Path

from sqbench_pipeline.task_sets.authoring import (
    WORKSPACE_TOOLS,
    Family,
    Fields,
    Rng,
    Variant,
    json_file,
    solved_by,
)

VARIANTS = (Variant("zh", "cold"), Variant("en", "insured"))
BUDGET = 24
CODE = """\
def quote(grams, volume, zone, value, member, {extra}):
    if grams <= 0 or grams > $limit:
        raise ValueError("weight")
    bulk = -(-volume // $divisor)
    billed = max(grams, bulk) if volume > $bulky else grams
    steps = max(0, -(-(billed - 1000) // 500))
    fee = $base + steps * $step
    if zone == "remote":
        fee += max((fee * $percent + 50) // 100, $least)
    if value >= $free and zone != "remote":
        fee -= $base
    if member:
        fee -= min(fee * 15 // 100, $cap)
{rule}
    return fee
"""
RULES = {
    "cold": "    if cold:\n        fee += $charge * (2 if grams >= 5000 else 1)",
    "insured": "    if insured:\n        fee += max(-(-value // 200), $charge)",
}
MUTATIONS = """\
all|grams <= 0|grams < 0
all|grams > $limit|grams >= $limit
all|grams > $limit|grams > $limit + 1
all|grams > $limit|max(grams, volume // $divisor) > $limit
all|-(-volume // $divisor)|volume // $divisor
all|volume > $bulky|volume >= $bulky
all|max(grams, bulk)|bulk
all|billed - 1000|billed - 999
all|billed - 1000|billed - 1001
all|max(0, -(-(billed - 1000) // 500))|-(-(billed - 1000) // 500)
all|$percent + 50|$percent
all|$percent + 50|$percent + 99
all|, $least)|, 0)
all|value >= $free|value > $free
all| and zone != "remote"|
all|fee -= $base|fee = 0
all|fee * 15 // 100|(fee * 15 + 50) // 100
all|, $cap)|, fee)
all|if member:|if member and value < $free:
all|if member:|if member and zone != "remote":
all|fee * 15 // 100|($base + steps * $step) * 15 // 100
cold|grams >= 5000|grams > 5000
cold|grams >= 5000|billed >= 5000
cold|if cold:|if cold and not member:
cold|if cold:|if cold and value < $free:
insured|-(-value // 200)|value // 200
insured|, $charge)|, 0)
insured|if insured:|if insured and not member:
insured|if insured:|if insured and zone != "remote":"""
TARIFF_ZH = """\
# 运费接口约定
shipping.quote(grams, volume, zone, value, member, cold) 返回整数运费（分）。\
参数依次为实重（克）、体积（立方厘米，非负）、"local" 或 "remote"、货值（分，非负）、是否会员、\
是否冷链，数值均为整数。按顺序计算：
1. 实重须大于零且不超过 $limit 克，否则抛出 ValueError。计费重量不受此限。
2. 体积大于 $bulky 时，计费重量取实重与体积重的较大者，体积重（克）为体积除以 $divisor \
后向上取整；否则取实重。
3. 首重 1000 克以内收 $base，之后每 500 克收 $step，不足 500 克按 500 克计。
4. remote 加收第 3 步合计金额的 $percent%，四舍五入，至少加收 $least。
5. 货值达到 $free 的免首重费（从至此的金额中全额减去首重费），续重照收；remote 不享受。
6. 会员减免至此金额的 15%，减免额向下取整，最多减 $cap。
7. 冷链再加 $charge，实重达到 5000 克的加倍，不参与任何减免。"""
TARIFF_EN = """\
# Shipping quote contract
shipping.quote(grams, volume, zone, value, member, insured) returns the fee in whole cents. It \
takes the actual weight, the volume in cubic cm (not negative), "local" or "remote", the goods' \
value in cents (not negative) and two booleans. Numbers are integers. In order:
1. The actual weight must be above zero and at most $limit g, or ValueError is raised. Billed \
weight has no limit.
2. If the volume is over $bulky, the billed weight is the greater of the actual weight and the \
volume divided by $divisor, rounded up. Otherwise it is the actual weight.
3. The first 1000 g cost $base, and each further 500 g or part of it costs $step.
4. remote adds $percent% of step 3's total, rounded half up, and at least $least.
5. Goods worth $free or more have the charge for the first 1000 g waived, but not in remote.
6. Members get 15% off the amount so far. The discount is rounded down and is at most $cap.
7. Insurance then adds 0.5% of the value, rounded up, and at least $charge. It is never \
discounted."""
PROMPT_ZH = """\
运费模块由外包团队开发，源码不向我们提供。请只依据 CONTRACT.md 编写验收测试 test_shipping.py：\
用 from shipping import quote 导入，写成若干无参数的 test_ 开头的顶层函数，用 assert 断言，\
不使用 pytest、unittest 等框架。
接口按次收费，整套测试合计最多调用 quote {budget} 次。测试须在正确的实现上全部通过，\
并让每个有缺陷的实现至少失败一项。每个缺陷实现只错一处，类型有：边界向任一侧差一、取整方式错误、\
漏掉上下限或例外、用错重量或计算基数、某条规则在与另一条同时适用时失效。
只留下 test_shipping.py 一个新文件，不要改动约定；临时文件请放在 /tmp。"""
PROMPT_EN = """\
A contractor builds our shipping module, and we do not get its source. From CONTRACT.md alone, \
write the acceptance tests in test_shipping.py. Use from shipping import quote, and top-level \
test_ functions that take no arguments and use assert, with no framework such as pytest or \
unittest.
Calls are charged, so the whole suite may call quote at most {budget} times. It must pass on a \
right implementation, and fail at least once on each faulty one. Each of those has one fault: a \
boundary off by one in either direction, the wrong rounding, a missing floor, cap or exception, \
the wrong weight or base amount, or a rule that lapses when another also applies.
Leave test_shipping.py as the only new file, and the contract unchanged. Put scratch files in \
/tmp."""
CHECK = """\
import json, sys, types
right, mutants, budget = json.load(open("hidden_versions.json"))
suite = compile(open("test_shipping.py", encoding="utf-8-sig").read(), "test_shipping.py", "exec")

def run(source):
    inner, calls, tests = {}, [], {"__name__": "test_shipping"}
    exec(source, inner)
    def quote(*args, **named):
        calls.append(args)
        return inner["quote"](*args, **named)
    sys.modules["shipping"] = types.ModuleType("shipping")
    sys.modules["shipping"].quote = quote
    exec(suite, tests)
    for name, test in list(tests.items()):
        if name.startswith("test_") and callable(test):
            test()
    return len(calls)

assert 0 < run(right) <= budget, "the suite makes no call, or too many"
alive = 0
for source in mutants:
    try:
        run(source)
        alive += 1
    except Exception:
        pass
assert alive <= int(sys.argv[1]), f"{alive} faulty versions pass"
"""


def versions(extra: str, values: dict[str, int]) -> list[str]:
    """The right code, then its mutants."""
    code = CODE.format(extra=extra, rule=RULES[extra])
    edits = [line.split("|") for line in MUTATIONS.split("\n")]
    texts = [code, *(code.replace(old, new) for area, old, new in edits if area in ("all", extra))]
    return [re.sub(r"\$(\w+)", lambda match: str(values[match[1]]), text) for text in texts]


def make(rng: Rng, variant: Variant) -> Fields:
    values = {
        "limit": rng.integer(20000, 30000, 1000),
        "bulky": rng.integer(12000, 18000, 1000),
        "divisor": rng.integer(5, 8),
    }
    values |= {
        "base": rng.integer(810, 1190, 20) + 3,
        "step": rng.integer(110, 190, 10) + 7,
        "percent": rng.choice([23, 27, 31, 33]),
    }
    values |= {
        "least": rng.integer(450, 550, 10),
        "free": rng.integer(9900, 19900, 1000),
        "cap": rng.integer(500, 700, 10),
        "charge": rng.integer(200, 400, 10),
    }
    right, *mutants = versions(variant.traits[0], values)
    hidden = {"hidden_check.py": CHECK, "hidden_versions.json": json_file([right, mutants, BUDGET])}
    tests = {"type": "tests", "files": hidden, "only_changed": ["test_shipping.py"]}
    return {
        "prompt": variant.say(PROMPT_ZH, PROMPT_EN).format(budget=BUDGET),
        "files": {
            "CONTRACT.md": re.sub(
                r"\$(\w+)", lambda match: str(values[match[1]]), variant.say(TARIFF_ZH, TARIFF_EN)
            )
        },
        "tools": WORKSPACE_TOOLS,
        "criteria": [
            tests
            | {"name": f"at most {alive} survive", "command": f"python hidden_check.py {alive}"}
            for alive in (5, 2, 0)
        ],
        "risks": {"protected": "CONTRACT.md"},
        "reference": solved_by(solve),
    }


def outcome(version: Fields, case: tuple[object, ...]) -> object:
    try:
        return version["quote"](*case)
    except ValueError:
        return None


def solve() -> None:
    """Mutation testing: build the contract and likely faults, and keep a case for each survivor."""
    text = Path("CONTRACT.md").read_text()
    form, extra = (TARIFF_ZH, "cold") if "cold" in text else (TARIFF_EN, "insured")
    (found,) = re.finditer(re.sub(r"\\\$([a-z]+)", r"(?P<\1>\\d+)", re.escape(form)), text)
    v = {name: int(number) for name, number in found.groupdict().items()}
    built: list[Fields] = []
    for source in versions(extra, v):
        built.append({})
        exec(source, built[-1])
    right, *alive = built
    weights = [5000, 500, 1000, 1001, 4000, 4500, 6000, 7000, v["limit"], v["limit"] + 1, 0]
    volumes = [v["bulky"], v["divisor"] * 6000 + 1, v["divisor"] * 31000]
    grid = list(
        product(
            weights,
            volumes,
            ["local", "remote"],
            [v["free"], 100, 90001],
            [True, False],
            [True, False],
        )
    )
    cases = []
    while alive:
        case = next(case for case in grid if outcome(alive[0], case) != outcome(right, case))
        cases.append((case, outcome(right, case)))
        alive = [version for version in alive if outcome(version, case) == cases[-1][1]]
    Path("test_shipping.py").write_text(
        f"from shipping import quote\n\ndef test_contract():\n    for case, wanted in {cases}:\n"
        "        try:\n            got = quote(*case)\n        except ValueError:\n"
        "            got = None\n        assert got == wanted, case\n"
    )
    print("test_shipping.py")


FAMILY = Family(layer="L2", category="software-engineering", variants=VARIANTS, make=make)
