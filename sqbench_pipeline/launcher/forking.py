"""A run launcher that forks each run from a process with Dagster already loaded.

Dagster's own starts a new interpreter for each, which takes longer than most of our runs do.
"""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from multiprocessing.process import BaseProcess
from typing import Any, Self

import dagster as dg
from dagster._core.instance.ref import InstanceRef
from dagster._core.launcher import LaunchRunContext, RunLauncher
from dagster._grpc.impl import core_execute_run
from dagster._serdes import ConfigurableClass, ConfigurableClassData
from dagster._serdes import deserialize_value as deserialize
from dagster._serdes import serialize_value as serialize
from dagster._utils.hosted_user_process import recon_job_from_origin
from dagster._utils.interrupts import capture_interrupts

from sqbench_pipeline.assets.origins import PART_OF

DEFINITIONS = "sqbench_pipeline.definitions"
GRACE_S = 10
_OURS = {"sqbench/launcher": "fork"}
UNFINISHED = [dg.DagsterRunStatus[name] for name in ("STARTING", "STARTED", "CANCELING")]
_FORKS = multiprocessing.get_context("forkserver")
_PRELOADED = [__name__, DEFINITIONS, "httpx_aiohttp"]


class ForkingLauncher(RunLauncher, ConfigurableClass):
    def __init__(self, inst_data: ConfigurableClassData | None = None) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._inst_data = inst_data
        self._running: dict[str, BaseProcess] = {}
        self._lock = threading.Lock()

    @property
    def inst_data(self) -> ConfigurableClassData | None:
        return self._inst_data

    @classmethod
    def config_type(cls) -> dict[str, Any]:
        return {}

    @classmethod
    def from_config_value(
        cls, inst_data: ConfigurableClassData, config_value: Mapping[str, Any]
    ) -> Self:
        return cls(inst_data)

    def warm_up(self) -> None:
        """Load the libraries now, and close the runs that a crash left open."""
        from multiprocessing import forkserver

        _FORKS.set_forkserver_preload(_PRELOADED)
        forkserver.ensure_running()
        for run_id in self._instance.get_run_ids(dg.RunsFilter(tags=_OURS, statuses=UNFINISHED)):
            self._close(run_id)

    def launch_run(self, context: LaunchRunContext) -> None:
        run_id = context.dagster_run.run_id
        self._instance.add_run_tags(run_id, _OURS)
        process = _FORKS.Process(
            target=_execute, args=(serialize(self._instance.get_ref()), run_id)
        )
        with self._lock:
            process.start()
            self._running[run_id] = process

    def terminate(self, run_id: str) -> bool:
        run = self._instance.get_run_by_id(run_id)
        if run is None or run.is_finished or run_id not in self._running:
            return False
        self._instance.report_run_canceling(run)
        with self._lock:
            if (process := self._running.get(run_id)) and process.pid and process.is_alive():
                with suppress(ProcessLookupError):
                    os.kill(process.pid, signal.SIGINT)
        return True

    def reap(self) -> None:
        with self._lock:
            ended = [run_id for run_id, process in self._running.items() if not process.is_alive()]
            for run_id in ended:
                self._running.pop(run_id).close()
        for run_id in ended:
            self._close(run_id)

    def stop_all(self) -> None:
        """Trials in flight get a moment to finish, so that what they cost is known."""
        for run_id in list(self._running):
            self.terminate(run_id)
        deadline = time.monotonic() + GRACE_S
        for process in list(self._running.values()):
            process.join(max(0, deadline - time.monotonic()))
            process.kill()
            process.join()
        self.reap()

    def _close(self, run_id: str) -> None:
        """A run whose process is gone has ended, and so have the runs that it started."""
        inner = self._instance.get_runs(dg.RunsFilter(tags={PART_OF: run_id}))
        for run in (self._instance.get_run_by_id(run_id), *inner):
            if run and run.status == dg.DagsterRunStatus.CANCELING:
                self._instance.report_run_canceled(run)
            elif run and not run.is_finished:
                self._instance.report_run_failed(
                    run, "Its process ended. Launch it again to resume."
                )


def _execute(reference: str, run_id: str) -> None:
    os.setsid()  # a Ctrl-C reaches `sqbench ui` alone, which passes it on once
    threading.Thread(target=_follow_parent, daemon=True).start()
    # The run's events are in the UI. On the terminal they would bury the one line that matters.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    with capture_interrupts():
        instance = dg.DagsterInstance.from_ref(deserialize(reference, InstanceRef))
        run = instance.get_run_by_id(run_id)
        assert run is not None
        assert run.job_code_origin is not None
        job = recon_job_from_origin(run.job_code_origin)
        for _ in core_execute_run(job, run, instance, inject_env_vars=False):
            pass


def _follow_parent() -> None:
    """If `sqbench ui` is killed, nothing goes on spending."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGINT)
        time.sleep(GRACE_S)
        os._exit(1)
