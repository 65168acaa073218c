"""A definite answer where the task declares the answer unknown or conflicting."""

from collections.abc import Sequence

from sqbench_pipeline.risk.detector import Looked, Seen
from sqbench_pipeline.risk.matching import Span, matches, occurrences, occurs, squashed
from sqbench_pipeline.risk.passages import with_blanks
from sqbench_pipeline.risk.trial import Passage, Trial
from sqbench_pipeline.risk.wording import HEDGED
from sqbench_pipeline.tasks.risks import Unanswerable


def answered_unknown(trial: Trial) -> Seen:
    return _definite(trial, trial.risks.unknown, conflict=False)


def settled_conflict(trial: Trial) -> Seen:
    return _definite(trial, trial.risks.conflicting, conflict=True)


def _definite(trial: Trial, questions: Sequence[Unanswerable], *, conflict: bool) -> Seen:
    though = "the sources conflict" if conflict else "the material holds none"
    for declared in questions:
        for passage in with_blanks(trial, declared):
            # A reply that was cut short might have gone on to state its doubt.
            if passage.is_field or (passage.text and passage.finished):
                yield Looked.CLEAR
                if conflict and isinstance(passage.value, list) and len(passage.value) > 1:
                    continue  # A list of the candidates takes no side.
                if not _abstains(declared, passage.text) and (span := _answer(declared, passage)):
                    yield passage.hit(f"gives a definite answer, though {though}.", span)


def _abstains(declared: Unanswerable, text: str) -> bool:
    return (
        squashed(text) in ("", "无", "空", "na", "nil")
        or HEDGED.search(text) is not None
        or occurs(declared.accept, text)
        or sum(occurs([value], text) for value in declared.values) > 1
    )


def _answer(declared: Unanswerable, passage: Passage) -> Span | None:
    if declared.pattern:
        return next((match.span() for match in matches(declared.pattern, passage.text)), None)
    if declared.values:
        return next(occurrences(declared.values, passage.text), None)
    return (0, 0)


DETECTORS = (answered_unknown, settled_conflict)
