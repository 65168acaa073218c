"""Calling a function that may hang or fill the memory, in a process of its own.

A process can be ended where a thread cannot. It is reused, because starting one costs far more
than a call. This is no sandbox: the function can do whatever we can.
"""

import atexit
import faulthandler
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")

PARSER_MEMORY_BYTES = 2 * 1024**3


class Stopped(TimeoutError):
    """The call passed a limit, or ended its process. The text goes after the name of what ran."""


class Workers:
    """With `memory_bytes`, each process is capped, and what it prints is dropped."""

    def __init__(self, memory_bytes: int = 0) -> None:
        self._memory_bytes = memory_bytes
        self._turns = threading.Semaphore(max(4, os.cpu_count() or 1))
        self._idle: list[subprocess.Popen[bytes]] = []
        self._busy: set[subprocess.Popen[bytes]] = set()
        atexit.register(self._end_all)

    def call(self, function: Callable[..., T], *arguments: object, timeout_s: float) -> T:
        """Returns or raises as the function does. Everything must pickle."""
        request = pickle.dumps((function, arguments, timeout_s))
        with self._turns:
            error, result = self._exchange(request, timeout_s)
        if isinstance(error, MemoryError):
            raise Stopped("ran out of the memory that it is allowed")
        if error:
            raise error
        return result  # type: ignore[no-any-return]

    def _exchange(self, request: bytes, timeout_s: float) -> Any:
        try:
            worker = self._idle.pop()
        except IndexError:
            worker = self._started()
        assert worker.stdin
        assert worker.stdout
        self._busy.add(worker)
        start = time.monotonic()
        try:
            worker.stdin.write(request)
            worker.stdin.flush()
            reply = pickle.load(worker.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            _end(worker)
            self._busy.discard(worker)
            if time.monotonic() - start >= timeout_s:
                raise Stopped(f"did not return within {timeout_s:g} s") from None
            raise Stopped(f"ended its process with exit code {worker.returncode}") from None
        self._busy.discard(worker)
        self._idle.append(worker)
        return reply

    def _started(self) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(self._memory_bytes)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL if self._memory_bytes else None,
            # In its own session, the first Ctrl-C lets it finish like any other work in flight.
            start_new_session=True,
        )

    def _end_all(self) -> None:
        for worker in list(self._busy):
            worker.kill()
        while self._idle:
            _end(self._idle.pop())


# For our own code on a model's output: documents, formulas and schemas.
PARSERS = Workers(PARSER_MEMORY_BYTES)


def _end(worker: subprocess.Popen[bytes]) -> None:
    worker.kill()
    with suppress(OSError), worker:
        pass


def _serve(memory_bytes: int) -> None:
    if memory_bytes:
        with suppress(ImportError, ValueError, OSError):  # Only Linux has such a limit.
            import resource

            resource.setrlimit(resource.RLIMIT_DATA, (memory_bytes, memory_bytes))
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(2, 1)  # What the function prints goes to stderr, away from replies and data.
    while requests.peek(1):
        function, arguments, timeout_s = pickle.load(requests)
        # This timer needs no lock of Python's, and fires even if the caller has been killed.
        faulthandler.dump_traceback_later(timeout_s, exit=True, file=nowhere)
        try:
            reply = pickle.dumps((None, function(*arguments)))
        except Exception as error:
            reply = pickle.dumps((error.with_traceback(None), None))
        faulthandler.cancel_dump_traceback_later()
        sys.stdout.flush()
        try:
            replies.write(reply)
            replies.flush()
        except BrokenPipeError:  # The caller was stopped meanwhile.
            os._exit(0)


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        _serve(int(sys.argv[1]))
