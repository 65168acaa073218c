"""10 models × 220 tasks, 16 at a time each, where a reply takes 2 s and one in 50 takes 10 s.

Prints the whole process's time beside the time that those latencies alone need.
"""

import heapq
import json
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from harnesses import SQBench
from measuring import closed_environment, measure, stub
from workloads import Workload

MODELS, WORKLOAD = 10, Workload(tasks=220, concurrency=16, latency_ms=2000)
SLOW_EVERY, SLOW_MS = 50, 10_000


def latencies_alone() -> float:
    """Each request starts the moment a slot is free."""
    free_at = [0.0] * WORKLOAD.concurrency
    for number in range(1, WORKLOAD.tasks + 1):
        took_ms = WORKLOAD.latency_ms if number % SLOW_EVERY else SLOW_MS
        heapq.heapreplace(free_at, free_at[0] + took_ms / 1000)
    return max(free_at)


if __name__ == "__main__":
    flags = [f"--latency-ms={WORKLOAD.latency_ms}", f"--slow-every={SLOW_EVERY}"]
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        urls = [stack.enter_context(stub(*flags, f"--slow-ms={SLOW_MS}")) for _ in range(MODELS)]
        harness = SQBench(str(Path(sys.executable).with_name("sqbench")), folder)
        command = harness.prepare(WORKLOAD, *urls)
        figures = measure(command, folder, stack.enter_context(closed_environment(folder)), 600)
    over = figures["wall_s"] / latencies_alone() - 1
    print(json.dumps(figures), f"{over:.1%} over the {latencies_alone():.0f} s of latency")
