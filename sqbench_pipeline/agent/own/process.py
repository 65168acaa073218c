"""One turn of a command or callable: a process group that never outlives the turn."""

import asyncio
import os
import signal
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from sqbench_pipeline.agent.config import OwnAgentConfig
from sqbench_pipeline.agent.programs import with_interpreter
from sqbench_pipeline.providers.metering import StopSending
from sqbench_pipeline.sandbox.workspace import TooLarge
from sqbench_pipeline.tasks.named_files import named_file

_LOG_BYTES = 64 * 1024
_DRAIN_S = 1


class Crashed(Exception):
    """The agent itself failed. That is a failed trial, and no fault of a service."""


def command_of(config: OwnAgentConfig, root: Path) -> list[str]:
    """The agent runs in the trial's folder, so the project's files are named in full."""
    if config.callable:
        host = Path(__file__).with_name("host.py")
        return [sys.executable, "-P", str(host), str(root), config.callable]
    words = [
        str(path) if (path := named_file(word, root)) and (index or "/" in word) else word
        for index, word in enumerate(config.command)
    ]
    return with_interpreter(words)


async def run_process(
    command: Sequence[str], stdin: bytes, folder: Path, env: Mapping[str, str], max_bytes: int
) -> bytes:
    """Its standard output. Cancelling this kills it, with everything that it started."""
    try:
        transport, output = await asyncio.get_running_loop().subprocess_exec(
            lambda: _Output(max_bytes), *command, cwd=folder, env=env, start_new_session=True
        )
    except OSError as error:
        raise StopSending(f"the agent did not start: {error}") from None
    try:
        pipe = transport.get_pipe_transport(0)
        assert isinstance(pipe, asyncio.WriteTransport)
        pipe.write(stdin)
        pipe.write_eof()
        await output.ended.wait()
    finally:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(transport.get_pid(), signal.SIGKILL)
        try:
            # A process that left the group may still hold the pipes open.
            with suppress(TimeoutError):
                await asyncio.wait_for(output.drained.wait(), _DRAIN_S)
        finally:
            transport.close()
    if len(output.stdout) > max_bytes:
        raise TooLarge
    if code := transport.get_returncode():
        how = f"exited with code {code}" if code > 0 else f"was killed by signal {-code}"
        raise Crashed(f"the agent {how}\n{output.stderr.decode(errors='replace')}".strip())
    return bytes(output.stdout)


class _Output(asyncio.SubprocessProtocol):
    def __init__(self, max_bytes: int) -> None:
        self._max_bytes = max_bytes
        self.stdout, self.stderr = bytearray(), b""
        self.ended, self.drained = asyncio.Event(), asyncio.Event()

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if fd == 2:
            self.stderr = (self.stderr + data)[-_LOG_BYTES:]
        elif len(self.stdout) <= self._max_bytes:
            self.stdout += data
        if len(self.stdout) > self._max_bytes:
            self.ended.set()

    def process_exited(self) -> None:
        self.ended.set()

    def connection_lost(self, exc: Exception | None) -> None:
        self.drained.set()
