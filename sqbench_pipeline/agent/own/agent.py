"""An own agent, and how each turn's request reaches it."""

import asyncio
import json
import tempfile
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Any

from sqbench_pipeline.agent.config import OwnAgentConfig
from sqbench_pipeline.agent.contract import Attempted, Recorder
from sqbench_pipeline.agent.exits import Exit
from sqbench_pipeline.agent.model_agent import ModelAgent
from sqbench_pipeline.agent.own import endpoint
from sqbench_pipeline.agent.own.environment import Environment
from sqbench_pipeline.agent.own.folder import Folder
from sqbench_pipeline.agent.own.form import Response, read_response
from sqbench_pipeline.agent.own.gateway import Gateway, open_gateway
from sqbench_pipeline.agent.own.process import command_of, run_process
from sqbench_pipeline.agent.own.trial import OwnTrial
from sqbench_pipeline.agent.own.upstream import forward
from sqbench_pipeline.agent.own.watch import Watch
from sqbench_pipeline.agent.toolbox import open_toolbox
from sqbench_pipeline.providers.client import PING_LIMIT_S, Client
from sqbench_pipeline.providers.connection import Connection
from sqbench_pipeline.providers.keys import Keys
from sqbench_pipeline.tasks.task import Limits, Task, TaskTurn

# Room for base64, JSON escapes and the rest of the response, beside the delivery itself.
_ENVELOPE_BYTES = 4 * 1024 * 1024


@asynccontextmanager
async def open_own_agent(
    config: OwnAgentConfig, keys: Keys, root: Path
) -> AsyncIterator["OwnAgent"]:
    async with AsyncExitStack() as stack:
        yield OwnAgent(
            config,
            keys,
            root.absolute(),
            stack,
            await stack.enter_async_context(Client(config.model, keys)) if config.model else None,
        )


class OwnAgent:
    def __init__(
        self,
        config: OwnAgentConfig,
        keys: Keys,
        root: Path,
        stack: AsyncExitStack,
        client: Client | None,
    ) -> None:
        self._config, self._keys, self._stack, self._client = config, keys, stack, client
        self._environment = Environment(config, keys, root)
        self._gateway: Gateway | None = None
        self._starting = asyncio.Lock()
        self._command = None if config.url else command_of(config, root)
        self._connection: Connection | None = None
        if config.url:
            self._connection = endpoint.connect(config.url, self._environment.api_key)
            stack.push_async_callback(self._connection.close)

    async def attempt(self, task: Task, recorder: Recorder) -> Attempted:
        async with open_toolbox(task, self._keys, built_in=False) as box:
            gateway = await self._started_gateway() if self._client or box.tools else None
            with ExitStack() as stack:
                path = None
                if self._command:
                    scratch = tempfile.TemporaryDirectory(
                        prefix="sqbench-", ignore_cleanup_errors=True
                    )
                    path = Path(stack.enter_context(scratch), "workspace").resolve()
                upstream = partial(forward, self._client) if self._client else None
                watch, folder = Watch(task, box, recorder, upstream), Folder(task, path)
                send = partial(self._send, watch, gateway, folder)
                return await OwnTrial(
                    self._config, self._keys, task, recorder, box, folder, watch, send
                ).run()

    async def is_up(self, recorder: Recorder) -> bool:
        if self._client and not await ModelAgent(self._client, self._keys).is_up(recorder):
            return False
        if not self._connection:
            return True
        turns, limits = (TaskTurn(prompt="Reply with OK."),), Limits(timeout_s=PING_LIMIT_S)
        probed = await self.attempt(Task(id="probe", turns=turns, limits=limits), recorder)
        return probed.trace.status not in ("error", "timeout")

    async def _started_gateway(self) -> Gateway:
        async with self._starting:
            if self._gateway is None:
                model = self._config.model.model if self._config.model else None
                self._gateway = await self._stack.enter_async_context(open_gateway(model))
        return self._gateway

    async def _send(
        self, watch: Watch, gateway: Gateway | None, folder: Folder, request: dict[str, Any]
    ) -> Response | Exit:
        with ExitStack() as stack:
            request["gateway"] = gateway and {
                "base_url": gateway.url,
                "api_key": stack.enter_context(gateway.admitting(watch)),
                "model": self._config.model and self._config.model.model,
            }
            return await watch.supervise(self._deliver(request, folder))

    async def _deliver(self, request: dict[str, Any], folder: Folder) -> Response:
        max_bytes = 2 * request["limits"]["max_output_bytes"] + _ENVELOPE_BYTES
        if self._config.stdin == "prompt":
            body = "\n\n".join(m["content"] for m in request["messages"]).encode(errors="replace")
        else:
            body = json.dumps(request).encode() + b"\n"
        if self._connection:
            text, is_json = await endpoint.post(self._connection, body, max_bytes)
        else:
            assert self._command
            assert folder.path
            env = self._environment.variables(request["gateway"])
            output = await run_process(self._command, body, folder.path, env, max_bytes)
            text, is_json = output.decode(errors="replace"), False
        return read_response(self._keys.redact(text), is_json=is_json)
