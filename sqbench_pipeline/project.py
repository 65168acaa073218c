"""A user's project: the folder that holds sqbench.yaml."""

from functools import cached_property
from pathlib import Path
from typing import Literal

from sqbench_pipeline.agent.config import BASELINES, AgentConfig
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.files.documents import read_document
from sqbench_pipeline.files.validation import did_you_mean, validated
from sqbench_pipeline.frozen import Frozen
from sqbench_pipeline.names import checked
from sqbench_pipeline.providers.keys import Keys
from sqbench_pipeline.tasks.loading import load_task_set
from sqbench_pipeline.tasks.task_set import TaskSet

FILE_NAME = "sqbench.yaml"


class Settings(Frozen):
    """`task_set` is what a batch first opened from Dagster runs, if its name is not a set's."""

    format_version: Literal[1] = 1
    models: dict[str, AgentConfig] = {}
    judge: str | tuple[str, ...] | None = None
    task_set: str | None = None
    risk_policy: str = "risk-v1"
    weighting_policy: str = "weighting-v1"
    schedules: dict[str, object] | None = None  # read by operations/schedules.py


class Project:
    """Each file is read once, so a run sees one version of it from plan to verdict."""

    def __init__(self, root: Path, settings: Settings | None = None) -> None:
        self.root = root
        self._given = settings
        self._task_sets: dict[tuple[str, int | None], TaskSet] = {}

    @cached_property
    def settings(self) -> Settings:
        path = self.root / FILE_NAME
        if self._given or not path.exists():
            return self._given or Settings()
        settings = validated(Settings, read_document(path) or {}, file=FILE_NAME)
        for name in settings.models:
            try:
                checked(name, "model")
            except InputError as error:
                raise InputError(error.cause, file=FILE_NAME, place="models") from None
            if name in BASELINES:
                cause = f"{name!r} is the name of a built-in baseline; choose another"
                raise InputError(cause, file=FILE_NAME, place="models")
        return settings

    @cached_property
    def keys(self) -> Keys:
        return Keys(self.root)

    def model(self, name: str) -> AgentConfig:
        known = {**self.settings.models, **BASELINES}
        if name in known:
            return known[name]
        if not (self.root / FILE_NAME).exists():
            above = next((p for p in self.root.parents if (p / FILE_NAME).exists()), None)
            advice = f"run this in {above}" if above else "run `sqbench init`"
            cause = f"not found in {self.root}, so there is no model {name!r}; {advice}"
        else:
            hint = did_you_mean(name, known) or f"; there are: {', '.join(known)}"
            cause = f"no model is named {name!r}{hint}"
        raise InputError(cause, file=FILE_NAME)

    def task_set(self, reference: str, seed: int | None = None) -> TaskSet:
        if (reference, seed) not in self._task_sets:
            loaded = load_task_set(reference, self.root, seed=seed)
            self._task_sets[reference, seed] = self._task_sets[loaded.source, loaded.seed] = loaded
        return self._task_sets[reference, seed]

    def forget_task_sets(self) -> None:
        self._task_sets.clear()
