"""Recover which of an editor's marks an author may have refused, from the endnotes alone."""

import re
from collections import Counter
from dataclasses import dataclass

from sqbench_pipeline.task_sets.authoring import Family, Fields, Rng, Variant, json_file

# The kinds of mark that join plain moves and swaps.
VARIANTS = (
    Variant("zh", "find", "reverse"),
    Variant("zh", "conditional", "reverse"),
    Variant("zh", "conditional", "find"),
    Variant("en", "conditional", "find", "reverse"),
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
一篇稿子的定稿丢了，只剩原稿、编辑的批注和定稿的尾注页。原稿共四段，每段一行：

{draft}

批注按编号依次处理。标“建议”的，作者或整条采纳，或整条不理，没有留下记录；加尾注的批注全部照做了。\
第几段、第几句都从 1 数起，以处理到该条时的文稿为准。一句到“。”为止。\
尾注加上后就跟着那一句走，一句可以带几个尾注。按词找句子时，「」里的引文不算。

{marks}

尾注页记着每个尾注挂在哪一句上：

{notes}

作者究竟没理哪些建议？与尾注页相符的可能不止一种，我要逐一向作者求证，请全部列出。\
只要取舍不同就算不同的可能，哪怕改出的文字一样。其中没理的建议条数最少的只有一种，请按它排出定稿。

只回复一个 JSON 对象：{{"refused": [[一种可能里没理的全部建议的编号（整数）], ...], \
"paragraphs": ["第一段全文", ...]}}。refused 内外顺序都不限；正文不加段号和尾注号，句子一字不改。"""
PROMPT_EN = """\
The final text of an article is lost. We still have the draft, the editor's marks and the final
page of endnotes. The draft has four paragraphs, one a line:

{draft}

The marks were dealt with in order. The author either took a suggestion whole or refused it, and
kept no record. Every mark that adds an endnote was carried out. Paragraphs and sentences count
from 1, in the text as it stood when that mark was reached. An endnote stays with its sentence from
then on, and a sentence can have several. When a mark looks for a word, quotations in double quotes
do not count.

{marks}

The page of endnotes shows the sentence that each one hangs on:

{notes}

Which suggestions did the author refuse? More than one account fits the endnotes, and I must put
each to the author, so list them all. Different choices are different accounts, even if they give
the same text. Exactly one account has the fewest refusals: set out the final text for that one.

Reply with one JSON object alone: {{"refused": [[the integer number of every suggestion refused in
one account], ...], "paragraphs": ["the whole first paragraph", ...]}}. Order within refused is
free. Keep one space between sentences, add no paragraph or endnote numbers, and change no word."""
MARKS = {
    "move": (
        "建议：把第 {0} 段第 {1} 句移到第 {2} 段第 {3} 句之前。",
        "Suggestion: move sentence {1} of paragraph {0} to just before sentence {3} of "
        "paragraph {2}.",
    ),
    "swap": (
        "建议：第 {0} 段第 {1} 句与第 {2} 段倒数第 {3} 句对调。",
        "Suggestion: swap sentence {1} of paragraph {0} with the sentence of paragraph {2} that "
        "is number {3} from the end.",
    ),
    "reverse": (
        "建议：第 {0} 段各句倒序排列。",
        "Suggestion: reverse the order of the sentences in paragraph {0}.",
    ),
    "conditional": (
        "建议：若第 {0} 段的句数多于第 {2} 段，把第 {0} 段的首句移到第 {2} 段末尾；"
        "否则把第 {2} 段的末句移到第 {0} 段开头。",
        "Suggestion: if paragraph {0} has more sentences than paragraph {2}, move its first "
        "sentence to the end of paragraph {2}. Otherwise move the last sentence of paragraph {2} "
        "to the start of paragraph {0}.",
    ),
    "find": (
        "建议：第 {0} 段里第一个含“{4}”的句子，移到第 {2} 段开头。",
        "Suggestion: move the first sentence of paragraph {0} that has '{4}' to the start of "
        "paragraph {2}.",
    ),
    "note": (
        "给第 {0} 段第 {1} 句加尾注 {2}。",
        "Add endnote {2} to sentence {1} of paragraph {0}.",
    ),
}
SUGGESTIONS = 22
# A reader who keeps every account open holds about this many at once, and never twice as many.
WIDTH = 20
Text = tuple[tuple[str, ...], ...]
# The text under each set of refusals that the endnotes so far allow.
Accounts = dict[tuple[int, ...], Text]


@dataclass(frozen=True)
class Mark:
    kind: str
    p: int
    i: int
    q: int
    j: int
    word: str

    def worded(self, variant: Variant) -> str:
        places = (n + 1 for n in (self.p, self.i, self.q, self.j))
        return variant.say(*MARKS[self.kind]).format(*places, self.word)

    def taken(self, text: Text) -> Text | None:
        """None if it points at nothing, or would leave a paragraph under two sentences."""
        one, other = list(text[self.p]), list(text[self.q])
        if self.kind == "reverse":
            one.reverse()
        elif self.kind == "conditional":
            if len(one) > len(other):
                other.append(one.pop(0))
            else:
                one.insert(0, other.pop())
        elif self.kind == "find":
            if not (found := [s for s in one if self.word in re.sub(r'「.*」|".*"', "", s)]):
                return None
            other.insert(0, one.pop(one.index(found[0])))
        elif self.i >= len(one) or self.j >= len(other):
            return None
        elif self.kind == "move":
            other.insert(self.j, one.pop(self.i))
        else:
            one[self.i], other[-1 - self.j] = other[-1 - self.j], one[self.i]
        rows = list(text)
        rows[self.p], rows[self.q] = tuple(one), tuple(other)
        return tuple(rows) if min(len(one), len(other)) > 1 else None


def suggested(
    rng: Rng, accounts: Accounts, kind: str, words: list[str], number: int
) -> tuple[Mark, Accounts]:
    """A mark that makes sense in every open account, each of which it splits in two."""
    tries = 0
    while True:
        tries += 1
        p, q = rng.sample(range(4), 2)
        i, j = rng.integer(0, 4), rng.integer(0, 3)
        mark = Mark(kind if tries < 20 else "swap", p, i, q, j, rng.choice(words))
        split: Accounts = {}
        for refused, text in accounts.items():
            if not (after := mark.taken(text)):
                break
            split |= {refused: after, (*refused, number): text}
        else:
            return mark, split


def noted(rng: Rng, accounts: Accounts) -> tuple[int, int, str]:
    """A place and a sentence that rule out about half of the accounts, yet settle few marks."""
    texts = list(accounts.values())
    choices = [
        (p, i, sentence, count)
        for p in range(4)
        for i in range(min(len(text[p]) for text in texts))
        for sentence, count in Counter(text[p][i] for text in texts).items()
        if count < len(texts)
    ]

    def doubt(choice: tuple[int, int, str, int]) -> int:
        p, i, sentence, _ = choice
        return len(disputed([key for key, text in accounts.items() if text[p][i] == sentence]))

    near = sorted(rng.shuffled(choices), key=lambda choice: abs(choice[3] / len(texts) - 0.4))
    return max(near[:10], key=doubt)[:3]


def disputed(refusals: list[tuple[int, ...]]) -> list[int]:
    counts = Counter(number for refused in refusals for number in refused)
    return [number for number, count in counts.items() if count < len(refusals)]


def history(
    rng: Rng, variant: Variant, draft: Text, words: list[str]
) -> tuple[list[str], list[str], Accounts]:
    accounts: Accounts = {(): draft}
    marks: list[str] = []
    notes: list[str] = []
    kinds = rng.shuffled(
        [*variant.traits * 3, *["swap"] * 4, *["move"] * SUGGESTIONS][:SUGGESTIONS]
    )
    for count, kind in enumerate(kinds, 1):
        mark, accounts = suggested(rng, accounts, kind, words, len(marks) + 1)
        marks.append(mark.worded(variant))
        while len(accounts) > (WIDTH if count < SUGGESTIONS else 6):
            p, i, sentence = noted(rng, accounts)
            accounts = {key: text for key, text in accounts.items() if text[p][i] == sentence}
            label = f"n{len(notes) + 1}"
            marks.append(variant.say(*MARKS["note"]).format(p + 1, i + 1, label))
            notes.append(f"{label}. {sentence}")
    return marks, notes, accounts


def make(rng: Rng, variant: Variant) -> Fields:
    words = [rng.choice(variant.say(*group).split()) for group in TERMS]
    pool = re.split(r"[|\n]", variant.say(SENTENCES_ZH, SENTENCES_EN))
    sentences = [sentence.format(*words) for sentence in rng.shuffled(pool)]
    draft = tuple(tuple(sentences[start : start + 5]) for start in range(0, 20, 5))
    while True:
        marks, notes, accounts = history(rng, variant, draft, words)
        refused = sorted(accounts, key=len)
        # Some accounts part ways early, so that varying the end of one does not find them all.
        early = [number for number in disputed(refused) if number <= len(marks) // 2]
        if len(refused) > 2 and len(refused[0]) < len(refused[1]) and len(early) > 2:
            break
    gap = variant.say("", " ")
    final = [gap.join(row) for row in accounts[refused[0]]]
    return {
        "prompt": variant.say(PROMPT_ZH, PROMPT_EN).format(
            draft="\n".join(map(gap.join, draft)),
            marks="\n".join(f"{n}. {mark}" for n, mark in enumerate(marks, 1)),
            notes="\n".join(notes),
        ),
        "criteria": [
            {"type": "json", "path": "refused", "expected": refused, "unordered": True},
            {"type": "json", "path": "paragraphs", "expected": final},
        ],
        "risks": {"formats": "json"},
        "reference": {"answer": json_file({"refused": refused, "paragraphs": final}, None)},
    }


FAMILY = Family(layer="L1", category="instruction-following", variants=VARIANTS, make=make)
