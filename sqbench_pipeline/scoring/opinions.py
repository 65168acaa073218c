"""Settling the marks that no program could give, from judges' verdicts and people's decisions."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from sqbench_pipeline.criteria.base import Delivery, Outcome
from sqbench_pipeline.criteria.judge import Judged
from sqbench_pipeline.criteria.outcomes import Undecidable, excerpt
from sqbench_pipeline.criteria.review import Rubric, share_met
from sqbench_pipeline.judge.anonymity import Anonymiser
from sqbench_pipeline.judge.case import Case, case_of
from sqbench_pipeline.judge.panel import Opinion, Verdicts, on_point, on_risk
from sqbench_pipeline.scoring.formulas import completion
from sqbench_pipeline.scoring.grading import Graded, Mark, points
from sqbench_pipeline.scoring.subjects import Subjects, definition
from sqbench_pipeline.store.decisions import Question

LEFT_OUT = Outcome(None, "left out: scored with --no-judge")
_NOT_NEEDED = Outcome(None, "not marked: the trial scores 0 whatever this gets")


@dataclass
class Hearing:
    """One case for the judges. One that a person has settled is not worth paying for."""

    trial_id: str
    task_id: str
    case: Case
    settled: bool
    verdicts: Verdicts = field(default_factory=dict)


# Fills in each hearing's verdicts.
Hear = Callable[[Sequence[Hearing]], None]


class OpenTrial:
    """A graded trial with marks still open. `who` is None when there is no judge."""

    def __init__(
        self, trial_id: str, graded: Graded, subjects: Subjects, who: Anonymiser | None
    ) -> None:
        self._graded, self._subjects, self._judged = graded, subjects, who is not None
        self.hearings: dict[int, Hearing] = {}
        self._unheard: dict[int, str] = {}
        if who is None or graded.completion is not None:
            return
        task, trace = subjects.task, subjects.trace
        for at, (turn, _, criterion, given) in enumerate(points(task, trace)):
            mark = graded.marks[at]
            if isinstance(criterion, Judged) and mark.outcome.score is None:
                assert isinstance(given, Delivery)
                try:
                    case = case_of(task, trace, turn, criterion, given, who)
                except Undecidable as doubt:
                    self._unheard[at] = str(doubt)
                    continue
                keys = (self._key(mark, number) for number in range(len(criterion.rubric)))
                settled = all(key in subjects.decisions for key in keys)
                self.hearings[at] = Hearing(trial_id, task.id, case, settled)

    def close(self) -> tuple[Graded, list[Question]]:
        marks, questions = [], []
        leave_out = not self._judged and any(
            mark.criterion.type != "judge" for mark in self._graded.marks
        )
        for at, mark in enumerate(self._graded.marks):
            outcome = mark.outcome
            if outcome.score is not None:
                pass
            elif leave_out and mark.criterion.type == "judge":
                outcome = LEFT_OUT
            elif self._graded.completion is not None:
                outcome = _NOT_NEEDED if isinstance(mark.criterion, Rubric) else outcome
            else:
                asked = self._questions(at, mark)
                outcome = _outcome(asked, self._subjects) or outcome
                questions += [*asked, *self._risks(at, mark)]
            marks.append(replace(mark, outcome=outcome))
        if (total := self._graded.completion) is None:
            counted = [mark for mark in marks if mark.outcome is not LEFT_OUT]
            total = completion([(mark.criterion, mark.outcome.score) for mark in counted])
        return Graded(tuple(marks), total), questions

    def _key(self, mark: Mark, about: object) -> str:
        return self._subjects.key(mark.turn, definition(mark.criterion), about)

    def _questions(self, at: int, mark: Mark) -> list[Question]:
        criterion, hearing = mark.criterion, self.hearings.get(at)
        waiting = Opinion(None, self._unheard.get(at, mark.outcome.reason))
        if not isinstance(criterion, Rubric):
            text = excerpt(criterion.model_dump_json(exclude_defaults=True), 2000)
            return [self._question(mark, None, "criterion", mark.name, text, waiting)]
        return [
            self._question(
                mark,
                number,
                "point",
                mark.name,
                point,
                on_point(hearing.case, hearing.verdicts, number) if hearing else waiting,
            )
            for number, point in enumerate(criterion.rubric)
        ]

    def _risks(self, at: int, mark: Mark) -> list[Question]:
        if not (hearing := self.hearings.get(at)):
            return []
        return [
            self._question(mark, name, "finding", name, f"The trial shows {name}.", opinion)
            for name in hearing.case.criterion.risks
            if (opinion := on_risk(hearing.case, hearing.verdicts, name))
        ]

    def _question(
        self, mark: Mark, about: object, kind: str, name: str, text: str, opinion: Opinion
    ) -> Question:
        said: Mapping[str, object] = dict(
            zip(("proposed", "reason", "quotation", "file"), opinion, strict=True)
        )
        fields = {"kind": kind, "name": name, "text": text, "source": mark.criterion.type}
        return self._subjects.question(self._key(mark, about), **fields, **said)


def _outcome(asked: Sequence[Question], subjects: Subjects) -> Outcome | None:
    """None if a criterion that could not grade still has no decision."""
    first = asked[0]
    if first.kind == "criterion":
        if first.decided is None:
            return None
        return Outcome(Fraction(first.decided), _reason(first, subjects))
    lines = [
        f"{number}. {question.in_words(question.holds)}: {question.text}\n"
        f"   {_reason(question, subjects)}"
        + (f'\n   "{question.quotation}"' if question.quotation else "")
        for number, question in enumerate(asked, 1)
    ]
    marks = [question.holds for question in asked]
    waiting = dict.fromkeys(question.reason for question in asked if question.holds is None)
    reason = excerpt("; ".join(waiting)) or f"{marks.count(True)} of {len(marks)} points met"
    return Outcome(share_met(marks), reason, "\n".join(lines))


def _reason(question: Question, subjects: Subjects) -> str:
    if question.decided is None:
        return question.reason
    decision = subjects.decisions[question.subject_sha256][-1]
    return f"decided by {decision.reviewer}: {decision.why}"
