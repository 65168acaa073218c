"""The work that every harness is timed on. Each task is scored by exact match."""

from collections.abc import Iterator
from dataclasses import dataclass

NOTE = "The quick brown fox jumps over the lazy dog."


@dataclass(frozen=True)
class Workload:
    tasks: int
    concurrency: int
    latency_ms: int  # what the stub must be started with
    steps: int = 0
    think_bytes: int = 0  # the stub must be started with this too
    regraded: bool = False  # time grading the stored results again, not the run

    def samples(self) -> Iterator[tuple[str, str]]:
        """Yield each task's prompt and expected answer."""
        steps = f" STEPS={self.steps}" if self.steps else ""
        for i in range(self.tasks):
            yield f"Task {i}: reply with the token.{steps} ANSWER=a{i}", f"a{i}"


WORKLOADS = {
    "A": Workload(tasks=2_200, concurrency=64, latency_ms=0),
    "B": Workload(tasks=2_200, concurrency=256, latency_ms=200),
    "C": Workload(tasks=220, concurrency=64, latency_ms=50, steps=5),
    "C10": Workload(tasks=2_200, concurrency=64, latency_ms=50, steps=5),
    "D": Workload(tasks=1, concurrency=1, latency_ms=0),
    "E": Workload(tasks=22_000, concurrency=64, latency_ms=0),
    "E10": Workload(tasks=220_000, concurrency=64, latency_ms=0),
    "long": Workload(tasks=5_000, concurrency=64, latency_ms=0, think_bytes=200_000),
    "regrade": Workload(tasks=2_200, concurrency=64, latency_ms=0, regraded=True),
}
