import json

import pytest

from sqbench_pipeline.cli.init import command as init
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.files.documents import read_document
from sqbench_pipeline.files.tables import read_rows
from sqbench_pipeline.providers.presets import PRESETS
from sqbench_pipeline.starter.proposals import proposed_criterion
from sqbench_pipeline.tasks.loading import load_task_set


def test_the_starter_lists_its_tasks_and_overwrites_nothing(project):
    kept, ignored = project.write("sqbench.yaml", "# mine"), project.write(".gitignore", "dist")
    assert "sqbench run tasks.csv" in project.run("init").stdout
    assert (kept.read_text(), ignored.read_text()) == ("# mine", "dist\n.env\n.sqbench/\n")
    listed = json.loads(project.run("tasks", "list", "tasks.csv", "--format", "json").stdout)
    assert [task["id"] for task in listed] == ["order-code", "cartons", "contact"]


def test_every_preset_is_written_as_it_is(tmp_path):
    init(tmp_path, preset=list(PRESETS))
    assert read_document(tmp_path / "sqbench.yaml")["models"] == PRESETS


def test_an_endpoint_of_ones_own_is_checked_and_written(tmp_path):
    own = {"base_url": "http://127.0.0.1:9/v1", "model": "7: #b", "api_key_env": "MY_KEY"}
    with pytest.raises(InputError, match="both --base-url and --model"):
        init(tmp_path, model="m")
    with pytest.raises(InputError, match="not the key"):
        init(tmp_path, **own | {"api_key_env": "sk-0123456789abcdefghijklmn"})
    assert list(tmp_path.iterdir()) == []
    init(tmp_path, **own)
    assert read_document(tmp_path / "sqbench.yaml")["models"] == {"own": own}
    assert "MY_KEY=" in (tmp_path / ".env.example").read_text()


def test_a_copy_of_the_users_table_loads_and_keeps_their_columns(project, capsys):
    init(project.root, project.write("c.csv", "问题,答案,备注\n多少?,1250,=1+1\n编号?,007,\n"))
    assert "1 number, 1 contains" in capsys.readouterr().out
    assert next(read_rows(project.root / "c-tasks.xlsx")).cells["备注"] == "=1+1"
    tasks = load_task_set("c-tasks.xlsx", project.root).tasks
    assert [task.criteria[0].expected for task in tasks] == ["1250", ("007",)]


def test_a_prompt_that_looks_like_the_workbooks_own_markup_is_copied_as_text(project):
    init(project.root, project.write("c.csv", "prompt,expected\n<r>a & b</r>,1\n"))
    assert next(read_rows(project.root / "c-tasks.xlsx")).cells["prompt"] == "<r>a & b</r>"


@pytest.mark.parametrize(
    ("prompt", "expected", "kind"),
    [
        ("How many?", "So 9 * 2 = 18.\n#### 18", "number"),
        ("Pick: A. x B. y", "B", "choice"),
        ("As JSON", '{"a": 1}', "json"),
        ("Is it late?", "no", "exact"),
        ("Capital of France?", "Paris", "contains"),
        ("为什么？", "因为发票已经过期，不能报销。", "judge"),
    ],
)
def test_the_proposal_fits_the_answer(prompt, expected, kind):
    assert proposed_criterion(prompt, expected) == kind
