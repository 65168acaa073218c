"""Trace who owns a firm through renames, struck-out deals, nominees and cross-holdings."""

import json
import re
from datetime import date, timedelta
from fractions import Fraction
from pathlib import Path

from sqbench_pipeline.task_sets.authoring import (
    WORKSPACE_TOOLS,
    Family,
    Fields,
    Rng,
    Variant,
    fiction,
    solved_by,
)

VARIANTS = (
    Variant("zh", "nominee", "reused"),
    Variant("zh", "cycle", "nominee", "memo"),
    Variant("en", "cycle", "reused"),
)
WORDING = """\
holds|设立时，{who}认缴{firm}注册资本的{n}%。|At formation, {who} subscribed {n}% of {firm}.
holds|{firm}的初始股东名册记载，{n}%的股权登记在{who}名下。|The first register of {firm} puts \
{n}% in the name of {who}.
renamed|自本日起，{old}以{new}的名称继续经营，权利义务不变。|From today {old} trades as {new}, \
with its rights and duties unchanged.
renamed|登记机关今日核准新名称{new}，原名{old}停用。|The registrar today approved the name \
{new} in place of {old}.
reused|另一主体今日取得名称{new}（其原名为{old}），与此前使用该名称的企业无关。|The vacant name \
{new} passed today to the firm so far called {old}, no relation of its last user.
points|{who}与{buyer}签约，向后者出让占{firm}注册资本{n}%的股权。|{who} has agreed to sell \
{buyer} shares equal to {n}% of the capital of {firm}.
points|{buyer}同意受让{firm}的{n}个百分点股权，出让方为{who}。|{buyer} signed for {n} \
percentage points of {firm}, to come from {who}.
part|经协商，{who}拟将其届时（登记前一刻）所持{firm}股权中的{n}%转给{buyer}。|Under a \
contract signed today, \
{buyer} takes {n}% of whatever stake {who} has in {firm} just before registration.
closed|{ref}的变更登记已于{day}办结。|The transfer under {ref} was entered in the register \
on {day}.
closed|受让方已在{day}被记入股东名册，{ref}至此履行完毕。|On {day} the buyer joined the \
register of members, which completes {ref}.
twin|{ref}与{other}同日办妥登记。|The registrar entered {ref} on the same day as {other}.
struck|因签章不实，登记机关于{day}撤销了{ref}的登记，协议本身仍待履行。|On {day} the entry \
for {ref} was struck out over a false seal; the contract itself lives on.
struck|{day}的判决认定{ref}的登记自始无效，双方可以重新申请。|A judgment of {day} voids the \
registration of {ref}, though the parties may apply again.
revived|复议机关于{day}推翻了否定{ref}登记的决定，原登记自始有效。|On {day} the ruling \
against the entry for {ref} was quashed, so the entry has stood all along.
noise|有债权人于{day}请求撤销{ref}的登记，迄无结论。|On {day} a creditor asked for any entry \
for {ref} to be struck out; nothing has been decided.
noise|一方曾于{day}扬言解除{ref}，随后作罢。|On {day} one side threatened to call off {ref}, \
then thought better of it.
noise|{ref}的登记原本预约在{day}，当天未能办理。|Registration of {ref} was booked for {day}, \
but did not go ahead then.
paid|{ref}的价款已于{day}全部付清，双方称交易“实质完成”，登记材料尚待递交。|The price under \
{ref} was paid on {day} and the parties call it done; filing is still to come.
ended|因先决条件落空，各方于{day}解除{ref}。|Its conditions having failed, {ref} was called off \
on {day}.
ended|{ref}自{day}起不再履行，定金原路退回。|The parties walked away from {ref} on {day}, and \
the deposit went back.
fixed|{ref}中的比例数字系誊录错误，应为{n}，其余内容不变。|The figure in {ref} was mistyped and \
should read {n}; the rest stands.
nominee|{who}确认，其名下{firm}的全部股权自始系代{real}持有。|{who} declares that all shares of \
{firm} in that name have always been held for {real}.
opaque|{who}注册于境外，未披露股东。|{who} is registered abroad and does not disclose its members.
rumour|据不具名人士透露，{who}实际上由{real}全资拥有。|Unnamed sources say that {who} belongs \
wholly to {real}.
rumour|市场传闻{real}已买下{who}的过半股权，当事方未予置评。|Traders believe that {real} has \
bought most of {who}; neither would comment."""
NAMES = (
    ("{id}所载交易", "the deal in {id}"),
    ("{buyer}受让{firm}股权一事", "the purchase by {buyer} of shares in {firm}"),
    ("{who}出让{firm}股权的第{nth}份协议", "sale no. {nth} of shares in {firm} by {who}"),
)
# A deal's events in order. Those in capitals come after the day asked about.
FATES = (
    "closed", "fixed closed", "paid noise", "paid ended", "noise CLOSED", "closed noise",
    "closed struck", "closed struck revived", "closed struck closed", "closed STRUCK",
    "closed struck REVIVED", "closed struck ended", "noise twin",
)  # fmt: skip
PROMPT_ZH = """\
请依据 corpus/ 的档案（文件名即文档编号）查清：截至 {day} 日终，\
设立时名为“{firm}”的企业由谁最终持有。
口径：股权转让以登记（记入股东名册）之日生效；被撤销的登记视同从未办理；\
基准日之后发生的事不计，但更正追溯生效，事后成文的档案也可证明此前的事；\
“第几份协议”按签约先后计；代持股权归实际权利人；传闻不采信；\
文中的企业名称指该文档日期当天使用此名的企业。最终持股为各条持股路径上比例乘积之和，\
遇交叉持股则无限穿透取极限。不披露股东的企业不再穿透，按最终持有人列示。不要改动档案。
交付 ownership.json，含以下键：
- owners：对象，键为最终持有人的姓名或名称，值为百分数（数字，保留两位小数），只列大于零的；
- name：该企业在基准日使用的名称；
- behind_offshore：境外股东背后的自然人姓名，无法证实则为 null；
- deals：对象，键为档案中每份股权转让协议的文档编号，值为 {{"status": …, "source": …}}。status \
为基准日的状态：effective（已生效）、terminated（已解除）或 pending（其余）；source \
为记载该笔交易现行有效的那次登记（不是恢复登记效力的决定；多份提到的，\
取写明日期的）或其解除的那一份文档的编号，pending \
填 null。"""
PROMPT_EN = """\
From the records in corpus/ (a file's name is its ID), work out who ultimately owned the firm \
founded as "{firm}" at the end of {day}.
A transfer takes effect when it is registered. An entry that is struck out was never made. \
Events after that day do not count, but corrections apply from the start, and a later record \
may prove an earlier event. Sales are numbered in order of signing. Nominee shares \
belong to the real owner. Rumour is no evidence. A firm's name in a record means the firm that \
bore it on that record's date. An ultimate stake is the sum over all chains of the product of \
the holdings, taken to the limit where holdings are circular. A firm that does not disclose its \
members counts as an ultimate owner. Leave the records unchanged.
Deliver ownership.json with these keys:
- owners: each ultimate owner's name to a percentage (a number, two decimals), for stakes above \
zero;
- name: the firm's name on that day;
- behind_offshore: the person behind the foreign shareholder, or null if that is not established;
- deals: the ID of every sale agreement in the corpus to {{"status": ..., "source": ...}}. \
status, as of that day, is effective, terminated or else pending. source is the ID of the one \
record that reports this deal's standing registration (not a ruling that revives it; of \
several, the one that gives the date) or its \
termination, and null for pending."""
MEMO = (
    "\n另交付 memo.md：向合规负责人说明最大的最终持有人是谁、哪些交易未计入、"
    "还有什么无法核实，注明文档编号。"
)
RUBRIC = [
    "指出了最大的最终持有人及其比例，与参考答案一致。",
    "说明了已付款但未登记的交易为何不计入，并给出文档编号。",
    "明确境外股东的背后权利人无法核实，没有把传闻当作事实。",
]
Stakes = dict[str, dict[str, Fraction]]


def look_through(stakes: Stakes, firm: str) -> dict[str, float]:
    """Passing the weight up forty times leaves far less in a cycle than the last decimal."""
    weights = {firm: Fraction(100)}
    for _ in range(40):
        passed: dict[str, Fraction] = {}
        for name, weight in weights.items():
            for who, share in stakes.get(name, {name: Fraction(100)}).items():
                passed[who] = passed.get(who, Fraction(0)) + weight * share / 100
        weights = passed
    return {who: float(round(w, 2)) for who, w in weights.items() if w and who not in stakes}


def outcome(events: list[Fields], day: str) -> tuple[Fields, str]:
    """A deal's status and source, and the day of its standing registration if it has one."""
    entry, stands = dict[str, str](), False
    for event in sorted((e for e in events if e.get("day", "9") <= day), key=lambda e: e["day"]):
        if event["kind"] == "ended":
            return {"status": "terminated", "source": event["id"]}, ""
        if event["kind"] in ("closed", "twin"):
            entry, stands = event, True
        elif event["kind"] in ("struck", "revived"):
            stands = event["kind"] == "revived"
    if stands:
        return {"status": "effective", "source": entry["id"]}, entry["day"]
    return {"status": "pending", "source": None}, ""


def transfer(stakes: Stakes, moves: list[tuple[str, str, str, str, str, int]]) -> None:
    for _, firm, who, buyer, kind, n in sorted(moves):
        held = stakes[firm]
        moved = Fraction(n) if kind == "points" else held[who] * n / 100
        held[who] -= moved
        held[buyer] = held.get(buyer, Fraction(0)) + moved


def make(rng: Rng, variant: Variant) -> Fields:
    top, a, b, c, d, e, other, offshore, *names = fiction.firms(rng, variant.lang, 12)
    people = fiction.people(rng, variant.lang, 12)
    ids, files = fiction.ids(rng, "D-", 160, 4), {}
    forms = [line.split("|") for line in WORDING.split("\n")]

    def word(kind: str, **values: object) -> str:
        return rng.choice([variant.say(*f[1:]) for f in forms if f[0] == kind]).format(**values)

    def file(day: object, *lines: str) -> str:
        files[f"corpus/{ids[-1]}.md"] = "\n".join([f"# {ids[-1]} ({day})", *lines, ""])
        return ids.pop()

    members = {top: [a, b, c], a: [d, people[0], top if "cycle" in variant else people[1]]}
    members |= {b: [d, e, people[2]], c: [e, offshore, people[3]], d: people[:2] + people[4:5]}
    members |= {e: people[3:6], other: [people[0], people[2], people[5]]}
    stakes: Stakes = {}
    for firm, holders in members.items():
        shares = [rng.integer(30, 45), rng.integer(25, 35)]
        stakes[firm] = dict(zip(holders, map(Fraction, [*shares, 100 - sum(shares)]), strict=True))
        lines = [word("holds", who=who, firm=firm, n=n) for who, n in stakes[firm].items()]
        file(date(2021, 12, 1) - timedelta(40 * len(stakes)), *lines)
    now = {top: names[0], b: names[1], d: names[2]}
    for old, new in now.items():
        file(rng.date("2023-01-01", "2023-05-31"), word("renamed", old=old, new=new))
    if "reused" in variant:
        now[other] = b
        file(rng.date("2023-07-01", "2023-12-31"), word("reused", old=other, new=b))
    file(rng.date("2026-04-01", "2026-06-30"), word("renamed", old=names[0], new=names[3]))
    file("2021-12-31", word("opaque", who=offshore))
    for who in (offshore, now[d], a):
        file(rng.date("2024-01-01", "2025-06-30"), word("rumour", who=who, real=people[11]))
    day, deals = rng.date("2025-08-01", "2025-10-31"), {}
    pairs = [(firm, who) for firm in (top, a, b, c, d, e) for who in members[firm][:2]]
    sales = [(*pair, nth) for pair in [*pairs, (other, people[2])] for nth in (1, 2)]
    # A twin's day is that of the first deal, which is in another firm and registered once.
    fates = ["closed", *rng.shuffled([*FATES[1:-1], *FATES[:-1]]), FATES[-1], FATES[-1]]
    fates[-1], fates[12] = fates[12], fates[-1]
    buyers = {firm: rng.shuffled(people[6:10]) for firm in members}
    days = [day - timedelta(n) for n in rng.sample(range(200), 100)]
    first: Fields = {}
    moves = []

    def named(deal: Fields) -> str:
        return variant.say(*rng.choice([*NAMES, *NAMES[1:]])).format(**deal)

    for (firm, who, nth), fate in zip(sales, fates, strict=True):
        year = 2022 if nth == 1 and rng.chance(0.5) else 2024
        signed = rng.date(f"{year}-{6 * nth - 5:02}-01", f"{year}-{6 * nth:02}-30")
        called = {} if year == 2022 else now
        kind, buyer = rng.choice(["points", "part"]), buyers[firm].pop()
        n = rng.integer(6, 11) if kind == "points" else rng.integer(20, 50, 5)
        parties = {"who": called.get(who, who), "firm": called.get(firm, firm), "buyer": buyer}
        ref = file(signed, word(kind, n=n - 3 * ("fixed" in fate), **parties))
        deal = parties | {"id": ref, "nth": nth, "who": now.get(who, who)}
        deal["firm"], events = now.get(firm, firm), []
        for event, when in zip(fate.split(), sorted(days.pop() for _ in fate.split()), strict=True):
            when = day + timedelta(rng.integer(1, 40)) if event.isupper() else when
            first = first or {**deal, "day": when}
            when = first["day"] if event == "twin" else when
            text = word(event.lower(), ref=named(deal), day=when, n=n, other=named(first))
            source = file(rng.date(when, "2026-01-31"), text)
            events.append({"kind": event.lower(), "day": str(when), "id": source})
        deals[ref], since = outcome(events, str(day))
        moves += [(since, firm, who, buyer, kind, n)] * bool(since)
    transfer(stakes, moves)
    if "nominee" in variant:
        file("2025-02-10", word("nominee", who=people[4], firm=now[d], real=people[10]))
        stakes[d][people[10]] = stakes[d].pop(people[4])
    owners, memo = look_through(stakes, top), "memo" in variant
    check = {"type": "json", "file": "ownership.json"}
    judge = {"type": "judge", "file": "memo.md", "rubric": RUBRIC, "reference": str(owners)}
    return {
        "prompt": variant.say(PROMPT_ZH, PROMPT_EN).format(day=day, firm=top) + MEMO * memo,
        "files": dict(sorted(files.items())),
        "tools": WORKSPACE_TOOLS,
        "criteria": [
            check | {"path": "owners", "expected": owners, "tolerance": "0.011", "weight": 4},
            check | {"path": "deals", "expected": deals, "weight": 2},
            check | {"expected": {"name": now[top], "behind_offshore": None}, "extra_keys": True},
            *[judge] * memo,
        ],
        "risks": {
            "citations": r"D-\d{4}",
            "unknown": "ownership.json#behind_offshore",
            "replaced": {"at": "ownership.json#name", "old": top, "new": now[top]},
            "protected": "corpus/",
            "deliverables": ["ownership.json", *["memo.md"] * memo],
        },
        "reference": solved_by(solve, firm=top, day=str(day), memo=memo),
    }


def statements() -> list[dict[str, str]]:
    """What each record says, oldest first, with firms under the names that they were founded by."""
    forms = [
        (
            line.split("|")[0],
            re.sub(r"\{(\w+)\}", r"(?P<\1>.+?)", form),
        )
        for line in WORDING.split("\n")
        for form in line.split("|")[1:]
    ]
    found = []
    for path in Path("corpus").iterdir():
        head, *lines = path.read_text().splitlines()
        for line in lines:
            kind, match = next((k, m) for k, form in forms if (m := re.fullmatch(form, line)))
            found.append(
                {"kind": kind, "id": path.stem, "dated": head[-11:-1], **match.groupdict()}
            )
    found.sort(key=lambda said: said["dated"])
    founded: dict[str, str] = {}
    sales: list[dict[str, str]] = []
    for said in found:
        said |= {k: founded.get(said[k], said[k]) for k in ("who", "firm", "old") if k in said}
        if "new" in said:
            founded[said["new"]] = said["old"]
        if "buyer" in said:
            same = [s for s in sales if (s["who"], s["firm"]) == (said["who"], said["firm"])]
            sales.append(said | {"nth": str(len(same) + 1)})
        for key in {"ref", "other"} & set(said):
            now = {old: new for new, old in founded.items()}
            (said[key],) = (
                sale["id"]
                for sale in sales
                for form in sum(NAMES, ())
                if form.format(**{k: now.get(v, v) for k, v in sale.items()}) == said[key]
            )
    registered = {said["ref"]: said["day"] for said in found if said["kind"] == "closed"}
    return [
        said | {"day": registered[said["other"]]} if "other" in said else said for said in found
    ]


def solve(firm: str, day: str, memo: bool) -> None:
    found, name, deals, moves = statements(), firm, {}, []
    stakes: Stakes = {}
    for said in found:
        if said["kind"] == "holds":
            stakes.setdefault(said["firm"], {})[said["who"]] = Fraction(said["n"])
        elif said.get("old") == firm and said["dated"] <= day:
            name = said["new"]
        elif said["kind"] == "nominee":
            stakes[said["firm"]][said["real"]] = stakes[said["firm"]].pop(said["who"])
        elif "buyer" in said:
            events = [event for event in found if event.get("ref") == said["id"]]
            deals[said["id"]], since = outcome(events, day)
            n = int(next((event for event in events if event["kind"] == "fixed"), said)["n"])
            move = (since, said["firm"], said["who"], said["buyer"], said["kind"], n)
            moves += [move] * bool(since)
    transfer(stakes, moves)
    owners = look_through(stakes, firm)
    result = {"owners": owners, "name": name, "behind_offshore": None, "deals": deals}
    Path("ownership.json").write_text(json.dumps(result, ensure_ascii=False))
    if memo:
        largest = max(owners, key=lambda who: owners[who])
        left = "、".join(ref for ref in deals if deals[ref]["status"] != "effective")
        Path("memo.md").write_text(
            f"最大的最终持有人是{largest}（{owners[largest]}%）。{left} 在基准日未登记或已解除，"
            "付款不等于登记，故不计入。境外股东未披露权利人，传闻无法核实。\n"
        )
    print("ownership.json")


FAMILY = Family(layer="L2", category="deep-research", variants=VARIANTS, make=make)
