"""Writing a log: each colleague has a voice, and a verdict is put together from several banks."""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from functools import cache
from itertools import groupby
from pathlib import Path

from sqbench_pipeline.task_sets.authoring import Fields, Lang, Rng
from sqbench_pipeline.task_sets.authoring.casenotes import phrasebook, say

from .reading import pointers, whens


@cache
def wording(module_file: str, lang: Lang) -> Fields:
    """A family's phrasebook in one language, over its policy's and the one that all logs share.

    Under `texts` the family gives `proof`, the papers that would settle each topic, and
    `shop_talk`, which settles nothing.
    """
    policy = Path(__file__).with_name(phrasebook(module_file)["log"])
    phrases: Fields = {"lang": lang, "say": {}, "texts": {}}
    for book in map(phrasebook, (__file__, str(policy), module_file)):
        for part in ({k: v for k, v in book.items() if k not in ("zh", "en")}, book.get(lang, {})):
            phrases |= part | {key: phrases[key] | part.get(key, {}) for key in ("say", "texts")}
    return phrases


class Log:
    """A `day` counts working days from the opening. Within a day, posts go in order of `turn`."""

    def __init__(self, rng: Rng, phrases: Fields, opened: date | str, people: Sequence[str]):
        self.rng, self.phrases, self.texts = rng, phrases, phrases["texts"]
        self.opened = date.fromisoformat(str(opened))
        self.raised: list[Fields] = []
        self.posts: list[tuple[int, int, str, str]] = []
        voices = rng.shuffled(list(phrases["voices"]))
        self.voices = {who: voices[n % len(voices)] for n, who in enumerate(people)}
        # Each keeps to a couple of the voice's greetings and sign-offs.
        self.habits = {
            who: [rng.sample(phrases["voices"][voice][key], 2) for key in ("openers", "closers")]
            for who, voice in self.voices.items()
        }

    def on(self, day: int) -> date:
        weeks, weekday = divmod(self.opened.weekday() + day, 5)
        return self.opened + timedelta(7 * weeks + weekday - self.opened.weekday())

    def free(self, day: int, people: Sequence[str]) -> list[str]:
        """Those who raised nothing that day. Nobody raises two, so a name and a day mean one."""
        today = self.on(day)
        taken = [matter["who"] for matter in self.raised if matter["day"] == today]
        return [who for who in people if who not in taken]

    def tell(self, day: int, turn: int, who: str, topic: str, said: Fields) -> None:
        self._post(day, turn, who, say(self.rng, self.phrases, topic, **said))

    def bring_up(self, day: int, turn: int, who: str, topic: str, said: Fields) -> Fields:
        self.tell(day, turn, who, topic, said)
        self.raised.append({"who": who, "day": self.on(day), "topic": topic, "views": {}})
        return self.raised[-1]

    def name(self, matter: Fields, day: int, speaker: str) -> str:
        when = self.rng.choice(whens(self.phrases, matter["day"], self.on(day)))
        return self.rng.choice(pointers(self.phrases, matter, self.raised, speaker, when))

    def reply(
        self, day: int, turn: int, who: str, move: str, matter: Fields, /, **said: object
    ) -> None:
        """`move` is yes, no or a topic of the policy. In capitals, the speaker has no say."""
        proof = self.rng.choice(self.texts["proof"][matter["topic"].lstrip("~")])
        ref, kind = self.name(matter, day, who), move.lower()
        if kind not in self.phrases["verdicts"]:
            self.tell(day, turn, who, kind, said | {"ref": ref, "proof": proof})
            return
        voice, lead = self.voices[who], self._lead(who, move, matter["views"])
        why = [self.rng.choice(lead)] if lead else []
        if not why or self.rng.chance(0.6):
            reasons = self.texts["reasons"][kind if self.rng.chance(0.6) else "either"]
            why.append(self.rng.choice(reasons).format(proof=proof))
        text = self.rng.choice(self.texts["frames"][voice]).format(
            ref=ref,
            why=self.texts["then"].join(why),
            verdict=self.rng.choice(self.phrases["verdicts"][kind][voice]),
        )
        self._post(day, turn, who, re.sub(r"(^|[.?] )[a-z]", lambda m: m[0].upper(), text))
        matter["views"].pop(who, None)
        matter["views"][who] = kind

    def text(self, head: str, chatty: Sequence[str]) -> str:
        """The whole log, with small talk among `chatty` mixed in."""
        last = max(day for day, *_ in self.posts)
        for talk in self.texts["shop_talk"] + self.rng.sample(self.texts["small_talk"], 6):
            day, lines = self.rng.integer(0, last), talk.split(" // ")
            people = self.rng.shuffled(self.free(day, chatty))
            for place, post in enumerate(zip(people, lines, strict=False), self.rng.integer(0, 99)):
                self.posts.append((day, place, *post))
        entries = []
        for day, group in groupby(sorted(self.posts), lambda post: post[0]):
            posts, today = list(group), self.on(day)
            minutes = sorted(self.rng.sample(range(510, 1090), len(posts)))
            stamp = {"date": today, "weekday": self.phrases["weekdays"][today.weekday()]}
            for at, (_, _, who, text) in zip(minutes, posts, strict=True):
                time = f"{at // 60:02}:{at % 60:02}"
                entries.append(self.texts["entry"].format(**stamp, time=time, who=who, text=text))
        return f"{head}\n{''.join(entries)}"

    def _lead(self, who: str, move: str, views: dict[str, str]) -> list[str]:
        """How a verdict opens. No opening is kept for outsiders, or it would give them away."""
        kind, leads = move.lower(), self.texts["leads"]
        if views.get(who, kind) != kind:
            return list(leads["second_thoughts"])
        if views and list(views.values())[-1] != kind and self.rng.chance(0.7):
            return list(leads["dissent"])
        if self.rng.chance(0.15 if move.islower() else 0.5):
            return list(leads["involved"])
        return list(leads[f"{kind}_after_all"]) * (who not in views and self.rng.chance(0.5))

    def _post(self, day: int, turn: int, who: str, text: str) -> None:
        opener, closer = (self.rng.choice(h) * self.rng.chance(0.15) for h in self.habits[who])
        self.posts.append((day, 100 * turn + self.rng.integer(0, 99), who, opener + text + closer))
