"""The project's persistent Dagster instance, in `dagster/` inside its state folder."""

import os
from collections.abc import Sequence
from pathlib import Path

import dagster as dg
from dagster._core.instance.ref import InstanceRef
from dagster._serdes import ConfigurableClassData

from sqbench_pipeline.assets.partitions import MODEL
from sqbench_pipeline.store.store import Store

_SETTINGS = """\
telemetry:
  enabled: false
nux:
  enabled: false
compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager
storage:
  custom:
    module: sqbench_pipeline.launcher.storage
    class: Storage
    config:
      base_dir: {env: DAGSTER_HOME}
"""


class Instance(dg.DagsterInstance):
    """A range of partitions covers every key between its ends, and so could pay for models that
    nobody asked for. This process therefore sees only the evaluations in `selection`."""

    selection: Sequence[str] = ()

    def get_dynamic_partitions(self, partitions_def_name: str) -> Sequence[str]:
        if partitions_def_name == MODEL and self.selection:
            return self.selection
        return super().get_dynamic_partitions(partitions_def_name)

    def has_dynamic_partition(self, partitions_def_name: str, partition_key: str) -> bool:
        return partition_key in self.get_dynamic_partitions(partitions_def_name)


def dagster_home(store: Store) -> Path:
    return store.home / "dagster"


def open_instance(store: Store) -> Instance:
    home = dagster_home(store)
    with store.lock("dagster"):
        if not (home / "dagster.yaml").exists():
            home.mkdir(parents=True, exist_ok=True)
            (home / "dagster.yaml").write_text(_SETTINGS, "utf-8")
    os.environ["DAGSTER_HOME"] = str(home)
    ours = ConfigurableClassData(__name__, Instance.__name__, "{}")
    ref = InstanceRef.from_dir(str(home))._replace(custom_instance_class_data=ours)
    instance = dg.DagsterInstance.from_ref(ref)
    assert isinstance(instance, Instance)
    return instance
