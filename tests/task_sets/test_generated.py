import io
from decimal import Decimal
from pathlib import Path

import docx
import openpyxl
import pytest

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.sandbox.tools import SPECS
from sqbench_pipeline.task_sets.authoring import Rng, docx_file, fiction, xlsx_file
from sqbench_pipeline.tasks.exporting import export_blind, export_set
from sqbench_pipeline.tasks.generated import Selection
from sqbench_pipeline.tasks.loading import load_task_set
from sqbench_pipeline.verification.verifying import verify_tasks


def exemplars(seed=None):
    only = Selection(families=["three-way-match", "program-state"])
    return load_task_set("open-220", Path(), seed=seed, only=only)


def test_a_seed_decides_every_task():
    first, again, other = exemplars(1), exemplars(1), exemplars(2)
    assert first.manifest_sha256 == again.manifest_sha256
    assert {t.grading_sha256 for t in first.tasks}.isdisjoint(t.grading_sha256 for t in other.tasks)


def test_the_exemplars_verify():
    assert [result for result in verify_tasks(exemplars().tasks) if result.problems] == []


def test_an_export_loads_back_whole(tmp_path):
    export_set(exemplars(), tmp_path)
    back = load_task_set(".", tmp_path)
    assert back.manifest_sha256 == exemplars().manifest_sha256
    assert [t.reference for t in back.tasks] == [t.reference for t in exemplars().tasks]


def test_a_blind_export_holds_only_what_a_model_sees(tmp_path):
    export_blind(exemplars(), tmp_path, SPECS)
    names = {path.name for path in (tmp_path / "three-way-match-01").iterdir()}
    assert names == {"prompt.md", "tools.json", "inputs"}


def test_a_broken_family_is_named_and_blocks_no_other(tmp_path):
    (tmp_path / "task_set.yaml").write_text("seed: 1")
    (tmp_path / "group").mkdir()
    (tmp_path / "group/broken.py").write_text("\n1 / 0")
    (tmp_path / "group/sound.py").write_text(
        "from sqbench_pipeline.task_sets.authoring import Family, Variant\n"
        "FAMILY = Family(layer='L1', category='c', variants=[Variant('en')],"
        " make=lambda rng, variant: {'prompt': 'Say 1.', 'expected': '1'})"
    )
    assert (
        load_task_set(".", tmp_path, only=Selection(tasks=["sound-01"])).tasks[0].id == "sound-01"
    )
    with pytest.raises(InputError, match=r"broken\.py, line 2: ZeroDivisionError"):
        load_task_set(".", tmp_path)
    with pytest.raises(InputError, match="no family 'absent'"):
        load_task_set(".", tmp_path, only=Selection(families=["absent"]))


def test_draws_cover_their_range_and_never_repeat():
    rng = Rng("key")
    assert {rng.integer(1, 7, 3) for _ in range(99)} == {1, 4, 7}
    assert sorted(rng.shuffled(range(50))) == list(range(50))
    assert len(set(fiction.people(rng, "zh", 500))) == 500


def test_office_files_open_in_other_readers():
    rows = [{"id": "007", "名称": "<&>", "amount": Decimal("1.50"), "late": None}]
    book = openpyxl.load_workbook(io.BytesIO(xlsx_file({"一": rows, "two": [[1]]})))
    assert list(book["一"].values)[1] == ("007", "<&>", 1.5, None)
    document = docx.Document(io.BytesIO(docx_file("# 标题\ntext", rows)))
    assert [p.style.name for p in document.paragraphs] == ["Heading 1", "Normal"]
    assert document.tables[0].cell(1, 1).text == "<&>"
