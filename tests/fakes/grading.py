"""Grade one delivery with a criterion written as a task file would write it."""

from pydantic import TypeAdapter

from sqbench_pipeline.criteria.base import Delivery
from sqbench_pipeline.criteria.registry import AnyCriterion

_CRITERION = TypeAdapter(AnyCriterion)


def criterion(kind, **fields):
    """As the store hands it back, so that every test proves the round trip too."""
    loaded = _CRITERION.validate_python({"type": kind, **fields})
    return _CRITERION.validate_json(loaded.model_dump_json(exclude_defaults=True))


def graded(kind, answer="", *, files=None, attempts=None, state=None, **fields):
    return criterion(kind, **fields).grade(Delivery(answer, files or {}, {}, attempts, state))
