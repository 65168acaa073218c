"""Real Chromium, driven by Playwright. A test module imports the `chromium` and `tab` fixtures."""

import shutil
from dataclasses import dataclass, field
from typing import Any

import pytest

# No name resolves, so nothing is reachable but files and servers on loopback.
ARGUMENTS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@dataclass
class Tab:
    """`errors` gathers console errors and uncaught exceptions; `requests` every URL asked for."""

    page: Any
    errors: list[str] = field(default_factory=list)
    requests: list[str] = field(default_factory=list)


def launch(playwright):
    return playwright.chromium.launch(executable_path=shutil.which("chromium"), args=ARGUMENTS)


def open_tab(browser, *, offline=True, width=1280, height=900, **options):
    """A page on loopback needs `offline=False`."""
    viewport = {"width": width, "height": height}
    context = browser.new_context(offline=offline, viewport=viewport, **options)
    context.set_default_timeout(15_000)
    opened = Tab(context.new_page())
    opened.page.on("console", lambda line: line.type == "error" and opened.errors.append(line.text))
    opened.page.on("pageerror", lambda error: opened.errors.append(str(error)))
    opened.page.on("request", lambda request: opened.requests.append(request.url))
    return opened


@pytest.fixture(scope="module")
def chromium():
    """One browser a module: while Playwright is open, its event loop blocks `asyncio.run`."""
    if not shutil.which("chromium"):
        pytest.skip("there is no `chromium` on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = launch(playwright)
        yield browser
        browser.close()


@pytest.fixture
def tab(chromium):
    """Open tabs, with the options of `open_tab`, and close them after the test."""
    opened = []

    def start(**options):
        opened.append(open_tab(chromium, **options))
        return opened[-1]

    yield start
    for each in opened:
        each.page.context.close()
