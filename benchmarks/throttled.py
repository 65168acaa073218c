"""2,200 tasks at concurrency 256 against a stub that takes 32 at a time, 200 ms each.

Prints the whole process's share of the stub's capacity, which is 160 requests a second.
"""

import sys
from pathlib import Path

from measuring import stub
from side_by_side import time_once
from workloads import WORKLOADS

if __name__ == "__main__":
    workload, limit = WORKLOADS["B"], 32
    with stub(f"--latency-ms={workload.latency_ms}", f"--max-inflight={limit}") as url:
        figures = time_once("sqbench", Path(sys.executable).with_name("sqbench"), workload, url)
    at_capacity = workload.tasks / limit * workload.latency_ms / 1000
    print(f"all passed in {figures['wall_s']} s: {at_capacity / figures['wall_s']:.0%} of capacity")
