"""Running the missing trials of several evaluations side by side, each trial once."""

import asyncio
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

from filelock import Timeout

from sqbench_pipeline.agent.config import source_hashes
from sqbench_pipeline.agent.opening import open_agent
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.names import model_and_batch
from sqbench_pipeline.project import Project
from sqbench_pipeline.runs.budget import Budget
from sqbench_pipeline.runs.conditions import enrol
from sqbench_pipeline.runs.interrupts import run_interruptibly
from sqbench_pipeline.runs.order import Order
from sqbench_pipeline.runs.plan import Plan, plan_for
from sqbench_pipeline.runs.reuse import carry_over
from sqbench_pipeline.runs.sending import Sender
from sqbench_pipeline.runs.settling import price_unpriced
from sqbench_pipeline.runs.shared_budget import budget_for
from sqbench_pipeline.runs.slots import slots_for
from sqbench_pipeline.runs.source import source_sha256
from sqbench_pipeline.runs.watcher import Watcher
from sqbench_pipeline.segments import SEGMENTS
from sqbench_pipeline.store.batches import batch_named, tasks_of
from sqbench_pipeline.store.journal import Journal
from sqbench_pipeline.store.store import Store
from sqbench_pipeline.store.trials import Sitting


def run_trials(
    store: Store, project: Project, wanted: Mapping[str, Sequence[str]], order: Order, to: Watcher
) -> dict[str, str]:
    """`wanted` gives each evaluation's segments. Returns why any of them stopped early."""
    stopped: dict[str, str] = {}

    async def run_all(interrupted: asyncio.Event) -> None:
        async with AsyncExitStack() as stack:
            budgets = {}
            for batch in sorted({model_and_batch(name)[1] for name in wanted}):
                budget = budget_for(store, batch, order.limits, journal)
                budgets[batch] = await stack.enter_async_context(budget)
            run = _Run(store, project, order, to, journal, budgets, interrupted, stopped)
            async with asyncio.TaskGroup() as evaluations:
                for name, segments in wanted.items():
                    evaluations.create_task(run.sit(name, segments))

    try:
        with store.new_journal() as journal:
            run_interruptibly(run_all, to.note)
    finally:
        to.sent_all()
    with store.db.connected(write=True):  # or it would first be opened just to read
        store.catch_up()
    return stopped


@dataclass(frozen=True)
class _Run:
    store: Store
    project: Project
    order: Order
    watcher: Watcher
    journal: Journal
    budgets: dict[str, Budget]
    interrupted: asyncio.Event
    stopped: dict[str, str]

    async def sit(self, name: str, segments: Sequence[str]) -> None:
        async with AsyncExitStack() as locks:
            for segment in sorted(segments, key=SEGMENTS.index):
                await locks.enter_async_context(_holding(self.store, self.watcher, name, segment))
            plan = self._enrol(name, segments)
            await asyncio.sleep(0)  # let the other evaluations be checked before anything is sent
            if plan.work and not self.interrupted.is_set():
                await self._send(plan)

    def _enrol(self, name: str, segments: Sequence[str]) -> Plan:
        """Planned again under the locks, since another process may have just done the work."""
        store, (model, batch_name) = self.store, model_and_batch(name)
        store.catch_up()
        with store.db.transaction():
            batch = batch_named(store, batch_name)
            tasks = list(tasks_of(store, batch).values())
            plan = plan_for(store, self.project, batch, model, tasks, self.order, segments)
            enrol(store, plan.evaluation)
            if self.order.reuse and plan.reused:
                carry_over(store, plan.evaluation, plan.reused, self.order.reuse)
                plan = plan_for(store, self.project, batch, model, tasks, self.order, segments)
            if plan.config.price:
                self.budgets[batch_name].charge(price_unpriced(store, name, plan.config.price))
        return plan

    async def _send(self, plan: Plan) -> None:
        sitting, project = Sitting(self.journal, plan.evaluation), self.project
        name, budget = plan.evaluation.evaluation, self.budgets[plan.evaluation.batch]
        model = plan.evaluation.model
        sitting.started(self._source(plan))
        self.watcher.sending(name, len(plan.work))
        try:
            async with (
                open_agent(plan.config, project.keys, project.root) as agent,
                slots_for(self.store, model, plan.config, len(plan.work)) as slots,
            ):
                if slots.shared:
                    self.watcher.note(f"{name} shares the limits of {model} with another run.")
                sender = Sender(sitting, agent, budget, slots, self.watcher, self.interrupted)
                await sender.send(plan.work)
            if sender.paused or self.interrupted.is_set():
                self.stopped[name] = str(sender.paused or "interrupted")
        finally:
            sitting.ended(self._source(plan), self.stopped.get(name))

    def _source(self, plan: Plan) -> str:
        try:
            return source_sha256(source_hashes(plan.config, self.project.root))
        except InputError as error:  # a source that vanished mid-run is a source that changed
            return source_sha256({"unreadable": error.cause})


@asynccontextmanager
async def _holding(store: Store, watcher: Watcher, name: str, part: str) -> AsyncIterator[None]:
    lock, told = store.lock(name, part), False
    while not lock.is_locked:
        try:
            lock.acquire(blocking=False)
        except Timeout:
            if not told:
                watcher.note(f"Another process is running {name}. Waiting for it to finish.")
                told = True
            await asyncio.sleep(0.1)
    try:
        yield
    finally:
        lock.release()
