"""A task set as ordinary task folders, or as only what a model would see."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.names import file_stem
from sqbench_pipeline.tasks.loading import load_task_set
from sqbench_pipeline.tasks.settings import SETTINGS_FILE
from sqbench_pipeline.tasks.task import Task
from sqbench_pipeline.tasks.task_set import TaskSet
from sqbench_pipeline.trace import ToolSpec

_BLIND_README = """\
# {name}: tasks to solve

Blind export, format 1. Each folder is one task.

| File | Holds |
|---|---|
| `prompt.md`, or `prompt-1.md`… | The request. Finish each turn before reading the next. |
| `system.md` | The system prompt, if there is one. |
| `tools.json` | The tools on offer, if any. |
| `inputs/` | The workspace at the start. Paths in a prompt are relative to it. |

Hand the work back in a new folder, with one folder for each task, named as it is here. Put the
final reply in `answer.txt`, and beside it the files that you made or changed, at their paths in the
workspace. For several turns, use `turn-1/`, `turn-2/`…, each with its reply and all files so far.

    sqbench grade {source} --deliveries FOLDER --as NAME

Only a live run can call a task's own tools, so criteria on their effects stay pending.
"""


class _Dumper(yaml.SafeDumper):
    """Quotes every text, so that no reader takes `1e3` for a number."""

    def represent_str(self, data: str) -> yaml.ScalarNode:
        style = "|" if "\n" in data else None if data.isidentifier() else '"'
        return self.represent_scalar("tag:yaml.org,2002:str", data, style)


_Dumper.add_representer(str, _Dumper.represent_str)


def write_new_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    """Never into a folder that holds something: stale files would change the tasks."""
    try:
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise InputError("already exists; name a new or empty folder", file=folder)
        for name, data in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            with (folder / name).open("xb") as file:
                file.write(data)
    except OSError as error:
        raise InputError(error.strerror or str(error), file=error.filename or folder) from None


def export_set(task_set: TaskSet, folder: Path) -> None:
    settings = {name: getattr(task_set, name) for name in ("name", "version", "rankable", "policy")}
    stems = [file_stem(task.id) for task in task_set.tasks]
    files = {SETTINGS_FILE: _yaml({"format_version": 1, **settings, "sources": stems})}
    for stem, task in zip(stems, task_set.tasks, strict=True):
        files |= _under(stem, _task_folder(task))
    write_new_folder(folder, files)
    for task, back in zip(task_set.tasks, load_task_set(".", folder).tasks, strict=True):
        if (task.input_sha256, task.grading_sha256) != (back.input_sha256, back.grading_sha256):
            raise InputError(f"task {task.id} does not load back unchanged", file=folder)


def export_blind(task_set: TaskSet, folder: Path, built_in: Mapping[str, ToolSpec]) -> None:
    seed = "" if task_set.seed is None else " --seed SEED"
    readme = _BLIND_README.format(name=task_set.name, source=f"SET{seed}")
    files = {"README.md": readme.encode()}
    for task in task_set.tasks:
        texts = {
            f"prompt-{number}.md" if task.turns[1:] else "prompt.md": turn.prompt
            for number, turn in enumerate(task.turns, 1)
        }
        if task.system:
            texts["system.md"] = task.system
        offered: Sequence[Any] = [
            *(spec for name, spec in built_in.items() if name in task.tools + task.forbidden_tools),
            *task.business_tools,
        ]
        if tools := [tool.model_dump(include=set(ToolSpec.model_fields)) for tool in offered]:
            texts["tools.json"] = json.dumps(tools, ensure_ascii=False, indent=2)
        seen = {name: text.encode() for name, text in texts.items()}
        files |= _under(file_stem(task.id), seen | _under("inputs", task.files))
    write_new_folder(folder, files)


def _task_folder(task: Task) -> dict[str, bytes]:
    fields, files = json.loads(task.definition), _under("inputs", task.files)
    fields.pop("files", None)
    if len(task.turns) == 1:
        fields |= fields.pop("turns")[0]
    for server, written in zip(task.mcp_servers, fields.get("mcp_servers", ()), strict=True):
        written.pop("pinned", None)
        written["sources"] = list(written.pop("files", ()))
        files |= server.files
    if task.reference:
        files |= _under("reference", task.reference.files)
        fields["reference"].pop("files", None)
        for turn, written in zip(
            task.reference.turns, fields["reference"].get("turns", ()), strict=True
        ):
            try:
                written["files"] = {name: data.decode() for name, data in turn.files.items()}
            except UnicodeDecodeError:
                cause = "`reference.turns` holds a file that is not text; make it in a step"
                raise InputError(cause, place=f"task {task.id}") from None
    return files | {"task.yaml": _yaml(fields)}


def _under(folder: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    return {f"{folder}/{name}": data for name, data in files.items()}


def _yaml(fields: dict[str, Any]) -> bytes:
    return yaml.dump(
        fields, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=100
    ).encode()
