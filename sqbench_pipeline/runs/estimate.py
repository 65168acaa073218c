"""What a run could cost, before anything is sent."""

from collections.abc import Sequence
from decimal import Decimal

from sqbench_pipeline.agent.config import AgentConfig
from sqbench_pipeline.agent.prompts import opening_messages
from sqbench_pipeline.agent.toolbox import most_steps
from sqbench_pipeline.money import Money
from sqbench_pipeline.providers.config import ModelConfig
from sqbench_pipeline.providers.metering import Usage
from sqbench_pipeline.providers.reservation import ASSUMED_OUTPUT_TOKENS, most_input_tokens
from sqbench_pipeline.tasks.task import Task

# Text rarely packs more tightly than this.
MOST_BYTES_PER_TOKEN = 6
JUDGE_INSTRUCTION_BYTES = 1_800


def cost_range(config: AgentConfig, tasks: Sequence[Task]) -> tuple[Money, Money] | None:
    """From the prompts alone, to every step taken with a reply of full length.

    None where there is no price, or an own agent decides what is sent.
    """
    if not isinstance(config, ModelConfig) or (price := config.price) is None:
        return None
    reply = config.output_cap or ASSUMED_OUTPUT_TOKENS
    low = high = Decimal(0)
    for task in tasks:
        turns = range(1, len(task.turns) + 1)
        messages = [m for turn in turns for m in opening_messages(task, turn, inline=True)]
        size = sum(len(message.content.encode()) for message in messages)
        low += price.of(Usage(size // MOST_BYTES_PER_TOKEN, len(turns))).amount
        prompts = most_input_tokens(config, messages)
        for step in range(most_steps(task)):
            high += price.at_most(prompts + step * reply, reply).amount
    return Money(amount=low, currency=price.currency), Money(amount=high, currency=price.currency)


def judge_cost_range(config: ModelConfig, tasks: Sequence[Task]) -> tuple[Money, Money] | None:
    """For one model's work: from the tasks alone, to deliveries and verdicts of full length."""
    if (price := config.price) is None:
        return None
    reply = config.output_cap or ASSUMED_OUTPUT_TOKENS
    low = high = Decimal(0)
    for task in tasks:
        given = sum(len(turn.prompt.encode()) for turn in task.turns)
        given += sum(map(len, task.files.values())) + JUDGE_INSTRUCTION_BYTES
        for criterion in (each for each in task.criteria if each.type == "judge"):
            size = given + len(criterion.model_dump_json(exclude_defaults=True).encode())
            low += price.of(Usage(size // MOST_BYTES_PER_TOKEN, 1)).amount
            high += price.at_most(size + ASSUMED_OUTPUT_TOKENS, reply).amount
    return Money(amount=low, currency=price.currency), Money(amount=high, currency=price.currency)
