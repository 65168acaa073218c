"""Checking a project's set-up before a run depends on it."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from sqbench_pipeline.agent.config import check_ready
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.money import Money
from sqbench_pipeline.operations.schedules import schedules_of
from sqbench_pipeline.project import Project
from sqbench_pipeline.providers.client import Client
from sqbench_pipeline.providers.config import ModelConfig
from sqbench_pipeline.providers.metering import Metered
from sqbench_pipeline.providers.reply import NoAnswer
from sqbench_pipeline.runs.judges import configured_panel
from sqbench_pipeline.sandbox.availability import require_sandbox
from sqbench_pipeline.scoring.policies import read_risk_policy, read_weighting_policy
from sqbench_pipeline.store.batches import all_batches
from sqbench_pipeline.store.store import Store

Level = Literal["ok", "warn", "FAIL"]
Line = tuple[Level, str, str]


def diagnose(project: Project, models: Sequence[str], *, send: bool) -> list[Line]:
    """With `send`, each endpoint is asked for one tiny reply."""
    settings, root = project.settings, project.root

    async def each_model() -> list[Line]:
        return await asyncio.gather(*(_model(project, name, send) for name in models))

    return [
        *asyncio.run(each_model()),
        *([_tried("judge", lambda: _judges(project))] if settings.judge else []),
        _tried("risk policy", lambda: read_risk_policy(settings.risk_policy, root).name),
        _tried("weighting", lambda: read_weighting_policy(settings.weighting_policy, root).name),
        _tried("schedules", lambda: ", ".join(schedules_of(project)) or "none"),
        _tried("store", lambda: f"batches: {len(all_batches(Store.at(root)))}"),
        _tried("sandbox", _sandbox, otherwise="warn"),
    ]


def _tried(subject: str, attempt: Callable[[], str], otherwise: Level = "FAIL") -> Line:
    try:
        return "ok", subject, attempt()
    except InputError as error:
        return otherwise, subject, str(error)


def _judges(project: Project) -> str:
    return ", ".join(configured_panel(project, {}))


def _sandbox() -> str:
    require_sandbox()
    return "bubblewrap works"


@dataclass
class _Receipt:
    results: list[Metered] = field(default_factory=list)

    async def opened(self, worst_case: Money | None) -> str:
        return "doctor"

    def closed(self, request_id: str, result: Metered) -> None:
        self.results.append(result)


async def _model(project: Project, name: str, send: bool) -> Line:
    config, receipt = project.model(name), _Receipt()
    endpoint = config if isinstance(config, ModelConfig) else getattr(config, "model", None)
    try:
        check_ready(config, project.keys, project.root, [])
        if endpoint is None or not send:
            return "ok", name, "configured; nothing was sent"
        async with Client(endpoint, project.keys) as client:
            await client.ping(receipt)
    except (InputError, NoAnswer) as error:
        return "FAIL", name, str(error)
    reply = receipt.results[-1]
    answered = f"{reply.served_model or endpoint.model} answered in {reply.duration_ms:,.0f} ms"
    if reply.usage is None:
        return "warn", name, f"{answered} but reported no usage, so spend will be unknown"
    answered += f", using {reply.usage.total_tokens} tokens"
    if reply.estimated is None:
        return "warn", name, f"{answered}; it has no price, so cost will be unknown"
    return "ok", name, f"{answered} ({reply.estimated})"
