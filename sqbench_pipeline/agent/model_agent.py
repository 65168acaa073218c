"""A configured model, doing tasks in our loop."""

from dataclasses import dataclass

from sqbench_pipeline.agent.contract import Attempted, Recorder
from sqbench_pipeline.agent.loop import run_loop
from sqbench_pipeline.providers.client import Client
from sqbench_pipeline.providers.keys import Keys
from sqbench_pipeline.providers.reply import NoAnswer
from sqbench_pipeline.tasks.task import Task


@dataclass(frozen=True, slots=True)
class ModelAgent:
    client: Client
    keys: Keys

    async def attempt(self, task: Task, recorder: Recorder) -> Attempted:
        return await run_loop(task, lambda _: self.client, recorder, self.keys)

    async def is_up(self, recorder: Recorder) -> bool:
        try:
            await self.client.ping(recorder)
        except NoAnswer:
            return False
        return True
