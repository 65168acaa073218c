"""How far a judge agrees with people's decisions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from sqbench_pipeline.review.queue import Item


def kappa(pairs: Sequence[tuple[bool, bool]]) -> Fraction | None:
    """Cohen's kappa. Undefined with no pairs, or when both only ever gave one and the same mark."""
    if not (count := len(pairs)):
        return None
    first, second = (Fraction(sum(marks), count) for marks in zip(*pairs, strict=True))
    by_chance = first * second + (1 - first) * (1 - second)
    observed = Fraction(sum(one == other for one, other in pairs), count)
    return None if by_chance == 1 else (observed - by_chance) / (1 - by_chance)


@dataclass(frozen=True)
class Agreement:
    """On one kind of question, under one judge."""

    scorer_version: str
    kind: str
    items: tuple[Item, ...]

    @property
    def disagreements(self) -> list[Item]:
        return [item for item in self.items if item.question.proposed != item.question.decided]

    @property
    def kappa(self) -> Fraction | None:
        return kappa([(bool(i.question.proposed), bool(i.question.decided)) for i in self.items])


def agreements(items: Iterable[Item]) -> list[Agreement]:
    """Over the questions that both the judge and a person answered, each counted once."""
    groups: dict[tuple[str, str], dict[str, Item]] = {}
    for item in items:
        question = item.question
        if question.source == "judge" and None not in (question.proposed, question.decided):
            groups.setdefault((item.scorer_version, question.kind), {}).setdefault(item.id, item)
    return [Agreement(*key, tuple(group.values())) for key, group in groups.items()]
