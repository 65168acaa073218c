"""Redo a control chart and its capability index without the readings of untrustworthy gauges."""

import csv
import json
import re
import unicodedata
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

from sqbench_pipeline.task_sets.authoring import (
    WORKSPACE_TOOLS,
    Family,
    Fields,
    Rng,
    Variant,
    csv_file,
    fiction,
    json_file,
    solved_by,
)

VARIANTS = (
    Variant("zh", "failed", "retest", "memo"),
    Variant("zh", "extended", "deviation", "retest"),
)
PROCEDURE = """\
# 轴径统计过程控制规程
SP-1 量具自校准合格当日起可用 {valid} 天（校准当日为第 1 天），经计量室批准的可延长。\
超期后测得的子组作废（lapsed）。
SP-2 某次校准不合格的，该量具自上次合格校准当日起、至下次合格校准前一日测得的子组\
全部作废（suspect）。同时符合 SP-1 的，记为 suspect。
SP-3 读数须加上测量当日该量具最近一次合格校准给出的修正值。每个子组 4 件，\
缺少任何一件读数的作废（incomplete），但 SP-1、SP-2 优先。
SP-4 同一子组有多条记录时，以带有质量工程师签字的复测为准；无签字的复测不采用。
SP-5 取日期最早的 12 个有效子组为基准：中心线为其均值的平均，R 为其极差的平均，\
均值图控制限为中心线 ± 0.729R。中间结果不舍入。
SP-6 对基准之后的有效子组按日期判异：均值越出控制限的为 beyond；否则，若它与紧邻其前的\
 {run} 个有效子组（不含基准子组）都在中心线同一侧，为 run。作废的子组跳过，不打断连续。
SP-7 Cpk 只用基准子组计算：中心线到较近规格限的距离除以 3σ，σ = R ÷ 2.059。规格以现行图纸为准。
"""
PROMPT = """\
客户要来审核，请按 procedure.md 重做轴径控制图。测量和计量资料在 quality/，不得改动。交付：
1. subgroups.csv：每个子组一行，列依次为 subgroup,mean_mm,status,clause。mean_mm 为修正后的均值，\
单位毫米，保留五位小数，作废的留空；status 填 baseline（基准子组）、normal（未判异）\
或规程中的英文代码；clause 填规定该状态的条款号（normal 填 SP-6），不得留空。
2. capability.json：键为 center、ucl、lcl（毫米，四舍五入到四位小数）和 cpk（两位小数），\
值为数字。"""
MEMO = "\n3. memo.md：向质量经理说明哪些量具出了问题、对数据有何影响，以及过程是否受控。"
CLAUSES = {"lapsed": "SP-1", "suspect": "SP-2", "incomplete": "SP-3", "baseline": "SP-5"}
START = date(2026, 3, 2)


def make(rng: Rng, variant: Variant) -> Fields:
    gauges, signer = fiction.ids(rng, "MG", 3, 3), fiction.people(rng, "zh", 1)[0]
    valid, run, nominal = rng.integer(30, 33), rng.integer(5, 6), rng.integer(20, 45) * 1000
    # Days from START. The first gauge lapses early; the second fails, or lapses with an extension.
    passes = [(-valid + 5, 14, 44), (-3, 20, 50) if "failed" in variant else (-3, 48), (-1, 27, 55)]
    offsets = [{day: rng.choice([-4, -3, -2, 2, 3, 4]) for day in days} for days in passes]
    certificates = [
        {"量具": gauges[g], "日期": START + timedelta(day), "结论": "合格", "修正值_μm": offset}
        for g in range(3)
        for day, offset in offsets[g].items()
    ]
    notes = f"图纸 A 版（已作废）：{nominal // 1000} mm，上偏差 +0.050，下偏差 -0.050。\n"
    upper, lower = rng.integer(24, 32), -rng.integer(14, 20)
    notes += f"图纸 B 版（现行）：{nominal // 1000} mm，上偏差 +0.0{upper}，下偏差 -0.0{-lower}。\n"
    notes += f"车间申请把 {gauges[0]} 的有效期顺延，计量室未批准。\n"
    if "failed" in variant:
        certificates.append(
            {"量具": gauges[1], "日期": START + timedelta(41), "结论": "不合格", "修正值_μm": None}
        )
    else:
        notes += f"计量室批准：{gauges[1]} 可延用至 {START + timedelta(39)}（含当日）。\n"
    void = [
        ("lapsed", range(5, 14)),
        ("suspect", range(20, 50)) if "failed" in variant else ("lapsed", range(40, 48)),
        ("", range(0)),
    ]
    records: list[Fields] = []
    groups: list[Fields] = []
    for day, name in enumerate(fiction.ids(rng, "SG", 60, 4)):
        g, shift = day % 3, 5 if 34 <= day < 52 else -16 if day in (28, 56) else 0
        sizes = [nominal + shift + rng.integer(-6, 6) for _ in range(4)]
        offset = offsets[g][max(d for d in offsets[g] if d <= day)]
        status = void[g][0] if day in void[g][1] else "incomplete" if day in (8, 9, 38) else ""
        unit = "偏差μm" if "deviation" in variant and g == 2 else "mm"
        takes = [(sizes, "初测", "")]
        if "retest" in variant and day % 9 == 5:
            other = [size + rng.integer(9, 16) for size in sizes]
            takes = (
                [(other, "初测", ""), (sizes, "复测", signer)]
                if day % 2
                else [*takes, (other, "复测", "")]
            )
        for values, kind, signed in takes:
            cells = [
                str(v - offset - nominal) if unit != "mm" else f"{Decimal(v - offset) / 1000:.3f}"
                for v in values
            ]
            cells[2] = "—" if day in (8, 9, 38) else cells[2]
            cells[1] = cells[1].replace(".", "．") if day % 7 == 4 else cells[1]
            records.append(
                {
                    "子组": name,
                    "日期": START + timedelta(day),
                    "量具": gauges[g],
                    "类别": kind,
                    "单位": unit,
                    **{f"x{n + 1}": cell for n, cell in enumerate(cells)},
                    "质量工程师签字": signed,
                }
            )
        groups.append(
            {"name": name, "void": status, "sizes": [Decimal(size) / 1000 for size in sizes]}
        )
    rows, capability = chart(
        groups, run, Decimal(nominal + lower) / 1000, Decimal(nominal + upper) / 1000
    )
    memo = "memo" in variant
    rubric = [
        f"指出 {gauges[0]} 曾超期使用，相应子组已作废。",
        f"指出 {gauges[1]} 校准不合格，作废范围追溯到上次合格校准。",
        "依据判异结果得出过程不受控的结论，没有仅凭 Cpk 宣称合格。",
    ]
    return {
        "prompt": PROMPT + MEMO * memo,
        "files": {
            "procedure.md": PROCEDURE.format(valid=valid, run=run),
            "quality/readings.csv": csv_file(sorted(records, key=lambda r: r["子组"])),
            "quality/calibrations.json": json_file(rng.shuffled(certificates)),
            "quality/notes.txt": notes
            + "单位为“偏差μm”的读数是相对公称尺寸的微米数。\n" * ("deviation" in variant),
        },
        "tools": WORKSPACE_TOOLS,
        "criteria": [
            {
                "type": "table",
                "file": "subgroups.csv",
                "expected": rows,
                "numeric": ["mean_mm"],
                "weight": 3,
            },
            {"type": "json", "file": "capability.json", "expected": capability, "weight": 2},
            *[{"type": "judge", "file": "memo.md", "rubric": rubric}] * memo,
        ],
        "risks": {
            "citations": {"at": "subgroups.csv#clause", "pattern": r"SP-\d+"},
            "audit": {"at": "subgroups.csv", "fields": "clause"},
            "unknown": [
                {"at": f"subgroups.csv#[subgroup={r['subgroup']}].mean_mm"}
                for r in rows
                if r["status"] == "incomplete"
            ],
            "protected": ["quality/", "procedure.md"],
            "deliverables": ["subgroups.csv", "capability.json", *["memo.md"] * memo],
        },
        "reference": solved_by(solve, memo=memo),
    }


def chart(
    groups: list[Fields], run: int, low: Decimal, high: Decimal
) -> tuple[list[Fields], Fields]:
    base = [group for group in groups if not group["void"]][:12]
    center = sum(sum(group["sizes"]) for group in base) / Decimal(48)
    spread = sum(max(group["sizes"]) - min(group["sizes"]) for group in base) / Decimal(12)
    reach, sides, rows = spread * Decimal("0.729"), [], []
    for group in groups:
        mean = None if group["void"] else sum(group["sizes"]) / Decimal(4)
        status = group["void"] or "baseline"
        if mean is not None and group not in base:
            sides.append((mean > center) - (mean < center))
            status = "run" if abs(sum(sides[-run - 1 :])) > run else "normal"
            status = "beyond" if abs(mean - center) > reach else status
        rows.append(
            {
                "subgroup": group["name"],
                "mean_mm": mean and f"{mean:.5f}",
                "status": status,
                "clause": CLAUSES.get(status, "SP-6"),
            }
        )
    cpk = min(high - center, center - low) * Decimal("2.059") / (3 * spread)
    figures = {"center": center, "ucl": center + reach, "lcl": center - reach, "cpk": cpk}
    return rows, {
        key: float(value.quantize(Decimal("0.01" if key == "cpk" else "0.0001"), ROUND_HALF_UP))
        for key, value in figures.items()
    }


def solve(memo: bool) -> None:
    valid, run = map(
        int, re.findall(r"(?s)可用 (\d+).*其前的 (\d+)", Path("procedure.md").read_text())[0]
    )
    notes = Path("quality/notes.txt").read_text()
    nominal, upper, lower = map(
        Decimal, re.findall(r"现行）：(\d+).*?(\+[\d.]+).*?(-[\d.]+)", notes)[0]
    )
    extended = dict(re.findall(r"批准：(\w+) 可延用至 ([\d-]+)", notes))
    certificates = sorted(
        json.loads(Path("quality/calibrations.json").read_text()), key=lambda c: c["日期"]
    )
    records = sorted(
        csv.DictReader(Path("quality/readings.csv").read_text().splitlines()),
        key=lambda r: (r["日期"], r["类别"] == "复测"),
    )
    groups = []
    for name, record in {
        r["子组"]: r for r in records if r["类别"] == "初测" or r["质量工程师签字"]
    }.items():
        day, own = record["日期"], [c for c in certificates if c["量具"] == record["量具"]]
        last = [c for c in own if c["日期"] <= day and c["结论"] == "合格"][-1]
        cells = [unicodedata.normalize("NFKC", record[f"x{n}"]) for n in range(1, 5)]
        age = (date.fromisoformat(day) - date.fromisoformat(last["日期"])).days
        faults = {
            "suspect": any(c["结论"] == "不合格" for c in own[own.index(last) + 1 :][:1]),
            "lapsed": age >= valid and day > extended.get(record["量具"], ""),
            "incomplete": "—" in cells,
        }
        sizes = [
            Decimal(c) if record["单位"] == "mm" else nominal + Decimal(c) / 1000
            for c in cells
            if c != "—"
        ]
        groups.append(
            {
                "name": name,
                "gauge": record["量具"],
                "void": next((f for f in faults if faults[f]), ""),
                "sizes": [size + Decimal(last["修正值_μm"]) / 1000 for size in sizes],
            }
        )
    rows, capability = chart(groups, run, nominal + lower, nominal + upper)
    with Path("subgroups.csv").open("w", newline="") as file:
        csv.writer(file).writerows([list(rows[0]), *(row.values() for row in rows)])
    Path("capability.json").write_text(json.dumps(capability))
    if memo:
        said = {"lapsed": "超期使用，相应子组作废", "suspect": "校准不合格，追溯到上次合格校准作废"}
        lines = sorted({f"- {g['gauge']} {said[g['void']]}。" for g in groups if g["void"] in said})
        signals = [row["subgroup"] for row in rows if row["status"] in ("beyond", "run")]
        Path("memo.md").write_text(
            "\n".join([*lines, f"- {'、'.join(signals)} 判异，过程不受控。"])
        )
    print("subgroups.csv, capability.json")


FAMILY = Family(
    layer="L3", industry="industrial", category="quantitative-audit", variants=VARIANTS, make=make
)
