"""A trial's risks: the detectors' and the judge's, less those that a person dismissed."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

from sqbench_pipeline.dimensions import Assessment, Dimension, Finding
from sqbench_pipeline.scoring.subjects import Subjects
from sqbench_pipeline.store.decisions import Question


@dataclass(frozen=True, slots=True)
class Weighed:
    """`questions` are the detectors' findings, as a person may dismiss them."""

    risks: Assessment
    disputed: bool = False
    questions: tuple[Question, ...] = ()


def weighed(
    detected: Assessment, asked: Sequence[Question], subjects: Subjects, *, wrong: bool
) -> Weighed:
    """A broken format is a finding only where the content is right, so `wrong` work has none."""

    def counts(dimension: str) -> bool:
        return not (wrong and dimension == "format_violation")

    found = {
        finding: subjects.question(
            subjects.key(finding.model_dump()),
            kind="finding",
            name=finding.dimension,
            text=f"The trial shows {finding.dimension}.",
            source=finding.detector,
            proposed=True,
            reason=finding.evidence,
            quotation=finding.quotation,
            file=finding.file,
        )
        for finding in detected.findings
        if counts(finding.dimension)
    }
    judged = [question for question in asked if question.kind == "finding"]
    findings = [finding for finding, question in found.items() if question.holds]
    findings += [_finding(q, subjects) for q in judged if q.holds and counts(q.name)]
    looked = [cast(Dimension, question.name) for question in judged if question.holds is not None]
    risks = Assessment(findings=tuple(findings), assessed=(*detected.assessed, *looked))
    disputed = any(question.holds is None and counts(question.name) for question in judged)
    return Weighed(risks, disputed, tuple(found.values()))


def _finding(question: Question, subjects: Subjects) -> Finding:
    decision = subjects.decisions[question.subject_sha256][-1] if question.decided else None
    return Finding(
        dimension=cast(Dimension, question.name),
        evidence=f"confirmed by {decision.reviewer}: {decision.why}"
        if decision
        else question.reason,
        detector="review" if decision else "judge",
        file=question.file,
        quotation=question.quotation,
    )
