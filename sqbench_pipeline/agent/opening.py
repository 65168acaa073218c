"""From a configuration to an agent that is ready for tasks."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from sqbench_pipeline.agent.config import AgentConfig, BaselineConfig, OwnAgentConfig
from sqbench_pipeline.agent.contract import Agent
from sqbench_pipeline.providers.keys import Keys


@asynccontextmanager
async def open_agent(config: AgentConfig, keys: Keys, root: Path) -> AsyncIterator[Agent]:
    """`root` is the project's folder. Each kind's code and libraries load only when it is used."""
    if isinstance(config, BaselineConfig):
        from sqbench_pipeline.agent.baselines import Baseline

        yield Baseline(config, keys)
    elif isinstance(config, OwnAgentConfig):
        from sqbench_pipeline.agent.own.agent import open_own_agent

        async with open_own_agent(config, keys, root) as agent:
            yield agent
    else:
        from sqbench_pipeline.agent.model_agent import ModelAgent
        from sqbench_pipeline.providers.client import Client

        async with Client(config, keys) as client:
            yield ModelAgent(client, keys)
