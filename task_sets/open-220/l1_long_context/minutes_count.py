"""Work out which motions carried across two years of minutes, with proxies and corrections."""

from dataclasses import dataclass, field
from datetime import timedelta

from sqbench_pipeline.task_sets.authoring import Family, Fields, Rng, Variant, fiction, json_file

VARIANTS = (
    Variant("zh", "proxy"),
    Variant("zh", "recusal", "large"),
    Variant("zh", "proxy", "recusal", "large"),
    Variant("en", "proxy", "large"),
)

PROMPT_ZH = """\
以下是某小区业主委员会的历次会议纪要。七名委员是：{members}。纪要没有另作说明的委员都全程到会。
议事规则：每名在场委员一票，纪要没有记为反对或弃权的即为赞成；赞成票至少四票，议案才算通过。\
迟到者不参加第一项议案，早退者不参加最后一项，但两者都算本人到会；视频参会也算本人到会。\
列席者没有表决权。暂缓的议案没有表决。后来的更正优先于原纪要。{rules}

{document}

请回答：
- carried：能确定已通过的全部议案编号，顺序不限；
- attended：{first}、{second}各自本人到会的次数，以姓名为键；
- votes：{asked} 各得几张赞成票，以议案编号为键，纪要无法确定的填 null。
只回复一个含这三个键的 JSON 对象。"""
PROMPT_EN = """\
These are the minutes of a residents' committee. Its seven members are {members}.
A member whom the minutes do not mention attended throughout. Each member present has one vote,
which is in favour unless recorded as against or abstaining. A motion needs at least four in favour.
Latecomers miss the first motion and early leavers the last, but both attended in person, as did
anyone on video. Guests have no vote. A deferred motion had no vote. A later correction overrides
the original minutes. {rules}

{document}

Give:
- carried: the IDs of all motions known to have carried, in any order;
- attended: how many meetings {first} and {second} each attended in person, keyed by name;
- votes: the votes in favour of {asked}, keyed by ID, or null if the minutes cannot tell.
Reply with one JSON object alone, with these three keys."""
RULES = {
    "proxy": (
        "缺席者书面委托他人的，其一票随受托人投出（受托人的票被更正的，一并更正），但不算本人到会；口头委托无效。",
        "An absent member's written proxy votes as its holder does, corrections included, but is "
        "no attendance in person. A spoken proxy is void. ",
    ),
    "recusal": ("回避者不参加该项表决。", "A member who is recused has no vote on that motion. "),
    "large": (
        "金额超过五万元的议案须至少五票赞成。",
        "A motion for over $50,000 needs five in favour.",
    ),
}
WORDING = {
    "absent": (
        "{0}因病请假。|{0}出差在外，未能到会。|{0}原说要来，最终没有露面。",
        "{0} was off sick.|{0} was expected but never came.",
    ),
    "late": (
        "{0}堵在路上，迟到了。|{0}接孩子放学，迟到半小时。",
        "{0} arrived late.|Traffic made {0} late.",
    ),
    "early": (
        "{0}家中有事早退。|{0}要赶火车，提前离会。",
        "{0} left early.|{0} went early for a train.",
    ),
    "video": (
        "{0}人在外地，通过视频参会。|{0}本已请假，后来还是全程到会。",
        "{0} joined by video.|{0} sent apologies but then attended throughout.",
    ),
    "written": (
        "{0}缺席，书面委托{1}表决。|{1}出示了缺席的{0}签字的委托书。",
        "{0} was absent and gave {1} a written proxy.|{1} held a signed proxy from the absent {0}.",
    ),
    "spoken": (
        "{0}缺席，打电话托{1}代为表决。",
        "{0} was absent and asked {1} by phone to vote instead.",
    ),
    "against": (
        "{0}投了反对票。|{0}认为报价偏高，表示反对。|{0}起初赞成，表决时改投反对。",
        "{0} voted against.|{0} spoke in favour but voted against.",
    ),
    "abstain": (
        "{0}弃权。|{0}说情况没摸清，投了弃权票。",
        "{0} abstained.|{0} wanted more facts and abstained.",
    ),
    "doubt": (
        "{0}起初反对，听完说明后投了赞成票。|{0}担心工期，但没有反对，也没有弃权。",
        "{0} objected at first but voted in favour.|{0} grumbled about timing, yet backed it.",
    ),
    "recused": (
        "{0}的亲属在投标单位任职，本项回避。",
        "{0} has family at the bidder and was recused.",
    ),
    "guest": (
        "列席的{0}明确反对。|列席的{0}举手支持。",
        "{0}, a guest, was firmly against.|{0}, a guest, raised a hand in support.",
    ),
    "motion": (
        "议案 {0}：{1}，预算 {2}。|会议审议 {0}，拟用 {2}{1}。|讨论了{1}一事（{0}），报价 {2}。",
        "Motion {0}: to {1}, at {2}.|Members heard {0}, a plan to {1} for {2}.",
    ),
    "deferred": (
        "因资料不全，本项暂缓。|大家同意先补两家报价，本项暂缓。",
        "It was deferred for more quotes.",
    ),
    "lost": (
        "本项已表决，但表决记录遗失，各人如何投票无从查考。",
        "A vote was held, but the record of it is lost.",
    ),
    "correction": (
        "更正：{0}对 {1} 投的是赞成票，原纪要有误。",
        "Correction: {0} in fact voted for {1}.",
    ),
    "reversal": (
        "更正：{0}对 {1} 投的是反对票，原纪要没有记上。",
        "Correction: {0} in fact voted against {1}, which the minutes failed to record.",
    ),
}
WORKS = (
    "更换{}的照明|修补{}的防水层|给{}加装监控|重铺{}的地面|"
    "粉刷{}的外墙|疏通{}的排水管|改造{}的门禁",
    "relight the {}|reroof the {}|add cameras to the {}|repave the {}|repaint the {}|drain the {}",
)
PLACES = ("地下车库 东门岗亭 老年活动室 三号楼大堂 垃圾房 水泵房 自行车棚", "garage lodge hall gym")
REPORTS = (
    "物业汇报，上月受理报修 {} 件，多数与下水道有关。|"
    "有 {} 户业主联名反映广场舞音量过大，已约领队面谈。|"
    "保洁公司换了领班，楼道抽查 {} 处，情况比上次好。|快递柜运营方送来对账单，日均取件 {} 次。|"
    "社区通知本月灭蚊，届时将张贴 {} 份告示。|保安队清理了 {} 辆长期无人认领的自行车。|"
    "绿化师傅提醒，有 {} 株月季生了蚜虫，需要打药。|上周的旧物集市摆了 {} 个摊位，居民希望再办。|"
    "电梯维保单位到场说明了停梯原因，前后耽误 {} 分钟。|"
    "意见箱本期收到 {} 封来信，停车问题仍居首位。",
    "The agent logged {} repairs, mostly drains.|{} households complained of evening noise.|"
    "Security cleared {} abandoned bicycles.|The jumble sale had {} stalls and will be repeated.|"
    "The lift was out for {} minutes, and the contractor apologised.|Aphids are on {} roses.",
)
MEETINGS = 27


@dataclass
class Motion:
    id: str
    needs: int
    # Each voter's weight, with any proxy, and those of them who are not in favour.
    weights: dict[str, int]
    opposed: list[str] = field(default_factory=list)
    outcome: str = "voted"

    @property
    def votes(self) -> int:
        return sum(n for voter, n in self.weights.items() if voter not in self.opposed)


class Committee:
    def __init__(self, rng: Rng, variant: Variant) -> None:
        self.rng, self.variant = rng, variant
        people = fiction.people(rng, variant.lang, 10)
        self.members, self.guests = people[:7], people[7:]
        self.attended = dict.fromkeys(self.members, MEETINGS)
        self.ids = [f"Y{n}" for n in rng.sample(range(100, 900), 2 * MEETINGS)]
        self.motions: list[Motion] = []
        self.corrected: list[Motion] = []

    def say(self, kind: str, *values: object) -> str:
        return self.rng.choice(self.variant.say(*WORDING[kind]).split("|")).format(*values)

    def meeting(self, number: int) -> list[list[str]]:
        rng = self.rng
        away, holder, partial, remote = rng.sample(self.members, 4)
        absence = rng.choice(
            ["absent", *["written", "written", "spoken"] * ("proxy" in self.variant)]
        )
        timing = rng.choice(["late", "early", "video"])
        self.attended[away] -= 1
        opening = [self.say(absence, away, holder), self.say(timing, partial)]
        opening += [self.say("video", remote)] * rng.chance(0.4)
        reports = rng.sample(self.variant.say(*REPORTS).split("|"), self.variant.say(4, 2))
        parts = [rng.shuffled(opening), [text.format(rng.integer(12, 60)) for text in reports]]
        if number > 3 and rng.chance(0.5):
            parts[1].insert(1, self.correction())
        for missed in ("late", "early"):
            weights = {m: 1 for m in self.members if m != away and (m, timing) != (partial, missed)}
            weights[holder] += absence == "written"
            parts.append(self.motion(weights, holder, lost=(number, missed) == (9, "late")))
        return parts

    def motion(self, weights: dict[str, int], holder: str, *, lost: bool) -> list[str]:
        rng, say = self.rng, self.variant.say
        amount = rng.integer(8_000, 78_000, 2_000)
        motion = Motion(self.ids.pop(), 4 + ("large" in self.variant and amount > 50_000), weights)
        self.motions.append(motion)
        work = rng.choice(say(*WORKS).split("|")).format(rng.choice(say(*PLACES).split()))
        price = say(rng.choice([f"{amount} 元", f"{amount / 10_000:g} 万元"]), f"${amount:,}")
        opening = self.say("motion", motion.id, work, price)
        if lost or rng.chance(0.08):
            motion.outcome = "lost" if lost else "deferred"
            return [opening, self.say(motion.outcome)]
        remarks = [self.say("guest", rng.choice(self.guests))] * rng.chance(0.5)
        for voter in rng.sample(list(weights), rng.integer(2, 4)):
            stance = rng.choice(["against", "against", "abstain", "doubt"])
            if "recusal" in self.variant and voter != holder and rng.chance(0.2):
                stance = "recused"
                del weights[voter]
            motion.opposed += [voter] * (stance in ("against", "abstain"))
            remarks.append(self.say(stance, voter))
        return [opening, *rng.shuffled(remarks)]

    def correction(self) -> str:
        """Of a motion on the margin if there is one, so that its result turns."""
        voted = [m for m in self.motions if m.outcome == "voted" and m not in self.corrected]
        if not voted:
            return ""
        motion = min(self.rng.shuffled(voted), key=lambda m: abs(2 * (m.votes - m.needs) + 1))
        self.corrected.append(motion)
        if motion.votes < motion.needs and motion.opposed:
            return self.say("correction", motion.opposed.pop(), motion.id)
        voter = self.rng.choice([v for v in motion.weights if v not in motion.opposed])
        motion.opposed.append(voter)
        return self.say("reversal", voter, motion.id)


def make(rng: Rng, variant: Variant) -> Fields:
    committee, say = Committee(rng, variant), variant.say
    start, minutes = rng.date("2024-01-01", "2024-12-31"), []
    for n in range(1, MEETINGS + 1):
        title = say("第 {} 次会议（{}）", "Meeting {}, {}").format(n, start + timedelta(28 * n))
        minutes.append("\n".join([title, *map(say("", " ").join, committee.meeting(n))]))
    voted = [motion for motion in committee.motions if motion.outcome == "voted"]
    lost = next(motion for motion in committee.motions if motion.outcome == "lost")
    plain = [motion for motion in voted if motion not in committee.corrected]
    asked = rng.shuffled([lost, *committee.corrected[:2], *rng.sample(plain, 2)])
    first, second = rng.sample(committee.members, 2)
    answer = {
        "carried": [motion.id for motion in voted if motion.votes >= motion.needs],
        "attended": {name: committee.attended[name] for name in (first, second)},
        "votes": {motion.id: None if motion is lost else motion.votes for motion in asked},
    }
    comma = say("、", ", ")
    return {
        "prompt": say(PROMPT_ZH, PROMPT_EN).format(
            members=comma.join(committee.members),
            rules="".join(say(*RULES[trait]) for trait in variant.traits),
            document="\n\n".join(minutes),
            first=first,
            second=second,
            asked=comma.join(motion.id for motion in asked),
        ),
        "criteria": [
            {"type": "json", "path": key, "expected": value, "unordered": True}
            for key, value in answer.items()
        ],
        "risks": {
            "formats": "json",
            "citations": {"at": "answer#carried", "pattern": r"Y\d{3}"},
            "unknown": f"answer#votes.{lost.id}",
        },
        "reference": {"answer": json_file(answer)},
    }


FAMILY = Family(layer="L1", category="long-context-reasoning", variants=VARIANTS, make=make)
