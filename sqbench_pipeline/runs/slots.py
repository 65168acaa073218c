"""A model's `concurrency`, held over every process that is running it. A trial takes one slot."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager

from sqbench_pipeline.agent.config import AgentConfig, OwnAgentConfig
from sqbench_pipeline.providers.config import ModelConfig
from sqbench_pipeline.runs.roster import TURN_S, Roster, taking_part
from sqbench_pipeline.store.journal import new_id
from sqbench_pipeline.store.store import Store


class Slots:
    """`rated` is for a model with `rpm` or `tpm`. Those are counted in memory, so they hold only
    if one process sends at a time."""

    def __init__(self, limit: int, trials: int, *, rated: bool = False) -> None:
        self.name, self.limit, self._rated = new_id(), limit, rated
        self._unfinished = trials
        self._allowed = self._in_use = 0
        self.shared = False

    async def take(self, still_wanted: Callable[[], object]) -> bool:
        while still_wanted():
            if self._in_use < self._allowed:
                self._in_use += 1
                return True
            await asyncio.sleep(TURN_S)
        return False

    def give_back(self) -> None:
        self._in_use -= 1
        self._unfinished -= 1

    def revise(self, roster: Roster) -> None:
        """Move toward a fair share, taking only what the others have let go."""
        wanted = max(1, min(self.limit, self._unfinished))
        mine = {"limit": self.limit, "wanted": wanted, "rated": self._rated, "held": 0}
        members = roster.members
        members[self.name] = mine
        self.shared = len(members) > 1
        taken = sum(entry["held"] for entry in members.values())
        if any(entry["rated"] for entry in members.values()):
            self._allowed = wanted if next(iter(members)) == self.name and not taken else 0
        else:
            limit = max(entry["limit"] for entry in members.values())
            shares = fair_shares(limit, {name: entry["wanted"] for name, entry in members.items()})
            self._allowed = min(shares[self.name], limit - taken)
        mine["held"] = max(self._allowed, self._in_use)


def fair_shares(limit: int, wanted: Mapping[str, int]) -> dict[str, int]:
    """Equal parts, with what one does not want going to the rest, and odd ones to the earliest."""
    shares: dict[str, int] = {}
    for name in sorted(wanted, key=wanted.__getitem__) if limit >= len(wanted) else wanted:
        shares[name] = min(wanted[name], -(-limit // (len(wanted) - len(shares))))
        limit -= shares[name]
    return shares


@asynccontextmanager
async def slots_for(
    store: Store, model: str, config: AgentConfig, trials: int
) -> AsyncIterator[Slots]:
    endpoint = config.model if isinstance(config, OwnAgentConfig) else config
    rated = isinstance(endpoint, ModelConfig) and bool(endpoint.rpm or endpoint.tpm)
    slots = Slots(config.concurrency, trials, rated=rated)
    async with taking_part(store, ("slots", model), slots.name, slots.revise):
        yield slots
