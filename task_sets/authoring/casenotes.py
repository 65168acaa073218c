"""Facts told in prose: a family's phrasebook, and reading its sentences back.

The phrasebook is the YAML file beside the family. Under `say`, each topic has templates in which
`{name}` is a slot and `<a|b>` a choice of wording. A topic that starts with `~` looks like its
namesake and establishes nothing. Long documents may be kept under `texts`.
"""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

import yaml

from sqbench_pipeline.task_sets.authoring import Fields, Rng, solved_by

Fact = tuple[str, dict[str, str]]


@cache
def phrasebook(module_file: str) -> Fields:
    text = Path(module_file).with_suffix(".yaml").read_text(encoding="utf-8")
    return dict(yaml.load(text, Loader=getattr(yaml, "CBaseLoader", yaml.BaseLoader)))


def say(rng: Rng, phrases: Fields, topic: str, /, **slots: object) -> str:
    template = rng.choice(phrases["say"][topic])
    return re.sub("<(.*?)>", lambda m: rng.choice(m[1].split("|")), template).format(**slots)


@cache
def _pattern(template: str) -> re.Pattern[str]:
    choices = re.sub(
        "<(.*?)>", lambda m: "(?:" + m[1].replace("\\|", "|") + ")", re.escape(template)
    )
    return re.compile(re.sub(r"\\{(\w+)\\}", r"(?P<\1>.+?)", choices))


@cache
def _landmark(template: str) -> str:
    """The longest fixed run of words. Looking for it is far cheaper than compiling a pattern."""
    return max(re.split(r"<.*?>|{\w+}", template), key=len)


def heard(phrases: Fields, sentence: str) -> Fact:
    """The topic and slots of a sentence. One that establishes nothing has the topic `~`."""
    for topic, templates in phrases["say"].items():
        for template in () if topic.startswith("~") else templates:
            if _landmark(template) in sentence and (
                found := _pattern(template).fullmatch(sentence)
            ):
                return topic, found.groupdict()
    return "~", {}


def solved_reading(
    solve: Callable[..., object],
    phrases: Fields,
    **options: str | int | bool,
) -> Fields:
    """As `solved_by`, for a `solve(phrases, ...)` that reads prose back."""
    known = phrases | {"say": {k: v for k, v in phrases["say"].items() if k[0] != "~"}}
    known.pop("texts", None)
    return solved_by(solve, known, **options)
