"""Dagster's web server and daemon, in one process on loopback, on the project's instance."""

import logging
import os
import signal
import socket
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

import uvicorn
from dagster._core.remote_origin import InProcessCodeLocationOrigin
from dagster._core.types.loadable_target_origin import LoadableTargetOrigin
from dagster._core.workspace.context import WorkspaceProcessContext
from dagster._core.workspace.load_target import InProcessWorkspaceLoadTarget
from dagster._daemon import controller
from dagster.version import __version__
from dagster_webserver.app import create_app_from_workspace_process_context
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from sqbench_pipeline.assets.partitions import EVALUATIONS
from sqbench_pipeline.launcher.forking import DEFINITIONS, ForkingLauncher
from sqbench_pipeline.launcher.instance import Instance, open_instance
from sqbench_pipeline.operations.missing import possible_evaluations
from sqbench_pipeline.project import FILE_NAME, Project
from sqbench_pipeline.store.store import Store

LOCATION = "sqbench"
RELOAD_S = 60
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_LOCAL = ("127.0.0.1", "localhost")


def serve(
    project: Project,
    store: Store,
    listener: socket.socket,
    ready: Callable[[], None],
    instance: Instance | None = None,
    tend: Callable[[], None] = lambda: None,
) -> None:
    """Until Ctrl-C or SIGTERM. `tend` is called twice a second."""
    os.environ["SQBENCH_PROJECT"] = str(project.root)
    os.environ["DAGSTER_DISABLE_TELEMETRY"] = "1"
    logging.basicConfig(level=logging.WARNING, format="%(name)s: %(message)s")
    logging.getLogger().handlers[0].setLevel(logging.WARNING)
    warnings.filterwarnings("ignore", "Error loading repository location")  # a whole traceback
    instance = instance or open_instance(store, default_launcher=ForkingLauncher)
    forks = instance.run_launcher if isinstance(instance.run_launcher, ForkingLauncher) else None
    with store.lock("dagster"):
        instance.add_dynamic_partitions(EVALUATIONS, possible_evaluations(store, project))
    stop = threading.Event()
    for number in STOP_SIGNALS:
        signal.signal(number, lambda *_: stop.set())
    with ExitStack() as stack:
        if forks:
            forks.warm_up()
            stack.callback(forks.stop_all)
        workspace = stack.enter_context(WorkspaceProcessContext(instance, _code(), __version__))
        daemon = stack.enter_context(_daemon(workspace))
        stack.enter_context(_web_server(workspace, listener))
        ready()
        seen = _revision(project)
        while not stop.wait(0.5):
            daemon.check_daemon_threads()
            tend()
            if forks:
                forks.reap()
            if seen != (seen := _revision(project)):
                _reload(workspace)


def _reload(workspace: WorkspaceProcessContext) -> None:
    workspace.refresh_workspace()
    error = workspace.get_current_workspace().code_location_entries[LOCATION].load_error
    if error:
        logging.getLogger(LOCATION).error((error.cause or error).message.strip())


def _revision(project: Project) -> tuple[float, float]:
    """Definitions are read again when sqbench.yaml changes, and regularly for the other files."""
    try:
        return (project.root / FILE_NAME).stat().st_mtime, time.monotonic() // RELOAD_S
    except OSError:
        return 0, time.monotonic() // RELOAD_S


def _code() -> InProcessWorkspaceLoadTarget:
    module = LoadableTargetOrigin(
        executable_path=sys.executable, module_name=DEFINITIONS, attribute="defs"
    )
    return InProcessWorkspaceLoadTarget(InProcessCodeLocationOrigin(module, location_name=LOCATION))


@contextmanager
def _daemon(workspace: WorkspaceProcessContext) -> Iterator[controller.DagsterDaemonController]:
    # Dagster looks at a backfill every 30 s, once for each stage, and has no setting for it.
    controller.DEFAULT_DAEMON_INTERVAL_SECONDS = 1
    with ExitStack() as stack:
        kinds = controller.create_daemons_from_instance(workspace.instance)
        daemons = [stack.enter_context(daemon) for daemon in kinds]
        yield stack.enter_context(controller.DagsterDaemonController(workspace, daemons))


@contextmanager
def _web_server(workspace: WorkspaceProcessContext, listener: socket.socket) -> Iterator[None]:
    app = _for_this_machine(create_app_from_workspace_process_context(workspace))
    server = uvicorn.Server(uvicorn.Config(app, log_level="critical", timeout_graceful_shutdown=2))
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    thread.start()
    try:
        yield
    finally:
        server.should_exit = True
        thread.join(5)


def _for_this_machine(app: ASGIApp) -> ASGIApp:
    """The UI has no login and can spend money, so another site's page may not call it."""

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan":
            headers = Headers(scope=scope)
            host = headers.get("host", "")
            own = f"http://{host}"
            if host.partition(":")[0] not in _LOCAL or headers.get("origin", own) != own:
                refusal = PlainTextResponse("Open this page at 127.0.0.1 or localhost.", 403)
                return await refusal(scope, receive, send)
        return await app(scope, receive, send)

    return guarded
