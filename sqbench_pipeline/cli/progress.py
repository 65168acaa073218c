"""A run's progress: a bar for each model on a terminal, plain lines anywhere else."""

import os
import sys
from collections import Counter
from dataclasses import dataclass, field
from datetime import timedelta
from decimal import Decimal
from pathlib import Path
from time import monotonic, thread_time
from typing import TYPE_CHECKING

from sqbench_pipeline.cli.terminal import say
from sqbench_pipeline.gate.verdict import Verdict
from sqbench_pipeline.leaderboard.table import amounts
from sqbench_pipeline.providers.metering import Metered
from sqbench_pipeline.runs.watcher import Watcher
from sqbench_pipeline.scoring.grading import passes_at_a_glance
from sqbench_pipeline.scoring.version import NO_JUDGE, judging_of
from sqbench_pipeline.tasks.task import Task
from sqbench_pipeline.trace import Trace
from sqbench_pipeline.wording import printable

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.live import Live

PLAIN_LINE_EVERY_S = 10
# Counting passes early must not slow the sending, so it gets this head start and share of the time.
GLANCING_S, GLANCING_SHARE = 0.03, 0.005


@dataclass
class _Line:
    total: int
    started: float = field(default_factory=monotonic)
    counts: Counter[str] = field(default_factory=Counter)
    spend: dict[str, Decimal] = field(default_factory=dict)

    def __str__(self) -> str:
        counts, done = self.counts, self.counts["done"]
        parts = [f"{done:,}/{self.total:,}", f"{counts['passed']:,} passed"]
        if counts["to grade"]:
            parts.append(f"{counts['to grade']:,} to grade")
        cost = amounts(dict(self.spend), not counts["unknown"])
        parts += [f"{counts['errors']:,} errors", f"cost {cost}"]
        if 0 < done < self.total:
            left = (monotonic() - self.started) / done * (self.total - done)
            parts.append(f"{timedelta(seconds=round(left))} left")
        return "  ".join(parts)


class Progress(Watcher):
    def __init__(self) -> None:
        self.verdict_lines: list[str] = []
        self.all_passed = True
        self._lines: dict[str, _Line] = {}
        self._live: Live | None = None
        self._said_at = self._began_at = monotonic()
        self._glanced_s = 0.0

    def note(self, text: str) -> None:
        say(text)

    def sending(self, evaluation: str, trials: int) -> None:
        self._lines[evaluation] = _Line(trials)
        if self._live is None and sys.stderr.isatty() and os.environ.get("TERM") != "dumb":
            from rich.console import Console
            from rich.live import Live

            self._live = Live(console=Console(stderr=True), get_renderable=self._bars)
            self._live.start()

    def spent(self, evaluation: str, request: Metered) -> None:
        line = self._lines[evaluation]
        if cost := request.estimated:
            line.spend[cost.currency] = line.spend.get(cost.currency, 0) + cost.amount
        elif request.usage is None or request.usage.total_tokens:
            line.counts["unknown"] += 1

    def recorded(self, evaluation: str, task: Task, trace: Trace) -> None:
        counts, passed = self._lines[evaluation].counts, self._glance(task, trace)
        counts["done"] += 1
        counts["to grade" if passed is None else "passed"] += passed is not False
        counts["errors"] += trace.status == "error"
        if self._live is None and monotonic() - self._said_at > PLAIN_LINE_EVERY_S:
            self._say_lines()

    def sent_all(self) -> None:
        if self._live:
            self._live.stop()
        else:
            self._say_lines()

    def decided(self, evaluation: str, verdict: Verdict, saved_as: Path) -> None:
        self.all_passed &= verdict.passed
        who = f"{evaluation} (baseline)" if verdict.report.own.kind == "baseline" else evaluation
        if judging_of(str(verdict.report.conditions.get("scorer_version"))) == NO_JUDGE:
            who += " (no judge)"
        outcome = "PASSED" if verdict.passed else "FAILED"
        self.verdict_lines += [
            f"Gate {outcome}: {who} under {verdict.policy.name} ({os.path.relpath(saved_as)}.md)",
            *(f"  {check.code}: {check.detail}" for check in verdict.checks if not check.passed),
        ]

    def _glance(self, task: Task, trace: Trace) -> bool | None:
        if trace.status != "completed":
            return False
        if self._glanced_s > GLANCING_S + GLANCING_SHARE * (monotonic() - self._began_at):
            return None
        since = thread_time()
        passed = passes_at_a_glance(task, trace)
        self._glanced_s += thread_time() - since
        return passed

    def _say_lines(self) -> None:
        self._said_at = monotonic()
        for evaluation, line in self._lines.items():
            say(f"{evaluation}: {line}")

    def _bars(self) -> "RenderableType":
        from rich.progress_bar import ProgressBar
        from rich.table import Table
        from rich.text import Text

        grid = Table.grid(padding=(0, 2))
        for evaluation, line in list(self._lines.items()):
            bar = ProgressBar(line.total, line.counts["done"], width=16)
            grid.add_row(Text(printable(evaluation.partition("@")[0])), bar, Text(str(line)))
        return grid
