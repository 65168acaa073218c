import json

import pytest

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.exchange.attempts.analysis import analyze
from sqbench_pipeline.exchange.attempts.plan import plan_files
from sqbench_pipeline.exchange.attempts.reading import read_attempts

UNKNOWN = {"status": "unknown", "passed": None, "elapsedMs": None, "billedUsd": None}
HEADER = "trialId,datasetId,sampleId,configId,status,passed,elapsedMs,billedUsd\n"


def config(name="x", **fields):
    return {"configId": name, "protocol": "openai-chat", "budgetMappingVerified": True, **fields}


def record(trial="1", sample="s1", **fields):
    names = {"trialId": trial, "datasetId": "d", "sampleId": sample, "configId": "x"}
    return (
        names | {"status": "completed", "passed": True, "elapsedMs": 10, "billedUsd": 0.1} | fields
    )


def read(project, *records, **fields):
    document = {"schemaVersion": 1, "kind": "benchmark-attempts", "configs": [config()]}
    return read_attempts([project.write("a.json", document | {"records": records} | fields)], None)


def test_a_blank_plan_holds_no_requests(project):
    files = plan_files("d", [f"c{number}" for number in range(20)], ["x", "y", "z"], 2)
    paths = {name: project.write(name, text) for name, text in files.items()}
    configs = json.loads(files["config-template.json"])["configs"]
    assert [(c["budgetMappingVerified"], c["timeoutMs"]) for c in configs] == [(False, None)] * 3
    for name in ("record-template.json", "record-template.csv"):
        attempts, notes = read_attempts([paths[name]], paths["config-template.json"])
        assert analyze(attempts)["configs"] == []
        assert notes == ["left out 120 placeholders"]
    with pytest.raises(InputError, match="--configs"):
        read_attempts([paths["record-template.csv"]], None)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"passed": None}, "needs passed"),
        ({"status": "truncated", "passed": False}, "must be null"),
        ({"status": "ok"}, "status"),
        ({"passed": "true"}, "passed"),
        ({"elapsedMs": -1}, "elapsedMs"),
        ({"billedUsd": -0.1}, "billedUsd"),
        ({"billedUsd": True}, "billedUsd"),
        ({"billedUsd": "NaN"}, "billedUsd"),
        ({"configId": "y"}, "not among the configs"),
        ({"trialId": "1"}, "used twice"),
        ({"answer": "42"}, "no prompts"),
    ],
)
def test_a_bad_record_is_refused_with_its_place(project, fields, cause):
    with pytest.raises(InputError, match=rf"records\[1\].*{cause}"):
        read(project, record(), record("2") | fields)


@pytest.mark.parametrize(
    "fields", [{"schemaVersion": 2}, {"kind": "x"}, {"configs": [config(), config()]}]
)
def test_a_bad_document_is_refused(project, fields):
    with pytest.raises(InputError, match=next(iter(fields))):
        read(project, record(), **fields)


def test_csv_gives_back_the_same_records_and_runs_no_formula(project):
    in_flight = record("2", **UNKNOWN, submitted=True)
    attempts, _ = read(project, record("=1+1", "订单-007", billedUsd=1.2e-7), in_flight)
    assert "\n'=1+1," in attempts.as_csv()
    again, _ = read_attempts(
        [project.write("a.csv", attempts.as_csv())],
        project.write("c.json", {"configs": [config()]}),
    )
    assert len(again.records) == 2
    assert again.records == attempts.records


def test_an_ambiguous_number_in_a_table_is_not_guessed(project):
    configs = project.write("c.json", {"configs": [config()]})
    table = project.write("a.csv", HEADER + '1,d,s,x,Completed,TRUE,"1,250.5",$０.02\n')
    [typed] = read_attempts([table], configs)[0].records
    assert (typed.passed, typed.elapsed_ms, str(typed.billed_usd)) == (True, 1250.5, "0.02")
    project.write("a.csv", HEADER + '1,d,s,x,completed,TRUE,"1,250",\n')
    with pytest.raises(InputError, match="elapsedMs: '1,250'"):
        read_attempts([table], configs)


def test_cost_per_attempt_is_apart_from_cost_per_passed_task(project):
    records = (
        record("1", status="http-error", passed=None, billedUsd=0),
        record("2", elapsedMs=30),
        record("3", "s2", passed=False, billedUsd=0.2, elapsedMs=None),
        record("4", "s3", **UNKNOWN),
    )
    [summary] = analyze(read(project, *records)[0])["configs"]
    assert summary["statuses"] == {"completed": 2, "truncated": 0, "http-error": 1, "unknown": 0}
    assert (summary["timedAttempts"], summary["p95ElapsedMs"], summary["tasks"]) == (2, 30, 2)
    assert (summary["billedUsdPerAttempt"], summary["billedUsdPerPassedTask"]) == ("0.1", "0.3")
    [partial] = analyze(read(project, *records, record("5", billedUsd=None))[0])["configs"]
    assert (partial["billedUsd"], partial["billedComplete"]) == ("0.3", False)
    assert (partial["billedUsdPerAttempt"], partial["billedUsdPerPassedTask"]) == (None, None)


@pytest.mark.parametrize(
    ("other", "sample", "reasons"),
    [
        ({"label": "another name"}, "s1", []),
        ({}, "s2", ["only one ran s1, s2"]),
        ({"budgetMappingVerified": False}, "s1", ["y does not have budgetMappingVerified"]),
        ({"parameters": {"top_p": 1}}, "s1", ["their parameters differ"]),
        ({"thinkingBudget": 1024}, "s1", ["their thinkingBudget differs"]),
    ],
)
def test_only_aligned_and_verified_configs_are_comparable(project, other, sample, reasons):
    records = record(), record("2", sample, configId="y"), record("3", datasetId="e")
    result = analyze(read(project, *records, configs=[config(), config("y", **other)])[0])
    assert [(p["comparable"], p["reasons"]) for p in result["comparisons"]] == [
        (not reasons, reasons)
    ]
    assert "too few" in result["notes"][1]


def test_the_commands_import_and_analyze_a_filled_in_table(project):
    project.write("a.csv", HEADER + "1,d,s,x,completed,TRUE,12,\n2,d,t,x,unknown,,,\n")
    project.write("c.json", {"configs": [config()]})
    done = project.run("attempts", "import", "a.csv", "--configs", "c.json", "--output", "a.json")
    assert "1 request; left out 1 placeholder" in done.stderr
    line = project.run("attempts", "analyze", "a.json").stdout.splitlines()[2]
    assert line.split() == [*"dx110001", "1/1", "12", "12", *["unknown"] * 3]
