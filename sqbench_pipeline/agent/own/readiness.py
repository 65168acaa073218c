"""What would stop an own agent, found before anything is spent."""

import os
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlsplit

from sqbench_pipeline.agent.config import OwnAgentConfig
from sqbench_pipeline.agent.own.environment import Environment
from sqbench_pipeline.agent.own.process import command_of
from sqbench_pipeline.agent.programs import check_program
from sqbench_pipeline.agent.toolbox import has_own_tools
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.providers.keys import Keys
from sqbench_pipeline.tasks.task import Task

IMPORT_TIMEOUT_S = 120


def check_own_agent(config: OwnAgentConfig, keys: Keys, root: Path, tasks: Sequence[Task]) -> None:
    root = root.absolute()
    environment = Environment(config, keys, root)
    if config.model:
        keys.require(config.model)
    if not config.url and os.name != "posix":
        raise InputError("a command or callable agent needs Linux, macOS or WSL2; or use `url`")
    if config.command:
        check_program(command_of(config, root), "the agent's command")
    if config.callable:
        _check_imports(config, keys, root, environment)
    remote = config.url and urlsplit(config.url).hostname not in ("127.0.0.1", "localhost", "::1")
    if remote and config.model:
        raise InputError("an agent on another machine cannot reach the gateway; remove `model`")
    for task in tasks:
        place = f"task {task.id}"
        if remote and has_own_tools(task):
            raise InputError("an agent on another machine cannot reach its tools", place=place)
        if config.stdin == "prompt" and (has_own_tools(task) or len(task.turns) > 1):
            cause = "`stdin: prompt` cannot carry its turns or tools; use the JSON request"
            raise InputError(cause, place=place)


def _check_imports(
    config: OwnAgentConfig, keys: Keys, root: Path, environment: Environment
) -> None:
    # A client that is built on import needs its variables set. Port 0 leads nowhere.
    env = environment.variables({"base_url": "http://127.0.0.1:0/v1", "api_key": "unset"})
    try:
        with tempfile.TemporaryDirectory(prefix="sqbench-agent-") as folder:
            ran = subprocess.run(
                [*command_of(config, root), "--check"],
                cwd=folder,
                env=env,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=IMPORT_TIMEOUT_S,
            )
    except subprocess.TimeoutExpired:
        raise InputError(f"{config.callable} took over {IMPORT_TIMEOUT_S} s to import") from None
    if ran.returncode:
        last = keys.redact_error(ran.stderr.decode(errors="replace")).strip().rpartition("\n")[2]
        raise InputError(f"the callable {config.callable} does not import: {last}")
