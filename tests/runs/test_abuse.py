"""What is too large, too deep or too slow costs its own task, and the run goes on."""

import gzip
import io
import json
import resource
import zipfile
import zlib
from itertools import chain, repeat

import docx
import openpyxl
import pytest

from fakes.endpoint import Response, chat, tool_call
from fakes.grading import graded
from fakes.project import model
from sqbench_pipeline.criteria import rows, schemas
from sqbench_pipeline.sandbox import documents
from sqbench_pipeline.sandbox.workers import Stopped, Workers

GZIP = {"content-encoding": "gzip"}
DEEP = "[" * 100_000 + "]" * 100_000
SLOW, STALLS = "^(a|aa)+$", "a" * 60 + "!"


def capped(project, *args, expect):
    """The real command, with 4 GiB and two minutes."""
    with project.start(*args) as process:
        try:
            resource.prlimit(process.pid, resource.RLIMIT_DATA, (2**32, 2**32))
            _, err = process.communicate(timeout=120)
        finally:
            process.kill()
    assert (process.returncode, "Traceback" in err) == (expect, False), err
    return project.trials("m@set")


def test_hostile_replies(project, endpoint):
    event = b'data: {"choices":[{"delta":{"content":"%s"}}]}\n\n' % (b"a" * 60_000)
    nested = json.loads("[" * 230 + "]" * 230)
    refused = {
        "plain": (Response(b"a" * (2**25 + 1)), "larger than 32 MiB"),
        "endless": (Response(repeat(b"a" * 2**16)), "larger than 32 MiB"),
        "stream": (Response(repeat(event)), "larger than 128 MiB"),
        "packed": (Response(gzip.compress(b" " * 2**26, 1), headers=GZIP), "larger than 32 MiB"),
        "objects": (Response(chain([b"["], repeat(b"{}," * 2**16))), "brackets"),
        "nested": (chat("ok", reasoning_details=nested), "more than 100 levels"),
    }
    replies = {name: response for name, (response, _) in refused.items()} | {
        "answer": chat(DEEP),
        "arguments": tool_call("write_file", f'{{"path": {DEEP}}}'),
        "regex": chat(STALLS),
    }

    def script(request):
        is_first = request.body["messages"][-1]["role"] == "user"
        return replies.get(request.prompt, chat("ok")) if is_first else chat("ok")

    criteria = {
        "answer": {"type": "json", "expected": [1]},
        "regex": {"type": "regex", "pattern": SLOW, "timeout_s": 0.05},
    }
    exact = {"type": "exact", "expected": "ok"}
    tasks = [
        {"id": n, "prompt": n, "tools": ["write_file"], "criteria": [criteria.get(n, exact)]}
        for n in (*replies, "fine")
    ]
    project.configure({"m": model(endpoint(script), retries=0)})
    project.write("set.jsonl", tasks)
    trials = capped(project, "run", "set.jsonl", "-m", "m", expect=1)
    for name, (_, cause) in refused.items():
        assert cause in trials[name]["error"]
    scores = [trials[name]["completion"] for name in ("answer", "arguments", "regex", "fine")]
    assert scores == [0, 1, None, 1]


def office(kind, padding=0):
    """A sound file, or one with a part of so many MiB."""
    saved = io.BytesIO()
    if kind == "xlsx":
        book = openpyxl.Workbook()
        book.active.append(["ok"])
    else:
        book = docx.Document()
        book.add_paragraph("ok")
    book.save(saved)
    with (
        zipfile.ZipFile(saved, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("padding.xml", "w") as part,
    ):
        part.writelines(repeat(b" " * 2**20, padding))
    return saved.getvalue()


def test_hostile_deliveries(project):
    bomb = office("xlsx", 257)
    delivered = {
        "book": ("out.xlsx", bomb, {"type": "table", "expected": [{"ok": 1}]}),
        "word": ("out.docx", bomb, {"type": "document", "contains": "ok"}),
        "deep": ("out.json", DEEP, {"type": "json", "expected": [1]}),
        "fine": ("out.xlsx", office("xlsx"), {"type": "contains", "expected": "ok"}),
    }
    tasks = []
    for name, (file, data, criterion) in delivered.items():
        project.write(f"work/{name}/{file}", data)
        criteria = [criterion | {"file": file}]
        tasks.append({"id": name, "prompt": file, "tools": ["write_file"], "criteria": criteria})
    project.write("set.jsonl", tasks)
    trials = capped(project, "grade", "set.jsonl", "--deliveries", "work", "--as", "m", expect=0)
    reasons = {name: trial["criteria"][0]["reason"] for name, trial in trials.items()}
    assert "256 MB" in reasons["book"]
    assert "256 MB" in reasons["word"]
    assert "100 levels" in reasons["deep"]
    assert [name for name, trial in trials.items() if trial["passed"]] == ["fine"]


def test_a_pdf_that_takes_hours_is_pending_and_the_next_file_is_read(monkeypatch):
    drawing = zlib.compress(b"q Q " * 10**6)
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Count 5000/Kids[%s]>>" % (b"3 0 R " * 5000),
        b"<</Type/Page/Contents 4 0 R/Resources<</Font<</F<</Subtype/Type1>>>>>>>>",
        b"<</Filter/FlateDecode/Length %d>>stream\n%s\nendstream" % (len(drawing), drawing),
    ]
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % pair for pair in enumerate(objects, 1))
    pdf = b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R>>\nstartxref\n0\n%%EOF"
    with monkeypatch.context() as patch:
        patch.setattr(documents, "TIMEOUT_S", 0.5)
        outcome = graded("contains", files={"a.pdf": pdf}, file="a.pdf", expected="ok")
    assert (outcome.score, outcome.reason) == (None, "reading a.pdf did not return within 0.5 s")
    assert documents.as_text("a.docx", office("docx")) == "ok"


def test_a_worker_cannot_take_more_than_its_memory():
    workers = Workers(memory_bytes=2**27)
    with pytest.raises(Stopped, match="memory"):
        workers.call(bytearray, 2**28, timeout_s=60)
    assert workers.call(len, "ok", timeout_s=60) == 2


def test_a_slow_pattern_for_keys_is_pending(monkeypatch):
    monkeypatch.setattr(schemas, "TIMEOUT_S", 0.3)
    schema = {"patternProperties": {SLOW: {}}, "additionalProperties": False}
    assert graded("json_schema", json.dumps({STALLS: 1}), schema=schema).score is None


def test_short_rows_under_a_wide_header_count_as_cells(monkeypatch):
    monkeypatch.setattr(rows, "MAX_CELLS", 10_000)
    table = ",".join(f"c{n}" for n in range(1000)) + "\n1" * 11
    outcome = graded("table", files={"t.csv": table.encode()}, file="t.csv", expected=[{"c0": 1}])
    assert "10,000 cells" in outcome.reason
