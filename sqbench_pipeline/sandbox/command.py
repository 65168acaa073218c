"""Running one shell command on a workspace.

The files are copied onto the sandbox's own disks, which are in memory and have a fixed size, and
copied back when nothing runs there any more. The kernel frees those disks however we end.
"""

import os
import selectors
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from threading import Event

from sqbench_pipeline.sandbox.bubblewrap import Sandbox, SandboxError, started
from sqbench_pipeline.sandbox.caps import CAPS, MIB, WATCH_INTERVAL_S, Caps, exceeded
from sqbench_pipeline.sandbox.tree import TooLarge, Tree, pack, unpack
from sqbench_pipeline.sandbox.workspace import ROOT, Workspace

KEPT_OUTPUT_BYTES = 16_000
MAX_OUTPUT_BYTES = 256 * MIB


@dataclass(frozen=True, slots=True)
class Ran:
    """`stopped` is why we ended the command, and `undone` why its files were not kept."""

    exit_code: int
    output: str
    stopped: str | None = None
    undone: str | None = None


def run_command(
    command: str,
    workspace: Workspace,
    *,
    timeout_s: float,
    network: bool = False,
    caps: Caps = CAPS,
    read_only: Mapping[str, str] | None = None,
    cancelled: Event | None = None,
) -> Ran:
    """Block until the command and all that it started are gone. May raise SandboxError."""
    trees = {ROOT: workspace.tree, "/tmp": workspace.scratch, "/dev/shm": {}}
    room = dict.fromkeys(trees, caps.disk_bytes)
    room[ROOT] += workspace.input_bytes
    disks = {path: max(room[path], _bytes_on_disk(tree)) for path, tree in trees.items()}
    files = {**(read_only or {}), "/opt/command": command}
    output = _Output()
    try:
        with started(files, disks, caps, network) as sandbox:
            for path, tree in trees.items():
                unpack(tree, sandbox.folders[path], sandbox.owner)
                if sandbox.owner:
                    os.chown(sandbox.folders[path], sandbox.owner, sandbox.owner)
            sandbox.line.send(b".")
            stopped = _watch(sandbox, output, timeout_s, caps, disks, cancelled or Event())
            sandbox.end()
            while output.read(sandbox.output):
                pass
            if problem := sandbox.line.recv(4096):
                raise SandboxError(problem.decode("utf-8", "replace"))
            undone = None
            try:
                workspace.tree, workspace.scratch = (
                    pack(sandbox.folders[path], trees[path], room[path]) for path in (ROOT, "/tmp")
                )
            except TooLarge as error:
                undone = f"it left {error}"
            return Ran(sandbox.process.returncode, output.text(), stopped, undone)
    except OSError as error:
        raise SandboxError(f"the sandbox could not be set up: {error}") from error


def _bytes_on_disk(tree: Tree) -> int:
    page = os.sysconf("SC_PAGE_SIZE")
    return sum(-(-len(entry.data) // page) * page for entry in tree.values())


class _Output:
    """The start and the end of what a command prints, where the cause of a failure usually is."""

    def __init__(self) -> None:
        self.size = 0
        self._kept = b""

    def read(self, descriptor: int) -> bool:
        more = b""
        with suppress(BlockingIOError):
            more = os.read(descriptor, 65536)
        self.size += len(more)
        self._kept += more
        if self.size > KEPT_OUTPUT_BYTES:
            self._kept = b"".join(self._halves())
        return bool(more)

    def text(self) -> str:
        kept = self._kept
        if self.size > len(kept):
            notice = f"\n[cut: {self.size - len(kept):,} bytes of output left out]\n"
            kept = notice.encode().join(self._halves())
        return kept.decode("utf-8", "replace")

    def _halves(self) -> tuple[bytes, bytes]:
        return self._kept[: KEPT_OUTPUT_BYTES // 2], self._kept[-KEPT_OUTPUT_BYTES // 2 :]


def _watch(
    sandbox: Sandbox,
    output: _Output,
    timeout_s: float,
    caps: Caps,
    disks: Mapping[str, int],
    cancelled: Event,
) -> str | None:
    """Collect output until the command ends, or return the reason to stop it."""
    start = measured = time.monotonic()
    rooms = {sandbox.folders[path]: size for path, size in disks.items()}
    os.set_blocking(sandbox.output, False)
    with selectors.DefaultSelector() as selector:
        selector.register(sandbox.output, selectors.EVENT_READ)
        while True:
            # Bubblewrap itself holds the pipe open, so it closes only when the sandbox ends.
            if selector.select(WATCH_INTERVAL_S) and not output.read(sandbox.output):
                return None
            now = time.monotonic()
            if cancelled.is_set():
                return "it was cancelled"
            if now - start >= timeout_s:
                return f"it ran past the time limit of {timeout_s:.3g} s"
            if output.size > MAX_OUTPUT_BYTES:
                return f"it printed more than {MAX_OUTPUT_BYTES // MIB} MiB"
            if now - measured >= WATCH_INTERVAL_S:
                measured = now
                if reason := exceeded(caps, sandbox.folders["/proc"], rooms):
                    return reason
