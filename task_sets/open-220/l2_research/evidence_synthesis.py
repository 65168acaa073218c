"""Pool field trials after sorting out retractions, errata, shared cohorts and authors' replies."""

import json
import re
from datetime import date, timedelta
from fractions import Fraction
from pathlib import Path

from sqbench_pipeline.task_sets.authoring import (
    WORKSPACE_TOOLS,
    Family,
    Fields,
    Rng,
    Variant,
    fiction,
)
from sqbench_pipeline.task_sets.authoring.casenotes import heard, phrasebook, say, solved_reading

VARIANTS = (Variant("zh", "memo", "concern"), Variant("en", "survivors", "chain"))
WORDING = """\
random|各样地按随机数表分入两组。|Plots were assigned by a table of random numbers.
random|分组由抽签决定，种植户不能自选。|Lots were drawn, and growers had no say in their group.
chosen|由种植户自愿报名使用，再随机抽查若干样地的记录。|Growers chose their group, and records \
were audited at random.
chosen|按地块编号的单双号交替分组。|Odd-numbered plots were treated and even-numbered ones \
were not.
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
author|通讯作者：{who}|Corresponding author: {who}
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
数据以论文“结果”为准并应用勘误（同一数字有多份勘误的，以日期最晚的为准），不用摘要。再按 \
mail.md 修正：对我们的每个询问，只认该论文通讯作者本人最后一次明确的答复，\
没有答复或答复已收回的以论文为准；答复只用于所问的那一篇，不推及同一批苗木的其他论文。\
分组前已枯死的苗木，从（勘误后的）株数和枯死数中都扣除；\
施用菌剂前的时间不算观察期；实际由人自选分组的不算随机。\
按下列顺序筛选，以最先适用的一项为排除理由：
1. retracted：已被撤回。仅受关注或调查的不算。
2. design：不是随机分组。交替分组不算随机。
3. short：观察期不足 {weeks} 周。
4. no_data：没有两组的计数。
5. duplicate：通过以上各项的论文中，同一批苗木只保留观察期最长的一篇，等长取发表较晚的。
其余为 included。合并风险比按 RR = Σ(e1·n0/N) ÷ Σ(e0·n1/N) 计算，e 为枯死数，n 为株数，1 \
为处理组，0 为对照组，N = n1 + n0。"""
PROTOCOL_EN = """\
# Protocol: does the root inoculant reduce seedling deaths?
Take data from a paper's Results, never its abstract, and apply errata (the latest, where two \
concern one figure). Then apply mail.md: for each of our questions, only the last definite \
answer from that paper's corresponding author counts, and with none, or one taken back, the \
paper stands. An answer bears only on the paper asked about, not on others of the same \
seedlings. Seedlings dead before allocation come off both the (corrected) group size and \
its deaths. Time before inoculation is not follow-up. Groups that people in fact picked are \
not random. Exclude a paper for the first of these that applies:
1. retracted. A concern or an inquiry is not a retraction.
2. design: not randomised. Alternation is not random.
3. short: followed for under {weeks} weeks.
4. no_data: no counts for the two groups.
5. duplicate: of the papers that pass the above, keep only the longest follow-up of the same \
seedlings (the later paper in a tie).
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
they give no yield data."""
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
        rivals = [(q["weeks"], q["year"]) for q in eligible.values() if q["trial"] == p["trial"]]
        if max(rivals) > (p["weeks"], p["year"]):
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


def amend(papers: dict[str, Fields], letters: list[Fields]) -> None:
    asked = {letter["day"]: letter for letter in letters if "ref" in letter}
    answers = {
        letter["on"]: letter["topic"]
        for letter in letters
        if letter["topic"] in ("agree", "deny", "unsay")
        and letter["who"] == papers[asked[letter["on"]]["ref"]]["who"]
    }
    for day, answer in answers.items():
        topic, paper = asked[day]["topic"], papers[asked[day]["ref"]]
        if answer == ("deny" if topic.startswith("not") else "agree"):
            if topic.endswith("chosen"):
                paper["random"] = False
            elif topic.endswith("idle"):
                paper["weeks"] -= int(asked[day]["n"])
            else:
                paper["data"][2:] = [count - int(asked[day]["n"]) for count in paper["data"][2:]]


def mail(rng: Rng, phrases: Fields, papers: dict[str, Fields], people: list[str]) -> str:
    """Writes to the authors, and amends the papers by what they answer."""
    usable = [key for key, p in papers.items() if p["random"] and p["data"] and not p["concern"]]
    counts = {"chosen": 5, "early": 10, "idle": 8}
    doubts = [(flaw, key) for flaw in counts for key in rng.sample(usable, counts[flaw])]
    letters: list[Fields] = []
    for (flaw, key), offset in zip(doubts, rng.sample(range(90), len(doubts)), strict=True):
        day, topic = date(2026, 1, 5) + timedelta(offset), rng.choice([flaw, f"not {flaw}"])
        asked = {"day": str(day), "who": phrases["team"], "ref": key, "n": rng.integer(3, 8)}
        letters.append(asked | {"topic": topic})
        for turn in range(rng.integer(2, 4)):
            day += timedelta(rng.integer(2, 20))
            who = papers[key]["who"] if rng.chance(0.65) else rng.choice(people)
            topic = rng.choice([*["agree", "deny"] * 2, "~agree", *["unsay"] * (turn > 1)])
            letters.append({"day": str(day), "who": who, "on": asked["day"], "topic": topic})
    letters.sort(key=lambda letter: letter["day"])
    amend(papers, letters)
    lines = [f"- {x['day']} | {x['who']} | {say(rng, phrases, x['topic'], **x)}\n" for x in letters]
    return "".join([phrases["head"], *lines])


def make(rng: Rng, variant: Variant) -> Fields:
    ids, least = fiction.ids(rng, "L-", 70, 4), rng.integer(10, 14)
    forms = [line.split("|") for line in WORDING.split("\n")]
    files: dict[str, str] = {}
    papers: dict[str, Fields] = {}
    phrases, people = phrasebook(__file__)[variant.lang], fiction.people(rng, variant.lang, 6)

    def word(kind: str, **values: object) -> str:
        return rng.choice([variant.say(*f[1:]) for f in forms if f[0] == kind]).format(**values)

    def notice(kind: str, year: int, **values: object) -> None:
        title, day = (
            variant.say("编辑部公告", "Editors' notice"),
            rng.date(f"{year}-01-01", f"{year}-12-31"),
        )
        files[f"library/{ids.pop()}.md"] = f"# {title} ({day})\n{word(kind, **values)}\n"

    # A cohort's papers, in order of growing follow-up.
    plans = "plain erratum swapped chosen chosen,chosen retracted short blank plain,erratum plain"
    plans += " swapped,retracted short,plain,blank plain,plain" + " concern" * (
        "concern" in variant
    )
    plans += " plain,retracted,plain erratum,plain,retracted" * ("chain" in variant)
    cohorts = [plan.split(",") for plan in plans.split()]
    for fates, trial in zip(
        rng.shuffled(cohorts), fiction.ids(rng, "FT", len(cohorts)), strict=True
    ):
        n1, n0, weeks = rng.integer(90, 300), rng.integer(90, 300), least
        e1, e0 = rng.integer(8, 22), rng.integer(25, 45)
        origin = (
            word("like", ref=rng.choice(list(papers)), trial=trial)
            if papers and rng.chance(0.4)
            else word("cohort", trial=trial)
        )
        (place,) = fiction.places(rng, variant.lang, 1)
        for order, fate in enumerate(fates):
            key, weeks = ids.pop(), weeks + rng.integer(1, 9)
            e1, e0 = e1 + rng.integer(1, 5), e0 + rng.integer(1, 5)
            paper: Fields = {"trial": trial, "year": 2021 + order, "who": rng.choice(people)}
            paper |= {"random": fate != "chosen"} | {f: fate == f for f in ("retracted", "concern")}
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
                word("author", **paper),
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
    files["mail.md"] = mail(rng, phrases, papers, people)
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
        "reference": solved_reading(solve, phrases, memo=memo),
    }


def solve(phrases: Fields, memo: bool) -> None:
    forms = [
        (line.split("|")[0], re.sub(r"\{(\w+)\}", r"(?P<\1>.+?)", form))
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
            if kind == "author":
                paper["year"] = int(texts[key][0][-5:-1])
            elif kind == "same":
                paper["trial"] = papers[said["ref"]]["trial"]
            elif "n1" in n:
                e1, e0 = (n.get(f"e{arm}") or n[f"n{arm}"] - n[f"s{arm}"] for arm in "10")
                paper["data"] = [e1, n["n1"], e0, n["n0"]]
            elif kind == "erratum":
                paper["data"][0] = n["e1"]
            elif kind == "swapped":
                paper["data"] = paper["data"][2:] + paper["data"][:2]
    letters = []
    for day, who, text in re.findall(r"- (\S+) \| (.+?) \| (.+)", Path("mail.md").read_text()):
        topic, slots = heard(phrases, text)
        letters.append({"day": day, "who": who, "topic": topic} | slots)
    amend(papers, letters)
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
