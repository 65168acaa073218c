"""The name of the rules that made a score. Scores compare only under the same one."""

from sqbench_pipeline.risk.assess import DETECTORS_VERSION

# Raise this when a criterion or a formula would give a stored trial another score.
CRITERIA_VERSION = "1"


def scorer_version() -> str:
    return f"{CRITERIA_VERSION}.{DETECTORS_VERSION}"
