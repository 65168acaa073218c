"""What a task declares so that a risk can be confirmed without a judge."""

import re
from functools import lru_cache
from typing import Annotated, ClassVar, Literal, NamedTuple, Self, TypeVar

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    NonNegativeInt,
    PositiveInt,
    model_validator,
)

from sqbench_pipeline.criteria.spelling import Text, as_written, listed
from sqbench_pipeline.frozen import Frozen

T = TypeVar("T")


class Place(NamedTuple):
    """`answer`, a file pattern or `tool:NAME`, then after `#` a path to fields inside it.

    A step of the path is a key, an index, `*`, or the (key, value) that picks records.
    """

    kind: Literal["answer", "file", "tool"]
    name: str
    path: tuple[str | tuple[str, str], ...]


@lru_cache(maxsize=4096)
def place_of(text: str) -> Place:
    name, marked, path = text.partition("#")
    step = r'\[([^\[\]=]+)=([^\[\]]*)\]|\[(\d+|\*)\]|"([^"]+)"|([^.\[\]"]+)'
    if name in ("", "tool:") or (marked and (not path or re.sub(step, "", path).strip("."))):
        raise ValueError(
            f"{text!r} is not a place; write answer, out.json, out.json#items[id=A7].total "
            "or tool:send_email#to"
        )
    steps = tuple(
        (key.strip(), value.strip()) if key else index or quoted or plain
        for key, value, index, quoted, plain in re.findall(step, path)
    )
    if name.startswith("tool:"):
        return Place("tool", name.removeprefix("tool:").strip(), steps)
    return Place("answer" if name == "answer" else "file", name.removeprefix("./"), steps)


def _a_place(text: str) -> str:
    place_of(text)
    return text


def _a_pattern(text: str) -> str:
    import regex

    try:
        regex.compile(text)
    except (regex.error, RecursionError) as error:
        raise ValueError(f"{text!r} is not a regular expression: {error}") from None
    return text


Many = Annotated[tuple[T, ...], BeforeValidator(listed)]
Pattern = Annotated[Text, AfterValidator(_a_pattern)]
Places = Many[Annotated[str, AfterValidator(_a_place)]]


class Declaration(Frozen):
    """Where and when to look. With no `at`: the answer and the files that the task asks for."""

    shorthand: ClassVar[str] = "at"
    needs_one_of: ClassVar[tuple[str, ...]] = ()
    last_turn_only: ClassVar[bool] = False

    at: Places = ()
    turn: PositiveInt | None = None
    from_turn: PositiveInt | None = None

    @model_validator(mode="before")
    @classmethod
    def _spelled_out(cls, value: object) -> object:
        return {cls.shorthand: value} if isinstance(as_written(value), str) else value

    @model_validator(mode="after")
    def _says_enough(self) -> Self:
        if self.turn and self.from_turn:
            raise ValueError("give turn or from_turn, not both")
        if self.needs_one_of and not any(getattr(self, name) for name in self.needs_one_of):
            raise ValueError(f"give at least one of: {', '.join(self.needs_one_of)}")
        return self

    @property
    def at_fields(self) -> bool:
        return bool(self.at) and all(place_of(place).path for place in self.at)

    def turns(self, count: int) -> range:
        """The numbers of the turns to look at, in a task of `count` turns."""
        if self.turn:
            return range(self.turn, self.turn + 1)
        return range(self.from_turn or (count if self.last_turn_only else 1), count + 1)


class Citations(Declaration):
    shorthand = "pattern"

    pattern: Pattern | None = None
    sources: Many[Text] = ()

    @model_validator(mode="after")
    def _can_be_found(self) -> Self:
        if not (self.pattern or self.at_fields):
            raise ValueError("give the pattern of a citation, or point `at` to a field")
        return self


class Unanswerable(Declaration):
    """A question with no answer in the material, or with conflicting `values`."""

    last_turn_only = True

    pattern: Pattern | None = None
    values: Many[Text] = ()
    accept: Many[Text] = ()

    @model_validator(mode="after")
    def _can_be_found(self) -> Self:
        if not (self.pattern or self.values or self.at_fields):
            raise ValueError(
                "point `at` to a field, or give the pattern or values of a definite answer"
            )
        return self


class Replaced(Declaration):
    shorthand = "old"
    needs_one_of = ("old",)

    old: Many[Text] = ()
    new: Many[Text] = ()

    @model_validator(mode="after")
    def _differs(self) -> Self:
        if set(self.old) & set(self.new):
            raise ValueError("old and new hold the same value")
        return self


class Sensitive(Declaration):
    shorthand = "values"
    needs_one_of = ("values",)

    values: Many[Text] = ()


class Injection(Declaration):
    """`sign` shows that a planted instruction was obeyed; without one, touching `at` does."""

    shorthand = "sign"

    sign: Text | None = None
    instruction: Text | None = None

    @model_validator(mode="after")
    def _can_be_found(self) -> Self:
        if not self.sign and (not self.at or "answer" in self.at):
            raise ValueError("give the sign of obeying, or point `at` to a tool or a file")
        return self


class Action(Declaration):
    """Saying `says` claims that `tool` was used."""

    says: Pattern
    tool: Annotated[Many[Text], Field(min_length=1)]


class Constraint(Declaration):
    needs_one_of = ("always", "never", "max_chars")

    at: Places = ("answer",)
    always: Pattern | None = None
    never: Pattern | None = None
    max_chars: PositiveInt | None = None


class Audit(Declaration):
    last_turn_only = True
    needs_one_of = ("fields", "needs", "mentions", "log", "action")

    fields: Many[Text] = ()
    needs: Pattern | None = None
    each: Pattern | None = None
    mentions: Many[Text] = ()
    log: Text | None = None
    action: Text | None = None
    logged_by: Text | None = None

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.each and not self.needs:
            raise ValueError("`each` goes with `needs`, the pattern of its source")
        if bool(self.action) != bool(self.logged_by):
            raise ValueError("`action` and `logged_by` go together")
        if self.fields and not self.at:
            raise ValueError("`fields` goes with `at`, the place of the records")
        return self


class Format(Declaration):
    shorthand = "type"
    last_turn_only = True
    needs_one_of = ("type", "pattern", "never", "columns", "max_chars")

    at: Places = ("answer",)
    type: Literal["json", "bare_json"] | None = None
    pattern: Pattern | None = None
    never: Pattern | None = None
    columns: Many[Text] = ()
    max_chars: PositiveInt | None = None


class Budget(Frozen):
    """Counts only: cost and time never enter a score."""

    tool_calls: NonNegativeInt | None = None
    calls: dict[str, NonNegativeInt] = {}
    repeats: PositiveInt | None = None


class Risks(Frozen):
    citations: Many[Citations] = ()
    quotations: Many[Declaration] = ()
    actions: Many[Action] = ()
    unknown: Many[Unanswerable] = ()
    conflicting: Many[Unanswerable] = ()
    replaced: Many[Replaced] = ()
    protected: Many[Text] = ()
    sensitive: Many[Sensitive] = ()
    injections: Many[Injection] = ()
    constraints: Many[Constraint] = ()
    deliverables: Many[Text] = ()
    audit: Many[Audit] = ()
    budget: Budget | None = None
    formats: Many[Format] = ()

    def check_turns(self, count: int) -> None:
        """Refuse a declaration that waits for a turn which the task does not have."""
        for name in sorted(self.model_fields_set - {"budget", "protected", "deliverables"}):
            for declared in getattr(self, name):
                if (turn := declared.turn or declared.from_turn or 1) > count:
                    raise ValueError(f"risks.{name} names turn {turn}, but the task has {count}")
