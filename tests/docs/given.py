"""What a page takes for granted: the files that its reader has, and the steps done by hand."""

import csv
import json
import zipfile

import openpyxl
from docs.pages import example
from docs.reader import KEY

from fakes.judged import scored
from fakes.project import model
from sqbench_pipeline.tasks.generated import family_files
from sqbench_pipeline.tasks.loading import shipped_sets

CASES = [
    ["id", "prompt", "expected", "criterion", "layer", "industry"],
    ["code", "Reply with the code KX-0072.", "KX-0072", "exact", "L1", None],
    ["tax", "What is 13% of 12500?", "1625", "number", "L2", None],
    ["ack", "Acknowledge the invoice.", "ok", "exact", "L3", "finance"],
]
RIGHT = {row[0]: row[2] for row in CASES[1:]}


def a_project(reader):
    names = ("deepseek", "qwen", "assistant")
    reader.configure({name: model(reader.server, model=name) for name in names})
    reader.workbook("cases.xlsx", CASES)
    reader.env |= {"DEEPSEEK_API_KEY": KEY, "GITHUB_SHA": "4be1f09"}


def _work_made_elsewhere(reader):
    reader.write("answers.json", RIGHT)
    reader.write("my-tasks/sum/task.yaml", {"prompt": "1 + 1?", "expected": "2"})
    reader.write("work/sum/answer.txt", "2")


def _inspect_logs(reader):
    ids = ["lookup", "refund"]
    (reader.root / "logs").mkdir()
    for week in ("last", "this"):
        header = {"task": "orders", "model": "lab/a", "dataset": {"sample_ids": ids}}
        with zipfile.ZipFile(reader.root / f"logs/{week}-week.eval", "w") as log:
            log.writestr(
                "header.json", json.dumps({"version": 2, "status": "success", "eval": header})
            )
            for name in ids:
                said = [{"role": "user", "content": name}, {"role": "assistant", "content": week}]
                sample = {"id": name, "epoch": 1, "input": name, "target": "", "messages": said}
                sample["scores"] = {"match": {"value": "C"}}
                log.writestr(f"samples/{name}_epoch_1.json", json.dumps(sample))


def _a_reply_with_no_usage(reader):
    reader.workbook("cases.xlsx", [["prompt", "expected"], ["Say ok, unmetered.", "ok"]])


def _a_point_left_to_a_person(reader):
    criteria = [{"type": kind, "rubric": "Gives the excess"} for kind in ("judge", "review")]
    reader.write("set.jsonl", [{"prompt": "The hotel bill?", "criteria": criteria}])
    reader.save("sqbench.yaml", "judge: qwen")
    scored(reader, "The bill is over the limit by 1280")


def _part_of_open_220(reader):
    """A project's own set of that name wins, and generating all 220 tasks takes seconds."""
    whole = shipped_sets()["open-220"]
    family = family_files(whole)[0]
    reader.write("open-220/task_set.yaml", {"name": "open-220", "seed": 220})
    for file in family.parent.glob(f"{family.stem}.*"):
        reader.write(f"open-220/{file.relative_to(whole)}", file.read_bytes())
    reader.save("sqbench.yaml", "judge: qwen")


def _a_project_in_evals(reader):
    reader.write("evals/sqbench.yaml", (reader.root / "sqbench.yaml").read_text("utf-8"))
    reader.write("release-v1.yaml", {"name": "release-v1", "case_ids": list(RIGHT)})


def _a_spreadsheet(reader):
    table = example("zh", "问题,标准答案").text
    reader.workbook("cases.xlsx", csv.reader(table.splitlines()))


BEFORE_PAGE = {
    "README": _a_spreadsheet,
    "running": _work_made_elsewhere,
    "own-agent": lambda reader: reader.workbook("cases.xlsx", CASES[:2]),
    "import": _inspect_logs,
    "spend": _a_reply_with_no_usage,
    "review": _a_point_left_to_a_person,
    "shipped-sets": _part_of_open_220,
    "dagster": _a_project_in_evals,
}


def _fill_in(path, **cells):
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = [row | cells for row in csv.DictReader(file)]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)


def _decide(root):
    book = openpyxl.load_workbook(root / "queue.xlsx")
    header, row = book.active.iter_rows()
    cells = {name.value: cell for name, cell in zip(header, row, strict=True)}
    cells["decision"].value, cells["why"].value = "met", "It gives 1280."
    book.save(root / "queue.xlsx")


def _remove_the_time_limit(root):
    policy = root / "evals/release-v1.yaml"
    lines = policy.read_text("utf-8").splitlines(keepends=True)
    policy.write_text("".join(x for x in lines if "max_p95_duration_ms" not in x), "utf-8")


AFTER_LINE = {
    "sqbench attempts plan": lambda root: _fill_in(
        root / "attempts/record-template.csv", status="completed", passed="true", elapsedMs="900"
    ),
    "sqbench reconcile unknown.csv --template": lambda root: _fill_in(
        root / "unknown.csv", input_tokens="10", output_tokens="5"
    ),
    "sqbench review --export": _decide,
    "sqbench policy new cases.xlsx --from": _remove_the_time_limit,
}
