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
SP-5 取测量最早的 12 个有效子组为基准：中心线为其均值的平均，R 为其极差的平均，\
均值图控制限为中心线 ± 0.729R。中间结果不舍入。
SP-6 对基准之后的有效子组按测量先后判异：均值越出控制限的为 beyond；否则，若它与紧邻其前的\
 {run} 个有效子组（不含基准子组，含 beyond）\
都在中心线同一侧，为 run。作废的子组跳过，不打断连续。
SP-7 Cpk 只用基准子组计算：中心线到较近规格限的距离除以 3σ，σ = R ÷ 2.059。规格以现行图纸为准。
SP-8 检验员在备注中对测量事实的更正优先于其他各栏，被撤回的除外。\
备注所说的前后各组按测量先后数，不分量具，也不论是否作废。没有实测的数不算读数。
"""
PROMPT = """\
客户要来审核，请按 procedure.md 重算轴径控制图的数据（不必画图）。\
测量和计量资料在 quality/，不得改动。交付：
1. subgroups.csv：每个子组一行，列依次为 subgroup,mean_mm,status,clause。mean_mm 为修正后的均值，\
单位毫米，保留五位小数，作废的留空；status 填 baseline（基准子组）、normal（未判异）\
或规程中的英文代码；clause 填规定该状态的条款号（normal 填 SP-6），不得留空。
2. capability.json：键为 center、ucl、lcl（毫米，四舍五入到四位小数）和 cpk（两位小数），\
值为数字。"""
MEMO = "\n3. memo.md：向质量经理说明哪些量具出了问题、对数据有何影响，以及过程是否受控。"
CLAUSES = {"lapsed": "SP-1", "suspect": "SP-2", "incomplete": "SP-3", "baseline": "SP-5"}
START = date(2026, 3, 2)
# How many subgroups back each kind of remark applies.
REACH = {"swap": (0, 1), "high": (1, 2), "low": (1, 2), "guessed": (2,)}
REMARKS = {
    "swap": (
        "这组连同前一组都是借 {} 量的，量具栏是照排班表抄的",
        "上一组起手边只有 {}，一直用到量完本组才换回排班的那把",
        "量具栏别信：刚才那组和这组，拿的都是 {}",
    ),
    "high": (
        "量本组前才发现没对零，前面两组每件都多读了 {} μm，本组没事",
        "上一组和再上一组的工件没擦油膜，记的数都得去掉 {} μm",
    ),
    "low": (
        "此前两组测力过大，每件比实际少 {} μm，这组起已纠正",
        "不是本组的事：紧挨着的前两组看错了刻线，各件要补回 {} μm",
    ),
    "guessed": (
        "上上组第 {} 件滚进机床里了，那个数是照着别的估的",
        "往前数第二组只量了三件，第 {} 件的数是为了不留空填上的",
    ),
    "withdrawn": (
        "上一组备注讲的是隔壁线的事，写错本子了",
        "调了录像，前一组备注里的情况并没有发生",
        "刚才那组的备注是我记混了，各栏原来填的没错",
    ),
    "idle": (
        "本想借 {} 号线的量具来量这组和前一组，没借到",
        "怀疑前两组多读了 {} μm，用量块验过，并没有",
        "上上组第 {} 件掉在地上，是量完以后掉的",
        "机床刀补调了 {} μm，读数照实记",
        "前一组第 {} 件看着像估的，问过了，确是实测",
        "隔壁线前两组少读了 {} μm，我们引以为戒",
    ),
}


def remarks(rng: Rng, gauges: list[str]) -> tuple[dict[int, str], dict[tuple[str, int], int]]:
    """Remarks by the subgroup that carries them, and the faults that they own up to."""
    said = {n: rng.choice(REMARKS["idle"]).format(rng.integer(2, 4)) for n in range(6, 180, 6)}
    faults: dict[tuple[str, int], int] = {}
    for n in range(4, 180, 6):
        kind, size = rng.choice(["swap", "swap", "high", "low", "guessed"]), rng.integer(2, 4)
        said[n] = rng.choice(REMARKS[kind]).format(gauges[(n + 1) % 3] if kind == "swap" else size)
        if n > 4 and rng.chance(0.3):
            said[n + 1] = rng.choice(REMARKS["withdrawn"])
        else:
            faults |= {
                (kind, n - back): (n + 1) % 3 if kind == "swap" else size for back in REACH[kind]
            }
    return said, faults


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
    said, faults = remarks(rng, gauges)
    for k, name in enumerate(fiction.ids(rng, "SG", 180, 4)):
        day, g, torn = k // 3, faults.get(("swap", k), k % 3), k in (6, 24, 114, 156)
        misread = faults.get(("high", k), 0) - faults.get(("low", k), 0)
        shift = 5 if 34 <= day < 52 else -16 if day in (28, 56) else 0
        sizes = [nominal + shift + rng.integer(-6, 6) for _ in range(4)]
        offset = offsets[g][max(d for d in offsets[g] if d <= day)]
        status = (
            void[g][0] if day in void[g][1] else "incomplete" * (torn or ("guessed", k) in faults)
        )
        unit = "偏差μm" if "deviation" in variant and g == 2 else "mm"
        takes = [(sizes, "初测", "")]
        if "retest" in variant and k % 18 == 7:
            other = [size + rng.integer(9, 16) for size in sizes]
            takes = (
                [(other, "初测", ""), (sizes, "复测", signer)]
                if k % 36 == 7
                else [*takes, (other, "复测", "")]
            )
        for values, kind, signed in takes:
            cells = [
                str(v - offset + misread - nominal)
                if unit != "mm"
                else f"{Decimal(v - offset + misread) / 1000:.3f}"
                for v in values
            ]
            cells[2] = "—" if torn else cells[2]
            cells[1] = cells[1].replace(".", "．") if day % 7 == 4 else cells[1]
            records.append(
                {
                    "子组": name,
                    "日期": START + timedelta(day),
                    "时刻": f"{8 + k % 3 * 4:02}:00",
                    "量具": gauges[k % 3],
                    "类别": kind,
                    "单位": unit,
                    **{f"x{n + 1}": cell for n, cell in enumerate(cells)},
                    "质量工程师签字": signed,
                    "备注": said.get(k, ""),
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


def corrected(records: list[Fields]) -> list[Fields]:
    wordings = [(kind, text.format("(.+)")) for kind in REACH for text in REMARKS[kind]]
    for n, record in enumerate(records[:-1]):
        for kind, wording in wordings:
            found = re.fullmatch(wording, record["备注"])
            if found and records[n + 1]["备注"] not in REMARKS["withdrawn"]:
                for target in (records[n - back] for back in REACH[kind]):
                    if kind == "swap":
                        target["量具"] = found[1]
                    elif kind == "guessed":
                        target[f"x{found[1]}"] = "—"
                    else:
                        target["by"] = int(found[1]) * (1 if kind == "low" else -1)
    return records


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
        key=lambda r: (r["日期"], r["时刻"], r["类别"] == "复测"),
    )
    groups = []
    kept = {r["子组"]: r for r in records if r["类别"] == "初测" or r["质量工程师签字"]}
    for record in corrected(list(kept.values())):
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
                "name": record["子组"],
                "gauge": record["量具"],
                "void": next((f for f in faults if faults[f]), ""),
                "sizes": [
                    size + Decimal(last["修正值_μm"] + record.get("by", 0)) / 1000 for size in sizes
                ],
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
