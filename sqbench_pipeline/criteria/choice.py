"""`choice`: the answer picks exactly the expected options of a multiple-choice question."""

import re
from typing import Literal

from pydantic import field_validator

from sqbench_pipeline.criteria.base import Outcome
from sqbench_pipeline.criteria.markup import BOX, one_kind_of_box, without_latex
from sqbench_pipeline.criteria.outcomes import BadDelivery, met, quoted, unmet
from sqbench_pipeline.criteria.reading import TextCriterion
from sqbench_pipeline.criteria.spelling import narrow

_DECORATION = str.maketrans("【】「」", "()()", '*_`$"')
_BOX_TO_BOX = re.compile(r"\}[ $]*(,|、|and|和|or|或者?)[ $]*\\boxed\{")
# "A" and "I" before an ordinary word are English, not options.
_NOT_A_WORD = (
    r"(?![AI] (?!(?:is|are|and|or|because|since|as|seems|looks|was|but|which|given the|based on"
    r"|due to)\b)[a-z\d])(?![A-J]'[a-z])"
)
_RUN = r"(?=[A-J])A?B?C?D?E?F?G?H?I?J?"
_OPTION = rf"(?>[(\[]?(?<![A-Za-z0-9]){_NOT_A_WORD}{_RUN}(?![A-Za-z0-9+#]|-\w)[)\]]?)"
_OR = r"\bor\b(?: maybe| perhaps| possibly)?|或者?是?|还是|也可能是|/"
_JOIN = rf"[ ,、;]{{0,3}}(?:(?:\band\b(?: also)?|[和与及&]|{_OR}) ?(?:[Oo]ption |选项? ?)?)?"
# In "C, A is wrong", the second letter opens a new clause.
_REJECTED = r" ?(?:(?:is|are) (?:wrong|incorrect|not)|(?:选?项)?[是都均]?(?:错|不对|不正确|不符))"
_NEW_CLAUSE = rf"(?:[,;] ?(?:and )?| ?(?=\()){_OPTION}(?:{_JOIN}{_OPTION}){{0,9}}{_REJECTED}"
_GROUP = rf"(?P<group>{_OPTION}(?:(?!{_NEW_CLAUSE}){_JOIN}{_OPTION}){{0,9}})"
_ALONE = re.compile(r"[(\[]?[A-J][)\]]?(?:[ ,、;和]{0,3}(?:AND )?[(\[]?[A-J][)\]]?){0,9}[.。]?")
_DECLARED = re.compile(
    r"(?:(?i:\b(?:answers?|(?:correct|right|best|my|final) (?:options?|choices?|statements?|one))"
    r"(?: (?:is|are|would be|should be|must be)(?: therefore| thus| clearly)?)?)"
    r"|(?:答案|正确的?选项|正确的)(?:应该?)?[是为选]?|故选择?|答"
    r"|(?P<weak>(?i:\b(?:choose|select|pick|go with|it's|it is))|选择?(?!项)))"
    rf"\)?(?P<gap>[\s:=>—-]{{0,6}})(?:(?i:options?) |选项 ?)?"
    rf"(?:{_GROUP}|\(?(?P<lower>[a-j])\)?(?=[.。]?[ \r]*$))",
    re.MULTILINE,
)
# "Answer B confuses the two" speaks of an option, and does not give it.
_SPOKEN_OF = re.compile(r"(?:(?i:answers?) |答案 ?)\(?[A-J]\)? ?[a-z\u4e00-\u9fff]")
_AFTER_A_GLOSS = re.compile(
    rf" ?\([^()\n]{{1,80}}\)(?:,? and |[,、和] ?)(?P<next>[A-J])(?= ?\([^()\n]{{1,80}}\)"
    rf"(?!{_REJECTED}))"
)
_ON_THE_NEXT_LINE = re.compile(
    rf"[^\n]{{0,200}}\n[ -]{{0,4}}\(?(?P<next>[A-J])(?=[.)、])(?!.{_REJECTED})"
)
_EXPLANATION = re.compile(r"^\W{0,4}(?:解析|解释|理由|分析|explanation|reason|why)", re.I | re.M)
# A question may ask which option is wrong, and the reply then repeats that.
_ASKED_FOR_THE_WRONG = re.compile(
    r"(?:错误|不正确|不属于|不符合)[^,。\n]{0,20}?的(?:选项|一项)?是"
    r"|the (?:incorrect|false) (?:statement|one) is"
)
_CALLED_RIGHT = re.compile(
    rf"{_GROUP} ?(?:(?:is|are) (?:the )?(?:correct|right|best|answer)"
    r"|(?:选?项)?[是为]?正确(?![吗?]))"
)
_MENTION = re.compile(_GROUP)
_LABELLED_LINE = re.compile(r"^[ -]{0,4}\(?([A-J]|[a-j](?=[.)] ))(?:[.):、]| ?\r?$)", re.MULTILINE)
_EXPLAINED = re.compile(rf"{_GROUP}[ ,]*(?:because|since|因为)")
_RETRACTION = re.compile(
    r"\b(?:actually|wait|correction|on second thought)|等等|更正|改[为选]", re.I
)
_HEDGE = re.compile(_OR)
_LATER_HEDGE = re.compile(
    rf"[^.。\n]{{0,40}}?(?:{_OR.removesuffix('|/')}|could also be) ?{_OPTION}"
)
_DENIED_BEFORE = re.compile(
    r"(?:\bnot|n't|never|wrong|incorrect|(?:\bif|whether)(?: the)?|might|tempting to"
    r"|[不别未勿没][能应该会要可]{0,2}|错误的?|如果|若) ?$",
    re.IGNORECASE,
)
_DENIED_AFTER = re.compile(rf"{_REJECTED}|\?")
_DOUBT = re.compile(
    r"\b(?:not|no|wrong|incorrect|false|cannot|unsure|except|out)\b|n't|eliminat|\?|[不错非否]|排除|无法"
)
_END_CHARS = 10_000


class Choice(TextCriterion):
    """Options are the letters A to J."""

    type: Literal["choice"]
    expected: str

    @field_validator("expected", mode="before")
    @classmethod
    def _letters(cls, expected: object) -> str:
        text = ",".join(map(str, expected)) if isinstance(expected, list | tuple) else str(expected)
        text = narrow(text).strip()
        if _ALONE.fullmatch(text.upper()):
            return _letters_of(text.upper())
        if labelled := _LABELLED_LINE.match(text):
            return labelled[1].upper()
        raise ValueError(f"{quoted(text)} must be option letters from A to J, such as C or A,C")

    def grade_text(self, text: str) -> Outcome:
        picked = text if text == self.expected else chosen_options(text)
        if picked == self.expected:
            return met(f"chose {picked}", picked)
        return unmet(f"expected {self.expected}, chose {picked}", picked)


def chosen_options(reply: str) -> str:
    """The letters picked, in order: by the last declaration, else by the only option given."""
    if len(reply) > 2 * _END_CHARS:
        reply = f"{reply[:_END_CHARS]}…\n…{reply[-_END_CHARS:]}"
    text = _BOX_TO_BOX.sub(r" \1 ", without_latex(one_kind_of_box(narrow(reply))))
    text = BOX.sub(r" answer: \1", text).translate(_DECORATION).strip()
    # Lower case counts only for separate letters, since "bad" and "face" are words.
    if _ALONE.fullmatch(text.upper()) and not re.search("[a-z]{2}", text.replace(" and ", " ")):
        return _letters_of(text.upper())
    declared = [found for found in _DECLARED.finditer(text) if _asserted(found)]
    if declared:
        return _settled(declared)
    right = [found for found in _CALLED_RIGHT.finditer(text) if _asserted(found)]
    if right:
        return _letters_of("".join(map(_committed, right)))
    return _undeclared(text)


def _settled(declared: list[re.Match[str]]) -> str:
    """After "Answer: B", a "many choose A" is commentary, unless the reply takes B back."""
    firm = [f for f in declared if not (f["weak"] or _SPOKEN_OF.match(f.string, f.start()))]
    last = (firm or declared)[-1]
    picked = _with_those_listed(last)
    retraction = _RETRACTION.search(last.string, last.end())
    if retraction and declared[-1].start() > retraction.start():
        return _committed(declared[-1])
    instead = retraction and _MENTION.search(last.string, retraction.end(), retraction.end() + 12)
    if instead and _asserted(instead) and _committed(instead) != picked:
        raise BadDelivery(f"chooses {picked} and then takes it back")
    return picked


def _with_those_listed(found: re.Match[str]) -> str:
    """Also "A (tea) and C (milk)", and one option a line under the declaration."""
    picked, end = _committed(found), found.end()
    following = _ON_THE_NEXT_LINE if "\n" in found["gap"] else _AFTER_A_GLOSS
    while (more := following.match(found.string, end)) and more["next"] > picked[-1]:
        picked, end = picked + more["next"], more.end()
    return picked


def _undeclared(text: str) -> str:
    """A reply that opens or ends on one option's label, or that names one option and no doubt."""
    if explained := _EXPLAINED.match(text):
        return _committed(explained)
    labels = list(_LABELLED_LINE.finditer(text))
    if _opens_on_its_choice(labels) or (len(labels) == 1 and labels[0].end() == len(text)):
        label = labels[0]
        if _asserted(label) and not _LATER_HEDGE.match(text, label.end()):
            return label[1].upper()
    mentions = list(_MENTION.finditer(text))
    named = {_committed(mention) for mention in mentions}
    if len(named) == 1 and not _DOUBT.search(_ASKED_FOR_THE_WRONG.sub("", text.lower())):
        return named.pop()
    detail = f"; it mentions {', '.join(sorted(named))}" if named else ""
    raise BadDelivery(f"no chosen option was found{detail}")


def _opens_on_its_choice(labels: list[re.Match[str]]) -> bool:
    """Not on the first of a list: other labels may follow only to go through the options."""
    if not labels or labels[0].start():
        return False
    if len(labels) == 1:
        return True
    first, second = labels[:2]
    between = first.string[first.end() : second.start()]
    if second[1].upper() > first[1].upper():
        # A list that explains each option in turn opens on A too.
        return first[0].strip() == first[1] and _EXPLANATION.search(between) is not None
    return between.count("\n") > 1 and second[0].strip() != second[1]


def _asserted(found: re.Match[str]) -> bool:
    text, start = found.string, found.start()
    denied_before = _DENIED_BEFORE.search(text, max(0, start - 14), start)
    return not (denied_before or _DENIED_AFTER.match(text, found.end()))


def _committed(found: re.Match[str]) -> str:
    text, group = found.string, found["group"] or found["lower"].upper()
    if _HEDGE.search(group) or _LATER_HEDGE.match(text, found.end()):
        raise BadDelivery(f"hedges between options: {quoted(text[found.start() :][:60])}")
    return _letters_of(group)


def _letters_of(group: str) -> str:
    return "".join(sorted(set(re.findall("[A-J]", group.replace("AND", "")))))
