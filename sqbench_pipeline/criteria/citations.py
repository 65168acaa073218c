"""`citations`: the answer cites exactly the passages that support it, or says why none can."""

import re
from collections import Counter
from contextlib import suppress
from functools import cached_property
from typing import Any, Literal, Self

from pydantic import model_validator

from sqbench_pipeline.criteria.base import Outcome
from sqbench_pipeline.criteria.comparison import at_path, shown
from sqbench_pipeline.criteria.json_text import defined_json
from sqbench_pipeline.criteria.outcomes import BadDelivery, quoted, verdict
from sqbench_pipeline.criteria.reading import TextCriterion
from sqbench_pipeline.criteria.spelling import Texts, narrow
from sqbench_pipeline.criteria.stances import Stance, declared_stance, takes_stance

_KEYS = ("citations", "citation_ids", "sources", "source_ids", "evidence", "evidence_ids", "引用")
_SEPARATOR = re.compile(r"[,;，；、\n]")
_WITHIN_A_LIST = re.compile(r"(?:[ ,;、\[\]【】()和]|and){0,8}")
_BRACKETED = re.compile(r"[\[【]\^?([^\[\]【】\n]{1,200})[\]】]")


class Citations(TextCriterion):
    """`expected` is the IDs to cite. `optional` IDs may be cited too."""

    type: Literal["citations"]
    expected: Texts = ()
    optional: Texts = ()
    status: Stance = "answered"
    path: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_a_cell(cls, spec: Any) -> Any:
        cell = spec.get("expected") if isinstance(spec, dict) else None
        if not isinstance(cell, str):
            return spec
        if re.match(r'\s*\[\s*"', cell):
            return {**spec, "expected": defined_json(cell)}
        word, _, rest = narrow(cell).strip().partition(":")
        if word.lower() in ("unknown", "conflicting"):
            spec, cell = {"status": word.lower(), **spec}, rest
        return {**spec, "expected": [id_ for id_ in map(_id, _SEPARATOR.split(cell)) if id_]}

    @model_validator(mode="after")
    def _is_satisfiable(self) -> Self:
        if self.status == "answered" and not self.expected:
            raise ValueError("give the IDs to cite as `expected`, or a `status`")
        if len(set(map(_id, self.expected))) < len(self.expected):
            raise ValueError("`expected` names an ID twice")
        return self

    @cached_property
    def _id_shape(self) -> re.Pattern[str]:
        """IDs like ours with any digits, so that a wrong or invented one is seen too."""
        known = sorted(map(_id, (*self.expected, *self.optional)), key=len, reverse=True)
        shapes = [r"\d++".join(map(re.escape, re.split(r"\d+", id_))) for id_ in known]
        shape = "|".join(dict.fromkeys(shapes)) or r"[A-Z]{0,12}[-_]?\d++"
        return re.compile(rf"(?<![0-9A-Z])(?:{shape})(?![0-9A-Z])", re.IGNORECASE)

    def grade_text(self, text: str) -> Outcome:
        record = self._record_in(text)
        cited = self._in_prose(narrow(text)) if record is None else self._in_record(record)
        faults = []
        if not takes_stance(self.status, text if record is None else record):
            said = declared_stance(text if record is None else record)
            faults.append(f"expected the status {self.status}, but it reads as {said}")
        wanted = list(map(_id, self.expected))
        counts, allowed = Counter(cited), {*wanted, *map(_id, self.optional)}
        if self.status == "conflicting" and not allowed:
            allowed = set(cited)  # the task does not say which passages disagree
        faults += [f"does not cite {id_}" for id_ in wanted if id_ not in counts]
        faults += [
            f"cites {quoted(id_)}, which is no support" for id_ in counts if id_ not in allowed
        ]
        faults += [f"cites {quoted(id_)} {n} times" for id_, n in counts.items() if n > 1]
        return verdict(faults, "cites what supports it", shown(cited) if cited else text)

    def _record_in(self, text: str) -> Any:
        if self.path is not None:
            return self.json_of(text, like={})
        with suppress(BadDelivery):
            record = self.json_of(text, like={"citations": [], "status": ""})
            if isinstance(record, dict) or (isinstance(record, list) and text.startswith('["')):
                return record
        return None

    def _in_record(self, record: Any) -> list[str]:
        cited = record
        if self.path is not None:
            cited = at_path(record, self.path)
        elif isinstance(record, dict):
            keys = {key.lower().replace("_", ""): key for key in record}
            names = [keys[bare] for key in _KEYS if (bare := key.replace("_", "")) in keys]
            if not names:
                return self._in_prose(narrow(shown(record, 1_000_000)))
            cited = record[names[0]]
        if not isinstance(cited, list):
            cited = _SEPARATOR.split(str(cited)) if cited else []
        return [
            _id(str(item.get("id", item) if isinstance(item, dict) else item)) for item in cited
        ]

    def _in_prose(self, text: str) -> list[str]:
        """Two sentences may lean on one passage, so only a repeat within one list is kept."""
        known = (*self.expected, *self.optional)
        if not known or any(_id(id_).isdigit() for id_ in known):
            # A bare number is a citation only in brackets.
            text = _bracketed_only(text)
        most: Counter[str] = Counter()
        run: Counter[str] = Counter()
        end = 0
        for found in self._id_shape.finditer(text):
            if not _WITHIN_A_LIST.fullmatch(text, end, found.start()):
                run.clear()
            id_, end = found[0].upper(), found.end()
            run[id_] += 1
            most[id_] = max(most[id_], run[id_])
        return list(most.elements())


def _id(text: str) -> str:
    return narrow(text).strip("[]【】 \t\r").upper()


def _bracketed_only(text: str) -> str:
    pieces = _BRACKETED.split(text)
    pieces[::2] = [" " if _WITHIN_A_LIST.fullmatch(gap) else "." for gap in pieces[::2]]
    return "".join(pieces)
