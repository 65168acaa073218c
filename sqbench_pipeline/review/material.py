"""What a person reads before deciding: the task, and the work that came back."""

from collections.abc import Iterator
from typing import NamedTuple

from sqbench_pipeline.criteria.reasoning import without_reasoning
from sqbench_pipeline.exchange.trial_record import read_trial
from sqbench_pipeline.review.queue import Item
from sqbench_pipeline.sandbox.documents import as_text
from sqbench_pipeline.store.store import Store
from sqbench_pipeline.trace import Turn


class Material(NamedTuple):
    request: str
    reference: str
    delivery: str


def material_of(store: Store, item: Item) -> Material:
    trial = read_trial(store, item.evaluation, item.task_id)
    task, turns = trial.task, trial.trace.turns if trial.trace else ()
    references = (getattr(criterion, "reference", None) for criterion in task.criteria)
    return Material(
        "\n\n".join([*_by_turn([turn.prompt for turn in task.turns]), *_files(task.files)]),
        "\n\n".join(dict.fromkeys(filter(None, references))),
        "\n\n".join(_by_turn(list(map(_delivered, turns)))),
    )


def _by_turn(texts: list[str]) -> list[str]:
    return texts if len(texts) == 1 else [f"[turn {n}]\n{text}" for n, text in enumerate(texts, 1)]


def _delivered(turn: Turn) -> str:
    calls = (f"[{a.outcome} call] {a.name} {a.arguments}" for a in turn.tool_attempts or ())
    return "\n\n".join(filter(None, [without_reasoning(turn.answer), *_files(turn.files), *calls]))


def _files(files: dict[str, bytes]) -> Iterator[str]:
    for name, data in files.items():
        text = as_text(name, data)
        yield f"[file {name}]\n{f'{len(data):,} bytes, not text' if text is None else text}"
