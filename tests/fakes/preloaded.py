"""What the process that forks commands does once, so that no command has to."""

import gc
from importlib import import_module

from sqbench_pipeline.frozen import Frozen

MODULES = (
    *("agent.model_agent", "cli.app", "cli.evaluating", "cli.regrading", "files.yaml_text"),
    *("launcher.graph", "launcher.storage", "report.building", "risk.trial"),
)


def build(model):
    """Our records build their validators on first use."""
    model.model_rebuild(raise_errors=False)
    for kind in model.__subclasses__():
        build(kind)


gc.disable()
for name in ("upath.core", "rich.cells", *(f"sqbench_pipeline.{name}" for name in MODULES)):
    import_module(name)
build(Frozen)
gc.freeze()
gc.enable()
