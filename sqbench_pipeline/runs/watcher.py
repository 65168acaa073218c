"""Where a run reports its progress."""

from pathlib import Path

from sqbench_pipeline.gate.verdict import Verdict
from sqbench_pipeline.providers.metering import Metered
from sqbench_pipeline.tasks.task import Task
from sqbench_pipeline.trace import Trace


class Watcher:
    """This one ignores everything. The CLI's draws it."""

    def note(self, text: str) -> None:
        pass

    def sending(self, evaluation: str, trials: int) -> None:
        pass

    def spent(self, evaluation: str, request: Metered) -> None:
        pass

    def recorded(self, evaluation: str, task: Task, trace: Trace) -> None:
        pass

    def sent_all(self) -> None:
        pass

    def decided(self, evaluation: str, verdict: Verdict, saved_as: Path) -> None:
        pass
