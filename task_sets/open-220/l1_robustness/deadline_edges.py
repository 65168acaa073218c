"""Rule on claims filed within minutes of a deadline, across month ends, closures and time zones."""

from calendar import monthrange
from datetime import date, datetime, time, timedelta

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
    Variant("zh", "month_end", "summer"),
    Variant("zh", "amended", "paused"),
    Variant("en", "summer", "paused", "month_end"),
)

PROMPT_ZH = """\
请按下面的索赔时限规定，判断每件索赔是否按时提交。2028 年 1 月 1 日是星期六，2028 年是闰年。

办事处：{offices}。每件索赔的日期都按其受理办事处的当地时间计。
1. 签收日是签收时刻的当地日期；当地 18:00 及以后签收的，以次日为签收日。
2. 期限为两个月，到期日是签收日两个月后的同一日；该月没有这一日的，取该月最后一日。
3. 按其他各条算出的到期日若是休息日，顺延到其后第一个工作日。周六、周日和 {closed} 是休息日，\
但 {opened} 照常上班。
4. 截止时刻是到期日当地 17:00。恰在截止时刻提交算按时。
5. 提交时间没有标时区的，它是三个办事处之一的当地时间，但无法查明是哪一个。
{extra}

{table}

只回复一个 JSON 对象，不要附带解释。键为索赔编号，值为含两项的对象：\
deadline 是截止时刻的 UTC 时间，格式 YYYY-MM-DD HH:MM；\
in_time 为 true 或 false，确实无法判定时为 null。"""
PROMPT_EN = """\
Decide under these rules whether each claim was filed in time. 1 January 2028 is a Saturday, and \
2028 is a leap year.

Offices: {offices}. A claim's dates are reckoned in the local time of the office that handles it.
1. The delivery day is the local date of delivery, or the next day for one at or after 18:00 local.
2. The period is two months. It ends on the same day of the month two months after the delivery \
day, or on that month's last day if it has no such day.
3. If the end day that all other rules give is a closed day, it moves to the next working day. \
Saturdays, Sundays and {closed} are closed, except that {opened} is a working day.
4. The deadline is 17:00 local on the end day. Filing exactly at the deadline is in time.
5. A filing time with no zone is the local time of one of the three offices. Nobody knows which.
{extra}

{table}

Reply with one JSON object and no explanation, from each claim's ID to an object with deadline \
(in UTC, as YYYY-MM-DD HH:MM) and in_time (true, false, or null if it truly cannot be decided)."""
EXTRA = {
    "month_end": (
        "作为第 2 条的例外，签收日是当月最后一日的，到期日也取到期月的最后一日。",
        "Despite rule 2, a delivery day that is the last of its month gives the last day of the "
        "end month.",
    ),
    "summer": (
        "{west}自当地 2028-03-12 02:00 起实行夏令时，时钟拨快一小时，至 10 月结束。",
        "{west} puts its clocks forward an hour at 02:00 local on 2028-03-12, until October.",
    ),
    "amended": (
        "修订：签收日在 2028-02-01 及以后的，期限改为 45 天，"
        "以签收日的次日为第 1 天，第 45 天到期。",
        "Amendment: for a delivery day on or after 2028-02-01 the period is 45 days. The day "
        "after the delivery day is day 1, and day 45 is the end day.",
    ),
    "paused": (
        "补件期间（含首尾两日）不计入期限，到期日后推相同的天数；但其中签收日当天及更早的日子不算。",
        "Days on hold, both ends included, push the end day back by as many days. Those on or "
        "before the delivery day do not count.",
    ),
}
CLOSED = (date(2028, 2, 29), date(2028, 3, 31), date(2028, 4, 3), date(2028, 5, 1))
OPENED = date(2028, 4, 29)
SUMMER = datetime.combine(date(2028, 3, 12), time(2))
Hold = tuple[date, date]


def zone(minutes: int) -> str:
    return f"UTC{'-' if minutes < 0 else '+'}{abs(minutes) // 60:02}:{abs(minutes) % 60:02}"


def to_utc(local: datetime, offset: int, rules: tuple[str, ...]) -> datetime:
    summer = "summer" in rules and offset < 0 and local >= SUMMER
    return local - timedelta(minutes=offset + 60 * summer)


def deadline(delivered: datetime, offset: int, hold: Hold, rules: tuple[str, ...]) -> datetime:
    start = delivered.date() + timedelta(delivered.hour >= 18)
    year, month = divmod(start.year * 12 + start.month + 1, 12)
    length = monthrange(year, month + 1)[1]
    is_last = "month_end" in rules and (start + timedelta(1)).day == 1
    end = date(year, month + 1, length if is_last else min(start.day, length))
    if "amended" in rules and start >= date(2028, 2, 1):
        end = start + timedelta(45)
    if "paused" in rules:
        end += timedelta(max(0, (hold[1] - max(hold[0] - timedelta(1), start)).days))
    while end in CLOSED or (end.weekday() > 4 and end != OPENED):
        end += timedelta(1)
    return to_utc(datetime.combine(end, time(17)), offset, rules)


def filing(
    rng: Rng, due: datetime, offsets: list[int], rules: tuple[str, ...], kind: str
) -> tuple[str, bool | None]:
    if kind == "zoned":
        late, offset = rng.choice([-30, -1, 0, 0, 1, 30]), rng.choice([0, 540, -480, 330])
        return f"{due + timedelta(minutes=late + offset):%Y-%m-%d %H:%M} {zone(offset)}", late <= 0
    edge = rng.choice([min(offsets) - 15, max(offsets) + 15]) if kind == "certain" else offsets[1]
    local = due + timedelta(minutes=edge)
    verdicts = {to_utc(local, offset, rules) <= due for offset in offsets}
    return f"{local:%Y-%m-%d %H:%M}", verdicts.pop() if len(verdicts) == 1 else None


def claims(
    rng: Rng, variant: Variant, offices: dict[str, int]
) -> tuple[list[list[str]], Fields, bool]:
    rows, results, rules = [], {}, variant.traits
    mattered: set[str] = set()
    days = ["2027-12-29", "2027-12-30", "2027-12-31", "2028-01-30", "2028-01-31", "2028-02-01"]
    days += ["2028-02-28", "2028-02-29", "2028-03-30", "2028-03-31"]
    kinds = rng.shuffled(["zoned"] * 6 + ["certain", "open"] * 2)
    for name, day, kind in zip(
        fiction.ids(rng, "C", 10, 3), rng.shuffled(days), kinds, strict=True
    ):
        office = rng.choice(list(offices))
        clock = rng.choice([time(0, 20), time(17, 59), time(18), time(18, 25), time(23, 40)])
        local = datetime.combine(date.fromisoformat(day), clock)
        begins = local.date() + timedelta(rng.integer(-3, 4))
        hold = (begins, begins + timedelta(rng.integer(1, 7)))
        on_hold = "paused" in variant and rng.chance(0.5)
        applying = tuple(rule for rule in rules if on_hold or rule != "paused")
        due = deadline(local, offices[office], hold, applying)
        for rule in applying:
            if due != deadline(local, offices[office], hold, tuple(set(applying) - {rule})):
                mattered.add(rule)
        filed, in_time = filing(rng, due, list(offices.values()), rules, kind)
        delivered = f"{to_utc(local, offices[office], rules):%Y-%m-%d %H:%M}"
        held = [f"{hold[0]} ~ {hold[1]}" * on_hold] if "paused" in variant else []
        rows.append([name, office, delivered, filed, *held])
        results[name] = {"deadline": f"{due:%Y-%m-%d %H:%M}", "in_time": in_time}
    return rows, results, len(mattered) == len(rules)


def make(rng: Rng, variant: Variant) -> Fields:
    offsets = [rng.choice([-420, -300, -210]), rng.choice([180, 345]), rng.choice([480, 570, 720])]
    offices = dict(zip(fiction.places(rng, variant.lang, 3), offsets, strict=True))
    telling = False
    while not telling:
        rows, results, telling = claims(rng, variant, offices)
    header = variant.say(
        ["索赔编号", "受理办事处", "签收时刻（UTC）", "提交时间", "补件期间（当地日期）"],
        ["claim", "office", "delivered (UTC)", "filed", "on hold (local dates)"],
    )
    extra = (f"{n}. {variant.say(*EXTRA[rule])}" for n, rule in enumerate(variant.traits, 6))
    comma = variant.say("、", ", ")
    prompt = variant.say(PROMPT_ZH, PROMPT_EN).format(
        offices=comma.join(f"{name} {zone(offset)}" for name, offset in offices.items()),
        closed=comma.join(map(str, CLOSED)),
        opened=OPENED,
        extra="\n".join(extra).format(west=next(iter(offices))),
        table=markdown_table([header[: len(rows[0])], *rows]),
    )
    return {
        "prompt": prompt,
        "criteria": [
            {"type": "json", "name": name, "path": name, "expected": result}
            for name, result in results.items()
        ],
        "risks": {
            "formats": "json",
            "unknown": [f"answer#{k}.in_time" for k in results if results[k]["in_time"] is None],
        },
        "reference": {"answer": json_file(results, None)},
    }


FAMILY = Family(layer="L1", category="robustness-and-boundaries", variants=VARIANTS, make=make)
