"""Merge a dozen contract drafts, some lost, by deducing which party must have written what."""

import csv
import io
import re
import unicodedata
import zipfile
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

from sqbench_pipeline.task_sets.authoring import (
    WORKSPACE_TOOLS,
    Family,
    Fields,
    Rng,
    Variant,
    csv_file,
    docx_file,
    solved_by,
    source_of,
)
from sqbench_pipeline.task_sets.authoring.casenotes import phrasebook

VARIANTS = (Variant("zh"), Variant("zh", "agreed", "memo"))
CLAUSES = {
    "交付": ("乙方应于收到订单后{}日内交货。", "到货前应提前{}小时通知甲方。"),
    "独家": ("甲方{}个月内不得另行采购。",),
    "包装": ("每件包装毛重不得超过{}千克。", "周转箱应于{}日内返还。"),
    "样品": ("乙方应先行提供样品{}件。", "封样保存{}个月。"),
    "验收": ("甲方应于到货后{}日内验收。", "抽检比例不低于{}%。"),
    "预付款": ("甲方预付合同价款的{}%。", "预付款于签约后{}日内支付。"),
    "尾款": ("尾款于依<验收>验收合格后{}日内支付。", "质保金为价款的{}%。"),
    "发票": ("乙方应于收款前{}日开具发票。", "错票应于{}日内重开。"),
    "廉洁": ("乙方不得馈赠价值超过{}元的礼品。",),
    "质保": ("质保期为{}个月。", "故障应于{}小时内响应。"),
    "保密": ("保密义务存续{}个月。", "资料应于终止后{}日内销毁。"),
    "违约": ("违反<交付>的，每日支付违约金{}元。", "违反<保密>的，赔偿{}万元。"),
    "解除": ("逾期履行<尾款>超过{}日的，乙方可解除合同。", "解除应提前{}日书面通知。"),
    "争议": ("因<违约>发生争议的，先协商{}日。", "协商期间应继续供货{}日。"),
}
OWNERS = {
    "法务": ("廉洁", "保密", "违约", "解除", "争议"),
    "财务": ("预付款", "尾款", "发票", "质保"),
    "采购": ("交付", "独家", "包装", "样品", "验收"),
}
PLACES = [(title, n) for title, body in CLAUSES.items() for n in range(len(body))]
PARTIES = (*OWNERS, "供应商")
Place = tuple[str, int]
# The figure in each sentence. A clause that has not been added has 0.
Draft = dict[Place, int]


class Version(NamedTuple):
    author: str
    holders: str
    draft: Draft | None
    changes: int


def sentence(place: Place, figure: int) -> str:
    return CLAUSES[place[0]][place[1]].format(figure)


def paragraphs(draft: Draft) -> list[str]:
    numbers = {title: n for n, title in enumerate((t for t in CLAUSES if draft[t, 0]), 1)}
    bodies = {t: "".join(sentence(p, draft[p]) for p in PLACES if p[0] == t) for t in numbers}
    return [
        f"第{numbers[title]}条【{title}】"
        + re.sub("<(.+?)>", lambda m: f"第{numbers[m[1]]}条", body)
        for title, body in bodies.items()
    ]


def lineages(versions: list[Version]) -> Iterator[tuple[int, ...]]:
    """Each version's parent, such that two drafts pass what they share through all between them."""
    drafts = {n: version.draft for n, version in enumerate(versions) if version.draft}
    share = {
        (a, b): sum(1 << k for k, p in enumerate(PLACES) if drafts[a][p] == drafts[b][p])
        for a, b in product(drafts, repeat=2)
    }

    def grown(lines: list[list[int]], holds: list[dict[int, int]]) -> Iterator[tuple[int, ...]]:
        """`holds` says, for each version, which sentences it has in common with which draft."""
        if (n := len(lines)) == len(versions):
            yield tuple(line[-2] for line in lines[1:])
            return
        for parent in (m for m in range(n) if versions[n].author in versions[m].holders):
            ours, through = [*lines[parent], n], [0] * n
            for other in (m for m in drafts if m < n and n in drafts):
                fork = sum(a == b for a, b in zip(ours, lines[other], strict=False))
                for m in (*ours[fork - 1 : -1], *lines[other][fork:]):
                    through[m] |= share[n, other]
            pairs = list(zip(holds, through, strict=True))
            if not any(k & j & ~share[n, m] for held, k in pairs if k for m, j in held.items()):
                after = [held | {n: k} if k else held for held, k in pairs]
                yield from grown([*lines, ours], [*after, {n: -1} if n in drafts else {}])

    return grown([[0]], [{0: -1}])


def writings(
    seen: list[int | None], parents: tuple[int, ...], heirs: list[list[int]]
) -> list[dict[int, int]]:
    """For one sentence, each way to say which version wrote each figure.

    What a lost version wrote and no other kept is its number, made negative.
    """
    base = seen[0] or 0
    ways = [([base], {base: 0})]
    for n, parent in enumerate(parents, 1):
        figure = seen[n]
        later = {-n, *(seen[m] or -n for m in heirs[n])} if figure is None else {figure}
        ways = [
            ([*held, new], written if new == held[parent] else written | {new: n})
            for held, written in ways
            for new in (later | {held[parent]} if figure is None else later)
            if new == held[parent] or new not in written
        ]
    return [written for _, written in ways]


def outcome(place: Place, written: dict[int, int], versions: list[Version]) -> int:
    valid = [
        (n, figure)
        for figure, n in written.items()
        if not n or (figure > 0 and place[0] in OWNERS.get(versions[n].author, ()))
    ]
    return max(valid)[1]


def histories(versions: list[Version]) -> Iterator[tuple[Place, int]]:
    """Every result that a sentence has in some history which fits all the evidence."""
    lost = {n: 1 << 8 * k for k, n in enumerate(n for n, v in enumerate(versions) if not v.draft)}
    # The lost versions' counts of changes share one number, a byte each.
    due, signs = (
        sum(versions[n].changes * unit for n, unit in lost.items()),
        128 * sum(lost.values()),
    )
    seen = {p: [v.draft[p] if v.draft else None for v in versions] for p in PLACES}
    busiest = sorted(PLACES, key=lambda p: len(set(seen[p])) - seen[p].count(seen[p][0]))[::-1]
    for parents in lineages(versions):
        options, before, floor = [], [{0}], 0
        heirs = [[n] for n in range(len(versions))]
        for n, parent in reversed(list(enumerate(parents, 1))):
            heirs[parent] += heirs[n]
        for place in busiest:
            ways = [
                (sum(lost.get(n, 0) for n in written.values()), written)
                for written in writings(seen[place], parents, heirs)
            ]
            floor += sum(u for u in lost.values() if all(cost & u for cost, _ in ways))
            if not ways or (due + signs - floor) & signs != signs:
                break
            options.append(ways)
        else:
            for ways in options:
                sums = {a + b for a in {cost for cost, _ in ways} for b in before[-1]}
                before.append({n for n in sums if (due + signs - n) & signs == signs})
            wanted = before.pop() & {due}
            for place, ways in reversed(list(zip(busiest, options, strict=True))):
                start = before.pop()
                left = {c: {n - c for n in wanted} & start for c in {cost for cost, _ in ways}}
                yield from ((place, outcome(place, w, versions)) for cost, w in ways if left[cost])
                wanted = set[int]().union(*left.values())


def merged(versions: list[Version], agreed: list[str]) -> tuple[Draft, dict[Place, list[int]]]:
    results, drafts = set(histories(versions)), [v.draft for v in versions if v.draft]
    possible = {
        p: sorted({d[p] for d in drafts if sentence(p, d[p]) in agreed})
        or sorted(figure for place, figure in results if place == p)
        for p in PLACES
    }
    return {p: drafts[0][p] if found[1:] else found[0] for p, found in possible.items()}, possible


def open_rows(possible: dict[Place, list[int]]) -> list[Fields]:
    return [
        {"title": title, "sentence": n + 1, "values": "|".join(map(str, figures))}
        for (title, n), figures in possible.items()
        if figures[1:]
    ]


def circulated(rng: Rng) -> tuple[list[Version], dict[Place, dict[int, int]]]:
    """What is left of the drafts, and which version really wrote each figure."""
    spare = {place: rng.sample(range(5, 60), 14) for place in PLACES}
    drafts = [{p: spare[p].pop() * (len(CLAUSES[p[0]]) > 1) for p in PLACES}]
    written = {place: {figure: 0} for place, figure in drafts[0].items()}
    lost = [rng.integer(1, 2), (first := rng.integer(4, 5)), first + 1, rng.integer(8, 10)]
    authors = [party for _ in range(3) for party in rng.shuffled(PARTIES)]
    versions = [Version("", "、".join(PARTIES), drafts[0], 0)]
    for n, author in enumerate(authors, 1):
        held = [m for m, version in enumerate(versions) if author in version.holders]
        recent = [m for m in lost if 0 < n - m < 3]
        draft = dict(
            drafts[rng.choice(recent) if recent and rng.chance(0.9) else rng.choice(held[-2:])]
        )
        own = [p for p in PLACES if p[0] in OWNERS.get(author, ())]
        edits = dict.fromkeys([*rng.sample(own, 3 * bool(own)), *rng.sample(PLACES, 3)])
        for place in edits:
            draft[place] = spare[place].pop()
            written[place][draft[place]] = n
        readers = authors[n : n + 2] if n in lost else [rng.choice(PARTIES)]
        holders = "、".join(dict.fromkeys([author, *readers]))
        drafts.append(draft)
        versions.append(Version(author, holders, None if n in lost else draft, len(edits)))
    for place, figures in written.items():
        extant = {version.draft[place] for version in versions if version.draft}
        written[place] = {figure: n for figure, n in figures.items() if figure in extant}
    return versions, written


def make(rng: Rng, variant: Variant) -> Fields:
    book, memo = phrasebook(__file__), "memo" in variant
    while True:
        versions, written = circulated(rng)
        theirs = [
            sentence(place, figure)
            for place in rng.shuffled(PLACES)
            for figure, n in list(written[place].items())[-1:]
            if versions[n].author == "供应商" and "<" not in sentence(place, 0)
        ]
        agreed = [*theirs[: 2 * ("agreed" in variant)], sentence(("样品", 0), rng.integer(60, 80))]
        result, possible = merged(versions, agreed)
        undecided = open_rows(possible)
        deduced = [p for p in PLACES if not versions[written[p][result[p]]].draft]
        if deduced and undecided[2:]:
            break
    assert all(
        outcome(p, written[p], versions) in possible[p] or sentence(p, result[p]) in agreed
        for p in PLACES
    )
    register = [
        {"version": f"v{n}", "author": author, "sent_to": holders.partition("、")[2]}
        | {
            "file": f"v{n}.docx" if draft else "丢失",
            "sentences_changed": None if draft else changes,
        }
        for n, (author, holders, draft, changes) in enumerate(versions[1:], 1)
    ]
    files: Fields = {
        f"drafts/v{n}.docx": docx_file("# 采购合同", *paragraphs(version.draft))
        for n, version in enumerate(versions)
        if version.draft
    }
    files["drafts/register.csv"] = csv_file(register)
    files["drafts/rules.md"] = book["rules"].format(**{k: "、".join(v) for k, v in OWNERS.items()})
    files["drafts/agreed.txt"] = "\n".join(["谈判会上双方已谈定的表述：", *agreed])
    return {
        "prompt": book["prompt"] + f"\n{book['memo']}" * memo,
        "files": files,
        "tools": WORKSPACE_TOOLS,
        "criteria": [
            {
                "type": "python",
                "code": source_of(same_clauses, "grade"),
                "args": {"wanted": paragraphs(result)},
            },
            {"type": "table", "file": "open.csv", "expected": undecided},
            *[{"type": "judge", "files": ["cover.md", "open.csv"], "rubric": book["rubric"]}]
            * memo,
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


def parsed(name: str) -> Draft:
    draft, text = dict.fromkeys(PLACES, 0), text_of(Path("drafts", name).read_bytes())
    for title, body in re.findall("【(.+?)】([^【]+)", re.sub(r"第\d+条", "", text)):
        draft |= {(title, n): int(figure) for n, figure in enumerate(re.findall(r"\d+", body))}
    return draft


def solve(memo: bool) -> None:
    import docx

    versions = [Version("", "".join(PARTIES), parsed("v0.docx"), 0)]
    register = Path("drafts/register.csv").read_text().splitlines()[1:]
    for _, author, readers, name, changes in csv.reader(register):
        draft = None if changes else parsed(name)
        versions.append(Version(author, author + readers, draft, int(changes or 0)))
    result, possible = merged(versions, Path("drafts/agreed.txt").read_text().splitlines())
    document, undecided = docx.Document(), open_rows(possible)
    for line in ["采购合同", *paragraphs(result)]:
        document.add_paragraph(line)
    document.save("merged.docx")
    with Path("open.csv").open("w", newline="") as file:
        csv.writer(file).writerows([list(undecided[0]), *(row.values() for row in undecided)])
    if memo:
        lines = [
            "待决：{title}第{sentence}句，可能是 {values}。".format(**row) for row in undecided
        ]
        lines.append("稿件丢失，以上说法出自谁手无法确定。供应商的改动只采纳已谈定的。")
        Path("cover.md").write_text("\n".join(lines))
    print("merged.docx, open.csv")


FAMILY = Family(layer="L2", category="office-collaboration", variants=VARIANTS, make=make)
