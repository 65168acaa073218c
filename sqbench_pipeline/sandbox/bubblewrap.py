"""Starting a sandbox, and making sure that it ends."""

import atexit
import json
import os
import platform
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from threading import Lock

from sqbench_pipeline.sandbox.caps import Caps
from sqbench_pipeline.sandbox.inside import source_of
from sqbench_pipeline.sandbox.layout import PYTHON, layout
from sqbench_pipeline.sandbox.syscalls import seccomp_filter
from sqbench_pipeline.sandbox.workspace import ROOT

NOBODY = 65534
_PATIENCE_S = 30
_LEADER_LOCK = Lock()
_leaders: list[subprocess.Popen[bytes]] = []


class SandboxError(Exception):
    """The sandbox did not start. That says nothing about the model or its code."""


@dataclass(frozen=True, slots=True)
class Sandbox:
    """Started, and waiting for a byte on `line` to run its command.

    `folders` holds its disks and /proc, open. They can still be read after it has ended.
    `owner` is who its files must belong to, if not to us.
    """

    process: subprocess.Popen[bytes]
    line: socket.socket
    output: int
    folders: dict[str, int]
    owner: int | None

    def end(self) -> None:
        """Return once every process in the sandbox is gone."""
        _end(self.process, self.line)


@contextmanager
def started(
    files: Mapping[str, str], disks: Mapping[str, int], caps: Caps, network: bool
) -> Iterator[Sandbox]:
    """`files` are read-only and include /opt/command. `disks` gives each writable folder's size.

    The calling thread must outlive the sandbox, which dies with it.
    """
    program = shutil.which("bwrap")
    if program is None:
        raise SandboxError("bubblewrap is not installed")
    owner = NOBODY if _can_become_nobody() else None
    user = owner or os.getuid()
    with ExitStack() as ours:
        with ExitStack() as theirs:
            passed: list[int] = []

            def give(descriptor: int) -> str:
                theirs.callback(os.close, descriptor)
                passed.append(descriptor)
                return str(descriptor)

            def channel() -> tuple[socket.socket, str]:
                near, far = socket.socketpair()
                near.settimeout(_PATIENCE_S)
                return ours.enter_context(near), give(far.detach())

            options = _options(program, disks, network)
            shown = {**layout(network).files, **files, **_accounts(user, owner or os.getgid())}
            for folder in sorted({str(up) for path in shown for up in Path(path).parents[:-1]}):
                options += ["--dir", folder]
            for path, text in shown.items():
                data = give(_holding(text.encode("utf-8", "replace")))
                options += ["--perms", "0555", "--file", data, path]
            options += ["--remount-ro", "/"]
            options += ["--seccomp", give(_holding(seccomp_filter(platform.machine())))]
            if owner:
                mapping, far = channel()
                options += ["--unshare-user", "--userns-block-fd", far]
                options += ["--info-fd", give(os.dup(int(far)))]
                options += ["--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"]
            line, far = channel()
            limits = (user, caps.memory_bytes, caps.processes, max(disks.values()))
            first = [PYTHON, "-ISc", source_of("first_process"), far, *map(str, limits)]
            output, into = os.pipe()
            ours.callback(os.close, output)
            theirs.callback(os.close, into)
            if owner:
                os.fchmod(into, 0o666)  # Or another user could not write to /dev/stderr.
            process = subprocess.Popen(
                [program, *options, "--", *first, *disks, "/proc"],
                stdin=subprocess.DEVNULL,
                stdout=into,
                stderr=into,
                pass_fds=passed,
                env={},
                process_group=_group_that_dies_with_us(),
            )
        ours.callback(_end, process, line)
        descriptors: list[int] = []
        problem = ""
        try:
            if owner:
                _map_users(mapping)
            descriptors = socket.recv_fds(line, 1, len(disks) + 1)[1]
        except OSError as error:
            problem = f"{error}\n"
        for descriptor in descriptors:
            os.set_inheritable(descriptor, False)
            ours.callback(os.close, descriptor)
        if len(descriptors) <= len(disks):
            _end(process, line)
            os.set_blocking(output, False)
            with suppress(BlockingIOError):
                problem += os.read(output, 4096).decode("utf-8", "replace")
            raise SandboxError(problem.strip() or "bubblewrap ended without a message")
        folders = dict(zip([*disks, "/proc"], descriptors, strict=True))
        yield Sandbox(process, line, output, folders, owner)


def _group_that_dies_with_us() -> int:
    """A new process group, whose leader kills it when our end of a pipe closes.

    A bubblewrap that is killed as it starts leaves a child that waits for ever, because
    --die-with-parent reaches that child only later.
    """
    with _LEADER_LOCK:
        if not _leaders or _leaders[-1].poll() is not None:
            command = ["/bin/sh", "-c", "read line; kill -9 0"]
            _leaders.append(
                subprocess.Popen(
                    command,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    env={},
                    process_group=0,
                )
            )
            atexit.register(_leaders[-1].communicate)
        return _leaders[-1].pid


def _options(program: str, disks: Mapping[str, int], network: bool) -> list[str]:
    shown = layout(network)
    options = ["--unshare-all", "--cap-drop", "ALL", "--new-session", "--die-with-parent"]
    options += ["--as-pid-1", "--hostname", "sandbox", *(["--share-net"] if network else [])]
    options += [*shown.arguments, "--proc", "/proc", "--dev", "/dev"]
    for path, size in disks.items():
        options += ["--size", str(size)] if _can_size_disks(program) else []
        options += ["--tmpfs", path]
    options += ["--remount-ro", "/dev", "--chdir", ROOT]
    for name, value in shown.environment.items():
        options += ["--setenv", name, value]
    return options


def _accounts(user: int, group: int) -> dict[str, str]:
    return {
        "/etc/passwd": f"agent:x:{user}:{group}::/tmp:/bin/sh\n",
        "/etc/group": f"agent:x:{group}:\n",
    }


def _holding(data: bytes) -> int:
    """A descriptor of a file that has no name."""
    with tempfile.TemporaryFile() as file:
        file.write(data)
        file.seek(0)
        return os.dup(file.fileno())


@cache
def _can_size_disks(program: str) -> bool:
    return b"--size" in subprocess.run([program, "--help"], capture_output=True, check=False).stdout


def _can_become_nobody() -> bool:
    """Root is exempt from the process cap and owns /dev/null, so its commands run as nobody.

    The root of a namespace that holds no other user is an ordinary user to the kernel.
    """
    if os.getuid():
        return False
    ranges = [line.split() for line in Path("/proc/self/uid_map").read_text().splitlines()]
    return any(0 <= NOBODY - int(first) < int(count) for first, _, count in ranges)


def _map_users(bubblewrap: socket.socket) -> None:
    """Put nobody, beside root, in the user namespace that bubblewrap has made and waits on."""
    with bubblewrap:
        report = b""
        while b"}" not in report:
            if not (more := bubblewrap.recv(4096)):
                return
            report += more
        for name in ("uid_map", "gid_map"):
            path = Path("/proc", str(json.loads(report)["child-pid"]), name)
            try:
                path.write_text(f"0 0 1\n{NOBODY} {NOBODY} 1\n")
            except PermissionError:
                raise OSError("root may not switch users here") from None
        bubblewrap.send(b".")


def _end(process: subprocess.Popen[bytes], line: socket.socket) -> None:
    with suppress(OSError):
        line.shutdown(socket.SHUT_WR)
    try:
        process.wait(_PATIENCE_S)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()
        raise SandboxError("the sandbox did not end when told to, and was killed") from None
