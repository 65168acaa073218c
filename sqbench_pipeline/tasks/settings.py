"""What task_set.yaml holds."""

from typing import Any, Literal

from pydantic import Field, model_validator

from sqbench_pipeline.frozen import Frozen

SETTINGS_FILE = "task_set.yaml"


class Source(Frozen):
    """A table, a task folder or a folder of them. `map` and `sheet` are for a table."""

    path: str
    sheet: str | None = None
    limit: int | None = Field(default=None, gt=0)
    defaults: dict[str, Any] = {}
    map: dict[str, Any] | None = None

    @model_validator(mode="before")
    @classmethod
    def _a_bare_path(cls, value: object) -> object:
        return {"path": value} if isinstance(value, str) else value


class Settings(Frozen):
    format_version: Literal[1] = 1
    name: str | None = Field(default=None, min_length=1)
    version: str = "1"
    description: str = ""
    rankable: bool = True
    policy: str | None = None
    defaults: dict[str, Any] = {}
    sources: tuple[Source, ...] = ()
