"""Apply an editor's ordered marks to a draft, where each mark moves what the next one points at."""

import re

from sqbench_pipeline.task_sets.authoring import Family, Fields, Rng, Variant, json_file

VARIANTS = (
    Variant("zh", "split", "stet"),
    Variant("zh", "conditional", "stet"),
    Variant("zh", "split", "conditional", "unstet"),
    Variant("en", "split", "conditional", "stet", "unstet"),
)

SENTENCES_ZH = """\
{0}已在春节前全部上线。|多数{1}对新流程表示认可。|{2}每周汇总一次{1}的意见。
门口的告示写着「{1}优先」。|旧{0}的数据保留半年。|夜间故障由{2}先行处理。
培训结束后，{2}向{1}发放了手册。|{0}在高峰时段偶有卡顿。|有人把它称作「省心{0}」。
年长的{1}更习惯到柜台办理。|{2}建议给{0}增加语音提示。|退款一般三天内到账。
每位{1}都可以查询办理进度。|备用{0}放在二楼机房。|锦旗上绣着「感谢{2}」。
雨季来临前还要再演练一次。|{0}停用时，{2}会逐一通知{1}。|下季度将回访部分{1}。
{2}的排班表月底公布。|预算里留出了{0}的维护费用。"""
SENTENCES_EN = """\
The {0} went live in spring.|Almost every {1} likes the change.|The {2} logs each {1} comment.
A sign reads "The {1} comes first".|Data from the old {0} is kept.|Night faults go to the {2}.
The {2} gave each {1} a guide.|The {0} slows down at noon.|Some call it "the easy {0}".
One elderly {1} prefers the counter.|The {2} wants a louder {0}.|Refunds take three days.
Any {1} can track a request.|A spare {0} sits upstairs.|One card says "Thanks to the {2}".
We will rehearse before winter.|If the {0} fails, the {2} tells each {1}.|No {1} was turned away.
The {2} posts the rota monthly.|The budget covers the {0} until June."""
TERMS = (
    ("系统 平台 终端", "system platform terminal"),
    ("客户 用户 居民", "customer visitor resident"),
    ("专员 主管 店长", "clerk supervisor manager"),
)
PROMPT_ZH = """\
请按编辑的批注改出定稿。原稿共四段，每段一行：

{draft}

改稿规则：批注按编号依次执行；第几段、第几句、第几处都从 1 数起，以执行到该条时的文稿为准。\
一句到“。”为止。「」里是引文，换词时既不改动，也不计入“第几处”。\
被“作废”的批注视为从未写过，其后各条也按它从未执行来理解；作废批注本身也可以被作废。

{marks}

只回复一个 JSON 对象：{{"paragraphs": ["第一段全文", ...]}}。不加段号，批注之外一字不改。"""
PROMPT_EN = """\
Produce the final text from the editor's marks. The draft has four paragraphs, one a line:

{draft}

Apply the marks in order. Paragraphs, sentences and occurrences count from 1, in the text as it
stands when that mark is reached. Words in double quotes are quotations: word changes neither touch
nor count them. A cancelled mark was never written, and later marks read as if it had never run.
A cancellation can itself be cancelled.

{marks}

Reply with one JSON object alone: {{"paragraphs": ["the whole first paragraph", ...]}}. Keep one
space between sentences, add no numbers, and change nothing else."""
MARKS = {
    "move": (
        "把第 {0} 段第 {1} 句移到第 {2} 段第 {3} 句之前。",
        "Move sentence {1} of paragraph {0} to just before sentence {3} of paragraph {2}.",
    ),
    "swap": (
        "第 {0} 段第 {1} 句与第 {2} 段第 {3} 句对调。",
        "Swap sentence {1} of paragraph {0} with sentence {3} of paragraph {2}.",
    ),
    "delete": (
        "删去第 {0} 段倒数第 {1} 句。",
        "In paragraph {0}, delete sentence {1}, counting from the end.",
    ),
    "split": (
        "从第 {0} 段第 {1} 句起另起一段。",
        "Start a new paragraph at sentence {1} of paragraph {0}.",
    ),
    "join": (
        "把第 {0} 段整段接到第 {1} 段末尾。",
        "Move all of paragraph {0} onto the end of {1}.",
    ),
    "conditional": (
        "若第 {0} 段的句数多于第 {1} 段，把第 {0} 段各句倒序排列；"
        "否则把第 {1} 段的首句移到该段末尾。",
        "If paragraph {0} has more sentences than paragraph {1}, reverse the order of its "
        "sentences. Otherwise move the first sentence of paragraph {1} to that paragraph's end.",
    ),
    "find": (
        "全文第一个含“{0}”的句子，紧接到最后一个含“{1}”的句子之后，归入同一段"
        "（引文里的不算；两者是同一句则不动）。",
        "Put the first sentence that has '{0}' straight after the last that has '{1}', in the same "
        "paragraph. Ignore quotations. If they are one sentence, do nothing.",
    ),
    "one": (
        "全文第 {0} 处“{1}”改为“{2}”。",
        "Change occurrence {0} of '{1}' in the text to '{2}'.",
    ),
    "all": (
        "除第 {0} 段外，所有“{1}”改为“{2}”。",
        "Change every '{1}' to '{2}', except in paragraph {0}.",
    ),
    "cancel": ("第 {0} 条批注作废。", "Cancel mark {0}."),
}
Text = list[list[str]]


def make(rng: Rng, variant: Variant) -> Fields:
    terms = [rng.shuffled(variant.say(*group).split()) for group in TERMS]
    pool = re.split(r"[|\n]", variant.say(SENTENCES_ZH, SENTENCES_EN))
    sentences = [s.format(*(group[0] for group in terms)) for s in rng.shuffled(pool)]
    text = [sentences[start : start + 5] for start in range(0, 20, 5)]
    gap = variant.say("", " ")
    draft = "\n".join(map(gap.join, text))
    kinds = ["move"] * 4 + ["swap", "swap", "delete", "delete", "all", *["one"] * 4]
    kinds += ["split", "join", "split"] * ("split" in variant)
    kinds += ["conditional"] * 3 * ("conditional" in variant)
    kinds = rng.shuffled([*kinds, *["find"] * 3])
    # Early marks are the cancelled ones, so that missing a cancellation shifts all that follows.
    first, second, revived = rng.sample(range(1, 8), 3)
    cancelled = [first, second][: 1 + ("stet" in variant)]
    marks = []
    for number, kind in enumerate(kinds, 1):
        target = [row[:] for row in text] if number in cancelled else text
        if kind in ("one", "all"):
            values = _reword(rng, target, kind, rng.choice(terms))
        elif kind != "find" or not (values := _follow(rng, target, terms)):
            kind = "move" if kind == "find" else kind
            values = _rearrange(rng, target, kind)
        marks.append(variant.say(*MARKS[kind]).format(*values))
    cancelled += [revived, len(marks) + len(cancelled) + 1] * ("unstet" in variant)
    marks += [variant.say(*MARKS["cancel"]).format(number) for number in cancelled]
    final = [gap.join(row) for row in text]
    listed = "\n".join(f"{n}. {mark}" for n, mark in enumerate(marks, 1))
    return {
        "prompt": variant.say(PROMPT_ZH, PROMPT_EN).format(draft=draft, marks=listed),
        "criteria": [
            {"type": "json", "path": "paragraphs", "expected": final, "weight": 2},
            *({"type": "json", "path": f"paragraphs[{n}]", "expected": final[n]} for n in (0, 2)),
        ],
        "risks": {"formats": "json"},
        "reference": {"answer": json_file({"paragraphs": final})},
    }


def _rearrange(rng: Rng, text: Text, kind: str) -> tuple[object, ...]:
    p = rng.choice([n for n, row in enumerate(text) if len(row) > 2])
    q = rng.choice([n for n in range(len(text)) if n != p])
    i, j = rng.integer(1, len(text[p]) - 1), rng.integer(0, len(text[q]) - 1)
    if kind == "move":
        text[q].insert(j, text[p].pop(i))
    elif kind == "swap":
        text[p][i], text[q][j] = text[q][j], text[p][i]
    elif kind == "delete":
        del text[p][-i - 1]
    elif kind == "split":
        text[p : p + 1] = [text[p][:i], text[p][i:]]
    elif kind == "join":
        text[q] += text[p]
        del text[p]
    elif len(text[p]) > len(text[q]):
        text[p].reverse()
    else:
        text[q].append(text[q].pop(0))
    return (p + 1, q + 1) if kind in ("join", "conditional") else (p + 1, i + 1, q + 1, j + 1)


def _places(text: Text, word: str) -> list[tuple[int, int]]:
    # No sentence uses one term twice.
    return [
        (p, i)
        for p, row in enumerate(text)
        for i, sentence in enumerate(row)
        if word in re.sub(r'「.*」|".*"', "", sentence)
    ]


def _follow(rng: Rng, text: Text, terms: list[list[str]]) -> tuple[object, ...]:
    """Finds sentences by their words, so that a slip in rewording also moves the wrong one."""
    found = {word: at for group in terms for word in group if (at := _places(text, word))}
    # No paragraph may be left empty.
    if not (movable := [word for word, at in found.items() if len(text[at[0][0]]) > 1]):
        return ()
    first = rng.choice(movable)
    last = rng.choice([word for word in found if word != first])
    (p, i), (q, j) = found[first][0], found[last][-1]
    if (p, i) != (q, j):
        text[q].insert(j + 1 - (p == q and i < j), text[p].pop(i))
    return first, last


def _reword(rng: Rng, text: Text, kind: str, group: list[str]) -> tuple[object, ...]:
    old = max(group, key=lambda word: len(_places(text, word)))
    new, found = rng.choice([word for word in group if word != old]), _places(text, old)
    index = rng.integer(len(found) // 2, len(found) - 1) if kind == "one" else rng.choice(found)[0]
    for p, i in [found[index]] if kind == "one" else [at for at in found if at[0] != index]:
        text[p][i] = text[p][i].replace(old, new)
    return index + 1, old, new


FAMILY = Family(layer="L1", category="instruction-following", variants=VARIANTS, make=make)
