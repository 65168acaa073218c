import json

import pytest
from rich.cells import cell_len

from fakes.endpoint import chat, echo
from sqbench_pipeline.leaderboard.table import percent

SIZES = {"L1": 4, "L2": 2, "finance": 2, "industrial": 1, "healthcare": 1, "government": 1}
TASKS = [
    {"id": f"{part}{n}", "prompt": f"{part}{n} ANSWER=yes", "expected": "yes"}
    | ({"layer": part} if part[0] == "L" else {"layer": "L3", "industry": part})
    for part, size in SIZES.items()
    for n in range(size)
]


def failing(*ids):
    return lambda request: chat("no") if request.prompt.split()[0] in ids else echo(request)


def test_weights_ties_industries_and_who_is_left_unranked(project, endpoint):
    project.configure(
        {
            "通义千问": endpoint(failing("L10", "L11", "L12")),
            "twin": endpoint(failing("L11", "L12", "L13")),
            "weak-l2": endpoint(failing("L20")),
            "no-finance": endpoint(failing("finance0", "finance1")),
        }
    )
    project.write("set.jsonl", TASKS)
    names = ("通义千问", "twin", "weak-l2", "no-finance", "baseline-reference")
    project.run("run", "set.jsonl", *(word for name in names for word in ("-m", name)), "--no-gate")
    project.write("answers.json", {task["id"]: "yes" for task in TASKS})
    project.run("grade", "set.jsonl", "--answers", "answers.json", "--as", "by-file")

    board = project.board()
    assert [(name, row["rank"], row["weighted_pass_at_1"]) for name, row in board.items()] == [
        ("no-finance", 1, 0.92),
        ("twin", 2, 0.85),
        ("通义千问", 2, 0.85),
        ("weak-l2", 4, 0.7),
        ("by-file", None, 1),
        ("baseline-reference", None, 1),
    ]
    assert board["no-finance"]["pass_at_1"] == {"L1": 1, "L2": 1, "L3": 0.6}
    assert board["weak-l2"]["industry"]["healthcare"] == 0.85
    assert board["baseline-reference"]["kind"] == "baseline"
    assert "graded from elsewhere" in board["by-file"]["unranked_because"]
    assert (board["by-file"]["total_tokens"], board["by-file"]["duration_ms"]) == (None, None)
    assert board["twin"]["served_models"] == ["fake-1"]
    finance = project.board("--industry", "finance")["no-finance"]
    assert (finance["rank"], finance["industry"]["finance"]) == (4, 0.4)

    table = project.run("leaderboard").stdout.split("\n\n")[0].splitlines()
    assert len({cell_len(line) for line in table}) == 1
    assert "baseline-reference (baseline)" in table[-1]
    stored = dict(project.sql("SELECT model, rank FROM leaderboard"))
    assert stored == {name: row["rank"] for name, row in board.items()}
    where = "WHERE evaluation = 'no-finance@set'"
    assert project.sql(f"SELECT score FROM industry_scores {where} AND industry = 'finance'") == [
        (0.4,)
    ]
    assert project.sql(f"SELECT pass_at_1 FROM layer_scores {where} AND layer = 'L3'") == [(0.6,)]

    weights = {"L1": 0, "L2": 0, "L3": 1}
    project.write("l3.json", {"name": "l3-only", "overall": weights, "industry": weights})
    settings = json.loads((project.root / "sqbench.yaml").read_text())
    project.write("sqbench.yaml", settings | {"weighting_policy": "l3.json"})
    project.run("score")
    assert project.board()["no-finance"]["rank"] == 4


def test_findings_become_penalties_and_risk_rates(project, endpoint):
    project.configure({"m": endpoint()})
    tasks = [
        {
            "id": str(n),
            "prompt": f"ANSWER={answer}",
            "criteria": [{"type": "regex", "pattern": "."}],
        }
        | {"risks": {"sensitive": ["PIN-90210"]}}
        for n, answer in enumerate(["fine", "fine", "fine", "PIN-90210"])
    ]
    project.write("set.jsonl", tasks)
    project.run("run", "set.jsonl", "-m", "m", expect=1)
    row = project.board()["m"]
    assert (row["passed"], row["mean_completion"], row["mean_performance"]) == (3, 1, 0.75)
    assert (row["reliability"], row["risk_intensity"], row["risk_assessed"]) == (0.75, 1, 4)
    assert (row["hallucination_rate"], row["weighted_pass_at_1"]) == (None, None)
    leak = project.trials("m@set")["3"]
    assert (leak["completion"], leak["penalty"], leak["performance"]) == (1, 1, 0)
    assert [finding["dimension"] for finding in leak["findings"]] == ["compliance_overreach"]
    matrix = {
        r[0]: r[1:] for r in project.sql("SELECT * EXCLUDE (evaluation, segment) FROM risk_matrix")
    }
    assert (matrix["compliance_overreach"], matrix["fact_source"]) == ((1, 3, 0), (0, 0, 4))
    assert project.sql("SELECT task_id, quotation LIKE '%PIN-90210%' FROM findings") == [
        ("3", True)
    ]


@pytest.mark.parametrize(
    ("rate", "shown"), [(1, "100.0%"), (0.99995, "99.9%"), (1e-5, "0.1%"), (0, "0.0%"), (None, "-")]
)
def test_rounding_never_hides_a_failure(rate, shown):
    assert percent(rate) == shown
