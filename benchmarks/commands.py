"""Time each command on a small project and on two stores of a million trials.

    python benchmarks/commands.py [SIZE ...] [--folder KEEP] [--only COMMAND ...]

One model is run against the stub, and SQL copies its rows to the other models and batches. The
first `leaderboard` counts afresh; the second is what follows a `run`.
"""

import argparse
import json
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import duckdb

from harnesses import SQBench
from measuring import closed_environment, measure, stub
from workloads import Workload

SQBENCH = str(Path(sys.executable).with_name("sqbench"))
# Tasks, models and batches.
SIZES = {"small": (220, 3, 1), "weekly": (220, 27, 170), "wide": (100_000, 10, 1)}
COMMANDS = (
    "--help",
    "leaderboard",
    "leaderboard",
    "show stub@tasks 7",
    "check",
    "compare stub@tasks m1@tasks",
    "trend stub",
    "gate stub@tasks --policy policy.json",
    "export stub@tasks --format trials",
    "export stub@tasks --format report",
    "review",
    "report",
    "tasks list tasks.jsonl",
    "run tasks.jsonl --model=stub --dry-run",
    "run tasks.jsonl --model=stub",
    "score",
)
COPIED = ("evaluations", "sitting_starts", "sitting_ends", "trials", "scored_results")
COPIED += ("trial_risks", "request_starts", "request_ends")


def multiply(store: Path, models: int, batches: int) -> None:
    """Copy 0 is the original, in the latest batch."""
    with duckdb.connect(store) as db:
        db.execute(f"""CREATE TEMP TABLE copies AS SELECT m, b,
            if(m = 0, 'stub', 'm' || m) AS who, if(b = 0, 'tasks', 'week-' || b) AS round
            FROM range({models}) models(m), range({batches}) batches(b) WHERE m + b > 0""")
        ids = ("trial_id", "request_id", "sitting_id")
        changes = {name: f"md5(concat_ws('-', {name}, m, b))[:20]" for name in ids}
        changes |= {"evaluation": "who || '@' || round", "model": "who", "batch": "round"}
        changes |= {"run_at": "run_at - to_weeks(b::INT)"}
        for table in (*COPIED, "batches", "task_manifest"):
            columns = [f"{changes[c]} AS {c}" for c in db.table(table).columns if c in changes]
            db.execute(
                f"""INSERT INTO {table} SELECT t.* REPLACE ({", ".join(columns)})
                FROM {table} t, copies WHERE {table in COPIED} OR m = 0 ORDER BY b, m, t.rowid"""
            )


def build(folder: Path, env: dict[str, str], tasks: int, models: int, batches: int) -> None:
    with stub() as url:
        command = SQBench(SQBENCH, folder).prepare(Workload(tasks, 64, 0), url)
        assert measure(command, folder, env, 1800)["exit_code"] == 0
    with ProcessPoolExecutor(1) as apart:  # or our own peak memory would pass for each command's
        apart.submit(multiply, folder / ".sqbench" / "store.duckdb", models, batches).result()
    policy = {"name": "all-pass", "task_set": "tasks", "min_success_rate": 1}
    (folder / "policy.json").write_text(json.dumps(policy))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", default=list(SIZES), help=", ".join(SIZES))
    parser.add_argument("--folder", type=Path, help="keep the projects here, and reuse them")
    parser.add_argument("--only", nargs="*", default=[""], help="commands that start like this")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for size in args.sizes:
            folder = (args.folder or Path(scratch)).absolute() / size
            folder.mkdir(parents=True, exist_ok=True)
            with closed_environment(folder) as env:
                if not (folder / "policy.json").exists():
                    build(folder, env, *SIZES[size])
                (folder / ".sqbench" / "counted.json").unlink(missing_ok=True)
                for command in (c for c in COMMANDS if c.startswith(tuple(args.only))):
                    figures = measure([SQBENCH, *command.split()], folder, env, 1800)
                    print(size, command, json.dumps(figures), flush=True)


if __name__ == "__main__":
    main()
