"""Sending cases to one judge, several at a time. Each reply is on disk before the next request."""

import asyncio
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from sqbench_pipeline.judge.prompt import prompt_for
from sqbench_pipeline.judge.verdict import BadVerdict, read_verdict
from sqbench_pipeline.money import Money
from sqbench_pipeline.providers.client import Client
from sqbench_pipeline.providers.clock import Clock
from sqbench_pipeline.providers.config import ModelConfig
from sqbench_pipeline.providers.keys import Keys
from sqbench_pipeline.providers.metering import Metered, StopSending
from sqbench_pipeline.providers.reply import NoAnswer
from sqbench_pipeline.runs.budget import Budget
from sqbench_pipeline.runs.outage import SUSTAINED
from sqbench_pipeline.scoring.opinions import Hearing
from sqbench_pipeline.store.journal import Journal, now
from sqbench_pipeline.store.ledger import Ledger
from sqbench_pipeline.trace import Message


@dataclass
class Asker:
    """`paused` is shared by the run, and gains this judge's reason when it has to stop."""

    judge: str
    config: ModelConfig
    evaluation: str
    journal: Journal
    budget: Budget
    paused: dict[str, str]
    _faults_in_a_row: int = 0

    async def ask(
        self, cases: Mapping[str, Hearing], keys: Keys, interrupted: asyncio.Event
    ) -> None:
        queue = iter(cases.items())
        async with Client(self.config, keys) as client, asyncio.TaskGroup() as workers:
            for _ in range(min(self.config.concurrency, len(cases))):
                workers.create_task(self._work_through(client, queue, interrupted))

    async def _work_through(
        self, client: Client, queue: Iterator[tuple[str, Hearing]], interrupted: asyncio.Event
    ) -> None:
        try:
            for key, hearing in queue:
                reply, fault = await self._reply(client, hearing)
                row = {"verdict_sha256": key, "judge": self.judge, "received_at": now()}
                self.journal.add("verdicts", row | {"reply": reply, "fault": fault})
                if interrupted.is_set():
                    raise StopSending("interrupted")
        except StopSending as stop:
            self.paused.setdefault(self.judge, str(stop))

    async def _reply(self, client: Client, hearing: Hearing) -> tuple[str | None, str | None]:
        """What the judge wrote, and why it is of no use if it is not."""
        whose = (self.journal, self.evaluation, hearing.task_id, hearing.trial_id)
        meter = _Meter(*whose, role="judge", asker=self)
        messages = [Message(role="user", content=prompt_for(hearing.case))]
        try:
            reply = await client.complete(messages, (), meter, Clock(self.config.timeout_s))
        except NoAnswer as error:
            self._faults_in_a_row += error.kind != "unfit"
            if error.kind in ("account", "unreachable") or self._faults_in_a_row >= SUSTAINED:
                self.paused.setdefault(self.judge, str(error))
            return None, f"no reply: {error}"
        self._faults_in_a_row, text = 0, reply.message.content
        if reply.finish != "completed":
            return text, f"the reply was {reply.finish}"
        try:
            read_verdict(text, hearing.case)
        except BadVerdict as fault:
            return text, str(fault)
        return text, None


@dataclass(kw_only=True)
class _Meter(Ledger):
    """Asks the budget first, and keeps the price, since a panel's members each have their own."""

    asker: Asker
    _reserved: Money | None = field(default=None, init=False)

    async def opened(self, worst_case: Money | None) -> str:
        asker = self.asker
        await asker.budget.reserve(worst_case)
        if reason := asker.paused.get(asker.judge):
            asker.budget.settle(worst_case, None)
            raise StopSending(reason)
        self._reserved, request_id = worst_case, await super().opened(worst_case)
        price = asker.config.price and asker.config.price.model_dump(mode="json")
        row = {"request_id": request_id, "judge": asker.judge, "price": price}
        self.journal.add("judge_requests", row)
        return request_id

    def closed(self, request_id: str, result: Metered) -> None:
        self.asker.budget.settle(self._reserved, result)
        super().closed(request_id, result)
