"""The asset graph, and what the CLI leaves on the Dagster instance."""

import dagster as dg
import pytest

from fakes.endpoint import chat, echo
from fakes.project import echo_tasks
from sqbench_pipeline.definitions import defs
from sqbench_pipeline.store.store import Store

GRAPH = {
    "task_manifest": (set(), None),
    "trials": ({"task_manifest"}, ["model", "segment"]),
    "scored_results": ({"trials"}, ["model", "segment"]),
    "risk_matrix": ({"scored_results"}, ["model", "segment"]),
    "layer_scores": ({"risk_matrix"}, ["layer", "model"]),
    "industry_scores": ({"risk_matrix"}, ["industry", "model"]),
    "leaderboard": ({"layer_scores", "industry_scores"}, "sqbench_model"),
    "gate_verdict": ({"leaderboard"}, "sqbench_model"),
}


@pytest.fixture
def instance(project, monkeypatch):
    """Opens the project's instance as Dagster's own tools do."""
    monkeypatch.setenv("DAGSTER_HOME", str(project.root / ".sqbench" / "dagster"))
    monkeypatch.chdir(project.root)
    yield dg.DagsterInstance.get
    Store.at(project.root).db.close()


def test_the_graph():
    def dimensions(partitions):
        if isinstance(partitions, dg.MultiPartitionsDefinition):
            return partitions.partition_dimension_names
        return partitions and partitions.name

    graph = defs().resolve_asset_graph()
    assert {
        node.key.path[0]: (
            {key.path[0] for key in node.parent_keys},
            dimensions(node.partitions_def),
        )
        for node in graph.asset_nodes
    } == GRAPH
    assert {key.name for key in graph.asset_check_keys} == {
        *("fixed_denominator", "metering_complete", "turns_complete", "results_consistent"),
        *("tool_evidence_recorded", "source_stable", "gate_passed"),
    }


def test_the_instance_shows_what_the_cli_did(project, endpoint, instance):
    silent = endpoint(lambda r: chat("a1", usage=None) if "a1" in r.prompt else echo(r))
    project.configure({"a": endpoint(), "b": silent})
    project.write("set.jsonl", echo_tasks(3))
    project.run("run", "set.jsonl", "-m", "a", "-m", "b")
    opened = instance()
    assert not opened.telemetry_enabled
    assert opened.get_dynamic_partitions("sqbench_model") == ["a@set", "b@set"]
    assert {run.status for run in opened.get_runs()} == {dg.DagsterRunStatus.SUCCESS}
    assert {key.path[0] for key in opened.get_asset_keys()} == set(GRAPH)
    counts = [len(opened.get_materialized_partitions(dg.AssetKey(name))) for name in GRAPH]
    assert counts == [0, 12, 12, 12, 6, 8, 2, 2]
    key = dg.AssetCheckKey(dg.AssetKey("leaderboard"), "metering_complete")
    history = opened.event_log_storage.get_asset_check_execution_history(key, limit=10)
    found = {
        r.evaluation.partition: r.evaluation
        for r in history
        if r.event and r.status.name != "PLANNED"
    }
    assert (found["a@set"].passed, found["b@set"].passed) == (True, False)
    assert found["b@set"].target_materialization_data  # or the UI shows the result as missing
    assert found["b@set"].metadata["tasks"].value == ["t1"]


def test_dagster_alone_runs_one_partition_of_a_new_batch(project, endpoint, instance):
    server = endpoint()
    project.configure({"m": server}, task_set="set.jsonl")
    project.write("set.jsonl", [*echo_tasks(2), {**echo_tasks(3)[2], "layer": "L2"}])
    project.run("run", "set.jsonl", "-m", "baseline-reference")
    opened = instance()
    opened.add_dynamic_partitions("sqbench_model", ["m@w01"])
    job = defs().resolve_implicit_global_asset_job_def()
    assets = [dg.AssetKey(name) for name in ("trials", "scored_results", "risk_matrix")]
    key = dg.MultiPartitionKey({"model": "m@w01", "segment": "L1"})
    assert job.execute_in_process(
        instance=opened, partition_key=key, asset_selection=assets
    ).success
    assert len(server.requests) == 2
    row = project.board("w01")["m"]
    assert (row["passed"], row["planned"], row["rank"]) == (2, 3, None)
