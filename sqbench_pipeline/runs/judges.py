"""Who judges a task set, checked before anything is spent."""

from collections.abc import Collection, Mapping
from decimal import Decimal

from pydantic import JsonValue

from sqbench_pipeline.agent.config import check_ready
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.hashing import sha256_of
from sqbench_pipeline.project import FILE_NAME, Project
from sqbench_pipeline.providers.config import ModelConfig
from sqbench_pipeline.runs.budget import require_covered
from sqbench_pipeline.runs.order import Order
from sqbench_pipeline.scoring.version import JUDGE_PROMPT_VERSION, needs_judge
from sqbench_pipeline.tasks.task import Task
from sqbench_pipeline.wording import some

Panel = Mapping[str, ModelConfig]


def panel_for(project: Project, tasks: Collection[Task], order: Order) -> Panel:
    """Empty if these tasks need no judge, or the order is to do without."""
    limits = order.limits
    if order.no_judge or not needs_judge(tasks):
        return {}
    if panel := configured_panel(project, limits):
        return panel
    needing = [task.id for task in tasks if needs_judge([task])]
    raise InputError(
        f"no `judge:` is set, and it is needed by the tasks with the IDs {some(needing)}. Name a "
        "model from `models`, or add --no-judge to score the other criteria",
        file=FILE_NAME,
    )


def configured_panel(project: Project, limits: Mapping[str, Decimal]) -> Panel:
    named = project.settings.judge or ()
    panel: dict[str, ModelConfig] = {}
    for name in (named,) if isinstance(named, str) else named:
        try:
            config = project.model(name)
            if not isinstance(config, ModelConfig):
                raise InputError(f"{name!r} is an agent or a script, and a judge must be a model")
            if any(config.identity == other.identity for other in panel.values()):
                raise InputError(f"{name!r} is on the panel twice, so it would agree with itself")
            check_ready(config, project.keys, project.root, [])
        except InputError as error:
            raise InputError(error.cause, file=FILE_NAME, place="judge") from None
        require_covered(limits, name, config.price)
        panel[name] = config
    return panel


def identities(panel: Panel) -> dict[str, JsonValue]:
    """As an evaluation records its judges."""
    return {name: config.identity for name, config in panel.items()}


def judging_name(panel: Panel) -> str:
    """The judges' part of the scorer version. Their names and order do not matter."""
    members = sorted(sha256_of(config.identity) for config in panel.values())
    return f"judge-{sha256_of([JUDGE_PROMPT_VERSION, members])[:12]}"
