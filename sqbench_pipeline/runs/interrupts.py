"""Running async work that a person may stop: gently on the first Ctrl-C, at once on the second."""

import asyncio
import signal
import threading
from collections.abc import Awaitable, Callable

from sqbench_pipeline.errors import InputError


def run_interruptibly(
    work: Callable[[asyncio.Event], Awaitable[None]], say: Callable[[str], None]
) -> None:
    """`work` is given an event that the first Ctrl-C sets. The second raises KeyboardInterrupt."""
    try:
        asyncio.run(_listening(work, say))
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None
    except ExceptionGroup as group:
        first: BaseException | None = group.subgroup(InputError)
        while isinstance(first, ExceptionGroup):
            first = first.exceptions[0]
        raise first or group from None


async def _listening(
    work: Callable[[asyncio.Event], Awaitable[None]], say: Callable[[str], None]
) -> None:
    interrupted, loop = asyncio.Event(), asyncio.get_running_loop()
    running = asyncio.ensure_future(work(interrupted))

    def on_interrupt() -> None:
        if interrupted.is_set():
            running.cancel()
        else:
            interrupted.set()
            say("Letting the trials in flight finish. Press Ctrl-C again to stop at once.")

    if threading.current_thread() is not threading.main_thread():
        return await running
    before = signal.signal(signal.SIGINT, lambda *_: loop.call_soon_threadsafe(on_interrupt))
    try:
        return await running
    finally:
        signal.signal(signal.SIGINT, before)
