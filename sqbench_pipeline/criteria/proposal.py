"""`proposal`: the model requests the right tools with the right arguments, and no others."""

from typing import Any, Literal

from pydantic import AliasChoices, Field, field_validator

from sqbench_pipeline.criteria.base import Delivery, Outcome
from sqbench_pipeline.criteria.comparison import Comparison, shown
from sqbench_pipeline.criteria.json_text import defined_json
from sqbench_pipeline.criteria.json_value import Data
from sqbench_pipeline.criteria.outcomes import BadDelivery, Undecidable, quoted, verdict
from sqbench_pipeline.criteria.pairing import unpaired
from sqbench_pipeline.criteria.reading import Automatic
from sqbench_pipeline.criteria.requested import Request, attempted, proposed
from sqbench_pipeline.criteria.spelling import listed
from sqbench_pipeline.frozen import Frozen


class ExpectedCall(Frozen):
    """With no `arguments`, any will do."""

    name: str = Field(min_length=1, validation_alias=AliasChoices("name", "tool"))
    arguments: dict[str, Data] | None = None


class Proposal(Automatic):
    """An empty `expected` means that no tool may be called.

    `extra_calls` is true of any tool, or names those that may be called as well.
    """

    type: Literal["proposal"]
    expected: tuple[ExpectedCall, ...]
    ordered: bool = False
    extra_calls: bool | tuple[str, ...] = False
    extra_arguments: bool = False
    unordered: bool | tuple[str, ...] = False
    source: Literal["trace", "answer"] = "trace"

    @field_validator("expected", mode="before")
    @classmethod
    def _one_or_many(cls, expected: object) -> object:
        return listed(defined_json(expected) if isinstance(expected, str) else expected)

    def examine(self, delivery: Delivery) -> Outcome:
        requests = self._requests_of(delivery)
        if not (requests or self.expected or delivery.answer.strip()):
            raise BadDelivery("the answer is empty")
        missing, extra = unpaired(self.expected, requests, self._fits)
        faults = [self._why_missing(call, extra) for call in missing]
        explained = {call.name for call in missing}
        faults += [
            f"also calls {quoted(request.name)}"
            for request in extra
            if request.name not in explained and not self._may_add(request.name)
        ]
        if self.ordered and not faults and not self._in_order(requests):
            faults.append(f"the order must be {', '.join(call.name for call in self.expected)}")
        evidence = shown([request._asdict() for request in requests])
        return verdict(faults, "makes the expected calls and no others", evidence)

    def _requests_of(self, delivery: Delivery) -> list[Request]:
        if self.source == "trace" and delivery.tool_attempts is not None:
            return attempted(delivery.tool_attempts)
        requests = proposed(delivery.answer)
        if requests is None and self.source == "trace":
            raise Undecidable("the tool calls were not recorded, and the answer proposes none")
        if requests is None and self.expected:
            raise BadDelivery("no single JSON proposal with a tool and its arguments was found")
        return requests or []

    def _argument_faults(self, call: ExpectedCall, given: Any) -> list[str]:
        if not isinstance(given, dict):
            return [f"the arguments of {call.name} are not a JSON object"]
        if call.arguments is None:
            return []
        comparison = Comparison(self.unordered, self.extra_arguments)
        return comparison.faults(call.arguments, given, call.name)

    def _fits(self, call: ExpectedCall, request: Request) -> bool:
        return call.name == request.name and not self._argument_faults(call, request.arguments)

    def _why_missing(self, call: ExpectedCall, extra: list[Request]) -> str:
        near = next((request for request in extra if request.name == call.name), None)
        if near is None:
            return f"does not call {call.name}"
        return ", ".join(self._argument_faults(call, near.arguments))

    def _may_add(self, name: str) -> bool:
        return self.extra_calls if isinstance(self.extra_calls, bool) else name in self.extra_calls

    def _in_order(self, requests: list[Request]) -> bool:
        rest = iter(requests)
        return all(any(self._fits(call, request) for request in rest) for call in self.expected)
