"""Process 1 of a sandbox. When it ends, the kernel kills everything else in there.

It hands the host its folders, waits until they are filled, and runs the command under the caps.
It ends when the command does, or when the host's end of the socket closes for any reason.
Every command waits for its imports, so it uses the C modules that start fastest.
"""

import _signal  # type: ignore[import-not-found]
import _socket
import _thread
import os
import resource
import sys


def become_command(user: int, memory: int, processes: int, disk: int) -> None:
    with open("/proc/self/oom_score_adj", "w") as score:  # noqa: PTH123
        score.write("1000")  # If the machine runs short, the kernel picks this and not the run.
    if user != os.getuid():
        os.setgroups([])
        os.setgid(user)
        os.setuid(user)
    for kind, cap in (
        (resource.RLIMIT_DATA, memory),
        (resource.RLIMIT_NPROC, processes),
        (resource.RLIMIT_FSIZE, disk),
        (resource.RLIMIT_NOFILE, 1024),
        (resource.RLIMIT_CORE, 0),
    ):
        hard = resource.getrlimit(kind)[1]
        allowed = cap if hard == resource.RLIM_INFINITY else min(cap, hard)
        resource.setrlimit(kind, (allowed, allowed))
    os.nice(5)
    os.umask(0o022)
    _signal.signal(_signal.SIGPIPE, _signal.SIG_DFL)
    shell = "/bin/bash" if os.access("/bin/bash", os.X_OK) else "/bin/sh"
    os.execv(shell, [shell, "/opt/command"])


def main() -> None:
    line, user, memory, processes, disk = map(int, sys.argv[1:6])
    _signal.signal(_signal.SIGINT, _signal.SIG_DFL)  # Process 1 gets only signals that it handles.
    host = _socket.socket(fileno=line)
    folders = b"".join(
        os.open(path, os.O_RDONLY).to_bytes(4, sys.byteorder) for path in sys.argv[6:]
    )
    host.sendmsg([b"."], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, folders)])
    if not host.recv(1):
        os._exit(1)
    command = os.fork()
    if not command:
        try:
            os.closerange(3, line)
            os.closerange(line + 1, 65536)
            os.set_inheritable(line, False)
            become_command(user, memory, processes, disk)
        except Exception as error:
            host.send(f"the command could not be started: {error}".encode())
        os._exit(1)

    def end_with_host() -> None:
        try:
            host.recv(1)
        finally:
            os._exit(137)

    _thread.start_new_thread(end_with_host, ())
    while True:
        ended, status = os.wait()
        if ended == command:
            code = os.waitstatus_to_exitcode(status)
            os._exit(code if code >= 0 else 128 - code)


if __name__ == "__main__":
    main()
