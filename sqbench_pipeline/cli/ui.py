"""sqbench ui"""

import os
import socket
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from sqbench_pipeline.errors import InputError

Port = Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")]


def command(port: Port = 3000) -> None:
    """Open Dagster's UI on this project, and run its schedules, until Ctrl-C."""
    open_ui(port)


def open_ui(port: int, serve_instead: Callable[..., None] | None = None) -> None:
    from filelock import Timeout

    from sqbench_pipeline.cli.terminal import say
    from sqbench_pipeline.operations.schedules import schedules_of
    from sqbench_pipeline.project import Project
    from sqbench_pipeline.store.batches import all_batches
    from sqbench_pipeline.store.store import Store

    project = Project(Path.cwd())
    schedules_of(project)
    store = Store.at(project.root)
    only_one = store.lock("ui")
    noted = Path(only_one.lock_file).with_name("ui.url")
    try:
        only_one.acquire(blocking=False)
    except Timeout:
        where = f" at {noted.read_text('utf-8')}" if noted.exists() else ""
        raise InputError(f"`sqbench ui` is already running for this project{where}") from None
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        cause = os.strerror(error.errno or 0).lower()
        raise InputError(f"port {port} cannot be used ({cause}); choose one with --port") from None
    url = f"http://127.0.0.1:{listener.getsockname()[1]}"
    noted.write_text(url, "utf-8")

    from sqbench_pipeline.definitions import sqbench_definitions
    from sqbench_pipeline.launcher.ui import serve

    def ready() -> None:
        print(url, flush=True)
        say("Dagster is ready. Schedules fire only while this runs. Ctrl-C stops it.")
        if not (project.settings.task_set or all_batches(store)):
            say("There is nothing to materialize yet: name a `task_set:` in sqbench.yaml.")

    try:
        sqbench_definitions(project.root)  # a mistake is reported here, not on a page
        (serve_instead or serve)(project, store, listener, ready)
    finally:
        noted.unlink(missing_ok=True)
        only_one.release()
