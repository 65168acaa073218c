"""`state`: the business state that the tools left equals the expected one."""

from typing import Literal

from sqbench_pipeline.criteria.base import Delivery, Outcome
from sqbench_pipeline.criteria.json_value import Compares
from sqbench_pipeline.criteria.outcomes import Undecidable


class State(Compares):
    type: Literal["state"]

    def examine(self, delivery: Delivery) -> Outcome:
        if delivery.state is None:
            raise Undecidable("the final state was not recorded")
        return self.compare(delivery.state)
