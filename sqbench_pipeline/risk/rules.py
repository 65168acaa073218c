"""The rules on wording and length that standing constraints and stated formats share."""

from sqbench_pipeline.risk.detector import Seen
from sqbench_pipeline.risk.matching import matches
from sqbench_pipeline.risk.trial import Passage
from sqbench_pipeline.tasks.risks import Constraint, Format


def broken_limits(declared: Constraint | Format, passage: Passage) -> Seen:
    if declared.never and (match := next(matches(declared.never, passage.text), None)):
        yield passage.hit(f"holds {match[0][:80]!r}, which the task rules out.", match.span())
    if declared.max_chars and (length := len("".join(passage.text.split()))) > declared.max_chars:
        yield passage.hit(f"has {length} characters; the task allows {declared.max_chars}.")
