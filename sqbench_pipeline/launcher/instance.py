"""The project's persistent Dagster instance, in `dagster/` inside its state folder."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import dagster as dg
from dagster._core.instance.ref import InstanceRef
from dagster._serdes import ConfigurableClassData

from sqbench_pipeline.assets.partitions import EVALUATIONS
from sqbench_pipeline.errors import InputError, StoreError
from sqbench_pipeline.store.store import Store

if TYPE_CHECKING:
    from dagster._core.event_api import EventHandlerFn
    from dagster._core.storage.event_log import SqlPollingEventWatcher

SETTINGS_BUT_STORAGE = """\
telemetry:
  enabled: false
nux:
  enabled: false
compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager
run_queue:
  # A killed `sqbench run` stays "started" for ever, and would use up a limit on all runs.
  max_concurrent_runs: -1
  dequeue_interval_seconds: 1
  tag_concurrency_limits:
    - {key: dagster/backfill, limit: 8}
    - {key: sqbench/evaluation, limit: 8}
"""
_SETTINGS = f"""{SETTINGS_BUT_STORAGE}\
storage:
  custom:
    module: sqbench_pipeline.launcher.storage
    class: Storage
    config:
      base_dir: {{env: DAGSTER_HOME}}
"""


class Instance(dg.DagsterInstance):
    """A range of partitions covers every key between its ends, and so could pay for models that
    nobody asked for. This process therefore sees only the evaluations in `selection`."""

    selection: Sequence[str] = ()

    def get_dynamic_partitions(self, partitions_def_name: str) -> Sequence[str]:
        if partitions_def_name == EVALUATIONS and self.selection:
            return self.selection
        return super().get_dynamic_partitions(partitions_def_name)

    def has_dynamic_partition(self, partitions_def_name: str, partition_key: str) -> bool:
        return partition_key in self.get_dynamic_partitions(partitions_def_name)

    def watch_event_logs(self, run_id: str, cursor: str | None, cb: "EventHandlerFn") -> None:
        self._watcher.watch_run(run_id, cursor, cb)

    def end_watch_event_logs(self, run_id: str, cb: "EventHandlerFn") -> None:
        self._watcher.unwatch_run(run_id, cb)

    @cached_property
    def _watcher(self) -> "SqlPollingEventWatcher":
        """Dagster's waits for the SQLite file to change, but new events stay in its WAL."""
        from dagster._core.storage.event_log import SqlPollingEventWatcher

        return SqlPollingEventWatcher(self.event_log_storage)


def dagster_home(store: Store) -> Path:
    return store.home / "dagster"


@contextmanager
def history_errors(store: Store) -> Iterator[None]:
    """Say what to do when Dagster's own database fails, however deep its error is wrapped."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        cause = next((e for e in _causes(error) if isinstance(e, sqlite3.DatabaseError)), None)
        if cause is None:
            raise
        raise StoreError(
            f"cannot be used ({cause}). If the disk is full, free some space. If it is damaged, "
            "delete this folder, which holds Dagster's run history and no result. Then run the "
            "same command again.",
            file=dagster_home(store),
        ) from None


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    """Dagster raises a step's error again from its own wrapper, so the chain can be a ring."""
    seen = set()
    while error and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__


def open_instance(store: Store, default_launcher: type | None = None) -> Instance:
    """`default_launcher` starts the runs unless dagster.yaml names a launcher."""
    home = dagster_home(store)
    with store.lock("dagster"):
        if not (home / "dagster.yaml").exists():
            home.mkdir(parents=True, exist_ok=True)
            # Half a file would leave Dagster's defaults, which include telemetry.
            (home / "dagster.new").write_text(_SETTINGS, "utf-8")
            (home / "dagster.new").replace(home / "dagster.yaml")
    os.environ["DAGSTER_HOME"] = str(home)
    ref = InstanceRef.from_dir(str(home))
    if default_launcher and ref.run_launcher_data == ref.config_defaults(str(home))["run_launcher"]:
        ref = ref._replace(run_launcher_data=_named(default_launcher))
    return reopened(ref)


def reopened(ref: InstanceRef) -> Instance:
    instance = dg.DagsterInstance.from_ref(
        ref._replace(custom_instance_class_data=_named(Instance))
    )
    assert isinstance(instance, Instance)
    return instance


def _named(kind: type) -> ConfigurableClassData:
    return ConfigurableClassData(kind.__module__, kind.__name__, "{}")
