#!/usr/bin/env python3
"""Time a backfill of 3 models × 6 segments in `sqbench ui`, from its launch to its last verdict.

It sends the request that the UI's "Launch backfill" button sends, against the stub provider, and
then checks that `sqbench run` gives the same figures. Prints one JSON object.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import httpx

from measuring import closed_environment, stub
from sqbench_pipeline.definitions import ASSETS
from sqbench_pipeline.segments import SEGMENTS

MODELS = ("stub-a", "stub-b", "stub-c")
LIMIT_S = 600
SQBENCH = (sys.executable, "-m", "sqbench_pipeline")
LAUNCH = """mutation($assets: [AssetKeyInput!]) {
  launchPartitionBackfill(backfillParams: {assetSelection: $assets, allPartitions: true}) {
    ... on LaunchBackfillSuccess { backfillId } ... on PythonError { message } } }"""
STATUS = """query($id: String!) {
  partitionBackfillOrError(backfillId: $id) { ... on PartitionBackfill { status runs { id } } } }"""


def write_project(folder: Path, url: str, tasks: int) -> None:
    price = {"currency": "CNY", "input": 2, "output": 8}
    models = {name: {"base_url": url, "model": "stub", "price": price} for name in MODELS}
    (folder / "sqbench.yaml").write_text(json.dumps({"models": models, "task_set": "set.jsonl"}))
    with (folder / "set.jsonl").open("w") as file:
        for i in range(tasks):
            layer, _, industry = SEGMENTS[i % len(SEGMENTS)].partition("-")
            row = {"id": f"t{i}", "prompt": f"ANSWER=a{i}", "expected": f"a{i}", "layer": layer}
            print(json.dumps(row | ({"industry": industry} if industry else {})), file=file)


def backfill(url: str) -> dict[str, Any]:
    def ask(query: str, **variables: object) -> Any:
        body = {"query": query, "variables": variables}
        reply = httpx.post(f"{url}/graphql", json=body, timeout=60, trust_env=False)
        return next(iter(reply.json()["data"].values()))

    load, started = os.getloadavg()[0], time.monotonic()
    launched = ask(LAUNCH, assets=[{"path": asset.key.path} for asset in ASSETS])
    while True:
        found = ask(STATUS, id=launched["backfillId"])
        if found["status"] not in ("REQUESTED", "FAILING") or time.monotonic() - started > LIMIT_S:
            break
        time.sleep(0.5)
    return {
        "wall_s": round(time.monotonic() - started, 1),
        "status": found["status"],
        "runs": len(found["runs"]),
        "load_average": [round(load, 1), round(os.getloadavg()[0], 1)],
    }


def figures(folder: Path, env: dict[str, str], batch: str) -> list[dict[str, Any]]:
    command = [*SQBENCH, "leaderboard", batch, "--format", "json"]
    rows = json.loads(subprocess.check_output(command, cwd=folder, env=env))
    own = ("evaluation", "batch", "run_at", "duration_ms")
    return [{key: value for key, value in row.items() if key not in own} for row in rows]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=int, default=220)
    tasks = parser.parse_args().tasks
    with (
        tempfile.TemporaryDirectory() as name,
        stub() as url,
        closed_environment(folder := Path(name)) as env,
    ):
        write_project(folder, url, tasks)
        command = [*SQBENCH, "ui", "--port", "0"]
        with subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.PIPE) as ui:
            try:
                assert ui.stdout
                result = backfill(ui.stdout.readline().decode().strip())
            finally:
                ui.terminate()
        run = [*SQBENCH, "run", "set.jsonl", "--batch", "cli", *(f"-m{model}" for model in MODELS)]
        subprocess.run(run, cwd=folder, env=env, check=True, capture_output=True)
        same = figures(folder, env, "set") == figures(folder, env, "cli")
    print(json.dumps({"tasks": tasks, "cores": os.cpu_count(), **result, "same_as_cli": same}))
    return 0 if same and result["status"] == "COMPLETED_SUCCESS" else 1


if __name__ == "__main__":
    sys.exit(main())
