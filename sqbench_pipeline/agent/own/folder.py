"""An own agent's files during one trial."""

import shutil
from collections.abc import Mapping
from pathlib import Path

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.providers.keys import Keys
from sqbench_pipeline.sandbox.tree import parents_of, tree_of
from sqbench_pipeline.sandbox.workspace import Workspace, read_folder
from sqbench_pipeline.tasks.task import Task


class Folder:
    """`path` is where a local agent works. An HTTP agent has none, and only returns files."""

    def __init__(self, task: Task, path: Path | None) -> None:
        self.path, self.files = path, dict(task.files)
        self.workspace = Workspace(task.files)
        self._max_bytes = self.workspace.input_bytes + task.limits.max_output_bytes
        self._on_disk = False

    def lay_out(self) -> None:
        if self.path is None or self._on_disk:
            return
        shutil.rmtree(self.path, ignore_errors=True)
        self.path.mkdir()
        for name, data in self.files.items():
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            (self.path / name).write_bytes(data)

    def collect(self, returned: Mapping[str, bytes | None], keys: Keys) -> None:
        """Take in what is on disk, then what the response holds. Raises TooLarge."""
        if self.path:
            there = self.path.is_dir() and not self.path.is_symlink()
            self.files = read_folder(self.path, self._max_bytes) if there else {}
        self.files = {n: data for n, data in {**self.files, **returned}.items() if data is not None}
        if both := self.files.keys() & {parent for n in self.files for parent in parents_of(n)}:
            raise InputError(f"{min(both)} is both a file and a folder", place="the agent's files")
        self._on_disk = not returned
        inputs = self.workspace.inputs
        safe = {
            n: data if data == inputs.get(n) else _redacted(data, keys)
            for n, data in self.files.items()
        }
        self.workspace.tree = tree_of(safe)


def _redacted(data: bytes, keys: Keys) -> bytes:
    return keys.redact(data.decode("latin-1")).encode("latin-1")
