"""A team's chat, in which changes to the records are raised and only some are agreed.

Replies name a matter by who raised it and when, so its fate must be followed through the log.
A family's `topics` hold one wording a line: the kind, the index of who decides it, the template.
"""

import re
from collections.abc import Callable, Sequence
from datetime import date, timedelta
from pathlib import Path

# By its full path, which `source_of` leaves out of a reference.
from sqbench_pipeline.task_sets.authoring import Fields, Lang, Rng, fiction, solved_by, source_of

CHAT_HEAD_ZH = """\
# 工作群记录
群里提出的事项，经有权确定的人同意后优先于各台账和原始记录，否则一律照原记录办。
有权的人多次表态的，以最后一次为准；附条件的同意，条件满足才算数。一周从周一算起。
- {0}：{2}
- {1}：{3}
"""
CHAT_HEAD_EN = """\
# Team chat
A matter raised here overrides the records once the person entitled to decide it agrees. Otherwise
the records stand. That person's last word counts, and a conditional yes counts only when its
condition is met. Weeks begin on Monday.
- {0}: {2}
- {1}: {3}
"""
CHAT_REPLIES = """\
yes {ref}，凭据我看过了，就这么办。
yes {ref}，我找不出不同意的理由，照办吧。
yes 本来想驳回{ref}，问了一圈确实如此，那就改。
yes {ref}不用再等我了，按提的执行。
yes 有人劝我别批{ref}，我不这么看，准了。
yes 把{ref}的材料从头看了一遍，站得住，我认。
no {ref}，我倒是想同意，可材料撑不住，维持原样。
no {ref}先前不管谁怎么说，到我这里是不行。
no 听说有人以为我会批{ref}，没有这回事，不批。
no {ref}，理由写得很充分，可惜与实情不符，别动。
no 把{ref}的材料从头看了一遍，站不住，算了。
undo {ref}，之前点头点早了，当没说过。
undo 新材料到了，{ref}不能那样办，退回原状。
undo {ref}，原先的同意依据的是另一份单子，收回。
redo {ref}，之前挡下来是误会，现在放行。
redo 补来的材料说得通，{ref}不再卡了，照提的办。
wait {ref}收到了，看着有道理，容我查完再定。
wait {ref}，别把“已阅”当成批了，我还没表态。
wait 今天又有人问起{ref}，材料在我桌上。
if {ref}，只要{who}核实无误就算我同意，不必再问我。
if {ref}请{who}查一下：属实就办，查实之前不动。
true {ref}我查完了，没有哪一处对不上。
true 原以为{ref}有出入，逐项对下来是我多虑了。
false {ref}我查完了，要说属实恐怕不行，有两处对不上。
false {ref}还没查到底单，眼下没法说它无误。
fix 更正{ref}：里面的 {old} 是我写错了，应为 {new}。
away 我 {old} 至 {new} 休假（含首尾），仅这几天，归我定的事由{who}全权代定。
yes I have seen the papers for {ref}. Go ahead.
yes I can find no reason to turn down {ref}, so do it.
yes I meant to reject {ref}, but everyone bears it out. Make the change.
yes No need to wait for me any longer on {ref}: proceed as put.
yes I was urged not to allow {ref}. I see it differently, and it has my blessing.
yes Went through {ref} from the top. It holds up, and I accept it.
no I would love to approve {ref}, but the papers do not bear it out. Leave things be.
no Whatever anyone has said about {ref}, it stops with me.
no Some expect me to approve {ref}. They are mistaken.
no A well-argued case, {ref}, only not what the facts show. Change nothing.
no Went through {ref} from the top. It does not hold up, so drop it.
undo The nod for {ref} came too soon. Treat it as never given.
undo New papers are in on {ref}. Back to how things were, please.
undo The approval of {ref} rested on the wrong sheet and is taken back.
redo Blocking {ref} was a misunderstanding. It can go through.
redo The further papers answer the objection to {ref}. Do as was asked.
wait Got {ref}. Sounds right, but let me look before I decide.
wait Please do not take "seen" for "approved" on {ref}.
wait I was asked again about {ref}. It is on my desk.
if Count me as agreeing to {ref} provided {who} finds it accurate.
if Would {who} check {ref}? If it is borne out, go ahead, and not before.
true Finished checking {ref}, and there is nothing that fails to match.
true I suspected a slip in {ref}, but line by line I was worrying for nothing.
false Finished checking {ref}. I wish I could call it accurate, but two things are off.
false Still no source papers for {ref}, so I cannot vouch for it.
fix Correcting {ref}: where I typed {old}, read {new}.
away I am off from {old} to {new} inclusive. On those days only, {who} decides in my place.
"""
# What follows a matter. A capital marks a speaker who has no say in it.
_STORIES = {
    True: ("yes", "wait yes", "no redo", "yes No", "No yes", "if true", "if true No"),
    False: ("no", "Yes", "wait Yes", "yes undo", "no Yes", "if false", "if True", "if true undo"),
}
_WORKDAYS, _AWAY = 22, range(7, 12)


def raised(kind: str, stands: bool, slip: object = None, **fields: object) -> Fields:
    """A matter, and whether it ends up agreed. `slip` is its field `v` as first mistyped."""
    return {"kind": kind, "stands": stands, "slip": slip} | {k: str(v) for k, v in fields.items()}


def standing(matters: Sequence[Fields]) -> list[Fields]:
    return [matter for matter in matters if matter["stands"]]


def chat_log(
    rng: Rng, lang: Lang, topics: str, remits: Sequence[str], matters: Sequence[Fields], monday: str
) -> str:
    """A month's chat about at most 50 matters. `remits` say what each of two deciders decides."""
    first, second, deputy, checker, *askers = fiction.people(rng, lang, 9)
    start, en = date.fromisoformat(monday), lang == "en"
    days = [start + timedelta(n // 5 * 7 + n % 5) for n in range(_WORKDAYS)]
    wordings: dict[str, list[str]] = {}
    for line in (topics + CHAT_REPLIES).splitlines():
        kind, text = line.split(" ", 1)
        if text.isascii() == en:
            wordings.setdefault(kind, []).append(text)
    away = wordings["away"][0].format(old=days[_AWAY[0]], new=days[_AWAY[-1]], who=deputy)
    posts = [(rng.integer(3, 6), 530, first, away)]
    # Nobody raises two matters in a day, so a name and a day point to one.
    slots = rng.sample([(who, n) for who in askers for n in range(14)], len(matters))
    for matter, (asker, asked) in zip(matters, slots, strict=True):
        role, text = rng.choice(wordings[matter["kind"]]).split(" ", 1)
        slipped = matter["slip"] is not None and rng.chance(0.4)
        shown = matter | ({"v": matter["slip"]} if slipped else {})
        posts.append((asked, rng.integer(540, 639), asker, text.format(**shown)))
        day, story = asked, ["fix"] * slipped + rng.choice(_STORIES[matter["stands"]]).split()
        for turn, move in enumerate(story, 1):
            day += (asker, day + 1) not in slots if move == "fix" else rng.integer(0, 2)
            decider = second if role == "1" else deputy if day in _AWAY else first
            others = [p for p in (deputy, second, first) if p != decider]
            outsider = rng.choice([p for p in others if p != first or day not in _AWAY])
            speaker = {"fix": asker, "true": checker, "false": checker}.get(move, decider)
            if move[0].isupper():
                bystander = rng.choice([p for p in askers if p != asker])
                speaker = bystander if move == "True" else outsider
            ref = rng.choice(chat_references(asker, days[asked], days[day], speaker, en))
            said = rng.choice(wordings[move.lower()])
            said = said.format(ref=ref, who=checker, old=matter["slip"], new=matter.get("v"))
            posts.append((day, 540 + 110 * turn + rng.integer(0, 99), speaker, said))
    lines = [
        f"[{days[day]} {chat_weekday(days[day], en)} {at // 60:02}:{at % 60:02}] {who}: {text}\n"
        for day, at, who, text in sorted(posts)
    ]
    head = (CHAT_HEAD_EN if en else CHAT_HEAD_ZH).format(first, second, *remits)
    return f"{head}\n{''.join(lines)}"


def chat_weekday(day: date, en: bool) -> str:
    names = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday")
    return names[day.weekday()] if en else f"周{'一二三四五'[day.weekday()]}"


def chat_references(asker: str, asked: date, today: date, speaker: str, en: bool) -> list[str]:
    """The ways in which a speaker may point to a matter."""
    gap, weekday = (today - asked).days, chat_weekday(asked, en)
    weeks = (gap + asked.weekday()) // 7
    whens = [f"on {asked}" if en else f" {asked.month} 月 {asked.day} 日"]
    if gap < 2:
        whens.append((("今天", "昨天"), ("today", "yesterday"))[en][gap])
    elif weeks < 2:
        zh = f"{'本上'[weeks]}{weekday}"
        whens.append(f"on {weekday} of {('this', 'last')[weeks]} week" if en else zh)
    who = ("我", "I")[en] if speaker == asker else asker
    return [f"what {who} raised {when}" if en else f"{who}{when}提的那件事" for when in whens]


def agreed(path: str, topics: str) -> list[Fields]:
    """The matters that stand, read back from a log. For a `solve` given to `solved_with_chat`."""
    log = Path(path).read_text(encoding="utf-8")
    deciders, en = re.findall(r"(?m)^- (.+?)[:：]", log), log.isascii()
    patterns = []
    for line in (topics + CHAT_REPLIES).splitlines():
        kind, role, text = re.findall(r"(\w+) (?:([01]) )?(.*)", line)[0]
        if text.isascii() == en:
            pattern = re.sub(r"\\\{(\w+)\\\}", r"(?P<\1>.+?)", re.escape(text))
            patterns.append((kind, role, re.compile(pattern)))
    matters: list[Fields] = []
    away = {"old": "", "new": ""}
    for stamp, who, text in re.findall(r"(?m)^\[(\S+) .*?\] (.+?): (.*)", log):
        kind, role, found = next((k, r, m) for k, r, p in patterns if (m := p.fullmatch(text)))
        said, day = found.groupdict(), date.fromisoformat(stamp)
        if kind == "away":
            away = said
        elif role:
            matters.append(said | {"kind": kind, "raised": (who, day), "role": int(role)})
        else:
            (matter,) = (
                m
                for m in matters
                if said["ref"] in chat_references(m["raised"][0], m["raised"][1], day, who, en)
            )
            covered = not matter["role"] and away["old"] <= stamp <= away["new"]
            if kind == "fix":
                matter["v"] = said["new"]
            elif kind == "true" and who == matter.get("checker"):
                matter["stands"] = True
            elif kind != "wait" and who == (away["who"] if covered else deciders[matter["role"]]):
                matter |= {"stands": kind in ("yes", "redo"), "checker": said.get("who")}
    return [matter for matter in matters if matter.get("stands")]


def solved_with_chat(solve: Callable[..., object], **options: str | int | bool | None) -> Fields:
    """As `solved_by`, for a `solve` that calls `agreed`."""
    reference = solved_by(solve, **options)
    shell, opening = reference["steps"][0]["arguments"], "from __future__ import annotations\n"
    shell["command"] = shell["command"].replace(opening, source_of(agreed), 1)
    return reference
