"""The UI, the daemon and Celery workers, on a Dagster instance of their own in PostgreSQL."""

import logging
import os
import signal
import socket
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from dagster._core.instance.ref import InstanceRef

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.launcher import services
from sqbench_pipeline.launcher.forking import GRACE_S
from sqbench_pipeline.launcher.instance import SETTINGS_BUT_STORAGE, reopened
from sqbench_pipeline.launcher.queueing import QueueingLauncher
from sqbench_pipeline.launcher.ui import STOP_SIGNALS, serve
from sqbench_pipeline.project import Project
from sqbench_pipeline.store.store import Store

POSTGRES, REDIS = "SQBENCH_POSTGRES_URL", "SQBENCH_REDIS_URL"
LOOK_S = 2
_SETTINGS = f"""{SETTINGS_BUT_STORAGE}\
storage:
  postgres:
    postgres_url: {{env: {POSTGRES}}}
run_launcher:
  module: sqbench_pipeline.launcher.queueing
  class: QueueingLauncher
  config:
    broker: {{env: {REDIS}}}
    backend: {{env: {REDIS}}}
    config_source:
      # How long a run that a worker took, and died before starting, stays with it.
      broker_transport_options: {{visibility_timeout: 60}}
      # A task whose state has expired would look as if it were still in the queue.
      result_expires: 0
"""


def serve_cluster(
    project: Project,
    store: Store,
    listener: socket.socket,
    ready: Callable[[], None],
    *,
    workers: int,
) -> None:
    """Until Ctrl-C or SIGTERM. A server that the environment does not name is started."""
    with ExitStack() as stack:
        home, log = stack.enter_context(_home(project, store))
        servers = {}
        for name, variable, started in (
            ("PostgreSQL", POSTGRES, services.postgres),
            ("Redis", REDIS, services.redis),
        ):
            if not os.environ.get(variable):
                os.environ[variable], servers[name] = stack.enter_context(started(log))
        _check_servers()
        warnings.filterwarnings("ignore", "Task name .* is already registered")  # at every launch
        instance = reopened(InstanceRef.from_dir(str(home)))
        launcher = instance.run_launcher
        assert isinstance(launcher, QueueingLauncher)
        replace_dead = stack.enter_context(_workers(store, workers, log))
        next_look = 0.0
        deadline = time.monotonic() + services.PATIENCE_S * workers
        while workers and launcher.count_workers(workers) < workers:
            if time.monotonic() > deadline:
                raise InputError("the workers did not start", file=log.name)

        def tend() -> None:
            nonlocal next_look
            if time.monotonic() < next_look:
                return
            next_look = time.monotonic() + LOOK_S
            for name, server in servers.items():
                if server.poll() is not None:
                    raise InputError(f"{name} stopped. What was recorded is kept", file=log.name)
            replace_dead()
            try:
                launcher.take_up_lost_runs(store)
            except Exception as error:  # a server that is away for a moment must not end the rest
                logging.getLogger("sqbench").warning("Lost runs wait: %s", type(error).__name__)

        serve(project, store, listener, ready, instance, tend)


def join_cluster(project: Project, store: Store, ready: Callable[[], None], workers: int) -> None:
    """Workers alone, for a cluster that another machine serves."""
    if not (os.environ.get(POSTGRES) and os.environ.get(REDIS)):
        raise InputError(f"--join needs {POSTGRES} and {REDIS}, as the serving machine has them")
    with _home(project, store) as (_, log):
        _check_servers()
        with _workers(store, workers, log) as replace_dead:
            ready()
            while True:
                time.sleep(LOOK_S)
                replace_dead()


@contextmanager
def _home(project: Project, store: Store) -> Iterator[tuple[Path, IO[bytes]]]:
    """It is apart from the instance of `run` and `ui`, which so never need the servers."""
    home = store.home / "cluster"
    with store.lock("dagster"):
        if not (home / "dagster.yaml").exists():
            home.mkdir(parents=True, exist_ok=True)
            # Half a file would be taken for the user's own settings from then on.
            (home / "dagster.new").write_text(_SETTINGS, "utf-8")
            (home / "dagster.new").replace(home / "dagster.yaml")
    os.environ.update(
        DAGSTER_HOME=str(home), DAGSTER_DISABLE_TELEMETRY="1", SQBENCH_PROJECT=str(project.root)
    )
    for number in STOP_SIGNALS:
        signal.signal(number, _leave_once)
    with (home / f"{socket.gethostname()}.log").open("ab") as log:
        yield home, log


def _leave_once(*_: object) -> None:
    """`make` and the terminal may each send a signal, and the second must not stop the cleaning."""
    for number in STOP_SIGNALS:
        signal.signal(number, lambda *_: None)
    sys.exit(0)


def _check_servers() -> None:
    """The libraries' own errors can quote a URL with its password, so only their kind is given."""
    import redis  # type: ignore[import-not-found, unused-ignore]
    import sqlalchemy

    # SQLAlchemy's default is another driver than the one that Dagster installs.
    rest = os.environ[POSTGRES].partition("://")[2]
    os.environ[POSTGRES] = f"postgresql+psycopg2://{rest}"

    def postgres(url: str) -> None:
        options = {"connect_args": {"connect_timeout": 10}, "poolclass": sqlalchemy.NullPool}
        sqlalchemy.create_engine(url, **options).connect().close()

    def broker(url: str) -> None:
        with redis.Redis.from_url(url, socket_timeout=10, socket_connect_timeout=10) as client:
            client.ping()

    for variable, reach in ((POSTGRES, postgres), (REDIS, broker)):
        try:
            reach(os.environ[variable])
        except Exception as error:
            raise InputError(
                f"the server in {variable} cannot be used ({type(error).__name__}); "
                "check its address and password"
            ) from None


@contextmanager
def _workers(store: Store, count: int, log: IO[bytes]) -> Iterator[Callable[[], None]]:
    """Gives a function that replaces the ones that have died."""
    command = [sys.executable, "-P", "-m", "sqbench_pipeline.launcher.worker", str(store.home)]
    running = [services.start(command, log) for _ in range(count)]

    def replace_dead() -> None:
        for at, worker in enumerate(running):
            if worker.poll() is not None:
                logging.getLogger("sqbench").warning("A worker died; see %s", log.name)
                services.stop([worker], 0)
                running[at] = services.start(command, log)

    try:
        yield replace_dead
    finally:
        services.stop(running, GRACE_S)
