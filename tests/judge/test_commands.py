import dagster as dg

from fakes.endpoint import chat, echo
from fakes.judged import saying, says_words, tasks
from fakes.project import model
from sqbench_pipeline.assets.evidence import trials
from sqbench_pipeline.assets.partitions import by_model
from sqbench_pipeline.assets.scores import scored_results
from sqbench_pipeline.resources.judge import JudgeResource
from sqbench_pipeline.resources.progress import ProgressResource
from sqbench_pipeline.resources.project import ModelsResource, StoreResource


def test_a_set_without_a_usable_judge_is_refused_before_any_spend(project, endpoint):
    worker = endpoint()
    project.write("set.jsonl", tasks(saying("red")))
    project.configure({"m": worker})
    assert "--no-judge" in project.run("run", "set.jsonl", "-m", "m", expect=2).stderr
    project.configure({"m": worker, "j": model(worker, api_key_env="ABSENT_KEY")}, judge="j")
    assert "ABSENT_KEY" in project.run("run", "set.jsonl", "-m", "m", expect=2).stderr
    assert not worker.requests


def test_a_run_with_a_bad_judge_ends_with_its_table_and_two_processes_pay_once(project, endpoint):
    judge = [lambda _: chat("prose")]
    server = endpoint(lambda r: judge[0](r) if "# Rubric" in r.prompt else echo(r))
    project.configure({"m": server, "j": server}, judge="j")
    project.write("set.jsonl", tasks(saying("red"), count=3))
    assert "judge j: 3 verdicts" in project.run("run", "set.jsonl", "-m", "m", "--dry-run").stdout
    out = project.run("run", "set.jsonl", "-m", "m", expect=1).stdout
    for text in ("m (also a judge)", "judge cost", "3 of 3 scores pending", "Gate FAILED"):
        assert text in out
    assert "+judge-" in (project.root / ".sqbench/verdicts/m@set.md").read_text()
    judge[0] = says_words
    processes = [project.start("score"), project.start("score")]
    errors = [process.communicate(timeout=200)[1] for process in processes]
    assert [process.returncode for process in processes] == [0, 0], errors
    assert len(server.requests) == 9
    row = project.board()["m"]
    assert (row["rank"], row["passed"], row["total_tokens"], row["judge_tokens"]) == (1, 3, 45, 90)


def test_a_run_that_dagster_starts_holds_the_judge_to_the_budget_of_its_trials(project, endpoint):
    judge, root = endpoint(says_words), str(project.root)
    dear = {"currency": "CNY", "input": 1000, "output": 1000}
    project.configure(
        {"m": endpoint(), "j": model(judge, price=dear)}, judge="j", task_set="s.jsonl"
    )
    project.write("s.jsonl", tasks(saying("red")))
    instance = dg.DagsterInstance.ephemeral()
    instance.add_dynamic_partitions(by_model.name, ["m@b"])
    kinds = {"store": StoreResource, "models": ModelsResource, "judge": JudgeResource}
    for budget, sent in (("1CNY", 0), ("20CNY", 1)):
        dg.materialize(
            [trials, scored_results],
            instance=instance,
            partition_key=dg.MultiPartitionKey({"model": "m@b", "segment": "L1"}),
            resources={f"sqbench_{n}": kind(root=root) for n, kind in kinds.items()}
            | {"sqbench_progress": ProgressResource()},
            run_config={"ops": {"trials": {"config": {"budgets": [budget]}}}},
        )
        assert len(judge.requests) == sent
