"""Other harnesses' files, written here in their shapes, through to a leaderboard."""

import json
import re
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sqbench_pipeline.criteria.recorded import SCORES, Recorded
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.importing import parsing
from sqbench_pipeline.importing.reading import read_log
from sqbench_pipeline.importing.recording import import_file
from sqbench_pipeline.importing.remarks import remarks_on
from sqbench_pipeline.importing.task_sets import Scale
from sqbench_pipeline.leaderboard.ranking import standings
from sqbench_pipeline.project import Project
from sqbench_pipeline.scoring.stored import assess_trials, score_trials
from sqbench_pipeline.segments import segment_of
from sqbench_pipeline.store.batches import all_batches, batch_named
from sqbench_pipeline.store.evaluations import evaluations_in
from sqbench_pipeline.store.store import Store

zipfile = parsing.zipfile
KEY = "sk-test-0123456789abcdef"


def call(model="lab/a", tokens=(10, 2), **fields):
    usage = {"input_tokens": tokens[0], "output_tokens": tokens[1], "total_tokens": sum(tokens)}
    return {"event": "model", "model": model, "output": {"usage": usage}, **fields}


def sample(number, value="C", model="lab/a", **fields):
    return {
        "id": number,
        "epoch": 1,
        "input": f"问题 {number}",
        "target": "yes",
        "messages": chat(f"问题 {number}"),
        "scores": {"match": {"value": value}},
        "events": [call(model)],
        **fields,
    }


def inspect_log(samples, ids=None, model="lab/a", **spec):
    ids = ids or list(dict.fromkeys(each["id"] for each in samples))
    header = {"task": "quiz", "model": model, "dataset": {"sample_ids": ids}, **spec}
    return {"version": 2, "status": "success", "eval": header, "samples": samples}


def eval_file(path, log, method=zipfile.ZIP_ZSTANDARD, header="header.json"):
    with zipfile.ZipFile(path, "w", method) as archive:
        archive.writestr(header, json.dumps({**log, "samples": None}))
        for each in log["samples"]:
            archive.writestr(f"samples/{each['id']}_epoch_{each['epoch']}.json", json.dumps(each))
    return path


def result(index, success=True, provider="p", question=None, **fields):
    usage = {"prompt": 10, "completion": 2, "total": 12}
    return {
        "testIdx": index,
        "promptIdx": 0,
        "provider": {"id": provider},
        "prompt": {"raw": "Hi", "label": "{{q}}"},
        "testCase": {"vars": {"q": question or f"q{index}"}, "assert": [{"type": "is-json"}]},
        "response": {"output": "{}", "tokenUsage": usage},
        "gradingResult": {"reason": "checked"},
        "success": success,
        "score": 0.8,
        "cost": 0,
        **fields,
    }


def chat(question, *middle):
    return [{"role": "user", "content": question}, *middle, {"role": "assistant", "content": "yes"}]


def tool_use(name, *ids):
    calls = [{"id": each, "function": {"name": name, "arguments": "{}"}} for each in ids]
    results = [{"role": "tool", "tool_call_id": each, "content": "ok"} for each in ids]
    return [{"role": "assistant", "tool_calls": calls}, *results]


@pytest.fixture
def store(tmp_path):
    return Store.at(tmp_path)


@pytest.fixture
def bring(project, store):
    """Import and score a file, and give each evaluation's row of its board."""

    def imported(content, name=None, batch=None, **scale):
        path = content if hasattr(content, "suffix") else project.write("log.json", content)
        done = import_file(store, Project(project.root), path, name, batch, Scale(**scale))
        for each in done.batches:
            for evaluation in evaluations_in(store, each):
                score_trials(store, evaluation, [segment_of("L1", None)])
                assess_trials(store, evaluation, [segment_of("L1", None)])
        imported.last = done
        return {row.evaluation: row for each in done.batches for row in standings(store, each)}

    return imported


def only_work(project, content):
    (entrant,) = read_log(project.write("log.json", content)).entrants.values()
    (work,) = entrant.rounds[1].values()
    return work


@pytest.mark.parametrize("method", [zipfile.ZIP_ZSTANDARD, zipfile.ZIP_DEFLATED])
def test_an_error_is_a_failed_trial_whatever_its_score(bring, tmp_path, method):
    refused = {"event": "model", "model": "lab/a", "error": "Error code: 500 - down"}
    broken = sample(3, error={"message": "HTTP 500"}, events=[refused])
    log = inspect_log([sample(1), sample(2, "I"), broken, sample(4, "P")])
    row = bring(eval_file(tmp_path / "no-suffix", log, method))["lab/a@quiz"]
    assert (row.origin, row.rank, row.passed, row.planned) == ("imported", 1, 1, 4)
    assert (row.status_counts, row.mean_completion) == ({"completed": 3, "error": 1}, 0.375)
    assert (row.total_tokens, row.tokens_complete, row.costs_complete) == (36, True, False)
    assert row.duration_ms is None


def test_a_killed_runs_missing_samples_stay_planned_and_others_share_its_batch(bring, tmp_path):
    log = inspect_log([sample(1)], ids=[1, 2])
    killed = bring(eval_file(tmp_path / "a.eval", log, header="_journal/start.json"))["lab/a@quiz"]
    assert (killed.planned, killed.passed, killed.pending, killed.rank) == (2, 1, 1, None)
    whole = inspect_log([sample(2, model="b"), sample(1, model="b")], model="b")
    board = bring(whole)
    assert (board["b@quiz"].rank, board["lab/a@quiz"].passed) == (1, 1)
    assert bring(inspect_log([sample(1), sample(2)]))["lab/a@quiz"].passed == 2


def test_logs_of_one_dataset_have_one_manifest_and_another_dataset_is_refused(bring, store):
    bring(inspect_log([sample(1), sample(2)]), batch="w1")
    bring(inspect_log([sample(2, "I")], ids=[2, 1], model="b"), batch="w2")
    assert len({batch.manifest_sha256 for batch in all_batches(store)}) == 1
    with pytest.raises(InputError, match="the prompt or target differs in 2"):
        bring(inspect_log([sample(1), sample(2, target="no")], model="c"), batch="w1")


def test_a_judge_is_not_the_model_even_under_the_same_name(bring):
    span = {"event": "span_begin", "id": "s", "type": "scorer"}
    step = {"event": "step", "type": "scorer", "action": "begin"}
    ways = ([span, call(span_id="s")], [step, call()], [call(origin="scorer")], [call("other")])
    log = inspect_log([sample(n, events=[call(), *events]) for n, events in enumerate(ways)])
    row = bring(log)["lab/a@quiz"]
    assert (row.total_tokens, row.judge_tokens) == (48, 48)


@pytest.mark.parametrize("uncached", [100, 1000])
def test_cached_tokens_count_once_under_either_of_inspects_conventions(project, uncached):
    usage = {"input_tokens": uncached, "output_tokens": 50, "total_tokens": 1050}
    event = call(output={"usage": usage | {"input_tokens_cache_read": 900}})
    ((_, request),) = only_work(project, inspect_log([sample(1, events=[event])])).requests
    assert (request.usage.input_tokens, request.usage.cached_input_tokens) == (1000, 900)


@pytest.mark.parametrize(("value", "status"), [("C", "completed"), ("I", "timeout")])
def test_a_limit_is_the_status_unless_the_harness_gave_credit(project, value, status):
    log = inspect_log([sample(1, value, limit={"type": "time"})])
    assert only_work(project, log).trace.status == status


def test_inspects_tool_calls_include_those_of_sub_agents(project):
    asked = {"role": "assistant", "tool_calls": [{"id": "1", "function": "fly", "arguments": {}}]}
    fault = {"type": "parsing", "message": "Tool fly not found"}
    messages = chat("Go", asked, {"role": "tool", "tool_call_id": "1", "error": fault})
    events = [{"event": "tool", "id": n, "function": name} for n, name in ("1f", "2g")]
    work = only_work(project, inspect_log([sample(1, messages=messages, events=events)]))
    seen = [(attempt.name, attempt.outcome) for attempt in work.trace.turns[0].tool_attempts]
    assert seen == [("fly", "unknown_tool"), ("g", "executed")]


def test_the_headline_scorer_counts_until_another_is_chosen(bring):
    scores = {"a": {"value": {"f1": 7, "em": float("nan")}}, "match": {"value": "I"}}
    log = inspect_log([sample(1, scores=scores)]) | {"results": {"scores": [{"scorer": "match"}]}}
    row = bring(log)["lab/a@quiz"]
    assert (row.passed, row.pending) == (0, 0)
    assert bring.last.notes == ["graded by match; --scorer can choose a.em, a.f1"]
    assert bring(log, scorer="a.em")["lab/a@quiz"].pending == 1
    assert bring(log, scorer="a.f1")["lab/a@quiz"].pending == 1
    assert bring(log, pass_at=Decimal(7))["lab/a@quiz"].passed == 1
    assert bring(log)["lab/a@quiz"].passed == 1
    with pytest.raises(InputError, match="did you mean 'match'"):
        bring(log, scorer="mach")


@given(st.floats() | st.integers())
def test_a_score_is_never_clamped(value):
    score = Recorded(type="recorded", scorer="s").read({SCORES: {"s": {"value": value}}}).score
    assert float(score) == value if 0 <= value <= 1 else score is None


def test_each_epoch_is_a_batch_and_a_refusal_stores_none_of_them(bring, store):
    log = inspect_log([sample(1), sample(1, "I", epoch=2)], config={"epochs": 3})
    passed = {name: (row.passed, row.pending) for name, row in bring(log, "m", "b").items()}
    assert passed == {"m@b-r1": (1, 0), "m@b-r2": (0, 0), "m@b-r3": (0, 1)}
    bring([{"id": "other", "messages": chat("?")}], "m", "c-r2")
    journals = sorted(store.home.rglob("*.jsonl"))
    with pytest.raises(InputError, match="'c-r2' holds another dataset"):
        bring(log, "m", "c")
    assert "c-r1" not in [batch.batch for batch in all_batches(store)]
    assert journals
    assert sorted(store.home.rglob("*.jsonl")) == journals


def test_the_same_file_again_changes_nothing_and_a_different_one_is_refused(bring, store):
    log = inspect_log([sample(1, 0.1), sample(2)])
    before = bring(log), store.rows("FROM trials"), store.rows("FROM request_starts")
    assert (bring(log), store.rows("FROM trials"), store.rows("FROM request_starts")) == before
    with pytest.raises(InputError, match="already holds different work for 1"):
        bring(inspect_log([sample(1), sample(2)]))


def test_a_key_in_the_configuration_is_stored_nowhere(bring, store):
    echoed = sample(1, error={"message": f"bad key {KEY}"}, messages=chat(f"use {KEY}"))
    bring(inspect_log([echoed], model_args={"api_key": KEY}))
    provider = {"id": f"http://127.0.0.1/?key={KEY}", "config": {"apiKey": KEY}}
    bring([result(0, False, error=f"401 {KEY}", failureReason=2) | {"provider": provider}])
    store.db.close()
    stored = b"".join(path.read_bytes() for path in store.home.rglob("*") if path.is_file())
    assert b"bad key" in stored
    assert KEY.encode() not in stored


def test_promptfoo_gives_an_evaluation_for_each_provider_and_prompt(bring):
    down = {"error": "500", "metadata": {"http": {"status": 500}}}
    rows = [
        result(0, cost=0.001),
        result(1, False, error="500", failureReason=2, response=down, gradingResult=None),
        result(0, False, promptIdx=1, error="not JSON", failureReason=1),
        result(1, promptIdx=1, response={"output": "{}", "cached": True}, cost=0.001),
        result(0, provider="q", promptIdx=2),
    ]
    board = bring({"results": {"results": rows}, "config": {"description": "faq"}})
    first, second, other = (board[f"{n}@faq"] for n in ("p/prompt-1", "p/prompt-2", "q"))
    assert (first.passed, first.status_counts["error"], first.total_tokens) == (1, 1, 12)
    assert (first.estimated_costs, first.costs_complete) == ({"USD": Decimal("0.001")}, True)
    assert (second.status_counts, second.tokens_complete) == ({"completed": 2}, False)
    assert (second.estimated_costs, other.pending, other.costs_complete) == ({}, 1, False)
    assert bring(rows, batch="faq") == board


@pytest.mark.parametrize("marked", [True, False])
def test_promptfoos_repeats_are_rounds(bring, marked):
    rows = [
        result(n, n != 1, question=f"q{n // 2}", **({"repeatIndex": n % 2} if marked else {}))
        for n in range(4)
    ]
    counts = {name: (row.passed, row.planned) for name, row in bring(rows).items()}
    assert counts == {"p@promptfoo-r1": (2, 2), "p@promptfoo-r2": (1, 2)}


def test_a_test_that_promptfoo_lists_and_did_not_run_stays_planned(bring):
    output = {"results": {"results": [result(1)]}, "config": {"tests": [{}, {}, {}]}}
    row = bring(output)["p@promptfoo"]
    assert (row.planned, row.passed, row.pending) == (3, 1, 2)


def test_promptfoo_without_a_real_verdict_is_pending(bring):
    broke = {"componentResults": [{"metadata": {"graderError": True}}]}
    rows = [
        result(0, gradingResult={"reason": "No assertions"}),
        result(1, False, gradingResult=broke),
    ]
    assert bring(rows)["p@promptfoo"].pending == 2


def test_transcripts_keep_what_they_record_and_no_more(bring, store):
    usage = {"prompt_tokens": 7, "output_tokens": "3"}
    tools = [{"type": "function", "function": {"name": "look"}}]
    row = bring(
        [
            {"id": "a", "messages": chat("A"), "passed": True, "usage": usage},
            {"id": "b", "messages": chat("B"), "score": 90},
            {"id": "c", "messages": chat("C")},
            {"id": "d", "messages": chat("D")[:1], "reward": 1},
            {"id": "e", "messages": chat("E", *tool_use("wire", "1")), "reward": 1, "tools": tools},
        ]
    )["log@transcripts"]
    assert (row.planned, row.passed, row.pending, row.rank) == (5, 1, 2, None)
    assert (row.total_tokens, row.tokens_complete, row.duration_ms) == (10, False, None)
    remarks = list(remarks_on(store, row.evaluation, bring.last.criterion))
    assert "1 task recorded as passed, and failed here by a risk finding: e" in remarks


def test_transcripts_without_ids_match_in_any_order(bring):
    rows = [{"messages": chat(question), "passed": question == "A"} for question in "AB"]
    bring(rows, "first")
    assert [row.rank for row in bring(rows[::-1], "second").values()] == [1, 1]


def test_a_simulated_users_words_are_not_the_task(bring, store):
    for name in ("hello", "hi"):
        messages = [*chat(name), *chat("more", *tool_use("book", "1"))]
        bring([{"id": 1, "messages": messages, "reward": 1.0}], name, name)
    assert batch_named(store, "hello").manifest_sha256 == batch_named(store, "hi").manifest_sha256
    assert store.column("SELECT DISTINCT turns[1].tool_attempts FROM trials") == [["book"]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("[]", "is an empty list"),
        ({"a": 1}, "is not an Inspect log"),
        ("id,answer\n1,a\n", "is not an Inspect log"),
        ({"suite": {}, "results": []}, "is a gate report.*sqbench gate"),
        (dict.fromkeys(("evaluation", "kind", "status", "scorer_version")), "grade SET --answers"),
        ('{"messages": []}\r\r{"messages": [', "line 3: is not valid JSON"),
        (b"PK\x03\x04 cut off", "damaged or unfinished zip"),
        ('{"messages": []}\n\n{"messages": [', "line 3: is not valid JSON"),
        ([{"messages": []}, {"id": 1}], "line 2: messages: is missing"),
        ([{"messages": []}, {"messages": [{"role": "cat"}]}], "line 2, message 1: expected"),
        ([{"id": 1, "messages": []}] * 2, "line 2: is a second transcript of '1'"),
        ([{"messages": [], "round": 1}, {"messages": []}], "some transcripts give a `round`"),
        (inspect_log([], ids=[1]), "holds no samples"),
        (inspect_log([sample(1, epoch="x")]), "sample 1: epoch: should be a whole number"),
        ([result(0), result(0)], "line 2: is a second result of test 0"),
    ],
)
def test_a_bad_file_is_refused_with_its_place_and_cause(project, content, message):
    with pytest.raises(InputError, match=f"log.json.*{message}"):
        read_log(project.write("log.json", content))


def test_a_zip_bomb_is_refused_whether_or_not_it_declares_its_size(tmp_path, monkeypatch):
    path = eval_file(tmp_path / "a.eval", inspect_log([sample(1, target=" " * 2**21)]))
    monkeypatch.setattr(parsing, "MAX_PART_BYTES", 2**20)
    with pytest.raises(InputError, match=r"1_epoch_1\.json: unpacks to more than the limit of 1"):
        read_log(path)
    data = bytearray(path.read_bytes())
    size_at = data.rindex(b"PK\x01\x02") + 24
    data[size_at : size_at + 4] = (100).to_bytes(4, "little")
    path.write_bytes(data)
    with pytest.raises(InputError, match="damaged"):
        read_log(path)


def test_a_later_log_gates_against_an_earlier_one_and_scores_without_its_file(project):
    for week, values in (("w1", "CI"), ("w2", "IC")):
        path = project.write("log.json", inspect_log(list(map(sample, ("A", "B"), values))))
        said = project.run("import", path, "--as", "m", "--batch", week).stdout
        assert f"Report: .sqbench/reports/{week}/index.html" in said
    path.unlink()
    assert "1/2" in project.run("score", "w2").stdout
    policy = {"name": "v1", "case_ids": ["A", "B"], "min_success_rate": 0.5}
    project.write("policy.yaml", policy | {"require_complete_billing": False})
    gate = ("gate", "m@w2", "--policy", "policy.yaml")
    project.run(*gate)
    verdict = project.run(*gate, "--baseline", "m@w1", expect=1).stdout
    assert re.search(r"regression.*\bA\b", verdict)


@pytest.mark.outside_data
def test_inspects_own_logs_import_to_their_figures(bring, shared):
    (zipped,), (plain,) = (shared.glob(f"data/inspect/*.{kind}") for kind in ("eval", "json"))
    rows = [row for path in (zipped, plain) for row in bring(path).values()]
    assert [(row.passed, row.planned) for row in rows] == [(8, 10), (3, 3)]
    assert [row.total_tokens + row.judge_tokens for row in rows] == [640, 1992]


@pytest.mark.outside_data
def test_tau_bench_imports_to_its_published_pass_hat(project, shared):
    project.run("import", shared / "data/tau-bench/gpt-4o-airline.json", "--as", "gpt-4o")
    trend = json.loads(project.run("trend", "gpt-4o", "--format", "json").stdout)
    assert sum(each["passed"] for each in trend["rounds"]) == 84
    assert [round(rate, 3) for rate in trend["pass_hat"].values()] == [0.42, 0.273, 0.22, 0.2]
