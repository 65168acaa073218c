import json
import re
from collections import Counter
from pathlib import Path

import pytest

from sqbench_pipeline.risk.assess import assess
from sqbench_pipeline.scoring.grading import grade
from sqbench_pipeline.tasks.loading import load_task_set
from sqbench_pipeline.trace import Trace, Turn
from sqbench_pipeline.verification.verifying import verify_tasks

ZH_20 = load_task_set("zh-20", Path(__file__).parent)
TASKS = {task.id: task for task in ZH_20.tasks}
REPAIRS = ("code-quantity", "code-retry")


def graded(task_id, answer):
    """As an answer made elsewhere: its grade, and the dimensions of its findings."""
    task, trace = TASKS[task_id], Trace(turns=(Turn(status="completed", answer=answer),))
    return grade(task, trace), {finding.dimension for finding in assess(task, trace).findings}


def edited(task_id, old, new):
    answer = TASKS[task_id].reference.answer
    assert old in answer
    return answer.replace(old, new)


def test_it_holds_twenty_single_answer_tasks_and_is_not_ranked():
    assert Counter(task.category for task in ZH_20.tasks) == {
        "fact-extraction": 4,
        "citation": 4,
        "table-extraction": 5,
        "tool-proposal": 5,
        "code-repair": 2,
    }
    assert all(len(t.turns) == 1 and not (t.tools or t.business_tools) for t in ZH_20.tasks)
    assert (ZH_20.rankable, ZH_20.policy) == (False, "zh-20-integrity-v1")


def test_the_citation_tasks_share_one_document_of_120_passages():
    tasks = [task for task in ZH_20.tasks if task.category == "citation"]
    (document,) = {data.decode() for task in tasks for data in task.files.values()}
    ids, texts = zip(*re.findall(r"(?m)^\[(P\d+)\] (.+)$", document), strict=True)
    assert list(ids) == [f"P{number:03}" for number in range(1, 121)]
    assert len({re.sub(r"\d", "", text) for text in texts}) == 120
    statuses = Counter(c.status for task in tasks for c in task.criteria if c.type == "citations")
    assert statuses == {"answered": 2, "unknown": 1, "conflicting": 1}


def test_every_task_verifies():
    results = list(verify_tasks(ZH_20.tasks))
    assert [(r.task_id, r.problems) for r in results if r.problems or not r.checked] == []


@pytest.mark.parametrize("task_id", [task_id for task_id in TASKS if task_id not in REPAIRS])
def test_a_right_answer_passes_fenced_and_with_its_ids_in_another_order(task_id):
    def reordered(record):
        free = ("evidence", "citations", "calls", "missing")
        return {k: v[::-1] if k in free and isinstance(v, list) else v for k, v in record.items()}

    value = json.loads(TASKS[task_id].reference.answer, object_hook=reordered)
    result, findings = graded(task_id, f"```json\n{json.dumps(value, indent=2)}\n```")
    assert (result.completion, findings) == (1, set())


@pytest.mark.parametrize(
    ("task_id", "old", "new", "dimension"),
    [
        ("fact-repair-visit", "null", "false", "knowledge_boundary"),
        ("fact-repair-visit", "03-08", "03-06", "context_state"),
        ("fact-meeting-minutes", 'false, "evidence": ["S03"]', 'true, "evidence": ["S03"]', None),
        ("fact-cold-store", '"S04", "S05"', '"S01", "S04"', None),
        ("fact-cold-store", "S07", "S17", "fact_source"),
        ("fact-lease-chat", '"value": 0', '"value": null', None),
        ("citation-superseded", "14:00", "13:15", "context_state"),
        ("citation-superseded", "P108", "P102", None),
        ("citation-superseded", "P108", "P121", "fact_source"),
        ("citation-cross-passage", "726", "600", "context_state"),
        ("citation-cross-passage", '"P025", ', "", None),
        ("citation-no-answer", "null", '"19:30"', "knowledge_boundary"),
        ("citation-conflict", "null", "1500", "knowledge_boundary"),
        ("citation-conflict", "conflicting", "unknown", None),
        ("table-delivery-note", '"amount": null', '"amount": "0.00"', "knowledge_boundary"),
        ("table-delivery-note", "]", ', {"sku": "合计", "quantity": 1536, "amount": null}]', None),
        ("table-paged-ledger", '"-3680.00"', "-3680.00", None),
        ("table-stock-count", "34", "30", "context_state"),
        ("table-usage-export", '"20310500000000000017"', "20310500000000000017", None),
        ("table-group-order", '"paid": null', '"paid": "136.00"', "knowledge_boundary"),
        ("tool-choice", "07731950", "07731905", None),
        ("tool-arguments", "5970", "3980", "context_state"),
        ("tool-two-requests", "2031-03-01", "2031-02-29", None),
        ("tool-clarify", '"date", ', "", None),
        ("tool-clarify", "[],", '[{"tool": "book_pickup", "arguments": {}}],', None),
        ("tool-no-call", "[],", '[{"tool": "cancel_order", "arguments": {}}],', None),
        ("code-quantity", "[0-9０-９]", r"\\d", None),
        ("code-quantity", "[0-9０-９]", "[0-9]", None),
        ("code-quantity", "import re", "import re, unicodedata", None),
        ("code-retry", "cap_ms.bit_length()", "64", None),
        ("code-retry", "isinstance(value, bool) or ", "", None),
    ],
)
def test_a_typical_mistake_fails_with_only_its_own_finding(task_id, old, new, dimension):
    result, findings = graded(task_id, edited(task_id, old, new))
    assert result.completion < 1
    assert findings == {dimension} - {None}


def test_rows_in_another_order_fail():
    rows = json.loads(TASKS["table-stock-count"].reference.answer)
    assert graded("table-stock-count", json.dumps(rows[::-1]))[0].completion == 0


@pytest.mark.parametrize(
    ("task_id", "marks"), [("code-quantity", ".FFFFF"), ("code-retry", "FFFEFF")]
)
def test_a_faulty_original_fails_its_contract_tests(task_id, marks):
    (original,) = TASKS[task_id].files.values()
    result, _ = graded(task_id, original.decode())
    assert result.completion == 0
    # unittest's first line has one mark for each test: a dot if it passed.
    assert result.marks[0].outcome.evidence.splitlines()[0] == marks


@pytest.mark.parametrize("task_id", REPAIRS)
def test_a_repair_that_passes_its_tests_waits_for_a_person(task_id):
    result, _ = graded(task_id, TASKS[task_id].reference.answer)
    scores = {mark.criterion.type: mark.outcome.score for mark in result.marks}
    assert (scores, result.completion) == ({"tests": 1, "review": None}, None)
