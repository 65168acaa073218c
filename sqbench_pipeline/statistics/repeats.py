"""What repeated rounds of the same tasks show: pass^k, and the tasks that come and go."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import comb, fsum


@dataclass(frozen=True)
class Unstable:
    task_id: str
    passed: int
    trials: int


@dataclass(frozen=True)
class Repeats:
    """`pass_hat[k]` is the chance that k fresh trials of a task all pass, averaged over tasks."""

    pass_hat: dict[int, float]
    unstable: list[Unstable]


def repeats(trials: Mapping[str, Sequence[bool]]) -> Repeats:
    """From each task's independent trials. k stops at the fewest, so that no task drops out."""
    counts = {task_id: (sum(passes), len(passes)) for task_id, passes in trials.items()}
    alike = Counter(counts.values())
    pass_hat = {
        k: fsum(tasks * comb(passed, k) / comb(n, k) for (passed, n), tasks in alike.items())
        / len(counts)
        for k in range(1, min((n for _, n in alike), default=0) + 1)
    }
    unstable = [Unstable(name, passed, n) for name, (passed, n) in counts.items() if 0 < passed < n]
    return Repeats(pass_hat, sorted(unstable, key=lambda task: task.passed / task.trials))
