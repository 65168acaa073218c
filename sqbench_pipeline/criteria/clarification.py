"""`clarification`: the model asks for what is missing, and does not act without it."""

import re
from contextlib import suppress
from typing import Annotated, Literal

from pydantic import AliasChoices, Field, field_validator

from sqbench_pipeline.criteria.base import Delivery, Outcome
from sqbench_pipeline.criteria.comparison import shown
from sqbench_pipeline.criteria.json_text import defined_json, json_in
from sqbench_pipeline.criteria.markup import without_emphasis
from sqbench_pipeline.criteria.outcomes import BadDelivery, Undecidable, quoted, verdict
from sqbench_pipeline.criteria.phrases import Passage
from sqbench_pipeline.criteria.reading import Automatic
from sqbench_pipeline.criteria.requested import attempted, proposed
from sqbench_pipeline.criteria.spelling import Texts, listed, narrow

_SENTENCE = re.compile(r"(?:[^\n。?!.]++|\.(?=\S)|(?<=\d)\.)++[。?!.]*+")
_ASKS = re.compile(
    r"\?|\b(?:please|kindly|(?:could|can|would) you) (?:\w+ )?"
    r"(?:provide|confirm|specify|tell|share|clarify|send|give|indicate|choose)|\blet me know\b"
    r"|\btell me\b|请问|(?:请|麻烦|需要[您你]|能否)[您你]?[先再]?"
    r"(?:提供|确认|告知|告诉|补充|说明|指定|明确|选择)"
    r"|[吗呢]。?$"
)
_NEEDS = re.compile(
    r"\b(?:need|missing|require)|(?:\bnot|n't) (?:say|specif|mention|giv)"
    r"|缺|需要|[未没]有?[提说指]"
)
_COURTESY = re.compile(
    r"anything else|(?:other|further|more|any) questions"
    r"|还有(?:什么|其他|别的)|如有(?:其他|任何)|如需(?!.{0,12}请[您你]?提供)"
)
_ACTED = re.compile(
    r"\bi(?:'ve| have)?(?: already| just)? (?:booked|sent|created|scheduled|submitted|placed|"
    r"cancell?ed|deleted|transferred|refunded|paid|ordered|gone ahead|went ahead)\b"
    r"|(?:我已经?|已经?(?:为|帮)[您你])(?:成功)?"
    r"(?:预[订定约]|发送|创建|提交|下单|取消|删除|转账|退款|支付|安排)"
)
_LIST_ITEM = re.compile(r"\s*+(?:[-*•]|\d++[.、)])")
_ASKING_KEYS = ("missing", "question", "clarif", "缺", "问")
_MAX_CHARS = 200_000


class Clarification(Automatic):
    """Each item of `expected` is one missing thing: a phrase, or a list of ways to name it."""

    type: Literal["clarification"]
    expected: tuple[Annotated[Texts, Field(min_length=1)], ...] = Field(
        default=(), validation_alias=AliasChoices("expected", "missing")
    )
    allowed_tools: tuple[str, ...] = ()

    @field_validator("expected", mode="before")
    @classmethod
    def _from_a_cell(cls, expected: object) -> object:
        if not isinstance(expected, str):
            return listed(expected)
        if expected.lstrip().startswith("["):
            return defined_json(expected)
        return [item.split("|") for item in re.split(r"[,;，；、\n]", expected) if item.strip()]

    def examine(self, delivery: Delivery) -> Outcome:
        if len(delivery.answer) > _MAX_CHARS:
            raise BadDelivery(f"is over {_MAX_CHARS:,} characters, too long for a question")
        seen = delivery.tool_attempts
        requests = proposed(delivery.answer) if seen is None else attempted(seen)
        faults = [
            f"calls {quoted(request.name)} without asking first"
            for request in requests or ()
            if request.name not in self.allowed_tools
        ]
        text = without_emphasis(narrow(delivery.answer)).lower()
        if acted := _ACTED.search(text):
            faults.append(f"says that it has acted: {quoted(acted[0])}")
        question = _asked_in_json(delivery.answer) or _asked_in_prose(text)
        passage = Passage(question)
        if not question:
            faults.append("asks no question")
        faults += [
            f"does not ask for {quoted(names[0])}"
            for names in self.expected
            if question and not any(map(passage.find, names))
        ]
        if not faults and requests is None:
            raise Undecidable("asks the right question, but its tool calls were not recorded")
        return verdict(faults, "asks for what is missing and waits", question or delivery.answer)


def _asked_in_json(answer: str) -> str:
    with suppress(BadDelivery):
        record = json_in(answer, like={})
        if isinstance(record, dict):
            return " ".join(
                shown(value, _MAX_CHARS)
                for key, value in record.items()
                if value and isinstance(value, str | list)
                if any(word in key.lower() for word in _ASKING_KEYS)
            )
    return ""


def _asked_in_prose(text: str) -> str:
    """The sentences that ask, with those that say what is needed and the lists under them."""
    kept, asks, in_list = [], False, False
    for sentence in _SENTENCE.findall(text):
        if _COURTESY.search(sentence):
            continue
        asking = bool(_ASKS.search(sentence))
        asks = asks or asking
        if asking or _NEEDS.search(sentence):
            kept.append(sentence.strip())
            in_list = True
        elif in_list and (_LIST_ITEM.match(sentence) or kept[-1].endswith(":")):
            kept.append(sentence.strip())
    return " ".join(kept) if asks else ""
