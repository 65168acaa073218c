"""An evaluation report as the gate reads it: ours, or another tool's with the same fields."""

from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from pydantic import ConfigDict, StrictBool, StrictStr

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.files.documents import read_document
from sqbench_pipeline.files.validation import validated
from sqbench_pipeline.frozen import Frozen
from sqbench_pipeline.gate.rows import Count, Name, Rate, Row
from sqbench_pipeline.hashing import sha256_of_large

FORMAT_VERSION = 1

_CONDITIONS = ("case_ids", "seed", "retry_policy", "request_timeout_seconds", "retrieval_mode")
_CONDITION_ENDINGS = ("scorer_version", "_fixture", "_fixture_version", "_sha256")


class _Open(Frozen):
    model_config = ConfigDict(extra="ignore")


class BillingBudget(_Open):
    unknown_usage: StrictBool | None = None


class Suite(_Open):
    case_ids: tuple[Name, ...]
    planned: Count
    executed: Count
    complete: StrictBool
    source_changed_during_run: StrictBool
    turns_planned: Count | None = None
    turns_executed: Count | None = None
    billing_budget: BillingBudget | None = None


class _Provenance(_Open):
    source_sha256: Name


class _Document(_Open):
    model: Name
    ts: StrictStr
    provenance: _Provenance
    suite: Suite
    results: tuple[Row, ...]


class Part(_Open):
    """One sitting of an evaluation."""

    part_id: Name
    unknown_usage: StrictBool | Count = False


class Figures(_Open):
    weighted_pass_at_1: Rate | None = None
    pass_at_1: dict[str, Rate | None] = {}
    industry: dict[str, Rate | None] = {}
    reliability: Rate | None = None
    hallucination_rate: Rate | None = None
    risk_rates: dict[str, Rate | None] = {}


class OwnSuite(_Open):
    task_set: StrictStr | None = None
    case_turns: dict[str, Count] | None = None
    parts: tuple[Part, ...] = ()


class Own(_Open):
    """What our own reports add. For another tool's report, all of it is unknown."""

    format_version: int | None = None
    kind: Literal["model", "baseline"] = "model"
    figures: Figures = Figures.model_construct()
    suite: OwnSuite = OwnSuite.model_construct()


@dataclass(frozen=True)
class Report:
    """`data` is the report as given, further fields included."""

    data: dict[str, Any]
    model: str
    ts: str
    source_sha256: str
    suite: Suite
    rows: tuple[Row, ...]
    own: Own

    @cached_property
    def sha256(self) -> str:
        return sha256_of_large(self.data)

    @cached_property
    def conditions(self) -> dict[str, Any]:
        """What must be equal for two reports to describe the same experiment."""
        return {
            key: self.suite.case_ids if key == "case_ids" else value
            for key, value in self.data["suite"].items()
            if key in _CONDITIONS or key.endswith(_CONDITION_ENDINGS)
        }

    @cached_property
    def executed(self) -> list[Row]:
        return [row for row in self.rows if not row.placeholder]

    @cached_property
    def rows_and_turns(self) -> list[tuple[str, Row]]:
        """Every row and turn in report order, each with the ID of the case that it belongs to."""
        every = []
        for row in self.rows:
            every.append((row.case_id, row))
            if row.turn_results:
                every.extend((row.case_id, turn) for turn in row.descendants())
        return every

    @cached_property
    def passed_ids(self) -> frozenset[str]:
        """The cases that really pass. A repeated case passes only if each of its rows does."""
        failed = {row.case_id for row in self.rows if not row.real_pass}
        return frozenset(row.case_id for row in self.rows) - failed


def read_report(path: Path) -> Report:
    return parse_report(read_document(path), file=path)


def parse_report(data: dict[str, Any], *, file: str | PathLike[str] | None) -> Report:
    if not isinstance(data, dict):
        raise InputError("should be a report: an object with model, suite and results", file=file)
    version = data.get("format_version")
    if type(version) is int and version > FORMAT_VERSION:
        newer = f"format_version {version} is from a newer release; upgrade sqbench-pipeline"
        raise InputError(newer, file=file)
    ours = type(version) is int and version == FORMAT_VERSION
    read = validated(_Document, data, file=file, exact_types=True)
    own = validated(Own, data, file=file, exact_types=True) if ours else Own.model_construct()
    source = read.provenance.source_sha256
    report = Report(data, read.model, read.ts, source, read.suite, read.results, own)
    for _, row in report.rows_and_turns:
        if cause := _mistyped(row, ours):
            raise InputError(cause, file=file, place=f"case {row.case_id}")
    return report


def _mistyped(row: Row, ours: bool) -> str | None:
    if row.cost_complete is None and not (ours and row.unmetered):
        return "cost_complete: is missing"
    if not ours:
        return "duration_ms: should be a number, but is null" if row.duration_ms is None else None
    if type(row.pending) is not bool or type(row.usage_complete) is not bool:
        return "pending and usage_complete must be true or false"
    return None
