"""A named, versioned list of tasks."""

from dataclasses import dataclass
from functools import cached_property

from sqbench_pipeline.hashing import sha256_of
from sqbench_pipeline.tasks.task import Task

# The `source` of a set that was read out of another harness's results.
IMPORTED = "<imported>"


@dataclass(frozen=True)
class TaskSet:
    """`source` loads the set again: a shipped name, or a path from the project's folder.

    `policy` is the gate policy that the set names, as a shipped name or a path from the same
    folder. `notes` are things that the user should hear about how the set was read.
    """

    name: str
    source: str
    tasks: tuple[Task, ...]
    version: str = "1"
    seed: int | None = None
    rankable: bool = True
    policy: str | None = None
    notes: tuple[str, ...] = ()

    @cached_property
    def manifest_sha256(self) -> str:
        """Every task's ID and two hashes, in any order."""
        return sha256_of({t.id: (t.input_sha256, t.grading_sha256) for t in self.tasks})
