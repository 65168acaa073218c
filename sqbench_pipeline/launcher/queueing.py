"""Dagster's Celery run launcher, able to tell that a run's worker has died.

Celery reports such a task as started for ever. A worker therefore holds a lock in the state folder
for each task, which the system frees when it dies.
"""

from pathlib import Path

import dagster as dg
from dagster._core.launcher import LaunchRunContext, ResumeRunContext
from dagster._grpc.types import ResumeRunArgs
from dagster._serdes import pack_value
from dagster_celery import tasks  # type: ignore[import-not-found, unused-ignore]
from dagster_celery.launcher import CeleryRunLauncher  # type: ignore[import-not-found, unused-ignore]
from filelock import BaseFileLock, Timeout

from sqbench_pipeline.assets.origins import PART_OF
from sqbench_pipeline.launcher.forking import UNFINISHED
from sqbench_pipeline.store.store import Store

MOST_TAKEOVERS = 3
TAKEOVERS = "sqbench/takeovers"
WORKER = "sqbench/worker"
_TASK = "dagster-celery/task_id"


def task_lock(store: Store, task_id: str) -> BaseFileLock:
    return store.lock("celery task", task_id)


class QueueingLauncher(CeleryRunLauncher):  # type: ignore[misc, unused-ignore]
    def terminate(self, run_id: str) -> bool:
        """As a Ctrl-C does: the trials in flight finish, so that what they cost is known."""
        run = self._instance.get_run_by_id(run_id)
        if run is None or run.is_finished or _TASK not in run.tags:
            return False
        self._instance.report_run_canceling(run)
        self.celery.control.revoke(run.tags[_TASK], terminate=True, signal="SIGINT")
        return True

    def resume_run(self, context: ResumeRunContext) -> None:
        """Dagster's own passes the task its argument under a name that it does not take."""
        run = context.dagster_run
        assert run.job_code_origin
        args = ResumeRunArgs(
            job_origin=run.job_code_origin,
            run_id=run.run_id,
            instance_ref=self._instance.get_ref(),
            set_exit_code_on_failure=True,
        )
        task = tasks.create_resume_job_task(self.celery)
        self._launch_celery_task_run(
            run, task.si(resume_job_args_packed=pack_value(args)), task.name
        )

    def count_workers(self, most: int) -> int:
        return len(self.celery.control.ping(limit=most))

    def take_up_lost_runs(self, store: Store) -> None:
        for run in self._instance.get_runs(dg.RunsFilter(statuses=UNFINISHED)):
            if _TASK in run.tags and self._has_no_worker(store, run):
                again = self._instance.get_run_by_id(run.run_id)  # it may have just finished
                if again and not again.is_finished:
                    self._take_up(again)

    def _has_no_worker(self, store: Store, run: dg.DagsterRun) -> bool:
        queued = self.celery.AsyncResult(run.tags[_TASK]).state == "PENDING"
        if queued and run.status != dg.DagsterRunStatus.CANCELING:
            return False
        try:
            with (lock := task_lock(store, run.tags[_TASK])).acquire(blocking=False):
                Path(lock.lock_file).unlink(missing_ok=True)
        except Timeout:
            return False
        return True

    def _take_up(self, run: dg.DagsterRun) -> None:
        """The run keeps its ID, so its backfill goes on. Only missing trials are sent."""
        instance, count = self._instance, int(run.tags.get(TAKEOVERS, 0)) + 1
        inner = dg.RunsFilter(tags={PART_OF: run.run_id}, statuses=UNFINISHED)
        for part in instance.get_runs(inner):
            instance.report_run_failed(part, "Its worker died.")
        if run.status == dg.DagsterRunStatus.CANCELING:
            instance.report_run_canceled(run)
        elif count > MOST_TAKEOVERS:
            instance.report_run_failed(run, f"{count} workers died on it. Launch it to resume.")
        else:
            instance.report_engine_event("Its worker died. Another takes it up.", run)
            if run.status == dg.DagsterRunStatus.STARTED:
                self.resume_run(ResumeRunContext(run, None, count))
            else:
                self.launch_run(LaunchRunContext(run, None))
            instance.add_run_tags(run.run_id, {TAKEOVERS: str(count)})
