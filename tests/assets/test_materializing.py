"""Runs that Dagster starts: ranges, keys with no data, missing trials, stale status and checks."""

from xml.etree import ElementTree

import dagster as dg
from dagster._core.definitions.data_version import CachingStaleStatusResolver
from dagster._core.execution.backfill import PartitionBackfill
from dagster._core.loader import LoadingContextForTest

from fakes.endpoint import chat, echo
from fakes.project import echo_tasks, model
from sqbench_pipeline.leaderboard.ranking import standings
from sqbench_pipeline.policies import locate
from sqbench_pipeline.store.store import Store

SCORING = "trials scored_results risk_matrix"


def checks_of(result):
    return {(c.partition, c.check_name): c for c in result.get_asset_check_evaluations()}


def test_a_range_pays_only_for_models_that_were_named(project, endpoint, deployment):
    servers = {name: endpoint() for name in "abc"}
    keyless = model(servers["c"], api_key_env="NO_SUCH_KEY")
    project.configure(servers | {"keyless": keyless}, task_set="set.jsonl")
    project.write("set.jsonl", echo_tasks(2))
    deployment.instance.add_dynamic_partitions("sqbench_model", [f"{m}@set" for m in "abc"])
    deployment.instance.add_dynamic_partitions("sqbench_model", ["keyless@set"])
    assert "wrong way round" in deployment.materialize("trials", "c@set|L1", "a@set|L1").why
    assert "a@set, b@set, c@set" in deployment.materialize("trials", "a@set|L1", "c@set|L1").why
    assert "NO_SUCH_KEY is not set" in deployment.materialize("trials", "keyless@set|L1").why
    named = {"evaluations": ["a@set", "c@set", "keyless@set"]}
    for _ in range(2):
        assert deployment.materialize("trials", "a@set|L1", "keyless@set|L1", trials=named).success
        assert [len(server.requests) for server in servers.values()] == [2, 0, 2]


def test_a_backfill_of_everything_opens_no_evaluation_across_batches(project, endpoint, deployment):
    project.configure({"m": (server := endpoint())}, task_set="set.jsonl")
    project.write("set.jsonl", echo_tasks(1))
    instance, defs = deployment.instance, deployment.defs
    instance.add_dynamic_partitions("sqbench_model", ["m@old", "m@set"])
    everything = PartitionBackfill.from_asset_partitions(
        "all",
        defs.resolve_asset_graph(),
        partition_names=None,
        asset_selection=[dg.AssetKey("task_manifest"), dg.AssetKey("trials")],
        backfill_timestamp=0.0,
        tags={},
        dynamic_partitions_store=instance,
        all_partitions=True,
        title=None,
        description=None,
        run_config=None,
    )
    instance.add_backfill(everything)
    result = deployment.materialize("trials", "m@old|L1", tags={"dagster/backfill": "all"})
    assert "starts no new evaluation" in result.why
    assert server.requests == []


def test_missing_trials_and_missing_data_never_pass(project, endpoint, deployment):
    project.configure({name: endpoint() for name in ("whole", "part", "none")}, task_set="s.jsonl")
    project.write("s.jsonl", [*echo_tasks(1), {**echo_tasks(2)[1], "id": "*t1*", "layer": "L2"}])
    deployment.instance.add_dynamic_partitions("sqbench_model", ["whole@s", "part@s", "none@s"])
    for asset, key in {"industry_scores": "finance|none@s", "gate_verdict": "none@s"}.items():
        assert "none@s: nothing has been run" in deployment.materialize(asset, key).why
    assert deployment.materialize(SCORING, "whole@s|L1", "whole@s|L2").success
    assert deployment.materialize(SCORING, "part@s|L1").success
    result = deployment.materialize("leaderboard gate_verdict", "whole@s", "none@s")
    assert "The gate failed" in result.why
    checks = checks_of(result)
    for check in ("fixed_denominator", "gate_passed"):
        assert [checks[f"{m}@s", check].passed for m in ("whole", "part", "none")] == [1, 0, 0]
        assert checks["part@s", check].metadata["tasks"].value == ["*t1*"]
        assert r"\*t1\*" in checks["part@s", check].description
    rows = {m.partition: m.metadata for m in result.asset_materializations_for_node("leaderboard")}
    assert [name for name, row in rows.items() if "rank" in row] == ["whole@s"]
    assert rows["whole@s"]["estimated_cost_CNY"].value == 0.00012
    assert "| 1 | whole |" in rows["whole@s"]["leaderboard"].value
    assert result.asset_materializations_for_node("gate_verdict") == []


def test_a_grader_or_policy_makes_only_its_dependants_stale(project, endpoint, deployment):
    def stale():
        keys = dict.fromkeys(SCORING.split(), "m@set|L1") | {"task_manifest": None}
        keys |= {"layer_scores": "L1|m@set", "industry_scores": "finance|m@set"}
        keys |= {"leaderboard": "m@set", "gate_verdict": "m@set"}
        instance, graph = deployment.instance, deployment.defs.resolve_asset_graph()
        resolver = CachingStaleStatusResolver(instance, graph, LoadingContextForTest(instance))
        found = {name: resolver.get_status(dg.AssetKey(name), keys[name]).name for name in keys}
        return {name for name, status in found.items() if status != "FRESH"}

    files = {k: locate(k, f"{k}-v1", project.root).read_text() for k in ("risk", "weighting")}
    for kind, text in files.items():
        project.write(f"{kind}.yaml", text)
    policies = {f"{kind}_policy": f"{kind}.yaml" for kind in files}
    project.configure({"m": (server := endpoint())}, task_set="set.jsonl", **policies)
    project.write("set.jsonl", echo_tasks(2))
    project.run("run", "set.jsonl", "-m", "m")
    assert stale() == set()
    for kind, depend in {
        "risk": {"risk_matrix"},
        "weighting": {"industry_scores", "leaderboard"},
    }.items():
        project.write(f"{kind}.yaml", files[kind].replace("-v1", "-v2"))
        assert stale() == depend
        project.write(f"{kind}.yaml", files[kind])
    project.write("set.jsonl", [task | {"expected": "a0"} for task in echo_tasks(2)])
    assert stale() == {"scored_results"}
    assert deployment.materialize("scored_results", "m@set|L1").success
    assert stale() == {"risk_matrix"}
    assert deployment.materialize("risk_matrix", "m@set|L1").success
    assert stale() == {"layer_scores", "industry_scores"}
    assert (standings(Store.at(project.root), "set")[0].passed, len(server.requests)) == (1, 2)


def test_the_check_job_fails_on_stored_data_and_writes_junit(project, endpoint, deployment):
    server = endpoint(lambda r: chat("a1", usage=None) if r.number == 4 else echo(r))
    project.configure({"m": model(server, concurrency=1)}, task_set="set.jsonl")
    project.write("set.jsonl", echo_tasks(2))
    for batch in ("good", "bad"):
        deployment.instance.add_dynamic_partitions("sqbench_model", [f"m@{batch}"])
        assert deployment.materialize(SCORING, f"m@{batch}|L1").success
    assert deployment.check(batch="good").success
    result = deployment.check(junit="checks.xml")
    assert "m@bad fails metering_complete" in result.why
    assert checks_of(result)["m@bad", "metering_complete"].metadata["tasks"].value == ["t1"]
    assert ElementTree.parse(project.root / "checks.xml").getroot().get("failures") == "1"
    assert len(server.requests) == 4


def test_the_definitions_merge_into_a_project_with_like_names(deployment):
    @dg.asset(partitions_def=dg.DynamicPartitionsDefinition(name="model"), deps=["task_manifest"])
    def integrity(store: dg.ResourceParam[str]) -> None: ...

    names = dict.fromkeys(("store", "models", "judge", "progress"), "theirs")
    theirs = dg.Definitions([integrity], resources=names, executor=dg.multiprocess_executor)
    merged = dg.Definitions.merge(theirs, deployment.defs)
    dg.Definitions.validate_loadable(merged)
    metadata = merged.resolve_asset_graph().get(dg.AssetKey("layer_scores")).metadata
    columns = {c.name: c.type for c in metadata["dagster/column_schema"].columns}
    assert columns["pass_at_1"] == "DOUBLE"


def test_runs_that_dagster_starts_refresh_the_report(project, endpoint, deployment):
    project.configure({"first": endpoint(), "second": endpoint()}, task_set="s.jsonl")
    project.write("s.jsonl", echo_tasks(1))
    page = project.root / ".sqbench/reports/s/index.html"
    deployment.instance.add_dynamic_partitions("sqbench_model", ["first@s"])
    assert deployment.materialize(SCORING, "first@s|L1").success
    assert deployment.materialize("leaderboard", "first@s").success
    assert not page.with_name("model-2.html").exists()
    before = page.read_bytes()
    assert deployment.evaluate(model="second").success
    assert page.read_bytes() != before
    assert page.with_name("model-2.html").exists()
