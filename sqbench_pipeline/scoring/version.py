"""The name of the rules that made a score. Scores compare only under the same one.

For a set with `judge` criteria it ends in `+judge-HASH`, or in `+no-judge`.
"""

from collections.abc import Iterable

from sqbench_pipeline.risk.assess import DETECTORS_VERSION
from sqbench_pipeline.tasks.task import Task

# Raise this when a criterion or a formula would give a stored trial another score.
CRITERIA_VERSION = "2"
# Raise this when the judge's prompt, or how its verdict is read, changes.
JUDGE_PROMPT_VERSION = 1
NO_JUDGE = "no-judge"


def scorer_version(judging: str = "") -> str:
    return f"{CRITERIA_VERSION}.{DETECTORS_VERSION}" + (f"+{judging}" if judging else "")


def judging_of(version: str) -> str:
    """Empty if the set needs no judge, or none has been chosen yet."""
    return version.partition("+")[2]


def needs_judge(tasks: Iterable[Task]) -> bool:
    return any(c.type == "judge" for task in tasks for turn in task.turns for c in turn.criteria)
