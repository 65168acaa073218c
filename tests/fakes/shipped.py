"""The shipped sets, generated once for all the tests in a process."""

from functools import cache
from pathlib import Path

from sqbench_pipeline.tasks.loading import load_task_set


@cache
def shipped(name):
    return load_task_set(name, Path())
