"""Which questions a person is shown."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from sqbench_pipeline.store.decisions import Question
from sqbench_pipeline.store.scope import Scope
from sqbench_pipeline.store.store import Store


@dataclass(frozen=True)
class Item:
    """`blind` keeps the judge's mark from the person, who would otherwise lean toward it."""

    evaluation: str
    task_id: str
    scorer_version: str
    pending: bool
    question: Question
    blind: bool = False

    @property
    def id(self) -> str:
        """With a letter first, so that no spreadsheet takes it for a number."""
        return f"q{self.question.subject_sha256[:16]}"

    @property
    def standing(self) -> str:
        question = self.question
        if self.blind:
            return "audit"
        if question.decided is not None:
            return f"{question.in_words(question.decided)}, by a person"
        if question.proposed is None:
            return "disputed" if question.kind == "finding" else "pending"
        words = ("clear", "found") if question.kind == "finding" else ("not met", "met")
        return f"{words[question.proposed]}, by {question.source}"

    @property
    def reason(self) -> str:
        return "" if self.blind else self.question.reason

    @property
    def quotation(self) -> str:
        return "" if self.blind else self.question.quotation or ""


def items_of(store: Store, batch: str | None) -> list[Item]:
    """Every question in the batch, or with None, in the store."""
    rows = (Scope.of_batch(store, batch) if batch else store).rows(
        """SELECT evaluation, task_id, scorer_version, pending, questions
        FROM results JOIN evaluations USING (evaluation, batch)
        WHERE len(questions) > 0 ORDER BY position, evaluation"""
    )
    return [
        Item(
            row["evaluation"], row["task_id"], row["scorer_version"], row["pending"], Question(**q)
        )
        for row in rows
        for q in row["questions"]
    ]


def queue(
    items: Collection[Item], *, findings: bool = False, tasks: Collection[str] = (), audit: int = 0
) -> list[Item]:
    """What holds up a score. With `tasks`, it is every question about those instead."""
    if tasks:
        return _once(item for item in items if item.task_id in tasks)
    chosen = [item for item in items if item.pending and item.question.holds is None]
    undecided = [item for item in items if item.question.decided is None]
    if findings:
        chosen += [i for i in undecided if i.question.kind == "finding" and i.question.proposed]
    judged = _once(
        i for i in undecided if i.question.kind == "point" and i.question.proposed is not None
    )
    # The order of hashes is random with respect to the marks, and the same on every call.
    sample = sorted(judged, key=lambda item: item.id)[:audit]
    return _once([*chosen, *(replace(item, blind=True) for item in sample)])


def _once(items: Iterable[Item]) -> list[Item]:
    """Two models that delivered the same work raise one question."""
    first: dict[str, Item] = {}
    for item in items:
        first.setdefault(item.id, item)
    return list(first.values())


def beyond_review(store: Store, batch: str) -> tuple[int, int]:
    """How many scores are pending for want of any work, and for want of being scored."""
    (row,) = Scope.of_batch(store, batch).rows(
        """SELECT count(*) FILTER (trial_id IS NULL) AS missing,
            count(*) FILTER (trial_id IS NOT NULL AND assessed IS NULL) AS unscored
        FROM results WHERE pending"""
    )
    return row["missing"], row["unscored"]
