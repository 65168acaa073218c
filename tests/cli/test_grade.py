import json

import pytest

from fakes.project import echo_tasks

GRADE = ("grade", "set.jsonl", "--as", "mine")


def test_a_missing_answer_is_pending_and_can_be_added_but_none_replaced(project):
    project.write("set.jsonl", echo_tasks(3))
    project.write("answers.json", {"t0": "a0", "t1": "wrong"})
    project.run(*GRADE, "--answers", "answers.json", expect=1)
    row = project.board()["mine"]
    assert (row["rank"], row["passed"], row["pending"], row["costs_complete"]) == (
        None,
        1,
        1,
        False,
    )
    assert [trial["passed"] for trial in project.trials("mine@set").values()] == [True, False, None]

    project.write("answers.json", {"t1": "a1"})
    assert "t1" in project.run(*GRADE, "--answers", "answers.json", expect=2).stderr
    project.write("answers.json", {"t9": "a"})
    assert "no task 't9'" in project.run(*GRADE, "--answers", "answers.json", expect=2).stderr
    project.write("answers.csv", "编号;回答\r\nt0;a0\r\nt2;a2\r\n".encode("gbk"))
    project.run(*GRADE, "--answers", "answers.csv")
    row = project.board()["mine"]
    assert (row["rank"], row["passed"], row["pending"]) == (1, 2, 0)


def test_deliveries_are_graded_without_following_links_and_trace_risks_stay_unknown(project):
    criteria = [{"type": "json", "file": "out/total.json", "expected": {"total": "12.50"}}]
    task = {"prompt": "Add up.", "tools": ["write_file"], "forbidden_tools": ["shell"]}
    project.write("set.jsonl", [task | {"id": name, "criteria": criteria} for name in "abc"])
    right = project.write("work/a/out/total.json", {"total": "12.50"})
    project.write("work/b/out/other.txt", "").with_name("total.json").symlink_to(right)
    project.run(*GRADE, "--deliveries", "work", expect=1)
    trials = project.trials("mine@set")
    assert [trial["passed"] for trial in trials.values()] == [True, False, None]
    assert "compliance_overreach" not in trials["a"]["assessed"]
    assert "tool_evidence_recorded:" in project.run("check", expect=1).stdout
    project.run("show", "mine@set", "a", "--files", "saved")
    assert (project.root / "saved/out/total.json").read_bytes() == right.read_bytes()


@pytest.mark.outside_data
def test_all_1600_published_gsm8k_labels(project, shared):
    folder = shared / "data" / "gsm8k"
    criteria = [{"type": "number", "expected": "{{ answer | after '####' }}"}]
    columns = {"prompt": "{{ question }}", "criteria": criteria}
    source = {"path": str(folder / "test.jsonl"), "map": columns}
    project.write("gsm8k/task_set.yaml", {"name": "gsm8k", "sources": [source]})
    published = list(map(json.loads, (folder / "example_model_solutions.jsonl").open()))
    for name in ("6b_finetuning", "6b_verification", "175b_finetuning", "175b_verification"):
        answers = {str(n): row[name]["solution"] for n, row in enumerate(published, 1)}
        project.write("answers.json", answers)
        project.run("grade", "gsm8k", "--answers", "answers.json", "--as", name)
        ours = [trial["passed"] for trial in project.trials(f"{name}@gsm8k").values()]
        assert ours == [row[name]["is_correct"] for row in published]
    assert [(r["rank"], r["passed"]) for r in project.board().values()] == [
        (1, 224),
        (2, 156),
        (3, 146),
        (4, 89),
    ]
