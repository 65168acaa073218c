"""Time the report on scripted trials: to build it, and to open it in Chromium.

    python benchmarks/report_speed.py [SIZE ...]

`after a run` is what `sqbench run` pays, imports included, with the board already counted.
`whole` is the `sqbench report` command from start to exit. Each time is the least of three.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from playwright.sync_api import sync_playwright

from fakes.browser import launch, open_tab
from fakes.rounds import Round, office_round, passing, said, short_tasks

AFTER_A_RUN = """
import gc, json, re, time
from pathlib import Path
gc.set_threshold(200_000, 20, 100)
import sqbench_pipeline.cli.evaluating
from sqbench_pipeline.statistics.stored import board_with_statistics
from sqbench_pipeline.store.store import Store

def peak_mb():  # getrusage would give the parent's peak
    return int(re.search(r"VmHWM:\\s*(\\d+)", Path("/proc/self/status").read_text())[1]) / 1024

store = Store.at(Path.cwd())
with store.snapshot():
    board, _ = board_with_statistics(store, None)
    peak, began = peak_mb(), time.perf_counter()
    cpu = time.process_time()
    from sqbench_pipeline.report.building import refresh_report
    refresh_report(store, board[0].batch, [row.evaluation for row in board])
grown = peak_mb() - peak
print(json.dumps([time.perf_counter() - began, time.process_time() - cpu, grown]))
"""


def short(root, tasks, models=1, reply=None):
    played = Round(root, short_tasks(tasks))
    for number in range(models):
        played.play(f"scripted-{number}", reply or passing(tasks // 2 + number))
    return played


SIZES = {
    "1x2200": lambda root: short(root, 2200),
    "27x220": lambda root: office_round(root, 27),
    "5000x200kB": lambda root: short(root, 5000, reply=lambda task: said(task, "word " * 40_000)),
    "1x220000": lambda root: short(root, 220_000),
}


def seconds(action):
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def opening(browser, url, shown):
    page = open_tab(browser).page
    taken = seconds(lambda: (page.goto(url), page.wait_for_selector(shown)))
    page.context.close()
    return taken


def measure(root, size):
    def python(*arguments):
        command = [sys.executable, *arguments]
        return subprocess.run(command, cwd=root, check=True, capture_output=True).stdout

    played = SIZES[size](root)
    played.store.db.close()
    wall, cpu, grown = min(json.loads(python("-c", AFTER_A_RUN)) for _ in range(3))
    whole = ("-m", "sqbench_pipeline", "report", "-o", "site")
    built = min(seconds(lambda: python(*whole)) for _ in range(3))
    print(
        f"{size}: after a run {wall:.2f} s ({cpu:.2f} s CPU, +{grown:.0f} MB); whole {built:.2f} s"
    )
    trial = f"tasks.html#task={played.tasks[-1].id}&model=scripted-0{'1' * (size == '27x220')}"
    with sync_playwright() as playwright:
        browser = launch(playwright)
        for page, shown in {"index.html": "h1", "tasks.html": ".grid", trial: ".trial"}.items():
            least = min(opening(browser, f"{root.as_uri()}/site/{page}", shown) for _ in range(3))
            print(f"  {page} opens in {least:.2f} s")
    print(f"  summary.html is {(root / 'site' / 'summary.html').stat().st_size / 1e6:.2f} MB")


if __name__ == "__main__":
    for name in sys.argv[1:] or SIZES:
        with tempfile.TemporaryDirectory() as folder:
            measure(Path(folder), name)
