"""A Celery worker that executes each run in a fork of itself. `sqbench cluster` starts it."""

import os
import socket
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import dagster as dg
from celery import signals  # type: ignore[import-not-found, import-untyped, unused-ignore]
from dagster._grpc.types import ExecuteRunArgs, ResumeRunArgs
from dagster._serdes import unpack_value
from dagster_celery import tasks  # type: ignore[import-not-found, unused-ignore]
from filelock import BaseFileLock

from sqbench_pipeline.launcher.forking import DEFINITIONS
from sqbench_pipeline.launcher.queueing import WORKER, QueueingLauncher, task_lock
from sqbench_pipeline.store.store import Store

RUNS_AT_ONCE = 4


def main(store: Store) -> None:
    name = f"{os.getpid()}@{socket.gethostname()}"
    held: dict[str, BaseFileLock] = {}

    # Celery sends these before it reports a task as started, and after it reports its end.
    def begin(task_id: str, kwargs: dict[str, Any], **_: object) -> None:
        held[task_id] = task_lock(store, task_id)
        held[task_id].acquire()
        run = unpack_value(next(iter(kwargs.values())), (ExecuteRunArgs, ResumeRunArgs))
        with dg.DagsterInstance.get() as instance:
            instance.add_run_tags(run.run_id, {WORKER: name})

    def end(task_id: str, **_: object) -> None:
        Path(held[task_id].lock_file).unlink(missing_ok=True)
        held.pop(task_id).release()

    signals.task_prerun.connect(begin)
    signals.task_postrun.connect(end)
    import_module(DEFINITIONS)
    with dg.DagsterInstance.get() as instance:
        assert isinstance(instance.run_launcher, QueueingLauncher)
        app = instance.run_launcher.celery
    tasks.create_execute_job_task(app)
    tasks.create_resume_job_task(app)
    # A run that waits behind a busy worker's own would stay there while others are idle.
    app.conf.update(worker_disable_prefetch=True, worker_prefetch_multiplier=1)
    app.conf.worker_redirect_stdouts_level = "DEBUG"  # a run's events are in the UI already
    options = f"-c {RUNS_AT_ONCE} --max-tasks-per-child 1 --without-gossip --without-mingle"
    app.worker_main(["--quiet", "worker", "--hostname", name, *options.split()])


if __name__ == "__main__":
    main(Store(Path(sys.argv[1])))
