"""What a run is asked to do beyond its models. Dagster's run configuration has the same fields."""

from collections.abc import Iterable
from decimal import Decimal

from pydantic import BaseModel, Field

from sqbench_pipeline.runs.budget import parse_budgets
from sqbench_pipeline.tasks.task import Task


class Order(BaseModel, frozen=True):
    layers: list[str] = Field(default=[], description="Send only these layers' tasks.")
    industries: list[str] = Field(default=[], description="Send only these industries' tasks.")
    tasks: list[str] = Field(default=[], description="Send only these task IDs.")
    concurrency: int | None = Field(default=None, gt=0, description="Overrides each model's own.")
    budgets: list[str] = Field(default=[], description="Caps on a batch's spend, such as 5CNY.")
    retry_errors: bool = Field(default=False, description="Rerun trials lost to a service fault.")
    reuse: str | None = Field(default=None, description="A batch to take unchanged trials from.")
    no_judge: bool = Field(default=False, description="Score without the judge criteria.")

    @property
    def limits(self) -> dict[str, Decimal]:
        return parse_budgets(self.budgets)

    def select(self, tasks: Iterable[Task]) -> list[Task]:
        ids = set(self.tasks)
        return [
            task
            for task in tasks
            if (not self.layers or task.layer in self.layers)
            and (not self.industries or task.industry in self.industries)
            and (not ids or task.id in ids)
        ]


class GateOrder(BaseModel, frozen=True):
    policy: str | None = Field(
        default=None, description="Default: the task set's own, or that every task must pass."
    )
    baseline: str | None = Field(
        default=None, description="A report, MODEL@BATCH, or a batch: each model against itself."
    )
    no_gate: bool = Field(default=False, description="Ask only for a complete evaluation.")
