"""Runs on a disk that fills up. `python -m fakes.full_disk FOLDER FREE_KB...` needs a small disk of
its own at FOLDER, and prints what became of each run and of the same command with room again."""

import json
import os
import shutil
import sys
from collections import Counter
from pathlib import Path

from fakes.endpoint import Endpoint, echo
from fakes.forked import run_forked
from fakes.project import Folder, echo_tasks

TASKS = 300


def fill(ballast, free_kb):
    disk = os.statvfs(ballast.parent)
    ballast.write_bytes(bytes(max(0, disk.f_bavail * disk.f_frsize - free_kb * 1024)))


def attempt(disk, endpoint, free_kb):
    project, before = Folder(disk / "project"), len(endpoint.requests)
    project.configure({"m": endpoint})
    project.write("t.jsonl", echo_tasks(TASKS))
    command = ["run", "t.jsonl", "-m", "m"]
    fill(disk / "ballast", free_kb)
    code, _, said = run_forked(command, project.root, project.env, "", timeout=120)
    (disk / "ballast").unlink()
    project.run(*command)
    outcomes = Counter(outcome for (outcome,) in project.sql("SELECT outcome FROM requests"))
    found = {
        "free_kb": free_kb,
        "code": code,
        "said": said,
        "received": len(endpoint.requests) - before,
        "in_ledger": outcomes.total(),
        "trials": project.sql("SELECT count(*) FROM trials")[0][0],
    }
    shutil.rmtree(project.root)
    return found


if __name__ == "__main__":
    server = Endpoint(echo)
    for free in sys.argv[2:]:
        print(json.dumps(attempt(Path(sys.argv[1]), server, int(free))), flush=True)
    server.stop()
