"""Where a reply has given its number, and what follows only explains or checks it.

Each rule needs wording that shows as much. Without that, the reply's last number stands.
"""

import re
from collections import deque

from sqbench_pipeline.criteria.markup import without_emphasis

_AMOUNT = (
    r"(?:about |approximately |约为?)?[A-Z]{0,3} ?[-$€£¥负]{0,2}\d(?:[\d/]|[.,]\d){0,40}+"
    r"(?: ?[^\s\d.,;:!?。=+×*/(){}\"-]{1,12}){0,3}?"
)
_LABEL = re.compile(
    r"(?:\banswer(?: is\b|\"? ?:|(?= *\n))|答案(?:[是为】]|\"? ?:|(?= *\n))|答:)"
    r"[\s:\"$]{0,6}+(?=[^\n]{0,80}?\d)",
    re.IGNORECASE,
)
_SUPPOSED = re.compile(
    r"(?:\b(?:if|suppose|assum\w+|whether|wrong|incorrect|your|example|not)\b"
    r"|如果|假设|若|错误|你的|例如|不)[^.。\n]{0,20}$",
    re.IGNORECASE,
)
# "Answer: 18", and then "Check: …".
_THEN_EXPLAINED = re.compile(
    rf"(?P<given>{_AMOUNT})(?: ?\([^()\n]{{1,80}}\))?[\s.。,!\"#>【-]{{1,12}}"
    r"(?i:(?:let(?:'s| me) |to |quick |double-)?(?:check|verif)|explanation|reason|steps?\b|why"
    r"|here(?:'s| is) (?:how|why|the)|because|since|note|confidence|working|solution|breakdown"
    r"|calculation|source|hope"
    r"|验[证算]|检验|解[析释题]|说明|理由|依据|因为|分析|计算过程|步骤|注|希望)"
)
# "It takes **18 hours** to fill 3 tanks."
_THEN_QUALIFIED = re.compile(
    rf"(?<=[a-z] )(?P<given>\*\*{_AMOUNT}\*\*(?: [a-z]{{1,12}}){{0,3}}?)"
    r" (?:to (?!be\b)[a-z]+|from|for|in|at|over|after|across|during|out of)\b[^\n=,;:]*$"
)
_A_GIVEN = re.compile(r"\b(?:after|in|with|for|from|of|at|by|on|if|not|or|and|to) $", re.IGNORECASE)
# "18 (9 × 2)" and "1,250 元（含 13% 的税）".
_THEN_AN_ASIDE = re.compile(
    r"(?P<given>\d[^\d\n=+×*/(:.。,-]{0,20})\((?=[^()\n]{0,200}?(?:[×÷+*]|\d [-/x] \d|每|含|其中"
    r"|保留|精确到|\b(?:each|per|out of|incl|excl|round|decimal|plus|minus|times)))"
    r"[^()\n=]{1,200}\)\D*$"
)
_RECONSIDERED = re.compile(
    r"\b(?:wait|actually|correction|sorry|oops|mistake|wrong|but|however|instead|or|maybe|perhaps"
    r"|should be|must be|final)\b"
    r"|等等|更正|不对|有误|错|抱歉|重新|但|不过|或|可能|应该?[是为]|最终",
    re.IGNORECASE,
)
_TAIL = 1000


def conclusion(text: str) -> str:
    """The reply without emphasis, up to the number that it gives as its answer."""
    bare = without_emphasis(text)
    for rule in (_explained(bare), _qualified(text), _with_an_aside(bare)):
        if rule and not _RECONSIDERED.search(rule.string, rule.end("given")):
            return without_emphasis(rule.string[: rule.end("given")])
    return bare


def _explained(text: str) -> re.Match[str] | None:
    """The number follows the last "Answer:", or opens the reply."""
    for label in deque(_LABEL.finditer(text), maxlen=1):
        supposed = _SUPPOSED.search(text, max(0, label.start() - 30), label.start())
        return None if supposed else _THEN_EXPLAINED.match(text, label.end())
    return _THEN_EXPLAINED.match(text)


def _qualified(text: str) -> re.Match[str] | None:
    line = max(text.rfind("\n") + 1, len(text) - _TAIL)
    found = _THEN_QUALIFIED.search(text, line) if text.count("**", line) == 2 else None
    return None if found and _A_GIVEN.search(text, line, found.start()) else found


def _with_an_aside(text: str) -> re.Match[str] | None:
    return _THEN_AN_ASIDE.search(text, max(0, len(text) - _TAIL)) if ")" in text else None
