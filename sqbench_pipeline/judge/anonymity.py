"""Keeping from the judge which model it is grading, when the delivery itself says so."""

import re
from collections.abc import Callable, Iterable
from functools import partial

_INTRODUCTION = r"\bI am|\bI['’]m|\bmy name is|\bas(?= \S+,)|我是|我叫|作为"
_FAMILIES = (
    r"(?:chat)?gpt|claude|gemini|deepseek|qwen|(?:chat)?glm|kimi|llama|mistral|grok|doubao"
    r"|通义千问|智谱清言|文心一言|豆包"
)
_ID = re.compile(r"(?=.*[A-Za-z])(?=.*\d|.*[A-Za-z][-/][A-Za-z]).{5,}")
_ALONE = r"(?<![A-Za-z0-9])(?:{})(?![A-Za-z0-9])"


class Anonymiser:
    """A name such as `fast` is also a word, so only IDs and self-introductions are replaced."""

    def __init__(self, names: Iterable[str]) -> None:
        self._ids = sorted({name for name in names if _ID.fullmatch(name)}, key=lambda n: -len(n))

    def hider(self, task_text: str) -> Callable[[str], str]:
        """A name that the task itself mentions is its subject, and stays."""
        ids = "|".join(map(re.escape, self._ids)) or "(?!)"
        introduced = rf"(?P<lead>(?:{_INTRODUCTION}) ?)(?P<family>{_FAMILIES})(?:[-.]?[a-z0-9]+)*"
        pattern = re.compile(f"{introduced}|{_ALONE.format(ids)}", re.IGNORECASE | re.ASCII)
        mentioned = task_text.casefold()

        def hidden(found: re.Match[str]) -> str:
            if (found["family"] or found[0]).casefold() in mentioned:
                return found[0]
            return f"{found['lead'] or ''}[model]"

        return partial(pattern.sub, hidden)
