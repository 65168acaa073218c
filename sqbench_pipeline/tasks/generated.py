"""A generated set: one Python file for each family, in a folder for each group."""

import sys
import traceback
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.files.validation import did_you_mean
from sqbench_pipeline.tasks.sources import Draft


@dataclass(frozen=True, slots=True)
class Selection:
    """The tasks that any of these names picks. Only their families are generated."""

    groups: Sequence[str] = ()
    families: Sequence[str] = ()
    tasks: Sequence[str] = ()

    def __bool__(self) -> bool:
        return bool(self.groups or self.families or self.tasks)


def family_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!._]*/[!._]*.py"), key=Path.as_posix)


def family_name(file: Path) -> str:
    return file.stem.replace("_", "-")


def families_in(folder: Path, groups: Sequence[str]) -> list[str]:
    files = family_files(folder)
    known = sorted({file.parent.name for file in files})
    for group in groups:
        if group not in known:
            raise InputError(f"has no group {group!r}{did_you_mean(group, known)}", file=folder)
    return [family_name(file) for file in files if file.parent.name in groups]


def generated_drafts(folder: Path, seed: int, only: Selection) -> Iterator[Draft]:
    wanted = {*only.families, *(task.rpartition("-")[0] for task in only.tasks)}
    for file in family_files(folder):
        if only and family_name(file) not in wanted:
            continue
        try:
            made = list(family_module(file).FAMILY.tasks(family_name(file), seed))
        except Exception as error:  # A family is its author's code, and can fail in any way.
            frames = traceback.extract_tb(error.__traceback__)
            lines = [f"line {frame.lineno}" for frame in frames if frame.filename == str(file)]
            cause = f"{type(error).__name__}: {error} (seed {seed})"
            raise InputError(cause, file=file, place=lines[-1] if lines else None) from error
        yield from (Draft(file, f"task {fields['id']}", fields) for fields in made)


def family_module(file: Path) -> ModuleType:
    """Its docstring describes the family, and `FAMILY` makes the tasks."""
    name = f"sqbench_family_{file.stem}"
    if name not in sys.modules or sys.modules[name].__file__ != str(file):
        spec = spec_from_file_location(name, file)
        assert spec
        assert spec.loader
        # Dataclasses look their module up while it runs.
        module = sys.modules[name] = module_from_spec(spec)
        try:
            spec.loader.exec_module(module)
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]
