"""How processes share a limit: each notes its part in a file, and works from memory in between.

A member is present while it holds a lock, so one that is killed is seen to be gone.
"""

import asyncio
import json
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from filelock import Timeout

from sqbench_pipeline.errors import StoreError
from sqbench_pipeline.store.store import Store

TURN_S = 0.05

Entry = dict[str, Any]


@dataclass
class Roster:
    """`members` are in order of arrival, `gone` have left since anyone last looked, and `kept`
    belongs to them all."""

    members: dict[str, Entry] = field(default_factory=dict)
    kept: Entry = field(default_factory=dict)
    gone: dict[str, Entry] = field(default_factory=dict)


@asynccontextmanager
async def taking_part(
    store: Store, subject: tuple[str, str], member: str, revise: Callable[[Roster], None]
) -> AsyncIterator[None]:
    """`revise` writes this member's entry: on joining, then regularly while there are others."""
    seat = _Seat(store, subject, member, revise)
    presence = store.lock(*subject, member)
    try:
        with presence:
            while not seat.take_turn():
                await asyncio.sleep(TURN_S / 10)
            async with asyncio.TaskGroup() as group:
                turns = group.create_task(seat.keep_turning())
                yield
                turns.cancel()
    finally:
        Path(presence.lock_file).unlink(missing_ok=True)


class _Seat:
    def __init__(
        self, store: Store, subject: tuple[str, str], member: str, revise: Callable[[Roster], None]
    ) -> None:
        self._store, self._subject, self._member, self._revise = store, subject, member, revise
        self._turn = store.lock(*subject)
        self._path = Path(self._turn.lock_file).with_suffix(".v1.json")
        self._when_alone: bytes | None = None

    async def keep_turning(self) -> None:
        while True:
            await asyncio.sleep(TURN_S)
            self.take_turn()

    def take_turn(self) -> bool:
        """False if another member is taking its own."""
        try:
            if self._when_alone is None or self._when_alone != self._read():
                with self._turn.acquire(blocking=False):
                    self._rewrite()
        except Timeout:
            return False
        except OSError as error:
            raise StoreError(f"cannot be written ({error.strerror})", file=self._path) from None
        return True

    def _read(self) -> bytes:
        try:
            return self._path.read_bytes()
        except OSError:
            if self._turn.is_locked and self._path.exists():
                raise
            return b""  # there is none yet, or it was replaced under an unlocked read

    def _rewrite(self) -> None:
        try:
            roster = Roster(**json.loads(before := self._read()))
        except ValueError:  # none yet, or lost in a power cut along with its members
            roster = Roster()
        for name in list(roster.members):
            if name != self._member and not self._store.is_locked(*self._subject, name):
                roster.gone[name] = roster.members.pop(name)
                Path(self._store.lock(*self._subject, name).lock_file).unlink(missing_ok=True)
        self._revise(roster)
        after = json.dumps({"members": roster.members, "kept": roster.kept}, default=str).encode()
        if after != before:
            draft = self._path.with_suffix(".new")
            draft.write_bytes(after)
            draft.replace(self._path)
        self._when_alone = after if len(roster.members) == 1 else None
