"""What a command's process can spare itself, since most of what it makes lives as long as it."""

import atexit
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

START_UP_OBJECTS, OBJECTS_BETWEEN_COLLECTIONS = 700_000, 100_000


@contextmanager
def short_lived() -> Iterator[None]:
    """Start-up's objects are never searched for garbage, and none is freed one by one at exit."""
    code: object = None

    def end_start_up(*_: object) -> None:
        gc.callbacks.remove(end_start_up)
        gc.freeze()
        gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS, 20, 100)

    def leave() -> None:
        if isinstance(code, int):
            with suppress(OSError):  # Python's own exit then reports it
                for stream in filter(None, (sys.stdout, sys.stderr)):
                    stream.flush()
                os._exit(code)

    gc.set_threshold(START_UP_OBJECTS)
    gc.callbacks.append(end_start_up)
    atexit.register(leave)  # first, so that it runs after every other handler
    try:
        yield
    except SystemExit as end:
        code = end.code
        raise
