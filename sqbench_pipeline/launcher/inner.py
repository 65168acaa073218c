"""Materializing the graph from inside a Dagster run, as the evaluation job does."""

import dagster as dg

from sqbench_pipeline.assets.jobs import AssetConfig
from sqbench_pipeline.assets.origins import PART_OF
from sqbench_pipeline.launcher.graph import Graph
from sqbench_pipeline.launcher.instance import reopened
from sqbench_pipeline.names import model_and_batch
from sqbench_pipeline.project import Project
from sqbench_pipeline.runs.watcher import Watcher
from sqbench_pipeline.store.store import Store


def materialize_evaluation(
    context: dg.OpExecutionContext,
    store: Store,
    project: Project,
    watcher: Watcher,
    evaluation: str,
    config: AssetConfig,
) -> None:
    """The inner runs go on the outer run's instance, or on the project's if that is in memory."""
    outer = context.instance
    instance = reopened(outer.get_ref()) if outer.is_persistent else None
    graph = Graph(store, project, watcher, config, {PART_OF: context.run.run_id}, instance)
    graph.run(model_and_batch(evaluation)[1], [evaluation])
