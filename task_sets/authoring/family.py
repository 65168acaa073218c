"""A family: one piece of work, and the few variants of it that become tasks."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any, Literal, TypeVar

from sqbench_pipeline.segments import Industry, Layer

from .rng import Rng

T = TypeVar("T")
Lang = Literal["zh", "en"]
Fields = dict[str, Any]

MAX_VARIANTS = 5
WORKSPACE_TOOLS = ("list_files", "read_file", "write_file", "search", "shell")


class Variant:
    """A language, and the names of the rules and traps that apply: `"duplicate" in variant`."""

    def __init__(self, lang: Lang, *traits: str) -> None:
        self.lang, self.traits = lang, traits

    def __contains__(self, trait: str) -> bool:
        return trait in self.traits

    def say(self, zh: T, en: T) -> T:
        return zh if self.lang == "zh" else en


@dataclass(frozen=True, kw_only=True)
class Family:
    """`make` returns the fields of a task.yaml, but for the ID and the labels given here."""

    layer: Layer
    industry: Industry | None = None
    category: str
    variants: Sequence[Variant]
    make: Callable[[Rng, Variant], Fields]

    def tasks(self, name: str, seed: int) -> Iterator[Fields]:
        if not 1 <= len(self.variants) <= MAX_VARIANTS:
            raise ValueError(f"a family has 1 to {MAX_VARIANTS} variants")
        labels = {"layer": self.layer, "category": self.category, "family": name}
        labels |= {"industry": self.industry} if self.industry else {}
        for number, variant in enumerate(self.variants, 1):
            task_id = f"{name}-{number:02}"
            yield {"id": task_id, **labels, **_plain(self.make(Rng(f"{seed}/{task_id}"), variant))}


def _plain(value: Any) -> Any:
    """As YAML would give it: a Decimal or a date is its text, and a tuple is a list."""
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, set | frozenset):
        raise TypeError("a set has no stable order; sort it")
    return str(value) if isinstance(value, Decimal | date) else value
