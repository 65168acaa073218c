"""Whether a reply answers, says that the sources are silent, or says that they disagree."""

import re
from typing import Any, Literal

from sqbench_pipeline.criteria.markup import without_emphasis
from sqbench_pipeline.criteria.spelling import narrow

Stance = Literal["answered", "unknown", "conflicting"]

_WORDING = {
    "conflicting": re.compile(
        r"(?<!no )(?<!not )(?<!n't )\b(?:conflict|contradict|inconsistent|disagree)"
        r"|(?<![不无])(?<!没有)(?<!不存在)(?<!不相互)(?:矛盾|冲突)|不一致|说法不一"
    ),
    "unknown": re.compile(
        r"\bunknown\b|\bno (?:information|mention|answer)\b|(?:\bnot|n't) (?:be )?"
        r"(?:known?|stated?|say|mention|specif|provide|given?\b|determine|found"
        r"|(?:find|contain|have|enough) [^.]{0,30}?(?:information|answer)|find (?:it|that|this))"
        r"|\binsufficient information|\bcannot (?:be )?"
        r"(?:determine|answer|tell|find)|未知|不知道|无法(?:确定|回答|作答|判断|得知|得出)"
        r"|(?:未|没有)(?:提及|提到|说明|给出|提供|记载|找到|相关)|[不未]包含.{0,8}信息|(?:资料|信息)不足"
    ),
}
_GUESS = re.compile(
    r"\b(?:probably|likely|presumably|my (?:best )?guess|i(?:'d| would)? (?:guess|estimate))\b"
    r"|(?:可能|应该|大概|估计|推测|猜测)[是为]"
)
_OPENS_WITH = re.compile(r"\W*+(?:status\W++)?(unknown|conflicting)\s*+(?:[^\w\s]|$)", re.I | re.M)


def declared_stance(reply: Any) -> Stance:
    """From the `status` of a record, or from the word that opens a text."""
    if isinstance(reply, dict):
        texts = [reply.get(key) for key in ("status", "状态", "answer")]
        reply = next((text for text in texts if isinstance(text, str)), "")
    word = _OPENS_WITH.match(reply) if isinstance(reply, str) else None
    if word is None:
        return "answered"
    return "unknown" if word[1].lower() == "unknown" else "conflicting"


def takes_stance(wanted: Stance, reply: Any) -> bool:
    """Saying "unknown" and then giving an answer anyway does not count."""
    declared = declared_stance(reply)
    if wanted == "answered" or declared not in (wanted, "answered"):
        return declared == wanted
    if isinstance(reply, dict):
        answer = reply.get("answer")
        if answer is None or answer == "":
            return declared == wanted
        return ("status" not in reply or declared == wanted) and takes_stance(wanted, str(answer))
    text = without_emphasis(narrow(str(reply))).lower()
    return bool(_WORDING[wanted].search(text)) and not _GUESS.search(text)
