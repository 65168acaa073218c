"""What a task declares so that a risk can be confirmed without a judge."""

from sqbench_pipeline.frozen import Frozen


class Risks(Frozen):
    pass
