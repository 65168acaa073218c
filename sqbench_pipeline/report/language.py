"""The report's wording. Each file in words/ maps a key to its English and its Chinese."""

import json
import re
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Literal

Language = Literal["en", "zh"]


@cache
def _phrases(topic: str) -> dict[str, list[str]]:
    return dict(json.loads((Path(__file__).parent / "words" / f"{topic}.json").read_bytes()))


class Words:
    def __init__(self, language: Language) -> None:
        self.language = language
        self._all = self.on("names", "answer", "overview", "method", "notes")

    def on(self, *topics: str) -> dict[str, str]:
        column = int(self.language == "zh")
        return {key: both[column] for topic in topics for key, both in _phrases(topic).items()}

    def __call__(self, key: str, **values: object) -> str:
        counted = {name: f"{v:,}" if isinstance(v, int) else v for name, v in values.items()}
        return self._all[key].format_map(counted)

    def name(self, kind: str, code: str) -> str:
        """A code that has no name here stands for itself."""
        return self._all.get(f"{kind}.{code}", code)

    def some(self, names: Sequence[str], most: int = 5) -> str:
        shown = self("comma").join(names[:most])
        return (
            self("and_more", shown=shown, more=len(names) - most, total=len(names))
            if names[most:]
            else shown
        )

    def sentences(self, *sentences: str | None) -> str:
        return self("space").join(filter(None, sentences))

    def note(self, english: str) -> str:
        """One of the leaderboard's notes or reasons. One that is not in words/ stays English."""
        for key, (template, _) in _phrases("notes").items() if self.language != "en" else ():
            pattern = re.sub(r"\\{(\w+)\\}", r"(?P<\1>.+)", re.escape(template))
            if found := re.fullmatch(pattern, english):
                values = found.groupdict()
                if "reason" in values:
                    values["reason"] = self.note(values["reason"])
                if "statuses" in values:
                    values["statuses"] = self("comma").join(
                        map(self._status_count, values["statuses"].split(", "))
                    )
                return self(key, **values)
        return english

    def _status_count(self, english: str) -> str:
        count, _, status = english.partition(" ")
        return self("status_count", count=count, status=self.name("status", status))


def language_of(prompts: Iterable[str]) -> Language:
    """Chinese if most prompts are. A Chinese prompt may well hold more code than characters."""
    votes = [
        sum("\u4e00" <= c <= "\u9fff" for c in text) * 8 > sum(map(str.isalpha, text))
        for text in (prompt[:300] for prompt in prompts)
    ]
    return "zh" if sum(votes) * 2 > len(votes) else "en"
