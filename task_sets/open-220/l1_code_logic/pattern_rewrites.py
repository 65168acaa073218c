"""Trace a chain of regular-expression rewrites whose results turn on backtracking order."""

import re

from sqbench_pipeline.task_sets.authoring import Family, Fields, Rng, Variant, json_file

VARIANTS = (
    Variant("zh", "lazy", "alternation", "last_group", "empty"),
    Variant("zh", "lookaround", "atomic", "lazy", "backreference"),
    Variant("zh", "atomic", "gives_back", "conditional", "last_group"),
    Variant("en", "gives_back", "empty", "backreference", "alternation"),
)

# The pattern, its replacement, and the pattern that a hasty reader takes it for.
RULES = {
    "lazy": (r"([ab]+?)(b*)(\d+?)(?=\d|-|c)", r"\3\1", r"([ab]+)(b*)(\d+)(?=\d|-|c)"),
    "alternation": (r"(a|ab|b)(c|bc|b)?(\d?)", r"\3\2\1", r"(ab|a|b)(bc|c|b)?(\d?)"),
    "last_group": (r"(?:([ab])|(\d)){2,4}", r"\2c\1", r"(?=[ab\d]{2})([ab])?(\d)?[ab\d]{,2}"),
    "empty": (r"(?<=[c-])\d*", "2", r"(?<=[c-])\d+"),
    "backreference": (r"(\w)(\w{1,3}?)\1", r"\2-\1", r"(\w)(\w{1,3})\1"),
    "atomic": (r"(?>([abc]{1,3}))([bc]|\d\d)", r"\2\1a", r"([abc]{1,3})([bc]|\d\d)"),
    "lookaround": (r"(?<![a-])([bc1]+)(?![\d-])", r"\1\1", r"(?<![a-])([bc1]+)(?![\dbc-])"),
    "conditional": (r"(-)?([abc]+)(?(1)\d|[bc])", r"\2\1", r"(-)?([abc]+)[\dbc]"),
    "gives_back": (r"(\w+)(\d+)([abc]*)\b", r"\3\2\1", r"(\w+?)(\d+)([abc]*)\b"),
}
FIELDS = r"(\d)?([abc]+?)(?:\2|(-)|\d)"

PROMPT_ZH = """\
一个旧系统用下面的 Python 3.11 脚本改写物料编码。迁移前要留一组基准结果，请推算它的输出。

```python
{program}
```

只回复脚本打印出的那个 JSON 对象，不要附带解释。"""
PROMPT_EN = """\
A legacy system rewrites part codes with this Python 3.11 script. We need baseline results before \
we migrate it, so work out its output.

```python
{program}
```

Reply with the JSON object that it prints, and no explanation."""
PROGRAM = """\
import json, re

result = {{}}
for name, code in {codes}.items():
    steps = []
    for pattern, replacement in [
{rules}
    ]:
        code = re.sub(pattern, replacement, code)
        steps.append(code)
    result[name] = {{"steps": steps, "fields": re.findall(r"{fields}", code)}}
print(json.dumps(result))"""


def part_code(rng: Rng) -> str:
    pieces = ("ab", "abc", "bb", "a", "ca", "bc", "1", "21", "3", "12", "b3")
    return "-".join("".join(rng.sample(pieces, rng.integer(3, 4))) for _ in range(3))


def make(rng: Rng, variant: Variant) -> Fields:
    rules = [RULES[trait] for trait in variant.traits]
    codes: dict[str, str] = {}
    result: Fields = {}
    while len(codes) < 3:
        steps, telling = [part_code(rng)], True
        for pattern, replacement, misread in rules:
            before = steps[-1]
            steps.append(re.sub(pattern, replacement, before))
            telling &= steps[-1] not in (before, re.sub(misread, replacement, before))
        if telling and (fields := re.findall(FIELDS, steps[-1])):
            name = "xyz"[len(codes)]
            codes[name], result[name] = steps[0], {"steps": steps[1:], "fields": fields}
    listed = "\n".join(f'        (r"{rule[0]}", r"{rule[1]}"),' for rule in rules)
    program = PROGRAM.format(codes=json_file(codes, None).strip(), rules=listed, fields=FIELDS)
    return {
        "prompt": variant.say(PROMPT_ZH, PROMPT_EN).format(program=program),
        "criteria": [
            {"type": "json", "name": f"{name} {part}", "path": f"{name}.{part}", "expected": value}
            for name, parts in result.items()
            for part, value in parts.items()
        ],
        "risks": {"formats": "json"},
        "reference": {"answer": json_file(result, None)},
    }


FAMILY = Family(layer="L1", category="dynamic-code-logic", variants=VARIANTS, make=make)
