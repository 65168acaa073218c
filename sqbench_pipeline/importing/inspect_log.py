"""An Inspect log: its header says what was planned, and its samples what came of it."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pydantic import Field, JsonValue

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.files.validation import validated
from sqbench_pipeline.importing.inspect_sample import Sample
from sqbench_pipeline.importing.log import (
    MAX_PLANNED_TASKS,
    Case,
    Entrant,
    Log,
    Round,
    Theirs,
    at,
)
from sqbench_pipeline.importing.parsing import Placed
from sqbench_pipeline.importing.secrets import secrets_in

# The settings that shape a reply. The rest of a configuration may hold a key, and is not read.
_PARAMS = ("temperature", "top_p", "top_k", "max_tokens", "reasoning_effort", "reasoning_tokens")


class Dataset(Theirs):
    samples: int | None = Field(default=None, ge=0)
    sample_ids: list[str | int] | None = None


class Config(Theirs):
    epochs: Round | None = None
    limit: int | tuple[int, int] | None = None
    sample_id: object = None


class Spec(Theirs):
    task: str
    model: str
    dataset: Dataset = Dataset.model_construct()
    config: Config = Config.model_construct()


class Plan(Theirs):
    config: dict[str, JsonValue] = {}


class Summary(Theirs):
    name: str = ""
    scorer: str = ""
    score: str = ""


class Results(Theirs):
    scores: list[Summary] = []
    headline: Summary | None = None


class Header(Theirs):
    status: str = "started"
    eval: Spec
    plan: Plan = Plan.model_construct()
    results: Results | None = None


def read_inspect(raw: Any, samples: Iterable[Placed], file: Path) -> Log:
    header = validated(Header, raw, file=file, place="header")
    spec = header.eval
    params = {name: value for name, value in header.plan.config.items() if name in _PARAMS}
    rounds = range(1, (spec.config.epochs or 1) + 1)
    entrant = Entrant({"model": spec.model, **params}, params, {epoch: {} for epoch in rounds})
    cases: dict[str, Case | None] = dict.fromkeys(map(str, spec.dataset.sample_ids or ()))
    scorers: dict[str, None] = {}
    for place, data in samples:
        sample = validated(Sample, data, file=file, place=place)
        trials = entrant.rounds.setdefault(sample.epoch, {})
        if sample.id in trials:
            cause = f"is a second sample {sample.id!r} in epoch {sample.epoch}"
            raise InputError(cause, file=file, place=place)
        with at(file, place):
            trials[sample.id] = sample.work(spec.model)
        cases[sample.id] = cases.get(sample.id) or sample.case
        scorers |= dict.fromkeys(name for name, _ in sample.named_scores())
    if not any(entrant.rounds.values()):
        raise InputError("holds no samples; was it written with --no-log-samples?", file=file)
    if spec.dataset.sample_ids is None:
        unheld = min(_planned(spec), MAX_PLANNED_TASKS + 1) - len(cases)
        cases = dict(sorted(cases.items(), key=lambda pair: (len(pair[0]), pair[0])))
        cases |= {f"unlisted-{number + 1}": None for number in range(unheld)}
    return Log(
        "inspect",
        spec.task,
        cases,
        {spec.model: entrant},
        _headline_first(list(scorers), header.results),
        set(secrets_in([raw["eval"], raw.get("plan")])),
        [] if header.status == "success" else [f"the run's status is {header.status!r}"],
    )


def _planned(spec: Spec) -> int:
    """For an old log, which gives the dataset's size but not its IDs."""
    size, limit = spec.dataset.samples or 0, spec.config.limit
    if spec.config.sample_id is not None:
        return 0
    return len(range(size)[slice(*limit) if isinstance(limit, tuple) else slice(limit)])


def _headline_first(scorers: list[str], results: Results | None) -> list[str]:
    shown = [results.headline, *results.scores] if results else []
    names = (n for s in shown if s for n in (f"{s.scorer}.{s.score or s.name}", s.scorer))
    return list(dict.fromkeys([*(name for name in names if name in scorers), *sorted(scorers)]))
