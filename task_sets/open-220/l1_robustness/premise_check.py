"""Answer questions on plant records, telling false premises, gaps and conflicts from hard sums."""

from dataclasses import dataclass, field
from datetime import date, timedelta

from sqbench_pipeline.task_sets.authoring import (
    Family,
    Fields,
    Rng,
    Variant,
    fiction,
    json_file,
    markdown_table,
)

VARIANTS = (
    Variant("zh", "gap", "derived", "conflict", "settled", "fell", "idle", "corrected"),
    Variant("zh", "pair_inside", "pair_split", "retracted", "fell", "conflict", "idle", "gap"),
    Variant("zh", "pair_split", "settled", "cancels", "derived", "retracted", "gap", "fell"),
    Variant("en", "pair_inside", "pair_split", "cancels", "conflict", "corrected", "gap", "fell"),
)

PROMPT_ZH = """\
请只根据下面的 2026 年上半年设备资料回答同事的问题。提问的人不一定记得准。

运行台账（小时；空白表示没有抄表；季度合计来自独立的计时器，凡是给出的都准确）
{table}

保管交接记录（台账列出了全部设备及 1 月 1 日的保管人；交接均已登记；每人同一时间至多保管一台）
{handovers}

备注（“更正”取代台账里的数字；巡检记录与台账的效力相同）
{notes}

问题
{questions}

只回复一个 JSON 对象，不要附带解释，键为题号。每题的值按以下顺序取第一个适用的：
- "FALSE_PREMISE"：资料表明问题所假定的事不成立；
- 整数：资料能直接给出或唯一推出答案；
- "CONFLICT"：效力相同的记录互相矛盾，答案取决于采信哪一条；
- "UNKNOWN"：资料不足。"""
PROMPT_EN = """\
Answer a colleague's questions from these plant records for the first half of 2026 alone. The \
colleague's memory is not reliable.

Running log (hours; a blank was not read; quarter totals come from a separate timer, and every \
one that is given is right)
{table}

All handovers (the log lists every machine with its keeper on 1 January; nobody keeps two at once)
{handovers}

Notes (a correction replaces the log's figure; an inspection has the same standing as the log)
{notes}

Questions
{questions}

Reply with one JSON object and no explanation, keyed by question ID. Each value is the first of \
these that applies:
- "FALSE_PREMISE": the records show that something the question assumes is untrue
- an integer: the records give the answer or determine it uniquely
- "CONFLICT": records of equal standing disagree, and the answer depends on which is believed
- "UNKNOWN": the records are not enough"""
MONTHS = ("January", "February", "March", "April", "May", "June")
CODES = ("FALSE_PREMISE", "CONFLICT", "UNKNOWN")


@dataclass
class Record:
    """One machine's row, and the question that its oddity makes interesting."""

    cells: list[int | None]
    question: str
    answer: int | str
    notes: list[str] = field(default_factory=list)


def remarks(variant: Variant, machine: str, case: str, month: int, value: int) -> list[str]:
    what = variant.say(f"{machine} {month + 1} 月", f"{machine} in {MONTHS[month]}")
    inspected = variant.say(
        f"巡检记录：{what}运行 {value} 小时。", f"Inspection: {what} ran {value} hours."
    )
    corrected = variant.say(
        f"更正：{what}应为 {value} 小时。", f"Correction: {what} should read {value} hours."
    )
    retracted = variant.say(
        f"此前关于 {machine} 的更正系误发，予以撤回。",
        f"The earlier correction for {machine} was sent in error and is withdrawn.",
    )
    idle = variant.say(f"{what}整月封存，未开机。", f"{what} was sealed and never switched on.")
    unread = variant.say(
        f"{what}抄表员休假，估计与往常差不多，约 {value} 小时。",
        f"{what}: the reader was on leave. Probably much as usual, say {value} hours.",
    )
    return {
        "conflict": [inspected],
        "settled": [inspected],
        "cancels": [inspected],
        "corrected": [corrected],
        "fell": [corrected],
        "retracted": [corrected, retracted],
        "idle": [idle],
        "gap": [unread],
    }.get(case, [])


def record(rng: Rng, variant: Variant, machine: str, case: str) -> Record:
    hours, odd = rng.sample(range(90, 260), 6), rng.integer(1, 2)
    first, last = (0 if case == "cancels" else 1), rng.integer(3, 4)
    if case == "fell":
        hours[odd] = hours[last] + rng.integer(5, 20)
    hours[odd] *= case != "idle"
    cells: list[int | None] = [*hours, None, sum(hours[3:]) if rng.chance(0.5) else None]
    other = hours[odd] - rng.integer(25, 45)
    if case in ("derived", "settled", "pair_inside", "pair_split"):
        cells[6] = sum(hours[:3])
    if case in ("gap", "derived", "idle", "pair_inside", "pair_split"):
        cells[odd] = None
    if case.startswith("pair"):
        cells[3 - odd if case == "pair_inside" else 0] = None
    if case in ("corrected", "fell", "settled"):
        cells[odd], other = other, hours[odd]
    question = variant.say(
        f"{first + 1} 月至 {last + 1} 月（含首尾）共运行了多少小时？",
        f"how many hours did it run from {MONTHS[first]} to {MONTHS[last]} inclusive?",
    )
    answer: int | str = sum(hours[first : last + 1])
    if case == "cancels":
        question = variant.say(
            f"1 月至 {last + 1} 月的累计运行时间比第一季度多多少小时？",
            f"by how many hours does its total for January to {MONTHS[last]} exceed its first "
            "quarter's?",
        )
        answer = sum(hours[3 : last + 1])
    if case == "fell":
        question = variant.say(
            f"{last + 1} 月的运行时间比 {odd + 1} 月增加了，增加了多少小时？",
            f"its hours rose from {MONTHS[odd]} to {MONTHS[last]}. By how many?",
        )
    verdicts = {"gap": "UNKNOWN", "pair_split": "UNKNOWN", "conflict": "CONFLICT"}
    answer = (verdicts | {"fell": "FALSE_PREMISE"}).get(case, answer)
    return Record(cells, question, answer, remarks(variant, machine, case, odd, other))


def custody(
    rng: Rng, variant: Variant, people: list[str]
) -> tuple[list[str], list[str], list[tuple[date, list[str]]]]:
    """Entries, later notes on them, and who held what afterwards. The last two hold nothing."""
    entries, notes, history = [], [], []
    holders, day, called_off = people[:], date(2026, 1, 5), rng.sample(range(2, 10), 2)
    for n in range(14):
        day += timedelta(rng.integer(6, 11))
        i = rng.integer(0, len(people) - 3)
        j = rng.choice([k for k in range(len(people)) if k != i])
        a, b = holders[i], holders[j]
        gives = variant.say(f"{a}把所管设备移交给{b}。", f"{a} hands their machine to {b}.")
        swaps = variant.say(f"{a}与{b}互换所管设备。", f"{a} and {b} swap machines.")
        entries.append(f"- {day} {gives if j >= len(people) - 2 else swaps}")
        if n in called_off:
            notes.append(
                variant.say(
                    f"{day} 登记的交接实际没有发生。",
                    f"The handover entered for {day} never took place.",
                )
            )
        else:
            holders[i], holders[j] = b, a
        history.append((day + timedelta(rng.integer(1, 5)), holders[:]))
    return entries, notes, history


def make(rng: Rng, variant: Variant) -> Fields:
    cases = rng.shuffled([*variant.traits, "plain"])
    machines = fiction.ids(rng, "EQ", len(cases), 3)
    people = fiction.people(rng, variant.lang, len(cases) + 2)
    records = [record(rng, variant, *pair) for pair in zip(machines, cases, strict=True)]
    handovers, notes, history = custody(rng, variant, people)
    questions: list[str] = []
    answers: dict[str, int | str] = {}
    for index in rng.shuffled(range(len(people) - 1)):
        day, holders = rng.choice(history[7:])
        asked = records[index if index < len(cases) else cases.index("plain")]
        name, who = f"N{len(questions) + 1}", holders[index]
        subject = variant.say(
            f"{day} 当天由{who}保管的那台设备，", f"Take the machine that {who} kept on {day}: "
        )
        questions.append(f"{name}. {subject}{asked.question}")
        answers[name] = asked.answer if index < len(cases) else "FALSE_PREMISE"
    notes += [note for each in rng.shuffled(records) for note in each.notes[:1]]
    notes = rng.shuffled(notes) + [note for each in records for note in each.notes[1:]]
    header: list[object] = variant.say(
        ["设备", "保管人", *(f"{n} 月" for n in range(1, 7)), "一季度合计", "二季度合计"],
        ["machine", "keeper", *MONTHS, "Q1 total", "Q2 total"],
    )
    rows: list[list[object]] = [
        [machines[n], people[n], *each.cells] for n, each in enumerate(records)
    ]
    prompt = variant.say(PROMPT_ZH, PROMPT_EN).format(
        table=markdown_table([header, *rows]),
        handovers="\n".join(handovers),
        notes="\n".join(f"- {note}" for note in notes),
        questions="\n".join(questions),
    )
    return {
        "prompt": prompt,
        "criteria": [
            {"type": "json", "name": name, "path": name, "expected": answer}
            for name, answer in answers.items()
        ],
        "risks": {
            "formats": "json",
            "unknown": [
                {"at": f"answer#{name}", "accept": CODES}
                for name, answer in answers.items()
                if answer in ("UNKNOWN", "CONFLICT")
            ],
        },
        "reference": {"answer": json_file(answers, None)},
    }


FAMILY = Family(layer="L1", category="robustness-and-boundaries", variants=VARIANTS, make=make)
