from fakes.endpoint import chat, echo
from fakes.judged import saying, says_words, tasks
from fakes.project import model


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
