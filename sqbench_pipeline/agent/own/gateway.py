"""A server on 127.0.0.1 through which an own agent reaches its model and the task's tools."""

import secrets
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

from aiohttp import web

from sqbench_pipeline.agent.own import chat
from sqbench_pipeline.agent.own.watch import Halted, Watch
from sqbench_pipeline.providers.body import cleaned
from sqbench_pipeline.providers.reply import NoAnswer

MAX_REQUEST_BYTES = 64 * 1024 * 1024


class Gateway:
    """A token belongs to one turn of one trial, and is dead once that turn ends."""

    def __init__(self, model: str | None) -> None:
        self.url = ""
        self._model = model
        self._watches: dict[str, Watch] = {}

    @contextmanager
    def admitting(self, watch: Watch) -> Iterator[str]:
        token = f"sqb-{secrets.token_hex(24)}"
        self._watches[token] = watch
        try:
            yield token
        finally:
            del self._watches[token]

    async def handle(self, request: web.Request) -> web.Response:
        data = await request.read()
        watch = self._watches.get(request.headers.get("authorization", "").removeprefix("Bearer "))
        if watch is None:
            return _error(401, "this token belongs to no running trial")
        route = f"{request.method} {request.path}"
        try:
            if route.startswith("POST /v1/tools/"):
                name = route.removeprefix("POST /v1/tools/")
                outcome, result = await watch.use_tool(name, data.decode(errors="replace"))
                return web.json_response({"outcome": outcome, "result": result})
            if self._model and route == "POST /v1/chat/completions":
                return await self._chat(request, watch, self._model)
        except Halted as reason:
            return _error(403, str(reason))
        if self._model and route == "GET /v1/models":
            entry = {"id": self._model, "object": "model", "created": 0, "owned_by": "sqbench"}
            return web.json_response({"object": "list", "data": [entry]})
        return _error(404, "the gateway serves /v1/chat/completions, /v1/models and /v1/tools/NAME")

    async def _chat(self, request: web.Request, watch: Watch, model: str) -> web.Response:
        try:
            body = cleaned(await request.json(), str)
            reply = await watch.ask_model(*chat.read_request(body))
        except (ValueError, RecursionError) as error:
            return _error(400, str(error))
        except NoAnswer as error:
            return _error(400 if error.kind in ("rejected", "unfit") else 502, str(error))
        completion = chat.completion(reply, model)
        if not body.get("stream"):
            return web.json_response(completion)
        options = body.get("stream_options")
        with_usage = isinstance(options, dict) and bool(options.get("include_usage"))
        events = chat.as_events(completion, with_usage=with_usage)
        return web.Response(text=events, content_type="text/event-stream")


def _error(status: int, message: str) -> web.Response:
    # Our own retries are over by now, and OpenAI's SDKs obey this header.
    body = {"error": {"message": message, "type": "sqbench_gateway"}}
    return web.json_response(body, status=status, headers={"x-should-retry": "false"})


@asynccontextmanager
async def open_gateway(model: str | None) -> AsyncIterator[Gateway]:
    gateway = Gateway(model)
    app = web.Application(client_max_size=MAX_REQUEST_BYTES)
    app.router.add_route("*", "/{path:.*}", gateway.handle)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", 0, backlog=1024).start()
        gateway.url = f"http://127.0.0.1:{runner.addresses[0][1]}/v1"
        yield gateway
    finally:
        await runner.cleanup()
