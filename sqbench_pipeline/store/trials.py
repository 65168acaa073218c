"""Writing a sitting's evidence to the journal, and reading its trials back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from sqbench_pipeline.agent.contract import Attempted
from sqbench_pipeline.store.database import Row
from sqbench_pipeline.store.evaluations import Evaluation
from sqbench_pipeline.store.journal import Journal, new_id, now
from sqbench_pipeline.store.store import Store
from sqbench_pipeline.tasks.task import Task
from sqbench_pipeline.trace import Trace, Turn

EXCERPT_CHARACTERS = 500


@dataclass(frozen=True)
class Sitting:
    """One process's work on one evaluation."""

    journal: Journal
    evaluation: Evaluation
    id: str = field(default_factory=new_id)

    def started(self, source_sha256: str) -> None:
        row = {
            "sitting_id": self.id,
            "evaluation": self.evaluation.evaluation,
            "config_sha256": self.evaluation.config_sha256,
            "started_at": now(),
            "source_sha256": source_sha256,
        }
        self.journal.add("sitting_starts", row)

    def ended(self, source_sha256: str, stopped_because: str | None = None) -> None:
        row = {
            "sitting_id": self.id,
            "ended_at": now(),
            "source_after_sha256": source_sha256,
            "stopped_because": stopped_because,
        }
        self.journal.add("sitting_ends", row)

    def record(self, trial_id: str, task: Task, attempted: Attempted, attempt: int = 1) -> None:
        trace = attempted.trace
        durations = [turn.duration_ms for turn in trace.turns if turn.duration_ms is not None]
        offset = self.journal.hold("trace", trace.model_dump_json(exclude_defaults=True).encode())
        row = {
            "trial_id": trial_id,
            "evaluation": self.evaluation.evaluation,
            "task_id": task.id,
            "sitting_id": self.id,
            "input_sha256": task.input_sha256,
            "config_sha256": self.evaluation.config_sha256,
            "attempt": attempt,
            "status": trace.status,
            "error": trace.error,
            "fault": attempted.fault,
            "answer_excerpt": trace.answer[-EXCERPT_CHARACTERS:],
            "turns": [_summary(turn) for turn in trace.turns],
            "metered": attempted.metered,
            "finished_at": now(),
            "duration_ms": sum(durations) if len(durations) == len(trace.turns) else None,
            "waited_ms": attempted.waited_ms,
            "journal": self.journal.name,
            "trace_offset": offset,
        }
        self.journal.add("trials", row)


def _summary(turn: Turn) -> Row:
    summary: Row = {"status": turn.status, "duration_ms": turn.duration_ms}
    if (attempts := turn.tool_attempts) is not None:
        summary["tool_attempts"] = [attempt.name for attempt in attempts]
        summary["tool_calls"] = [a.name for a in attempts if a.outcome in ("executed", "failed")]
    return summary


def traces_of(store: Store, results: Sequence[Row]) -> Iterator[Trace]:
    """The trace of each of these rows of `results`, one at a time."""
    return store.read(Trace, ((row["journal"], row["trace_offset"]) for row in results))
