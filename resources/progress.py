"""Progress of a run that Dagster started, written to its log."""

import logging
from dataclasses import dataclass

import dagster as dg

from sqbench_pipeline.runs.watcher import Watcher


@dataclass
class _Logged(Watcher):
    log: logging.Logger

    def note(self, text: str) -> None:
        self.log.warning(text)

    def sending(self, evaluation: str, trials: int) -> None:
        self.log.info(f"{evaluation}: sending {trials:,} tasks")


class ProgressResource(dg.ConfigurableResource):  # type: ignore[type-arg]
    """Says in the run's log what is being sent, and why a model paused."""

    def create_resource(self, context: dg.InitResourceContext) -> Watcher:
        return _Logged(context.log) if context.log else Watcher()
