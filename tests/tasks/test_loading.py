import re
from pathlib import Path

import pytest

from sqbench_pipeline.criteria.base import Delivery
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.hashing import sha256_of
from sqbench_pipeline.tasks.loading import load_task_set

ROW = {"prompt": "Which?", "expected": "a"}


def load(project, name, content):
    project.write(name, content)
    return load_task_set(name.split("/")[0], project.root)


def passes(task, answer):
    return all(c.grade(Delivery(answer, {}, {}, (), None)).score == 1 for c in task.criteria)


def test_hashes_do_not_depend_on_format_language_or_line_endings(project):
    row = {"expected": "1.10", "industry": "finance", "layer": "L3", "prompt": "a\nb", "id": "007"}
    forms = {
        "a.jsonl": [row],
        "b.csv": '用例\r\nID ,问题,标准答案,层级,行业,备注\r\n007,"a\r\nb",1.10,l3,金融,x\r\n',
        "c/007/task.yaml": "prompt: |-\r\n  a\r\n  b\r\nexpected: 1.10\r\nlayer: L3\r\n"
        "industry: finance\r\nlimits: {max_steps: 40}\r\n",
    }
    sets = [load(project, name, content) for name, content in forms.items()]
    assert len({loaded.manifest_sha256 for loaded in sets}) == 1
    assert sets[1].notes == ("b.csv: columns not used: 备注",)
    assert sets[0].tasks[0].input_sha256 == sha256_of({"turns": [{"prompt": "a\nb"}]})


def test_each_hash_follows_its_own_half(project):
    rows = [ROW, ROW | {"expected": "b"}, ROW | {"files": {"a.txt": "x"}}]
    first, regraded, reworded = load(project, "t.jsonl", rows).tasks
    assert [first.id, regraded.id] == ["1", "2"]
    assert first.input_sha256 == regraded.input_sha256 != reworded.input_sha256
    assert first.grading_sha256 == reworded.grading_sha256 != regraded.grading_sha256
    assert first.model_copy(update={"system": "x"}).input_sha256 != first.input_sha256


def test_options_fold_into_the_prompt(project):
    (task,) = load(project, "t.csv", "question,A,B,answer\nLarger?,3,5,5\n").tasks
    assert task.turns[0].prompt == "Larger?\n\nA. 3\nB. 5"
    assert passes(task, "Answer: B")


def test_a_folder_gives_inputs_and_reference_but_follows_no_link_out(project):
    project.write("s/t/inputs/d/a.bin", b"\xff\0")
    project.write("s/t/inputs/.DS_Store", "x")
    project.write("s/t/reference/out.txt", "done")
    (task,) = load(project, "s/t/task.yaml", ROW | {"files": {"n.txt": "note"}}).tasks
    assert task.files == {"d/a.bin": b"\xff\0", "n.txt": b"note"}
    assert task.reference.files == {"out.txt": b"done"}
    (project.root / "s/t/inputs/link").symlink_to(project.write("private.txt", "x"))
    with pytest.raises(InputError, match="inputs/link is a link"):
        load_task_set("s", project.root)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([ROW | {"id": 1}, ROW | {"id": "1"}], "line 2: duplicate ID '1', also in line 1"),
        ([ROW, ROW | {"id": "a"}], "line 1: id: is blank"),
        ([ROW | {"id": "a\x1b"}], "no control"),
        ([ROW | {"layer": "L3"}], "needs an industry"),
        ([ROW | {"industry": "金融"}], "L3 tasks only"),
        ([ROW | {"expected": " "}], "expected is blank"),
        ([ROW | {"prompt": " "}], "prompt: should be text"),
        ([ROW | {"tools": ["shel"]}], "did you mean 'shell'"),
        ([ROW | {"files": {"../a": ""}}], "not a plain relative name"),
        ([ROW | {"layr": "L2"}], "did you mean 'layer'"),
        ([ROW | {"criteria": [{"type": "number", "expected": 1, "wieght": 2}]}], "mean 'weight'"),
        ([ROW | {"expected": "Paris is the capital."}], "is a sentence"),
        ([ROW | {"expected": "北京是中国的首都"}], "is a sentence"),
        ("instruction,input,answer\nAdd,1 2,3\n", "could each be the prompt"),
        ("prompt,expected,critrion\na,b,number\n", "'critrion' is close to 'criterion'"),
    ],
)
def test_bad_input_names_its_place_and_cause(project, rows, message):
    with pytest.raises(InputError, match=message):
        load(project, "t.csv" if isinstance(rows, str) else "t.jsonl", rows)


def test_a_map_fills_nested_fields(project):
    project.write("s/rows.jsonl", [{"n": 7, "q": {"text": "Sum?"}, "a": "so #### 12"}] * 2)
    fields = {
        "id": "q{{n}}",
        "prompt": "{{ q.text }}",
        "files": {"{{n}}.txt": "{{ a | before '####' }}"},
        "criteria": [{"type": "number", "expected": r"{{ a | match '(\d+)$' }}"}],
    }
    source = {"path": "rows.jsonl", "limit": 1, "map": fields}
    (task,) = load(
        project, "s/task_set.yaml", {"defaults": {"layer": 2}, "sources": [source]}
    ).tasks
    assert (task.id, task.layer, task.files) == ("q7", "L2", {"7.txt": b"so"})
    assert task.criteria[0].expected == "12"


@pytest.mark.outside_data
def test_gsm8k_loads_as_published_once_a_criterion_is_chosen(project, shared):
    path = str(shared / "data/gsm8k/test.jsonl")
    with pytest.raises(InputError, match=r"line 1: expected is a sentence.*number suits"):
        load_task_set(path, project.root)
    settings = {"defaults": {"criterion": "number"}, "sources": [path]}
    tasks = load(project, "s/task_set.yaml", settings).tasks
    assert len(tasks) == 400
    assert passes(tasks[0], "She makes $18.")
    assert not passes(tasks[0], "9")


@pytest.mark.outside_data
def test_humaneval_runs_with_the_documented_map(project, shared):
    page = (Path(__file__).parents[2] / "docs/task-sets.md").read_text(encoding="utf-8")
    source = re.search(r"  - path: HumanEval.*?(?=```)", page, re.S)[0]
    source = source.replace("path: ", f"path: {shared}/data/humaneval/")
    tasks = load(project, "s/task_set.yaml", f"sources:\n{source}").tasks
    assert (len(tasks), tasks[0].id) == (164, "HumanEval/0")
    assert passes(tasks[0], tasks[0].reference.answer)
    assert not passes(tasks[0], "    pass")


def test_a_task_file_in_capitals_is_not_left_out_in_silence(tmp_path):
    for name in ("a/task.yaml", "b/Task.YAML"):
        file = tmp_path / "set" / name
        file.parent.mkdir(parents=True)
        file.write_text("prompt: x\nexpected: y\n")
    with pytest.raises(InputError, match=r"Task\.YAML: rename it task\.yaml"):
        load_task_set("set", tmp_path)
