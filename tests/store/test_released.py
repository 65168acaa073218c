"""What each release stored still opens, whole. An archive here is never made again.

Each holds a small project run against a scripted endpoint, with the outputs that it gave then.
"""

import json
import tarfile
from pathlib import Path

import pytest

RELEASES = sorted(Path(__file__).with_name("released").glob("*.tar.xz"))


def holds(now, then):
    """Later releases may add keys."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


@pytest.mark.parametrize("archive", RELEASES, ids=lambda path: path.name)
def test_a_released_project_opens(project, archive):
    with tarfile.open(archive) as packed:
        for member in (member for member in packed if member.isfile()):
            project.write(member.name, packed.extractfile(member).read())
    board = json.loads((project.root / "board.json").read_text())
    trials = list(map(json.loads, (project.root / "trials.jsonl").read_text().splitlines()))
    assert (board[0]["passed"], len(trials)) == (5, 7)
    assert holds(list(project.board().values()), board)
    assert holds(list(project.trials("m@set").values()), trials)
    for report in ("report.json", "m@set"):
        shown = project.run("gate", report, "--policy", "policy.yaml", expect=1).stdout
        failed = {line.split()[1] for line in shown.splitlines() if line.startswith("FAIL")}
        assert failed == {"billing_complete:", "success_rate:"}
    assert "passed tasks" in project.run("import", "attempts.json").stdout
    assert "0 to run" in project.run("run", "set.jsonl", "-m", "m", "--no-gate").stderr
    assert project.board()["m"]["passed"] == 5
    if (project.root / "queue.csv").exists():  # the formats that 0.1.0's archive lacks
        project.run("review", "--import", "queue.csv")
        assert project.board("reviewed")["m"]["passed"] == 2
        assert (
            len(json.loads(project.run("tasks", "list", "exported", "--format=json").stdout)) == 7
        )
        assert "index.html" in project.run("report", "set", "--output", "site").stdout
