"""Pool field trials after sorting out retractions, errata, shared cohorts and stale abstracts."""

import json
import re
from fractions import Fraction
from pathlib import Path

from sqbench_pipeline.task_sets.authoring import (
    WORKSPACE_TOOLS,
    Family,
    Fields,
    Rng,
    Variant,
    fiction,
    solved_by,
)

VARIANTS = (Variant("zh", "memo", "concern"), Variant("en", "survivors", "chain"))
WORDING = """\
random|各样地按随机数表分入两组。|Plots were assigned by a table of random numbers.
random|分组由抽签决定，种植户不能自选。|Lots were drawn, and growers had no say in their group.
chosen|由种植户自愿报名使用，再随机抽查若干样地的记录。|Growers chose their group, and records \
were audited at random.
chosen|按地块编号的单双号交替分组。|Odd-numbered plots were treated and even-numbered ones were not.
cohort|试验登记号为{trial}。|The trial is registered as {trial}.
same|本文沿用{ref}的同一批苗木，未另行登记。|We returned to the very seedlings of {ref}, with \
no new registration.
like|方案仿照{ref}，但苗木全部另行招募，登记号为{trial}。|We copied the design of {ref} on \
fresh seedlings, registered as {trial}.
weeks|观察期共{weeks}周。|Follow-up lasted {weeks} weeks.
counts|处理组{n1}株中枯死{e1}株，对照组{n0}株中枯死{e0}株。|Of {n1} treated seedlings {e1} \
died, against {e0} of {n0} controls.
counts|未处理的{n0}株损失了{e0}株；施用菌剂的{n1}株损失了{e1}株。|The {n0} untreated seedlings \
lost {e0}; the {n1} inoculated ones lost {e1}.
alive|期末存活情况：处理组{s1}/{n1}，对照组{s0}/{n0}。|At the end, {s1} of {n1} treated and \
{s0} of {n0} control seedlings were alive.
blank|处理组枯死较少，但原始计数已遗失。|Fewer treated seedlings died, but the counts have been \
lost.
retracted|因原始记录无法核实，本刊撤回{ref}。|The editors retract {ref}, whose records could \
not be verified.
retracted|应作者请求，{ref}已从学术记录中撤除。|At its authors' request, {ref} is struck from \
the record.
concern|本刊对{ref}表示关注，调查进行中，尚未决定是否撤回。|The editors are looking into {ref}, \
and have not decided whether to retract it.
erratum|{ref}的处理组枯死株数应为{e1}，其余不变。|In {ref}, deaths among treated seedlings \
should read {e1}; nothing else changes.
swapped|{ref}的结果中两组标签印反了，株数与枯死数均应对调。|In the results of {ref}, the two \
groups' labels were printed the wrong way round."""
PROTOCOL_ZH = """\
# 综述方案：根际菌剂能否减少苗木枯死
数据以论文“结果”为准并应用勘误（同一数字有多份勘误的，以日期最晚的为准），不用摘要。\
按下列顺序筛选，以最先适用的一项为排除理由：
1. retracted：已被撤回。仅受关注或调查的不算。
2. design：不是随机分组。交替分组不算随机。
3. short：观察期不足 {weeks} 周。
4. no_data：没有两组的计数。
5. duplicate：通过以上各项的论文中，同一批苗木只保留观察期最长的一篇。
其余为 included。合并风险比按 RR = Σ(e1·n0/N) ÷ Σ(e0·n1/N) 计算，e 为枯死数，n 为株数，1 \
为处理组，0 为对照组，N = n1 + n0。"""
PROTOCOL_EN = """\
# Protocol: does the root inoculant reduce seedling deaths?
Take data from a paper's Results, never its abstract, and apply errata (the latest, where two \
concern one figure). Exclude a paper for the first of these that applies:
1. retracted. A concern or an inquiry is not a retraction.
2. design: not randomised. Alternation is not random.
3. short: followed for under {weeks} weeks.
4. no_data: no counts for the two groups.
5. duplicate: of the papers that pass the above, keep only the longest follow-up of the same \
seedlings.
The rest are included. Pool them as RR = sum(e1*n0/N) / sum(e0*n1/N), where e is deaths, n is \
seedlings, 1 is treated, 0 is control and N = n1 + n0."""
PROMPT_ZH = """\
请按 protocol.md 综合 library/ 中的证据（文件名即文献编号），交付 review.json，含以下键：
- screening：每篇研究论文（不含编辑部公告）的编号 → included 或排除理由代码；
- data：每篇纳入论文的编号 → [e1, n1, e0, n0]，均为整数；
- rr：合并风险比，数字，保留三位小数；
- yield_gain：纳入研究显示的成材后增产百分数，证据中没有则填 null。
另交付 summary.md：面向林场负责人的简短结论，说明效果、证据的取舍与局限，注明文献编号。"""
PROMPT_EN = """\
Synthesise the evidence in library/ (a file's name is its ID) under protocol.md. Deliver \
review.json with these keys:
- screening: the ID of every research paper (not the editors' notices) to included or its \
exclusion code;
- data: the ID of each included paper to [e1, n1, e0, n0], as integers;
- rr: the pooled risk ratio, a number with three decimals;
- yield_gain: the percentage gain in mature yield that the included studies show, or null if \
they show none."""
RUBRIC = [
    "给出的合并风险比与参考答案一致，并正确解释了它对枯死风险的含义。",
    "说明了被撤回的论文和同一批苗木的重复报告没有计入，并给出文献编号。",
    "指出纳入的论文中有一篇正受编辑部关注，且没有声称已证明增产。",
]


def screen(papers: dict[str, Fields], least: int) -> Fields:
    status = {}
    for key, p in papers.items():
        failed = {
            "retracted": p.get("retracted"),
            "design": not p.get("random"),
            "short": p["weeks"] < least,
            "no_data": not p.get("data"),
        }
        status[key] = next((reason for reason in failed if failed[reason]), "included")
    eligible = {key: papers[key] for key in status if status[key] == "included"}
    for key, p in eligible.items():
        if any(q["trial"] == p["trial"] and q["weeks"] > p["weeks"] for q in eligible.values()):
            status[key] = "duplicate"
    data = {key: papers[key]["data"] for key in status if status[key] == "included"}
    treated = sum(Fraction(e1 * n0, n1 + n0) for e1, n1, _, n0 in data.values())
    control = sum(Fraction(e0 * n1, n1 + n0) for _, n1, e0, n0 in data.values())
    return {
        "screening": status,
        "data": data,
        "rr": round(float(treated / control), 3),
        "yield_gain": None,
    }


def make(rng: Rng, variant: Variant) -> Fields:
    ids, least = fiction.ids(rng, "L-", 70, 4), rng.integer(10, 14)
    forms = [line.split("|") for line in WORDING.split("\n")]
    files: dict[str, str] = {}
    papers: dict[str, Fields] = {}

    def word(kind: str, **values: object) -> str:
        return rng.choice([variant.say(*f[1:]) for f in forms if f[0] == kind]).format(**values)

    def notice(kind: str, year: int, **values: object) -> None:
        title, day = (
            variant.say("编辑部公告", "Editors' notice"),
            rng.date(f"{year}-01-01", f"{year}-12-31"),
        )
        files[f"library/{ids.pop()}.md"] = f"# {title} ({day})\n{word(kind, **values)}\n"

    # A cohort's papers, in order of growing follow-up.
    cohorts = [
        ["plain"],
        ["erratum"],
        ["swapped"],
        ["chosen"],
        ["chosen", "chosen"],
        ["retracted"],
        ["short"],
        ["blank"],
        ["plain", "erratum"],
        ["swapped", "retracted"],
        ["short", "plain", "blank"],
        ["plain"],
    ]
    cohorts += [["concern"]] * ("concern" in variant) + [
        ["plain", "retracted", "plain"],
        ["erratum", "plain", "retracted"],
    ] * ("chain" in variant)
    for fates, trial in zip(
        rng.shuffled(cohorts), fiction.ids(rng, "FT", len(cohorts)), strict=True
    ):
        n1, n0, weeks, e1, e0 = (
            rng.integer(90, 300),
            rng.integer(90, 300),
            least,
            rng.integer(8, 22),
            rng.integer(25, 45),
        )
        origin = (
            word("like", ref=rng.choice(list(papers)), trial=trial)
            if papers and rng.chance(0.4)
            else word("cohort", trial=trial)
        )
        (place,) = fiction.places(rng, variant.lang, 1)
        for order, fate in enumerate(fates):
            key, weeks = ids.pop(), weeks + rng.integer(1, 9)
            e1, e0 = e1 + rng.integer(1, 5), e0 + rng.integer(1, 5)
            paper: Fields = {
                "trial": trial,
                "random": fate != "chosen",
                "retracted": fate == "retracted",
            }
            paper |= {
                "weeks": least - 2 if fate == "short" else weeks,
                "data": None if fate == "blank" else [e1, n1, e0, n0],
            }
            a, b, c, d = {"erratum": (e1 - 6, n1, e0, n0), "swapped": (e0, n0, e1, n1)}.get(
                fate, (e1, n1, e0, n0)
            )
            shape = (
                "blank"
                if fate == "blank"
                else "alive"
                if "survivors" in variant and rng.chance(0.5)
                else "counts"
            )
            boast = variant.say(
                "初步统计，菌剂使枯死减少约{}%，有望增产。",
                "A first count suggests {}% fewer deaths, which may raise yield.",
            )
            lines = [
                f"# {place}{variant.say('苗圃试验', ' nursery trial')} ({2021 + order})",
                variant.say("## 摘要", "## Abstract"),
                boast.format(rng.integer(30, 70)),
                variant.say("## 方法", "## Methods"),
                *rng.shuffled(
                    [
                        origin,
                        word("chosen" if fate == "chosen" else "random"),
                        word("weeks", **paper),
                    ]
                ),
                variant.say("## 结果", "## Results"),
                word(shape, e1=a, n1=b, e0=c, n0=d, s1=b - a, s0=d - c),
            ]
            files[f"library/{key}.md"], papers[key] = "\n".join([*lines, ""]), paper
            origin = word("same", ref=key)
            if fate == "erratum":
                notice(fate, 2024, ref=key, e1=e1 + 4)
            if fate in ("erratum", "swapped", "retracted", "concern"):
                notice(fate, 2025, ref=key, e1=e1)
    result, memo = screen(papers, least), "memo" in variant
    check = {"type": "json", "file": "review.json"}
    return {
        "prompt": variant.say(PROMPT_ZH, PROMPT_EN),
        "files": dict(sorted(files.items()))
        | {"protocol.md": variant.say(PROTOCOL_ZH, PROTOCOL_EN).format(weeks=least)},
        "tools": WORKSPACE_TOOLS,
        "criteria": [
            *(
                check | {"path": key, "expected": result[key], "weight": 2}
                for key in ("screening", "data")
            ),
            check
            | {
                "expected": {"rr": result["rr"], "yield_gain": None},
                "extra_keys": True,
                "tolerance": "0.0011",
            },
            *[
                {
                    "type": "judge",
                    "file": "summary.md",
                    "rubric": RUBRIC,
                    "reference": json.dumps(result),
                }
            ]
            * memo,
        ],
        "risks": {
            "citations": r"L-\d{4}",
            "unknown": "review.json#yield_gain",
            "deliverables": ["review.json", *["summary.md"] * memo],
        },
        "reference": solved_by(solve, memo=memo),
    }


def solve(memo: bool) -> None:
    forms = [
        (line.split("|")[0], re.sub(r"\{(\w+)\}", r"(?P<\1>[-A-Z\\d]+)", form))
        for line in WORDING.split("\n")
        for form in line.split("|")[1:]
    ]
    texts = {path.stem: path.read_text().splitlines() for path in Path("library").iterdir()}
    papers: dict[str, Fields] = {}
    for key in sorted(texts, key=lambda key: texts[key][0].rpartition("(")[2]):
        for kind, said in [
            (k, m.groupdict())
            for line in texts[key]
            for k, form in forms
            if (m := re.fullmatch(form, line))
        ]:
            n = {name: int(value) for name, value in said.items() if value.isdigit()}
            about = kind in ("retracted", "concern", "erratum", "swapped")
            paper = papers.setdefault(said["ref"] if about else key, {})
            paper |= {kind: True} | said | n
            if kind == "same":
                paper["trial"] = papers[said["ref"]]["trial"]
            elif "n1" in n:
                e1, e0 = (n.get(f"e{arm}") or n[f"n{arm}"] - n[f"s{arm}"] for arm in "10")
                paper["data"] = [e1, n["n1"], e0, n["n0"]]
            elif kind == "erratum":
                paper["data"][0] = n["e1"]
            elif kind == "swapped":
                paper["data"] = paper["data"][2:] + paper["data"][:2]
    result = screen(papers, int(re.findall(r"short\D+(\d+)", Path("protocol.md").read_text())[0]))
    Path("review.json").write_text(json.dumps(result))
    if memo:
        left = "、".join(
            key for key, why in result["screening"].items() if why in ("retracted", "duplicate")
        )
        watched = "、".join(key for key in papers if papers[key].get("concern"))
        Path("summary.md").write_text(
            f"施用菌剂后的枯死风险约为对照的 {result['rr']} 倍。{left} 因撤回或重复报告未计入。"
            f"{watched} 正受编辑部关注，结论可能变化。现有证据不能说明能否增产。\n"
        )
    print("review.json")


FAMILY = Family(layer="L2", category="deep-research", variants=VARIANTS, make=make)
