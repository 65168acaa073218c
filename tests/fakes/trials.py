"""Runs one task through a real agent in this process, and keeps what it recorded."""

import asyncio
import json
from dataclasses import dataclass, field

from pydantic import TypeAdapter

from fakes.endpoint import chat
from sqbench_pipeline.agent.config import AgentConfig, check_ready
from sqbench_pipeline.agent.opening import open_agent
from sqbench_pipeline.providers.keys import Keys
from sqbench_pipeline.providers.metering import StopSending
from sqbench_pipeline.tasks.task import Task

configured = TypeAdapter(AgentConfig).validate_python


@dataclass
class Notebook:
    """A recorder that stops sending after `allowed` requests."""

    allowed: int = 1000
    turn: int = 1
    requests: dict = field(default_factory=dict)
    tools: list = field(default_factory=list)

    async def opened(self, worst_case):
        if len(self.requests) >= self.allowed:
            raise StopSending("the budget is reached")
        request_id = str(len(self.requests))
        self.requests[request_id] = None
        return request_id

    def closed(self, request_id, result):
        self.requests[request_id] = result

    def tool_requested(self, step, name, arguments):
        self.tools.append((self.turn, step, name, arguments))


def task(*prompts, **fields):
    turns = [p if isinstance(p, dict) else {"prompt": p} for p in prompts or ["Do it."]]
    return Task.model_validate({"id": "t1", "turns": turns, **fields})


def attempts(entry, tasks, root, notebook=None):
    """The tasks side by side, on one open agent."""
    config, keys = configured(entry), Keys(root)
    check_ready(config, keys, root, tasks)

    async def run():
        async with open_agent(config, keys, root) as agent:
            return await asyncio.gather(*(agent.attempt(t, notebook or Notebook()) for t in tasks))

    return asyncio.run(run())


def attempt(entry, one, root, notebook=None):
    return attempts(entry, [one], root, notebook)[0]


def in_order(*responses):
    """An endpoint's script. The last response repeats."""
    return lambda request: responses[min(request.number, len(responses)) - 1]


def calls(*requests, finish="tool_calls", content=None):
    """A reply with several tool calls, each a name and its arguments."""
    made = [
        {"name": name, "arguments": given if isinstance(given, str) else json.dumps(given)}
        for name, given in requests
    ]
    listed = [{"id": f"c{i}", "type": "function", "function": f} for i, f in enumerate(made)]
    return chat(content, finish=finish, tool_calls=listed)


def outcomes(attempted):
    return [a.outcome for turn in attempted.trace.turns for a in turn.tool_attempts]
