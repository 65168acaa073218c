"""The overview says what the evidence supports, and no more."""

import html
import json
import re
from pathlib import Path
from string import Formatter

import pytest

from fakes.endpoint import chat
from fakes.judged import saying, says_words, scored, tasks
from fakes.rounds import Round, office_round, passing, said, short_tasks
from sqbench_pipeline import report
from sqbench_pipeline.leaderboard.ranking import standings
from sqbench_pipeline.leaderboard.table import cells, notes
from sqbench_pipeline.report.building import write_report
from sqbench_pipeline.report.language import Words, language_of
from sqbench_pipeline.store.journal import now
from sqbench_pipeline.store.store import Store


def built(played, **options):
    return write_report(played.store, None, played.root / "site", **options).read_text("utf-8")


def text_of(page, section="answer"):
    (markup,) = re.findall(rf'<section id="{section}">.*?</section>', page, re.DOTALL)
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())


def round_of(root, passes, **settings):
    played = Round(root, short_tasks(40), **settings)
    for name, count in passes.items():
        played.play(name, passing(count), kind="baseline" if name == "script" else "model")
    return played


@pytest.mark.parametrize(
    ("passes", "settings", "expected"),
    [
        ({"a": 20, "b": 30}, {}, ["b is ahead, and the lead is real", "25.0 points", "p = 0.0020"]),
        ({"a": 30, "b": 28}, {}, ["a is ahead, but the lead may be noise", "apart from b."]),
        ({"a": 30, "b": 30, "c": 9}, {}, ["First place is shared: a, b.", "There is no lead"]),
        ({"a": 30, "script": 40}, {}, ["a scored 75.0%. There is no other", "Nothing to compare"]),
        ({"script": 40}, {}, ["No model was evaluated", "Nobody is ranked"]),
        ({"a": 40, "b": 1}, {"rankable": False}, ["too small to rank models", "Nobody is ranked"]),
    ],
)
def test_the_page_leads_with_the_answer(tmp_path, passes, settings, expected):
    answer = text_of(built(round_of(tmp_path, passes, **settings)))
    assert [phrase for phrase in expected if phrase not in answer] == []


def test_an_unfinished_model_has_a_lower_bound_and_no_rank(tmp_path):
    played = round_of(tmp_path, {})
    played.play("cut", lambda task: said(task, task.id) if len(task.id) == 2 else None)
    page = built(played)
    assert "No model can be ranked yet" in text_of(page)
    assert "cut: 30 of 40 tasks not run" in text_of(page)
    assert "cut incomplete ≥ 25.0%" in text_of(page, "board")
    assert "Risks were not assessed" in text_of(page, "risks")
    assert "0.0%" not in text_of(page, "risks")


def test_a_model_with_no_task_run_has_no_score(tmp_path):
    played = round_of(tmp_path, {"wrong": 0})
    played.play("down", lambda _: None)
    _, rows = cells(standings(played.store, played.name))
    assert [row[1:4] for row in rows] == [["wrong", "0.0%", "0/40"], ["down", "-", "0/40"]]
    board = text_of(built(played), "board")
    assert "wrong 0.0%" in board
    assert "down incomplete unknown" in board
    assert "0.0%" not in (tmp_path / "site/model-2.html").read_text("utf-8")


def test_a_verdict_goes_out_of_date_when_what_it_judged_changes(tmp_path):
    played = round_of(tmp_path, {})
    played.play("a", passing(30), unknown_every=40)
    assert "No verdict" in text_of(built(played))
    played.gate("a", 0.5)
    answer = text_of(built(played))
    assert "it failed on: known spend. The verdict is current" in answer

    (unknown,) = played.store.column("SELECT request_id FROM requests WHERE total_tokens IS NULL")
    settled = {"request_id": unknown, "settled_at": now(), "source": "bill"}
    usage = {"input_tokens": 1, "output_tokens": 1}
    cost = {"estimated_amount": "1", "estimated_currency": "CNY"}
    played.store.db.insert("settlements", [settled | usage | cost])
    assert "Out of date It failed under release-v1" in text_of(built(played))

    played.gate("a", 0.5)
    assert "Passed It met every check" in text_of(built(played))
    assert "no bar for quality" not in text_of(built(played))
    played.gate("a", 0)
    assert "sets no bar for quality" in text_of(built(played))
    played.gate("a", no_gate=True)
    assert "Not gated" in text_of(built(played))


def test_a_judge_that_reports_no_usage_has_unknown_tokens(project, endpoint):
    project.configure({"j": endpoint(lambda _: chat("?", usage=None))}, judge="j")
    project.write("set.jsonl", tasks(saying("red")))
    scored(project, "red")
    write_report(Store.at(project.root), "b", project.root / "site")
    page = (project.root / "site/model-1.html").read_text("utf-8")
    assert f"{Words('en')('judge_tokens')} unknown" in text_of(page, "diagnostics")


def test_a_judge_is_named_with_its_spend_and_never_its_address(project, endpoint):
    project.configure({"referee": endpoint(says_words)}, judge="referee")
    project.write("set.jsonl", tasks(saying("red"), count=2))
    scored(project, "red", name="referee")
    page = write_report(Store.at(project.root), "b", project.root / "site").read_text("utf-8")
    assert "referee also a judge" in text_of(page, "board")
    assert "judged by referee" in text_of(page, "board")
    assert re.search(r"Judge's cost .* 0\.000\d+ CNY \d+$", text_of(page, "spend"))
    assert "+judge-" in text_of(page, "conditions")
    assert "127.0.0.1" not in page


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    return office_round(tmp_path_factory.mktemp("office"), 6, tasks=55, lang="zh")


def test_currencies_stay_apart_and_unknown_spend_says_so(office):
    page = built(office, lang="en")
    cny, usd = re.findall(r'<svg class="plot".*?aria-label="([^"]*)"', page)
    assert re.findall(r"scripted-\w+", cny) == ["scripted-01", "scripted-02"]
    assert re.findall(r"scripted-\w+", usd) == ["scripted-03"]
    assert "CNY + unknown 162,000 + unknown" in text_of(page, "spend")
    assert "Not drawn" in text_of(page, "spend")


def test_the_summary_stands_alone(office):
    built(office)
    summary = (office.root / "site" / "summary.html").read_text("utf-8")
    assert '<html lang="zh-Hans">' in summary
    assert "scripted-01" in text_of(summary)
    assert not re.search(r'<script|src=|url\(|href="[^#]', summary)
    assert "发票" not in summary


def test_every_note_on_the_board_is_translated(office):
    board = standings(office.store, office.name)
    judged = {"judges": ["j"], "is_judge": True, "reused": 2, "scorer_version": "1+judge-ab"}
    board = [*board, board[0].model_copy(update=judged)]
    board.append(board[0].model_copy(update={"scorer_version": "1+no-judge"}))
    unassessed = notes([board[0].model_copy(update={"risk_assessed": 0})])
    for line in [*notes(board), *unassessed]:
        assert not re.search("[a-z]+ [a-z]+ [a-z]+|error", Words("zh").note(line))


def test_both_languages_take_values_that_the_page_gives():
    def fields(text):
        return {name for _, name, _, _ in Formatter().parse(text) if name}

    for path in (Path(report.__file__).parent / "words").iterdir():
        for key, (english, chinese) in json.loads(path.read_bytes()).items():
            assert fields(chinese) - {"total"} <= fields(english), key


def test_the_language_follows_most_prompts():
    code = "修复这个函数：def total(rows): return sum(row.amount)"
    assert language_of([code, "合计是多少？", "Sum it."]) == "zh"
    assert language_of(["Translate the word 发票 into English, please."]) == "en"
