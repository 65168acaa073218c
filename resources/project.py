"""The project's models, task sets and store, found from its folder."""

import os
from pathlib import Path

import dagster as dg

from sqbench_pipeline.project import Project
from sqbench_pipeline.store.store import Store


def project_root(given: str | os.PathLike[str] | None) -> Path:
    return Path(given or os.environ.get("SQBENCH_PROJECT") or ".").resolve()


class InProject(dg.ConfigurableResource):  # type: ignore[type-arg]
    root: str | None = None

    def _root(self) -> Path:
        return project_root(self.root)


class ModelsResource(InProject):
    """sqbench.yaml and .env in `root`, else in $SQBENCH_PROJECT, else in the working folder."""

    def create_resource(self, context: dg.InitResourceContext) -> Project:
        return Project(self._root())


class StoreResource(InProject):
    """The journals and the DuckDB file of the project in `root`."""

    def create_resource(self, context: dg.InitResourceContext) -> Store:
        return Store.at(self._root())
