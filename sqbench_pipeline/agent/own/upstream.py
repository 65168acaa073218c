"""The gateway's way to the configured model, with the agent's own parameters."""

import copy
from collections.abc import Sequence
from typing import Any

from pydantic import ValidationError

from sqbench_pipeline.providers.client import Client
from sqbench_pipeline.providers.clock import Clock
from sqbench_pipeline.providers.config import ModelConfig
from sqbench_pipeline.providers.metering import Meter
from sqbench_pipeline.providers.reply import Reply
from sqbench_pipeline.trace import Message, ToolSpec

_SAYS_NOTHING = (("tool_choice", "auto"), ("parallel_tool_calls", True), ("n", 1))


async def forward(
    client: Client,
    messages: Sequence[Message],
    tools: Sequence[ToolSpec],
    meter: Meter,
    clock: Clock,
    params: dict[str, Any],
) -> Reply:
    """The entry's `params` win. Raises ValueError rather than drop one of the agent's."""
    config = client.config
    params = {k: v for k, v in params.items() if (k, v) not in _SAYS_NOTHING}
    if params and config.protocol != "openai-chat":
        names = ", ".join(params)
        raise ValueError(f"{names}: with {config.protocol}, set these in the model's `params`")
    if params:
        # The copy shares its connections and rate limits with the original.
        client = copy.copy(client)
        try:
            client.config = ModelConfig(**dict(config) | {"params": params | config.params})
        except ValidationError as error:
            raise ValueError(error.errors()[0]["msg"]) from None
    return await client.complete(messages, tools, meter, clock)
