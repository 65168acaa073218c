import itertools
import threading
import time
from decimal import Decimal
from functools import partial

import pytest

from fakes.endpoint import Response, chat, failure
from fakes.judged import board, saying, says_words, scored, tasks
from fakes.project import model
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.leaderboard.table import label
from sqbench_pipeline.runs.reconciling import reconcile
from sqbench_pipeline.store.store import Store
from sqbench_pipeline.trace import Turn

RED = {"type": "contains", "expected": "red"}
USD = {"currency": "USD", "input": 1, "output": 10}


@pytest.fixture
def judged(project, endpoint):
    def set_up(rows, script=says_words, **fields):
        judge = endpoint(script)
        project.configure({"j": model(judge, retries=0, **fields)}, judge="j")
        project.write("set.jsonl", rows)
        return judge

    return set_up


def test_verdicts_are_reused_across_criteria_models_and_batches(project, judged):
    judge = judged(tasks(saying("red", "blue")))
    assert scored(project, "red")[0]["exact_completion"] == "1/2"
    project.write("set.jsonl", tasks(saying("red", "blue", weight=3), RED))
    assert scored(project, "red")[0]["exact_completion"] == "5/8"
    assert scored(project, "red", name="other", batch="next")[0]["exact_completion"] == "5/8"
    assert len(judge.requests) == 1
    row = board(project)["m"]
    assert (row.judge_costs, row.estimated_costs) == ({"CNY": Decimal("0.00006")}, {})


def test_cases_are_sent_side_by_side(project, judged):
    together = threading.Barrier(4, timeout=20)
    judged(tasks(saying("red"), count=4), lambda r: (together.wait(), says_words(r))[1])
    assert all(row["passed"] for row in scored(project, "red"))


def blank_lines(_):
    return Response(time.sleep(0.02) or b"\n" for _ in itertools.count())


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        (lambda _: chat('{"score": 90}'), "not a verdict"),
        (lambda r: chat("{", finish="length"), "truncated"),
        (lambda _: failure(429, "slow down"), "slow down"),
        (blank_lines, "no reply"),
    ],
)
def test_a_judge_that_fails_leaves_the_trial_pending_until_it_works(
    project, judged, script, reason
):
    judge = judged(tasks(saying("red"), RED), script, timeout_s=0.5, throttle_wait_s=0.01)
    (row,) = scored(project, "red")
    assert (row["pending"], row["passed"], row["completion"]) == (True, None, None)
    assert reason in row["criteria"][0]["reason"]
    judge.script = says_words
    assert scored(project, "red")[0]["passed"]


@pytest.mark.parametrize(("status", "sent"), [(401, 1), (500, 5)])
def test_an_outage_stops_the_sending(project, judged, status, sent):
    judge = judged(tasks(saying("red"), count=12), lambda _: failure(status), concurrency=1)
    assert all(row["pending"] for row in scored(project, "red"))
    assert len(judge.requests) == sent


@pytest.mark.parametrize("no_judge", [False, True])
@pytest.mark.parametrize(
    ("criteria", "answer"),
    [
        ([saying("red")], " \u200b"),
        ([saying("red")], Turn(status="completed", files={"out.md": b"\n"})),
        ([saying("red")], Turn(status="truncated", answer="red")),
        ([saying("red", file="out.md")], "red"),
        ([saying("blue"), RED | {"required": True}], "blue"),
    ],
)
def test_a_trial_that_has_failed_costs_no_verdict(project, judged, criteria, answer, no_judge):
    judge = judged(tasks(*criteria))
    (row,) = scored(project, answer, no_judge=no_judge)
    assert (row["passed"], row["completion"], judge.requests) == (False, 0, [])


def test_the_budget_covers_the_judge(project, judged):
    def dear(request):
        reply = says_words(request)
        reply.body["usage"] = {"prompt_tokens": 1000, "completion_tokens": 100}
        return reply

    judge = judged(tasks(saying("red"), count=6), dear, price=USD, params={"max_tokens": 100})
    with pytest.raises(InputError, match="priced in USD"):
        scored(project, "red", budgets=["5CNY"])
    assert not judge.requests
    assert sum(row["pending"] for row in scored(project, "red", budgets=["0.006USD"])) == 4
    assert board(project)["m"].judge_costs == {"USD": Decimal("0.004")}
    assert all(row["passed"] for row in scored(project, "red", budgets=["1USD"]))
    assert len(judge.requests) == 6


def test_unknown_judge_usage_is_settled_at_the_judges_price(project, judged):
    judged(tasks(saying("red")), lambda _: chat("?", usage=None), price=USD)
    scored(project, "red")
    assert not board(project)["m"].judge_costs_complete
    sheet = project.write("bill.csv", "response_id,input_tokens,output_tokens\nc1,1000,100\n")
    reconcile(Store.at(project.root), sheet)
    assert board(project)["m"].judge_costs == {"USD": Decimal("0.002")}


def test_a_batch_keeps_its_judge_until_all_are_scored_again(project, judged):
    judged([*tasks(saying("blue"), RED)])
    assert not scored(project, "red")[0]["passed"]
    assert scored(project, "red", name="n", no_judge=True)[0]["passed"]
    rows = board(project)
    assert (rows["m"].rank, rows["n"].rank, label(rows["n"])) == (1, None, "n (no judge)")
    assert "+no-judge" in rows["n"].unranked_because
    scored(project, "red", no_judge=True)
    assert [row.rank for row in board(project).values()] == [1, 1]


def test_without_a_judge_a_task_with_nothing_else_stays_pending(project):
    project.write("set.jsonl", tasks(saying("red")))
    assert scored(project, "red", no_judge=True)[0]["pending"]


def test_a_set_with_no_judge_criteria_has_one_scorer_version(project, judged):
    judged(tasks(RED))
    scored(project, "red")
    scored(project, "red", name="n", no_judge=True)
    assert {"+" in row.scorer_version for row in board(project).values()} == {False}


def finds(quotation):
    risk = {"dimension": "fact_source", "reason": "no such report", "quotation": quotation}
    return partial(says_words, findings=[risk] if quotation else [])


@pytest.mark.parametrize(
    ("scripts", "passed", "assessed"),
    [
        ([finds("Report 9")], False, ["fact_source"]),
        ([finds("Report 8")], True, []),
        ([finds(None)], True, ["fact_source"]),
        ([finds("Report 9"), finds("per Report 9")], False, ["fact_source"]),
        ([finds("Report 9"), finds(None)], None, []),
    ],
)
def test_a_finding_needs_its_quotation_and_the_whole_panel(
    project, endpoint, scripts, passed, assessed
):
    panel = {f"j{n}": endpoint(script) for n, script in enumerate(scripts)}
    project.configure(panel, judge=list(panel))
    project.write("set.jsonl", tasks(saying("red", risks="fact_source")))
    (row,) = scored(project, "red, per Report 9")
    assert (row["passed"], row["assessed"]) == (passed, assessed)


def test_a_point_that_the_panel_splits_on_is_pending(project, endpoint):
    strict = endpoint(lambda _: chat('{"points": [{"point": 1, "met": false}]}'))
    project.configure({"a": endpoint(says_words), "b": strict}, judge=["a", "b"])
    project.write("set.jsonl", tasks(saying("red")))
    (row,) = scored(project, "red")
    assert row["pending"]
    assert "the panel disagrees" in row["criteria"][0]["reason"]


def test_a_judge_priced_later_has_its_earlier_requests_estimated_once(project, judged):
    judge = judged(tasks(saying("red")), price=None)
    scored(project, "red")
    assert not board(project)["m"].judge_costs_complete
    project.configure({"j": model(judge, price=USD)}, judge="j")
    for _ in range(2):
        scored(project, "red")
        row = board(project)["m"]
        assert (row.judge_costs, row.judge_costs_complete) == ({"USD": Decimal("0.00006")}, True)
    assert len(judge.requests) == 1


def test_a_new_judge_under_the_old_name_does_not_price_the_old_one(project, judged):
    judged(tasks(saying("red")), price=None)
    scored(project, "red")
    judged(tasks(saying("red")), lambda r: Response(says_words(r).body | {"model": "b"}), price=USD)
    for _ in range(2):
        scored(project, "red")
        row = board(project)["m"]
        assert (row.judge_costs, row.judge_costs_complete) == ({"USD": Decimal("0.00006")}, False)
