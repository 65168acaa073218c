"""Copy-edit a bulletin to a house style whose forms depend on what has been said before."""

import re
from datetime import date
from decimal import Decimal

from sqbench_pipeline.task_sets.authoring import (
    Family,
    Fields,
    Rng,
    Variant,
    cents,
    fiction,
    json_file,
)

VARIANTS = (
    Variant("zh", "approximate"),
    Variant("zh", "reset"),
    Variant("zh", "approximate", "reset", "month"),
    Variant("en", "approximate", "month"),
)

# D is a date, P a person, M a sum of money, N a count. Q marks what stands inside a quotation.
SENTENCES_ZH = """\
<D>，<P>主持评审会，批准了<M>的改造预算。
<P>于<D>走访了<N>家门店，随行的有<P>。
截至<D>，<N>个项目共回款<M>。
<P>在会上说：「<QD>之前必须凑齐<QM>。」
合同于<D>签订，<D>生效，总价<M>。
<P>和<P>核对了<N>份单据，查出差额<M>。
来信写道：「请<QP>再派<QN>名技师。」
<D>的拍卖会上，<N>台旧设备以<M>成交。
新仓库有<N>个装卸口和<N>条分拣线，由<P>验收。
<P>提议追加<M>，议案于<D>通过。
保险公司在<D>赔付了<M>，经办人是<P>。
<P>将带领<N>名新员工，于<D>进驻分部。"""
SENTENCES_EN = """\
On <D> a review led by <P> approved <M> for the refit.
<P> visited <N> shops on <D> with <P>.
By <D> our <N> projects had brought in <M>.
<P> told the meeting: "We need <QM> before <QD>."
The contract was signed on <D> and began on <D> at a price of <M>.
<P> and <P> checked <N> invoices and found a gap of <M>.
The letter says: "Ask <QP> for <QN> more fitters."
At the auction on <D> the <N> old presses fetched <M>.
The depot has <N> bays and <N> sorting lines, signed off by <P>.
<P> proposed adding <M> and the motion passed on <D>.
The insurer paid <M> on <D> after a call from <P>.
<P> will take <N> recruits to the branch on <D>."""
PROMPT_ZH = """\
请按本刊体例修改下面的简讯。体例没有提到的一字不改，不加空格。

人员职务：{staff}

{rules}

{draft}

只回复一个 JSON 对象：{{"items": ["第 1 条改后的全文", ...]}}，不带序号。"""
PROMPT_EN = """\
Put this bulletin into house style. Change nothing that the style does not cover.

Titles: {staff}

{rules}

{draft}

Reply with one JSON object alone: {{"items": ["all of item 1, edited", ...]}}, without numbering."""
RULES = {
    "dates": (
        "日期（原稿均为年、月、日顺序）写成“Y年M月D日”，不补零。与前一个日期同年的，省去年份；"
        "“前一个日期”可以在前面的条目里。",
        "Dates (year first in the draft) become D Month YYYY, with the month in full and no "
        "leading zero. Drop the year if the previous date, in this item or earlier, has the same.",
    ),
    "month": (
        "与同一条里的前一个日期同年同月的，只写“D日”。不同条之间不适用本款。",
        "If the previous date is in the same item, month and year, write only 'day D'.",
    ),
    "money": (
        "金额不足一万元的以“元”计；满一万元的以“万元”计，四舍五入到一位小数；"
        "这样舍入后达到 10000 万元的，"
        "改以“亿元”计，按原数四舍五入到两位小数。用阿拉伯数字，不加千分位，小数末尾的 0 去掉。",
        "Sums under $10,000 are $ and plain digits. From there, use thousands rounded half up to "
        "one decimal, as $Nk. If that comes to 1000k or more, round the original to two decimals "
        "of a million instead, as $Nm. Use no separators and no trailing decimal zeros.",
    ),
    "approximate": (
        "舍入改变了数值的，进上去的在金额前加“近”，舍下来的加“逾”。",
        "If rounding raised a sum, put 'nearly' before it; if it lowered it, 'over'.",
    ),
    "counts": (
        "量词前的个数，小于 10 的用汉字（2 写作“两”），其余用阿拉伯数字；"
        "但同一条里只要有一个个数达到 10，该条的个数都用阿拉伯数字。",
        "Counts under 10 are words and others digits. But if any count in an item is 10 or more, "
        "all counts in that item are digits.",
    ),
    "names": (
        "人名首次出现写“职务+姓名”，此后写“姓+职务”；但若此前已出现过同姓的另一人，此后写姓名、不带职务。",
        "A person's first mention is title and full name. Later ones are title and surname, or, "
        "once another person of that surname has appeared, the full name with no title.",
    ),
    "reset": (
        "第 7 条起排在下一版：日期和人名的“此前”“首次”“前一个”都从第 7 条重新算起。",
        "Item 7 starts a new page: for dates and names, forget all that came before it.",
    ),
    "quotes": (
        "「」里的引文保持原样，其中的日期、人名、个数在适用以上各款时视为不存在。",
        "Leave quotations as they are. For the rules above, what is in them has not appeared.",
    ),
}
MONTHS = "January February March April May June July August September October November December"
NUMBERS = ("零 一 两 三 四 五 六 七 八 九", "zero one two three four five six seven eight nine")


class Editor:
    """Draws each value once, and writes it both as the draft has it and as the style wants it."""

    def __init__(self, rng: Rng, variant: Variant) -> None:
        self.rng, self.variant = rng, variant
        by_surname = {self.surname(name): name for name in fiction.people(rng, variant.lang, 24)}
        people = list(by_surname.values())[:4]
        given = variant.say(people[0][0] + "立恒", "Tamsin " + self.surname(people[0]))
        titles = variant.say("总监 经理 主任 顾问 会计", "Director Manager Dr Professor Captain")
        self.titles = dict(zip([*people, given], rng.shuffled(titles.split()), strict=True))
        self.queue = [name for _ in range(4) for name in rng.shuffled(list(self.titles))]
        self.year = rng.integer(2024, 2027)
        self.seen: list[str] = []
        self.last: date | None = None
        self.dated = False

    def surname(self, name: str) -> str:
        return self.variant.say(name[0], name.split()[-1])

    def item(self, template: str) -> tuple[str, str]:
        parts = re.split(r"<(\w+)>", template)
        counts = [self.rng.choice([2, 2, 3, 6, 9, 10, 14]) for part in parts if part == "N"]
        digits, self.dated = max(counts, default=0) >= 10, False
        draft, edited = parts[:], parts[:]
        for n in range(1, len(parts), 2):
            quoted, kind = parts[n].startswith("Q"), parts[n][-1]
            if kind == "N":
                count = 4 if quoted else counts.pop()
                forms = [str(count), self.variant.say(*NUMBERS).split()[count % 10]]
                raw, styled = forms[count < 10 and digits], forms[not digits]
            else:
                raw, styled = {"D": self.day, "P": self.person, "M": self.money}[kind](quoted)
            draft[n], edited[n] = raw, raw if quoted else styled
        return "".join(draft), "".join(edited)

    def day(self, quoted: bool) -> tuple[str, str]:
        rng, last, say = self.rng, self.last, self.variant.say
        day = date(self.year + rng.chance(0.35), rng.integer(1, 12), rng.integer(1, 20))
        if self.dated and last:
            day = last.replace(day=last.day + rng.integer(1, 8))
        same_year = last is not None and last.year == day.year
        month = MONTHS.split()[day.month - 1]
        styled = say(f"{day.month}月{day.day}日", f"{day.day} {month}")
        if self.dated and "month" in self.variant:
            styled = say(f"{day.day}日", f"day {day.day}")
        elif not same_year:
            styled = say(f"{day.year}年{styled}", f"{styled} {day.year}")
        if not quoted:
            self.last, self.dated = day, True
        return str(day).replace("-", rng.choice("-/.")), styled

    def person(self, quoted: bool) -> tuple[str, str]:
        # A quotation names the next speaker, whose first real mention may be still to come.
        name = self.queue[-1] if quoted else self.queue.pop()
        title, surname = self.titles[name], self.surname(name)
        if name not in self.seen:
            self.seen += [name] * (not quoted)
            return name, title + self.variant.say("", " ") + name
        if any(other != name and self.surname(other) == surname for other in self.seen):
            return name, name
        return name, self.variant.say(surname + title, f"{title} {surname}")

    def money(self, _quoted: bool) -> tuple[str, str]:
        rng, say = self.rng, self.variant.say
        small, large = say((10**4, 10**8), (10**3, 10**6))
        amount = rng.choice(
            [
                rng.integer(1200, 9990, 10),
                rng.integer(11, 899) * small + small // 20 * rng.integer(0, 19),
                rng.integer(11, 899) * small + small // 20 * rng.integer(0, 19),
                large - rng.integer(1, small // 20),
                rng.integer(1001, 4999) * large // 1000,
            ]
        )
        value, unit, scale = Decimal(amount), say("元", ""), 1
        if amount >= 10_000:
            value, unit, scale = cents(Decimal(amount) / small, 1), say("万元", "k"), small
        if value * scale >= large:
            value, unit, scale = cents(Decimal(amount) / large), say("亿元", "m"), large
        hedge = ""
        if "approximate" in self.variant and value * scale != amount:
            hedge = say("近", "nearly ") if value * scale > amount else say("逾", "over ")
        styled = f"{hedge}{say('', '$')}{value.normalize():f}{unit}"
        return say(rng.choice([f"{amount:,}元", f"{amount}元"]), f"${amount:,}"), styled


def make(rng: Rng, variant: Variant) -> Fields:
    editor, items = Editor(rng, variant), []
    for n, template in enumerate(rng.shuffled(variant.say(SENTENCES_ZH, SENTENCES_EN).split("\n"))):
        if n == 6 and "reset" in variant:
            editor.seen, editor.last = [], None
        items.append(editor.item(template))
    optional = ("month", "approximate", "reset")
    rules = [text for name, text in RULES.items() if name in variant or name not in optional]
    edited = [styled for _, styled in items]
    return {
        "prompt": variant.say(PROMPT_ZH, PROMPT_EN).format(
            staff=variant.say("、", ", ").join(f"{p} ({t})" for p, t in editor.titles.items()),
            rules="\n".join(f"- {variant.say(*text)}" for text in rules),
            draft="\n".join(f"{n}. {raw}" for n, (raw, _) in enumerate(items, 1)),
        ),
        "criteria": [
            {"type": "json", "name": "whole bulletin", "path": "items", "expected": edited},
            *({"type": "json", "path": f"items[{n}]", "expected": edited[n]} for n in (3, 7, 11)),
        ],
        "risks": {"formats": "json"},
        "reference": {"answer": json_file({"items": edited})},
    }


FAMILY = Family(layer="L1", category="instruction-following", variants=VARIANTS, make=make)
