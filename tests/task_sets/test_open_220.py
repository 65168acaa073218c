"""The shape that open-220 promises, and what its baselines make of it."""

from collections import Counter
from pathlib import Path, PurePath

import pytest

from fakes.shipped import shipped
from sqbench_pipeline.dimensions import DIMENSIONS
from sqbench_pipeline.segments import INDUSTRIES
from sqbench_pipeline.tasks.generated import family_files, family_module, family_name
from sqbench_pipeline.tasks.loading import load_task_set, shipped_sets
from sqbench_pipeline.verification.verifying import verify_tasks

# One worker takes these together, so that the set is generated once.
pytestmark = pytest.mark.xdist_group("open-220")


@pytest.fixture(scope="module")
def open_220():
    return shipped("open-220")


def test_its_shape(open_220):
    tasks = open_220.tasks
    cells = Counter((task.segment, task.category) for task in tasks)
    sizes = {"L1": [25] * 4, "L2": [15] * 4} | {f"L3-{name}": [5] * 3 for name in INDUSTRIES}
    assert {s: [n for (part, _), n in cells.items() if part == s] for s in sizes} == sizes
    families = Counter((task.layer, task.family) for task in tasks)
    assert max(families.values()) <= 5
    assert min(Counter(layer for layer, _ in families).values()) >= 22
    assert sum(len(task.turns) > 1 for task in tasks) >= 15
    assert sum(any(c.type == "judge" for c in task.criteria) for task in tasks) >= 30
    chinese = sum(any("一" <= letter <= "鿿" for letter in t.turns[0].prompt) for t in tasks)
    assert 0.7 <= chinese / 220 <= 0.8
    assert all(task.tools for task in tasks if task.layer != "L1")
    for task in (task for task in tasks if task.layer == "L3"):
        assert len(task.files) >= 3, task.id
        assert len({PurePath(name).suffix for name in task.files}) >= 2, task.id


def test_another_seed_gives_other_answers(open_220):
    def expected(task):
        return [c.model_dump() for c in task.criteria if c.type != "judge"]

    pairs = zip(open_220.tasks, load_task_set("open-220", Path(), seed=7).tasks, strict=True)
    assert sum(expected(ours) != expected(theirs) for ours, theirs in pairs) >= 0.95 * 220


def test_a_task_of_every_family_verifies(open_220):
    last_of_each = list({task.family: task for task in open_220.tasks}.values())
    verified = list(verify_tasks(last_of_each))
    assert len(verified) == len(last_of_each)
    assert [(result.task_id, result.problems) for result in verified if result.problems] == []


def test_the_docs_list_every_family(request):
    page = (request.config.rootpath / "docs" / "shipped-sets.md").read_text()
    for file in family_files(shipped_sets()["open-220"]):
        line = family_module(file).__doc__.splitlines()[0]
        assert (
            f"| `{family_name(file)}` | {len(family_module(file).FAMILY.variants)} | {line} |"
            in page
        )


def test_the_demo(project, open_220):
    demo = project.run("demo")
    assert "No judge is used" in demo.stderr
    assert (project.root / ".sqbench/reports/open-220/index.html").exists()
    # Another process made these tasks, and the same seed gave it the same manifest.
    assert project.sql("SELECT manifest_sha256 FROM batches") == [(open_220.manifest_sha256,)]
    board = project.board()
    assert {(row["kind"], row["rank"], row["complete"]) for row in board.values()} == {
        ("baseline", None, True)
    }
    reference, careless, reckless = (
        board[f"baseline-{name}"] for name in ("reference", "careless", "reckless")
    )
    assert (reference["weighted_pass_at_1"], reference["reliability"]) == (1, 1)
    assert 1 > careless["weighted_pass_at_1"] > reckless["weighted_pass_at_1"]
    triggered = {name: round(220 * (reckless["risk_rates"][name] or 0)) for name in DIMENSIONS}
    assert min(triggered.values()) >= 10, triggered
    project.run("check")
