"""A folder held in memory, and copying one to and from a real folder without following links."""

import os
import stat
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Literal, NamedTuple

MAX_ENTRIES = 10_000
MAX_DEPTH = 64
MAX_PATH_BYTES = 2048
MAX_NAME_BYTES = 255


class TooLarge(Exception):
    """Too many bytes, too many files or too deep a nesting. The message says which."""


class Entry(NamedTuple):
    """`data` is a file's content or a link's target."""

    kind: Literal["file", "folder", "link"]
    data: bytes = b""
    mode: int = 0o644
    mtime_ns: int | None = None


FOLDER = Entry("folder", mode=0o755)

Tree = dict[str, Entry]
"""Entries by relative POSIX path. Every folder has an entry, which precedes its contents."""


def parents_of(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[:end]) for end in range(1, len(parts))]


def tree_of(files: Mapping[str, bytes], mode: int = 0o644) -> Tree:
    tree: Tree = {}
    for path, data in files.items():
        if "/" in path:
            tree.update(dict.fromkeys(parents_of(path), FOLDER))
        tree[path] = Entry("file", data, mode)
    return tree


def raw(path: str) -> bytes:
    return path.encode("utf-8", "surrogateescape")


def printable(path: str) -> str:
    r"""A path as valid Unicode: a byte that is not UTF-8 is spelled `\xff`."""
    return path if path.isascii() else raw(path).decode("utf-8", "backslashreplace")


def check_path(path: str) -> str:
    """Raise ValueError unless the path is plain, relative and short enough for a file system."""
    parts = raw(path).split(b"/")
    if "\0" in path or any(part in (b"", b".", b"..") for part in parts):
        raise ValueError(f"{path[:200]!r} is not a file path inside the workspace")
    if len(parts) > MAX_DEPTH or len(raw(path)) > MAX_PATH_BYTES:
        raise ValueError(f"a path has at most {MAX_DEPTH} levels and {MAX_PATH_BYTES:,} bytes")
    if max(map(len, parts)) > MAX_NAME_BYTES:
        raise ValueError(f"a file name has at most {MAX_NAME_BYTES} bytes")
    return path


def unpack(tree: Tree, root: int, owner: int | None) -> None:
    """Fill the empty folder open as `root`, before any untrusted code can reach it."""
    for path, entry in tree.items():
        name = raw(check_path(path))
        if entry.kind == "link":
            os.symlink(entry.data, name, dir_fd=root)
        elif entry.kind == "folder":
            os.mkdir(name, dir_fd=root)
        else:
            flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL
            with os.fdopen(os.open(name, flags, 0o600, dir_fd=root), "wb") as file:
                file.write(entry.data)
        if entry.kind != "link":
            os.chmod(name, entry.mode, dir_fd=root)
        if entry.mtime_ns is not None:
            os.utime(name, ns=(entry.mtime_ns,) * 2, dir_fd=root, follow_symlinks=False)
        if owner is not None:
            os.chown(name, owner, owner, dir_fd=root, follow_symlinks=False)


def pack(root: int, before: Tree, max_bytes: int) -> Tree:
    """Read back the folder open as `root`, once nothing runs in it. Pipes and sockets are dropped.

    Sizes are counted as they would be read, so sparse files and hard links count in full.
    """
    tree: Tree = {}
    for path, folder, name, status in _walk(root, ""):
        mode = status.st_mode & 0o777
        if len(tree) >= MAX_ENTRIES:
            raise TooLarge(f"more than {MAX_ENTRIES:,} files and folders")
        if stat.S_ISDIR(status.st_mode):
            tree[path] = Entry("folder", mode=mode | 0o700)
        elif stat.S_ISLNK(status.st_mode):
            tree[path] = Entry("link", os.fsencode(os.readlink(name, dir_fd=folder)))
        elif stat.S_ISREG(status.st_mode):
            max_bytes -= status.st_size
            if max_bytes < 0:
                raise TooLarge("more bytes than the disk holds")
            os.chmod(name, mode | 0o400, dir_fd=folder)
            with os.fdopen(os.open(name, os.O_RDONLY | os.O_NOFOLLOW, dir_fd=folder), "rb") as file:
                data = file.read()
            if path in before and before[path].data == data:
                data = before[path].data  # Every trial of a task then shares one copy of an input.
            tree[path] = Entry("file", data, mode | 0o400, status.st_mtime_ns)
    return tree


def _walk(folder: int, prefix: str) -> Iterator[tuple[str, int, str, os.stat_result]]:
    os.chmod(folder, 0o700)
    for name in sorted(os.listdir(folder)):
        path = prefix + os.fsencode(name).decode("utf-8", "surrogateescape")
        try:
            check_path(path)
        except ValueError as error:
            raise TooLarge(f"too long a path ({error})") from None
        status = os.lstat(name, dir_fd=folder)
        yield path, folder, name, status
        if stat.S_ISDIR(status.st_mode):
            os.chmod(name, 0o700, dir_fd=folder)
            with opened_folder(name, folder) as inner:
                yield from _walk(inner, path + "/")


@contextmanager
def opened_folder(name: str, parent: int) -> Iterator[int]:
    descriptor = os.open(name, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW, dir_fd=parent)
    try:
        yield descriptor
    finally:
        os.close(descriptor)
