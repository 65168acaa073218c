"""The right work for each turn of a task: its reference, else what its criteria expect."""

import json
from collections.abc import Sequence
from typing import Any

from sqbench_pipeline.agent.toolbox import permitted_tools
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.sandbox.tree import check_path
from sqbench_pipeline.tasks.reference import Reference, Solution
from sqbench_pipeline.tasks.task import Task, TaskTurn
from sqbench_pipeline.tasks.tools import BUILT_IN_TOOLS

# A number is read from the end of an answer, so it goes last.
_TELLING = ("contains", "choice", "json", "exact", "number")


def solutions_of(task: Task) -> list[Solution]:
    """One per turn. Raises InputError if the task does not say what right work is."""
    reference, place = task.reference or Reference(), f"task {task.id}"
    if len(reference.turns) > len(task.turns):
        raise InputError("`reference.turns` has more turns than the task", place=place)
    solutions: list[Solution] = []
    for turn, given in zip(task.turns, reference.per_turn(len(task.turns)), strict=True):
        solution = _completed(given, turn)
        if turn.criteria and not (solution.answer or solution.files or solution.steps):
            cause = f"a baseline has nothing to play in turn {len(solutions) + 1}; add `reference`"
            raise InputError(cause, place=place)
        if solution.answer_from_output and not solution.steps:
            raise InputError("`answer_from_output` needs a step in the reference", place=place)
        if solution.files and not can_write(task):
            cause = "the work includes files, but neither write_file nor shell is permitted"
            raise InputError(cause, place=place)
        try:
            for name in solution.files:
                check_path(name)
        except ValueError as error:
            raise InputError(f"reference: {error}", place=place) from None
        solutions.append(solution.model_copy(update={"answer": solution.answer or "Done."}))
    return solutions


def only_reading(task: Task) -> set[str]:
    """The tools whose requests no `state` or `proposal` criterion grades."""
    return {tool.name for tool in task.business_tools if tool.lookup}.union(BUILT_IN_TOOLS)


def can_write(task: Task) -> bool:
    return not {"write_file", "shell"}.isdisjoint(permitted_tools(task))


def _completed(given: Solution, turn: TaskTurn) -> Solution:
    """What the reference leaves out, taken from the criteria. Steps may make files themselves."""
    by_file: dict[str | None, list[Any]] = {}
    for criterion in turn.criteria:
        if criterion.type in _TELLING:
            by_file.setdefault(getattr(criterion, "file", None), []).append(criterion)
    answer = given.answer or _expected(by_file.get(None, []))
    files = given.files
    if not (files or given.steps):
        files = {name: _expected(criteria).encode() for name, criteria in by_file.items() if name}
        files = {name: data for name, data in files.items() if data}
    return given.model_copy(update={"answer": answer, "files": files})


def _expected(criteria: Sequence[Any]) -> str:
    if exact := [c for c in criteria if c.type == "exact"]:
        return str(exact[0].expected)
    parts: list[str] = []
    document: Any = None
    for criterion in sorted(criteria, key=lambda c: _TELLING.index(c.type)):
        if criterion.type == "contains":
            parts += [*criterion.expected, *criterion.any[:1]]
        elif criterion.type == "json":
            document = _placed(document, criterion.path, criterion.wanted)
        else:
            parts.append(criterion.expected)
    if any(c.type == "json" for c in criteria):
        return _as_json(document)
    return "\n".join(parts)


def _placed(document: Any, path: str, value: Any) -> Any:
    from sqbench_pipeline.criteria.comparison import steps_of

    for step in reversed(steps_of(path)):
        value = {step: value}
    return _merged(document, value)


def _merged(old: Any, new: Any) -> Any:
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    return old | {key: _merged(old.get(key), value) for key, value in new.items()}


def _as_json(value: Any) -> str:
    """As `json.dumps`, but a Decimal stays a number with all its digits."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_as_json(k)}: {_as_json(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_as_json, value)) + "]"
    plain = value is None or isinstance(value, str | bool)
    return json.dumps(value, ensure_ascii=False) if plain else str(value)
