"""The questions about a trial that a person may settle, and the decisions that they made."""

from datetime import datetime
from typing import Literal

from sqbench_pipeline.frozen import Frozen
from sqbench_pipeline.store.store import Store, until_changed


class Question(Frozen):
    """Whether a rubric point or a criterion is met, or whether a finding is real.

    `subject_sha256` covers the trial's content and what is asked of it. `proposed` is the answer
    of `source`, the judge or a detector, and `decided` is a person's.
    """

    subject_sha256: str
    kind: Literal["point", "criterion", "finding"]
    name: str
    text: str
    source: str
    proposed: bool | None
    reason: str
    quotation: str | None = None
    file: str | None = None
    decided: bool | None = None

    @property
    def holds(self) -> bool | None:
        return self.proposed if self.decided is None else self.decided

    def in_words(self, holds: bool | None) -> str:
        words = ("dismissed", "confirmed") if self.kind == "finding" else ("not met", "met")
        return "undecided" if holds is None else words[holds]


class Decision(Frozen):
    """`evaluation` and `task_id` say where it was made. It holds wherever its subject recurs."""

    subject_sha256: str
    holds: bool
    reviewer: str
    why: str
    decided_at: datetime
    evaluation: str
    task_id: str
    text: str


@until_changed
def decisions(store: Store) -> dict[str, list[Decision]]:
    """By subject, oldest first. The last one counts."""
    found: dict[str, list[Decision]] = {}
    for row in store.rows("FROM decisions ORDER BY decided_at"):
        found.setdefault(row["subject_sha256"], []).append(Decision(**row))
    return found
