"""What one command may use, and the measurement of the totals that the kernel does not cap."""

import os
from contextlib import suppress
from dataclasses import dataclass

MIB = 1024 * 1024
WATCH_INTERVAL_S = 0.05


@dataclass(frozen=True, slots=True)
class Caps:
    """`disk_bytes` is the room in each of /workspace, /tmp and /dev/shm. Inputs come on top."""

    memory_bytes: int = 2048 * MIB
    processes: int = 128
    disk_bytes: int = 256 * MIB
    files: int = 30_000


CAPS = Caps()


def exceeded(caps: Caps, proc: int, disks: dict[int, int]) -> str | None:
    """The cap that a sandbox has passed, given its /proc and the room on each of its disks."""
    files = 0
    for disk, room in disks.items():
        usage = os.fstatvfs(disk)
        files += usage.f_files - usage.f_ffree
        # Only reachable before bubblewrap 0.7, which cannot give a disk a size.
        if (usage.f_blocks - usage.f_bfree) * usage.f_frsize > room + MIB:
            return f"it wrote more than {caps.disk_bytes // MIB:,} MiB"
    if files > caps.files:
        return f"it made more than {caps.files:,} files"
    processes = [name for name in os.listdir(proc) if name.isdigit()]
    if sum(_memory_bytes(proc, pid) for pid in processes) > caps.memory_bytes:
        return f"it used more than {caps.memory_bytes // MIB:,} MiB of memory"
    return None


def _memory_bytes(proc: int, pid: str) -> int:
    def opener(path: str, flags: int) -> int:
        return os.open(path, flags, dir_fd=proc)

    with suppress(FileNotFoundError, ProcessLookupError):  # It ended as we looked.
        tasks = opener(f"{pid}/task", os.O_RDONLY)
        try:
            threads = os.listdir(tasks)  # noqa: PTH208
        finally:
            os.close(tasks)
        # A process whose first thread has ended reports its memory under the others.
        for thread in threads:
            with open(f"{pid}/task/{thread}/status", "rb", opener=opener) as status:
                sizes = [line.split()[1] for line in status if line.startswith(_PRIVATE_MEMORY)]
            if sizes:
                return sum(map(int, sizes)) * 1024
    return 0


_PRIVATE_MEMORY = (b"RssAnon:", b"RssShmem:", b"VmSwap:", b"VmPTE:")
