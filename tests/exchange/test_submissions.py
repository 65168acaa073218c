import pytest

from fakes.project import echo_tasks
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.exchange.submissions import read_submission
from sqbench_pipeline.tasks.loading import load_task_set

OURS = {"evaluation": "m@b", "kind": "model", "scorer_version": "1", "completion": 1}


@pytest.fixture
def tasks(project):
    return load_task_set(project.write("set.jsonl", echo_tasks(3)).name, project.root)


def test_exported_trials_are_answers_that_keep_their_status(project, tasks):
    statuses = enumerate(("completed", "truncated", "not_run"))
    rows = [OURS | {"task_id": f"t{n}", "status": status, "answer": "a"} for n, status in statuses]
    work = read_submission(tasks, project.write("trials.json", rows), None)
    assert {name: (trace.status, trace.answer) for name, trace in work.items()} == {
        "t0": ("completed", "a"),
        "t1": ("truncated", "a"),
    }


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "id,answer\nt0,\n", "holds no answers"),
        ("a.csv", "```csv\nid,answer\nt0,a\n```", "remove the ``` lines"),
        ("a.csv", "task_id,evaluation,kind,status,scorer_version\nt0", "--format trials"),
        ("a.jsonl", [OURS | {"task_id": "t0", "status": "", "kind": "baseline"}], "script's trial"),
    ],
)
def test_answers_that_would_be_misread_are_refused(project, tasks, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read_submission(tasks, project.write(name, content), None)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("t0/Answer.txt", "rename it"), ("t0/answer.txt.txt", "rename it"), ("t0.txt", "no folder")],
)
def test_a_misplaced_answer_is_not_graded_as_an_empty_one(project, tasks, name, cause):
    project.write(f"work/{name}", "a0")
    with pytest.raises(InputError, match=cause):
        read_submission(tasks, None, project.root / "work")


def test_an_oversized_delivery_fails_its_own_trial(project):
    rows = [row | {"limits": {"max_output_bytes": 2000}} for row in echo_tasks(2)]
    tasks = load_task_set(project.write("set.jsonl", rows).name, project.root)
    project.write("work/t0/out.txt", "x" * 2001)
    project.write("work/t1/out.txt", "x" * 2000)
    answers = project.write("answers.json", {"t0": "a0", "t1": "a1"})
    work = read_submission(tasks, answers, project.root / "work")
    assert [trace.status for trace in work.values()] == ["truncated", "completed"]
    assert "limit of 2,000 bytes" in work["t0"].error
