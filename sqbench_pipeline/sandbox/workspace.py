"""A trial's files. They live in memory, so there is nothing on the host to escape to or clear."""

import os
import posixpath
from collections.abc import Mapping
from pathlib import Path
from typing import Self

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.sandbox.caps import CAPS, MIB
from sqbench_pipeline.sandbox.tree import (
    MAX_ENTRIES,
    Entry,
    TooLarge,
    Tree,
    check_path,
    parents_of,
    printable,
    tree_of,
)

__all__ = ["ROOT", "TooLarge", "Workspace", "read_folder", "relative"]

ROOT = "/workspace"


def relative(path: str) -> str:
    """A path that the model wrote, as a key of the tree. The workspace itself is ""."""
    path.encode()  # A lone surrogate is a UnicodeEncodeError, which is a ValueError.
    absolute = posixpath.normpath(posixpath.join(ROOT, path))
    if absolute == ROOT:
        return ""
    if not absolute.startswith(ROOT + "/"):
        raise ValueError(f"that path is outside the workspace; give one relative to {ROOT}")
    return check_path(absolute.removeprefix(ROOT + "/"))


class Workspace:
    """`tree` is /workspace, and `scratch` is the /tmp that the trial's commands share.

    It serves one tool call at a time.
    """

    def __init__(self, inputs: Mapping[str, bytes]) -> None:
        self.inputs = inputs
        self.input_bytes = sum(map(len, inputs.values()))
        self.tree: Tree = tree_of(inputs)
        self.scratch: Tree = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.tree, self.scratch = {}, {}

    def entries(self) -> Tree:
        """The tree under names that are valid Unicode."""
        return {printable(path): entry for path, entry in self.tree.items()}

    def write(self, path: str, data: bytes) -> None:
        """Create or replace a file, or raise ValueError. A link is replaced, never followed."""
        if not path or (path in self.tree and self.tree[path].kind == "folder"):
            raise ValueError(f"{path or ROOT} is a folder")
        for parent in parents_of(path):
            if parent in self.tree and self.tree[parent].kind != "folder":
                raise ValueError(f"{parent} is a {self.tree[parent].kind}, not a folder")
        old = self.tree.get(path)
        mode = old.mode if old and old.kind == "file" else 0o644
        tree = tree_of({path: data}) | self.tree | {path: Entry("file", data, mode)}
        if len(tree) > MAX_ENTRIES:
            raise ValueError(f"the workspace holds at most {MAX_ENTRIES:,} files and folders")
        if sum(len(entry.data) for entry in tree.values()) > self.input_bytes + CAPS.disk_bytes:
            raise ValueError(f"the workspace holds at most {CAPS.disk_bytes // MIB} MiB")
        self.tree = tree

    def changes(self, max_bytes: int) -> tuple[dict[str, bytes], tuple[str, ...]]:
        """The files that differ from the inputs, and the inputs removed. A link is not a file."""
        files = {path: entry.data for path, entry in self.entries().items() if entry.kind == "file"}
        changed = {
            path: files[path] for path in sorted(files) if self.inputs.get(path) != files[path]
        }
        _check_size(len(changed), sum(map(len, changed.values())), max_bytes)
        return changed, tuple(sorted(self.inputs.keys() - files.keys()))


def read_folder(path: Path, max_bytes: int) -> dict[str, bytes]:
    """Every regular file under a folder. Links, pipes and devices are left out."""
    files: dict[str, bytes] = {}
    count = size = 0
    pending = [(os.fspath(path), "")]
    try:
        while pending:
            folder, prefix = pending.pop()
            with os.scandir(folder) as entries:
                for entry in entries:
                    name = prefix + os.fsencode(entry.name).decode("utf-8", "backslashreplace")
                    is_file = entry.is_file(follow_symlinks=False)
                    count += 1
                    size += entry.stat(follow_symlinks=False).st_size if is_file else 0
                    _check_size(count, size, max_bytes)
                    if is_file:
                        files[name] = Path(entry.path).read_bytes()
                    elif entry.is_dir(follow_symlinks=False):
                        pending.append((entry.path, check_path(name) + "/"))
    except ValueError as error:
        raise TooLarge(str(error)) from None
    except OSError as error:
        raise InputError(error.strerror or "cannot be read", file=error.filename) from None
    return dict(sorted(files.items()))


def _check_size(count: int, size: int, max_bytes: int) -> None:
    if count > MAX_ENTRIES:
        raise TooLarge(f"the delivery has more than {MAX_ENTRIES:,} files")
    if size > max_bytes:
        raise TooLarge(f"the delivered files exceed the limit of {max_bytes:,} bytes")
