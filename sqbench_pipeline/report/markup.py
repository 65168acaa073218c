"""HTML from plain values. A string is always text; only what `h` returns is markup.

Every run writes a report, and a template engine takes longer to load and compile than that may.
"""

import re
from collections.abc import Iterable, Sequence
from html import escape
from typing import TypeAlias

from sqbench_pipeline.wording import printable


class Html(str):
    __slots__ = ()


Content: TypeAlias = "str | int | Iterable[Content] | None"
NOTHING = Html()


def join(*parts: Content) -> Html:
    return Html("".join(map(_markup, parts)))


def _markup(part: Content) -> str:
    if isinstance(part, Html):
        return part
    if isinstance(part, str | int):
        return escape(printable(str(part)))
    return "".join(map(_markup, part or ()))


def h(selector: str, *children: Content, **attributes: str | float | None) -> Html:
    """`h("td.number.dim", 3, aria_label="three")`. An attribute that is None is left out."""
    tag, *classes = selector.split(".")
    opening = f'{tag} class="{" ".join(classes)}"' if classes else tag
    for name, value in attributes.items():
        if value is not None:
            text = f"{value:.1f}" if isinstance(value, float) else _markup(str(value))
            opening += f' {name.replace("_", "-")}="{text}"'
    return Html(f"<{opening}>{join(*children)}</{tag}>")


def table(label: str, header: Sequence[Content], rows: Iterable[Html], kind: str = "") -> Html:
    """In a box that scrolls sideways, by keyboard too, where the screen is narrower."""
    head = h("tr", (_as_cell(cell, "th", scope="col") for cell in header))
    whole = h(f"table{kind}", h("thead", head), h("tbody", rows))
    return h("div.scroll", whole, role="region", tabindex=0, aria_label=label)


def row(title: Content, *cells: Content, kind: str = "") -> Html:
    return h(f"tr{kind}", h("th", title, scope="row"), (_as_cell(cell, "td") for cell in cells))


def _as_cell(content: Content, tag: str, **attributes: str) -> Html:
    if isinstance(content, Html) and content.startswith(("<td", "<th")):
        return content
    return h(tag, content, **attributes)


def terms(pairs: Iterable[tuple[str, Content]]) -> Html:
    """A term with no value is left out."""
    return h("dl.terms", (h("div", h("dt", a), h("dd", b)) for a, b in pairs if b is not None))


def unlinked(markup: Html) -> Html:
    """Without the links to other files. Text cannot match, since its `<` is escaped."""
    return Html(re.sub(r'<a href="[^#"][^"]*"', "<a", markup))
