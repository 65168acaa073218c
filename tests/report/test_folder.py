"""What a report's folder holds, and what a rebuild may touch."""

import base64

import pytest

from fakes.project import echo_tasks
from fakes.rounds import Round, passing, said, short_tasks
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.report import building
from sqbench_pipeline.report.building import refresh_report, write_report
from sqbench_pipeline.report.folder import other_files
from sqbench_pipeline.tasks.task import Task
from sqbench_pipeline.trace import Message, ToolAttempt

SEED = 918273645


def everything_in(folder):
    files = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return b"".join(path.name.encode() + path.read_bytes() for path in files)


@pytest.fixture
def played(tmp_path):
    played = Round(tmp_path, short_tasks(3))
    played.play("a", passing(2))
    return played


def test_no_byte_of_a_public_report_is_task_text(tmp_path):
    criterion = {"type": "exact", "name": "ZQ-criterion", "expected": "ZQ-expected"}
    tasks = [
        Task(
            id=f"ZQ-id-{n}",
            family="ZQ-family",
            system="ZQ-system",
            turns=[{"prompt": "ZQ-prompt", "criteria": [criterion]}],
            files={"ZQ-input.txt": b"ZQ-content"},
            risks={"sensitive": "ZQ-quotation"},
            reference={"answer": "ZQ-reference"},
        )
        for n in range(2)
    ]

    def reply(task):
        if task is tasks[0]:
            return said(task, "", status="error", error="ZQ-error")
        tool = ToolAttempt(step=1, name="ZQ-tool", arguments="ZQ-argument", outcome="unknown_tool")
        steps = [Message(role="assistant", reasoning="ZQ-reasoning")]
        turn = {"files": {"ZQ-delivered.md": b"ZQ-content"}, "tool_attempts": (tool,)}
        return said(task, "ZQ-answer ZQ-quotation", steps=steps, **turn)

    played, site = Round(tmp_path, tasks, seed=SEED), tmp_path / "site"
    config = {"base_url": "http://ZQ-host/v1", "model": "/ZQ-folder/small", "command": "ZQ-command"}
    played.play("a", reply, config=config, params={"system": "ZQ-parameter", "temperature": 0.25})
    assert "ZQ-id" in str(played.gate("a").checks)

    write_report(played.store, None, site)
    private, content = everything_in(site), base64.b64encode(b"ZQ-content")[:12]
    planted = "id family system prompt criterion expected input quotation error tool argument"
    for name in f"{planted} reasoning delivered answer parameter folder reference".split():
        assert f"ZQ-{name}".encode() in private
    assert content in private
    assert str(SEED).encode() in private
    assert b"ZQ-host" not in private

    (site / ".sqbench-draft").mkdir()
    (site / ".sqbench-draft" / "left-by-a-crash.js").write_text("ZQ-answer")
    write_report(played.store, None, site, public=True)
    public = everything_in(site)
    assert b"zq-" not in public.lower()
    for secret in (content, str(SEED).encode(), played.batch.manifest_sha256[:16].encode()):
        assert secret not in public
    assert b"temperature=0.25" in public
    assert b"compliance_overreach" in (site / "data" / "trials-0.js").read_bytes()


def test_a_folder_of_the_users_is_refused(played, tmp_path):
    theirs = tmp_path / "www" / "index.html"
    theirs.parent.mkdir()
    theirs.write_text("mine")
    for target, cause in {
        theirs.parent: "not a report of ours",
        theirs: "is a file",
        played.store.home / "journal": "inside the store",
    }.items():
        with pytest.raises(InputError, match=cause):
            write_report(played.store, None, target)
    assert everything_in(theirs.parent) == b"index.htmlmine"


def test_a_rebuild_replaces_our_files_and_keeps_the_users(played, tmp_path):
    site = write_report(played.store, None, tmp_path / "site").parent
    for name in ("notes.txt", "data/mine.js", "model-9.html", "data/trials-7.js"):
        (site / name).write_text("before")
    write_report(played.store, None, site)
    assert other_files(site) == ["data/mine.js", "notes.txt"]
    assert not (site / "model-9.html").exists()
    assert not (site / "data" / "trials-7.js").exists()


def test_private_text_never_lands_where_a_public_report_is(played, tmp_path):
    write_report(played.store, None, tmp_path / "site", public=True)
    with pytest.raises(InputError, match="holds a public report"):
        write_report(played.store, None, tmp_path / "site")
    with pytest.raises(InputError, match="inside the store"):
        write_report(played.store, None, played.store.home / "reports" / "scripted", public=True)


def test_a_failed_rebuild_leaves_the_old_report(played, tmp_path):
    site = write_report(played.store, None, tmp_path / "site").parent
    before = everything_in(site)
    (journal,) = played.store.column("SELECT DISTINCT journal FROM trials")
    (played.store.home / "journal" / journal).write_text("torn")
    with pytest.raises(InputError, match="missing or damaged"):
        write_report(played.store, None, site)
    assert everything_in(site) == before


def test_only_the_report_after_a_run_limits_its_transcripts(tmp_path, monkeypatch):
    monkeypatch.setattr(building, "QUICK_BYTES", 10_000)
    played = Round(tmp_path, short_tasks(4))
    played.play("a", lambda task: said(task, "x" * 3000 + f" deep-in-{task.id} " + "x" * 3000))
    index, whole = refresh_report(played.store, "scripted")
    assert not whole
    assert b"deep-in-t3" not in everything_in(index.parent)
    write_report(played.store, None, index.parent)
    assert b"deep-in-t3" in everything_in(index.parent)


def test_a_run_prints_its_report_and_passes_even_without_one(project, endpoint):
    project.configure({"m": endpoint()})
    project.write("cases.jsonl", echo_tasks(2))
    assert (
        "Report: .sqbench/reports/cases/index.html"
        in project.run("run", "cases.jsonl", "-m", "m").stdout
    )
    folder = project.root / ".sqbench" / "reports" / "cases"
    assert "The verdict is current" in (folder / "index.html").read_text("utf-8")

    assert "--output" in project.run("report", "--public", expect=2).stderr
    shown = project.run("report", "--public", "--lang", "zh", "-o", "out").stdout
    assert "结论仍然有效" in (project.root / shown.strip()).read_text("utf-8")

    (folder / ".sqbench-report.json").unlink()
    assert "the report was not updated" in project.run("run", "cases.jsonl", "-m", "m").stderr
