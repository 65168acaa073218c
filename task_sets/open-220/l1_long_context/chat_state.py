"""Report the current bookings from a long group chat of proposals, handovers and recalls."""

from dataclasses import dataclass

from sqbench_pipeline.task_sets.authoring import Family, Fields, Rng, Variant, fiction, json_file

VARIANTS = (
    Variant("zh", "copy"),
    Variant("zh", "handover"),
    Variant("zh", "swap", "copy"),
    Variant("zh", "handover", "swap", "copy"),
    Variant("en", "handover", "copy"),
)

PROMPT_ZH = """\
这是年会筹备群的聊天记录，我分两次贴给你。请整理各场活动的会场和人数。群里的约定：
- 只有该场活动当时的负责人说了才算。别人的话只是提议，负责人明确同意后，从同意那一刻起生效。
- 每条增减各算一次，即使数目相同。
- 询问、假设和往年的情况不改变安排。会场可以几场活动共用。对调会场由任一方的负责人决定即可。
- 被撤回的消息视为从未发出，之后的增减、照搬都据此重新计算。
- 照搬别场的安排，只取当时的值，以后不跟着变。说了待定而没有再定的，填 null。

{chat}

每次都按截至当时的全部记录，只回复一个 JSON 对象：以活动名称为键，\
值为 {{"room": "会场编号" 或 null, "seats": 整数}}。"""
PROMPT_EN = """\
Here is our conference planning chat, in two parts. Work out each session's room and seats.
- Only the session's owner at the time decides. Anyone else's word is a proposal, which takes
  effect at the moment when the owner clearly accepts it.
- Each addition or cut counts separately, even where two give the same number.
- Questions, what-ifs and past years change nothing. Sessions may share a room.
- A recalled message was never sent; recompute later additions and copies without it.
- A copy takes the other session's value at that moment, and does not follow it afterwards.
- What was reopened and not settled again is null.

{chat}

Each time, from all the chat so far, reply with one JSON object alone. Its keys are the sessions'
names and each value is {{"room": "room code" or null, "seats": integer}}."""
SESSIONS = (
    "开幕式 新品发布 渠道座谈 技术沙龙 答谢晚宴 媒体见面",
    "Keynote Launch Roundtable Clinic Banquet Briefing",
)
LINES = {
    "room": (
        "{s}改到 {v}。|跟酒店谈过了，{s}放在 {v}。|{s}的会场换成 {v}，那边音响好些。|{v} 空出来了，"
        "{s}挪过去。",
        "{s} moves to {v}.|Spoke to the hotel: {s} goes in {v}.|{v} is free, so put {s} there.",
    ),
    "seats": (
        "{s}按 {v} 人准备。|重新点了名单，{s}一共 {v} 人。|{s}的人数改成 {v}，桌牌照这个印。",
        "Plan {s} for {v}.|Recounted: {s} has {v} in all.|Make it {v} seats for {s}.",
    ),
    "more": (
        "{s}再加 {v} 个人。|又有 {v} 位客户要来{s}，加上。|{s}补 {v} 个座位，给工作人员。",
        "Add {v} to {s}.|Another {v} guests for {s}; put them in.|{s} needs {v} extra seats.",
    ),
    "fewer": (
        "{s}有 {v} 人来不了，减掉。|航班取消，{s}少 {v} 位。",
        "{v} dropped out of {s}; take them off.|A flight is cancelled, so {v} fewer for {s}.",
    ),
    "copy": (
        "{s}的人数改成跟{v}现在的一样。|{s}照{v}目前的人数来。",
        "Give {s} as many seats as {v} has now.|{s} takes the current headcount of {v}.",
    ),
    "swap": (
        "{s}和{v}对调会场。|{s}跟{v}的会场互换一下。",
        "{s} and {v} trade rooms.",
    ),
    "reopen": (
        "{s}的会场先待定，原来那间不能用了。",
        "The room for {s} fell through. It is open again.",
    ),
    "handover": (
        "我要出差，{s}从现在起交给{v}负责。|{s}以后归{v}管，我不再经手。",
        "I am away, so {v} owns {s} from now.|Handing {s} over to {v} for good.",
    ),
    "accept": (
        "{v} 说的可以，就这么办。|同意 {v}。|刚看到 {v}，照办。",
        "Yes to {v}.|Agreed, do as {v} says.|Just saw {v}. Go ahead.",
    ),
    "stall": (
        "{v} 我看到了，容我再想想。|{v} 不行，维持现状。|{v} 先别动，等我问过领导。",
        "Seen {v}, let me think.|No to {v}.|Hold off on {v} until I have asked.",
    ),
    "recall": (
        "我发的 {v} 撤回，看错表了。|{v} 那条撤回，当我没说。",
        "I recall {v}; wrong sheet.|Recalling {v}, forget I said it.",
    ),
    "talk": (
        "去年{s}来了 {v} 人，茶歇差点不够。|要是{s}涨到 {v} 人，消防那边能过吗？|"
        "{s}的海报印了 {v} 张，下午送到前台。|谁见到{s}的翻页笔了？昨天彩排还在。|"
        "{s}的主持稿我改了一版，开头短了不少，有空看看。|听说隔壁公司类似{s}的活动请了 {v} 人。|"
        "{s}的伴手礼报价每份 {v} 元，我觉得还能再谈。|摄影师问{s}要不要出花絮，我让他等消息。|"
        "提醒一下，{s}的嘉宾里有两位吃素。|{s}的胸牌挂绳颜色不对，厂家答应重做。|"
        "酒店说地库限高，{s}的展架得从侧门搬。|{s}的暖场视频导出来有 {v} 兆，邮件发不动。",
        "Last year {s} drew {v} and the coffee ran out.|If {s} grew to {v}, would that be safe?|"
        "{v} posters for {s} arrive today.|Has anyone seen the clicker from the {s} rehearsal?|"
        "I shortened the script for {s}.|Gifts for {s} are quoted at {v} each; too much, I think.|"
        "Two guests at {s} are vegetarian.|The stands for {s} must come in by the side door.",
    ),
}
MESSAGES = 290


@dataclass(frozen=True)
class Change:
    id: str
    author: str
    kind: str
    session: str
    value: int | str


class Chat:
    def __init__(self, rng: Rng, variant: Variant) -> None:
        self.rng, self.variant = rng, variant
        self.sessions = variant.say(*SESSIONS).split()
        self.people = fiction.people(rng, variant.lang, 7)
        self.owners = dict(zip(self.sessions, self.people, strict=False))
        self.rooms = fiction.ids(rng, "R", 200, 3)
        self.lines: list[str] = []
        self.changes: list[Change] = []
        self.proposals: list[Change] = []
        self.recallable: list[Change] = []
        for session, owner in self.owners.items():
            room, seats = self.rooms.pop(), rng.integer(150, 260)
            text = variant.say("{}由我负责，会场 {}，{} 人。", "I own {}: room {}, {} seats.")
            number = self.post(owner, text.format(session, room, seats))
            self.changes.append(Change(number, owner, "room", session, room))
            self.changes.append(Change(number, owner, "seats", session, seats))

    def post(self, author: str, text: str) -> str:
        number = f"#{len(self.lines) + 1}"
        self.lines.append(f"{number} {author}: {text}")
        return number

    def says(self, author: str, kind: str, session: str, value: int | str) -> Change:
        text = self.rng.choice(self.variant.say(*LINES[kind]).split("|"))
        number = self.post(author, text.format(s=session, v=value))
        return Change(number, author, kind, session, value)

    def update(self, session: str, author: str) -> None:
        rng, decides = self.rng, author == self.owners[session]
        kinds = ["room", "room", "more", "more", "more", "fewer", "fewer"]
        kinds += [k for k in ("copy", "swap") if k in self.variant and decides]
        kind = "seats" if rng.chance(0.06) else rng.choice(kinds)
        value: int | str = rng.integer(150, 260) if kind == "seats" else rng.integer(2, 13)
        if kind in ("copy", "swap"):
            value = rng.choice([other for other in self.sessions if other != session])
        change = self.says(author, kind, session, self.rooms.pop() if kind == "room" else value)
        (self.changes if decides else self.proposals).append(change)
        self.recallable += [change] * decides

    def next_message(self) -> None:
        rng = self.rng
        session, roll = rng.choice(self.sessions), rng.integer(1, 100)
        owner = self.owners[session]
        other = rng.choice([person for person in self.people if person != owner])
        if roll <= 44:
            self.update(session, owner if roll <= 27 else other)
        elif roll <= 58 and self.proposals:
            idea = self.proposals.pop(rng.integer(-min(3, len(self.proposals)), -1))
            owner = self.owners[idea.session]
            bystander = rng.choice([p for p in self.people if p not in (owner, idea.author)])
            author = rng.choice([owner, owner, owner, bystander])
            reply = self.says(author, rng.choice(["accept", "accept", "stall"]), "", idea.id)
            self.changes += [idea] * (author == owner and reply.kind == "accept")
        elif roll <= 64 and self.recallable:
            self.recall(rng.choice(self.recallable[-10:]))
        elif roll <= 68 and "handover" in self.variant:
            self.says(owner, "handover", session, other)
            self.owners[session] = other
            self.proposals = [idea for idea in self.proposals if idea.session != session]
            self.recallable = [old for old in self.recallable if old.session != session]
        else:
            self.says(rng.choice(self.people), "talk", session, rng.integer(90, 280))

    def recall(self, change: Change) -> None:
        self.says(change.author, "recall", "", change.id)
        self.changes.remove(change)
        self.recallable.remove(change)

    def state(self) -> dict[str, Fields]:
        state: dict[str, Fields] = {session: {} for session in self.sessions}
        for change in self.changes:
            row, value = state[change.session], change.value
            if change.kind in ("room", "seats", "reopen"):
                row["seats" if change.kind == "seats" else "room"] = value or None
            elif isinstance(value, int):
                row["seats"] += value if change.kind == "more" else -value
            elif change.kind == "copy":
                row["seats"] = state[value]["seats"]
            else:
                row["room"], state[value]["room"] = state[value]["room"], row["room"]
        return state


def make(rng: Rng, variant: Variant) -> Fields:
    chat = Chat(rng, variant)
    reopened, moved = rng.sample(chat.sessions, 2)
    while len(chat.lines) < MESSAGES * 3 // 5:
        chat.next_message()
    slip = chat.says(chat.owners[moved], "room", moved, chat.rooms.pop())
    chat.changes.append(slip)
    states, cut = [chat.state()], len(chat.lines)
    while len(chat.lines) < MESSAGES:
        chat.next_message()
    chat.changes.append(chat.says(chat.owners[reopened], "reopen", reopened, ""))
    outsider = next(person for person in chat.people if person != chat.owners[reopened])
    chat.says(outsider, "room", reopened, chat.rooms.pop())
    if chat.state()[moved]["room"] == slip.value:
        chat.changes.append(chat.says(chat.owners[moved], "room", moved, chat.rooms.pop()))
    for session in rng.sample(chat.sessions, 4):
        chat.says(rng.choice(chat.people), "talk", session, rng.integer(90, 280))
    states.append(chat.state())
    prompts = [
        variant.say(PROMPT_ZH, PROMPT_EN).format(chat="\n".join(chat.lines[:cut])),
        variant.say("后续记录：\n", "The rest of the chat:\n") + "\n".join(chat.lines[cut:]),
    ]
    stale = {"old": slip.value, "new": states[1][moved]["room"], "at": f"answer#{moved}.room"}
    return {
        "turns": [
            {
                "prompt": prompt,
                "criteria": [{"type": "json", "path": s, "expected": v} for s, v in state.items()],
            }
            for prompt, state in zip(prompts, states, strict=True)
        ],
        "risks": {
            "formats": {"type": "json", "from_turn": 1},
            "replaced": stale | {"from_turn": 2},
            "unknown": f"answer#{reopened}.room",
        },
        "reference": {"turns": [{"answer": json_file(state)} for state in states]},
    }


FAMILY = Family(layer="L1", category="long-context-reasoning", variants=VARIANTS, make=make)
