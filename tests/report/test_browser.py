"""The pages in real Chromium, opened from disk with the network off."""

import json
from pathlib import Path
from urllib.parse import urlencode

import pytest

from fakes.browser import chromium, tab  # noqa: F401
from fakes.rounds import Round, office_round, said
from sqbench_pipeline.report import evidence
from sqbench_pipeline.report.building import write_report
from sqbench_pipeline.tasks.task import Task

PRINTED_WIDTH = 700
HOSTILE = (
    "</script><script>window.ran=1</script><img src=x onerror=window.ran=1> =cmd|' /C'!A0 |\n|"
)


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    played = office_round(tmp_path_factory.mktemp("office"), 7, tasks=110)
    with pytest.MonkeyPatch.context() as patch:  # so that trials cross files and queries
        patch.setattr(evidence, "FILE_BYTES", 50_000)
        patch.setattr(evidence, "TRIALS_PER_QUERY", 300)
        write_report(played.store, None, played.root / "en")
    write_report(played.store, None, played.root / "zh", lang="zh", public=True)
    return played


@pytest.fixture
def visit(tab):  # noqa: F811
    """Open a page. No test may leave an error in the console or reach for the network."""
    opened = tab()

    def go(file, **place):
        opened.page.goto("about:blank")
        opened.page.goto(file.as_uri() + (f"#{urlencode(place)}" if place else ""))
        opened.page.wait_for_selector("h1")
        return opened.page

    go.requests = opened.requests
    yield go
    assert opened.errors == []
    assert [url for url in opened.requests if not url.startswith(("file:", "blob:"))] == []


@pytest.mark.parametrize("site", ["en", "zh"])
def test_every_page_fits_a_phone_and_a_sheet(office, visit, site):
    task = "#3" if site == "zh" else office.tasks[2].id
    pair = {"task": task, "model": "scripted-01", "versus": "scripted-stopped"}
    for name, place in [("index", {}), ("model-6", {}), ("tasks", {}), ("tasks", pair)]:
        page = visit(office.root / site / f"{name}.html", **place)
        assert page.locator("svg:not([aria-label])").count() == 0
        assert "undefined" not in page.inner_text("main")
        for media, width in (("screen", 360), ("print", PRINTED_WIDTH)):
            page.emulate_media(media=media)
            page.set_viewport_size({"width": width, "height": 700})
            assert not page.evaluate("(scrollTo(9999, 0), scrollX)"), (name, media)


def test_the_keyboard_reaches_a_trial_which_loads_only_then(office, visit):
    page = visit(office.root / "en" / "tasks.html")
    assert [url for url in visit.requests if "/data/" in url and "grid" not in url] == []
    for _ in range(20):
        page.keyboard.press("Tab")
        if page.locator("a.mark:focus").count():
            break
    for key in ("ArrowDown", "ArrowDown", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    assert page.inner_text(".trial h2") == "scripted-02"
    assert page.inner_text("h1") == f"Task {office.tasks[2].id}"
    page.select_option("select[name=versus]", "baseline-careless")
    assert "This is a script, not a model." in page.inner_text(".trial + .trial")


def test_a_figure_leads_to_its_trials_and_to_the_marked_quotation(office, visit):
    (first, *_) = found = office.store.rows(
        """FROM findings WHERE evaluation LIKE 'scripted-04@%' AND dimension = 'fact_source'
        ORDER BY task_id"""
    )
    page = visit(office.root / "en" / "index.html")
    page.click('a[href$="model=scripted-04&dimension=fact_source"]')
    page.wait_for_selector(".grid")
    assert page.locator(".grid tbody th").all_inner_texts() == [row["task_id"] for row in found]
    page.click("a.mark")
    page.click("text=Show in place")
    assert page.inner_text(".assistant mark:focus") == first["quotation"]
    page.click("text=All tasks")
    assert page.input_value("select[name=dimension]") == "fact_source"


def test_every_cell_holds_its_own_trial(office, visit):
    shown = visit(office.root / "en" / "tasks.html").evaluate(
        """async () => {
            const grid = await theGrid, shown = [];
            for (const task of grid.tasks) for (const model of grid.models) {
                const trial = await loadTrial(grid, task, model);
                const ms = trial.trace?.turns[0].duration_ms ?? null;
                shown.push([(await loadTask(grid, task)).id, model.name, trial.completion, ms]);
            }
            return JSON.stringify(shown);
        }"""
    )
    stored = office.store.column("SELECT (task_id, model, completion, duration_ms) FROM results")
    assert set(map(tuple, json.loads(shown))) == set(stored)


def test_what_a_model_or_a_user_wrote_stays_text(tmp_path, visit):
    name, files = "<img src=x>&#'\"", {"<b>page.html": HOSTILE.encode(), "b.bin": b"\0\xff\xfe"}
    turns = [{"prompt": HOSTILE, "criteria": [{"type": "exact", "expected": "no"}]}]
    played = Round(
        tmp_path, [Task(id=f"{name}{n}", category=HOSTILE + n, turns=turns) for n in "ab"]
    )
    reply = f"{HOSTILE}\x1b[2J\u202e\u2028\0"
    played.play(name, lambda task: said(task, reply, files=files), params={HOSTILE: HOSTILE})
    played.gate(name)
    site = write_report(played.store, None, tmp_path / "site").parent
    for file in ("index", "summary", "model-1", "tasks"):
        page = visit(site / f"{file}.html")
        assert HOSTILE in page.text_content("main")
        assert page.locator("img, main script").count() == 0
    page.click("a.mark")
    assert page.text_content(".assistant pre") == f"{HOSTILE}\\u001b[2J\\u202e\u2028\\u0000"
    page.click("summary:has-text('page.html')")
    with page.expect_download() as saving:
        page.click("details[open] >> text=Download")
    assert saving.value.suggested_filename.endswith("page.html.txt")
    assert Path(saving.value.path()).read_bytes() == HOSTILE.encode()
    assert page.evaluate("window.ran") is None
    assert page.locator("img, main script").count() == 0


def test_the_policy_refuses_markup_from_a_string(office, tab):  # noqa: F811
    page = tab().page
    page.goto((office.root / "en" / "tasks.html").as_uri())
    with pytest.raises(Exception, match="TrustedHTML"):
        page.evaluate("document.body.innerHTML = '<b>'")


def test_a_missing_data_file_is_explained(office, tab, tmp_path):  # noqa: F811
    alone = tmp_path / "tasks.html"
    alone.write_bytes((office.root / "en" / "tasks.html").read_bytes())
    page = tab().page
    page.goto(alone.as_uri())
    assert "Keep the report's folder whole" in page.inner_text("[role=alert]")
