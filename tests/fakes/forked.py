"""The `sqbench` command in a process of its own, forked from one that has its modules loaded.

Importing them is most of a short run's time. `Folder.start` gives a process that loads them afresh.
"""

import atexit
import multiprocessing
import os
import runpy
import sys
import tempfile
from functools import cache
from multiprocessing import forkserver
from pathlib import Path
from unittest.mock import patch

_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload(["fakes.preloaded"])


@cache
def _start_server():
    """Before Python 3.13, the server does not preload from our own `sys.path`."""
    with patch.dict(os.environ, PYTHONPATH=str(Path(__file__).parents[1])):
        forkserver.ensure_running()


def _main(args, folder, env, streams):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(env)
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        os.dup2(os.open(Path(streams, name), os.O_RDWR | os.O_CREAT), number)
    sys.stdin = os.fdopen(0, encoding="utf-8")
    sys.argv, sys.dont_write_bytecode = ["sqbench", *args], False
    try:
        runpy.run_module("sqbench_pipeline", run_name="__main__")
    finally:
        atexit._run_exitfuncs()


def run_forked(args, folder, env, stdin, timeout):
    """The exit code, stdout and stderr."""
    _start_server()
    with tempfile.TemporaryDirectory() as streams:
        Path(streams, "stdin").write_text(stdin, "utf-8")
        process = _context.Process(target=_main, args=(args, folder, env, streams))
        process.start()
        try:
            process.join(timeout)
        finally:
            process.kill()
        process.join()
        return process.exitcode, *(
            Path(streams, n).read_text("utf-8") for n in ("stdout", "stderr")
        )
