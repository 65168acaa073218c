"""Every example in the manual is followed, in its page's order. One that nothing can try fails."""

import contextlib
import re
import shutil

import pytest
from docs.fragments import CHECKS, NOT_CHECKED_HERE
from docs.given import AFTER_LINE, BEFORE_PAGE, a_project
from docs.pages import CRITERION, DETECTOR, PAGES, PROTOCOL, Block, blocks
from docs.reader import Reader, knowing

from fakes.endpoint import Endpoint

SHELLS = ("sh", "bash", "console")
QUICK_STARTS = ["README", "zh"]
# These pages start from the stored results of running.md and of a second week.
ON_RESULTS = [
    "attempt-records",
    "dagster",
    "exports",
    "gate",
    "leaderboard",
    "python-api",
    "report",
    "statistics",
    "store",
]
ON_THEIR_OWN = [page for page in PAGES if page not in ("running", *QUICK_STARTS, *ON_RESULTS)]
# An exit code of 0 would not show that these pages' examples did what they are for.
SHOWS = {
    "agent-tasks": "set_status",
    "judge": "Says that the hotel bill is over the limit",
    "review": "Gives the excess",
}


def run_shell(reader, block):
    text = block.text.replace("\\\n", "")
    if block.language == "console":
        steps = re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", text, re.M)
        assert steps, "a console block gives each command after `$ `"
    else:
        steps = [(line, "") for line in text.splitlines() if line.partition("#")[0].strip()]
    for line, printed in steps:
        assert printed in (reader.enter(line) or "")
        for start, by_hand in AFTER_LINE.items():
            if line.startswith(start):
                by_hand(reader.root)


def try_out(reader, block, commands_follow):
    if block in (CRITERION, DETECTOR, PROTOCOL):
        return
    checks = [check for cue, check in CHECKS.get(block.page, {}).items() if cue in block.text]
    if block.language in SHELLS:
        run_shell(reader, block)
    elif checks:
        checks[0](reader, block.text)
    elif block.file and commands_follow:
        reader.save(block.file, block.text)
    elif block.language == "python":
        with contextlib.chdir(reader.root):
            exec(compile(block.text, f"{block.page}.md", "exec"), {})
    else:
        excused = any(page == block.page and cue in block.text for page, cue in NOT_CHECKED_HERE)
        assert excused, f"nothing tries this example; see tests/docs/fragments.py:\n{block.text}"


def follow(reader, page):
    if prepare := BEFORE_PAGE.get(page):
        prepare(reader)
    examples = list(blocks(page))
    for number, block in enumerate(examples):
        try_out(reader, block, any(later.language in SHELLS for later in examples[number:]))
    assert SHOWS.get(page, "") in reader.shown


@pytest.fixture(scope="module")
def server():
    started = Endpoint(knowing)
    yield started
    started.stop()


@pytest.fixture
def reader(tmp_path, server):
    return Reader(tmp_path, server)


@pytest.fixture(scope="module")
def evaluated(tmp_path_factory, server):
    first = Reader(tmp_path_factory.mktemp("evaluated"), server)
    a_project(first)
    follow(first, "running")
    first.enter("sqbench run cases.xlsx -m deepseek -m qwen --batch 2027-w02")
    return first


@pytest.mark.xdist_group("docs-on-results")
def test_the_page_on_running(evaluated):
    assert "Gate PASSED: qwen@2027-w01" in evaluated.shown
    assert "vendor-b" in evaluated.shown


@pytest.mark.xdist_group("docs-on-results")
@pytest.mark.parametrize("page", ON_RESULTS)
def test_a_page_about_results(reader, evaluated, page):
    shutil.copytree(evaluated.root, reader.root, dirs_exist_ok=True)
    follow(reader, page)


@pytest.mark.xdist_group("docs-on-their-own")
@pytest.mark.parametrize("page", ON_THEIR_OWN)
def test_a_page_in_a_new_project(reader, page):
    a_project(reader)
    follow(reader, page)


@pytest.mark.xdist_group("docs-on-their-own")
@pytest.mark.parametrize("page", QUICK_STARTS)
def test_a_spreadsheet_gets_to_a_report(reader, page):
    follow(reader, page)
    assert "2/2" in reader.shown
    assert (reader.root / re.search(r"\S+index\.html", reader.shown)[0]).exists()


@pytest.mark.xdist_group("docs-on-their-own")
@pytest.mark.parametrize(
    ("language", "text", "file", "complaint"),
    [
        ("sh", "curl example\n", None, "add it to NOT_RUN"),
        ("sh", "sqbench tasks list --no-such-option\n", None, "exit 2"),
        ("console", "$ sqbench --version\nsomething else\n", None, "something else"),
        ("yaml", "new: field\n", None, "nothing tries"),
        ("yaml", "# unused.yaml\n", "unused.yaml", "nothing tries"),
    ],
)
def test_an_example_that_is_wrong_or_untried_fails(reader, language, text, file, complaint):
    with pytest.raises(AssertionError, match=complaint):
        try_out(reader, Block("exports", language, text, file), commands_follow=False)
