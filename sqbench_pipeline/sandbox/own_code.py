"""Calling a function that the user wrote, in a process of its own but not in the sandbox.

The user's code may need their libraries and services. A process can be ended when it hangs, where
a thread cannot, and processes are reused because starting one costs far more than a call.
"""

import atexit
import faulthandler
import os
import pickle
import subprocess
import sys
import time
import traceback
from collections.abc import Mapping
from contextlib import suppress
from types import ModuleType

_FILE = "<own code>"
_idle: list[subprocess.Popen[bytes]] = []


class CallFailed(Exception):
    """The function raised, hung or ended its process."""


def call(
    source: str, name: str, argument: object, keywords: Mapping[str, object], timeout_s: float
) -> object:
    try:
        worker = _idle.pop()
    except IndexError:
        command = [sys.executable, "-P", "-m", __name__]
        pipe = subprocess.PIPE
        # In its own session, the first Ctrl-C lets it finish like any other work in flight.
        worker = subprocess.Popen(command, stdin=pipe, stdout=pipe, start_new_session=True)
    assert worker.stdin
    assert worker.stdout
    start = time.monotonic()
    try:
        pickle.dump((source, name, argument, dict(keywords), timeout_s), worker.stdin)
        worker.stdin.flush()
        error, result = pickle.load(worker.stdout)
    except (EOFError, OSError):
        _end(worker)
        if time.monotonic() - start >= timeout_s:
            raise CallFailed(f"did not return within {timeout_s:g} s") from None
        raise CallFailed(f"ended its process with exit code {worker.returncode}") from None
    _idle.append(worker)
    if error:
        raise CallFailed(error)
    return result


def _end(worker: subprocess.Popen[bytes]) -> None:
    worker.kill()
    with suppress(OSError), worker:
        pass


@atexit.register
def _end_idle() -> None:
    while _idle:
        _end(_idle.pop())


def _serve() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(2, 1)  # What the function prints goes to stderr, away from replies and data.
    while requests.peek(1):
        source, name, argument, keywords, timeout_s = pickle.load(requests)
        # This timer needs no lock of Python's, and fires even if the caller has been killed.
        faulthandler.dump_traceback_later(timeout_s, exit=True, file=nowhere)
        try:
            module = sys.modules["own_code"] = ModuleType("own_code")  # No state between calls.
            exec(compile(source, _FILE, "exec"), vars(module))
            reply = pickle.dumps((None, _plain(getattr(module, name)(argument, **keywords))))
        except (Exception, SystemExit) as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [f" at line {frame.lineno}" for frame in frames if frame.filename == _FILE]
            reply = pickle.dumps(
                (f"raised {type(error).__name__}{''.join(lines[-1:])}: {error}", None)
            )
        faulthandler.cancel_dump_traceback_later()
        sys.stdout.flush()
        try:
            replies.write(reply)
            replies.flush()
        except BrokenPipeError:  # The caller was stopped meanwhile.
            os._exit(0)


def _plain(result: object) -> object:
    """A value whose class the caller can load: not one defined in the user's source."""
    if isinstance(result, tuple | list):
        return tuple(map(_plain, result))
    if isinstance(result, dict):
        return {key: _plain(value) for key, value in result.items()}
    if type(result).__module__ == "own_code":
        return dict(vars(result))
    return result.item() if hasattr(result, "item") else result  # NumPy's scalars.


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        _serve()
