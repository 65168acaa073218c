"""Time the installed `sqbench run` beside its peers, taking turns, and print a Markdown table.

A peer is timed if it is found under --peers. docs/speed.md says how to install them.
"""

import argparse
import statistics
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from harnesses import HARNESSES
from measuring import closed_environment, measure, stub
from workloads import WORKLOADS, Workload

PEERS = {
    "inspect": "inspect/bin/inspect",
    "promptfoo": "promptfoo/node_modules/.bin/promptfoo",
    "lm-eval": "lm-eval/bin/lm_eval",
}


def time_once(name: str, executable: Path, workload: Workload, base_url: str) -> dict | None:
    """None if the harness cannot do this work. A run that does not pass every task is an error."""
    with tempfile.TemporaryDirectory() as path, closed_environment(Path(path)) as env:
        harness = HARNESSES[name](str(executable), Path(path))
        if workload.regraded and not hasattr(harness, "regrade"):
            return None
        env |= harness.environment()
        try:
            command = harness.prepare(workload, base_url)
        except NotImplementedError:
            return None
        figures = measure(command, Path(path), env, limit=1800)
        if workload.regraded:
            figures = measure(harness.regrade(), Path(path), env, limit=1800)
        if figures["exit_code"] or harness.passed(env) != workload.tasks:
            sys.exit(f"{name} did not pass every task:\n{Path(path, 'output.log').read_text()}")
    print(name, figures, file=sys.stderr)
    return figures


def table_row(label: str, workload: Workload, executables: dict[str, Path], rounds: int) -> str:
    runs: dict[str, list[dict]] = {name: [] for name in executables}
    flags = f"--latency-ms={workload.latency_ms}", f"--think-bytes={workload.think_bytes}"
    with stub(*flags) as base_url:
        for _ in range(rounds):
            for name, executable in executables.items():
                if figures := time_once(name, executable, workload, base_url):
                    runs[name].append(figures)
    seconds = {n: statistics.median(run["wall_s"] for run in r) for n, r in runs.items() if r}
    cells = [
        f"{seconds[name]:.2f} s, {max(run['peak_rss_mb'] for run in done)} MB" if done else "-"
        for name, done in runs.items()
    ]
    ours = seconds.pop("sqbench")
    lead = f"{min(seconds.values()) / ours:.2f}x" if seconds else "-"
    return f"| {label}, {workload.tasks:,} tasks | {' | '.join(cells)} | {lead} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", default=list("ABCD"), help=", ".join(WORKLOADS))
    parser.add_argument("--peers", type=Path, default=Path("build/peers"), metavar="FOLDER")
    parser.add_argument("--only", nargs="*", choices=PEERS, default=list(PEERS), help="these peers")
    parser.add_argument("--sqbench", type=Path, default=Path(sys.executable).with_name("sqbench"))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--tasks", type=int, help="instead of each workload's own count")
    args = parser.parse_args()
    peers = {name: (args.peers / PEERS[name]).absolute() for name in args.only}
    executables = {"sqbench": args.sqbench.absolute()}
    executables |= {name: path for name, path in peers.items() if path.exists()}
    print(f"| Workload | {' | '.join(executables)} | Against the fastest peer |")
    print("|---" * (len(executables) + 2) + "|")
    for label in args.workloads:
        workload = replace(WORKLOADS[label], tasks=args.tasks or WORKLOADS[label].tasks)
        print(table_row(label, workload, executables, args.rounds), flush=True)


if __name__ == "__main__":
    main()
