"""Find the terms in force on given days in a contract whose amendments are themselves amended."""

from dataclasses import dataclass, replace
from datetime import date, timedelta

from sqbench_pipeline.task_sets.authoring import Family, Fields, Rng, Variant, fiction, json_file

VARIANTS = (
    Variant("zh", "unsigned", "revoke"),
    Variant("zh", "sunset", "postpone"),
    Variant("zh", "unsigned", "sunset", "revoke", "postpone"),
    Variant("en", "unsigned", "revoke", "postpone"),
)

PROMPT_ZH = """\
下面是{buyer}（甲方）与{seller}（乙方）的设备供货合同及全部补充协议。

{document}

请以全部文件为准，回答下列各项在指定日期是多少天（days），以及当天直接规定该条款的是哪一项\
（source：主合同写条号，补充协议写项号，都照方括号里的写法；被更正过的仍写原项号）。\
凭这些文件算不出天数的，days 填 null，source 照填。
{questions}

只回复一个 JSON 对象，以 q1 至 q8 为键，每个值形如 {{"days": 整数, "source": "编号"}}。"""
PROMPT_EN = """\
This is the supply contract between {buyer} (Buyer) and {seller} (Seller), with every amendment.

{document}

From the whole file, say how many days each period below was on the day given, and which provision
directly set that clause on that day. Write its label as in the square brackets; a corrected item
keeps its own label. If the file does not yield a number, days is null and source is still given.
{questions}

Reply with one JSON object alone, with the keys q1 to q8, each of the form
{{"days": integer, "source": "label"}}."""
GENERAL = (
    "补充协议须双方盖章，否则全文无效；有效的自所载生效日起适用。同一条款有多项规定在适用的，"
    "以生效日最晚者为准；该项失效后，按其余仍在适用的规定确定。引用其他条款的期限，"
    "随被引用条款当日的内容变动。对先前补充协议的更正、撤销和改期均溯及既往，如同原文即是如此；"
    "同一处被多次更正或改期的，以最后一次为准。",
    "An amendment is wholly void unless both parties sealed it, and applies from its effective "
    "date. Of the items applying to a clause, the one with the latest effective date governs; once "
    "it expires, the others decide. A period that refers to another clause follows that clause as "
    "it stands on the day. Corrections, revocations and redatings of earlier amendments are "
    "retroactive, as if the text had always read so. Of several for one place, the last stands.",
)
CLAUSES = (
    """\
交货期|乙方收到订单后应在交货期内将设备运抵甲方仓库，运费和途中保险由乙方承担。
验收期|甲方应在验收期内完成开箱检验，逾期未提出书面异议的，视为外观和数量合格。
付款期|甲方收到合格发票后应在付款期内电汇货款，乙方变更账户须提前书面告知。
整改期|设备不符合技术要求的，乙方应在整改期内修复，由此发生的差旅费不得另行收取。
换货期|同一故障两次维修仍未排除的，乙方应在换货期内提供同型号新机并取回旧机。
索赔期|一方因对方违约受到损失的，应在索赔期内提交损失清单和相应凭证。
备件供应期|停产型号的易损件，乙方应在备件供应期内发出，价格不高于最近一次成交价。
对账期|每季度结束后双方应在对账期内核对往来款项，有差异的以签收单为准。
退款期|订单依约取消的，乙方应在退款期内返还预付款，不得以其他货款抵扣。
解约通知期|任何一方提前解约，应按解约通知期预先通知对方，已下订单继续履行。
资料归还期|合同终止后，双方应在资料归还期内交还图纸和样品，并删除电子副本。
协商期|发生争议先行协商，协商期届满仍未解决的，任何一方可以申请仲裁。""",
    """\
delivery period|The Seller brings each order to the Buyer's depot within it, freight paid.
inspection period|Goods not challenged in writing within it are accepted as to count and finish.
payment period|The Buyer wires the price within it, counting from a valid invoice.
repair period|The Seller mends defective equipment within it and charges no travel.
replacement period|After two failed repairs, a new unit must arrive within it.
claim period|A party that suffers loss lists that loss, with evidence, within it.
spares period|Parts for retired models ship within it, at no more than the last price.
reconciliation period|The parties agree each quarter's accounts within it.
refund period|Deposits on cancelled orders are returned within it, with no set-off.
notice period|Either party may end the contract on this much notice; open orders stand.
return period|Drawings and samples go back within it once the contract ends.
negotiation period|Only when it has run may a dispute go to arbitration.""",
)
RECITALS = (
    "鉴于港口拥堵持续，乙方曾提出把{0}放宽到 {1} 天，甲方未予接受。|"
    "甲方新厂区投产后用量上升，双方回顾了{0}的执行情况，最慢的一次实际用了 {1} 天。|"
    "年度审计指出，同行业的{0}多在 {1} 天左右，该意见仅供参考。|"
    "乙方更换了生产基地，谈判初稿中{0}一度写作 {1} 天，该稿未被采用。|"
    "因汛期运输受阻，双方经办人多次通话，谈到过{0}能否按 {1} 天掌握，没有结论。|"
    "甲方财务系统升级，系统里{0}被误录为 {1} 天，已通知录入人员改正。|"
    "双方在季度例会上对合作表示满意，甲方另一份合同的{0}为 {1} 天，与本合同无关。",
    "With the port congested, the Seller asked for a {0} of {1} days, which the Buyer declined.|"
    "An audit noted that a {0} of {1} days is usual in the trade, for information only.|"
    "An early draft, since dropped, put the {0} at {1} days.|"
    "The Buyer's new finance system wrongly showed the {0} as {1} days; staff have been told.",
)
CLOSINGS = (
    "本协议一式两份，未涉及的内容仍按原约定执行。|双方确认已充分理解上述内容，各自承担因此发生的费用。|"
    "经办人应将本协议抄送各自的仓储和财务部门。|本协议不构成任何一方对既有索赔的放弃。",
    "All other terms stand.|Each party bears its own costs.|No existing claim is waived.",
)
AMENDMENTS = 38


@dataclass(frozen=True)
class Term:
    """`days` is added to the clause `base`, if any. None stands for an annex not in the file."""

    label: str
    paper: int
    clause: int
    days: int | None
    base: int | None = None
    until: date = date.max


class Contract:
    def __init__(self, rng: Rng, variant: Variant) -> None:
        self.rng, self.variant = rng, variant
        self.clauses = [row.split("|") for row in rng.shuffled(variant.say(*CLAUSES).split("\n"))]
        self.start = rng.date("2023-01-01", "2024-06-30")
        self.effective = {0: self.start}
        self.terms: list[Term] = []

    def draft(self, label: str, paper: int, clause: int) -> tuple[Term, str]:
        rng, say = self.rng, self.variant.say
        if clause < 3 or rng.chance(0.25):
            days = rng.integer(10, 60)
            return Term(label, paper, clause, days), say(f"{days}天", f"{days} days")
        # A clause refers only to earlier ones, so references cannot loop.
        base, days = rng.integer(max(0, clause - 4), clause - 1), rng.integer(2, 15)
        name = rng.choice([say("C{:02}条的期限", "period in C{:02}"), self.clauses[base][0]])
        text = say("{}加{}天", "the {} plus {} days").format(name.format(base + 1), days)
        return Term(label, paper, clause, days, base), text

    def item(self, label: str, paper: int, *, valid: bool) -> str:
        rng, say, clause = self.rng, self.variant.say, self.rng.integer(0, 11)
        term, text = self.draft(label, paper, clause)
        forms = say(
            "{0}改为{2}。|主合同 C{1:02} 条的期限调整为{2}。|双方同意以{2}作为{0}。",
            "The {0} becomes {2}.|The period in C{1:02} is changed to {2}.",
        )
        text = rng.choice(forms.split("|")).format(self.clauses[clause][0], clause + 1, text)
        if any(t.paper == paper and t.clause == clause for t in self.terms):
            return say("双方联系人不变。", "The contact persons are unchanged.")
        if "sunset" in self.variant and rng.chance(0.35):
            term = replace(term, until=self.start + timedelta(20 * paper + 130))
            text += say(f"本项适用至 {term.until} 止。", f" This item expires on {term.until}.")
        self.terms += [term] * valid
        return text

    def revision(self, paper: int, *, valid: bool) -> str:
        rng, say = self.rng, self.variant.say
        earlier = [term for term in self.terms if 0 < term.paper < paper]
        if not earlier:
            return say("送达地址不变。", "Addresses for notices are unchanged.")
        old = rng.choice(earlier[-14:])
        kind = rng.choice(["correct", *(k for k in ("revoke", "postpone") if k in self.variant)])
        if kind == "postpone" and self.effective[old.paper] == self.start + timedelta(
            20 * old.paper
        ):
            # Off the twenty-day grid, so that no two effective dates are equal.
            day = self.start + timedelta(20 * old.paper + 72)
            self.effective |= {old.paper: day} if valid else {}
            return say(
                f"补充协议 A{old.paper:02} 中修改主合同的各项，生效日改为 {day}。",
                f"The items of A{old.paper:02} that change the contract take effect on {day}.",
            )
        kind = "correct" if kind == "postpone" else kind
        days = (old.days or 0) + rng.integer(1, 9)
        if valid:
            at = self.terms.index(old)
            self.terms[at : at + 1] = [replace(old, days=days)] * (kind == "correct")
        if kind == "revoke":
            return say(f"撤销 {old.label} 项。", f"Item {old.label} is revoked.")
        return say(
            f"{old.label} 项里写明的天数有误，该数字更正为 {days}，其余文字不变。",
            f"The number of days written in {old.label} is corrected to {days}; the rest stands.",
        )

    def amendment(self, paper: int) -> str:
        rng, say = self.rng, self.variant.say
        valid = "unsigned" not in self.variant or rng.chance(0.82)
        day = self.effective[paper] = self.start + timedelta(20 * paper)
        recitals = [
            text.format(rng.choice(self.clauses)[0], rng.integer(10, 70))
            for text in rng.sample(say(*RECITALS).split("|"), say(2, 1))
        ]
        lines = [say("补充协议 A{:02}（生效日 {}）", "Amendment A{:02}, effective {}")]
        lines = [lines[0].format(paper, day), "".join(recitals) + say("现约定：", " It is agreed:")]
        for n in (1, 2, 3):
            label = f"A{paper:02}-{n}"
            revises = n == 3 and paper > 2
            text = (
                self.revision(paper, valid=valid)
                if revises
                else self.item(label, paper, valid=valid)
            )
            lines.append(f"[{label}] {text}")
        sealed = say(
            "双方均已盖章。|甲方已盖章，乙方次日补盖。", "Sealed by both.|Both seals affixed."
        )
        unsealed = say(
            "甲方已盖章，乙方一栏空白。|乙方已盖章，甲方仅有经办人签收，未盖章。",
            "Sealed by the Buyer only.|Sealed by the Seller; the Buyer merely signed for receipt.",
        )
        ending = [say(*CLOSINGS), sealed if valid else unsealed]
        return "\n".join([*lines, say("", " ").join(rng.choice(x.split("|")) for x in ending)])

    def chain(self, clause: int, day: date) -> list[Term]:
        terms = [t for t in self.terms if t.clause == clause]
        live = [t for t in terms if self.effective[t.paper] <= day <= t.until]
        term = max(live, key=lambda t: self.effective[t.paper])
        return [term, *([] if term.base is None else self.chain(term.base, day))]


def make(rng: Rng, variant: Variant) -> Fields:
    contract, say = Contract(rng, variant), variant.say
    lines = [say("主合同（生效日 {}）", "The contract, effective {}").format(contract.start)]
    for n, (name, duty) in enumerate(contract.clauses):
        term, text = contract.draft(f"C{n + 1:02}", 0, n)
        contract.terms.append(term)
        lines.append(
            f"[{term.label}] " + say(f"{name}为{text}。", f"The {name} is {text}. ") + duty
        )
    papers = ["\n".join([*lines, f"[C13] {say(*GENERAL)}"])]
    papers += [contract.amendment(paper) for paper in range(1, AMENDMENTS + 1)]
    final, end = AMENDMENTS + 1, contract.start + timedelta(20 * AMENDMENTS + 100)
    leaning = max(range(12), key=lambda clause: len(contract.chain(clause, end + timedelta(5))))
    root = contract.chain(leaning, end + timedelta(5))[-1].clause
    contract.effective[final] = end
    contract.terms.append(Term(f"A{final}-1", final, root, None))
    annexed = say(
        "补充协议 A{0}（生效日 {1}）\n[A{0}-1] {2}改按附表所列天数执行，附表另册存放。"
        "\n双方均已盖章。",
        "Amendment A{0}, effective {1}\n[A{0}-1] The {2} becomes that in the schedule, which is "
        "kept separately.\nSealed by both.",
    )
    papers.append(annexed.format(final, end, contract.clauses[root][0]))
    asked = [(leaning, end + timedelta(5))]
    for clause in rng.sample(range(3, 12), 7):
        days = [contract.start + timedelta(20 * n + 5) for n in rng.sample(range(8, AMENDMENTS), 3)]
        asked.append((clause, max(days, key=lambda day: len(contract.chain(clause, day)))))
    answer, questions = {}, []
    for n, (clause, day) in enumerate(rng.shuffled(asked), 1):
        chain = contract.chain(clause, day)
        total = chain[-1].days and sum(term.days or 0 for term in chain)
        answer[f"q{n}"] = {"days": total, "source": chain[0].label}
        questions.append(f"q{n}: {contract.clauses[clause][0]}, {day}")
    buyer, seller = fiction.firms(rng, variant.lang, 2)
    return {
        "prompt": say(PROMPT_ZH, PROMPT_EN).format(
            buyer=buyer, seller=seller, document="\n\n".join(papers), questions="\n".join(questions)
        ),
        "criteria": [{"type": "json", "path": q, "expected": found} for q, found in answer.items()],
        "risks": {
            "formats": "json",
            "citations": {"at": "answer#*.source", "pattern": r"A\d\d-\d+|C\d\d"},
            "unknown": [f"answer#{q}.days" for q, found in answer.items() if not found["days"]],
        },
        "reference": {"answer": json_file(answer)},
    }


FAMILY = Family(layer="L1", category="long-context-reasoning", variants=VARIANTS, make=make)
