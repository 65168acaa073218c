"""The judge that sqbench.yaml names, on the terms of the run that uses it."""

import dagster as dg
from pydantic import Field

from sqbench_pipeline.project import Project
from sqbench_pipeline.resources.project import InProject
from sqbench_pipeline.runs.judging import Judging


class JudgeResource(InProject):
    """What is left unset here follows the run's configuration of `trials`, so one cap serves."""

    no_judge: bool = Field(default=False, description="Score without the judge criteria.")
    budgets: list[str] = Field(default=[], description="Caps on a batch's spend, such as 5CNY.")

    def create_resource(self, context: dg.InitResourceContext) -> Judging:
        ops = context.run.run_config.get("ops") if context.run else None
        order = ops.get("trials", {}).get("config", {}) if isinstance(ops, dict) else {}
        own = {"no_judge": self.no_judge, "budgets": self.budgets}
        given = {name: value for name, value in own.items() if value}
        return Judging.ordered(Project(self._root()), order | given)
