import json
import shutil
import subprocess
import sys

import pytest

from fakes.full_disk import TASKS
from fakes.project import echo_tasks
from sqbench_pipeline.launcher.instance import history_errors
from sqbench_pipeline.store.store import Store


def test_a_full_disk_is_named_and_the_same_command_then_finishes(tmp_path, request):
    """It fills while the store is being made, and again while replies are being written."""
    small_disk = ["bwrap", "--dev-bind", "/", "/", "--size", "30000000", "--tmpfs", tmp_path]
    command = [*small_disk, sys.executable, "-m", "fakes.full_disk", tmp_path, "200", "2400"]
    printed = subprocess.check_output(command, cwd=request.config.rootpath / "tests")
    early, midway = map(json.loads, printed.splitlines())
    for run in (early, midway):
        assert run["code"] == 2
        assert "disk is full" in run["said"] or "No space left" in run["said"]
        assert "Traceback" not in run["said"]
        assert run["trials"] == TASKS <= run["received"] <= run["in_ledger"] <= TASKS + 16
    assert early["received"] == TASKS


def test_damaged_databases_can_be_set_aside_and_nothing_is_sent_again(project, endpoint):
    project.configure({"m": (server := endpoint())})
    project.write("t.jsonl", echo_tasks(5))
    command, home = ("run", "t.jsonl", "-m", "m"), project.root / ".sqbench"
    project.run(*command)
    before = project.board()["m"]
    for file in (home / "dagster").glob("*.db*"):
        file.write_text("damaged")
    assert "delete this folder" in project.run(*command, expect=2).stderr
    shutil.rmtree(home / "dagster")
    (home / "store.duckdb").unlink()
    project.run(*command)
    assert project.board()["m"] == before
    assert len(server.requests) == 5


def test_another_error_passes_through_even_if_its_causes_form_a_ring(tmp_path):
    ours, wrapper = KeyError("a fault in a step"), RuntimeError("wrapped")
    ours.__cause__, wrapper.__cause__ = wrapper, ours
    with pytest.raises(KeyError), history_errors(Store(tmp_path)):
        raise ours
