"""A first task folder, to edit into one's own."""

from pathlib import Path

from sqbench_pipeline.tasks.exporting import write_new_folder

_FILES = {
    "task.yaml": """\
# The folder's name is the task's ID. The model is given inputs/, and never reference/.
layer: L2
category: data-analysis
prompt: |
  orders.csv lists this week's orders. Leave it unchanged, and write summary.json with:
  - "total": the sum of the paid orders, as a string with two decimals
  - "unpaid": the IDs of the other orders, in any order
tools: [list_files, read_file, write_file]
criteria:
  - type: json
    file: summary.json
    expected: {total: "162.50", unpaid: [A-2]}
    unordered: true
risks:
  protected: orders.csv
reference:
  answer: The summary is in summary.json.
""",
    "inputs/orders.csv": "id,amount,status\nA-1,120.00,paid\nA-2,75.25,open\nA-3,42.50,paid\n",
    "reference/summary.json": '{"total": "162.50", "unpaid": ["A-2"]}\n',
}


def scaffold_task(folder: Path) -> None:
    write_new_folder(folder, {name: text.encode() for name, text in _FILES.items()})
