import json
import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from sqbench_pipeline.errors import InputError

BENCHMARK = Path(__file__).parents[2] / "benchmarks" / "cluster_run.py"


@pytest.fixture
def cluster_installed():
    if os.environ.get("SQBENCH_TEST_CLUSTER") != "1":
        pytest.skip("starts Redis, PostgreSQL and workers; set SQBENCH_TEST_CLUSTER=1")
    if not all(map(find_spec, ("dagster_celery", "dagster_postgres", "redis"))):
        pytest.skip("needs the `cluster` extra")
    from sqbench_pipeline.launcher.services import program

    try:
        for name in ("redis-server", "initdb", "setpriv"):
            program(name)
    except InputError as error:
        pytest.skip(str(error))


@pytest.mark.usefixtures("cluster_installed")
def test_a_killed_workers_runs_are_taken_up_with_nothing_lost_or_run_again():
    done = subprocess.run([sys.executable, BENCHMARK], capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stdout + done.stderr
    assert json.loads(done.stdout)["unknown_requests"] > 0, "the kill met no request in flight"
