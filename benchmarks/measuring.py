"""Timing one process against the stub provider, cut off from everything else. Linux only."""

import contextlib
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any


@contextlib.contextmanager
def stub(*flags: str) -> Iterator[str]:
    """Yield the base URL of a fresh stub provider."""
    script = Path(__file__).with_name("stub_provider.py")
    command = [sys.executable, str(script), "--lifetime=3600", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield f"http://127.0.0.1:{int(process.stdout.readline())}/v1"
        finally:
            process.terminate()


@contextlib.contextmanager
def closed_environment(folder: Path) -> Iterator[dict[str, str]]:
    """Yield an environment with no inherited keys, a private home and a proxy that refuses.

    promptfoo posts a "telemetry disabled" event even with telemetry off. The proxy is a
    port we hold and never listen on, so such requests end on this machine.
    """
    for name in ("home", "tmp"):
        (folder / name).mkdir(exist_ok=True)
    with socket.socket() as dead_end:
        dead_end.bind(("127.0.0.1", 0))
        proxy = f"http://127.0.0.1:{dead_end.getsockname()[1]}"
        yield {
            "PATH": os.environ["PATH"],
            "HOME": str(folder / "home"),
            "TMPDIR": str(folder / "tmp"),
            "HTTP_PROXY": proxy,
            "HTTPS_PROXY": proxy,
            "NO_PROXY": "127.0.0.1",
        }


def measure(command: list[str], folder: Path, env: dict[str, str], limit: float) -> dict[str, Any]:
    """Time a whole process, with its output in output.log, killing it after `limit` seconds."""
    with (folder / "output.log").open("w") as log:
        started = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=folder, env=env, stdin=subprocess.DEVNULL, stdout=log, stderr=log
        )
    watchdog = threading.Timer(limit, os.kill, (process.pid, signal.SIGKILL))
    watchdog.start()
    try:
        _, status, usage = os.wait4(process.pid, 0)
    finally:
        watchdog.cancel()
    process.returncode = os.waitstatus_to_exitcode(status)
    return {
        "wall_s": round(time.perf_counter() - started, 2),
        "cpu_s": round(usage.ru_utime + usage.ru_stime, 2),
        "peak_rss_mb": round(usage.ru_maxrss / 1024),
        "exit_code": process.returncode,
    }
