"""Starting a private Redis and PostgreSQL on loopback, and keeping child processes in hand."""

import os
import pwd
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from sqbench_pipeline.errors import InputError

PATIENCE_S = 60

Process = subprocess.Popen[bytes]


def program(name: str) -> str:
    """Debian keeps PostgreSQL's programs off the path, and Valkey stands in for Redis elsewhere."""
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), reverse=True)
    found = shutil.which(name) or shutil.which(name.replace("redis", "valkey"))
    if not (found := found or next(map(str, debian), None)):
        raise InputError(f"a cluster needs the program {name}; `make cluster` installs it")
    return found


def start(command: list[str], log: IO[bytes], **options: Any) -> Process:
    """Out of a Ctrl-C's reach, so that things stop in order, but never outliving this process."""
    return subprocess.Popen(
        [program("setpriv"), "--pdeathsig", "KILL", *command],
        stdout=log,
        stderr=log,
        start_new_session=True,
        **{"stdin": subprocess.DEVNULL, **options},
    )


def stop(processes: list[Process], patience_s: float) -> None:
    """Interrupt each one's group, then kill what is left of it."""
    deadline = time.monotonic() + patience_s
    for number in (signal.SIGINT, signal.SIGKILL):
        for process in processes:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, number)
        for process in processes:
            with suppress(subprocess.TimeoutExpired):
                process.wait(max(1, deadline - time.monotonic()))


@contextmanager
def redis(log: IO[bytes]) -> Iterator[tuple[str, Process]]:
    """Its URL and its process. It keeps nothing on disk."""
    port, password = _free_port(), secrets.token_hex(24)
    settings = f'bind 127.0.0.1\nport {port}\nrequirepass {password}\nsave ""\nloglevel warning\n'
    with tempfile.TemporaryDirectory(prefix="sqbench-redis-") as folder:
        server = start([program("redis-server"), "-"], log, stdin=subprocess.PIPE, cwd=folder)
        try:
            assert server.stdin
            with server.stdin:
                server.stdin.write(settings.encode())
            _await_port("Redis", server, port, log)
            yield f"redis://:{password}@127.0.0.1:{port}/0", server
        finally:
            stop([server], PATIENCE_S)


@contextmanager
def postgres(log: IO[bytes]) -> Iterator[tuple[str, Process]]:
    """Its URL and its process. Its data is removed when it stops."""
    port, password, root = _free_port(), secrets.token_hex(24), os.geteuid() == 0
    programs = Path(program("initdb")).resolve().parent
    # It refuses to run as root, and another user may be unable to reach root's own $TMPDIR.
    with tempfile.TemporaryDirectory(prefix="sqbench-pg-", dir="/tmp" if root else None) as folder:
        Path(folder, "password").write_text(password)
        options: dict[str, Any] = {"cwd": folder, "env": {"PATH": os.environ["PATH"]}}
        if root:
            owner = _unprivileged()
            options |= {"user": owner.pw_uid, "group": owner.pw_gid, "extra_groups": []}
            for path in (Path(folder, "password"), folder):
                os.chown(path, owner.pw_uid, owner.pw_gid)
        create = "-D data -U sqbench -A scram-sha-256 --pwfile password -E UTF8 --no-sync"
        server = start([str(programs / "initdb"), *create.split()], log, **options)
        try:
            if server.wait():
                raise InputError("PostgreSQL could not make its data folder", file=log.name)
            Path(folder, "password").unlink()
            serve = f"-D data -h 127.0.0.1 -p {port} -N 300 -F -c unix_socket_directories="
            server = start([str(programs / "postgres"), *serve.split()], log, **options)
            _await_port("PostgreSQL", server, port, log)
            yield f"postgresql://sqbench:{password}@127.0.0.1:{port}/postgres", server
        finally:
            stop([server], PATIENCE_S)


def _unprivileged() -> pwd.struct_passwd:
    try:
        return pwd.getpwnam("postgres")
    except KeyError:
        return pwd.getpwnam("nobody")


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def _await_port(name: str, server: Process, port: int, log: IO[bytes]) -> None:
    deadline = time.monotonic() + PATIENCE_S
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), socket.create_connection(("127.0.0.1", port), 1):
            return
        time.sleep(0.05)
    raise InputError(f"{name} did not start", file=log.name)
