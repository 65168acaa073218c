import asyncio

import pytest

from fakes.project import PRICE
from sqbench_pipeline.providers import waits
from sqbench_pipeline.providers.client import Client
from sqbench_pipeline.providers.clock import Clock
from sqbench_pipeline.providers.config import ModelConfig
from sqbench_pipeline.providers.keys import Keys
from sqbench_pipeline.providers.reply import NoAnswer
from sqbench_pipeline.trace import Message


class Caller:
    """Calls an endpoint through the real client, and is the meter of those calls."""

    key = "sk-test/0123456789+abcdefghijklmnop="

    def __init__(self, root):
        self.root, self.reserved, self.results = root, [], {}

    async def opened(self, worst_case):
        self.reserved.append(worst_case)
        return str(len(self.reserved))

    def closed(self, request_id, result):
        assert request_id not in self.results
        self.results[request_id] = result

    @property
    def metered(self):
        assert len(self.results) == len(self.reserved)
        return list(self.results.values())

    def client(self, server, **fields):
        given = {"model": "fake", "price": PRICE, "api_key_env": "FAKE_KEY"} | fields
        config = ModelConfig(base_url=getattr(server, "url", server), **given)
        return Client(config, Keys(self.root))

    def ask(self, server, messages=None, tools=(), clock=None, **fields):
        """The Reply, or the NoAnswer."""

        async def run():
            async with self.client(server, **fields) as client:
                said = messages or [Message(role="user", content="hi")]
                return await client.complete(said, tools, self, clock or Clock(60))

        try:
            return asyncio.run(run())
        except NoAnswer as fault:
            return fault

    def ask_many(self, server, count, **fields):
        async def run():
            async with self.client(server, **fields) as client:
                asked = [[Message(role="user", content=f"ANSWER={n}")] for n in range(count)]
                return await asyncio.gather(
                    *(client.complete(m, (), self, Clock(60)) for m in asked)
                )

        return asyncio.run(run())


@pytest.fixture
def caller(tmp_path, monkeypatch):
    monkeypatch.setenv("FAKE_KEY", Caller.key)
    monkeypatch.setattr(waits, "FIRST_WAIT_S", 0.001)
    return Caller(tmp_path)
