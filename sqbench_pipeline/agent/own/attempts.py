"""An own agent's tool requests in one turn, from each place where we can learn of them."""

import json
from dataclasses import dataclass, field
from typing import Literal

from sqbench_pipeline.agent.contract import Recorder
from sqbench_pipeline.agent.own.form import ReportedAttempt
from sqbench_pipeline.agent.toolbox import NotDone, Toolbox, parse_arguments, text_of
from sqbench_pipeline.trace import ToolAttempt, ToolCall, ToolOutcome

Source = Literal["gateway", "served", "reported"]


@dataclass(slots=True)
class Sighting:
    step: int
    call: ToolCall
    outcome: ToolOutcome
    result: str = ""
    sources: set[Source] = field(default_factory=set)


class Attempts:
    """A request seen in several places counts once. What we ran ourselves outranks the rest."""

    def __init__(self, box: Toolbox, recorder: Recorder) -> None:
        self._box, self._recorder = box, recorder
        self._seen: list[Sighting] = []
        self._alike: dict[tuple[str, str], list[Sighting]] = {}
        self._by_id: dict[str, Sighting] = {}
        self.watched = False

    def see(self, source: Source, step: int, call: ToolCall) -> Sighting:
        alike = self._alike.setdefault((call.name, canonical(call.arguments)), [])
        sighting = next((s for s in alike if source not in s.sources), None)
        if sighting is None:
            self._recorder.tool_requested(step, call.name, call.arguments)
            sighting = Sighting(step, call, self._box.unrun(call.name))
            alike.append(sighting)
            self._seen.append(sighting)
        sighting.sources.add(source)
        if source == "gateway":
            self._by_id[call.id] = sighting
        return sighting

    def answered(self, call_id: str, result: str) -> None:
        """The agent sent its model a result for this call."""
        sighting = self._by_id.pop(call_id, None)
        if sighting and "served" not in sighting.sources:
            self._settle(sighting, "executed", result)

    def reported(self, step: int, attempts: tuple[ReportedAttempt, ...]) -> None:
        self.watched = True
        for attempt in attempts:
            call = ToolCall(id="", name=attempt.name, arguments=text_of(attempt.arguments))
            sighting = self.see("reported", step, call)
            if "served" not in sighting.sources:
                self._settle(sighting, attempt.outcome, text_of(attempt.result) or sighting.result)

    def _settle(self, sighting: Sighting, outcome: ToolOutcome, result: str) -> None:
        sighting.result = result
        if sighting.outcome != "forbidden":
            sighting.outcome = outcome

    def recorded(self) -> tuple[ToolAttempt, ...] | None:
        if not (self.watched or self._seen):
            return None
        return tuple(
            ToolAttempt(
                step=s.step,
                name=s.call.name,
                arguments=s.call.arguments,
                outcome=s.outcome,
                result=s.result,
            )
            for s in self._seen
        )


def canonical(arguments: str) -> str:
    try:
        return json.dumps(parse_arguments(arguments), sort_keys=True)
    except NotDone:
        return arguments
