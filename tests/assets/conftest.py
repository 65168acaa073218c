from dataclasses import dataclass
from pathlib import Path

import dagster as dg
import pytest

from sqbench_pipeline.definitions import sqbench_definitions
from sqbench_pipeline.launcher.instance import open_instance
from sqbench_pipeline.store.store import Store

QUIET = {"console": {"config": {"log_level": "CRITICAL"}}}


@dataclass
class Deployment:
    """The project's definitions on its instance, executed in this process."""

    root: Path
    instance: dg.DagsterInstance

    @property
    def defs(self):
        return sqbench_definitions(self.root)

    def materialize(self, assets, first, last=None, tags=(), **config):
        job = self.defs.resolve_implicit_global_asset_job_def()
        ends = {"dagster/asset_partition_range_start": first}
        ends["dagster/asset_partition_range_end"] = last or first
        selection = [dg.AssetKey(name) for name in assets.split()]
        return self._execute(job, config, asset_selection=selection, tags=ends | dict(tags))

    def evaluate(self, **config):
        job = self.defs.resolve_job_def("sqbench_evaluate")
        return self._execute(job, {"sqbench_evaluation": config})

    def check(self, **config):
        job = self.defs.resolve_job_def("sqbench_check")
        return self._execute(job, {"sqbench_stored_checks": config})

    def launch(self, request):
        job = self.defs.resolve_job_def("sqbench_evaluate")
        config = {op: given["config"] for op, given in request.run_config["ops"].items()}
        return self._execute(job, config, tags=request.tags)

    def _execute(self, job, config, **options):
        """The result has `why`: the messages of its failures."""
        ops = {op: {"config": given} for op, given in config.items()}
        result = job.execute_in_process(
            {"ops": ops, "loggers": QUIET}, self.instance, raise_on_error=False, **options
        )
        Store.at(self.root).db.close()
        failures = result.get_step_failure_events()
        result.why = "".join(event.step_failure_data.error.to_string() for event in failures)
        return result


@pytest.fixture
def deployment(project, monkeypatch):
    monkeypatch.setenv("DAGSTER_HOME", "")  # so that it is put back afterwards
    for name in ("SQBENCH_HOME", "SQBENCH_WEBHOOK_URL", "GITHUB_STEP_SUMMARY"):
        monkeypatch.delenv(name, raising=False)
    return Deployment(project.root, open_instance(Store.at(project.root)))
