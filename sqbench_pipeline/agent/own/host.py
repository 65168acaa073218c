"""Runs a user's callable as a command: `python host.py ROOT TARGET [--check]`.

In a process of its own, the callable can be stopped at the time limit and given its own folder and
environment. This file uses only the standard library, so that it starts quickly.
"""

import importlib
import json
import os
import sys
from collections.abc import Coroutine
from functools import reduce
from pathlib import Path
from typing import Any


def load(root: str, target: str) -> Any:
    module, _, name = target.rpartition(":")
    sys.path.insert(0, root)
    if module.endswith(".py"):
        file = Path(root, module)
        sys.path.insert(0, str(file.parent))
        module = file.stem
    function = reduce(getattr, name.split("."), importlib.import_module(module))
    if not callable(function):
        sys.exit(f"{name} is not a function")
    return function


def main(root: str, target: str, check: str = "") -> None:
    # Whatever the agent prints must not be taken for its answer.
    channel = os.fdopen(os.dup(1), "w", encoding="ascii")
    os.dup2(2, 1)
    function = load(root, target)
    if check:
        return
    response = function(json.load(sys.stdin.buffer))
    if isinstance(response, Coroutine):
        import asyncio

        response = asyncio.run(response)
    if isinstance(response, str):
        response = {"answer": response}
    if not isinstance(response, dict):
        sys.exit(f"{target} returned {type(response).__name__}; return text or a response dict")
    with channel:
        json.dump({"sqbench": 1} | response, channel)


if __name__ == "__main__":
    main(*sys.argv[1:])
