"""The most that a request can cost, worked out before it is sent."""

from collections.abc import Sequence

from sqbench_pipeline.money import Money
from sqbench_pipeline.providers.config import ModelConfig
from sqbench_pipeline.trace import Message, ToolSpec

# With no cap in `params` nothing bounds a reply, so this length is assumed.
ASSUMED_OUTPUT_TOKENS = 8192
# Allowances for what a chat template adds: its own system prompt, roles, and how to call tools.
PER_REQUEST, PER_MESSAGE, FOR_TOOLS = 128, 16, 1024


def worst_case(
    config: ModelConfig,
    messages: Sequence[Message],
    tools: Sequence[ToolSpec] = (),
    longest_output: int = 0,
) -> Money | None:
    """None if the model has no price. `longest_output` is the longest reply seen so far."""
    if config.price is None:
        return None
    output = max(config.output_cap or ASSUMED_OUTPUT_TOKENS, longest_output)
    return config.price.at_most(most_input_tokens(config, messages, tools), output)


def most_input_tokens(
    config: ModelConfig, messages: Sequence[Message], tools: Sequence[ToolSpec] = ()
) -> int:
    """No token is shorter than a byte. `params` count too, since they can hold a schema."""
    texts = [str(config.params), *(f"{t.name}{t.description}{t.parameters}" for t in tools)]
    for message in messages:
        texts += (message.content, str(message.native or ""))
        texts += (call.id + call.name + call.arguments for call in message.tool_calls)
    framing = PER_REQUEST + PER_MESSAGE * len(texts) + (FOR_TOOLS if tools else 0)
    return framing + sum(len(text.encode(errors="replace")) for text in texts)
