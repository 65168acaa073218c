from decimal import Decimal

import polars as pl
import pytest

from fakes.endpoint import Endpoint, chat, echo
from fakes.project import Folder
from sqbench_pipeline import api

TASKS = [
    {"id": f"{layer}-{n:02}", "layer": layer, "family": f"{layer}-{n // 2}" if n < 8 else None}
    | {"prompt": f"{layer} ANSWER=yes", "expected": "yes", "risks": {"sensitive": ["PIN-90210"]}}
    | ({"industry": "finance"} if layer == "L3" else {})
    for layer, size in (("L1", 12), ("L2", 12), ("L3", 2))
    for n in range(size)
]


@pytest.fixture(scope="module")
def ran(tmp_path_factory):
    project = Folder(tmp_path_factory.mktemp("api"))
    leaky = Endpoint(lambda r: chat("PIN-90210") if r.prompt.startswith("L2") else echo(r))
    servers = {"good": Endpoint(echo), "leaky": leaky}
    project.configure(servers)
    project.write("s.jsonl", TASKS)
    try:
        models = ("-m", "good", "-m", "leaky", "-m", "baseline-reference")
        project.printed = project.run("run", "s.jsonl", *models, "--no-gate").stdout
    finally:
        for server in servers.values():
            server.stop()
    return project


def test_the_leaderboard_has_intervals_and_rank_ranges(ran):
    board = api.leaderboard(project=ran.root)
    assert board.select(
        "model", "weighted_pass_at_1", "rank_range.best", "rank_range.worst"
    ).rows() == [
        ("good", 1, 1, 1),
        ("leaky", 0.4, 2, 2),
        ("baseline-reference", 1, None, None),
    ]
    assert board["interval.low"][1] < 0.4 < board["interval.high"][1]
    assert board.schema["intervals.industry.healthcare.low"] == pl.Float64
    assert "good leads leaky by 60.0 points. The lead is real (p 0.0078)." in ran.printed
    finance = api.leaderboard("s", industry="finance", project=ran.root)
    assert finance["interval.low"].equals(board["intervals.industry.finance.low"])


def test_the_frames_agree_with_each_other(ran):
    where = {"project": ran.root}
    trials = api.trials("leaky@s", **where)
    assert trials["task_id"].to_list() == [task["id"] for task in TASKS]
    assert (trials["passed"].sum(), api.trials(**where).height) == (14, 78)
    assert api.criteria("leaky@s", **where)["score"].sum() == 14
    assert api.findings(**where)["dimension"].to_list() == ["compliance_overreach"] * 12
    assert api.findings("good@s", **where).columns == api.findings(**where).columns
    assert api.risk_matrix(**where)["triggered"].sum() == 12
    spent = api.requests("good@s", **where)["estimated_amount"].sum()
    assert spent == api.leaderboard(**where)["estimated_costs.CNY"][0] > Decimal(0)


def test_a_report_file_compares_as_its_stored_evaluation_does(ran):
    files = [ran.root / f"{name}.json" for name in ("good", "leaky")]
    for file in files:
        ran.run("export", f"{file.stem}@s", "--format", "report", "-o", file)
    stored = api.compare("s", project=ran.root)
    assert stored["no_verdict_because"].is_null().to_list() == [True, False, False]
    figures = pl.exclude("first", "second", "leader")
    [pair] = api.compare(*files, project=ran.root).select(figures).to_dicts()
    assert pair == stored.select(figures).row(0, named=True)
    assert (pair["difference"], pair["p"], pair["mcnemar_p"]) == (0.6, 2 / 2**8, 2 / 2**12)
    assert (len(pair["only_first"]), pair["only_second"]) == (12, [])


def test_no_lock_outlives_a_call_even_a_refused_one(ran):
    frame = api.trials(project=ran.root)
    assert ran.sql("SELECT count(*) FROM results") == [(frame.height,)]
    with pytest.raises(api.InputError, match="no model 'nobody'"):
        api.trials("nobody@s", project=ran.root)
    assert ran.sql("SELECT 1") == [(1,)]


def test_an_empty_folder_is_left_empty(tmp_path):
    with pytest.raises(api.InputError, match="nothing has been run"):
        api.leaderboard(project=tmp_path)
    assert not list(tmp_path.iterdir())
