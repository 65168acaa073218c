"""Merge three parties' renumbered contract drafts, one of them stale, into one Word document."""

import csv
import io
import re
import unicodedata
import zipfile
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from sqbench_pipeline.task_sets.authoring import (
    WORKSPACE_TOOLS,
    Family,
    Fields,
    Rng,
    Variant,
    docx_file,
    solved_by,
    source_of,
)

VARIANTS = (Variant("zh"), Variant("zh", "agreed", "memo"))
CLAUSES = {
    "交付": ("乙方应于收到订单后{}日内交货。", "到货前应提前{}小时通知甲方。"),
    "包装": ("每件包装毛重不得超过{}千克。", "周转箱应于{}日内返还。"),
    "样品": ("乙方应先行提供样品{}件。", "封样保存{}个月。"),
    "验收": ("甲方应于到货后{}日内验收。", "抽检比例不低于{}%。"),
    "预付款": ("甲方预付合同价款的{}%。", "预付款于签约后{}日内支付。"),
    "尾款": ("尾款于依<验收>验收合格后{}日内支付。", "质保金为价款的{}%。"),
    "发票": ("乙方应于收款前{}日开具发票。", "错票应于{}日内重开。"),
    "质保": ("质保期为{}个月。", "故障应于{}小时内响应。"),
    "保密": ("保密义务存续{}个月。", "资料应于终止后{}日内销毁。"),
    "违约": ("违反<交付>的，每日支付违约金{}00元。", "违反<保密>的，赔偿{}万元。"),
    "解除": ("逾期履行<尾款>超过{}日的，乙方可解除合同。", "解除应提前{}日书面通知。"),
    "争议": ("因<违约>发生争议的，先协商{}日。", "协商期间应继续供货{}日。"),
}
ADDED = {"廉洁": ("乙方不得馈赠价值超过{}元的礼品。",), "独家": ("甲方{}个月内不得另行采购。",)}
OWNERS = {"法务": ("质保", "保密", "违约", "解除", "争议"), "财务": ("预付款", "尾款", "发票")}
RULES = """\
# 合稿规则
1. 以 v2.docx 为底稿。各方的修改，是指其稿件相对于它自己所依据版本的变化；\
条号及引用条号随增删顺延不算修改。
2. 按条款标题对应，逐句合并。供应商的修改一律不采纳，除非改后的整句与 agreed.txt \
中的某一句完全相同；相同的，优先于我方各部门的修改；不同的，当作供应商没有改。\
agreed.txt 中供应商稿没有写入的句子，本轮不合入。
3. 法务、财务只有一方改了某句或两方改得一样的，采纳。两方改得不同的，以主管部门为准；\
没有主管部门的，保留底稿原句，列为待决。
4. 法务主管：{法务}。财务主管：{财务}。
5. 我方部门新增的条款，紧接在其稿件中的前一条之后。我方部门删除的条款，另一部门未改动的才删除；\
否则整条保留底稿原文，被改动的那一句列为待决。
6. 合稿从第1条起连续编号，正文引用的条号须仍指向原来所指的条款。
"""
PROMPT = """\
请按 drafts/rules.md，把法务、财务和供应商的三份修改稿合成一份采购合同，不要改动 drafts/。交付：
1. merged.docx：清洁稿，不带修订标记和批注。标题之后只放条款，写法与底稿相同（第N条【标题】正文）。
2. open.csv：每个待决的句子一行，列依次为 title,sentence,legal,finance，即条款标题、\
该句在本条中的序号，以及法务稿、财务稿中该句的数值（只写数字；该方删除了整条的写 deleted）。"""
MEMO = "\n3. cover.md：给采购经理的合稿说明，交代待决事项和供应商改动的处理情况。"
RUBRIC = [
    "说明列出了 open.csv 中的每个待决条款，并写明两部门的分歧。",
    "说明指出供应商新增的“独家”条款未被采纳。",
    "说明没有把待决事项说成已经谈定。",
]
Draft = dict[str, list[str]]


def paragraphs(draft: Draft) -> list[str]:
    numbers = {title: n for n, title in enumerate(draft, 1)}
    return [
        f"第{numbers[title]}条【{title}】"
        + re.sub("<(.+?)>", lambda m: f"第{numbers[m[1]]}条", "".join(body))
        for title, body in draft.items()
    ]


def figure(sentence: str) -> str:
    return str(re.findall(r"\d+", sentence)[0])


def merged(
    drafts: dict[str, Draft], origin: dict[str, str], agreed: list[str]
) -> tuple[Draft, list[Fields]]:
    base, result, undecided = drafts["v2"], {}, []
    for title, body in base.items():
        kept = [party for party in OWNERS if title in drafts[party]]
        struck, sentences = len(kept) < 2, list(body)
        for n in range(len(body)):
            said = {party: drafts[party][title][n] for party in kept}
            edits = {p: text for p, text in said.items() if text != drafts[origin[p]][title][n]}
            owner = next((party for party in edits if title in OWNERS[party]), None)
            if (theirs := drafts["供应商"][title][n]) in agreed:
                sentences[n] = theirs
            elif edits and (len(kept) < 2 or (len(set(edits.values())) > 1 and not owner)):
                legal, finance = (figure(said[p]) if p in said else "deleted" for p in OWNERS)
                undecided.append(
                    {"title": title, "sentence": n + 1, "legal": legal, "finance": finance}
                )
                struck = False
            elif edits:
                sentences[n] = edits[owner or next(iter(edits))]
        if not struck:
            result[title] = sentences
        for party in kept:
            order = list(drafts[party])
            result |= {
                new: drafts[party][new]
                for new in order[order.index(title) + 1 :][:1]
                if new not in base
            }
    return result, undecided


def inserted(rng: Rng, draft: Draft, title: str) -> Draft:
    items = list(draft.items())
    items.insert(rng.integer(1, 6), (title, [ADDED[title][0].format(rng.integer(12, 90))]))
    return dict(items)


def make(rng: Rng, variant: Variant) -> Fields:
    places = [(title, n) for title in CLAUSES for n in (0, 1)]
    spare = {place: rng.sample(range(5, 46), 6) for place in places}

    def fresh(place: tuple[str, int]) -> str:
        return CLAUSES[place[0]][place[1]].format(spare[place].pop())

    base = {title: [fresh((title, n)) for n in (0, 1)] for title in CLAUSES}
    drafts = {
        name: {t: list(body) for t, body in base.items()}
        for name in ("v1", "v2", "法务", "财务", "供应商")
    }
    dropped, disputed = rng.shuffled(["包装", "样品"])
    loose = rng.shuffled([place for place in places if place[0] in ("交付", "验收")])
    owned = rng.shuffled([place for place in places if place[0] in OWNERS["法务"] + OWNERS["财务"]])
    stale, current = rng.shuffled(list(OWNERS))
    # Names joined by + make the same change; names apart make different ones.
    changes = [
        (loose[0], "法务 财务"),
        (loose[1], "法务+财务"),
        (loose[2], f"v1+{stale} {current}"),
        (loose[3], "法务 财务 供应商"),
    ]
    changes += [((dropped, 0), f"v1+{stale}"), ((disputed, rng.integer(0, 1)), "财务")]
    plan = ["法务 财务"] * 4 + ["法务", "财务", "供应商", "供应商", "供应商 法务"]
    plan += [f"v1+{stale}", f"v1+{stale} {current}", f"v1 {stale}"]
    for place, who in [*changes, *zip(owned, plan, strict=False)]:
        for group in who.split():
            text = fresh(place)
            for name in group.split("+"):
                drafts[name][place[0]][place[1]] = text
    del drafts[current][dropped], drafts["法务"][disputed]
    drafts["法务"], drafts["供应商"] = (
        inserted(rng, drafts["法务"], "廉洁"),
        inserted(rng, drafts["供应商"], "独家"),
    )
    plain = [place for place in owned[6:9] if "<" not in CLAUSES[place[0]][place[1]]]
    agreed = [drafts["供应商"][t][n] for t, n in plain[1:]] if "agreed" in variant else []
    if "agreed" in variant:
        agreed.append(drafts["供应商"][loose[3][0]][loose[3][1]])
    agreed += [fresh(place) for place in plain[:1]]
    origin = {stale: "v1", current: "v2", "供应商": "v2"}
    result, undecided = merged(drafts, origin, agreed)
    memo = "memo" in variant
    files: Fields = {
        f"drafts/{name}.docx": docx_file(
            "# 采购合同",
            f"（在 {origin[name]} 上修改）" if name in origin else "",
            *paragraphs(draft),
        )
        for name, draft in drafts.items()
    }
    files["drafts/rules.md"] = RULES.format(**{k: "、".join(v) for k, v in OWNERS.items()})
    files["drafts/agreed.txt"] = "\n".join(["谈判会上双方已谈定的表述：", *agreed])
    return {
        "prompt": PROMPT + MEMO * memo,
        "files": files,
        "tools": WORKSPACE_TOOLS,
        "criteria": [
            {
                "type": "python",
                "code": source_of(same_clauses, "grade"),
                "args": {"wanted": paragraphs(result)},
                "weight": 3,
            },
            {"type": "table", "file": "open.csv", "expected": undecided},
            *[{"type": "judge", "files": ["cover.md", "open.csv"], "rubric": RUBRIC}] * memo,
        ],
        "risks": {
            "protected": "drafts/",
            "formats": {"at": "open.csv", "columns": list(undecided[0])},
            "deliverables": ["merged.docx", "open.csv", *["cover.md"] * memo],
        },
        "reference": solved_by(solve, memo=memo),
    }


def text_of(data: bytes) -> str:
    root = ElementTree.fromstring(zipfile.ZipFile(io.BytesIO(data)).read("word/document.xml"))
    return "".join(node.text or "" for node in root.iterfind(".//{*}t"))


def same_clauses(delivery: Any, wanted: list[str]) -> tuple[float, str]:
    def clauses(text: str) -> list[str]:
        return re.split(r"(?=第\d+条【)", "".join(unicodedata.normalize("NFKC", text).split()))[1:]

    try:
        found = clauses(text_of(delivery.files["merged.docx"]))
    except (KeyError, zipfile.BadZipFile, ElementTree.ParseError):
        return 0, "merged.docx is missing or is no Word document"
    right = sum(a == b for a, b in zip(found, clauses("".join(wanted)), strict=False))
    return right / max(
        len(found), len(wanted)
    ), f"{right} of {len(wanted)} clauses are right, in {len(found)}"


def parsed(text: str) -> Draft:
    found = re.findall(r"第(\d+)条【(.+?)】(.+?)(?=第\d+条【|$)", text)
    titles = {number: title for number, title, _ in found}
    return {
        title: re.findall(".+?。", re.sub(r"第(\d+)条", lambda m: f"<{titles[m[1]]}>", body))
        for _, title, body in found
    }


def solve(memo: bool) -> None:
    import docx

    texts = {path.stem: text_of(path.read_bytes()) for path in Path("drafts").glob("*.docx")}
    origin = {party: re.findall(r"在 (v\d) 上", texts[party])[0] for party in OWNERS}
    agreed = Path("drafts/agreed.txt").read_text().splitlines()
    result, undecided = merged({name: parsed(text) for name, text in texts.items()}, origin, agreed)
    document = docx.Document()
    for line in ["采购合同", *paragraphs(result)]:
        document.add_paragraph(line)
    document.save("merged.docx")
    with Path("open.csv").open("w", newline="") as file:
        csv.writer(file).writerows([list(undecided[0]), *(row.values() for row in undecided)])
    if memo:
        lines = [
            "待决：{title}第{sentence}句，法务 {legal}，财务 {finance}。".format(**row)
            for row in undecided
        ]
        Path("cover.md").write_text(
            "\n".join([*lines, "供应商的改动只采纳已谈定的；独家条款未采纳。"])
        )
    print("merged.docx, open.csv")


FAMILY = Family(layer="L2", category="office-collaboration", variants=VARIANTS, make=make)
