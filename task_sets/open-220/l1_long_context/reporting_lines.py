"""Trace who answered for a project on a given day, through renames, moves and void notices."""

from dataclasses import dataclass
from datetime import date, timedelta
from itertools import groupby

from sqbench_pipeline.task_sets.authoring import Family, Fields, Rng, Variant, fiction, json_file

VARIANTS = (
    Variant("zh", "reuse", "void"),
    Variant("zh", "deferred", "void"),
    Variant("zh", "reuse", "deferred", "by_head"),
    Variant("en", "reuse", "deferred", "void", "by_head"),
)

PROMPT_ZH = """\
以下是公司内网的组织公告。公司分中心、部、组三级，项目归组负责。公告里的机构名称是发布当时的叫法，\
更名不改变负责人、隶属和项目，旧名可能被别的机构再用。公告自发布日生效，另写生效日的除外；\
同一事项以生效最晚者为准。被宣布作废的公告视为从未发布。作废本身被撤销的，原公告自始有效。\
临时安排到所写的最后一天为止，之后按其余公告确定。“某项目所在的组”之类的说法，\
指发布当天按上述规则（计入后来的作废和撤销）查得的那个机构，此后不跟着变。\
建议、传闻、协助都不改变任何事。

{document}

请对下列每个项目和日期，查出当天负责该项目的组，再回答：该组当天叫什么（team）；\
它的上级部所属的中心当天叫什么（centre）；那个上级部当天的负责人是谁（head）；\
确定这位负责人的公告编号（source）。公告没有给出当天在任者姓名的，head 和 source 都填 null。
{questions}

审计还要一份名单（trail）：{first} 至 {last}（含首尾），{project}所在组的上级部\
先后由谁负责。按时间列出姓名，连续是同一人的只写一次，中断后再出现的要再写。

只回复一个 JSON 对象，键为 q1 至 q6 和 trail。trail 是姓名列表，其余每个值形如
{{"team": "全称", "centre": "全称", "head": "姓名", "source": "公告编号"}}。"""
PROMPT_EN = """\
These are a company's organisation notices. Teams sit in departments, and departments in centres.
Each project belongs to a team. A notice calls a unit by its name on the day of issue. A rename
keeps the head, parent and projects, and another unit may later take the old name. A notice takes
effect on issue unless it gives a date; on any matter the latest to take effect stands. A notice
declared void was never issued; if the voiding is revoked, it always stood. A temporary arrangement
runs through its last day, and then the other notices decide. A phrase such as "the team that owns
Project X" means the unit that fitted it on the day of issue, by these rules and allowing for later
voidings and revocations. Proposals, rumours and offers of help change nothing.

{document}

For each project and day below, find the team that owned it. Give, as of that day, the team's name,
the name of the centre over its department, the head of that department, and the notice that made
that person head. If the notices do not name that day's head, both head and source are null.
{questions}

The auditors also want a trail: from {first} to {last} inclusive, who headed the department over
the team that owned {project}? List the names in order of time, once for each unbroken spell.

Reply with one JSON object alone. Its key trail is a list of names; q1 to q6 each have the form
{{"team": "full name", "centre": "full name", "head": "name", "source": "notice ID"}}."""
TEXTS = {
    "name": (
        "{a}即日起更名为{b}，印章另行换发。|启用“{b}”这一名称，取代原来的“{a}”。|{a}的门牌今天换成了"
        "{b}，新名称同时生效。",
        "{a} is renamed {b}.|The name {b} replaces {a} today.|{a} will now be known as {b}.",
    ),
    "parent": (
        "{a}整建制划入{b}。|{b}接收{a}，人员编制一并转入。|{a}改向{b}汇报，办公地点不变。",
        "{a} moves into {b}.|{b} takes in {a} with all its staff.|{a} now reports to {b}.",
    ),
    "head": (
        "任命{b}为{a}负责人。|{a}的工作改由{b}全面负责。|经考察，{b}接掌{a}，前任另有任用。",
        "{b} is appointed head of {a}.|{a} gets a new head, {b}.|{b} takes charge of {a}.",
    ),
    "owner": (
        "{a}移交{b}负责。|{b}接手{a}，原班人马退出。|{a}的归属调整到{b}，台账随同移交。",
        "{a} passes to {b}.|{b} takes over {a}.|Ownership of {a} is transferred to {b}.",
    ),
    "not parent": (
        "有人建议把{a}划入{b}，会上没有形成决定。|{a}借用{b}的场地办公，隶属不变。",
        "Moving {a} into {b} was raised but not decided.|{a} borrows desks from {b}.",
    ),
    "not head": (
        "关于{b}将接掌{a}的说法并不属实。|{b}到{a}交流学习，为期两周。",
        "Talk of {b} heading {a} is unfounded.|{b} will shadow the staff of {a} for two weeks.",
    ),
    "not owner": (
        "{b}派两人协助{a}做测试。|{b}申请接手{a}，尚待研究。",
        "{b} lends two testers to {a}.|{b} has asked to take over {a}; no answer yet.",
    ),
}
OPENERS = (
    "总经理办公会通报：|人力资源处消息：|结合上季度复盘，现通报如下：|各位同事：|行政周报摘录：|"
    "就近期大家关心的问题答复如下：|晨会纪要摘录：",
    "From the executive meeting: |HR writes: |After the quarterly review: |To all staff: ",
)
ASIDES = (
    "{0}本月的报销单请在周五前交齐。|{0}的季度分享会改在三楼举行，欢迎旁听。|感谢{0}周末值守机房。|"
    "{0}新到的实习生已办好门禁。|食堂二楼装修期间，{0}的同事请错峰就餐。|{0}在消防演练中用时最短。|"
    "年度体检本周轮到{0}，记得空腹。|{0}整理的客户回访记录已放到共享盘。|{0}有两台旧显示器可供调剂。|"
    "审计人员下周到{0}抽查合同，请备好原件。|{0}提出的班车改线意见正在征求司机看法。",
    "{0} should file expenses by Friday.|Thanks to {0} for weekend cover.|{0} has spare monitors.|"
    "{0} was quickest in the fire drill.|Auditors will sample the contracts of {0} next week.|"
    "The talk by {0} moves upstairs.|Interns in {0} now have their passes.",
)
STEMS = (
    "启明 远帆 北辰 青禾 磐石 云杉 星河 长风 晨曦 沧澜 凌霄 锦程 知行 拓原 致远 天枢 玉衡 "
    "瑶光 松涛 竹影 梅岭 兰亭 鸿雁 鲲鹏 朝晖 秋实 春华 望舒 扶摇 听澜 观海 临川",
    "Amber Basalt Cedar Delta Ember Fjord Garnet Harbour Indigo Jasper Kelp Lichen Maple Nimbus "
    "Onyx Pine Quartz Reed Slate Tundra Umber Vale Willow Yarrow Zinc Aspen Birch Coral Dune Elm "
    "Flint Grove",
)
LEVELS = (range(3), range(3, 8), range(8, 16))
PROJECTS = range(16, 22)
NOTICES = 135


@dataclass(frozen=True)
class Fact:
    day: date
    kind: str
    subject: int
    value: int | str | None
    source: str
    until: date = date.max


class Company:
    def __init__(self, rng: Rng, variant: Variant) -> None:
        self.rng, self.variant = rng, variant
        self.stems = rng.shuffled(variant.say(*STEMS).split())
        self.people = fiction.people(rng, variant.lang, 160)
        self.facts: list[Fact] = []
        self.retired: dict[int, list[str]] = {0: [], 1: [], 2: []}

    def at(self, day: date, kind: str, subject: object) -> Fact:
        known = [f for f in self.facts if f.subject == subject and f.kind == kind]
        return max((f for f in known if f.day <= day <= f.until), key=lambda fact: fact.day)

    def described(self, day: date, unit: int) -> str:
        """Often by what it holds, so that the reader needs the whole chart as of that day."""
        say = self.variant.say
        held = [n for n in range(3, PROJECTS.stop) if unit in _link(n)[1]] * self.rng.chance(0.45)
        if not (below := [n for n in held if self.at(day, _link(n)[0], n).value == unit]):
            return self.name(day, unit)
        forms = say(
            ["{}所属的中心", "{}所属的部", "{}所在的组"],
            ["the centre over {}", "the department over {}", "the team that owns {}"],
        )
        return forms[(unit >= 3) + (unit >= 8)].format(self.name(day, self.rng.choice(below)))

    def trail(self, days: list[date], project: int) -> list[object]:
        heads = []
        for day in days:
            department = self.at(day, "parent", self.at(day, "owner", project).value).value
            heads.append(self.at(day, "head", department).value)
        return [head for head, _ in groupby(heads)]

    def name(self, day: date, unit: object) -> str:
        return str(self.at(day, "name", unit).value)

    def pick(self, texts: tuple[str, str]) -> str:
        return self.rng.choice(self.variant.say(*texts).split("|"))

    def fresh_name(self, unit: int) -> str:
        forms = self.variant.say(
            ["{}中心", "{}部", "{}组", "{}项目"],
            ["{} Centre", "{} Department", "{} Team", "Project {}"],
        )
        return forms[sum(unit >= edge for edge in (3, 8, 16))].format(self.stems.pop())

    def found(self, day: date, source: str) -> str:
        lines, say = [], self.variant.say
        for unit in range(PROJECTS.stop):
            name = self.fresh_name(unit)
            self.facts.append(Fact(day, "name", unit, name, source))
            if unit < 3:
                continue
            kind, above = _link(unit)
            parent, head = above[unit % len(above)], self.people.pop()
            self.facts.append(Fact(day, kind, unit, parent, source))
            line = say("{}归属{}", "{} belongs to {}").format(name, self.name(day, parent))
            if kind == "parent":
                self.facts.append(Fact(day, "head", unit, head, source))
                line += say(f"，负责人{head}", f", and its head is {head}")
            lines.append(line + say("。", ". "))
        return "".join(lines)

    def rename(self, day: date, source: str) -> str:
        level = self.rng.choice([0, 1, 1, 2, 2])
        unit, retired = self.rng.choice(LEVELS[level]), self.retired[level]
        old, reuses = self.name(day, unit), "reuse" in self.variant and len(retired) > (level > 0)
        new = retired.pop(0) if reuses else self.fresh_name(unit)
        retired.append(old)
        self.facts.append(Fact(day, "name", unit, new, source))
        return self.pick(TEXTS["name"]).format(a=old, b=new)

    def change(self, day: date, source: str, *, real: bool) -> str:
        rng, say = self.rng, self.variant.say
        subject = rng.choice([*LEVELS[1], *LEVELS[1], *LEVELS[2], *PROJECTS])
        kind, above = _link(subject)
        value: int | str = rng.choice([u for u in above if u != self.at(day, kind, subject).value])
        shown, label = self.described(day, int(value)), self.described(day, subject)
        if subject < 16 and rng.chance(0.6 if subject < 8 else 0.25):
            kind, shown = "head", self.people.pop()
            value = shown
        elif "by_head" in self.variant and subject in LEVELS[2]:
            head = self.at(day, "head", subject).value
            label = say(f"{head}目前负责的组", f"the team now led by {head}")
        text = self.pick(TEXTS[kind if real else f"not {kind}"]).format(a=label, b=shown)
        until = date.max
        if real and rng.chance(0.2):
            until = day + timedelta(rng.integer(21, 60, 3))
            text += say(f"此为临时安排，到 {until} 为止。", f" This is temporary, through {until}.")
        elif real and "deferred" in self.variant and rng.chance(0.3):
            day += timedelta(46)
            text += say(f"此项自 {day} 起生效。", f" This takes effect on {day}.")
        self.facts += [Fact(day, kind, subject, value, source, until)] * real
        return text[0].upper() + text[1:]

    def chain(self, day: date, project: int) -> Fields:
        team = self.at(day, "owner", project).value
        department = self.at(day, "parent", team).value
        head = self.at(day, "head", department)
        return {
            "team": self.name(day, team),
            "centre": self.name(day, self.at(day, "parent", department).value),
            "head": head.value,
            "source": head.value and head.source,
        }


def _link(subject: int) -> tuple[str, range]:
    return ("owner", LEVELS[2]) if subject in PROJECTS else ("parent", LEVELS[subject >= 8])


def make(rng: Rng, variant: Variant) -> Fields:
    firm, say = Company(rng, variant), variant.say
    ids = [f"N{n}" for n in rng.sample(range(100, 900), NOTICES + 1)]
    start = rng.date("2024-01-01", "2025-06-30")
    # Issue, deferred effect and questions fall on different days of three, so none can tie.
    days = [start + timedelta(3 * n) for n in range(NOTICES + 1)]
    texts = [firm.found(start, ids[0])]
    remarks: dict[int, str] = {}
    for n in range(1, NOTICES):
        count = len(firm.facts)
        if n % (8 if "reuse" in variant else 14) == 3:
            text = firm.rename(days[n], ids[n])
        else:
            text = firm.change(days[n], ids[n], real=rng.chance(0.7))
            if "void" in variant and n % 7 == 0 and n < NOTICES - 12 and firm.facts[count:]:
                voided = n + rng.integer(3, 6)
                remarks[voided] = say("另，{} 号公告作废。", " Also, notice {} is void.").format(
                    ids[n]
                )
                if rng.chance(0.35):
                    remarks[n + rng.integer(8, 9)] = say(
                        "另，{} 号公告里宣布的作废有误，予以撤销。",
                        " The voiding announced in {} was a mistake and is revoked.",
                    ).format(ids[voided])
                else:
                    firm.facts.pop()
        # Notices that can be voided carry no voiding, which would fall with them.
        text += remarks.get(n, "")
        aside = firm.pick(ASIDES).format(firm.name(days[n], rng.integer(0, 15)))
        texts.append(firm.pick(OPENERS) + text + say("", " ") + aside)
    last, projects = days[-1], rng.shuffled(PROJECTS)
    department = firm.at(last, "parent", firm.at(last, "owner", projects[0]).value).value
    assert isinstance(department, int)
    firm.facts.append(Fact(last, "head", department, None, ids[-1]))
    vacancy = say(
        "{}负责人今日离任，继任者已经到岗，姓名另行公布。",
        "The head of {} leaves today. A successor has started, and will be named later.",
    )
    texts.append(vacancy.format(firm.name(last, department)))
    questions = [(last, projects[0])]
    for project in projects[1:]:
        found = [firm.chain(*question) for question in questions]
        options = [days[n] - timedelta(1) for n in rng.sample(range(50, NOTICES), 6)]
        questions.append((min(options, key=lambda d: firm.chain(d, project) in found), project))
    asked = dict(enumerate(rng.shuffled(questions), 1))
    answer = {f"q{n}": firm.chain(*question) for n, question in asked.items()}
    # Things change only on a day of issue or the day after it.
    span = [day + timedelta(after) for day in days[60:120] for after in (0, 1)]
    trails = {project: firm.trail(span, project) for project in projects[:2]}
    traced = max(trails, key=lambda project: len(trails[project]))
    return {
        "prompt": say(PROMPT_ZH, PROMPT_EN).format(
            document="\n".join(f"[{ids[n]}] {days[n]} {text}" for n, text in enumerate(texts)),
            questions="\n".join(f"q{n}: {firm.name(d, p)}, {d}" for n, (d, p) in asked.items()),
            first=span[0],
            last=span[-1],
            project=firm.name(last, traced),
        ),
        "criteria": [
            *({"type": "json", "path": q, "expected": found} for q, found in answer.items()),
            {"type": "json", "path": "trail", "expected": trails[traced], "weight": 2},
        ],
        "risks": {
            "formats": "json",
            "citations": {"at": "answer#*.source", "pattern": r"N\d{3}"},
            "unknown": [f"answer#{q}.head" for q, found in answer.items() if not found["head"]],
        },
        "reference": {"answer": json_file({**answer, "trail": trails[traced]})},
    }


FAMILY = Family(layer="L1", category="long-context-reasoning", variants=VARIANTS, make=make)
