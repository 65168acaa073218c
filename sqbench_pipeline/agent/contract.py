"""What the runner asks of anything that attempts tasks."""

from dataclasses import dataclass
from typing import Protocol

from sqbench_pipeline.providers.metering import Meter
from sqbench_pipeline.providers.reply import FaultKind
from sqbench_pipeline.tasks.task import Task
from sqbench_pipeline.trace import Trace


class Recorder(Meter, Protocol):
    """One trial's line to the journal. The agent keeps `turn` at the current turn, from 1."""

    turn: int

    def tool_requested(self, step: int, name: str, arguments: str) -> None:
        """Record a tool request before anything is done about it."""


@dataclass(frozen=True, slots=True)
class Attempted:
    """`fault` is set if the trial ended because no answer came back, which may be an outage.

    `metered` is false if model calls may have been made that the recorder never saw.
    """

    trace: Trace
    waited_ms: float = 0
    fault: FaultKind | None = None
    metered: bool = True


class Agent(Protocol):
    async def attempt(self, task: Task, recorder: Recorder) -> Attempted:
        """Do the task once. StopSending passes through, and the trial then stays not run."""

    async def is_up(self, recorder: Recorder) -> bool:
        """Whether a trivial request succeeds, to tell an outage from a task's own fault."""
