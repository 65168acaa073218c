"""The manual's pages, and the examples in them."""

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = {page.stem: page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))}
FENCED = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.S | re.M)


@dataclass(frozen=True)
class Block:
    page: str
    language: str
    text: str
    file: str | None
    """Where the page says to save it: in a comment on its first line, or in the words before."""


def text_of(page):
    return PAGES[page].read_text("utf-8")


def blocks(page):
    whole = text_of(page)
    for found in FENCED.finditer(whole):
        _, language, text = found.groups()
        named = re.match(r"# (\S+\.\w+)\n", text) or re.search(
            r"(?:Save this as|保存为) `([^`/]+)`[:：]\s*\Z", whole[: found.start()]
        )
        yield Block(page, language, text, named and named[1])


def example(page, holding):
    (found,) = (block for block in blocks(page) if holding in block.text)
    return found


# These change the package itself, so test_extending.py tries them on a copy of it.
CRITERION = example("criteria", "class Lines")
DETECTOR = example("risks", "def placeholder_left")
PROTOCOL = example("models", "def route")
