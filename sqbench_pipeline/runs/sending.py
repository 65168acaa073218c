"""Sending one evaluation's remaining tasks, several at a time."""

import asyncio
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from time import monotonic

from sqbench_pipeline.agent.contract import Agent
from sqbench_pipeline.agent.toolbox import most_steps
from sqbench_pipeline.money import Money
from sqbench_pipeline.providers.metering import Metered, StopSending
from sqbench_pipeline.runs.budget import Budget, BudgetReached
from sqbench_pipeline.runs.outage import Ended, OutageWatch
from sqbench_pipeline.runs.pacing import Pacing
from sqbench_pipeline.runs.remaining import Work
from sqbench_pipeline.runs.slots import Slots
from sqbench_pipeline.runs.watcher import Watcher
from sqbench_pipeline.store.journal import new_id
from sqbench_pipeline.store.ledger import Ledger
from sqbench_pipeline.store.trials import Sitting

# Trials that start together stay in step, and then we wait on the model and it on us by turns.
STAGGER_S = 0.001


@dataclass
class Sender:
    """`interrupted` lets trials in flight finish. `paused` is why no further trial starts."""

    sitting: Sitting
    agent: Agent
    budget: Budget
    slots: Slots
    watcher: Watcher
    interrupted: asyncio.Event
    paused: StopSending | None = None
    _watch: OutageWatch = field(default_factory=OutageWatch)
    _probing: asyncio.Lock = field(default_factory=asyncio.Lock)

    def __post_init__(self) -> None:
        self.pacing = Pacing(self.budget)

    async def send(self, work: Sequence[Work]) -> None:
        queue = deque(work)
        async with asyncio.TaskGroup() as workers:
            for _ in range(min(self.slots.limit, len(work))):
                workers.create_task(self._work_through(queue))
                await asyncio.sleep(STAGGER_S)
        if await self.slots.take(lambda: not self._stopped):  # no later answer will vouch for it
            try:
                await self._watch.resolve()
            except StopSending as stop:
                self._pause(stop)

    @property
    def _stopped(self) -> bool:
        return self.paused is not None or self.interrupted.is_set()

    def _pause(self, stop: StopSending) -> None:
        if self.paused is None:
            self.paused = stop
            self.watcher.note(
                f"{self.sitting.evaluation.evaluation} is paused: {stop}. "
                "No task fails for this, and the same command resumes."
            )

    async def _work_through(self, queue: deque[Work]) -> None:
        def more() -> object:
            return queue and not self._stopped

        while await self.slots.take(more):
            try:
                self._watch.add(await self._attempt(queue.popleft()))
                if self._watch.in_doubt:
                    async with self._probing:
                        if self._watch.in_doubt and not self._stopped:
                            await self._watch.resolve()
            except StopSending as stop:
                self._pause(stop)
            finally:
                self.slots.give_back()

    async def _attempt(self, work: Work) -> Ended:
        sitting, task, trial_id = self.sitting, work.task, new_id()
        name = sitting.evaluation.evaluation
        recorder = _Recorder(
            sitting.journal,
            name,
            task.id,
            trial_id,
            sitting.id,
            sender=self,
            steps=most_steps(task),
        )
        started_at = monotonic()
        try:
            attempted = await self.agent.attempt(task, recorder)
        finally:
            if recorder.paced:
                self.pacing.end(recorder.spent)

        def record() -> None:
            sitting.record(trial_id, task, attempted, work.attempt)
            self.watcher.recorded(name, task, attempted.trace)

        async def probe() -> bool:
            return await self.agent.is_up(replace(recorder, role="probe", steps=1))

        return Ended(attempted, started_at, monotonic(), record, probe)


@dataclass(kw_only=True)
class _Recorder(Ledger):
    """A ledger that asks the budget first."""

    sender: Sender
    steps: int
    paced: bool = False
    spent: Decimal = Decimal(0)
    reserved: dict[str, Money | None] = field(default_factory=dict)

    async def opened(self, worst_case: Money | None) -> str:
        budget = self.sender.budget
        if worst_case and self.steps > 1 and not self.paced:
            await self.sender.pacing.begin(worst_case, self.steps)
            self.paced = True
        await budget.reserve(worst_case)
        try:
            paused = self.sender.paused
            if paused and not (self.spent and isinstance(paused, BudgetReached)):
                raise StopSending(str(paused))
            request_id = await super().opened(worst_case)
        except BaseException:
            budget.settle(worst_case, None)
            raise
        self.reserved[request_id] = worst_case
        return request_id

    def closed(self, request_id: str, result: Metered) -> None:
        self.sender.budget.settle(self.reserved.pop(request_id), result)
        super().closed(request_id, result)
        self.spent += result.estimated.amount if result.estimated else 0
        self.sender.watcher.spent(self.evaluation, result)
