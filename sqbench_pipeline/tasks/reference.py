"""A task's own solution, which the scripted baselines play."""

from sqbench_pipeline.frozen import Frozen


class Reference(Frozen):
    answer: str = ""
    files: dict[str, bytes] = {}
