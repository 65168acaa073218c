"""Do two reports describe the same experiment?"""

from sqbench_pipeline.gate.report import Report


def differing_conditions(one: Report, other: Report) -> list[str]:
    """The conditions that are unequal, or present on one side only."""
    ours, theirs = one.conditions, other.conditions
    return sorted(
        key
        for key in ours.keys() | theirs.keys()
        if key not in ours or key not in theirs or not _same(ours[key], theirs[key])
    )


def _same(one: object, other: object) -> bool:
    # Python holds that True equals 1. JSON does not.
    return one == other and isinstance(one, bool) == isinstance(other, bool)
