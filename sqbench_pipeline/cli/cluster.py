"""sqbench cluster"""

import sys
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from sqbench_pipeline.cli.ui import Port, open_ui
from sqbench_pipeline.errors import InputError


def command(
    port: Port = 3000,
    workers: Annotated[int, typer.Option(min=0, max=64, help="How many to start here.")] = 2,
    join: Annotated[
        bool, typer.Option("--join", help="Start workers alone, for another machine's cluster.")
    ] = False,
) -> None:
    """Like `ui`, with runs on Celery workers, Redis and PostgreSQL, until Ctrl-C."""
    if sys.platform != "linux":
        raise InputError("a cluster runs on Linux only")
    if not all(map(find_spec, ("dagster_celery", "dagster_postgres", "redis"))):
        raise InputError("a cluster needs its extra: pip install 'sqbench-pipeline[cluster]'")

    from sqbench_pipeline.cli.terminal import say
    from sqbench_pipeline.launcher.cluster import join_cluster, serve_cluster
    from sqbench_pipeline.project import Project
    from sqbench_pipeline.store.store import Store

    if join:
        project, ready = Project(Path.cwd()), partial(say, "Joined. Ctrl-C stops the workers.")
        join_cluster(project, Store.at(project.root), ready, workers)
    else:
        open_ui(port, partial(serve_cluster, workers=workers))
