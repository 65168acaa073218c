"""How a reply points back at a matter, and reading a log. All of it runs in a reference too."""

import re
from collections.abc import Iterator
from datetime import date

from sqbench_pipeline.task_sets.authoring import Fields
from sqbench_pipeline.task_sets.authoring.casenotes import heard

_MONTHS = "January February March April May June July August September October November December"


def spoken(lang: str, day: date | str) -> str:
    """A day as people say it, without the year."""
    month, number = int(str(day)[5:7]), int(str(day)[8:10])
    return f"{month}月{number}日" if lang == "zh" else f"{number} {_MONTHS.split()[month - 1]}"


def whens(phrases: Fields, day: date, today: date) -> list[str]:
    """Every way to say when something was raised."""
    words, gap, weekday = phrases["when"], (today - day).days, day.weekday()
    ways: list[str] = words["days"][gap : gap + 1]
    if gap:
        ways.append(words["date"].format(day=spoken(phrases["lang"], day)))
        if (weeks := (gap + weekday) // 7) < len(words["weeks"]):
            ways.append(words["weeks"][weeks].format(weekday=phrases["weekdays"][weekday]))
    return ways


def pointers(
    phrases: Fields, matter: Fields, raised: list[Fields], speaker: str, when: str
) -> list[str]:
    """Every way in which the speaker may name a matter: by author and time, never by subject."""
    who = phrases.get("self", speaker) if speaker == matter["who"] else matter["who"]
    own = [other["day"] for other in raised if other["who"] == matter["who"]]
    forms = phrases["names"] + phrases.get("latest", []) * (matter["day"] == own[-1])
    nth = own.index(matter["day"]) + 1
    return [form.format(who=who, when=when, nth=nth) for form in forms]


def posts_in(phrases: Fields, layout: str, log: str) -> Iterator[Fields]:
    """The posts that could change something, each with its `day`, `who`, `kind` and `said`.

    `layout` finds a post's date, author and text. A reply also has the matter that it is about,
    under `ref`. A matter is the very post that raised it, so a policy can keep its fate there.
    """
    raised: list[Fields] = []
    verdicts = {
        words.lower(): verdict
        for verdict, banks in phrases["verdicts"].items()
        for bank in banks.values()
        for words in bank
    }

    def named(text: str, post: Fields) -> list[Fields]:
        found, lower = [], text.lower()
        for matter in raised:
            if matter["who"] in text or matter["who"] == post["who"]:
                ways = [w for w in whens(phrases, matter["day"], post["day"]) if w in text]
                # With no day in the text, a name that needs none may still be there.
                for when in ways or ["?"] * ("latest" in phrases):
                    names = pointers(phrases, matter, raised, post["who"], when)
                    if any(name.lower() in lower for name in names):
                        found.append(matter)
                        break
        return found

    for day, who, text in re.findall(layout, log):
        kind, said = _meaning(phrases, verdicts, text)
        post = {"day": date.fromisoformat(day), "who": who, "kind": kind, "said": said}
        if "ref" in said:
            about = {key: named(said[key], post) for key in ("ref", "other") if key in said}
            # Small talk may sound like a verdict, but it names no matter.
            if all(about.values()):
                yield post | {key: matter for key, (matter,) in about.items()}
        elif kind != "~":
            raised.append(post)
            yield post


def _meaning(phrases: Fields, verdicts: Fields, text: str) -> tuple[str, dict[str, str]]:
    for voice in phrases["voices"].values():
        for opener, closer in zip(voice["openers"], voice["closers"], strict=True):
            text = text.removeprefix(opener).removesuffix(closer)
    kind, said = heard(phrases, text)
    lower = text.lower()
    for words, verdict in verdicts.items() if kind == "~" else ():
        if words in lower:
            return verdict, {"ref": text}
    return kind, said
