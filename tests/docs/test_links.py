"""The docs' links lead somewhere."""

import re

from docs.pages import FENCED, PAGES, text_of


def anchors(page):
    headings = re.findall(r"^#+ (.*)", FENCED.sub("", page.read_text("utf-8")), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links():
    broken = []
    for title, page in PAGES.items():
        prose = re.sub(r"`[^`\n]*`", "", FENCED.sub("", text_of(title)))
        for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose):
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {link}")
    assert broken == []


def test_the_readme_links_every_page():
    readme = text_of("README")
    assert [title for title in PAGES if f"(docs/{title}.md" not in readme] == ["README"]
