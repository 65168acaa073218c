"""Calling a function that the user wrote, in a process of its own but not in the sandbox.

The user's code may need their libraries and services.
"""

import pickle
import sys
import traceback
from collections.abc import Mapping
from types import ModuleType

from sqbench_pipeline.sandbox.workers import Stopped, Workers

_FILE = "<own code>"
_WORKERS = Workers()


class CallFailed(Exception):
    """The function raised, hung or ended its process."""


def call(
    source: str, name: str, argument: object, keywords: Mapping[str, object], timeout_s: float
) -> object:
    try:
        result = _WORKERS.call(_run, source, name, argument, dict(keywords), timeout_s=timeout_s)
    except Stopped as error:
        raise CallFailed(str(error)) from None
    return pickle.loads(result)


def _run(source: str, name: str, argument: object, keywords: dict[str, object]) -> bytes:
    """Pickled here, so that a result that cannot be sent is reported like any other fault."""
    try:
        module = sys.modules["own_code"] = ModuleType("own_code")  # No state between calls.
        exec(compile(source, _FILE, "exec"), vars(module))
        return pickle.dumps(_plain(getattr(module, name)(argument, **keywords)))
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f" at line {frame.lineno}" for frame in frames if frame.filename == _FILE]
        raise CallFailed(f"raised {type(error).__name__}{''.join(lines[-1:])}: {error}") from None


def _plain(result: object) -> object:
    """A value whose class the caller can load: not one defined in the user's source."""
    if isinstance(result, tuple | list):
        return tuple(map(_plain, result))
    if isinstance(result, dict):
        return {key: _plain(value) for key, value in result.items()}
    if type(result).__module__ == "own_code":
        return dict(vars(result))
    return result.item() if hasattr(result, "item") else result  # NumPy's scalars.
