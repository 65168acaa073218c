"""A reply without the reasoning that some models write into it."""

import re

_NAMES = r"think|thinking|thoughts?|reasoning|reflection|scratchpad|seed:think|思考"
_TAG = re.compile(
    rf"[<◁](?P<closing>/)?(?:{_NAMES})[>▷]"
    r"|\[(?P<bracket>/)?THINK\]"
    r"|<\|(?:begin|(?P<end>end))_of_thought\|>"
    r"|<\|channel\|>(?:analysis|(?P<final>final))<\|message\|>",
    re.IGNORECASE,
)
_FENCE = re.compile(r"\s*+(`{3,}+[\w-]*+[ \t\r]*+\n)")
_WRAPPERS = (("<answer>", "</answer>"), ("<|begin_of_solution|>", "<|end_of_solution|>"))
_QUOTES = {"`": "`", '"': '"', "'": "'", "“": "”", "‘": "’", "「": "」"}
_CALLED_A_TAG = re.compile(r" ?(?:tags?\b|tokens?\b|标签|标记)")


def without_reasoning(reply: str) -> str:
    """What follows the reasoning. Empty if the reasoning never ends.

    Reasoning comes first. It opens the reply, or the chat template opened it and only the closing
    tag shows. A tag that is quoted, or opens in the middle of a line, is part of the answer.
    """
    if "<" not in reply and "◁" not in reply and "THINK]" not in reply:
        return reply.strip()
    fence = _FENCE.match(reply)
    start = fence.end() if fence else 0
    answer = _outside_reasoning(reply[start:])
    if answer is None:
        return _unwrapped(reply.strip())
    if fence and answer.count("```") % 2:
        # The fence that held the reasoning either closes at once or holds the answer too.
        answer = answer[3:].lstrip() if answer.startswith("```") else fence[1] + answer
    return _unwrapped(answer)


def _outside_reasoning(text: str) -> str | None:
    """None if there is no reasoning."""
    kept: list[str] = []
    position, inside, mentioned, found = 0, False, False, False
    for tag in _TAG.finditer(text):
        closes = tag.lastgroup is not None
        if inside:
            if closes and not _quoted(text, tag):
                position, inside = tag.end(), False
        elif not closes:
            inside = not mentioned and _opens_a_block(text, position, tag)
            if inside:
                kept.append(text[position : tag.start()])
            mentioned, found = not inside, found or inside
        elif not (mentioned or _is_mention(text, position, tag)):
            kept, position, found = [], tag.end(), True
        else:
            mentioned = True
    if not found:
        return None
    return "".join(kept if inside else [*kept, text[position:]]).strip()


def _opens_a_block(text: str, position: int, tag: re.Match[str]) -> bool:
    if _CALLED_A_TAG.match(text, tag.end()):
        return False
    before = text[position : tag.start()].rstrip(" \t")
    return not before or (before.endswith("\n") and before.count("```") % 2 == 0)


def _quoted(text: str, tag: re.Match[str]) -> bool:
    before, after = text[tag.start() - 1 : tag.start()], text[tag.end() : tag.end() + 2]
    return _QUOTES.get(before) == after[:1] and after != "``"


def _is_mention(text: str, position: int, tag: re.Match[str]) -> bool:
    if _quoted(text, tag) or _CALLED_A_TAG.match(text, tag.end()):
        return True
    line = text[position : tag.start()].rpartition("\n")[2].lstrip()
    in_a_json_string = line.startswith(("{", "[", '"')) and line.count('"') % 2 == 1
    in_a_sentence = line.endswith(" ") and text[tag.end() : tag.end() + 1] in (" ", ".", ",")
    return in_a_json_string or (in_a_sentence and line[-2:-1].islower())


def _unwrapped(answer: str) -> str:
    for opening, closing in _WRAPPERS:
        if answer.startswith(opening) and answer.endswith(closing) and answer.count(opening) == 1:
            return answer[len(opening) : -len(closing)].strip()
    return answer.removesuffix("<|return|>")
