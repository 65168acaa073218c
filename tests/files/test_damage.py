"""Whatever is done to a user's file, its reader gives a result or an InputError."""

import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fakes.reports import parent, report, row
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.exchange.attempts.reading import read_attempts
from sqbench_pipeline.exchange.bills import read_bill
from sqbench_pipeline.files.tables import parse_table
from sqbench_pipeline.gate.output import write_verdict
from sqbench_pipeline.gate.policy import default_policy, read_policy
from sqbench_pipeline.gate.report import read_report
from sqbench_pipeline.gate.verdict import decide
from sqbench_pipeline.importing.reading import read_log
from sqbench_pipeline.tasks.loading import load_task_set
from sqbench_pipeline.tasks.templates import fill

ODD = [None, True, -1, 0.5, 10**400, 1e308, "", "a", "²", "1e999", [], [None], {}, {"a": []}]
CHAT = [{"role": "user", "content": "q"}, {"role": "assistant", "content": "a"}]
USAGE = {"input_tokens": 5, "output_tokens": 1}
TASK = {"id": "a", "prompt": "q", "options": ["x", "y"], "expected": "A", "files": {"a": "b"}}
SAMPLE = {"id": 1, "input": "q", "messages": CHAT, "working_time": 1, "output": {"usage": USAGE}}
RESULT = {"testIdx": 0, "provider": {"id": "p"}, "prompt": {"raw": "q"}, "success": True}
IDS = dict.fromkeys(("trialId", "datasetId", "sampleId", "configId"), "a")
ATTEMPTS = {
    "schemaVersion": 1,
    "kind": "benchmark-attempts",
    "configs": [{"configId": "a", "budgetMappingVerified": False}],
    "records": [IDS | {"status": "completed", "passed": True, "elapsedMs": 1, "billedUsd": 1}],
}
READERS = {
    "tasks": (lambda path: load_task_set(path.name, path.parent), [TASK]),
    "policy": (read_policy, {"name": "p", "case_ids": ["a"], "cost_limits": {"CNY": "1"}}),
    "report": (
        lambda path: write_verdict(
            decide(read_report(path), default_policy("ab")), path.with_name("verdict"), []
        ),
        report(row("a"), parent("b", [row("b:1"), row("b:2")])),
    ),
    "bill": (
        read_bill,
        [USAGE | {"request_id": "r", "billed_amount": 1, "billed_currency": "USD"}],
    ),
    "attempts": (lambda path: read_attempts([path], None), ATTEMPTS),
    "inspect": (read_log, {"eval": {"task": "t", "model": "m"}, "samples": [SAMPLE]}),
    "promptfoo": (read_log, {"results": {"results": [RESULT | {"response": {"output": "a"}}]}}),
    "transcripts": (read_log, [{"id": "a", "messages": CHAT, "usage": USAGE, "score": 1}]),
}


def slots(value):
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from slots(value[key])


@pytest.mark.parametrize("name", READERS)
@settings(max_examples=40)
@given(place=st.integers(0, 999), value=st.sampled_from(ODD))
def test_a_field_of_any_other_type_is_read_or_refused(tmp_path_factory, name, place, value):
    read, sound = READERS[name]
    path, damaged = tmp_path_factory.getbasetemp() / "damaged.json", json.loads(json.dumps(sound))
    path.write_text(json.dumps(damaged))
    assert read(path)
    every = list(slots(damaged))
    holder, key = every[place % len(every)]
    holder[key] = value
    path.write_text(json.dumps(damaged))
    with suppress(InputError):
        assert read(path)


@given(st.lists(st.sampled_from([*'a1,;\t|" \r\n{[\0', "sep=", "问"]), max_size=20).map("".join))
def test_any_table_has_a_cell_under_every_header_or_is_refused(text):
    with suppress(InputError):
        table = parse_table(text.encode(), "t.csv")
        assert all(table.columns in (None, tuple(row.cells)) for row in table.rows)


@given(st.lists(st.sampled_from(["{{", "}}", *"a.0|' ", "match", "letter", "'('"]), max_size=12))
def test_any_template_is_filled_or_refused(pieces):
    with suppress(InputError):
        assert fill(f"<{''.join(pieces)}", {"a": ["1"]}).startswith("<")
