#!/usr/bin/env python3
"""Run 4 models × 220 tasks on two Celery workers, killing one while a reader queries the store.

The models are the stub provider. It checks that nothing is lost, that no recorded trial runs again
and that `sqbench run` gives the same results. Needs the `cluster` extra. Prints one JSON object.
"""

import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import httpx

from measuring import closed_environment, stub
from sqbench_pipeline.segments import SEGMENTS
from sqbench_pipeline.store.store import Store

MODELS, TASKS, CONCURRENCY = ("stub-a", "stub-b", "stub-c", "stub-d"), 220, 8
LIMIT_S = 300
SQBENCH = (sys.executable, "-m", "sqbench_pipeline")
LAUNCH = """mutation($config: RunConfigData) { launchRun(executionParams: {runConfigData: $config,
  selector: {repositoryLocationName: "sqbench", repositoryName: "__repository__",
  jobName: "sqbench_evaluate"}}) { ... on LaunchRunSuccess { run { id } } } }"""
RUN = "query($id: ID!) { runOrError(runId: $id) { ... on Run { status tags { key value } } } }"


def write_project(folder: Path, urls: list[str]) -> None:
    fields = {"price": {"currency": "CNY", "input": 2, "output": 8}, "concurrency": CONCURRENCY}
    models = {
        name: {"base_url": url, "model": "stub", **fields}
        for name, url in zip(MODELS, urls, strict=True)
    }
    (folder / "sqbench.yaml").write_text(json.dumps({"models": models, "task_set": "set.jsonl"}))
    with (folder / "set.jsonl").open("w") as file:
        for i in range(TASKS):
            where = zip(("layer", "industry"), SEGMENTS[i % len(SEGMENTS)].split("-"), strict=False)
            task = {"id": f"t{i}", "prompt": f"ANSWER=a{i}", "expected": f"a{i}" if i % 7 else "b"}
            print(json.dumps(task | dict(where)), file=file)


def until(found: Callable[[], object]) -> None:
    deadline = time.monotonic() + LIMIT_S
    while not found():
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(0.5)


def stats(url: str) -> Any:
    return httpx.get(url.removesuffix("v1") + "stats", trust_env=False).json()


def keep_reading(store: Store, done: threading.Event) -> list[int]:
    counts = []
    while not done.wait(0.5):
        store.catch_up()
        counts += store.column("SELECT count(trial_id) FROM results")
        store.db.close()
    return counts


def on_the_cluster(ui: str, stubs: list[str], store: Store) -> tuple[dict[str, Any], set[Any]]:
    """What happened, and the trials that were on record when the worker was killed."""

    def ask(query: str, **variables: object) -> Any:
        body = {"query": query, "variables": variables}
        reply = httpx.post(f"{ui}/graphql", json=body, timeout=60, trust_env=False)
        return next(iter(reply.json()["data"].values()))

    def run(run_id: str) -> dict[str, str]:
        found = ask(RUN, id=run_id)
        return {tag["key"]: tag["value"] for tag in found["tags"]} | {"status": found["status"]}

    started, ids = time.monotonic(), []
    for model in MODELS:
        config = {"model": model, "no_gate": True, "budgets": ["100CNY"]}
        ops = {"sqbench_evaluation": {"config": config}}
        ids.append(ask(LAUNCH, config={"ops": ops})["run"]["id"])
    until(lambda: stats(stubs[0])["completed"] >= TASKS // 4)
    workers = [run(each).get("sqbench/worker") for each in ids]
    os.kill(int(str(workers[0]).partition("@")[0]), signal.SIGKILL)
    store.catch_up()
    recorded = {tuple(row.values()) for row in store.rows("SELECT evaluation, task_id FROM trials")}
    until(lambda: all(run(each)["status"] in ("SUCCESS", "FAILURE") for each in ids))
    return {
        "wall_s": round(time.monotonic() - started, 1),
        "statuses": [run(each)["status"] for each in ids],
        "workers_at_kill": len(set(workers) - {None}),
        "runs_taken_up": sum("sqbench/takeovers" in run(each) for each in ids),
    }, recorded


def accounts(store: Store, stubs: list[str], recorded: set[Any]) -> dict[str, Any]:
    """The store's record, beside the stubs' own."""
    seen = {f"{model}@set": stats(url) for model, url in zip(MODELS, stubs, strict=True)}
    outcomes = Counter(store.column("SELECT outcome FROM requests"))
    return {
        "trials": store.column("SELECT count(*) FROM trials")[0],
        "recorded_at_kill": len(recorded),
        "recorded_and_run_again": sum(
            seen[name]["answers"][f"ANSWER=a{task[1:]}"] != 1 for name, task in recorded
        ),
        "requests_received": sum(each["requests"] for each in seen.values()),
        "requests_on_record": outcomes.total(),
        "unknown_requests": outcomes["in_flight"],
        "peak_inflight": max(each["peak_inflight"] for each in seen.values()),
    }


def results(store: Store, batch: str) -> list[dict[str, Any]]:
    columns = "model, task_id, status, answer_excerpt, exact_completion, performance, passed"
    return store.rows(f"SELECT {columns} FROM results WHERE batch = $1 ORDER BY ALL", batch)


def main() -> int:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        env = stack.enter_context(closed_environment(folder))
        stubs = [stack.enter_context(stub("--latency-ms=400")) for _ in MODELS]
        write_project(folder, stubs)
        store, done, load = Store(folder / ".sqbench"), threading.Event(), os.getloadavg()[0]
        command = [*SQBENCH, "cluster", "--port", "0"]
        with (
            subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.PIPE) as cluster,
            ThreadPoolExecutor() as pool,
        ):
            reader = pool.submit(keep_reading, store, done)
            try:
                assert cluster.stdout
                ui = cluster.stdout.readline().decode().strip()
                found, recorded = on_the_cluster(ui, stubs, store)
            finally:
                done.set()
                cluster.send_signal(signal.SIGINT)
        counts = reader.result()
        found |= accounts(store, stubs, recorded) | {"reads": len(counts)}
        local = ["run", "set.jsonl", "--batch=local", "--no-gate", "--concurrency=64"]
        local += [f"-m{model}" for model in MODELS]
        subprocess.run([*SQBENCH, *local], cwd=folder, env=env, check=True, capture_output=True)
        found["same_as_local"] = results(store, "set") == results(store, "local")
        store.db.close()
    found["passed"] = (
        found["same_as_local"]
        and set(found["statuses"]) == {"SUCCESS"}
        and found["workers_at_kill"] == 2
        and found["runs_taken_up"] > 0
        and found["trials"] == len(MODELS) * TASKS
        and found["recorded_and_run_again"] == 0
        and found["requests_received"] <= found["requests_on_record"]
        and found["peak_inflight"] <= CONCURRENCY
        and counts == sorted(counts)
        and cluster.returncode == 0
    )
    print(json.dumps(found | {"cores": os.cpu_count(), "load_average": round(load, 1)}))
    return 0 if found["passed"] else 1


if __name__ == "__main__":
    sys.exit(main())
