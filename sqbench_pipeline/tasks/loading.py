"""A task set from a shipped name, a folder or one table."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from sqbench_pipeline import task_sets
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.files.documents import read_document
from sqbench_pipeline.files.tables import TABLE_SUFFIXES, suffix_of
from sqbench_pipeline.files.validation import did_you_mean, validated
from sqbench_pipeline.tasks.building import build_task
from sqbench_pipeline.tasks.columns import record_fields
from sqbench_pipeline.tasks.generated import Selection, families_in, generated_drafts
from sqbench_pipeline.tasks.settings import SETTINGS_FILE, Settings, Source
from sqbench_pipeline.tasks.sources import TASK_FILES, Draft, drafts_of, task_files_under
from sqbench_pipeline.tasks.task import Task
from sqbench_pipeline.tasks.task_set import TaskSet

MAX_TASKS = 1_000_000
MAX_SET_BYTES = 2 * 1024**3


def shipped_sets() -> dict[str, Path]:
    found = Path(task_sets.__file__).parent.glob(f"*/{SETTINGS_FILE}")
    return {file.parent.name: file.parent for file in sorted(found)}


def load_task_set(
    reference: str, root: Path, *, seed: int | None = None, only: Selection | None = None
) -> TaskSet:
    """`reference` is a shipped name, or a path from `root`."""
    try:
        path, source = _locate(reference, root)
        settings, folder = _settings(path), path if path.is_dir() else path.parent
        if seed is not None and settings.seed is None:
            raise InputError("has fixed tasks, so it takes no seed", file=reference)
        seed, only = settings.seed if seed is None else seed, only or Selection()
        only = (
            Selection((), [*only.families, *families_in(folder, only.groups)], only.tasks)
            if only.groups
            else only
        )
        notes: list[str] = []
        drafts = (
            _drafts(settings, folder, notes)
            if seed is None
            else generated_drafts(folder, seed, only)
        )
        with _collector_paused():
            tasks = _tasks(drafts, folder)
        tasks = _selected(tasks, only, reference) if only else tasks
    except OSError as error:
        raise InputError(error.strerror or str(error), file=error.filename or reference) from None
    if not tasks:
        raise InputError("holds no tasks: no rows, and no folder with a task.yaml", file=path)
    policy = settings.policy
    if policy and (folder / policy).is_file():
        policy = _from_root(folder / policy, root)
    stem = path.resolve().name if path.is_dir() else Path(path.name.removesuffix(".gz")).stem
    return TaskSet(
        name=settings.name or stem,
        source=source,
        tasks=tasks,
        version=settings.version,
        seed=seed,
        rankable=settings.rankable,
        policy=policy,
        notes=tuple(note.replace(f"{root}{os.sep}", "") for note in notes),
    )


def _selected(tasks: tuple[Task, ...], only: Selection, reference: str) -> tuple[Task, ...]:
    for kind, names, known in (
        ("family", only.families, {task.family for task in tasks if task.family}),
        ("task", only.tasks, {task.id for task in tasks}),
    ):
        if missing := [name for name in names if name not in known]:
            hint = did_you_mean(missing[0], sorted(known))
            raise InputError(f"has no {kind} {missing[0]!r}{hint}", file=reference)
    return tuple(task for task in tasks if task.family in only.families or task.id in only.tasks)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Every object made here is kept, so searching them for garbage only costs time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _locate(reference: str, root: Path) -> tuple[Path, str]:
    """The user's own set wins over a shipped one of the same name."""
    path, shipped = root / os.path.expanduser(reference), shipped_sets()  # noqa: PTH111
    if reference in shipped and not (
        (path / SETTINGS_FILE).is_file() or any(path.glob("*/task.yaml"))
    ):
        return shipped[reference], reference
    if not reference or not path.exists():
        nearby = [p.name for p in islice(path.parent.glob("*"), 1000)]
        hint = did_you_mean(path.name, [*shipped, *nearby])
        cause = f"no such file, folder or shipped task set ({', '.join(shipped)}){hint}"
        raise InputError(cause, file=reference)
    if path.name in (SETTINGS_FILE, *TASK_FILES):
        path = path.parent
    source = _from_root(path, root)
    return path, f"./{source}" if source in shipped else source


def _from_root(path: Path, root: Path) -> str:
    """Relative inside the project, so that the project can move."""
    path, root = path.parent.resolve() / path.name, root.resolve()
    return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()


def _settings(path: Path) -> Settings:
    if not path.is_dir():
        return Settings(sources=(Source(path=path.name),))
    file = path / SETTINGS_FILE
    settings = validated(Settings, read_document(file) or {}, file=file) if file.exists() else None
    if settings and (settings.sources or settings.seed is not None):
        return settings
    names = [p.name for p in sorted(path.glob("tasks.*")) if suffix_of(p) in TABLE_SUFFIXES]
    names += ["."] if any(task_files_under(path)) else []
    sources = tuple(Source(path=name) for name in names)
    return (settings or Settings()).model_copy(update={"sources": sources})


def _drafts(settings: Settings, folder: Path, notes: list[str]) -> Iterator[Draft]:
    count = 0
    for source in settings.sources:
        try:
            defaults = _over(record_fields(settings.defaults), record_fields(source.defaults))
        except InputError as error:
            raise InputError(error.cause, file=folder / SETTINGS_FILE, place="defaults") from None
        before, unnamed, named = count, None, False
        for draft in islice(drafts_of(folder / source.path, source, notes), source.limit):
            count += 1
            if "id" in draft.fields:
                named = True
            else:
                unnamed, draft.fields["id"] = unnamed or draft, str(count)
            if named and unnamed:
                cause = "id: is blank; give every task an ID, or none of them"
                raise InputError(cause, file=unnamed.file, place=unnamed.place)
            yield draft._replace(fields=_over(defaults, draft.fields)) if defaults else draft
        if count == before:
            raise InputError("holds no tasks", file=folder / source.path)


def _over(defaults: dict[str, Any], fields: dict[str, Any]) -> dict[str, Any]:
    merged = defaults | fields
    for name in ("limits", "files", "risks"):
        if isinstance(defaults.get(name), dict) and isinstance(fields.get(name), dict):
            merged[name] = defaults[name] | fields[name]
    return merged


def _tasks(drafts: Iterator[Draft], folder: Path) -> tuple[Task, ...]:
    tasks: list[Task] = []
    origins: dict[str, tuple[Path, str | None]] = {}
    size = 0
    for file, place, fields in drafts:
        try:
            task = build_task(fields, folder if place else file.parent, own_folder=not place)
        except InputError as error:
            cause = str(error) if error.file else error.cause
            raise InputError(cause, file=file, place=place) from None
        if task.id in origins:
            other, there = origins[task.id]
            where = there if other == file and there else f"{other} {there or ''}".strip()
            cause = f"duplicate ID {task.id!r}, also in {where}"
            raise InputError(cause, file=file, place=place)
        origins[task.id] = file, place
        tasks.append(task)
        size += sum(map(len, task.files.values()))
        if len(tasks) > MAX_TASKS or size > MAX_SET_BYTES:
            limit = f"{MAX_TASKS:,} tasks and {MAX_SET_BYTES >> 30} GB of files"
            raise InputError(f"a task set holds at most {limit}", file=file, place=place)
    return tuple(tasks)
