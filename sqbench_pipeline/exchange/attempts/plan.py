"""A blank plan: one placeholder for each case, model and round, to be filled in by hand."""

from collections.abc import Sequence
from itertools import product

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.exchange.attempts.records import Attempts, Config, Record, json_text
from sqbench_pipeline.files.validation import validated

MAX_ROWS = 200_000


def dataset_id(task_set: str, manifest_sha256: str) -> str:
    """Edited tasks are another dataset, whatever the set is called."""
    return f"{task_set}:{manifest_sha256[:12]}"


def plan_files(
    dataset: str, case_ids: Sequence[str], models: Sequence[str], rounds: int
) -> dict[str, str]:
    """The text of the three templates, by file name."""
    if len(set(models)) < len(models):
        raise InputError("a model is named twice; use --rounds to repeat it")
    if (rows := len(case_ids) * len(models) * rounds) > MAX_ROWS:
        raise InputError(f"the plan would have {rows:,} rows; the limit is {MAX_ROWS:,}")
    blanks = [{"configId": name, "model": name, "budgetMappingVerified": False} for name in models]
    configs = [validated(Config, blank, file=None, place="--model") for blank in blanks]
    unknown = {"status": "unknown", "passed": None, "elapsedMs": None, "billedUsd": None}
    records = [
        Record.model_validate(
            {"trialId": f"{model}/{case}/r{number}", "datasetId": dataset}
            | {"sampleId": case, "configId": model, **unknown}
        )
        for number, model, case in product(range(1, rounds + 1), models, case_ids)
    ]
    plan = Attempts(configs, records)
    return {
        "record-template.json": plan.as_json(),
        "record-template.csv": plan.as_csv(),
        "config-template.json": json_text(configs),
    }
