"""Materializing the graph for some evaluations. A Dagster run takes one set of partitions, so the
graph takes four runs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import dagster as dg

from sqbench_pipeline.assets.checks import integrity
from sqbench_pipeline.assets.evidence import task_manifest, trials
from sqbench_pipeline.assets.origins import PREPARED
from sqbench_pipeline.assets.partitions import EVALUATIONS
from sqbench_pipeline.assets.rankings import industry_scores, layer_scores, leaderboard
from sqbench_pipeline.assets.scores import risk_matrix, scored_results
from sqbench_pipeline.assets.verdict import gate_verdict
from sqbench_pipeline.assets.versions import versioned
from sqbench_pipeline.launcher.instance import Instance, history_errors, open_instance
from sqbench_pipeline.operations.versions import asset_versions
from sqbench_pipeline.project import Project
from sqbench_pipeline.runs.judging import Judging
from sqbench_pipeline.runs.watcher import Watcher
from sqbench_pipeline.scoring.stored import needing_scores
from sqbench_pipeline.store.batches import forget_tasks
from sqbench_pipeline.store.store import Store

_QUIET = {"console": {"config": {"log_level": "CRITICAL"}}}


@dataclass
class Graph:
    """`config` holds each asset's run configuration by its name."""

    store: Store
    project: Project
    watcher: Watcher
    config: Mapping[str, Mapping[str, object]] = field(default_factory=dict)
    tags: Mapping[str, str] = field(default_factory=dict)
    instance: Instance | None = None

    def run(self, batch: str, evaluations: Sequence[str]) -> None:
        """From the manifest to the verdict."""
        self._launch("evaluate", evaluations, task_manifest, trials, scored_results, risk_matrix)
        self._bring_along(batch, evaluations)
        # The gate's reports are as large as the tasks, and nothing from here on reads those.
        self.project.forget_task_sets()
        forget_tasks(self.store)
        self._rank(evaluations, gate_verdict)

    def score(self, batch: str, evaluations: Sequence[str]) -> None:
        self._launch("score", evaluations, task_manifest, scored_results, risk_matrix)
        self._bring_along(batch, evaluations)
        self._rank(evaluations)

    def rescore(self, evaluations: Sequence[str]) -> None:
        """Under the tasks that are pinned, whatever their files now say."""
        self._launch("score", evaluations, scored_results, risk_matrix)
        self._rank(evaluations)

    def _bring_along(self, batch: str, done: Sequence[str]) -> None:
        """If grading changed, the batch's other evaluations are regraded too."""
        if stale := [name for name in needing_scores(self.store, batch) if name not in done]:
            self.rescore(stale)

    def _rank(self, evaluations: Sequence[str], *then: dg.AssetsDefinition) -> None:
        self._launch("score_layers", evaluations, layer_scores)
        self._launch("score_industries", evaluations, industry_scores)
        self._launch("rank", evaluations, leaderboard, integrity, *then)

    def _launch(self, name: str, evaluations: Sequence[str], *assets: dg.AssetsDefinition) -> None:
        with history_errors(self.store):
            self._execute(name, evaluations, assets)

    def _execute(
        self, name: str, evaluations: Sequence[str], assets: Sequence[dg.AssetsDefinition]
    ) -> None:
        instance = self._instance
        with self.store.lock("dagster"):
            instance.add_dynamic_partitions(EVALUATIONS, list(evaluations))
        instance.selection = evaluations
        partitions = next(asset.partitions_def for asset in assets if asset.partitions_def)
        keys = partitions.get_partition_keys(dynamic_partitions_store=instance)
        ends = {"dagster/asset_partition_range_start": keys[0]}
        ends["dagster/asset_partition_range_end"] = keys[-1]
        names = [asset.op.name for asset in assets]
        ops = {op: {"config": dict(self.config[op])} for op in names if op in self.config}
        job = dg.Definitions(
            assets=[versioned(asset, self._versions) for asset in assets],
            jobs=[dg.define_asset_job(name)],
            resources={
                "sqbench_store": self.store,
                "sqbench_models": self.project,
                "sqbench_progress": self.watcher,
                "sqbench_judge": self._judging,
            },
        ).resolve_job_def(name)
        try:
            job.execute_in_process(
                run_config={"ops": ops, "loggers": _QUIET},
                instance=instance,
                partition_key=keys[0] if len(keys) == 1 else None,
                tags={PREPARED: "true", **self.tags, **(ends if len(keys) > 1 else {})},
            )
        except dg.DagsterExecutionInterruptedError:
            raise KeyboardInterrupt from None

    @cached_property
    def _judging(self) -> Judging:
        """The judge works on the terms given for `trials`, even if no trial is run."""
        return Judging.ordered(self.project, self.config.get("trials", {}))

    @cached_property
    def _instance(self) -> Instance:
        with self.store.db.opening():
            return self.instance or open_instance(self.store)

    @cached_property
    def _versions(self) -> dict[str, str]:
        return asset_versions(self.project)
