"""The `benchmark-attempts` format, and its JSON and CSV text."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import ConfigDict, Field, JsonValue, StrictBool, model_validator
from pydantic.alias_generators import to_camel

from sqbench_pipeline.exchange.spreadsheets import csv_text
from sqbench_pipeline.frozen import Frozen
from sqbench_pipeline.gate.rows import Count, Name, Quantity

SCHEMA_VERSION = 1
KIND = "benchmark-attempts"
COLUMNS = (
    *("trialId", "datasetId", "sampleId", "configId"),
    *("status", "passed", "elapsedMs", "billedUsd"),
)

Status = Literal["completed", "truncated", "http-error", "unknown"]
STATUSES: tuple[Status, ...] = get_args(Status)


class Config(Frozen):
    """How one model was asked. Null is not yet known. Further fields are kept."""

    model_config = ConfigDict(alias_generator=to_camel, extra="allow")

    config_id: Name
    model: Name | None = None
    protocol: Name | None = None
    parameters: dict[str, JsonValue] | None = None
    timeout_ms: Quantity | None = None
    max_output_tokens: Count | None = None
    reasoning_effort: Name | None = None
    reasoning_budget_tokens: Annotated[int, Field(strict=True)] | None = None
    cache: JsonValue = None
    budget_mapping_verified: StrictBool


class Record(Frozen):
    """One request. `billed_usd` is only what the provider says it charged.

    A request in flight at a crash has nothing known about it, just like a row of a blank plan.
    `submitted` tells the two apart.
    """

    model_config = ConfigDict(alias_generator=to_camel, extra="ignore")

    trial_id: Name
    dataset_id: Name
    sample_id: Name
    config_id: Name
    status: Status
    passed: StrictBool | None
    elapsed_ms: Quantity | None
    billed_usd: Annotated[Decimal, Field(ge=0, lt=10**9, decimal_places=30)] | None
    submitted: StrictBool | None = None

    @model_validator(mode="after")
    def _passed_goes_with_completed(self) -> Self:
        if self.status == "completed" and self.passed is None:
            raise ValueError("a completed record needs passed; leave it out until it is reviewed")
        if self.status != "completed" and self.passed is not None:
            raise ValueError(f"passed must be null or blank when the status is {self.status}")
        if self.submitted is False and not self.blank:
            raise ValueError("has a result, time or charge, but submitted is false")
        return self

    @property
    def blank(self) -> bool:
        return self.status == "unknown" and self.elapsed_ms is None and self.billed_usd is None

    @property
    def placeholder(self) -> bool:
        return self.blank and not self.submitted


@dataclass(frozen=True)
class Attempts:
    configs: Sequence[Config]
    records: Sequence[Record]

    def as_json(self) -> str:
        return json_text(self.configs, records=[_fields(record) for record in self.records])

    def as_csv(self) -> str:
        """Blanks are unknown. The configs are not in it."""
        rows = [_fields(record) for record in self.records]
        header = (*COLUMNS, "submitted") if any("submitted" in row for row in rows) else COLUMNS
        return csv_text(header, ([row.get(column) for column in header] for row in rows))


def json_text(configs: Sequence[Config], **more: object) -> str:
    listed = [config.model_dump(mode="json", by_alias=True) for config in configs]
    document = {"schemaVersion": SCHEMA_VERSION, "kind": KIND, "configs": listed, **more}
    return json.dumps(document, ensure_ascii=False, indent=2, default=float) + "\n"


def _fields(record: Record) -> dict[str, Any]:
    needs_mark = record.blank and record.submitted
    return record.model_dump(by_alias=True, exclude=None if needs_mark else {"submitted"})
