"""Whole pages. Each holds its own style and script, and its policy allows only those."""

import json
from base64 import b64encode
from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from pathlib import Path

from sqbench_pipeline import __version__
from sqbench_pipeline.dimensions import DIMENSIONS
from sqbench_pipeline.report.markup import NOTHING, Content, Html, h, join, unlinked
from sqbench_pipeline.report.model_page import model_page
from sqbench_pipeline.report.sections.answer import answer
from sqbench_pipeline.report.sections.boards import industries, overall
from sqbench_pipeline.report.sections.breakdown import breakdown
from sqbench_pipeline.report.sections.gate import gate
from sqbench_pipeline.report.sections.method import conditions, method
from sqbench_pipeline.report.sections.risks import risks
from sqbench_pipeline.report.sections.spend import spend
from sqbench_pipeline.report.view import View, moment

SECTIONS = {
    "board": overall,
    "industries": industries,
    "breakdown": breakdown,
    "risks": risks,
    "spend": spend,
    "gate": gate,
    "conditions": conditions,
    "method": method,
}
_STYLES = ("page.css", "tables.css", "trials.css", "media.css")
_SCRIPTS = ("dom.js", "data.js", "grid.js", "files.js", "transcript.js", "trial.js", "routes.js")
_SITE = {"index.html": "overview", "tasks.html": "tasks", "summary.html": "summary"}


def pages(view: View) -> Iterator[tuple[str, str]]:
    """Each page's file name and text."""
    w, overview = view.words, _overview(view)
    yield "index.html", _page(view, "index.html", w("overview"), overview)
    yield "summary.html", _page(view, None, w("summary"), unlinked(overview))
    for each in view.facts.rows:
        name = view.page_of(each)
        yield name, _page(view, name, each.model, model_page(view, each))
    given = json.dumps({"words": w.on("names", "trials"), "dimensions": DIMENSIONS})
    script = f'"use strict";\nconst GIVEN = {given};\n{_static(_SCRIPTS)}'
    waiting = h("noscript", h("p", w("needs_script")))
    yield "tasks.html", _page(view, "tasks.html", w("tasks"), waiting, script)


def _overview(view: View) -> Html:
    made = {key: markup for key, section in SECTIONS.items() if (markup := section(view))}
    links = (h("a", view.words(f"{key}.title"), href=f"#{key}") for key in made)
    contents = h("nav.contents", links, aria_label=view.words("contents"))
    return join(answer(view), contents, made.values())


def _page(view: View, file: str | None, title: str, content: Content, script: str = "") -> str:
    """A page with no file name stands alone, and links to no other."""
    w, facts, style = view.words, view.facts, _static(_STYLES)
    policy = f"default-src 'none'; base-uri 'none'; form-action 'none'; style-src {_hash(style)}"
    if script:  # 'self' means nothing dependable for a file, so the script vouches for its data
        policy += f"; script-src {_hash(script)} 'strict-dynamic'; trusted-types data-files"
        policy += "; require-trusted-types-for 'script'"
    links = (
        h("a", w(key), href=name, aria_current="page" if name == file else None)
        for name, key in _SITE.items()
    )
    models = sum(each.kind == "model" for each in facts.rows)
    about = w(
        "about",
        task_set=facts.batch.task_set,
        batch=facts.batch.batch,
        tasks=facts.rows[0].planned,
        models=models,
        date=f"{max(each.run_at for each in facts.rows):%Y-%m-%d}",
    )
    edition = "edition.public" if facts.public else "edition.private" if file else "edition.summary"
    body = join(
        h("a.skip", w("skip"), href="#main"),
        h(
            "header",
            h("p.brand", w("brand"), h("span.flag", w("flag.public")) if facts.public else NOTHING),
            h("nav", links, aria_label=w("pages")) if file else NOTHING,
        ),
        h("p.about", about),
        h("main", content, id="main", tabindex=-1),
        h("footer", w("footer", version=__version__, time=moment(facts.built_at)), " ", w(edition)),
        h("script", Html(script)) if script else NOTHING,
    )
    return (
        f'<!doctype html>\n<html lang="{w("html_lang")}"><head><meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"{h('title', title, ' · ', facts.batch.batch, ' · SQBench')}\n"
        f"<style>{style}</style></head>\n<body>{body}</body></html>\n"
    )


@cache
def _static(names: tuple[str, ...]) -> str:
    return "".join((Path(__file__).parent / "static" / name).read_text("utf-8") for name in names)


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
