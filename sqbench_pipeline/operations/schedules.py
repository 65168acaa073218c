"""The `schedules:` of sqbench.yaml, and the names of the batches that they open."""

import re
from datetime import UTC, datetime
from typing import Annotated
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BeforeValidator

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.files.validation import validated
from sqbench_pipeline.frozen import Frozen
from sqbench_pipeline.policies import locate
from sqbench_pipeline.project import FILE_NAME, Project
from sqbench_pipeline.runs.budget import parse_budgets, require_covered

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,59}")
_BATCH = re.compile(r"(.+)-[0-9]{8}T[0-9]{4}Z")
_CRON_RANGES = {
    "minute": (0, 59),
    "hour": (0, 23),
    "day": (1, 31),
    "month": (1, 12),
    "weekday": (0, 7),
}


def _cron(text: str) -> str:
    """The usual mistakes. Dagster has the last word when it loads the schedule."""
    if text in ("@hourly", "@daily", "@weekly", "@monthly"):
        return text
    if len(fields := text.split()) != len(_CRON_RANGES):
        raise ValueError(f"needs five fields ({', '.join(_CRON_RANGES)}), such as '0 6 * * 1'")
    for field, (unit, (least, most)) in zip(fields, _CRON_RANGES.items(), strict=True):
        for number in re.findall(r"(?<![/0-9])[0-9]{1,9}", field):
            if not least <= int(number) <= most:
                raise ValueError(f"the {unit} is {number}, and must be from {least} to {most}")
    return " ".join(fields)


def _time_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError(f"{name!r} is not a time zone; write one like Asia/Shanghai") from None
    return name


def _budget(amounts: tuple[str, ...]) -> tuple[str, ...]:
    try:
        parse_budgets(amounts)
    except InputError as error:
        raise ValueError(error.cause.removeprefix("--budget ")) from None
    return amounts


def _as_list(value: object) -> object:
    if value in (None, "", []):
        raise ValueError("is empty")
    return value if isinstance(value, list | tuple) else [str(value)]


_Cron = Annotated[str, AfterValidator(_cron)]
_OneOrMore = Annotated[tuple[str, ...], BeforeValidator(_as_list)]


class Schedule(Frozen):
    """`budget` caps each batch, over all its models and every attempt to complete it."""

    task_set: str
    models: _OneOrMore
    cron: _Cron
    time_zone: Annotated[str, AfterValidator(_time_zone)] = "UTC"
    budget: Annotated[_OneOrMore, AfterValidator(_budget)]
    policy: str | None = None
    fill_cron: _Cron = "30 * * * *"

    def selected(self, project: Project) -> list[str]:
        every = self.models == ("all",) and "all" not in project.settings.models
        return list(project.settings.models if every else dict.fromkeys(self.models))


class _Declared(Frozen):
    schedules: dict[str, Schedule]


def schedules_of(project: Project) -> dict[str, Schedule]:
    """Checked as far as can be without loading their tasks."""
    declared = {"schedules": project.settings.schedules or {}}
    schedules = validated(_Declared, declared, file=FILE_NAME).schedules
    for name, schedule in schedules.items():
        try:
            if sum(other.replace("-", "_") == name.replace("-", "_") for other in schedules) > 1:
                raise InputError("another schedule has this name, as Dagster reads - as _")
            _check(project, name, schedule)
        except InputError as error:
            cause = error.cause if error.file == FILE_NAME else str(error)
            cause = cause.replace("--budget ", "")
            raise InputError(cause, file=FILE_NAME, place=f"schedules.{name}") from None
    return schedules


def _check(project: Project, name: str, schedule: Schedule) -> None:
    if not _NAME.fullmatch(name):
        raise InputError("a schedule's name has up to 60 letters A to Z, digits, - and _")
    if schedule.policy:
        locate("gate", schedule.policy, project.root)
    for model in schedule.selected(project):
        price = project.model(model).price
        if model in project.settings.models:
            require_covered(parse_budgets(schedule.budget), model, price)


def batch_name(schedule: str, due: datetime) -> str:
    """In UTC, so that names sort by time and a repeated local hour cannot repeat a name."""
    return f"{schedule}-{due.astimezone(UTC):%Y%m%dT%H%MZ}"


def opened_by(batch: str) -> str | None:
    """The name of the schedule that gives its batches such a name."""
    found = _BATCH.fullmatch(batch)
    return found[1] if found else None


def schedule_of(project: Project, batch: str) -> Schedule | None:
    name = opened_by(batch)
    return schedules_of(project).get(name) if name else None
