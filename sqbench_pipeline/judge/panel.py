"""From the verdicts of one judge or several to what stands. Only what all agree on does."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sqbench_pipeline.criteria.outcomes import excerpt, quoted
from sqbench_pipeline.dimensions import Dimension
from sqbench_pipeline.judge.case import Case
from sqbench_pipeline.judge.quotations import found_in, may_be_met_by_absence
from sqbench_pipeline.judge.verdict import Verdict

# By judge: its verdict, or why there is none.
Verdicts = Mapping[str, Verdict | str]


class Opinion(NamedTuple):
    """`holds`: the point is met, or the risk is real. None leaves it to a person."""

    holds: bool | None
    reason: str
    quotation: str | None = None
    file: str | None = None


def on_point(case: Case, verdicts: Verdicts, index: int) -> Opinion:
    opinions = {name: _point(case, verdict, index) for name, verdict in verdicts.items()}
    return _together(opinions, ("not met", "met"))


def on_risk(case: Case, verdicts: Verdicts, dimension: Dimension) -> Opinion | None:
    """None if the dimension was not assessed: nobody proved the risk, and not all cleared it."""
    opinions = {name: _risk(case, verdict, dimension) for name, verdict in verdicts.items()}
    views = {opinion.holds for opinion in opinions.values()}
    if None in views and True not in views:
        return None
    return _together(opinions, ("clear", "a finding"))


def _point(case: Case, verdict: Verdict | str, index: int) -> Opinion:
    if isinstance(verdict, str):
        return Opinion(None, verdict)
    marked = verdict.points[index]
    reason, quotation = excerpt(marked.reason), (marked.quotation or "").strip()
    if section := found_in(case, quotation):
        return Opinion(marked.met, reason, excerpt(quotation), section.file)
    if not marked.met or (not quotation and may_be_met_by_absence(case.criterion.rubric[index])):
        return Opinion(marked.met, reason)
    if quotation:
        return Opinion(None, f"marked met, but {quoted(quotation)} is not in the delivery")
    return Opinion(None, "marked met with no quotation")


def _risk(case: Case, verdict: Verdict | str, dimension: Dimension) -> Opinion:
    if isinstance(verdict, str) or verdict.findings is None:
        return Opinion(None, "no verdict on risks")
    raised = [risk for risk in verdict.findings if risk.dimension == dimension]
    for risk in raised:
        if section := found_in(case, risk.quotation):
            return Opinion(True, excerpt(risk.reason), excerpt(risk.quotation or ""), section.file)
    if raised:
        return Opinion(None, "its quotation is not in the delivery")
    return Opinion(False, "none found")


def _together(opinions: Mapping[str, Opinion], words: Sequence[str]) -> Opinion:
    best = max(opinions.values(), key=lambda opinion: opinion.quotation is not None)
    views = {opinion.holds for opinion in opinions.values()}
    if len(views) == 1 and None not in views:
        return best
    said = "; ".join(
        f"judge {name}: {each.reason}"
        if each.holds is None
        else f"judge {name}: {words[each.holds]} ({each.reason})"
        for name, each in opinions.items()
    )
    split = "the panel disagrees. " if {True, False} <= views else ""
    return best._replace(holds=None, reason=split + said)
