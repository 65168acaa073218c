"""The bases of the automatic criteria: get at the delivery, and score 0 where it is not there."""

from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import Any, ClassVar

from pydantic import field_validator

from sqbench_pipeline.criteria.base import Criterion, Delivery, Outcome
from sqbench_pipeline.criteria.json_text import json_in, parsed
from sqbench_pipeline.criteria.outcomes import BadDelivery, Undecidable, quoted, unmet
from sqbench_pipeline.criteria.word import as_markdown
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.sandbox.documents import read_as_text, within_limits
from sqbench_pipeline.sandbox.workers import Stopped


class Automatic(Criterion):
    """`examine` may raise BadDelivery to score 0, or Undecidable to leave the score pending."""

    def grade(self, delivery: Delivery) -> Outcome:
        try:
            return self.examine(delivery)
        except (BadDelivery, InputError) as fault:
            return unmet(str(fault), delivery.answer)
        except (Undecidable, Stopped) as doubt:
            return Outcome(None, str(doubt))

    def examine(self, delivery: Delivery) -> Outcome:
        raise NotImplementedError


class Reads(Automatic):
    """Reads `file` from the workspace, or else the final answer."""

    reads_structure: ClassVar[bool] = False

    file: str | None = None

    @field_validator("file")
    @classmethod
    def _inside_the_workspace(cls, file: str | None) -> str | None:
        if file is None:
            return None
        path = PurePosixPath(file.replace("\\", "/"))
        if path.is_absolute() or ".." in path.parts or not path.parts:
            raise ValueError(f"{file!r} must be a path inside the workspace, such as out.json")
        return str(path)

    def bytes_of(self, delivery: Delivery, file: str) -> bytes:
        if file not in delivery.files:
            new = [name for name in delivery.files if name not in delivery.inputs][:5]
            others = f"; new files: {', '.join(map(quoted, new))}" if new else ""
            raise BadDelivery(f"{file} was not delivered{others}")
        return delivery.files[file]

    def text_of(self, delivery: Delivery) -> str:
        text = delivery.answer
        if self.file:
            text = self._converted(self.file, self.bytes_of(delivery, self.file))
        if not text or text.isspace():
            raise BadDelivery(f"{self.file or 'the answer'} is empty")
        return text

    def _converted(self, name: str, data: bytes) -> str:
        if self.reads_structure and name.lower().endswith(".docx"):
            return within_limits(as_markdown, name, data)
        text = read_as_text(name, data)
        if text is None:
            raise BadDelivery(f"{name} is damaged, or is not a kind of file that holds text")
        return text

    def json_of(self, text: str, *, like: object = None) -> Any:
        """A .json file is read by programs, so it must be JSON and nothing else."""
        whole = self.file and self.file.lower().endswith(".json")
        return parsed(text) if whole else json_in(text, like=like)


class TextCriterion(Reads):
    def examine(self, delivery: Delivery) -> Outcome:
        return self.grade_text(self.text_of(delivery))

    def grade_text(self, text: str) -> Outcome:
        raise NotImplementedError


def with_file(
    spec: dict[str, Any], folder: Path, key: str, read: Callable[[Path], object]
) -> dict[str, Any]:
    """The definition with the file that `key` names as its `expected`."""
    if key not in spec:
        return spec
    path = folder / str(spec[key])
    if "expected" in spec:
        raise InputError(f"give `expected` or `{key}`, not both", file=path)
    if not path.resolve().is_relative_to(folder.resolve()):
        raise InputError(f"`{key}` must be inside the task's folder", file=path)
    return {**{name: spec[name] for name in spec if name != key}, "expected": read(path)}
