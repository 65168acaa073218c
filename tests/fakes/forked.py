"""The `sqbench` command in a process of its own, forked from one that has its modules loaded.

Importing them is most of a short run's time. `Folder.start` gives a process that loads them afresh.
"""

import atexit
import multiprocessing
import os
import runpy
import sys
import tempfile
from pathlib import Path

_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload(
    [
        "sqbench_pipeline.agent.model_agent",
        "sqbench_pipeline.cli.evaluating",
        "sqbench_pipeline.launcher.graph",
        "sqbench_pipeline.launcher.storage",
        "sqbench_pipeline.report.building",
        "upath.core",
    ]
)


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
