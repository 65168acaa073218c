import json

from fakes.reports import FAILED, report, row

POLICY = {"name": "p-v1", "case_ids": ["a", "b"], "min_success_rate": 0.5}


def test_a_file_is_gated_without_the_heavy_libraries(project):
    cases = [f"c{number}" for number in range(220)]
    project.write("r.json", report(*map(row, cases)))
    project.write("p.yaml", f"name: p-v1\ncase_ids: {cases}\n")
    project.env["PYTHONPROFILEIMPORTTIME"] = "1"
    with project.start("gate", "r.json", "--policy", "p.yaml", "--output", "v") as fresh:
        lines = fresh.communicate()[1].splitlines()
    imported = {line.split("|")[-1].strip().split(".")[0] for line in lines}
    assert "pydantic" in imported
    assert not imported & {"dagster", "polars", "duckdb", "httpx", "dotenv"}
    assert json.loads((project.root / "v.json").read_text())["metrics"]["passed"] == 220
    assert not (project.root / ".sqbench").exists()


def test_a_regression_exits_1_and_names_the_case(project):
    project.write("old.json", report(row("a"), row("b", **FAILED)))
    project.write("m@new.json", report(row("a", **FAILED), row("b")))
    project.write("p.json", POLICY)
    done = project.run("gate", "m@new.json", "--policy=p.json", "--baseline=old.json", expect=1)
    assert done.stdout.startswith("FAIL case_regressions: 1 passed in the baseline")
    assert done.stdout.splitlines()[0].endswith(": a")


def test_an_output_on_the_policy_exits_2_and_writes_nothing(project):
    project.write("r.json", report(row("a"), row("b")))
    project.write("p.json", POLICY)
    done = project.run("gate", "r.json", "--policy", "p.json", "--output", "./p", expect=2)
    assert "would overwrite" in done.stderr
    assert {path.name for path in project.root.iterdir()} == {"r.json", "p.json"}
