"""A user's project folder, driven through the real `sqbench` command."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

from fakes.forked import run_forked

PRICE = {"currency": "CNY", "input": 2, "cached_input": 0.2, "output": 8}


class Folder:
    def __init__(self, root: Path):
        self.root = root
        self.env = {k: v for k, v in os.environ.items() if not k.startswith(("SQBENCH", "DAGSTER"))}
        for name in ("GITHUB_STEP_SUMMARY", "PYTHONDONTWRITEBYTECODE"):
            self.env.pop(name, None)

    def write(self, name, content):
        """Text and bytes as they are, a list as JSON lines, a dict as JSON (which is YAML too)."""
        if isinstance(content, list):
            content = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in content)
        elif isinstance(content, dict):
            content = json.dumps(content, ensure_ascii=False)
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def configure(self, models, **settings):
        """`models` maps a name to an Endpoint, or to the fields of its configuration."""
        entries = {n: m if isinstance(m, dict) else model(m) for n, m in models.items()}
        self.write("sqbench.yaml", {"models": entries, **settings})

    def start(self, *args, **popen):
        command = [sys.executable, "-m", "sqbench_pipeline", *map(str, args)]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen(
            command, cwd=self.root, env=self.env, encoding="utf-8", **pipes | popen
        )

    def run(self, *args, expect=0, stdin=""):
        code, out, err = run_forked([*map(str, args)], self.root, self.env, stdin, timeout=240)
        assert "Traceback" not in err, err
        assert code == expect, f"exit {code}\n{out}\n{err}"
        return subprocess.CompletedProcess(args, code, out, err)

    def board(self, *args):
        rows = json.loads(self.run("leaderboard", *args, "--format", "json").stdout)
        return {row["model"]: row for row in rows}

    def trials(self, evaluation):
        lines = self.run("export", evaluation, "--format", "trials").stdout.split("\n")[:-1]
        return {row["task_id"]: row for row in map(json.loads, lines)}

    def sql(self, query, *parameters):
        import duckdb

        with duckdb.connect(self.root / ".sqbench" / "store.duckdb") as db:
            return db.execute(query, parameters).fetchall()


def model(endpoint, **fields):
    return {"base_url": endpoint.url, "model": "fake", "price": PRICE, **fields}


def echo_tasks(count, **fields):
    """Tasks that the `echo` script passes."""
    return [
        {"id": f"t{i}", "prompt": f"Task {i}. ANSWER=a{i}", "expected": f"a{i}", **fields}
        for i in range(count)
    ]


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)
