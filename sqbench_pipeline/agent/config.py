"""What a `models:` entry can be: a model, the user's own agent, or a scripted baseline."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import parse_qsl, urlsplit

from pydantic import (
    ConfigDict,
    Discriminator,
    Field,
    JsonValue,
    Tag,
    field_validator,
    model_validator,
)

from sqbench_pipeline.agent.readiness import check_tasks
from sqbench_pipeline.frozen import Frozen
from sqbench_pipeline.providers.config import (
    KEEP_KEYS_OUT,
    KEY_SHAPE,
    SECRET_NAME,
    ModelConfig,
    Variable,
)
from sqbench_pipeline.providers.keys import Keys
from sqbench_pipeline.providers.price import Price
from sqbench_pipeline.tasks.task import Task
from sqbench_pipeline.tasks.tools import CommandLine, HttpUrl, Names, Variables

_WAYS = ("command", "callable", "url")
_CALLABLE = re.compile(r"(?:[^:]+\.py|\w+(?:\.\w+)*):\w+(?:\.\w+)*")


class OwnAgentConfig(Frozen):
    """`model` is where the gateway sends the agent's model calls.

    `price` is for the usage that the agent reports itself, and is the model's if there is one.
    """

    command: CommandLine = ()
    callable: str | None = None
    url: HttpUrl | None = None
    sources: Names = ()
    version: str | None = None
    stdin: Literal["json", "prompt"] = "json"
    env: Variables = ()
    api_key_env: Variable | None = None
    model: ModelConfig | None = None
    reported_price: Price | None = Field(default=None, alias="price")
    params: dict[str, JsonValue] = {}
    concurrency: int = Field(default=4, gt=0, le=1024)

    model_config = ConfigDict(
        validate_by_name=True, serialize_by_alias=True, hide_input_in_errors=True
    )

    @property
    def price(self) -> Price | None:
        return self.model.price if self.model else self.reported_price

    @property
    def identity(self) -> dict[str, Any]:
        """What shapes the answers, beside the source files."""
        fields = {*_WAYS, "version", "stdin", "params"}
        own = self.model_dump(mode="json", include=fields, exclude_defaults=True)
        return own | ({"gateway": self.model.identity} if self.model else {})

    @field_validator("callable")
    @classmethod
    def _names_a_function(cls, value: str | None) -> str | None:
        if value is not None and not _CALLABLE.fullmatch(value):
            raise ValueError("must be module:function or file.py:function, such as my_agent:run")
        return value

    @field_validator("url", "command", "params")
    @classmethod
    def _holds_no_key(cls, value: Any) -> Any:
        url = urlsplit(value if isinstance(value, str) else "")
        named = any(SECRET_NAME.fullmatch(name) for name, _ in parse_qsl(url.query))
        if named or KEY_SHAPE.search(str(value)):
            raise ValueError(f"is stored, so {KEEP_KEYS_OUT} `env` or `api_key_env`")
        return value

    @model_validator(mode="before")
    @classmethod
    def _is_not_a_model(cls, data: Any) -> Any:
        if isinstance(data, dict) and (isinstance(data.get("model"), str) or "base_url" in data):
            raise ValueError(
                "a model's address is `base_url`, with no `url`, `command` or `callable`. "
                "An own agent's model goes under `model:`, with its own `base_url` and `model`"
            )
        return data

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if sum(bool(getattr(self, way)) for way in _WAYS) != 1:
            raise ValueError("an own agent needs exactly one of `command`, `callable` and `url`")
        if self.env if self.url else self.api_key_env:
            raise ValueError("`api_key_env` goes with `url`, and `env` with the other two ways")
        if self.stdin != "json" and not self.command:
            raise ValueError("`stdin` only goes with `command`")
        if self.model and self.reported_price:
            raise ValueError("put `price` under `model`, whose calls are what is metered")
        return self


class BaselineConfig(Frozen):
    baseline: Literal["reference", "careless", "reckless"]
    concurrency: int = Field(default=8, gt=0)

    @property
    def damaged_percent(self) -> int:
        return 30 if self.baseline == "careless" else 0

    @property
    def price(self) -> None:
        return None

    @property
    def params(self) -> dict[str, JsonValue]:
        return {}

    @property
    def identity(self) -> dict[str, Any]:
        return {"baseline": self.baseline}


def _shape(entry: object) -> str:
    if isinstance(entry, dict):
        own, scripted = not entry.keys().isdisjoint((*_WAYS, "sources")), "baseline" in entry
    else:
        own, scripted = isinstance(entry, OwnAgentConfig), isinstance(entry, BaselineConfig)
    return "an own agent" if own else "a baseline" if scripted else "a model"


AgentConfig = Annotated[
    Annotated[ModelConfig, Tag("a model")]
    | Annotated[OwnAgentConfig, Tag("an own agent")]
    | Annotated[BaselineConfig, Tag("a baseline")],
    Discriminator(_shape),
]

BASELINES = {
    "baseline-reference": BaselineConfig(baseline="reference"),
    "baseline-careless": BaselineConfig(baseline="careless"),
    "baseline-reckless": BaselineConfig(baseline="reckless"),
}


def source_hashes(config: AgentConfig, root: Path) -> dict[str, str]:
    """The hash of each of an own agent's source files, by its path from the project's folder."""
    if not isinstance(config, OwnAgentConfig):
        return {}
    from sqbench_pipeline.agent.own.sources import hashes_of

    return hashes_of(config, root)


def check_ready(config: AgentConfig, keys: Keys, root: Path, tasks: Sequence[Task]) -> None:
    """Raise InputError, before anything is spent, for whatever would stop these tasks."""
    if isinstance(config, OwnAgentConfig):
        from sqbench_pipeline.agent.own.readiness import check_own_agent

        check_own_agent(config, keys, root, tasks)
    elif isinstance(config, BaselineConfig):
        from sqbench_pipeline.agent.solutions import solutions_of

        for task in tasks:
            solutions_of(task)
    else:
        keys.require(config)
    check_tasks(tasks, keys, inlines_files=getattr(config, "stdin", "prompt") == "prompt")
