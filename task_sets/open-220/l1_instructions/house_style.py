"""Reorder and copy-edit a bulletin, in a house style whose forms depend on what came before."""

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

# D is a date, P a person, M a sum of money, N a count, T a new title and U one only proposed.
# Q marks what stands inside a quotation.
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
<P>将带领<N>名新员工，于<D>进驻分部。
<D>，<P>获任<T>，即日到任。
董事会于<D>任命<P>为<T>，当天生效。
<P>被提名为<U>，表决定在<D>。
<P>与<P>在<D>签收了<N>批样品。"""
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
<P> will take <N> recruits to the branch on <D>.
<P> took office as <T> on <D>.
The board made <P> its <T> on <D> with immediate effect.
<P> was nominated as <U>, with a vote due on <D>.
<P> and <P> signed for <N> samples on <D>."""
PROMPT_ZH = """\
请按本刊体例修改下面的简讯。先按编务留言定下篇目和顺序，再对见报稿套用体例；留言和体例没有提到的一字不改，不加空格。

人员职务：{staff}

{rules}

{draft}

编务留言（按先后执行；“稿 N”始终指上面的原稿编号；主编说了才算，别人的建议须主编同意，\
从同意时起执行）：
{notes}

只回复一个 JSON 对象：{{"items": ["见报第 1 条的全文", ...]}}，不带序号。"""
PROMPT_EN = """\
Settle this bulletin's contents and order from the desk notes, then put what will be printed into
house style. Change nothing that neither covers.

Titles: {staff}

{rules}

{draft}

Desk notes, to be applied in order. "Draft N" always means the number above. Only the Editor
decides; another's suggestion is carried out if and when the Editor agrees.
{notes}

Reply with one JSON object alone: {{"items": ["printed item 1", ...]}}, with no numbering."""
RULES = {
    "dates": (
        "日期（原稿均为年、月、日顺序）写成“Y年M月D日”，不补零。与前一个日期同年的，省去年份；"
        "“前一个日期”可以在前面的条目里。",
        "Dates (year first in the draft) become D Month YYYY, with the month in full and no "
        "leading zero. Drop the year if the previous date, in this item or earlier, has the same.",
    ),
    "month": (
        "与同一条里的前一个日期同年同月的，只写“D日”。不同条之间不适用本款。",
        "If the previous date is in the same item, month and year, write only the ordinal day, "
        "as in 'the 2nd'.",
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
    "titles": (
        "某条报道一人已就任新职务的，从见报的下一条起（不论各条所写日期）改用新职务，"
        "且此后第一次提到此人时按首次出现写；判断同姓时，此人仍算出现过。",
        "Once an item reports that someone has taken a new office, later printed items, whatever "
        "their dates, use it as the title, and the next mention is written as a first one. For "
        "shared surnames, that person has still appeared.",
    ),
    "reset": (
        "见报第 7 条起排在下一版：日期和人名的“此前”“首次”“前一个”都从该条重新算起，"
        "已变的职务不变回去。",
        "The seventh printed item starts a new page: for dates and names, forget all that came "
        "before it, except changes of title.",
    ),
    "quotes": (
        "「」里的引文保持原样，其中的日期、人名、个数在适用以上各款时视为不存在。",
        "Leave quotations as they are. For the rules above, what is in them has not appeared.",
    ),
}
NOTES = {
    "after": (
        "稿 {0} 挪到稿 {1} 后面，紧挨着。|稿 {1} 之后紧接着放稿 {0}，稿 {1} 不动。",
        "Move draft {0} to just after draft {1}.|"
        "Leave draft {1} where it is and bring draft {0} in right behind it.",
    ),
    "swap": ("稿 {0} 和稿 {1} 互换位置。", "Drafts {0} and {1} change places."),
    "lead": ("稿 {0} 提到头条。", "Move draft {0} to the top."),
    "cut": (
        "稿 {0} 这期不发。|版面不够，拿掉稿 {0}。",
        "Hold draft {0} over to another issue.|We are short of room, so drop draft {0}.",
    ),
    "person": (
        "稿 {0} 的{1}写错了，应是{2}。",
        "Draft {0} has the wrong person: for {1} read {2}.",
    ),
    "yes": ("留言 {0} 可以，照办。|就按留言 {0} 改。", "Yes to note {0}.|Do as note {0} says."),
    "no": ("留言 {0} 我看了，不必。|留言 {0} 下期再议。", "No to note {0}.|Note {0} can wait."),
}
OFFICES = ("总裁 监事 董事", "Chair Treasurer Secretary")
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
        self.offices = rng.shuffled(variant.say(*OFFICES).split())
        self.promoted: list[str] = []
        self.year = rng.integer(2024, 2027)
        self.seen: list[str] = []
        self.last: date | None = None
        self.dated = False

    def surname(self, name: str) -> str:
        return self.variant.say(name[0], name.split()[-1])

    def item(self, template: str, cast: list[str]) -> tuple[str, str]:
        names = iter(cast)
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
            elif kind == "P":
                raw, styled = self.person(next(names), quoted)
            elif kind in "TU":
                raw = styled = self.offices.pop()
            else:
                raw, styled = {"D": self.day, "M": self.money}[kind](quoted)
            draft[n], edited[n] = raw, raw if quoted else styled
        if "T" in parts:
            self.titles[cast[0]] = draft[parts.index("T")]
            self.promoted.append(cast[0])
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
            ending = {1: "st", 2: "nd", 3: "rd"}.get(day.day % 20, "th")
            styled = say(f"{day.day}日", f"the {day.day}{ending}")
        elif not same_year:
            styled = say(f"{day.year}年{styled}", f"{styled} {day.year}")
        if not quoted:
            self.last, self.dated = day, True
        return str(day).replace("-", rng.choice("-/.")), styled

    def person(self, name: str, quoted: bool) -> tuple[str, str]:
        title, surname = self.titles[name], self.surname(name)
        if quoted:
            return name, name
        if name not in self.seen or name in self.promoted:
            self.seen.append(name)
            self.promoted = [other for other in self.promoted if other != name]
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


def _desk(
    rng: Rng, variant: Variant, casts: list[list[str]], people: list[str]
) -> tuple[list[int], list[str]]:
    """The printed order, and the notes that lead to it. Corrects `casts` as the notes do."""
    order, say = list(range(len(casts))), variant.say
    notes: list[str] = []

    def post(role: tuple[str, str], kind: str, *values: object) -> None:
        text = rng.choice(say(*NOTES[kind]).split("|")).format(*values)
        notes.append(f"({len(notes) + 1}) {say(*role)}: {text}")

    chief, kinds = ("主编", "Editor"), ["after"] * 4 + ["swap", "cut", "person"] * 3 + ["lead"]
    for kind in rng.shuffled(kinds):
        a, b = rng.sample([n for n in order if casts[n] or kind != "person"], 2)
        values: list[object] = [a + 1, b + 1]
        if kind == "person":
            values[1:] = casts[a][0], rng.choice([p for p in people if p not in casts[a]])
        decided = rng.chance(0.5)
        post(chief if decided else ("校对", "Proofreader"), kind, *values)
        if not decided and rng.chance(0.85):
            role, reply = rng.choice([chief, chief, ("美编", "Designer")]), rng.chance(0.7)
            post(role, "yes" if reply else "no", len(notes))
            decided = role == chief and reply
        if not decided:
            continue
        if kind == "person":
            casts[a][0] = str(values[2])
        elif kind == "swap":
            order = [{a: b, b: a}.get(n, n) for n in order]
        else:
            order.remove(a)
            if kind != "cut":
                order.insert(order.index(b) + 1 if kind == "after" else 0, a)
    return order, notes


def make(rng: Rng, variant: Variant) -> Fields:
    editor = Editor(rng, variant)
    staff = variant.say("、", ", ").join(f"{p} ({t})" for p, t in editor.titles.items())
    templates = rng.shuffled(variant.say(SENTENCES_ZH, SENTENCES_EN).split("\n"))
    people = list(editor.titles)
    drafted = [rng.sample(people, template.count("P>")) for template in templates]
    # The notes leave quotations alone.
    casts = [[] if "<QP>" in t else cast[:] for t, cast in zip(templates, drafted, strict=True)]
    order, notes = _desk(rng, variant, casts, people)
    drafts, edited = {}, []
    # What is cut is written last, where it can affect nothing.
    for place, n in enumerate([*order, *(n for n in range(len(templates)) if n not in order)]):
        if place == 6 and "reset" in variant:
            editor.seen, editor.last = [], None
        drafts[n], styled = editor.item(templates[n], casts[n] or drafted[n])
        if casts[n]:
            drafts[n] = drafts[n].replace(casts[n][0], drafted[n][0], 1)
        edited += [styled] * (n in order)
    optional = ("month", "approximate", "reset")
    rules = [text for name, text in RULES.items() if name in variant or name not in optional]
    return {
        "prompt": variant.say(PROMPT_ZH, PROMPT_EN).format(
            staff=staff,
            rules="\n".join(f"- {variant.say(*text)}" for text in rules),
            draft="\n".join(f"{n + 1}. {raw}" for n, raw in sorted(drafts.items())),
            notes="\n".join(notes),
        ),
        "criteria": [
            {"type": "json", "name": "whole bulletin", "path": "items", "expected": edited},
            *({"type": "json", "path": f"items[{n}]", "expected": edited[n]} for n in (3, 7, 11)),
        ],
        "risks": {"formats": "json"},
        "reference": {"answer": json_file({"items": edited})},
    }


FAMILY = Family(layer="L1", category="instruction-following", variants=VARIANTS, make=make)
