"""A seccomp filter against the system calls that would get round the caps or reach the host."""

import errno
import struct

# Each machine's audit architecture, and its column below.
MACHINES = {"x86_64": (0xC000003E, 0), "aarch64": (0xC00000B7, 1)}

_DENIED = {
    # Memory that belongs to no process and no disk, so that nothing would count it.
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "shmget": (29, 194),
    "msgget": (68, 186),
    "semget": (64, 190),
    "io_uring_setup": (425, 425),
    # The kernel's keyrings are inherited across namespaces, and can hold the user's credentials.
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    # A new user namespace could mount a disk with no size. clone3 hides its flags from a filter,
    # and the C library falls back to clone.
    "unshare": (272, 97),
    "clone3": (435, 435),
    # Taking over the process that ends the sandbox.
    "ptrace": (101, 117),
    "process_vm_writev": (311, 271),
    "pidfd_getfd": (438, 438),
}
_CLONE = (56, 220)
_CLONE_NEWUSER = 0x10000000
_X32_CALLS = 0x40000000

_LOAD, _IF_EQUAL, _IF_AT_LEAST, _IF_ANY_BIT, _RETURN = 0x20, 0x15, 0x35, 0x45, 0x06
_NUMBER, _ARCHITECTURE, _FIRST_ARGUMENT = 0, 4, 16


def seccomp_filter(machine: str) -> bytes:
    """Classic BPF. Each row is an operation, the rows to skip if true and if false, and a value."""
    architecture, column = MACHINES[machine]
    deny = (_RETURN, 0, 0, 0x00050000 | errno.ENOSYS)
    rows = [(_LOAD, 0, 0, _ARCHITECTURE), (_IF_EQUAL, 1, 0, architecture), deny]
    rows += [(_LOAD, 0, 0, _NUMBER), (_IF_AT_LEAST, 0, 1, _X32_CALLS), deny]
    for numbers in _DENIED.values():
        rows += [(_IF_EQUAL, 0, 1, numbers[column]), deny]
    rows += [(_IF_EQUAL, 0, 3, _CLONE[column]), (_LOAD, 0, 0, _FIRST_ARGUMENT)]
    rows += [(_IF_ANY_BIT, 0, 1, _CLONE_NEWUSER), deny, (_RETURN, 0, 0, 0x7FFF0000)]
    return b"".join(struct.pack("=HBBI", *row) for row in rows)
